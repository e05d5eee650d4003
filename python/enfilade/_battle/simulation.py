"""A tank battle in progress."""

from dataclasses import fields

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.changes import TankFight
from enfilade._battle.recording import as_stored
from enfilade._battle.records import Controls, Units
from enfilade._results import Bools, Floats, Ints
from enfilade._simulation import Simulation, read_ticks
from enfilade._state import Arrays
from enfilade._world.shapes import Blocks
from enfilade._world.world import World, native

_OPTIONAL = [field.name for field in fields(Units) if field.kw_only]


def marked_changeable(world: World, obstacles: Ints) -> World:
    """The same world if they are marked already, so that it keeps its prepared paths."""
    return world if world.changeable[obstacles].all() else world.with_changeable(obstacles)


def _for_each(value: ArrayLike | None, name: str, shape: tuple[int, ...]) -> bytes | None:
    if value is None:
        return None
    array = np.asarray(value)
    if array.dtype.kind not in "iuf" or array.shape not in (shape, shape[1:], (1, *shape[1:])):
        raise ValueError(
            f"{name} must be numbers of shape {shape}, or one for all the tanks, not {value!r:.80}"
        )
    return np.broadcast_to(array.astype(float), shape).tobytes()


class BattleSimulation(TankFight, Simulation):
    """A battle in progress, from `Battle.start`. A copy or a pickle continues identically.

    Its arrays have a row for each tank. They are read-only copies, which later steps leave alone.

    Examples
    --------
    >>> battle = ef.Battle(ef.World())
    >>> player = battle.add_platoon("blue", (0, 0), count=1)
    >>> sim = battle.start()
    >>> sim.step(ef.Controls(player, throttle=1), ticks=60)
    >>> print(sim.time, sim.speed)
    2.0 [150.]
    """

    # The given world and its demolished obstacles, with the world that follows from them.
    _worn: tuple[World, bytes, World] | None = None

    def step(self, controls: Controls | None = None, *, ticks: int = 1) -> None:
        """Advance by some ticks of 1/30 s. Tanks that `controls` leaves out drive themselves."""
        battle, ticks = self._state.native, read_ticks(ticks)
        if controls is None:
            _core.take_controls(battle)
        elif isinstance(controls, Controls):
            _core.take_controls(
                battle,
                controls.tanks,
                controls.throttle,
                controls.steer,
                controls.turret_heading,
                controls.fire,
                controls.aim_high,
            )
        else:
            raise TypeError(f"controls must be Controls or None, not {controls!r:.80}")
        _core.advance(battle, ticks, False)

    def set_state(
        self,
        tanks: ArrayLike,
        *,
        position: ArrayLike | None = None,
        heading: ArrayLike | None = None,
        health: ArrayLike | None = None,
    ) -> None:
        """Move, turn, repair or damage tanks, as a teleporter, a pickup or a mine would.

        Each value is one for all the tanks, or one for each. No event is logged.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
        position : array_like, shape (2,) or (k, 2), optional
            A tank that does not fit there goes to the nearest free spot.
        heading : float or array_like, optional
            The turret keeps its bearing.
        health : float or array_like, optional
            0 or less makes a wreck, and more brings one back.
        """
        chosen = self._read_tanks(tanks)
        _core.set_tank_states(
            self._state.native,
            chosen.tobytes(),
            _for_each(position, "position", (len(chosen), 2)),
            _for_each(heading, "heading", chosen.shape),
            _for_each(health, "health", chosen.shape),
        )

    def _set_terrain(self, world: World, radii: tuple[float, ...]) -> None:
        obstacles = self._state["destructibles.obstacle"].astype(np.int64)
        marked = marked_changeable(world, obstacles[(obstacles >= 0) & (obstacles < len(world))])
        if marked is not world and _core.can_share_paths(native(marked), native(self._given_world)):
            marked._shared_maps = self._given_world._shared_maps
        super()._set_terrain(marked, radii)

    def _current_world(self) -> World:
        given, obstacles = self._given_world, self._state["destructibles.obstacle"]
        down = obstacles[(obstacles >= 0) & (self._state["destructibles.health"] <= 0)]
        if not down.size:
            return given
        if not self._worn or self._worn[:2] != (given, down.tobytes()):
            self._worn = given, down.tobytes(), given.with_blocks(down, Blocks.NONE)
        return self._worn[2]

    def _as_stored(self, recorded: Arrays) -> Arrays:
        return as_stored(recorded)

    @property
    def units(self) -> Units:
        """Every tank and shell, as a game would report them to a `Brain`.

        `fired` and `hit_from` cover the last call of `step`, however many ticks it took.
        """
        position, heading, *rest = _core.report_units(self._state.native)
        return Units(position, heading, **dict(zip(_OPTIONAL, rest, strict=True)))

    @property
    def alive(self) -> Bools:
        """False for a tank that is destroyed, removed or yet to arrive."""
        alive = self.health > 0
        alive.flags.writeable = False
        return alive

    @property
    def speed(self) -> Floats:
        """Along each heading; negative in reverse."""
        return self._state["bodies.speed"]

    @property
    def velocity(self) -> Floats:
        """Shape (n, 2)."""
        return self._state["units.velocity"]

    @property
    def turret_heading(self) -> Floats:
        """Where each barrel points."""
        return self._state["units.turret_heading"]

    @property
    def shells(self) -> Floats:
        """Where the shells in flight are, shape (k, 2)."""
        positions: Floats = self._state["shells.position"]
        return positions[~np.isnan(positions[:, 0])]
