"""What battles and dogfights share: running a scenario, and stepping a simulation."""

import operator
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from math import inf
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._directing import Directed, Indices
from enfilade._events import event_table
from enfilade._replay.recorder import Recorder
from enfilade._replay.replay import Replay
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._settings import read_number
from enfilade._state import RAW_EVENT, State

TICKS_PER_SECOND = int(DEFAULTS.ticks_per_second)


def read_ticks(ticks: int) -> int:
    if operator.index(ticks) < 0:
        raise ValueError(f"ticks must be 0 or more, not {ticks}")
    return ticks


def read_seed(seed: int) -> int:
    if not hasattr(seed, "__index__"):
        raise TypeError(f"a seed must be an integer, not {seed!r:.80}")
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return operator.index(seed)


def seeded(state: State, seed: int) -> State:
    _core.start_simulation(state.native, read_seed(seed))
    return state


def read_seeds(seeds: Iterable[int]) -> NDArray[np.uint64]:
    if not np.iterable(seeds):
        raise TypeError(f"seeds must be several integers, such as range(100), not {seeds!r:.80}")
    return np.fromiter(map(read_seed, seeds), np.uint64)


@dataclass(frozen=True, slots=True, eq=False)
class Outcomes(Result):
    """How each of several runs ended.

    Attributes
    ----------
    seed : uint64, shape (runs,)
    winner : str, shape (runs,)
        The winning team, or "" if there is none.
    outcome : str, shape (runs,)
        "victory", "draw", "timeout" or "arrived".
    duration : float, shape (runs,)
        In seconds.
    ticks : int, shape (runs,)
    state_hash : uint64, shape (runs,)
        Of the final state: the same on every machine.
    """

    _test = "winner"

    seed: NDArray[np.uint64]
    winner: NDArray[np.str_]
    outcome: NDArray[np.str_]
    duration: Floats
    ticks: Ints
    state_hash: NDArray[np.uint64]


class Fight(Directed):
    """Units with minds of their own. A copy or a pickle continues identically."""

    _kind: ClassVar[str]  # As the core names it.
    # The tables that hold each unit's place, what it means to do, and whether it has been removed.
    _bodies: ClassVar[str] = "units"
    _minds: ClassVar[str]
    _removed: ClassVar[str]
    _is_loaded = False

    def __init__(self, state: State) -> None:
        self._state = state

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._size} {self._noun} at {self.time:.1f} s>"

    @classmethod
    def _loaded(cls, state: State) -> Self:
        fight = cls(state)
        fight._is_loaded = True
        return fight

    @property
    def _teams(self) -> tuple[str, ...]:
        return self._state.setup.teams

    @property
    def _size(self) -> int:
        return len(self._state.setup.names)

    def _choose(self, units: ArrayLike) -> Indices:
        """A boolean mask passes over those that have been removed, and indices do not."""
        chosen, is_mask = super()._choose(units), _core.as_array(units).dtype == bool
        return chosen[~self._state[f"{self._removed}.removed"][chosen]] if is_mask else chosen

    def _direct(self, change: Any, *arguments: Any) -> None:
        change(self._state.native, *arguments)
        self._note_change()

    def _note_change(self) -> None:
        """Called after the world, the units or what they are told has changed."""

    def copy(self) -> Self:
        """An independent one in the same state."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _state=self._state.copy())
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """As `copy`, which shares the prepared paths, but a subclass's own attributes are deep."""
        twin = memo[id(self)] = self.copy()
        shared = {name: item for name, item in vars(twin).items() if item is vars(self).get(name)}
        vars(twin).update(deepcopy(shared, memo))
        return twin

    def _labelled(self, name: str) -> NDArray[np.str_]:
        return np.array(self._state.layout.fields[name].labels).take(self._state[name])

    def _event_table(self, raw: NDArray[np.void]) -> NDArray[np.void]:
        layout = self._state.layout
        [dimensions] = layout.fields[f"{self._bodies}.position"].shape
        return event_table(raw, raw["time"], layout.event_kinds, dimensions)

    @property
    def time(self) -> float:
        """The sum of every `dt` so far, in seconds. One `dt` counts for at most 1e6."""
        return float(self._state["clock.now"][0])

    @property
    def events(self) -> NDArray[np.void]:
        """All that has happened so far, as in `Replay.events`."""
        return self._event_table(self._state.raw_events())

    def events_since(self, time: float) -> NDArray[np.void]:
        """The rows of `events` that are later than this time. It costs only what it returns.

        Pass the `time` from before a step to get that step's events. Those of a pause are held
        back until the clock moves on, so that each is given once.
        """
        time = read_number(time, "time", -inf, inf, "a number of seconds")
        raw = _core.events_since(self._state.native, time)
        return self._event_table(np.frombuffer(raw, RAW_EVENT))

    def forget_events(self, before: float) -> None:
        """Drop the events that are earlier than this time, so that a long game does not grow."""
        before = read_number(before, "before", -inf, inf, "a number of seconds")
        _core.forget_events(self._state.native, before)

    @property
    def team(self) -> NDArray[np.str_]:
        """Each unit's team."""
        return np.array((*self._teams, "")).take(self._state["roster.team"])

    @property
    def position(self) -> Floats:
        """Shape (n, 2) in a battle and (n, 3) in a dogfight."""
        return self._state[f"{self._bodies}.position"]

    @property
    def heading(self) -> Floats:
        """Where each unit faces, in radians."""
        return self._state[f"{self._bodies}.heading"]

    @property
    def behavior(self) -> NDArray[np.str_]:
        """What each unit is doing, by name."""
        return self._labelled(f"{self._minds}.behavior")

    @property
    def goal(self) -> Floats:
        """Where each unit is making for; NaN if nowhere."""
        return self._state[f"{self._minds}.goal"]

    @property
    def target(self) -> NDArray[Any]:
        """The unit that each is aiming at, or −1."""
        return self._state[f"{self._minds}.target"]


