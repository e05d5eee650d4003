"""A tank battle in progress."""

from dataclasses import fields

import numpy as np

from enfilade import _core
from enfilade._battle.recording import as_stored
from enfilade._battle.records import Controls, Units
from enfilade._results import Bools, Floats
from enfilade._simulation import Simulation, read_ticks
from enfilade._state import Arrays

_OPTIONAL = [field.name for field in fields(Units) if field.kw_only]


class BattleSimulation(Simulation):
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

    _roster, _minds = "roster", "crews"

    def step(self, controls: Controls | None = None, *, ticks: int = 1) -> None:
        """Advance by some ticks of 1/30 s. Tanks that `controls` leaves out drive themselves."""
        native, ticks = self._state.native, read_ticks(ticks)
        if controls is None:
            _core.take_controls(native)
        elif isinstance(controls, Controls):
            _core.take_controls(
                native,
                controls.tanks,
                controls.throttle,
                controls.steer,
                controls.turret_heading,
                controls.fire,
                controls.aim_high,
            )
        else:
            raise TypeError(f"controls must be Controls or None, not {controls!r:.80}")
        _core.advance(native, ticks, False)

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
        """False once a tank is destroyed."""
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
