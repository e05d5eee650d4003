"""A platoon as a scenario holds it, and as the core takes it."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from math import inf
from statistics import median
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.settings import SKILLS, Doctrine, Skill, Tactics, Tank
from enfilade._defaults import DEFAULTS
from enfilade._directing import plan_route, read_team_name
from enfilade._results import Ints
from enfilade._settings import read_number, read_whole
from enfilade._state import encode_name
from enfilade._tactics.formations import read_formation
from enfilade._world.record import Point
from enfilade._world.shapes import MAX_COORDINATE
from enfilade._world.world import World

MAX_TANKS = 16384
HEADING = (-1e9, 1e9, "within ±1e9, in radians")
_COUNT = (1, 8, "a whole number from 1 to 8 (add more platoons for more tanks)")
_UNITS_APART = 4  # Settings that differ in scale by this factor are plainly in different units.

T = TypeVar("T")


class DefaultCount(int):
    """A default that can be told from the same number given on purpose."""


_DEFAULT_COUNT = DefaultCount(DEFAULTS.platoon_count)


def read_points(points: ArrayLike, name: str, *, one: bool) -> list[Point]:
    """One point may also come as an array of one, as a level's markers do."""
    array = _core.as_array(points)
    shaped = array.shape in ((2,), (1, 2)) if one else array.shape[1:] == (2,) or not array.size
    if not shaped or array.dtype.kind not in "iuf" or not (abs(array) <= MAX_COORDINATE).all():
        expected = "one point (x, y)" if one else "points of shape (k, 2)"
        raise ValueError(f"{name} must be {expected} within ±1e9, not {points!r:.80}")
    return [(float(x), float(y)) for x, y in array.reshape(-1, 2)]


def read_route(
    objective: ArrayLike | None, patrol: ArrayLike | None
) -> tuple[Point | None, list[Point]]:
    point = None if objective is None else read_points(objective, "objective", one=True)[0]
    stops = [] if patrol is None else read_points(patrol, "patrol", one=False)
    return point, stops


def warn_of_outside(
    objective: Point | None, patrol: list[Point], world: World, *, stacklevel: int
) -> None:
    left, low, right, high = world.bounds or (-inf, -inf, inf, inf)
    for x, y in [objective] if objective else patrol:
        if not (left <= x <= right and low <= y <= high):
            warnings.warn(
                f"the {'objective' if objective else 'patrol point'} ({x:g}, {y:g}) is outside "
                f"the world's bounds, ({left:g}, {low:g}, {right:g}, {high:g})",
                stacklevel=stacklevel,
            )
            return


def read_skill(skill: object) -> Skill:
    if isinstance(skill, str) and (name := skill.strip().lower()) in SKILLS:
        return SKILLS[name]
    if not isinstance(skill, Skill):
        raise ValueError(f"skill must be {', '.join(SKILLS)} or a Skill, not {skill!r:.80}")
    return skill


