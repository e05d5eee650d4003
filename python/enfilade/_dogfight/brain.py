"""The pilots on their own, for a game that has its own physics."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._directing import read_units
from enfilade._dogfight.changes import ShipFight
from enfilade._dogfight.records import Rocks, Ships, Stick
from enfilade._files import PathLike
from enfilade._settings import read_number


class ShipBrain(ShipFight):
    """The pilots of a dogfight, from `Dogfight.brain`, to fly the ships of your own game.

    Tell it where every ship is in each frame, and it gives the sticks that a player would. Each
    pilot acts only on what it or its friends could perceive. A copy or a pickle continues
    identically. Before the first `think`, `position` and `orientation` say where to spawn them.

    Examples
    --------
    >>> fight = ef.Dogfight()
    >>> ships = fight.add_squadron("blue", (0, 0, 0), count=1, objective=(900, 0, 0))
    >>> brain = fight.brain()
    >>> stick = brain.think(1 / 60, ef.Ships(brain.position, brain.orientation))
    >>> print(stick.yaw, stick.throttle, brain.behavior)
    [1.] [0.7] ['advance']
    """

    _kind = "ship_brain"

    def think(
        self, dt: float, ships: Ships, *, rocks: Rocks | None = None, manual: ArrayLike = ()
    ) -> Stick:
        """Take in one frame, and give the sticks for the next.

        Wrong input raises an error that names it, and leaves the brain as it was.

        Parameters
        ----------
        dt : float
            Seconds since the previous call, 0 or more. It may change at every call. With 0, as in
            a pause, nobody fires.
        ships : Ships
        rocks : Rocks, optional
            All of them, which may be more or fewer than before. None keeps the last ones, or at
            first the dogfight's, and they drift on at their velocities.
        manual : int or array_like of int
            The ships that players fly. They still look out for their squadrons.

        Returns
        -------
        Stick
            With a row for every ship, in arrays that you may write to. Those of dead, absent and
            manual ships are neutral. `fire` is the trigger: your gun keeps its own rate.
        """
        if not isinstance(ships, Ships):
            raise TypeError(f"ships must be Ships, not {ships!r:.80}")
        if not isinstance(rocks, Rocks | None):
            raise TypeError(f"rocks must be Rocks or None, not {rocks!r:.80}")
        columns = None if rocks is None else rocks._columns()
        is_empty = isinstance(manual, tuple) and not manual
        sticks = _core.think_of_ships(
            self._state.native,
            dt if type(dt) is float else read_number(dt, "dt", 0, inf, "0 or more seconds"),
            b"" if is_empty else read_units(manual, "manual ships", self._size).tobytes(),
            (ships.position, ships.orientation, ships.velocity, ships.health, ships.hit_from),
            columns,
            len(columns[0]) if columns else 0,
        )
        return Stick(np.arange(len(sticks[0])), *sticks)

    def save(self, path: PathLike) -> None:
        """Write a saved game. Every later release opens it, and so does the C library."""
        self._save_game(path)
