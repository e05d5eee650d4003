"""Between a scene and the core's tables."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict, astuple, replace

from enfilade._dogfight.components import (
    AiPilot,
    ChaseAssist,
    Component,
    ComponentT,
    FlightModel,
    Hull,
    MachineGun,
    Piloting,
    Trailer,
    Transform6DOF,
    Waypoints,
)
from enfilade._dogfight.scene import CAR, ENEMY, HEAD, PLAYER, Entity, Scene, by_name, the_one
from enfilade._simulation import TICKS_PER_SECOND, match_settings
from enfilade._state import Setup, State
from enfilade._state_layout import layout_of

TEAMS = ("player", "enemy")
TOP_SPEED = 90.0
MAX_BULLETS = 1_000_000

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

# Properties that change in flight, beside the transform.
_CHANGING: dict[type[Component], tuple[str, ...]] = {
    AiPilot: ("phase", "breaking_off", "circling_for"),
    FlightModel: ("speed",),
    Hull: ("health",),
    Waypoints: ("next",),
}


def _unit_field(kind: type[Component], attribute: str) -> str:
    return f"units.{_RENAMED.get((kind, attribute), attribute)}"


def _each(ships: Sequence[Entity], stand_in: ComponentT) -> list[ComponentT]:
    return [ship.get(type(stand_in)) or stand_in for ship in ships]


def _team(ship: Entity) -> int:
    if {PLAYER, HEAD, CAR} & set(ship.tags):
        return TEAMS.index("player")
    return TEAMS.index("enemy") if ship.get(AiPilot) or ENEMY in ship.tags else -1


def _role(ship: Entity) -> str:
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
        return min(max(cruise / piloting.throttle, piloting.min_top_speed), 1e9)
    return max(TOP_SPEED, route.speed if route else 0)


def _keeps_pace(ship: Entity) -> bool:
    """Whether a ship may speed up to match its target: only if the scene sets no top speed."""
    return bool(ship.get(AiPilot)) and (ship.get(FlightModel) or FlightModel()).top_speed is None


def _unit_values(ships: Sequence[Entity], index_of: dict[str, int], piloting: Piloting) -> Values:
    values: Values = {}
    for stand_in in _STAND_INS:
        parts = _each(ships, stand_in)
        for attribute in stand_in.__struct_fields__:
            values[_unit_field(type(stand_in), attribute)] = [getattr(p, attribute) for p in parts]
    del values["units.target"]  # The pilot's target is a tag, which is stored in its role.
    routes = values.pop("units.points")
    lengths = np.array([len(route) for route in routes], int)
    poses = np.reshape([astuple(ship.transform) for ship in ships], (-1, 7))
    roles = layout_of("dogfight").fields["units.role"].labels
    trailers = [ship.get(Trailer) for ship in ships]
    return values | {
        "units.position": poses[:, :3],
        "units.orientation": poses[:, 3:],
        "units.alive": [ship.active for ship in ships],
        "units.team": [_team(ship) for ship in ships],
        "units.role": [roles.index(_role(ship)) for ship in ships],
        "units.top_speed": [_top_speed(ship, piloting) for ship in ships],
        "units.keeps_pace": [_keeps_pace(ship) for ship in ships],
        "units.leader": [index_of[trailer.follows] if trailer else -1 for trailer in trailers],
        "units.spacing": [trailer.spacing if trailer else 0 for trailer in trailers],
        "units.first_waypoint": np.cumsum(lengths) - lengths,
        "units.waypoint_count": lengths,
        "waypoints.point": [point for route in routes for point in route],
    }


def _bullet_owners(values: Values) -> Any:
    """A row for each bullet that a gun can have in the air at once."""
    reach = np.array(values["units.gun_range"], float)
    seconds = reach / values["units.bullet_speed"] + 2 / TICKS_PER_SECOND
    counts = np.where(reach > 0, np.ceil(seconds * values["units.fire_rate"]), 0).astype(int)
    if counts.sum() > MAX_BULLETS:
        raise ValueError(f"the guns could have more than {MAX_BULLETS:,} bullets in the air")
    return np.repeat(np.arange(len(counts)), counts)


def _row(table: str, *components: Component) -> Values:
    """The properties that a one-row table has fields for."""
    fields = layout_of("dogfight").fields
    values = {f"{table}.{key}": v for part in components for key, v in asdict(part).items()}
    return {name: value for name, value in values.items() if name in fields}


def to_state(scene: Scene) -> State:
    """The scene must have been checked."""
    settings, named = scene.settings, scene.ships
    ships = list(named.values())
    rocks = [entity for entity in scene.entities.values() if entity.is_rock]
    index_of = {name: index for index, name in enumerate(named)}
    player = the_one(named, PLAYER)
    assist = (ships[player].get(ChaseAssist) if player >= 0 else None) or ChaseAssist()

    values = _unit_values(ships, index_of, settings.piloting)
    values |= match_settings(settings.time_limit, len(TEAMS))
    values |= _row("rules", settings, settings.piloting) | _row("assist", assist)
    values |= {
        "rules.player": player,
        "rules.freighter": the_one(named, HEAD),
        "assist.target": -1 if assist.target is None else index_of[assist.target],
        "bullets.owner": _bullet_owners(values),
        "rocks.center": [astuple(rock.transform)[:3] for rock in rocks],
        "rocks.half_extents": [rock.half_extents for rock in rocks],
    }
    counts = {
        "units": len(ships),
        "bullets": len(values["bullets.owner"]),
        "rocks": len(rocks),
        "waypoints": len(values["waypoints.point"]),
        "rules": 1,
        "assist": 1,
    }
    return State.from_values(
        Setup("dogfight", TEAMS, tuple(named), extras={"scene": scene}), counts, values
    )


def _changed_components(ship: Entity, now: Values) -> Iterator[Component]:
    pose = (*now["units.position"], *now["units.orientation"])
    yield Transform6DOF(**dict(zip(Transform6DOF.__struct_fields__, pose, strict=True)))
    for kind, attributes in _CHANGING.items() if now["units.alive"] else ():
        before = ship.get(kind) or (kind() if kind in (FlightModel, Hull) else None)
        if before:
            after = replace(before, **{a: now[_unit_field(kind, a)] for a in attributes})
            if after != before:
                yield after


def to_scene(state: State) -> Scene:
    """The scene as it is now, without the clock and the bullets in the air."""
    original: Scene = state.setup.extras["scene"]
    names = state.setup.names
    wanted = ["units.position", "units.orientation", "units.alive"]
    wanted += [_unit_field(kind, a) for kind, attributes in _CHANGING.items() for a in attributes]
    columns = {name: state[name].tolist() for name in wanted}
    player, prey = int(state["rules.player"][0]), int(state["assist.target"][0])

    entities = dict(original.entities)
    for index, name in enumerate(names):
        ship, now = entities[name], {key: column[index] for key, column in columns.items()}
        components = {**ship.components, **by_name(*_changed_components(ship, now))}
        if index == player and (prey >= 0 or ship.get(ChaseAssist)):
            assist = ship.get(ChaseAssist) or ChaseAssist()
            components |= by_name(replace(assist, target=names[prey] if prey >= 0 else None))
        entities[name] = ship._replace(components=components, active=now["units.alive"])
    return Scene(original.settings, entities)
