"""Setting up a dogfight."""

import json
import sys
import warnings
from collections.abc import Iterator
from itertools import count as count_from
from itertools import islice
from typing import Any, Generic, Literal, Self, TypeVar, cast

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._dogfight import scene
from enfilade._dogfight.building import (
    DECIMALS,
    check_name,
    facing,
    make_route,
    make_ship,
    make_transform,
    read_count,
    read_numbers,
    spread,
)
from enfilade._dogfight.components import (
    CAR_SPACING,
    CRASH_DAMAGE,
    HEALTH,
    ROUTE_SPEED,
    SHIP_RADIUS,
    AiPilot,
    ChaseAssist,
    FlightIntent,
    FlightModel,
    Hull,
    MachineGun,
    Piloting,
    Settings,
    Trailer,
    Transform6DOF,
    checked,
)
from enfilade._dogfight.scene import Entities, Entity, Scene, by_name
from enfilade._dogfight.scene_file import SETTINGS_KEY, read_scene, write_scene
from enfilade._dogfight.simulation import DogfightSimulation
from enfilade._dogfight.tables import TOP_SPEED, to_state
from enfilade._files import PathLike
from enfilade._results import Ints
from enfilade._simulation import Scenario
from enfilade._state import State

FREIGHTER_SPEED = 12.0
FREIGHTER_HEALTH = 400.0
FREIGHTER_RADIUS = 12.0
WING_RADII = (160.0, 280.0)
WING_HEIGHTS = (-40.0, 40.0)

_GUN = MachineGun()

_ValueT = TypeVar("_ValueT")


class _Setting(Generic[_ValueT]):
    """An attribute that is checked when it is set."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, fight: "Dogfight | None", owner: type | None = None) -> _ValueT:
        return cast(_ValueT, self if fight is None else getattr(fight._settings, self._name))

    def __set__(self, fight: "Dogfight", value: _ValueT) -> None:
        fight._settings = checked(replace(fight._settings, **{self._name: value}), Settings)


def _callers_level() -> int:
    """The `stacklevel` of the user's code, which `run` puts deeper than `start` does."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("enfilade."):
        frame, level = frame.f_back, level + 1
    return level


