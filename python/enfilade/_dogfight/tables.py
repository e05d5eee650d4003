"""From a scene to the core's tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict, astuple

from enfilade import _core
from enfilade._battle.platoon import read_skill
from enfilade._battle.settings import Skill
from enfilade._dogfight.components import (
    TOP_SPEED,
    AiPilot,
    ChaseAssist,
    Component,
    ComponentT,
    Fighter,
    FlightModel,
    Hull,
    MachineGun,
    Piloting,
    Rock,
    Squadron,
    Trailer,
    Waypoints,
)
from enfilade._dogfight.scene import (
    CAR,
    ENEMY,
    HEAD,
    PLAYER,
    Entities,
    Entity,
    Scene,
    about,
    the_one,
)
from enfilade._simulation import TICKS_PER_SECOND
from enfilade._state import Setup, State
from enfilade._state_layout import layout_of, ship_field

TEAMS = (PLAYER, ENEMY)
ROCK_FIELDS = ("center", "half_extents", "orientation", "velocity")
SQUADRON_SIZE = 8

Values = dict[str, Any]

# What a ship has in place of a component that it lacks.
_STAND_INS = (
    AiPilot(orbit_radius=0, angular_velocity=0),
    MachineGun(range=0),
    FlightModel(),
    Hull(),
    Waypoints(),
)

# Properties whose field in the table of units has another name.
_RENAMED = {
    (MachineGun, "range"): "gun_range",
    (Waypoints, "speed"): "route_speed",
    (Waypoints, "loop"): "loops",
    (Waypoints, "next"): "next_waypoint",
}


def unit_field(kind: type[Component], attribute: str) -> str:
    return f"units.{_RENAMED.get((kind, attribute), attribute)}"


def _each(ships: Sequence[Entity], stand_in: ComponentT) -> list[ComponentT]:
    return [ship.get(type(stand_in)) or stand_in for ship in ships]


def _team(ship: Entity) -> str | None:
    if fighter := ship.get(Fighter):
        return fighter.team
    if {PLAYER, HEAD, CAR} & set(ship.tags):
        return PLAYER
    return ENEMY if ship.get(AiPilot) or ENEMY in ship.tags else None


def _role(ship: Entity) -> str:
    if ship.get(Fighter):
        return "fighter"
    if pilot := ship.get(AiPilot):
        return pilot.target
    return "routed" if ship.get(Waypoints) else "trailer" if ship.get(Trailer) else "none"


def _top_speed(ship: Entity, piloting: Piloting) -> float:
    model, pilot, route = ship.get(FlightModel), ship.get(AiPilot), ship.get(Waypoints)
    if model and model.top_speed is not None:
        return model.top_speed
    if pilot:
        # Any faster and its turning circle would be wider than its orbit.
        cruise = piloting.orbit_speed * pilot.orbit_radius * abs(pilot.angular_velocity)
        least = max(piloting.min_top_speed, model.min_speed if model else 0)
        return min(max(cruise / piloting.throttle, least), 1e9)
    return max(TOP_SPEED, route.speed if route else 0)


def _keeps_pace(ship: Entity) -> bool:
    """Whether a ship may speed up to match its target: only if the scene sets no top speed."""
    return bool(ship.get(AiPilot)) and (ship.get(FlightModel) or FlightModel()).top_speed is None


def _unit_values(ships: Sequence[Entity], index_of: dict[str, int], piloting: Piloting) -> Values:
    values: Values = {}
    for stand_in in _STAND_INS:
        parts = _each(ships, stand_in)
        for attribute in stand_in.__struct_fields__:
            values[unit_field(type(stand_in), attribute)] = [getattr(p, attribute) for p in parts]
    del values["units.target"]  # The pilot's target is a tag, which is stored in its role.
    routes = values.pop("units.points")
    lengths = np.array([len(route) for route in routes], int)
    poses = np.reshape([astuple(ship.transform) for ship in ships], (-1, 7))
    roles = layout_of("dogfight").fields["roster.role"].labels
    trailers = [ship.get(Trailer) for ship in ships]
    return values | {
        "units.position": poses[:, :3],
        "units.orientation": poses[:, 3:],
        "units.yaw_rate": np.array(values["units.yaw_rate"], float),
        "units.role": [roles.index(_role(ship)) for ship in ships],
        "units.top_speed": [_top_speed(ship, piloting) for ship in ships],
        "units.keeps_pace": [_keeps_pace(ship) for ship in ships],
        "units.leader": [index_of[trailer.follows] if trailer else -1 for trailer in trailers],
        "units.spacing": [trailer.spacing if trailer else 0 for trailer in trailers],
        "units.first_waypoint": np.cumsum(lengths) - lengths,
        "units.waypoint_count": lengths,
        "waypoints.point": [point for route in routes for point in route],
    }


def _fighter_values(ships: Sequence[Entity], healths: Sequence[float]) -> Values:
    fighters = _each(ships, Fighter(team=""))
    skills = [read_skill(fighter.skill) for fighter in fighters]
    is_fighter = [bool(ship.get(Fighter)) for ship in ships]
    is_active = np.array([ship.active for ship in ships], bool)
    arrivals = np.array([fighter.arrival for fighter in fighters], float)
    is_late = is_active & (arrivals > 0)
    return {
        f"skill.{a}": [getattr(skill, a) for skill in skills] for a in Skill.__struct_fields__
    } | {
        "roster.health": [f.full_health or now for f, now in zip(fighters, healths, strict=True)],
        "units.sensor_range": np.array([fighter.sensor_range for fighter in fighters], float),
        "units.collides": is_fighter,
        "units.hurts_friends": is_fighter,
        "units.alive": is_active & ~is_late,
        "units.absent": is_late,
        "units.arrival": np.where(is_late, arrivals, np.nan),
    }


def _squadron_values(ships: Entities) -> Values:
    """They have yet to be given their orders."""
    fighters = {n: (i, f) for i, (n, s) in enumerate(ships.items()) if (f := s.get(Fighter))}
    members = {name: [index] for name, (index, own) in fighters.items() if own.leader is None}
    for name, (index, fighter) in fighters.items():
        if fighter.leader is not None:
            members[fighter.leader].append(index)
            if len(members[fighter.leader]) > SQUADRON_SIZE:
                raise ValueError(f"{about(name)}: a squadron has at most {SQUADRON_SIZE} ships")
    return {
        "squadrons.count": [len(own) for own in members.values()],
        "squadrons.members": [own + [-1] * (SQUADRON_SIZE - len(own)) for own in members.values()],
        "squadrons.teamwork": [(ships[n].get(Squadron) or Squadron()).teamwork for n in members],
        "squadrons.route_first": np.arange(len(members)),
    }


def _rock_row(rock: Entity) -> tuple[float, ...]:
    pose, own = astuple(rock.transform), rock.get(Rock) or Rock()
    return (
        *pose[:3],
        *(rock.half_extents or ()),
        *(pose[3:] if own.turns else (0, 0, 0, 1)),
        *own.velocity,
    )


def _row(table: str, *components: Component) -> Values:
    """The properties that a one-row table has fields for."""
    fields = layout_of("dogfight").fields
    values = {f"{table}.{key}": v for part in components for key, v in asdict(part).items()}
    return {name: value for name, value in values.items() if name in fields}


def to_state(scene: Scene, kind: str) -> State:
    """The scene must have been checked. Its orders and directions are left to give."""
    settings, named = scene.settings, scene.ships
    ships = list(named.values())
    rocks = np.vstack(
        [np.reshape([_rock_row(rock) for rock in scene.rocks], (-1, 13)), scene.unnamed_rocks]
    )
    index_of = {name: index for index, name in enumerate(named)}
    player = the_one(named, PLAYER)
    assist = (ships[player].get(ChaseAssist) if player >= 0 else None) or ChaseAssist()
    values = _unit_values(ships, index_of, settings.piloting) | _squadron_values(named)
    squadron_count = len(values["squadrons.count"])
    sides = [_team(ship) for ship in ships]
    teams = (
        tuple(dict.fromkeys(team for team in sides if team is not None))
        if squadron_count
        else TEAMS
    )
    numbers = {None: -1} | {team: number for number, team in enumerate(teams)}

    values |= _fighter_values(ships, values["units.health"])
    values |= _row("rules", settings, settings.piloting) | _row("assist", assist)
    values |= zip(
        [f"rocks.{name}" for name in ROCK_FIELDS], np.hsplit(rocks, [3, 6, 10]), strict=True
    )
    values |= {
        "match.tick_seconds": 1 / TICKS_PER_SECOND,
        "match.tick_limit": _core.tick_limit(settings.time_limit),
        "match.team_count": len(teams),
        "units.team": [numbers[team] for team in sides],
        "rules.player": player,
        "rules.freighter": the_one(named, HEAD),
        "assist.target": -1 if assist.target is None else index_of[assist.target],
    }
    counts = dict.fromkeys(
        ("roster", "units", "skill", "priorities", "pilots", "plans", "bodies"), len(ships)
    )
    counts |= {"squadrons": squadron_count, "route": squadron_count, "relations": 0, "bullets": 0}
    counts |= {"rocks": len(rocks), "waypoints": len(values["waypoints.point"])}
    fields = layout_of(kind).fields
    values = {own: value for name, value in values.items() if (own := ship_field(name)) in fields}
    setup = Setup(kind, teams, tuple(named), extras={"scene": Scene(settings, scene.entities)})
    return State.from_values(setup, counts, values)
