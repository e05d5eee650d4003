"""A tank battle in progress."""

import warnings
from dataclasses import fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.changes import NO_TANKS, TankFight
from enfilade._battle.recording import BattleRecorder
from enfilade._battle.records import Controls, Units
from enfilade._replay.replay import Replay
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
    # A cache: the given world, its demolished obstacles, and the world without those.
    _damaged: tuple[World, bytes, World] | None = None
    _recording: BattleRecorder | Replay | None = None  # It becomes a Replay once it is full.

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
        if isinstance(self._recording, BattleRecorder):
            ticks = self._record_ticks(self._recording, ticks)
        _core.advance(battle, ticks, None)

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
        chosen, usable = self._find_usable(tanks, lambda: np.isnan(self.position[:, 0]))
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
        self._recording = BattleRecorder(seed)
        self._note_change(np.arange(len(self.names)))
        return self._recording

    def _note_change(self, newcomers: Ints = NO_TANKS) -> None:
        if isinstance(self._recording, BattleRecorder):
            self._recording.note_change(self.world, newcomers)

    def _note_settings(self) -> None:
        if isinstance(self._recording, BattleRecorder):
            self._recording.note_settings()

    def _record_ticks(self, recorder: BattleRecorder, ticks: int) -> int:
        """Runs and records ticks. Returns how many the recording had no room for."""
        left = recorder.advance(self._state, ticks) if ticks and not self.done else 0
        if left:
            self._recording = recorder.replay(self._state)
            warnings.warn(
                f"the recording has reached its limit of 1 GiB, so it ends at {self.time:.1f} s",
                stacklevel=3,
            )
        return left

    def replay(self) -> Replay:
        """The fight so far, if it was started with ``record=True``. It can go on afterward.

        A change that you make between two steps shows from the next tick. A recording that reaches
        1 GiB ends there, with a warning.
        """
        if self._is_loaded:
            raise ValueError("a loaded game has no replay, since a saved game holds no recording")
        if self._recording is None:
            raise ValueError("this fight was not recorded; begin it with start(record=True)")
        if isinstance(self._recording, Replay):
            return self._recording
        return self._recording.replay(self._state)

    def forget_events(self, before: float) -> None:
        """Drop the events that are earlier than this time. A recording still has them."""
        if isinstance(self._recording, BattleRecorder):
            self._recording.keep_events(self._state)
        super().forget_events(before)

    def copy(self) -> Self:
        """An independent one in the same state, with its own recording."""
        twin = super().copy()
        if isinstance(self._recording, BattleRecorder):
            twin._recording = self._recording.copy()
        return twin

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
