"""Keeps a simulation's frames and events as it runs, and makes a replay of them."""

from abc import ABC, abstractmethod
from copy import deepcopy
from math import inf
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from enfilade import _core
from enfilade._replay.archive import Header
from enfilade._replay.replay import Replay
from enfilade._replay.schema import COLUMNS, EVENT
from enfilade._state import State

MAX_RECORDED_BYTES = 2**30
# After recording this share of the limit, a run checks on a copy that the rest will fit.
_TRIAL_SHARE = 1 / 16
_MOST_COPIED_BYTES = 2**18


def _frame_type(state: State) -> np.dtype[np.void]:
    counts = state.counts
    fields = {name: field for name, field in state.layout.fields.items() if field.is_recorded}
    return np.dtype([(name, f.dtype, (counts[f.table], *f.shape)) for name, f in fields.items()])


def _is_over(state: State) -> bool:
    return bool(state["match.outcome"][0])


class Recorder(ABC):
    """Records a simulation. It is given the state at each call, so the two can be copied apart.

    A change between two ticks is recorded as part of the later one.
    """

    _behaviors: ClassVar[str]  # The field whose labels the header lists.

    def __init__(self, seed: int) -> None:
        self._seed = seed
        # Each stretch has the frames of a time in which no table changed its size.
        self._stretches: list[tuple[np.dtype[np.void], bytearray]] = []
        self._events = bytearray()
        self._events_until = -inf

    @property
    def frame_count(self) -> int:
        return sum(len(frames) // kind.itemsize for kind, frames in self._stretches)

    def copy(self, *shared: object) -> Self:
        # Only the last stretch grows, so the rest can be shared. A long one is therefore ended.
        if self._stretches and len(self._stretches[-1][1]) > _MOST_COPIED_BYTES:
            self._stretches.append((self._stretches[-1][0], bytearray()))
        shared += (*self._stretches[:-1], *(kind for kind, _ in self._stretches))
        return deepcopy(self, {id(item): item for item in shared})

    @abstractmethod
    def _catch_up(self, state: State) -> bool:
        """Records what has changed since the last tick, and returns whether anything had."""

    def _fit_tables(self, state: State) -> None:
        """Records the first frame, or later makes room for larger ones."""
        kind = _frame_type(state)
        if not self._stretches:
            self._stretches.append((kind, bytearray(_core.read_frame(state.native))))
        elif kind != self._stretches[-1][0]:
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

    def _by_tick(self, state: State, name: str, field: str, blank: Any = None) -> NDArray[Any]:
        """Rows that did not exist yet are filled with `blank`, or as those of absent units."""
        column, (last, _) = COLUMNS[state.setup.kind][name], self._stretches[-1]
        if len(self._stretches) == 1:
            return np.frombuffer(self._stretches[0][1], last)[field].copy()
        if blank is None:
            blank = np.nan if column.may_be_nan else -1 if column.low == -1 else 0
        if name == "units.behavior":
            blank = state.layout.fields[field].labels.index("absent")
        whole = np.full((self.frame_count, *last[field].shape), blank, column.dtype)
        start = 0
        for kind, recorded in self._stretches:
            frames = np.frombuffer(recorded, kind)[field]
            part, start = whole[start : start + len(frames)], start + len(frames)
            if name == "shells.position" and len(frames):  # Each tank has an equal share of rows.
                frames = frames.reshape(len(frames), *kind["units.health"].shape, -1, 2)
                part = part.reshape(len(frames), *last["units.health"].shape, -1, 2)
            part[tuple(map(slice, frames.shape))] = frames
        return whole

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

    @abstractmethod
    def replay(self, state: State) -> Replay:
        """All that has been recorded so far."""
