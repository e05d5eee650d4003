"""Keeps a simulation's frames and events as it runs, and makes a replay of them."""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enfilade import _core
from enfilade._replay.archive import Header
from enfilade._replay.replay import Replay
from enfilade._replay.schema import COLUMNS, EVENT
from enfilade._state import Arrays, State
from enfilade._state_layout import ship_field

MAX_RECORDED_BYTES = 2**30
# After recording this share of the limit, a run checks on a copy that the rest will fit.
_TRIAL_SHARE = 1 / 16


def _frame_type(state: State) -> np.dtype[np.void]:
    counts = state.counts
    fields = {name: field for name, field in state.layout.fields.items() if field.is_recorded}
    return np.dtype([(name, f.dtype, (counts[f.table], *f.shape)) for name, f in fields.items()])


def _is_over(state: State) -> bool:
    return bool(state["match.outcome"][0])


class Recorder:
    """Records a simulation. It is given the state at each call, so the two can be copied apart."""

    _behaviors = "pilots.behavior"  # The field whose labels the header lists.

    def __init__(self, seed: int) -> None:
        self._seed = seed
        # Each stretch has the frames of a time in which no table changed its size.
        self._stretches: list[tuple[np.dtype[np.void], bytearray]] = []
        self._first: Arrays = {}  # What a replay keeps as it began.
        self._events = bytearray()
        self._events_until = -inf

    @property
    def frame_count(self) -> int:
        return sum(len(frames) // kind.itemsize for kind, frames in self._stretches)

    def _catch_up(self, state: State) -> bool:
        """Records what has changed since the last tick, and returns whether anything had."""
        if self._stretches:
            return False
        self._first = {"rocks.center": state["rocks.center"]} if state.setup.world is None else {}
        self._stretches.append((_frame_type(state), bytearray(_core.read_frame(state.native))))
        return True

    def _fit_tables(self, state: State) -> None:
        if (kind := _frame_type(state)) != self._stretches[-1][0]:
            self._stretches.append((kind, bytearray()))

    def _room(self, share: float = 1) -> int:
        """How many more frames fit. In the replay, all are as large as the latest."""
        most = int(share * MAX_RECORDED_BYTES) // self._stretches[-1][0].itemsize
        return max(0, most - self.frame_count)

    def advance(self, state: State, ticks: int, share: float = 1) -> int:
        """Runs and records ticks. Returns how many the recording had no room for."""
        least = int(self._catch_up(state))  # A change needs a frame to show in.
        fitting = min(ticks, max(least, self._room(share)))
        _core.advance(state.native, fitting, self._stretches[-1][1])
        return 0 if fitting == ticks or _is_over(state) else ticks - fitting

    def run(self, state: State) -> Replay:
        """Runs to the end. A long fight is first run on a copy, to see that its replay fits."""
        left = self.advance(state, int(state["match.tick_limit"][0]), _TRIAL_SHARE)
        if left > self._room():
            trial = state.copy()
            _core.advance(trial.native, self._room(), None)
            if not _is_over(trial):
                raise ValueError(
                    "this fight's replay would pass the limit of 1 GiB; lower the time limit, "
                    "or use run_many or start, which keep no replay"
                )
        self.advance(state, left)
        return self.replay(state)

    def keep_events(self, state: State) -> NDArray[np.void]:
        """Takes and returns the events of the recorded ticks that it does not have yet."""
        raw = state.raw_events(self._events_until)
        raw = raw[raw["tick"] < self.frame_count]
        if len(raw):
            self._events += raw[list(EVENT.names or ())].astype(EVENT).tobytes()
            self._events_until = float(raw["time"][-1])
        return raw

    def _arrays(self, state: State) -> Arrays:
        [(kind, recorded)] = self._stretches
        frames = np.frombuffer(recorded, kind)
        return {
            name: frames[ship_field(name)].copy() if column.by_tick else state[ship_field(name)]
            for name, column in COLUMNS[state.setup.kind].items()
        } | self._first

    def _header(self, state: State, names: tuple[str, ...]) -> Header:
        setup, fields = state.setup, state.layout.fields
        kind: Any = setup.kind
        return Header(
            kind,
            setup.teams,
            names,
            fields[self._behaviors].labels,
            state.layout.event_kinds,
            self._seed,
            round(1 / state["match.tick_seconds"][0]),
            (*setup.teams, "")[state["match.winner"][0]],
            fields["match.outcome"].labels[state["match.outcome"][0]],
            _core.state_hash(state.native),
        )

    def _kept_events(self, state: State) -> NDArray[np.void]:
        self.keep_events(state)
        return np.frombuffer(bytes(self._events), EVENT)

    def replay(self, state: State) -> Replay:
        header = self._header(state, state.setup.names)
        return Replay(header, None, self._arrays(state), self._kept_events(state))
