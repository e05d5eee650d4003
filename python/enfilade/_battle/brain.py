"""The tank crews on their own, for a game that has its own physics."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._battle.changes import TankFight
from enfilade._battle.records import Controls, Units
from enfilade._results import Floats


class Brain(TankFight):
    """The crews of a battle, from `Battle.brain`, to drive the tanks of your own game.

    Tell it where every tank is in each frame, and it gives the controls that a player would. Each
    crew acts only on what its platoon could perceive. A copy or a pickle continues identically.

    Its arrays have a row for each tank, and are read-only copies. `position`, `heading` and
    `turret_heading` are as last known. Before the first `think`, they say where to spawn the tanks.

    Examples
    --------
    >>> battle = ef.Battle(ef.World())
    >>> tanks = battle.add_platoon("blue", (0, 0), count=1, objective=(900, 0))
    >>> brain = battle.brain()
    >>> controls = brain.think(1 / 60, ef.Units(brain.position, brain.heading))
    >>> print(controls.throttle, controls.steer, brain.behavior)
    [1.] [0.] ['advance']
    """

    _bodies, _kind = "crews", "brain"

    def think(self, dt: float, units: Units, *, manual: ArrayLike = ()) -> Controls:
        """Take in one frame, and give the controls for the next.

        Wrong input raises an error that names it, and leaves the brain as it was.

        Parameters
        ----------
        dt : float
            Seconds since the previous call, 0 or more. It may change at every call, and up to 1 it
            is also the estimate of the next frame. With 0, as in a pause, nobody fires.
        units : Units
        manual : int or array_like of int
            The tanks that players drive. They still look out for their platoons.

        Returns
        -------
        Controls
            With a row for every tank, in arrays that you may write to. Those of dead, absent and
            manual tanks are neutral. Where `fire` is true, let a shell go now along
            `turret_heading`, which includes the gunner's error.
        """
        if not isinstance(units, Units):
            raise TypeError(f"units must be Units, not {units!r:.80}")
        motion = units.position, units.heading, units.turret_heading, units.velocity
        condition = units.health, units.loaded, units.fired, units.hit_from, units.visibility
        shells = units.shells, units.shell_velocity, units.shell_shooter
        columns = _core.think(self._state.native, dt, manual, motion + condition, shells)
        return Controls(np.arange(len(columns[0])), *columns)

    @property
    def events(self) -> NDArray[np.void]:
        """What the crews have noticed and decided so far, with the columns of `Replay.events`.

        The kinds are "spotted", "heard", "crossfire", "pinned", "hook", "new_leader", "arrived",
        "held_fire", "unreachable", "suspicious" and "gave_up". Shots, hits and kills happen in your
        game, so are not here.
        """
        return super().events

    @property
    def position(self) -> Floats:
        """Shape (n, 2); NaN for a tank that has been removed."""
        position = np.where(self._state["crews.removed"][:, None], np.nan, super().position)
        position.flags.writeable = False
        return position

    @property
    def turret_heading(self) -> Floats:
        """Where each barrel points."""
        return self._state["crews.turret_heading"]

    @property
    def wanted_velocity(self) -> Floats:
        """The way that each wants to go, shape (n, 2), for units that do not steer as tanks do."""
        return self._state["drivers.wanted_velocity"]
