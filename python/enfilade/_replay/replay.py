"""A whole fight, tick by tick."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade._events import event_table
from enfilade._files import PathLike, replacing
from enfilade._replay.archive import Header, read_replay, write_replay
from enfilade._replay.explanation import (
    CrewView,
    Explanation,
    explain,
    latest_notes,
    read_tank,
    recorded_contacts,
)
from enfilade._replay.ground import Ground
from enfilade._replay.schema import CONTACTS
from enfilade._replay.tank_rows import tanks_in_rows
from enfilade._results import Bools, Floats
from enfilade._settings import read_number
from enfilade._state import Arrays
from enfilade._world.world import World

_EXPLAINED = "behavior position goal waypoint target aim sees hears escape_heading escape_gap"


class Replay:
    """A battle or a dogfight, from ``run``, `BattleSimulation.replay` or `Replay.load`.

    Arrays by tick have a first axis of t frames, from the start to the end, and a second of n
    units. They are read-only. As the last value of a notebook's cell, a replay shows its player.
    """

    def __init__(
        self, header: Header, ground: Ground | None, arrays: Arrays, raw_events: NDArray[np.void]
    ) -> None:
        self._header = header
        self._ground = ground
        self._arrays = arrays
        self._raw_events = raw_events
        for array in arrays.values():
            array.flags.writeable = False

    def save(self, path: PathLike) -> None:
        """Write a versioned ``.npz``, without pickle. A failed save leaves the old file whole."""
        write_replay(path, (self._header, self._ground, self._arrays, self._raw_events))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file that `save` wrote. A damaged one raises ValueError."""
        return cls(*read_replay(path))

    def save_html(self, path: PathLike) -> None:
        """Write the player as one file, which a browser opens with no network or server.

        It is the player that a notebook shows. A failed save leaves the old file whole.
        """
        from enfilade._replay.player.page import page  # It imports this module.

        with replacing(path) as file:
            file.write(page(self).encode())

    def save_gif(
        self,
        path: PathLike,
        *,
        start: float = 0,
        end: float | None = None,
        speed: float | None = None,
        width: int = 640,
    ) -> None:
        """Write an animated GIF that loops. A failed save leaves the old file whole.

        Parameters
        ----------
        path : str or path
        start, end : float, optional
            The part to show, in seconds of the fight. An `end` after the fight's is the fight's.
        speed : float, optional
            Seconds of the fight for each second of the GIF. By default 1, or as much more as
            makes it last 15 s.
        width : int
            In pixels, from 160 to 2000.
        """
        from enfilade._replay.player.gif import write_gif  # It imports matplotlib, which is slow.

        with replacing(path) as file:
            write_gif(self, file, start, end, speed, width)

    def explain(self, tank: ArrayLike, time: float) -> Explanation:
        """In a battle, what a crew knew and intended in the frame nearest to a time."""
        header, arrays = self._header, self._arrays
        if self._ground is None:
            raise ValueError("this is the replay of a dogfight; only tanks are explained")
        tank = read_tank(tank, len(self.names))
        time = read_number(time, "time", 0, self.duration, f"from 0 to {self.duration:g} seconds")
        tick = round(time * header.ticks_per_second)
        holder = tanks_in_rows(arrays, tick, tank)
        first = CONTACTS * arrays["platoons.row"][arrays["tanks.platoon"][holder]]
        since = int(arrays["tanks.tick"][holder])
        span = np.searchsorted(self._raw_events["tick"], [since, tick + 1])
        kinds = {name: number for number, name in enumerate(header.event_kinds)}
        path, search = (
            latest_notes(self._raw_events[slice(*span)], kinds.get(f"note:{name}", -1), tank)
            for name in ("path", "cover")
        )
        path = path[np.flatnonzero(path["value"] == 0).max(initial=0) :]  # It may plan twice.
        own = {name: arrays[f"units.{name}"][tick, tank] for name in _EXPLAINED.split()}
        path = path[own["waypoint"] if own["waypoint"] >= 0 else len(path) :]
        known = recorded_contacts(arrays, tick)[first : first + CONTACTS]
        enemies = arrays["contacts.tank"][tick, first : first + CONTACTS]
        crew = CrewView(
            header.behaviors[own["behavior"]],
            own["position"],
            own["goal"],
            np.stack([path["x"], path["y"]], axis=-1).tobytes(),
            own["target"],
            own["aim"],
            [
                (enemies[row], x, y, own["sees"] >> row & 1, own["hears"] >> row & 1)
                for row, (x, y) in enumerate(known.tolist())
                if not np.isnan(x)
            ],
            own["escape_heading"],
            own["escape_gap"],
        )
        age = (tick - search["tick"].max(initial=0)) / header.ticks_per_second
        return explain(crew, search, age)

    def _repr_html_(self) -> str:
        from enfilade._replay.player.page import notebook_output

        return notebook_output(self)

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
