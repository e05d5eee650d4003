"""A platoon as a scenario holds it, and as the core takes it."""

from collections.abc import Sequence
from statistics import median

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.settings import SKILLS, Doctrine, Skill, Tactics, Tank
from enfilade._settings import read_number, read_whole
from enfilade._simulation import TICKS_PER_SECOND, tick_limit
from enfilade._state import Setup, State
from enfilade._tactics.formations import read_formation
from enfilade._world.record import Point
from enfilade._world.shapes import MAX_COORDINATE
from enfilade._world.world import World

MAX_TANKS = 4096
_HEADING = (-1e9, 1e9, "within ±1e9, in radians")
_COUNT = (1, 8, "a whole number from 1 to 8 (add more platoons for more tanks)")
_UNITS_APART = 4  # Settings that differ in scale by this factor are plainly in different units.


def read_points(points: ArrayLike, name: str, *, one: bool) -> list[Point]:
    """One point may also come as an array of one, as a level's markers do."""
    array = np.asarray(points)
    shaped = array.shape in ((2,), (1, 2)) if one else array.shape[1:] == (2,) or not array.size
    if not shaped or array.dtype.kind not in "iuf" or not (abs(array) <= MAX_COORDINATE).all():
        expected = "one point (x, y)" if one else "points of shape (k, 2)"
        raise ValueError(f"{name} must be {expected} within ±1e9, not {points!r:.80}")
    return [(float(x), float(y)) for x, y in array.reshape(-1, 2)]


class Platoon(msgspec.Struct, forbid_unknown_fields=True):
    """The arguments of `Battle.add_platoon`, checked."""

    team: str
    position: Point
    heading: float = 0.0
    count: int = 4
    skill: Skill | str = "veteran"
    objective: Point | None = None
    patrol: list[Point] = []
    formation: str = "wedge"
    tank: Tank = Tank()
    tactics: Tactics = Tactics()
    doctrine: Doctrine = Doctrine()

    def __post_init__(self) -> None:
        if not isinstance(self.team, str) or not self.team.strip() or "\0" in self.team:
            raise ValueError(f"team must be a name, such as 'red', not {self.team!r:.80}")
        self.team = str(self.team)
        [self.position] = read_points(self.position, "position", one=True)
        self.heading = read_number(self.heading, "heading", *_HEADING)
        self.count = read_whole(self.count, "count", *_COUNT)
        if isinstance(self.skill, str) and (name := self.skill.strip().lower()) in SKILLS:
            self.skill = SKILLS[name]
        elif not isinstance(self.skill, Skill):
            raise ValueError(
                f"skill must be {', '.join(SKILLS)} or a Skill, not {self.skill!r:.80}"
            )
        if self.objective is not None:
            [self.objective] = read_points(self.objective, "objective", one=True)
        self.patrol = read_points(self.patrol, "patrol", one=False)
        if self.objective and self.patrol:
            raise ValueError("a platoon has an objective or a patrol, not both")
        self.formation = str(self.formation).strip().lower()
        read_formation(self.formation)
        for name, kind in (("tank", Tank), ("tactics", Tactics), ("doctrine", Doctrine)):
            if not isinstance(getattr(self, name), kind):
                raise TypeError(
                    f"{name} must be a {kind.__name__}, not {getattr(self, name)!r:.80}"
                )

    def mismatch_of_units(self) -> float | None:
        """The factor to scale the doctrine by, if it is plainly in other units than the tank.

        A tank may be small or slow by design, so both its hull and its speed must be out. A fixed
        gun is judged by its range.
        """
        tank = self.tank._scales()
        doctrine = median(self.doctrine._scales().values())
        hull = tank["length"] / doctrine
        reach = tank.get("top_speed", tank.get("gun_range", doctrine)) / doctrine
        is_out = min(hull, reach) >= _UNITS_APART or max(hull, reach) <= 1 / _UNITS_APART
        return hull if is_out else None

    def plan(self, teams: Sequence[str]) -> tuple[object, ...]:
        """As the core reads it."""
        route = np.array([self.objective] if self.objective else self.patrol, float)
        return (
            teams.index(self.team),
            self.count,
            self.position,
            self.heading,
            read_formation(self.formation)[0],
            route.tobytes(),
            bool(self.patrol),
            self.tank,
            self.skill,
            self.tactics,
            self.doctrine,
        )


def set_up(kind: str, world: World, platoons: Sequence[Platoon], time_limit: float) -> State:
    """The state of a "battle" or a "brain", before its seed is applied."""
    teams = tuple(dict.fromkeys(platoon.team for platoon in platoons))
    team_of_tank = [platoon.team for platoon in platoons for _ in range(platoon.count)]
    names = tuple(f"{team} {index}" for index, team in enumerate(team_of_tank))
    radii = {_core.path_radius(platoon.tank.length, platoon.tank.width) for platoon in platoons}
    setup = Setup(kind, teams, names, world, tuple(radii))
    plans = tuple(platoon.plan(teams) for platoon in platoons)
    clock = 1 / TICKS_PER_SECOND, tick_limit(time_limit)
    return State(setup, _core.set_up_battle(kind, plans, *clock, setup.terrain()))
