"""A tank battle in progress, and the controls with which a caller drives tanks in it."""

from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from enfilade._angles import wrap_angle
from enfilade._results import Floats
from enfilade._simulation import Simulation
from enfilade._state import Arrays


@dataclass(frozen=True, slots=True, eq=False)
class Controls:
    """What the caller does with some tanks in one step. Their crews drive the others.

    Attributes
    ----------
    tanks : int or array_like of int
        Their indices. Each other field is one value for them all, or one for each.
    throttle : float
        From −1, full reverse, to 1. Values beyond are clamped.
    steer : float
        From −1 to 1, as a share of the turn rate. Positive makes the heading grow.
    turret_heading : float
        Where the turret should turn to. NaN leaves it where it is.
    fire : bool
        Fire as soon as the gun is loaded. The shell goes exactly where the barrel points.
    """

    tanks: ArrayLike
    throttle: ArrayLike = 0.0
    steer: ArrayLike = 0.0
    turret_heading: ArrayLike = nan
    fire: ArrayLike = False


def _columns(controls: Controls, count: int) -> Arrays:
    tanks = np.asarray(controls.tanks)
    if tanks.size and (tanks.dtype.kind not in "iu" or tanks.min() < 0 or tanks.max() >= count):
        raise ValueError(f"tanks must be indices from 0 to {count - 1}, not {controls.tanks!r:.80}")
    if len(np.unique(tanks)) < tanks.size:
        raise ValueError(f"tanks names a tank twice: {controls.tanks!r:.80}")

    def column(name: str, value: ArrayLike, *, allows_nan: bool = False) -> Floats:
        given = np.asarray(value)
        if given.dtype.kind not in "biuf" or (not allows_nan and np.isnan(given).any()):
            raise ValueError(f"{name} must be numbers, not {value!r:.80}")
        if given.shape not in ((), (1,), tanks.shape):
            raise ValueError(f"{name} has shape {given.shape}, but tanks has {tanks.shape}")
        values = np.zeros(count)
        values[tanks.astype(int).ravel()] = given.ravel()
        return values

    turret = column("turret_heading", controls.turret_heading, allows_nan=True)
    if (abs(turret) > 1e9).any():
        raise ValueError("turret_heading must be a finite angle in radians, or NaN")
    return {
        "units.manual": column("tanks", True),
        "units.throttle": column("throttle", controls.throttle).clip(-1, 1),
        "units.steer": column("steer", controls.steer).clip(-1, 1),
        "units.turret_control": wrap_angle(turret),
        "units.trigger": column("fire", controls.fire),
    }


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

    def step(self, controls: Controls | None = None, *, ticks: int = 1) -> None:
        """Advance by some ticks of 1/30 s. Tanks that `controls` leaves out drive themselves."""
        if controls is None:
            self._state.write_controls({"units.manual": False})
        elif isinstance(controls, Controls):
            self._state.write_controls(_columns(controls, self._state.setup.counts["units"]))
        else:
            raise TypeError(f"controls must be Controls or None, not {controls!r:.80}")
        self._advance(ticks)

    @property
    def speed(self) -> Floats:
        """Along each heading; negative in reverse."""
        return self._state["units.speed"]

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
