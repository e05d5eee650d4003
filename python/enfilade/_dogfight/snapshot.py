"""From the core's tables back to a scene."""

from collections.abc import Iterator
from math import inf, isnan
from typing import Any

import numpy as np
from msgspec.structs import replace

from enfilade._battle.settings import Skill
from enfilade._directing import (
    FIRES,
    MOVES,
    RELATIONS,
    Directions,
    Priority,
    Relation,
    Stance,
    relations_of,
)
from enfilade._dogfight.components import (
    FORMATIONS,
    AiPilot,
    ChaseAssist,
    Component,
    Fighter,
    FlightModel,
    Hull,
    MachineGun,
    Squadron,
    Trailer,
    Transform6DOF,
    Waypoints,
)
from enfilade._dogfight.scene import ENEMY, PLAYER, Entities, Entity, Scene, by_name
from enfilade._dogfight.tables import ROCK_FIELDS, unit_field
from enfilade._state import State
from enfilade._state_layout import ship_field

# Properties that change in flight, beside the transform.
_CHANGING: dict[type[Component], tuple[str, ...]] = {
    AiPilot: ("phase", "breaking_off", "circling_for"),
    FlightModel: ("speed",),
    Hull: ("health",),
    Waypoints: ("next",),
}


class Rows(dict[str, list[Any]]):
    """The fields of a fight as lists, each read when it is first wanted."""

    def __init__(self, state: State) -> None:
        self.state = state

    def __missing__(self, name: str) -> list[Any]:
        field = ship_field(name)
        # A lone brain has no bodies.
        is_kept = field in self.state.layout.fields
        self[name] = self.state[field].tolist() if is_kept else [0.0] * len(self["units.alive"])
        return self[name]

    def optional(self, name: str, row: int) -> Any:
        return None if isnan(self[name][row]) else self[name][row]

    def skill(self, ship: int) -> Skill:
        return Skill(**{name: self[f"skill.{name}"][ship] for name in Skill.__struct_fields__})

    def model(self, ship: int) -> FlightModel:
        names = set(FlightModel.__struct_fields__) - {"speed"}
        return FlightModel(**{name: self.optional(f"units.{name}", ship) for name in names})

    def gun(self, ship: int) -> MachineGun:
        names = MachineGun.__struct_fields__
        return MachineGun(**{name: self[unit_field(MachineGun, name)][ship] for name in names})

    def pose(self, ship: int) -> Transform6DOF:
        pose = *self["units.position"][ship], *self["units.orientation"][ship]
        return Transform6DOF(**dict(zip(Transform6DOF.__struct_fields__, pose, strict=True)))

    def squadrons(self) -> Iterator[tuple[int, list[int]]]:
        """The row and the members of each that has any."""
        for row, count in enumerate(self["squadrons.count"]):
            if count:
                yield row, self["squadrons.members"][row][:count]

    def squadron(self, row: int, names: tuple[str, ...]) -> Squadron:
        def own(name: str) -> Any:
            return self[f"squadrons.{name}"][row]

        def unit(name: str) -> str | None:
            return None if own(name) < 0 or own("arrived") else names[own(name)]

        first, count, stop = own("route_first"), own("route_count"), own("next_stop")
        points = tuple(map(tuple, self["route.point"][first : first + count]))
        return Squadron(
            teamwork=own("teamwork"),
            formation=FORMATIONS[own("formation")],
            objective=points[0] if points and not own("patrols") else None,
            patrol=points[stop:] + points[:stop] if own("patrols") else (),
            target=unit("target"),
            escort=unit("escort"),
        )


def fighters_of(rows: Rows, names: tuple[str, ...], teams: tuple[str, ...]) -> Entities:
    """Those that are in a squadron."""
    entities = {}
    for row, members in rows.squadrons():
        for ship in members:
            health, full = rows["units.health"][ship], rows["roster.health"][ship]
            arrival = rows.optional("units.arrival", ship) or 0
            fighter = Fighter(
                team=teams[rows["units.team"][ship]],
                leader=None if ship == members[0] else names[members[0]],
                skill=rows.skill(ship),
                sensor_range=rows.optional("units.sensor_range", ship),
                full_health=None if health == full else full,
                arrival=max(arrival - rows["clock.now"][0], 0),
            )
            parts = by_name(
                rows.pose(ship),
                Hull(health=health if health > 0 else full, radius=rows["units.radius"][ship]),
                replace(rows.model(ship), speed=rows["units.speed"][ship]),
                rows.gun(ship),
                fighter,
                rows.squadron(row, names) if ship == members[0] else None,
            )
            entities[names[ship]] = Entity(
                (), parts, health > 0 and (rows["units.alive"][ship] or rows["units.absent"][ship])
            )
    return entities


