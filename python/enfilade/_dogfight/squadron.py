"""Squadrons, which scenarios and running fights both take."""

from abc import abstractmethod
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.platoon import DefaultCount, read_skill
from enfilade._battle.settings import Skill
from enfilade._directing import Directed, plan_route, read_team_name
from enfilade._dogfight.building import read_numbers
from enfilade._dogfight.components import (
    FIGHTER_HEALTH,
    SHIP_RADIUS,
    TOP_SPEED,
    Fighter,
    FlightModel,
    Hull,
    MachineGun,
    checked,
)
from enfilade._results import Ints
from enfilade._settings import read_whole
from enfilade._state import encode_name

DEFAULT_GUN = MachineGun()
_DEFAULT_COUNT = DefaultCount(3)


def plan_design(model: FlightModel | None, gun: MachineGun | None, **others: object) -> Any:
    """As the core reads it. No gun is unarmed."""
    model = checked(FlightModel() if model is None else model, FlightModel)
    gun = checked(MachineGun(range=0) if gun is None else gun, MachineGun)
    top_speed = TOP_SPEED if model.top_speed is None else model.top_speed
    values = asdict(model) | asdict(gun) | {"top_speed": top_speed, "gun_range": gun.range}
    return SimpleNamespace(**{"health": 1, "radius": 1, "sensor_range": None} | values | others)


def read_route(
    objective: ArrayLike | None, patrol: ArrayLike | None, formation: str | None
) -> tuple[bytes, bytes, int]:
    point = None if objective is None else read_numbers(objective, "objective", 3)
    stops = read_numbers(() if patrol is None else patrol, "patrol", 3, many=True)
    return plan_route(point, stops, formation)


class SquadronPlan(NamedTuple):
    """The arguments of `add_squadron`, in the order in which the core reads them."""

    team: bytes
    size: int
    position: list[float]
    positions: bytes
    orientation: list[float]
    speed: float
    arrival: float
    teamwork: bool
    route: tuple[bytes, bytes, int]
    design: object
    skill: Skill
    escort: int

    def add_to(self, fight: object) -> Ints:
        ships = np.empty(self.size, np.int32)
        _core.add_squadron(fight, self[:-1], self.escort, ships)
        return ships.astype(np.int64)


class TakesSquadrons(Directed):
    """A scenario, or a fight that is running."""

    _noun = "ships"

    @abstractmethod
    def _add_squadron(self, plan: SquadronPlan) -> Ints: ...

    def add_squadron(
        self,
        team: str,
        position: ArrayLike | None = None,
        *,
        orientation: ArrayLike | None = None,
        count: int = _DEFAULT_COUNT,
        positions: ArrayLike | None = None,
        skill: str | Skill = "veteran",
        model: FlightModel | None = None,
        gun: MachineGun | None = DEFAULT_GUN,
        health: float = FIGHTER_HEALTH,
        radius: float = SHIP_RADIUS,
        sensor_range: float | None = None,
        teamwork: bool = True,
        objective: ArrayLike | None = None,
        patrol: ArrayLike | None = (),
        escort: ArrayLike | None = None,
        formation: str = "wedge",
        arrival: float = 0,
    ) -> Ints:
        """Add a squadron of fighters, and return the indices of its ships.

        Parameters
        ----------
        team : str
            Different teams are hostile, until `set_relation` says otherwise.
        position : (x, y, z)
            Where the leader starts, with the rest in formation.
        orientation : (x, y, z, w), optional
            By default they face −z.
        count : int
            From 1 to 8. It may be left out with `positions`.
        positions : array_like, shape (count, 3), optional
            Instead of `position`, a place for each ship.
        skill : {"recruit", "veteran", "ace", "elite"} or Skill
        model : FlightModel, optional
        gun : MachineGun or None
            None is unarmed.
        health, radius : float
        sensor_range : float, optional
            How far each pilot sees, all round. By default four times its gun's range.
        teamwork : bool
            Its pilots share targets, bracket an enemy and clear each other's tails.
        objective : (x, y, z), optional
            Where it flies when it knows of no enemy.
        patrol : array_like, shape (k, 3)
            Instead, points that it flies round for ever.
        escort : int, optional
            Instead, a ship to stay by and defend. With none of the three, it circles its position.
        formation : {"wedge", "line", "column"}
        arrival : float
            When it comes, in seconds from the start. Until then its ships are absent, and its team
            is not beaten. A `ShipBrain`'s ships come when they are first given a position.
        """
        team = read_team_name(team)
        if position is None and positions is None:
            raise ValueError("a squadron needs a `position`, or `positions` for each of its ships")
        if not isinstance(teamwork, bool | np.bool_):
            raise TypeError(f"teamwork must be True or False, not {teamwork!r:.80}")
        places = read_numbers(() if positions is None else positions, "positions", 3, many=True)
        count = len(places) if positions is not None and count is _DEFAULT_COUNT else count
        count = read_whole(count, "count", 1, 8, "from 1 to 8 (add more squadrons for more ships)")
        if positions is not None and len(places) != count:
            raise ValueError(f"positions lists {len(places)}, but the squadron has {count} ships")
        hull = checked(Hull(health=health, radius=radius), Hull)
        own = checked(Fighter(team="", sensor_range=sensor_range, arrival=arrival), Fighter)
        design = plan_design(model, gun, sensor_range=own.sensor_range, **asdict(hull))
        turn = (0, 0, 0, 1) if orientation is None else orientation
        plan = SquadronPlan(
            encode_name(team),
            count,
            read_numbers((0, 0, 0) if position is None else position, "position", 3).tolist(),
            places.tobytes(),
            read_numbers(turn, "orientation", 4).tolist(),
            design.speed,
            own.arrival,
            teamwork,
            read_route(objective, patrol, formation),
            design,
            read_skill(skill),
            self._read_unit(escort, "escort"),
        )
        return self._add_squadron(plan)

    def set_stance(
        self, ships: ArrayLike, *, move: str | None = None, fire: str | None = None
    ) -> None:
        """Say how freely the squadron of each of these ships fights, as `Battle.set_stance` does.

        One that defends goes after nothing beyond two gun ranges of its post or road. One that
        returns fire remembers an attacker for 10 seconds.
        """
        super().set_stance(ships, move=move, fire=fire)

    def set_priority(
        self, ships: ArrayLike, priority: float | None = None, *, max_attackers: float | None = None
    ) -> None:
        """Say how these ships count as targets, as `Battle.set_priority` does.

        A turn to fire is a burst of one second.
        """
        super().set_priority(ships, priority, max_attackers=max_attackers)
