"""What a game may do to a fight of ships while it runs, whether the physics is ours or its own."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._battle.platoon import read_skill
from enfilade._battle.saving import load_state, save_state
from enfilade._battle.settings import Skill
from enfilade._directing import read_tank
from enfilade._dogfight.components import FlightModel, MachineGun
from enfilade._dogfight.records import Rocks, Ships
from enfilade._dogfight.scene import Scene, name_fighters
from enfilade._dogfight.scene_file import decode_scene, encode_scene
from enfilade._dogfight.snapshot import Rows, to_scene
from enfilade._dogfight.squadron import SquadronPlan, TakesSquadrons, plan_design, read_route
from enfilade._files import PathLike
from enfilade._results import Floats, Ints
from enfilade._simulation import Fight
from enfilade._state import Setup, State, describe

_CONTACT = [("ship", np.int32), ("x", float), ("y", float), ("z", float), ("seen", bool)]


@dataclass(frozen=True, slots=True, eq=False)
class ShipExplanation:
    """What one pilot knows and intends.

    Attributes
    ----------
    behavior : str
    reason : str
        A sentence.
    goal : float, shape (3,)
        NaN if it is going nowhere.
    contacts : structured array
        What its squadron knows of the enemy. The columns are ship (−1 for an unseen gun), x, y and
        z as last known, and whether a member has seen it at the last look.
    target, threat, rock : int
        The ship that it is after, the one that has its guns on it, and the rock that it is dodging;
        or −1.
    move, fire, hunts, escorts, priority, max_attackers
        As in `Explanation`.
    """

    behavior: str
    reason: str
    goal: Floats
    contacts: NDArray[np.void]
    target: int
    threat: int
    rock: int
    move: str
    fire: str
    hunts: int
    escorts: int
    priority: float
    max_attackers: float


@dataclass(frozen=True, slots=True)
class ShipSettings:
    """A ship's own settings. An unarmed one has a gun of range 0."""

    skill: Skill
    model: FlightModel
    gun: MachineGun


def state_of_ships(fight: object) -> State:
    """For a fight that the core has set up or loaded."""
    kind, teams = describe(fight)
    state = State(Setup(kind, teams, ()), fight)
    scene = decode_scene(_core.describe_fight(fight)[2].decode() or "{}")
    names, roles = list(scene.ships), state["roster.role"]
    later = range(len(names), len(roles))
    fighter = state.layout.fields["roster.role"].labels.index("fighter")
    if (
        later.start > later.stop
        or len(scene.rocks) > state.counts["rocks"]
        or any(roles[later.start :] != fighter)
    ):
        raise ValueError("the saved game's scene does not fit its ships and rocks")
    name_fighters(
        names, later, [teams[team] for team in state["roster.team"][later.start :]], scene.entities
    )
    state.setup = Setup(kind, teams, tuple(names), extras={"scene": scene})
    return state


