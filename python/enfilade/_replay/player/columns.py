"""A replay's numbers, rounded and packed for the page. web/recording.js unpacks them."""

import base64
import zlib
from itertools import repeat
from math import ceil, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enfilade._palette import terrain_color
from enfilade._replay.explanation import recorded_contacts
from enfilade._replay.ground import GONE, Ground
from enfilade._replay.recorded import RecordedFight
from enfilade._replay.schema import COLUMNS
from enfilade._replay.tank_rows import spans, tank_teams, tanks_in_rows, with_tunings
from enfilade._results import Floats, Ints
from enfilade._state import Arrays
from enfilade._world.shapes import terrain_rings

MAX_NUMBERS = 8_000_000  # Past this, the page keeps only every second tick, or third, and so on.
MAX_EVENTS = 200_000
STEPS_IN_A_UNIT = 256  # Places are rounded to this share of the smallest unit's size.
FINE_STEP = 1 / 1024  # For angles, quaternions and health.
_ABSENT = -(2**31)
_MANY_OBSTACLES = 2000

# What the player reads of each table.
_FIELDS = {
    "battle": {
        "units": "alive health position heading turret_heading behavior goal target aim sees hears "
        "escape_heading escape_gap waypoint awareness",
        "tanks": "platoon tank.length tank.width tank.health tank.fov tank.sight_range "
        "tank.hull_fov tank.hull_range tank.hearing_range tank.shell_speed",
        "platoons": "doctrine.threat_range doctrine.crossfire_span route_first route_count patrols "
        "row",
        "relations": "tick team other relation",
        "directions": "tick tank platoon tuning move fire hunts escorts face priority "
        "max_attackers",
        "orders": "tick platoon route_first route_count patrols",
        "changes": "tick obstacle blocks",
        "contacts": "tank position is_rough is_given_up",
        "shells": "position",
        "route": "point",
    },
    "dogfight": {
        "units": "team role radius alive health position orientation behavior goal target rock "
        "threat fire orbit_radius orbit_height gun_range bullet_speed "
        "first_waypoint waypoint_count loops",
        "bullets": "owner position",
        "rocks": "center half_extents orientation velocity",
        "waypoints": "point",
        "rules": "player fire_angle",
        "assist": "mode",
    },
}
_PLACES = (".position", ".goal", ".aim", ".point", ".center")


def _packed(array: NDArray[Any], step: float) -> dict[str, object]:
    """Whole steps, as differences along the first axis, which are small and deflate well."""
    series = array.reshape(len(array), prod(array.shape[1:])).T
    if array.dtype.kind == "f":
        present = np.isfinite(series)
        step = max(step, float(np.abs(series).max(initial=0, where=present)) / 2**30) or 1
        series = np.where(present, np.rint(series / step), _ABSENT)
    else:
        step = 1
    steps = series.astype("<i4", order="C")
    differences = np.diff(steps, prepend=np.int32(0)).astype("<i4")  # They may wrap round.
    data = base64.b64encode(zlib.compress(differences.tobytes(), 4)).decode()
    return {"shape": array.shape, "step": step, "data": data}


def _outlines(ground: Ground) -> Arrays:
    """Every ring's points, and for each ring its size, its flags and whether it is a hole."""
    arc_segments = 12 if len(ground) > _MANY_OBSTACLES else 32
    points, rings = [np.empty((0, 2))], []
    for group, shapes in enumerate(ground.obstacles):
        flags = shapes.blocks.tolist() if group < len(ground.first.obstacles) else repeat(GONE)
        for blocks, own in zip(flags, shapes.outlines(arc_segments), strict=False):
            points += own
            rings += [(len(ring), blocks, index > 0) for index, ring in enumerate(own)]
    return {"outlines.point": np.concatenate(points), "outlines.ring": np.array(rings, np.int32)}


def _terrain(ground: Ground) -> Arrays:
    """Every region's ring, and for each its size, its colour, and its first and last tick."""
    points, rings, until = [np.empty((0, 2))], [], 2**30
    for since, replaces, terrain in reversed(
        ((0, True, ground.first.terrain), *ground.later_terrain)
    ):
        for speed, ring in reversed(list(terrain_rings(terrain))):
            points.append(ring)
            rings.append((len(ring), int(terrain_color(speed)[1:], 16), since, until))
        until = since - 1 if replaces else until
    table = np.array(rings[::-1], np.int32).reshape(-1, 4)
    return {"terrain.point": np.concatenate(points[::-1]), "terrain.ring": table}


def _fewer_events(replay: RecordedFight) -> tuple[NDArray[np.void], list[str]]:
    """The log without its commonest kinds, if it is too long, and the names of those."""
    events, kinds = replay._raw_events, replay._header.event_kinds
    counts = np.bincount(events["kind"], minlength=len(kinds))
    rarest_first = np.argsort(counts, kind="stable")
    dropped = rarest_first[np.cumsum(counts[rarest_first]) > MAX_EVENTS]
    return events[~np.isin(events["kind"], dropped)], [kinds[kind] for kind in dropped]


