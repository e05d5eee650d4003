"""A platoon as a scenario holds it, and as the core takes it."""

from collections.abc import Sequence
from math import ceil, nan, sqrt
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from enfilade._angles import wrap_angle
from enfilade._battle.checked import SIGNED_ANGLE, Range
from enfilade._battle.settings import MAX_COVER_STEPS, SKILLS, Doctrine, Skill, Tactics, Tank
from enfilade._simulation import TICKS_PER_SECOND, match_settings
from enfilade._state import Setup, State
from enfilade._tactics.formations import read_formation
from enfilade._world.record import Point
from enfilade._world.shapes import MAX_COORDINATE
from enfilade._world.world import World

MAX_TANKS = 4096
MAX_SHELLS_IN_FLIGHT = 64  # For each tank.
SQUAD_COLUMN_SPACING = 95.0
# These two are fixed in the core.
CONTACTS_PER_PLATOON = 16
PATH_MARGIN = 2.0

_COUNT = Range(1, 8, "a whole number from 1 to 8 (add more platoons for more tanks)", int)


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
        self.heading = SIGNED_ANGLE.read(self.heading, "heading")
        self.count = int(_COUNT.read(self.count, "count"))
        if isinstance(self.skill, str) and self.skill.lower() in SKILLS:
            self.skill = SKILLS[self.skill.lower()]
        elif not isinstance(self.skill, Skill):
            raise ValueError(
                f"skill must be {', '.join(SKILLS)} or a Skill, not {self.skill!r:.80}"
            )
        if self.objective is not None:
            [self.objective] = read_points(self.objective, "objective", one=True)
        self.patrol = read_points(self.patrol, "patrol", one=False)
        if self.objective and self.patrol:
            raise ValueError("a platoon has an objective or a patrol, not both")
        self.formation = str(self.formation).lower()
        read_formation(self.formation)
        for name, kind in (("tank", Tank), ("tactics", Tactics), ("doctrine", Doctrine)):
            if not isinstance(getattr(self, name), kind):
                raise TypeError(
                    f"{name} must be a {kind.__name__}, not {getattr(self, name)!r:.80}"
                )
        if self.shells_in_flight > MAX_SHELLS_IN_FLIGHT:
            raise ValueError(
                f"a tank may have {MAX_SHELLS_IN_FLIGHT} shells in the air, and this gun_range, "
                f"shell_speed and reload_time make {self.shells_in_flight}"
            )

    @property
    def shells_in_flight(self) -> int:
        flight_ticks = self.tank.gun_range / self.tank.shell_speed * TICKS_PER_SECOND + 1
        return ceil(flight_ticks / max(1, self.tank.reload_time * TICKS_PER_SECOND - 1))

    @property
    def route(self) -> list[Point]:
        return [self.objective] if self.objective else self.patrol

    @property
    def path_radius(self) -> float:
        return sqrt(self.tank.length**2 + self.tank.width**2) / 2 + PATH_MARGIN

    def row(self) -> dict[str, Any]:
        """Its settings in the core's table of platoons."""
        kind, spacing = read_formation(self.formation)
        row: dict[str, Any] = {
            f"{group}.{name}": value
            for group in ("tank", "skill", "tactics", "doctrine")
            for name, value in msgspec.structs.asdict(getattr(self, group)).items()
        }
        if self.doctrine.spacing is None:
            is_squad = self.formation == "column" and self.count == 3
            row["doctrine.spacing"] = SQUAD_COLUMN_SPACING if is_squad else spacing
        for name in ("doctrine.cover_rings", "doctrine.cover_angles"):
            row[name] = (*row[name], *[nan] * MAX_COVER_STEPS)[:MAX_COVER_STEPS]
        return row | {
            "formation": kind,
            "count": self.count,
            "route_count": len(self.route),
            "patrols": bool(self.patrol),
            "post": self.position,
            "post_heading": wrap_angle(self.heading),
        }


def muster(world: World, platoons: Sequence[Platoon], time_limit: float) -> State:
    """The state of a battle before its seed is applied."""
    teams = tuple(dict.fromkeys(platoon.team for platoon in platoons))
    sizes = [platoon.count for platoon in platoons]
    team_of_tank = np.repeat([teams.index(platoon.team) for platoon in platoons], sizes)
    route = [point for platoon in platoons for point in platoon.route]
    setup = Setup(
        "battle",
        {
            "units": sum(sizes),
            "platoons": len(platoons),
            "contacts": CONTACTS_PER_PLATOON * len(platoons),
            "shells": sum(sizes) * max(platoon.shells_in_flight for platoon in platoons),
            "route": len(route),
        },
        teams,
        names=tuple(f"{teams[team]} {index}" for index, team in enumerate(team_of_tank)),
        world=world,
        path_radii=tuple(platoon.path_radius for platoon in platoons),
    )
    rows = [platoon.row() for platoon in platoons]
    values: dict[str, Any] = {f"platoons.{name}": [row[name] for row in rows] for name in rows[0]}
    values |= {
        "platoons.first": np.cumsum([0, *sizes[:-1]]),
        "platoons.route_first": np.cumsum([0, *values["platoons.route_count"][:-1]]),
        "units.team": team_of_tank,
        "units.platoon": np.repeat(np.arange(len(platoons)), sizes),
        "route.point": route,
    }
    return State(setup, values | match_settings(time_limit, len(teams)))
