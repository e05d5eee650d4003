"""A dogfight in progress."""

import warnings
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._dogfight.changes import ShipFight
from enfilade._dogfight.recording import DogfightRecorder
from enfilade._dogfight.records import Stick
from enfilade._dogfight.scene_file import write_scene
from enfilade._dogfight.snapshot import to_scene
from enfilade._dogfight.squadron import SquadronPlan
from enfilade._files import PathLike
from enfilade._flight.chase import ChaseMode
from enfilade._results import Floats, Ints
from enfilade._simulation import Simulation, read_ticks

_LOWEST = {"yaw": -1, "pitch": -1, "roll": -1, "throttle": 0, "boost": 0, "fire": 0}
_UNMANNED: dict[str, Any] = {"bodies.manual": False}


def _ship_indices(ships: ArrayLike, count: int, name: str) -> NDArray[np.intp]:
    indices = _core.as_array(ships)
    if indices.size and indices.dtype.kind not in "iu":
        raise TypeError(f"{name} must be given by index, not as {ships!r:.80}")
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        raise ValueError(f"{name} must be from 0 to {count - 1}, not {ships!r:.80}")
    return indices.astype(np.intp)


def _control_values(stick: Stick, count: int) -> dict[str, NDArray[Any]]:
    if not isinstance(stick, Stick):
        raise TypeError(f"controls must be a Stick, not {stick!r:.80}")
    ships = _ship_indices(stick.ships, count, "ships")
    manual = np.zeros(count, bool)
    manual[ships] = True
    if manual.sum() < ships.size:
        raise ValueError("ships names a ship twice")
    values: dict[str, NDArray[Any]] = {"bodies.manual": manual}
    for name, lowest in _LOWEST.items():
        given = np.asarray(_core.as_array(getattr(stick, name)), float)
        if given.size != 1 and given.shape != ships.shape:
            raise ValueError(f"{name} has shape {given.shape}, but ships has {ships.shape}")
        if not np.all((given >= lowest) & (given <= 1)):
            raise ValueError(f"{name} must be from {lowest} to 1, not {given}")
        if name in ("boost", "fire") and np.any(given % 1):
            raise ValueError(f"{name} must be True or False, not {given}")
        column = values[f"bodies.input_{name}"] = np.zeros(count)
        column[ships.ravel()] = given.ravel()
    return values


class DogfightSimulation(ShipFight, Simulation):
    """A dogfight to step, from `Dogfight.start`. A copy or a pickle continues identically.

    Its arrays have a row for each ship. They are read-only copies, which later steps leave alone.
    """

    _kind = "dogfight"
    _recorder: DogfightRecorder | None

    def step(self, controls: Stick | None = None, *, ticks: int = 1) -> None:
        """Run some ticks, with `controls` held throughout. Other ships fly themselves.

        Examples
        --------
        >>> fight = ef.Dogfight()
        >>> player = fight.add_player((0, 0, 0))
        >>> sim = fight.start()
        >>> sim.step(ef.Stick(player, throttle=1), ticks=60)
        >>> print(sim.velocity[player].round() + 0, sim.behavior[player])
        [  0.   0. -90.] manual
        """
        ticks = read_ticks(ticks)
        values = _UNMANNED if controls is None else _control_values(controls, self._size)
        if not self.done:
            self._state.write_controls(values)
        self._advance(ticks)

    def _start_recording(self, seed: int) -> DogfightRecorder:
        self._recorder = DogfightRecorder(seed)
        return self._recorder

    def _note_change(self) -> None:
        if self._recorder:
            self._recorder.note_change()

    def _add_squadron(self, plan: SquadronPlan) -> Ints:
        if self.done:
            warnings.warn(
                f"this dogfight has ended in {self.outcome!r}, so the new squadron will never "
                "move; to send waves, add them earlier with `arrival`",
                stacklevel=3,
            )
        reuses_row = self._recorder and self._state["units.removed"].any()
        so_far = self.replay() if reuses_row else None
        ships = super()._add_squadron(plan)
        if so_far is not None:
            self._end_recording(so_far, "cannot give a removed ship's row to another")
        return ships

    def engage(self, target: int | None) -> None:
        """Lock the player's chase assist on to a ship, or release it with None.

        It then sets the throttle, and takes yaw and pitch while the target is between its two
        angles. It drops a target that is lost or destroyed.
        """
        player = self._state["rules.player"][0]
        if np.ndim(cast(ArrayLike, target)):
            raise TypeError(f"target must be one ship's index, not {target!r:.80}")
        index = -1 if target is None else int(_ship_indices(target, self._size, "target"))
        if player < 0 or index == player:
            raise ValueError("chase assist needs a player, and a target that is another ship")
        if not self.done:
            self._state.write_controls({"assist.target": index})

    def save(self, path: PathLike) -> None:
        """Write the scene as it is now, for `Dogfight.load`.

        Destroyed ships become inactive. The clock and the bullets in the air are left out.
        """
        write_scene(path, to_scene(self._state))

    def save_game(self, path: PathLike) -> None:
        """Write a saved game, for `load`. Every later release opens it, as does the C library."""
        self._save_game(path)

    @property
    def stick(self) -> Stick:
        """The controls that every ship was flown with in the last tick."""
        return Stick(np.arange(self._size), *(self._state[f"bodies.{n}"] for n in _LOWEST))

    @property
    def bullets(self) -> Floats:
        """The positions of those in the air, shape (k, 3)."""
        positions = self._state["bullets.position"]
        return np.compress(~np.isnan(positions[:, 0]), positions, axis=0)

    @property
    def chase_mode(self) -> ChaseMode:
        """What chase assist did in the last tick: LOST if it had no target."""
        return ChaseMode(int(self._state["assist.mode"][0]))