class Dogfight(Scenario[DogfightSimulation]):
    """A scene of ships and rocks, to run any number of times.

    The team "enemy" wins when the player is destroyed, and "player" when every enemy is. The fight
    also ends when the freighter arrives, or at the time limit.

    Parameters
    ----------
    time_limit : float
        In seconds.
    lead : bool
        Pilots aim where a bullet will meet the target, and not at the target.
    avoid_rocks : bool
    crash_damage : float
        The health lost for each unit of speed into a rock.
    piloting : Piloting, optional

    All five are also attributes. They can be set, since a game's scene file has none of them.

    Examples
    --------
    >>> fight = ef.Dogfight(time_limit=60)
    >>> hero = fight.add_player((0, 0, 0))
    >>> wing = fight.add_wing((0, 0, 0), 3)
    >>> replay = fight.run(seed=1)
    >>> print(replay.outcome, replay.winner, replay.names)
    victory enemy ('Player', 'Raider 1', 'Raider 2', 'Raider 3')
    """

    _simulation = DogfightSimulation

    time_limit = _Setting[float]()
    lead = _Setting[bool]()
    avoid_rocks = _Setting[bool]()
    crash_damage = _Setting[float]()
    piloting = _Setting[Piloting]()

    def __init__(
        self,
        time_limit: float = DEFAULTS.time_limit,
        *,
        lead: bool = False,
        avoid_rocks: bool = True,
        crash_damage: float = CRASH_DAMAGE,
        piloting: Piloting | None = None,
    ) -> None:
        settings = Settings(
            time_limit=time_limit,
            lead=lead,
            avoid_rocks=avoid_rocks,
            crash_damage=crash_damage,
            piloting=Piloting() if piloting is None else piloting,
        )
        self._settings = checked(settings, Settings)
        self._entities: Entities = {}
        self._ship_count = self._rock_count = 0

    def __repr__(self) -> str:
        return f"<Dogfight of {self._ship_count} ships and {self._rock_count} rocks>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _settings=checked(state["_settings"], Settings))

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _entities=dict(self._entities))
        return twin

    @property
    def names(self) -> tuple[str, ...]:
        """Each ship's name, in the order of a simulation's arrays."""
        return tuple(name for name, entity in self._entities.items() if entity.is_ship)

    def add_player(
        self,
        position: ArrayLike,
        orientation: ArrayLike | None = None,
        *,
        name: str = "Player",
        waypoints: ArrayLike = (),
        speed: float = ROUTE_SPEED,
        loop: bool = False,
        gun: MachineGun | None = None,
        assist: ChaseAssist | None = None,
        model: FlightModel | None = None,
        health: float = HEALTH,
        radius: float = SHIP_RADIUS,
    ) -> int:
        """Add the player, and return its index.

        It flies through `waypoints`, shape (k, 3), at `speed`. With none it stays put until a
        `Stick` or chase assist flies it. By default it faces −z.
        """
        route, hull = make_route(waypoints, speed, loop), Hull(health=health, radius=radius)
        pose = make_transform(position, orientation)
        own = {"MachineGun": gun, "ChaseAssist": assist, "FlightModel": model}
        return int(self._add(make_ship(name, scene.PLAYER, pose, route, hull, **own))[0])

    def add_freighter(
        self,
        position: ArrayLike,
        waypoints: ArrayLike = (),
        *,
        name: str = "Freighter",
        cars: int = 3,
        spacing: float = CAR_SPACING,
        speed: float = FREIGHTER_SPEED,
        loop: bool = False,
        model: FlightModel | None = None,
        health: float = FREIGHTER_HEALTH,
        radius: float = FREIGHTER_RADIUS,
    ) -> Ints:
        """Add a freighter and the cars that trail it, and return their indices, head first.

        It starts in line, facing its first waypoint. Each part has `health`.
        """
        start, route = read_numbers(position, "position", 3), make_route(waypoints, speed, loop)
        orientation = facing(np.subtract(route.points[0] if route else start, start))
        hull = Hull(health=health, radius=radius)
        head = make_transform(start, orientation)
        train = make_ship(name, scene.HEAD, head, route, hull, FlightModel=model)
        _, y, _, w = orientation
        astern = np.array([2 * w * y, 0, 1 - 2 * y * y])
        if model is None and speed > TOP_SPEED / 2:  # A car needs spare speed to catch up.
            model = FlightModel(top_speed=min(2 * speed, 1e9))
        leader = name
        for number in range(1, read_count(cars, "cars") + 1):
            trailer = checked(Trailer(follows=leader, spacing=spacing), Trailer)
            pose = make_transform(start + number * spacing * astern, orientation)
            leader = f"{name} car {number}"
            train |= make_ship(leader, scene.CAR, pose, trailer, hull, FlightModel=model)
        return self._add(train)

    def add_pilot(
        self,
        position: ArrayLike,
        orientation: ArrayLike | None = None,
        *,
        name: str | None = None,
        target: Literal["player", "freighter"] = "player",
        orbit_radius: float = DEFAULTS.orbit_radius,
        orbit_height: float = 0.0,
        phase: float = 0.0,
        angular_velocity: float = DEFAULTS.angular_velocity,
        gun: MachineGun | None = _GUN,
        model: FlightModel | None = None,
        health: float = HEALTH,
        radius: float = SHIP_RADIUS,
    ) -> int:
        """Add an enemy that `orbit_pilot` flies, and return its index. ``gun=None`` is unarmed.

        A freighter's hunter turns on the player once the freighter's head is destroyed.
        """
        pilot = AiPilot(
            orbit_radius=orbit_radius,
            orbit_height=orbit_height,
            phase=phase,
            angular_velocity=angular_velocity,
            target=target,
        )
        name = next(self._free_names("Raider", self._ship_count)) if name is None else name
        parts = make_transform(position, orientation), pilot, FlightIntent()
        hull = Hull(health=health, radius=radius)
        ship = make_ship(name, scene.ENEMY, *parts, hull, MachineGun=gun, FlightModel=model)
        return int(self._add(ship)[0])

    def add_wing(
        self,
        center: ArrayLike,
        count: int,
        *,
        name: str = "Raider",
        orbit_radius: ArrayLike = WING_RADII,
        orbit_height: ArrayLike = WING_HEIGHTS,
        phase: float = 0.0,
        angular_velocity: ArrayLike = DEFAULTS.angular_velocity,
        **pilot: Any,
    ) -> Ints:
        """Add pilots spread round `center`, each on its own orbit, and return their indices.

        `orbit_radius`, `orbit_height` and `angular_velocity` are one number, or (first, last) to
        spread evenly. The first pilot starts at `phase`, and every second one circles the other
        way. Other keywords go to `add_pilot`.
        """
        check_name(name)
        count = read_count(count, "count")
        radii = spread(orbit_radius, "orbit_radius", count)
        heights = spread(orbit_height, "orbit_height", count)
        rates = spread(angular_velocity, "angular_velocity", count) * (-1) ** np.arange(count)
        phases = checked(AiPilot(phase=phase), AiPilot).phase + np.linspace(
            0, 2 * np.pi, count, endpoint=False
        )
        cos, sin = np.round([np.cos(phases), np.sin(phases)], DECIMALS)
        places = read_numbers(center, "center", 3) + np.stack(
            [radii * cos, heights, radii * sin], -1
        )
        wing = Dogfight()  # Built separately, so that an error adds no ship.
        for i, own_name in enumerate(islice(self._free_names(name, 1), count)):
            wing.add_pilot(
                places[i],
                facing(np.sign(rates[i]) * np.array([-sin[i], 0, cos[i]])),
                name=own_name,
                orbit_radius=radii[i],
                orbit_height=heights[i],
                phase=phases[i],
                angular_velocity=rates[i],
                **pilot,
            )
        return self._add(wing._entities)

    def add_rocks(self, center: ArrayLike, half_extents: ArrayLike) -> None:
        """Add boxes along the axes, at `center` of shape (3,) or (k, 3).

        `half_extents` is one number, shape (3,) or (k, 3), or (k, 1) for cubes.
        """
        centers = read_numbers(center, "center", 3, many=True)
        scene.check_counts(0, self._rock_count + len(centers))
        sizes = np.asarray(_core.as_array(half_extents), float)
        if sizes.shape not in ((), (3,), (1, 3), (len(centers), 1), (len(centers), 3)):
            raise ValueError(
                f"half_extents has shape {sizes.shape}, but center has {centers.shape}"
            )
        if not (np.all(abs(centers) <= 1e9) and np.all((sizes >= 0) & (sizes <= 1e9))):
            raise ValueError("center must be within ±1e9, and half_extents from 0 to 1e9")
        rows = np.hstack(np.broadcast_arrays(centers, sizes)).tolist()
        names = self._free_names("Rock", self._rock_count + 1)
        rocks = {}
        for (x, y, z, hx, hy, hz), name in zip(rows, names, strict=False):
            collider = json.dumps({"hx": hx, "hy": hy, "hz": hz}).encode()
            parts = by_name(Transform6DOF(x=x, y=y, z=z)) | {"Collider": collider}
            rocks[name] = Entity((scene.ROCK,), parts, half_extents=(hx, hy, hz))
        self._add(rocks)

    def save(self, path: PathLike) -> None:
        """Write the scene as JSON. A failed save leaves the old file whole."""
        write_scene(path, self._scene())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a JSON scene. A fault raises ValueError, naming the entity.

        Unknown components do nothing, but `save` keeps them. They give one warning.
        """
        fight = cls()
        fight._settings, entities = read_scene(path)
        fight._add(entities)
        return fight

    def _free_names(self, stem: str, first: int) -> Iterator[str]:
        names = (f"{stem} {number}" for number in count_from(max(first, 1)))
        return (name for name in names if name not in self._entities)

    def _add(self, entities: Entities) -> Ints:
        """Adds all or none, and returns the indices of the ships."""
        for name in entities:
            if name in self._entities or name == SETTINGS_KEY:
                raise ValueError(f"the name {name!r:.80} is taken")
        for tag in (scene.PLAYER, scene.HEAD):
            if any(tag in entity.tags for entity in entities.values()):
                scene.the_one(Scene(Settings(), self._entities | entities).ships, tag)
        first = self._ship_count
        ships = first + sum(entity.is_ship for entity in entities.values())
        rocks = self._rock_count + sum(entity.is_rock for entity in entities.values())
        scene.check_counts(ships, rocks)
        self._entities |= entities
        self._ship_count, self._rock_count = ships, rocks
        return np.arange(first, ships, dtype=np.int64)

    def _scene(self) -> Scene:
        return Scene(self._settings, dict(self._entities))

    def _unstarted(self) -> State:
        now = self._scene()
        scene.check(now)
        ships = now.ships
        piloted = any(ship.active and ship.get(AiPilot) for ship in ships.values())
        if piloted and scene.the_one(ships, scene.PLAYER) < 0:
            warnings.warn(
                "every pilot is inert: no active entity tagged 'player' has a Transform6DOF",
                stacklevel=_callers_level(),
            )
        return to_state(now)