def _changed_components(ship: Entity, rows: Rows, index: int) -> Iterator[Component]:
    yield rows.pose(index)
    for kind, attributes in _CHANGING.items() if rows["units.alive"][index] else ():
        before = ship.get(kind) or (kind() if kind in (FlightModel, Hull) else None)
        if before:
            after = replace(before, **{a: rows[unit_field(kind, a)][index] for a in attributes})
            if after != before:
                yield after


def _directions(rows: Rows) -> Directions:
    teams, stored = rows.state.setup.teams, Directions()
    # A scene has the player's team and its enemy's, and any other only through a squadron.
    flying = {teams[rows["units.team"][ship]] for _, ships in rows.squadrons() for ship in ships}
    for (team, other), relation in relations_of(rows.state).items():
        if {teams[team], teams[other]} <= {PLAYER, ENEMY, *flying}:
            stored.relations.append(Relation(teams[team], teams[other], RELATIONS[relation]))
    for row, members in rows.squadrons():
        if any(stance := (rows["stances.move"][row], rows["stances.fire"][row])):
            stored.stances.append(Stance(members, MOVES[stance[0]], FIRES[stance[1]]))
    ranks = zip(rows["priorities.priority"], rows["priorities.max_attackers"], strict=True)
    for ship, (priority, most) in enumerate(ranks):
        if (priority, most) != (1, inf):
            stored.priorities.append(Priority(ship, priority, most if most < inf else None))
    return stored


def to_scene(state: State, is_whole: bool = True) -> Scene:
    """The scene as it is now, without the clock and the bullets in the air.

    A saved game's need not be whole, since its tables have what changes in flight. If it were, a
    later file would depend on when that game was saved.
    """
    original: Scene = state.setup.extras["scene"]
    rows, names = Rows(state), state.setup.names
    player, prey = rows["rules.player"][0], rows["assist.target"][0]
    fighters, known = fighters_of(rows, names, state.setup.teams), set(names)
    ships = []
    for index, name in enumerate(names):
        ship = original.entities.get(name) or Entity((), {})
        parts = dict(ship.components)
        for kind in (Fighter, Squadron):
            parts.pop(kind._key(), None)
        if name in fighters:
            parts |= fighters[name].components
        elif is_whole:
            parts |= by_name(*_changed_components(ship, rows, index))
        # A ship that was removed may have given its row, and so its place, to another.
        if (trailer := ship.get(Trailer)) and trailer.follows not in known:
            del parts["Trailer"]
        if is_whole and ((index == player and prey >= 0) or ship.get(ChaseAssist)):
            assist = ship.get(ChaseAssist) or ChaseAssist()
            is_engaged = index == player and prey >= 0
            parts |= by_name(replace(assist, target=names[prey] if is_engaged else None))
        active = fighters[name].active if name in fighters else rows["units.alive"][index]
        ships.append((name, ship._replace(components=parts, active=active)))

    # A brain may have been told of other rocks, so those go by their order.
    rocks = np.hstack([state[f"rocks.{name}"] for name in ROCK_FIELDS])
    entities: Entities = {}
    unplaced, named = iter(ships), 0
    for name, entity in original.entities.items():
        if entity.is_ship:
            entities.update([next(unplaced)])
        elif not entity.is_rock:
            entities[name] = entity
        elif named < len(rocks):
            x, y, z = rocks[named, :3].tolist()
            entities[name] = entity.with_components(replace(entity.transform, x=x, y=y, z=z))
            named += 1
    entities.update(unplaced)
    return Scene(replace(original.settings, directions=_directions(rows)), entities, rocks[named:])
