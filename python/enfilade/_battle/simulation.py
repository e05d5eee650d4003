"""A tank battle in progress."""

from dataclasses import fields

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.changes import NO_TANKS, TankFight
from enfilade._battle.recording import BattleRecorder
from enfilade._battle.records import Controls, Units
from enfilade._directing import read_units
from enfilade._results import Bools, Floats, Ints
from enfilade._simulation import Simulation, read_ticks
from enfilade._world.world import World

_OPTIONAL = [field.name for field in fields(Units) if field.kw_only]


def _for_each(value: ArrayLike | None, name: str, usable: Bools, *row: int) -> bytes | None:
    if value is None:
        return None
    array, shape = _core.as_array(value), (len(usable), *row)
    if array.dtype.kind not in "iuf" or array.shape not in (shape, shape[1:], (1, *shape[1:])):
        raise ValueError(
            f"{name} must be numbers of shape {shape}, or one for all the tanks, not {value!r:.80}"
        )
    return np.broadcast_to(array.astype(float), shape)[usable].tobytes()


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

    _kind = "battle"
    _recorder: BattleRecorder | None
    # A cache: the given world, its demolished obstacles, and the world without those.
    _damaged: tuple[World, bytes, World] | None = None

    def step(self, controls: Controls | None = None, *, ticks: int = 1) -> None:
        """Advance by some ticks of 1/30 s. Tanks that `controls` leaves out drive themselves."""
        battle, ticks = self._state.native, read_ticks(ticks)
        if controls is None:
            _core.take_controls(battle)
        elif isinstance(controls, Controls):
            gun = controls.turret_heading, controls.fire, controls.aim_high
            _core.take_controls(battle, controls.tanks, (controls.throttle, controls.steer, *gun))
        else:
            raise TypeError(f"controls must be Controls or None, not {controls!r:.80}")
        self._advance(ticks)

    def set_state(
        self,
        tanks: ArrayLike,
        *,
        position: ArrayLike | None = None,
        heading: ArrayLike | None = None,
        health: ArrayLike | None = None,
        visibility: ArrayLike | None = None,
    ) -> None:
        """Move, turn, repair, damage or hide tanks, as a teleporter, a pickup or a mine would.

        Each value is one for all the tanks, or one for each. No event is logged.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
            Booleans pass over tanks that are absent.
        position : array_like, shape (2,) or (k, 2), optional
            A tank that does not fit there goes to the nearest free spot.
        heading : float or array_like, optional
            The turret keeps its bearing.
        health : float or array_like, optional
            0 or less makes a wreck, and more brings one back.
        visibility : float or array_like, optional
            From 0 to 1: the share of their range at which others see each tank.
        """
        chosen, is_mask = (
            read_units(tanks, "tanks", self._size),
            _core.as_array(tanks).dtype == bool,
        )
        usable = ~np.isnan(self.position[chosen, 0]) if is_mask else np.ones(len(chosen), bool)
        _core.set_tank_states(
            self._state.native,
            chosen[usable].tobytes(),
            _for_each(position, "position", usable, 2),
            _for_each(heading, "heading", usable),
            _for_each(health, "health", usable),
            _for_each(visibility, "visibility", usable),
        )

    def _current_world(self) -> World:
        given, obstacles = self._given_world, self._state["destructibles.obstacle"]
        down = obstacles[(obstacles >= 0) & (self._state["destructibles.health"] <= 0)]
        if not down.size:
            return given
        if not self._damaged or self._damaged[:2] != (given, down.tobytes()):
            worn = _core.read_world(self._state.native, False)
            self._damaged = given, down.tobytes(), given._with_flags_of(worn)
        return self._damaged[2]

    def _start_recording(self, seed: int) -> BattleRecorder:
        self._recorder = BattleRecorder(seed)
        self._note_change(np.arange(self._size))
        return self._recorder

    def _note_change(self, newcomers: Ints = NO_TANKS) -> None:
        if self._recorder:
            self._recorder.note_change(self.world, newcomers)

    def _note_settings(self) -> None:
        if self._recorder:
            self._recorder.note_settings()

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
