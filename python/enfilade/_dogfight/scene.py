"""A scene: named entities, and what they must agree on."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from enfilade._battle.platoon import read_skill
from enfilade._dogfight.components import (
    AiPilot,
    ChaseAssist,
    Component,
    ComponentT,
    Fighter,
    Point,
    Settings,
    Squadron,
    Trailer,
    Transform6DOF,
)
from enfilade._results import Floats

MAX_SHIPS = 20_000
MAX_ROCKS = 100_000

PLAYER, ENEMY, HEAD, CAR, ROCK = "player", "enemy", "freighter-head", "freighter", "asteroid"
TAGS = (PLAYER, ENEMY, HEAD, CAR, ROCK)

_FLIERS = ("AiPilot", "Waypoints", "Trailer", "$Fighter")
_NEEDS = {
    "AiPilot": ("Transform6DOF", "FlightIntent"),
    "Waypoints": ("Transform6DOF",),
    "Trailer": ("Transform6DOF",),
    "$Fighter": ("Transform6DOF",),
}


class Entity(NamedTuple):
    tags: tuple[str, ...]
    components: Mapping[str, Component | bytes]  # Bytes are JSON, kept as it came.
    active: bool = True
    half_extents: Point | None = None  # From a Collider, if they are numbers.

    def get(self, kind: type[ComponentT]) -> ComponentT | None:
        component = self.components.get(kind._key())
        return component if isinstance(component, kind) else None

    def with_components(self, *components: Component) -> Self:
        return self._replace(components={**self.components, **by_name(*components)})

    @property
    def is_ship(self) -> bool:
        return "Transform6DOF" in self.components and ROCK not in self.tags

    @property
    def is_rock(self) -> bool:
        placed = self.half_extents is not None and "Transform6DOF" in self.components
        return placed and self.active and ROCK in self.tags

    @property
    def transform(self) -> Transform6DOF:
        return self.get(Transform6DOF) or Transform6DOF()


Entities: TypeAlias = dict[str, Entity]


class Scene(NamedTuple):
    settings: Settings
    entities: Entities
    # Rocks with no names, as rows of center, half extents, orientation and velocity.
    unnamed_rocks: Floats = np.empty((0, 13))

    @property
    def rocks(self) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.is_rock]

    @property
    def ships(self) -> Entities:
        return {name: entity for name, entity in self.entities.items() if entity.is_ship}


def by_name(*components: Component | None) -> dict[str, Component | bytes]:
    return {component._key(): component for component in components if component}


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Starts the message of any ValueError with what it is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{subject}: {error}") from None


def about(name: str) -> str:
    return f"entity {name!r:.80}"


def the_one(ships: Entities, tag: str) -> int:
    """The index of the active ship with this tag, or −1."""
    found = [(i, name) for i, (name, s) in enumerate(ships.items()) if s.active and tag in s.tags]
    if len(found) > 1:
        raise ValueError(
            f"{about(found[0][1])} and {about(found[1][1])} cannot both be tagged {tag!r}"
        )
    return found[0][0] if found else -1


def name_fighters(
    names: list[str], ships: Iterable[int], teams: Iterable[str], others: Container[str]
) -> None:
    """Gives these rows of `names`, which may be new ones at its end, names that are not in use."""
    taken = set(names)
    for ship, team in zip(ships, teams, strict=True):
        name = f"{team} {ship}"
        while name in taken or name in others:
            name += "'"
        names[ship : ship + 1] = [name]


def check_counts(ships: int, rocks: int) -> None:
    if ships > MAX_SHIPS or rocks > MAX_ROCKS:
        raise ValueError(f"a scene holds at most {MAX_SHIPS:,} ships and {MAX_ROCKS:,} rocks")


def _squadron_fault(name: str, entity: Entity, ships: Entities) -> str | None:
    fighter, squadron = entity.get(Fighter), entity.get(Squadron)
    if squadron and (not fighter or fighter.leader is not None):
        return "$Squadron needs a $Fighter that has no leader"
    for other in (squadron.target, squadron.escort) if squadron else ():
        if other is not None and other not in ships:
            return f"its orders name {other!r:.80}, which is not a ship"
    if fighter and fighter.leader is not None:
        leader = ships[fighter.leader].get(Fighter) if fighter.leader in ships else None
        if not leader or leader.leader is not None or leader.team != fighter.team:
            return "its leader must be a $Fighter of its team that has no leader"
    if fighter:
        with naming(about(name)):
            read_skill(fighter.skill)
    return None


def _fault(name: str, entity: Entity, ships: Entities) -> str | None:
    fliers = [kind for kind in _FLIERS if kind in entity.components]
    if len(fliers) > 1:
        return f"{fliers[0]} and {fliers[1]} cannot both fly it"
    for kind in fliers:
        if missing := [need for need in _NEEDS[kind] if need not in entity.components]:
            return f"{kind} needs {' and '.join(missing)}"
        if ROCK in entity.tags:
            return f"an {ROCK} is not flown, so it cannot have {kind}"
    if entity.get(AiPilot) and {PLAYER, HEAD, CAR} & set(entity.tags):
        return "AiPilot hunts the player and the freighter, so it cannot fly either"
    trailer, assist = entity.get(Trailer), entity.get(ChaseAssist)
    if assist and PLAYER not in entity.tags:
        return f"only the entity tagged {PLAYER!r} can have ChaseAssist"
    for other in (trailer.follows if trailer else None, assist.target if assist else None):
        if other is not None and (other == name or other not in ships):
            return f"it follows {other!r:.80}, which is not the name of another ship"
    return _squadron_fault(name, entity, ships)


def check(scene: Scene) -> None:
    ships = scene.ships
    check_counts(len(ships), len(scene.rocks) + len(scene.unnamed_rocks))
    for name, entity in scene.entities.items():
        if fault := _fault(name, entity, ships):
            raise ValueError(f"{about(name)}: {fault}")
    the_one(ships, PLAYER)
    the_one(ships, HEAD)
