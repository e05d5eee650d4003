"""Setting up a dogfight."""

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
from enfilade._directing import DirectedScenario
from enfilade._dogfight import scene
from enfilade._dogfight.brain import ShipBrain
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
from enfilade._dogfight.changes import ShipFight
from enfilade._dogfight.components import (
    CAR_SPACING,
    CRASH_DAMAGE,
    HEALTH,
    ROUTE_SPEED,
    SHIP_RADIUS,
    TOP_SPEED,
    AiPilot,
    ChaseAssist,
    Fighter,
    FlightIntent,
    FlightModel,
    Hull,
    MachineGun,
    Piloting,
    Settings,
    Squadron,
    Trailer,
    checked,
)
from enfilade._dogfight.records import Rocks
from enfilade._dogfight.scene import Entities, Scene
from enfilade._dogfight.scene_file import SETTINGS_KEY, read_scene, write_scene
from enfilade._dogfight.simulation import DogfightSimulation
from enfilade._dogfight.snapshot import Rows, fighters_of
from enfilade._dogfight.squadron import DEFAULT_GUN, SquadronPlan, TakesSquadrons
from enfilade._dogfight.tables import TEAMS, to_state
from enfilade._files import PathLike
from enfilade._results import Floats, Ints
from enfilade._simulation import Scenario, seeded
from enfilade._state import Setup, State, encode_name, encode_teams

FREIGHTER_SPEED = 12.0
FREIGHTER_HEALTH = 400.0
FREIGHTER_RADIUS = 12.0
WING_RADII = (160.0, 280.0)
WING_HEIGHTS = (-40.0, 40.0)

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