def require(value: object, name: str, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {value!r:.80}")
    return value


def _one_or_each(value: object, read: Callable[[object], T]) -> T | list[T]:
    is_several = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    several: Any = value
    return list(map(read, several)) if is_several else read(value)


def _mismatch_of_units(tank: Tank, doctrine: Doctrine) -> float | None:
    """The factor to scale the doctrine by, if it is plainly in other units than the tank.

    A tank may be small or slow by design, so both its hull and its speed must be out. A fixed gun
    is judged by its range.
    """
    scales = tank._scales()
    typical = median(doctrine._scales().values())
    hull = scales["length"] / typical
    reach = scales.get("top_speed", scales.get("gun_range", typical)) / typical
    is_out = min(hull, reach) >= _UNITS_APART or max(hull, reach) <= 1 / _UNITS_APART
    return hull if is_out else None


class Platoon(msgspec.Struct, forbid_unknown_fields=True):
    """The arguments of `add_platoon`, checked."""

    team: str
    position: Point | None = None
    heading: float = 0.0
    count: int | None = None
    skill: Skill | str | list[Skill | str] = "veteran"
    objective: Point | None = None
    patrol: list[Point] = []
    formation: str = "wedge"
    tank: Tank | list[Tank] = Tank()
    tactics: Tactics = Tactics()
    doctrine: Doctrine = Doctrine()
    positions: list[Point] | None = None
    arrival: float = 0.0

    def __post_init__(self) -> None:
        self.team = read_team_name(self.team)
        if self.positions is not None:
            self.positions = read_points(self.positions, "positions", one=False)
        if self.position is not None:
            [self.position] = read_points(self.position, "position", one=True)
        elif self.positions is None:
            raise ValueError("a platoon needs a `position`, or `positions` for each of its tanks")
        self.heading = read_number(self.heading, "heading", *HEADING)
        skill: Any = _one_or_each(self.skill, read_skill)
        self.skill = skill
        self.tank = _one_or_each(self.tank, lambda tank: require(tank, "tank", Tank))
        self.count = self._read_count()
        self.objective, self.patrol = read_route(self.objective, self.patrol)
        self.formation = str(self.formation).strip().lower()
        read_formation(self.formation)
        require(self.tactics, "tactics", Tactics)
        require(self.doctrine, "doctrine", Doctrine)
        self.arrival = read_number(self.arrival, "arrival", 0, 1e9, "from 0 to 1e9 seconds")

    def _read_count(self) -> int:
        lists = {"positions": self.positions, "tank": self.tank, "skill": self.skill}
        lengths = {name: len(value) for name, value in lists.items() if isinstance(value, list)}
        given = next(iter(lengths.values()), _DEFAULT_COUNT) if self.count is None else self.count
        count = read_whole(given, "count", *_COUNT)
        for name, length in lengths.items():
            if length != count:
                raise ValueError(f"{name} lists {length}, but the platoon has {count} tanks")
        return count

    @property
    def size(self) -> int:
        return self.count or 0

    def _each(self, value: T | list[T]) -> tuple[T, ...]:
        return tuple(value) if isinstance(value, list) else (value,) * self.size

    @property
    def tanks(self) -> tuple[Tank, ...]:
        return self._each(self.tank)

    def warn_of_mistakes(self, world: World) -> None:
        """Warns of likely mistakes. The warnings point at the caller of `add_platoon`."""
        factors = [_mismatch_of_units(tank, self.doctrine) for tank in dict.fromkeys(self.tanks)]
        if all(factors):
            warnings.warn(
                f"the tank and the doctrine of {self.team} seem to be in different units; "
                f"to match the tank, pass doctrine=doctrine.scaled({factors[0]:.3g})",
                stacklevel=4,
            )
        if 0 < abs(self.heading) <= 360 and self.heading % 15 == 0:
            warnings.warn(
                f"the heading of {self.team}, {self.heading:g}, is taken as radians; "
                "convert degrees with math.radians",
                stacklevel=4,
            )
        warn_of_outside(self.objective, self.patrol, world, stacklevel=5)

    def plan(self) -> tuple[object, ...]:
        """The platoon in the form that the core reads."""
        return (
            encode_name(self.team),
            self.size,
            self.position or (0, 0),
            self.heading,
            np.array(self.positions or (), float).tobytes(),
            self.arrival,
            plan_route(self.objective, self.patrol, self.formation),
            self.tanks,
            self._each(self.skill),
            self.tactics,
            self.doctrine,
        )


class TakesPlatoons(ABC):
    """A scenario, or a fight that is running."""

    @abstractmethod
    def _add(self, platoon: Platoon) -> Ints: ...

    def add_platoon(
        self,
        team: str,
        position: ArrayLike | None = None,
        *,
        heading: float = 0,
        count: int = _DEFAULT_COUNT,
        skill: str | Skill | Sequence[str | Skill] = "veteran",
        objective: ArrayLike | None = None,
        patrol: ArrayLike | None = (),
        formation: str = "wedge",
        tank: Tank | Sequence[Tank] = Tank(),  # noqa: B008
        tactics: Tactics = Tactics(),  # noqa: B008
        doctrine: Doctrine = Doctrine(),  # noqa: B008
        positions: ArrayLike | None = None,
        arrival: float = 0,
    ) -> Ints:
        """Add a platoon, and return the indices of its tanks.

        Up to four tanks are one section. Five to eight split into Alpha and Bravo.

        Parameters
        ----------
        team : str
            Teams are enemies, unless `set_relation` says otherwise.
        position : (x, y)
            Where the leader starts, with the rest in formation. A tank whose place is in a wall or
            taken moves to the nearest free spot. With none within 8 of its radii, it is refused.
        heading : float
        count : int
            From 1 to 8. It may be left out if `skill`, `tank` or `positions` is a list.
        skill : {"recruit", "veteran", "ace", "elite"} or Skill, or a list with one for each tank
        objective : (x, y), optional
            Where it drives when it knows of no enemy.
        patrol : array_like, shape (k, 2)
            Instead, points that it drives round for ever. With neither, it guards its position.
        formation : {"wedge", "line", "column"}
        tank : Tank, or a list with one for each tank
        tactics : Tactics
        doctrine : Doctrine
        positions : array_like, shape (count, 2), optional
            Instead of `position`, a place for each tank. Without orders, each guards its own.
        arrival : float
            When it comes, in seconds from the start of the fight. Until then its tanks are absent,
            and its team is not beaten. A `Brain`'s tanks come when they are first given a position.
        """
        given = None if count is _DEFAULT_COUNT else count
        unchecked: Any = (team, position, heading, given, skill, objective, patrol, formation)
        unchecked += (tank, tactics, doctrine, positions, arrival)
        return self._add(Platoon(*unchecked))