class Simulation(Fight):
    """A fight in progress. A copy or a pickle continues identically.

    Its arrays have a row for each unit. They are read-only copies, which later steps leave alone.
    """

    _recorder: Recorder | None = None
    _ended_recording: Replay | None = None

    def __repr__(self) -> str:
        status = f"{self.outcome} {self.winner}".strip() or "running"
        return f"<{type(self).__name__} at {self.time:.1f} s: {status}>"

    @abstractmethod
    def _start_recording(self, seed: int) -> Recorder: ...

    def _end_recording(self, replay: Replay, cause: str) -> None:
        self._recorder, self._ended_recording = None, replay
        warnings.warn(f"the recording {cause}, so it ends at {self.time:.1f} s", stacklevel=4)

    def _advance(self, ticks: int) -> None:
        if self._recorder and ticks and not self.done:
            ticks = self._recorder.advance(self._state, ticks)
            if ticks:
                self._end_recording(self.replay(), "has reached its limit of 1 GiB")
        _core.advance(self._state.native, ticks, None)

    def replay(self) -> Replay:
        """The fight so far, if it was started with ``record=True``. It can go on afterward.

        A change that you make between two steps shows from the next tick. A recording that reaches
        1 GiB ends there, with a warning.
        """
        if self._recorder:
            return self._recorder.replay(self._state)
        if self._is_loaded:
            raise ValueError("a loaded game has no replay, since a saved game holds no recording")
        if self._ended_recording is None:
            raise ValueError("this fight was not recorded; begin it with start(record=True)")
        return self._ended_recording

    def forget_events(self, before: float) -> None:
        """Drop the events that are earlier than this time. A recording still has them."""
        if self._recorder:
            self._recorder.keep_events(self._state)
        super().forget_events(before)

    def copy(self) -> Self:
        """An independent one in the same state, with its own recording."""
        twin = super().copy()
        twin._recorder = self._recorder and self._recorder.copy()
        return twin

    @property
    def tick(self) -> int:
        """How many ticks are done."""
        return int(self._state["match.tick"][0])

    @property
    def time(self) -> float:
        """In seconds."""
        return self.tick / TICKS_PER_SECOND

    @property
    def done(self) -> bool:
        """Whether it is over. Further steps then change nothing."""
        return bool(self._state["match.outcome"][0])

    @property
    def outcome(self) -> str:
        """One of "victory", "draw", "timeout" and "arrived", or "" until it is over."""
        return str(self._labelled("match.outcome")[0])

    @property
    def winner(self) -> str:
        """The winning team, or ""."""
        return (*self._teams, "")[int(self._state["match.winner"][0])]

    @property
    def state_hash(self) -> int:
        """A digest of the whole state: the same on every machine."""
        return _core.state_hash(self._state.native)

    @property
    def names(self) -> tuple[str, ...]:
        """Each unit's name."""
        return self._state.setup.names

    @property
    def alive(self) -> Bools:
        """False once a unit is destroyed."""
        return self._state["units.alive"]

    @property
    def health(self) -> Floats:
        """What each unit has left."""
        return self._state["units.health"]


SimulationT = TypeVar("SimulationT", bound=Simulation)


class Scenario(ABC, Generic[SimulationT]):
    """A fight that is set up and can be run any number of times."""

    _simulation: type[SimulationT]

    @abstractmethod
    def _unstarted(self) -> State:
        """The state before a seed is applied."""

    def start(self, seed: int = 0, *, record: bool = False) -> SimulationT:
        """A simulation at tick 0, to step. With `record`, its `replay` gives all of it so far."""
        simulation = self._simulation(seeded(self._unstarted(), seed))
        if record:
            simulation._start_recording(read_seed(seed))
        return simulation

    def run(self, seed: int = 0) -> Replay:
        """Fight to the end, recording every tick. One seed always gives the same fight."""
        simulation = self.start(seed)
        return simulation._start_recording(read_seed(seed)).run(simulation._state)

    def run_many(self, seeds: Iterable[int], workers: int = 1) -> Outcomes:
        """Fight once for each seed, keeping only how it ended.

        Each run equals `run` with that seed, whatever the number of `workers` (−1 for all cores).
        """
        numbers = read_seeds(seeds)
        state = self._unstarted()
        halves = np.stack(np.divmod(numbers, np.uint64(2**32)), axis=-1)
        winner, outcome, ticks, hashes = _core.run_many(state.native, halves, workers)
        return Outcomes(
            numbers,
            np.array((*state.setup.teams, ""))[winner],
            np.array(state.layout.fields["match.outcome"].labels)[outcome],
            ticks / TICKS_PER_SECOND,
            ticks,
            hashes,
        )
