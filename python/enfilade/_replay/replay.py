"""A whole fight, tick by tick."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from enfilade._directing import read_tank
from enfilade._files import PathLike, replacing
from enfilade._replay.archive import read_replay, write_replay
from enfilade._replay.explanation import (
    CrewView,
    Explanation,
    explain,
    latest_notes,
    recorded_contacts,
)
from enfilade._replay.player.page import notebook_output, page
from enfilade._replay.recorded import RecordedFight
from enfilade._replay.schema import CONTACTS
from enfilade._replay.tank_rows import directions_at, tanks_in_rows
from enfilade._settings import read_number

_EXPLAINED = "behavior position goal waypoint target aim sees hears escape_heading escape_gap"
_TOLD = "move fire hunts escorts face priority max_attackers"


class Replay(RecordedFight):
    """A battle or a dogfight, from ``run``, a simulation's `replay` or `Replay.load`.

    Arrays by tick have a first axis of t frames, from the start to the end, and a second of n
    units. They are read-only. As the last value of a notebook's cell, a replay shows its player.
    """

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
        holder = int(tanks_in_rows(arrays, tick, tank))
        told = directions_at(arrays, tick, holder)
        is_wreck = ~self.alive[tick] & ~np.isnan(self.position[tick, :, 0])
        told |= {name: -1 for name in ("hunts", "escorts") if is_wreck[told[name]]}
        first = CONTACTS * arrays["platoons.row"][told["platoon"]]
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
            bool(arrays["contacts.is_given_up"][tick, first : first + CONTACTS].any()),
            [*(told[name] for name in _TOLD.split()), arrays["units.awareness"].item(tick, tank)],
        )
        age = (tick - search["tick"].max(initial=0)) / header.ticks_per_second
        return explain(crew, search, age)

    def _repr_html_(self) -> str:
        return notebook_output(self)