class Dogfight(Scenario[DogfightSimulation], TakesSquadrons, DirectedScenario):
    """A scene of ships and rocks, to run any number of times.

    It ends in "victory" when no two living teams are hostile, or for the player's enemy when the
    player is destroyed. It also ends when the freighter arrives, or at the time limit.

    Parameters
    ----------
    time_limit : float
        In seconds.
    lead : bool
        Orbiting pilots aim where a bullet will meet the target, and not at the target.
    avoid_rocks : bool
        Whether ships that are in no squadron do. Fighters always do.
    crash_damage : float
        The health lost for each unit of speed into a rock, or between two fighters.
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
        self._rocks: tuple[Floats, ...] = ()  # Blocks of rows, as a scene has unnamed rocks.
        self._team_names: tuple[str, ...] = TEAMS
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
        gun: MachineGun | None = DEFAULT_GUN,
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

    def add_rocks(
        self,
        center: ArrayLike,
        half_extents: ArrayLike,
        *,
        orientation: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
    ) -> None:
        """Add boxes at `center`, of shape (3,) or (k, 3). The arguments are those of `Rocks`."""
        turn = (0, 0, 0, 1) if orientation is None else orientation
        drift = (0, 0, 0) if velocity is None else velocity
        given = Rocks(center, half_extents, orientation=turn, velocity=drift)
        rows = np.hstack([np.asarray(column, float) for column in given._columns()])
        scene.check_counts(0, self._rock_count + len(rows))
        if not (np.all(abs(rows) <= 1e9) and np.all(rows[:, 3:6] >= 0)):
            raise ValueError(
                "center must be within ±1e9, and half_extents from 0 to 1e9; "
                "orientation and velocity must be within ±1e9 too"
            )
        if not rows[:, 6:10].any(axis=1).all():
            raise ValueError("a rock's orientation is all zero")
        self._rocks += (rows,)
        self._rock_count += len(rows)

    def brain(self, seed: int = 0) -> ShipBrain:
        """The pilots alone, to fly the ships of a game that has its own physics."""
        return ShipBrain(seeded(self._set_up("ship_brain"), seed))

    def save(self, path: PathLike) -> None:
        """Write the scene as JSON. A failed save leaves the old file whole."""
        write_scene(path, self._scene())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a JSON scene. A fault raises ValueError, naming the entity.

        Unknown components do nothing, but `save` keeps them. They give one warning.
        """
        fight = cls()
        settings, entities, _ = read_scene(path)
        fight._settings = replace(settings, directions=None)
        with scene.naming(str(path)):
            fight._add(entities)
            if settings.directions:
                fight._take_directions(settings.directions)
        return fight

    @property
    def _size(self) -> int:
        return self._ship_count

    @property
    def _teams(self) -> tuple[str, ...]:
        return self._team_names

    def _direct(self, change: Any, *arguments: Any) -> None:
        if change is _core.set_stance:
            ships = [entity for entity in self._entities.values() if entity.is_ship]
            for ship in np.frombuffer(arguments[0], np.int32):
                if not ships[ship].get(Fighter):
                    raise ValueError(f"ship {ship} is in no squadron, so it takes no orders")
        super()._direct(change, *arguments)

    def _add_squadron(self, plan: SquadronPlan) -> Ints:
        """The core checks and places it in a fight of its own, which then gives its entities."""
        alone, first = _core.set_up_sky(), self._ship_count
        plan._replace(escort=-1, arrival=0).add_to(alone)
        team, names = plan.team.decode(), [""] * first
        scene.name_fighters(
            names, range(first, first + plan.size), [team] * plan.size, self._entities
        )
        rows = Rows(State(Setup("ship_brain", (team,), ()), alone))
        rows["units.speed"] = [plan.speed] * plan.size
        rows["units.arrival"] = [plan.arrival] * plan.size
        entities = fighters_of(rows, tuple(names[first:]), (team,))
        if plan.escort >= 0:
            orders = replace(rows.squadron(0, ()), escort=self.names[plan.escort])
            entities[names[first]] = entities[names[first]].with_components(orders)
        return self._add(entities)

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
        teams = self._team_names
        for fighter in filter(None, (entity.get(Fighter) for entity in entities.values())):
            if fighter.team not in teams:
                _core.check_team(encode_name(fighter.team), encode_teams(teams))
                teams += (fighter.team,)
        first = self._ship_count
        ships = first + sum(entity.is_ship for entity in entities.values())
        rocks = self._rock_count + sum(entity.is_rock for entity in entities.values())
        scene.check_counts(ships, rocks)
        self._entities |= entities
        self._ship_count, self._rock_count, self._team_names = ships, rocks, teams
        return np.arange(first, ships, dtype=np.int64)

    def _scene(self) -> Scene:
        settings = replace(self._settings, directions=self._directions())
        return Scene(settings, dict(self._entities), np.vstack([np.empty((0, 13)), *self._rocks]))

    def _unstarted(self) -> State:
        return self._set_up("dogfight")

    def _set_up(self, kind: str) -> State:
        now = self._scene()
        scene.check(now)
        ships = now.ships
        piloted = any(ship.active and ship.get(AiPilot) for ship in ships.values())
        if piloted and scene.the_one(ships, scene.PLAYER) < 0:
            warnings.warn(
                "every pilot is inert: no active entity tagged 'player' has a Transform6DOF",
                stacklevel=_callers_level(),
            )
        fight = ShipFight(to_state(now, kind))
        index_of: dict[str | None, int] = {name: index for index, name in enumerate(ships)}
        for name, ship in ships.items():
            if (fighter := ship.get(Fighter)) and fighter.leader is None:
                own = ship.get(Squadron) or Squadron()
                with scene.naming(scene.about(name)):
                    fight.order(
                        index_of[name],
                        objective=own.objective,
                        patrol=own.patrol,
                        formation=own.formation,
                        target=index_of.get(own.target),
                        escort=index_of.get(own.escort),
                    )
        # The teams "player" and "enemy" may have no ships.
        stored = self._directions()
        stored.relations = [r for r in stored.relations if {r.team, r.other} <= set(fight._teams)]
        fight._take_directions(stored)
        return fight._state