class ShipFight(Fight, TakesSquadrons):
    """What a `ShipBrain` and a `DogfightSimulation` share. A refused change changes nothing."""

    _minds, _removed = "pilots", "units"

    def _save_game(self, path: PathLike) -> None:
        scene = to_scene(self._state, is_whole=False)
        save_state(self._state, path, encode_scene(Scene(scene.settings, scene.entities)))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a saved game. A damaged one is a ValueError that says what is wrong.

        On the release that saved it, it continues bit for bit. On a later one, the pilots may make
        their plans again. A `ShipBrain` also opens a saved dogfight, and keeps only its pilots.
        """
        return cls._loaded(load_state(cls._kind, path, state_of_ships))

    def _add_squadron(self, plan: SquadronPlan) -> Ints:
        state = self._state
        ships, names = plan.add_to(state.native), list(state.setup.names)
        taken = state.setup.extras["scene"].entities
        name_fighters(names, ships.tolist(), [plan.team.decode()] * plan.size, taken)
        state.setup = replace(state.setup, teams=describe(state.native)[1], names=tuple(names))
        self._note_change()
        return ships

    def remove(self, ships: ArrayLike) -> None:
        """Take ships or wrecks out of the fight, with their bullets. Everyone forgets them.

        No other ship's index changes. Their rows read as absent, with a NaN position, until
        `add_squadron` uses them again.
        """
        self._direct(_core.remove_units, self._choose(ships).tobytes())

    def order(
        self,
        ships: ArrayLike,
        *,
        objective: ArrayLike | None = None,
        patrol: ArrayLike | None = (),
        formation: str | None = None,
        target: ArrayLike | None = None,
        escort: ArrayLike | None = None,
    ) -> None:
        """Give new orders to the squadron of each of these ships, as `Brain.order` does.

        With no objective, patrol, target or escort, it circles where its leader is.
        """
        named = self._read_unit(target, "target"), self._read_unit(escort, "escort")
        route = read_route(objective, patrol, formation)
        self._direct(_core.give_orders, self._choose(ships).tobytes(), route, *named)

    def regroup(self, ships: ArrayLike) -> None:
        """Make up to eight fighters of one team into one squadron, which the first of them leads.

        It has the orders, stance, teamwork and memory of the first one's squadron.
        """
        self._direct(_core.regroup, self._choose(ships).tobytes())

    def retune(
        self,
        ships: ArrayLike,
        *,
        skill: str | Skill | None = None,
        model: FlightModel | None = None,
        gun: MachineGun | None = None,
    ) -> None:
        """Give fighters other settings. None leaves those as they are."""
        given = plan_design(model, gun), model is not None, gun is not None
        skill = None if skill is None else read_skill(skill)
        self._direct(_core.retune_ships, self._choose(ships).tobytes(), skill, *given)

    def settings(self, ship: ArrayLike) -> ShipSettings:
        """A ship's `skill`, `model` and `gun`, as attributes."""
        rows, index = Rows(self._state), read_tank(ship, self._size, "ship")
        return ShipSettings(rows.skill(index), rows.model(index), rows.gun(index))

    def explain(self, ship: ArrayLike) -> ShipExplanation:
        """What a pilot knows and intends now, for a debug overlay."""
        index = read_tank(ship, self._size, "ship")
        behavior, reason, goal, known, *rest = _core.explain_ship(self._state.native, index)
        return ShipExplanation(behavior, reason, np.array(goal), np.array(known, _CONTACT), *rest)

    @property
    def names(self) -> tuple[str, ...]:
        """Each ship's name."""
        return self._state.setup.names

    @property
    def ships(self) -> Ships:
        """Every ship as it is now, as `ShipBrain.think` takes them."""
        position, orientation, velocity, health, hit_from = _core.report_ships(self._state.native)
        return Ships(position, orientation, velocity=velocity, health=health, hit_from=hit_from)

    @property
    def rocks(self) -> Rocks:
        """Every rock as it is now, as `ShipBrain.think` takes them."""
        columns = {name: self._state[f"rocks.{name}"] for name in Rocks.__dataclass_fields__}
        return Rocks(**columns)

    @property
    def position(self) -> Floats:
        """Shape (n, 3); NaN for a ship that has been removed, or a simulation's that is not due."""
        position: Floats = _core.report_ships(self._state.native)[0]
        position.flags.writeable = False
        return position

    @property
    def orientation(self) -> Floats:
        """Quaternions (x, y, z, w), shape (n, 4). A simulation's have unit length."""
        return self._state["units.orientation"]

    @property
    def velocity(self) -> Floats:
        """Over the last step, shape (n, 3)."""
        return self._state["units.velocity"]

    @property
    def threat(self) -> NDArray[np.int32]:
        """For each fighter, the nearest enemy in sight that has its guns on it, or −1."""
        return self._state["pilots.threat"]

    @property
    def awareness(self) -> Floats:
        """For each fighter, 1 while its squadron knows where an enemy is. It fades to 0 in 10 s."""
        return self._state["pilots.awareness"]