def extent(replay: RecordedFight) -> Floats:
    """The lowest and the highest corner of where the units went."""
    low, high = np.fmin.reduce(replay.position), np.fmax.reduce(replay.position)
    took_part = replay.alive.any(axis=0) & ~np.isnan(low).any(axis=1)
    if not took_part.any():
        return np.zeros((2, low.shape[-1]))
    return np.array([low[took_part].min(axis=0), high[took_part].max(axis=0)])


def unit_names(replay: RecordedFight) -> list[str]:
    """The page has a unit for each tank that took part, even if they shared an index."""
    header, arrays = replay._header, replay._arrays
    if replay.world is None:
        return list(header.names)
    return [
        header.names[unit] if team == arrays["units.team"][unit] else f"{header.teams[team]} {unit}"
        for unit, team in zip(arrays["tanks.unit"], tank_teams(arrays), strict=True)
    ]


def _cast(replay: RecordedFight, ticks: Ints, arrays: Arrays) -> Arrays:
    """For each of the page's units: its row of the recorded arrays, and the tick when it came."""
    stored, rows = replay._arrays, np.arange(len(replay.names))
    if replay.world is None:
        return {
            "units.row": rows,
            "units.since": np.where(replay.alive.any(0), replay.alive.argmax(0), -1),
        }
    by_tick = {name: arrays[name] for name in ("units.target", "contacts.tank")}
    by_tick["units.occupant"] = rows
    return {
        "units.row": stored["tanks.unit"],
        "units.since": np.array([own[0] if len(own) else -1 for _, own in spans(stored)]),
        "units.team": tank_teams(stored),
        **{name: tanks_in_rows(stored, ticks[:, None], units) for name, units in by_tick.items()},
        **{
            name: tanks_in_rows(stored, arrays["events.tick"], arrays[name])
            for name in ("events.unit", "events.other")
        },
        **{
            name: tanks_in_rows(stored, arrays["directions.tick"], arrays[name])
            for name in ("directions.hunts", "directions.escorts")
        },
        # The settings that tanks were given later follow those that they began with.
        **{name: with_tunings(stored, name) for name in arrays if name.startswith("tanks.tank.")},
    }


def _bounds(replay: RecordedFight, origin: Floats) -> list[dict[str, object]]:
    """The world's bounds, from each tick at which they changed."""
    if replay.world is None:
        return []
    ticks = [0, *replay._arrays["bounds.tick"].tolist()]
    boxes = np.vstack([replay.world.bounds or (np.nan,) * 4, replay._arrays["bounds.box"]])
    return [
        {"tick": tick, "corners": None if np.isnan(box).any() else (box - origin).tolist()}
        for tick, box in zip(ticks, boxes.reshape(-1, 2, 2), strict=True)
    ]


def pack(replay: RecordedFight) -> dict[str, object]:
    """Places are measured from the middle of the fight, since a canvas draws in float32."""
    kind, world = replay._header.kind, replay.world
    names = [f"{table}.{name}" for table, row in _FIELDS[kind].items() for name in row.split()]
    arrays = {name: replay._arrays[name] for name in names}
    recorded = [name for name in names if COLUMNS[kind][name].by_tick]
    last_tick = len(replay.position) - 1
    stride = max(1, ceil(sum(arrays[name].size for name in recorded) / MAX_NUMBERS))
    ticks = np.append(np.arange(0, last_tick, stride), last_tick)
    arrays |= {name: arrays[name][ticks] for name in recorded}
    arrays |= {"contacts.position": recorded_contacts(replay._arrays, ticks)} if world else {}

    corners = extent(replay)
    origin = corners.mean(axis=0)
    events, dropped = _fewer_events(replay)
    arrays |= {
        f"events.{name}": events[name] for name in ("tick", "kind", "unit", "other", "value")
    }
    arrays["events.position"] = np.stack([events[axis] for axis in "xyz"[: len(origin)]], axis=-1)
    arrays |= _cast(replay, ticks, arrays)
    arrays |= {} if replay._ground is None else _outlines(replay._ground) | _terrain(replay._ground)

    sizes = arrays["tanks.tank.length" if world else "units.radius"]
    place_step = (float(sizes.min()) if sizes.size else 0) / STEPS_IN_A_UNIT
    columns = {}
    for name, array in arrays.items():
        if name.endswith(_PLACES):
            columns[name] = _packed(array - origin, place_step)
        else:
            columns[name] = _packed(array, FINE_STEP if name in recorded else 0)
    return {
        "columns": columns,
        "lastTick": last_tick,
        "stride": stride,
        "droppedEvents": dropped,
        "extent": (corners - origin).tolist(),
        "bounds": _bounds(replay, origin),
        "yDown": bool(world and world.y_down),
    }
