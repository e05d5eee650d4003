"""The data of a replay, which the player and the pictures read."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enfilade._events import event_table
from enfilade._replay.archive import Header
from enfilade._replay.ground import Ground
from enfilade._results import Bools, Floats
from enfilade._state import Arrays
from enfilade._world.world import World


class RecordedFight:
    """A whole fight, tick by tick. `Replay` adds the ways to save and show it."""

    def __init__(
        self, header: Header, ground: Ground | None, arrays: Arrays, raw_events: NDArray[np.void]
    ) -> None:
        self._header = header
        self._ground = ground
        self._arrays = arrays
        self._raw_events = raw_events
        for array in arrays.values():
            array.flags.writeable = False

    def __repr__(self) -> str:
        ending = f"victory for {self.winner}" if self.winner else self.outcome or "unfinished"
        return f"<Replay of a {self._header.kind}: {ending} after {self.duration:.1f} s>"

    def _by_tick(self, name: str) -> NDArray[Any]:
        if f"units.{name}" not in self._arrays:
            raise AttributeError(f"the replay of a {self._header.kind} has no {name}")
        return self._arrays[f"units.{name}"]

    @property
    def world(self) -> World | None:
        """The ground of a battle as it began; None for a dogfight."""
        return None if self._ground is None else self._ground.first

    @property
    def seed(self) -> int:
        """The seed that it was run with."""
        return self._header.seed

    @property
    def winner(self) -> str:
        """The winning team, or ""."""
        return self._header.winner

    @property
    def outcome(self) -> str:
        """One of "victory", "draw", "timeout" and "arrived", or "" if it was not over."""
        return self._header.outcome

    @property
    def duration(self) -> float:
        """In seconds."""
        return float(self.times[-1])

    @property
    def state_hash(self) -> int:
        """A digest of the final state: the same on every machine."""
        return self._header.state_hash

    @property
    def names(self) -> tuple[str, ...]:
        """Each unit's name."""
        return self._header.names

    @property
    def team(self) -> NDArray[np.str_]:
        """Each unit's team, shape (n,). For an index that was used again, it is the last tank's."""
        return np.array((*self._header.teams, ""))[self._arrays["units.team"]]

    @cached_property
    def events(self) -> NDArray[np.void]:
        """What happened, as a structured array that ``pandas.DataFrame`` accepts.

        Its columns are time, tick, kind, unit, other (a second unit, or −1), x, y, in a dogfight
        z, and value.
        """
        header = self._header
        times = self._raw_events["tick"] / header.ticks_per_second
        return event_table(self._raw_events, times, header.event_kinds, self.position.shape[-1])

    @property
    def times(self) -> Floats:
        """Each frame's time in seconds, shape (t,)."""
        return np.arange(len(self.position), dtype=float) / self._header.ticks_per_second

    @property
    def position(self) -> Floats:
        """Shape (t, n, 2) in a battle, with NaN for an absent tank, and (t, n, 3) in a dogfight."""
        return self._by_tick("position")

    @property
    def heading(self) -> Floats:
        """Where each unit faces, shape (t, n)."""
        return self._by_tick("heading")

    @property
    def turret_heading(self) -> Floats:
        """In a battle, where each barrel points, shape (t, n)."""
        return self._by_tick("turret_heading")

    @property
    def orientation(self) -> Floats:
        """In a dogfight, each ship's quaternion (x, y, z, w), shape (t, n, 4)."""
        return self._by_tick("orientation")

    @property
    def alive(self) -> Bools:
        """Shape (t, n)."""
        return self._by_tick("alive")

    @property
    def health(self) -> Floats:
        """Shape (t, n)."""
        return self._by_tick("health")

    @cached_property
    def behavior(self) -> NDArray[np.str_]:
        """What each unit is doing, by name, shape (t, n)."""
        return np.array(self._header.behaviors).take(self._by_tick("behavior"))

    @property
    def goal(self) -> Floats:
        """Where each unit is making for, shaped as `position`; NaN if nowhere."""
        return self._by_tick("goal")

    @property
    def target(self) -> NDArray[np.int32]:
        """The unit that each is aiming at, or −1, shape (t, n)."""
        return self._by_tick("target")
