"""The arrays of a replay file, by version. Stored files depend on these, so they never change.

They are written out in full, and not derived from the simulators' tables, so that those can change.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from enfilade._settings import settings_after

LARGEST = 1e30
CONTACTS = 16  # The rows of "contacts" for each platoon.
OUTCOMES = ("victory", "draw", "timeout", "arrived")
EVENT = np.dtype(
    [(name, np.int32) for name in ("tick", "kind", "unit", "other")]
    + [(name, np.float64) for name in ("x", "y", "z", "value")]
)


class Column(NamedTuple):
    """An array named "table.field", with a row for each row of its table."""

    dtype: type[np.generic] = np.float64
    low: float = -LARGEST
    high: float = LARGEST
    shape: tuple[int, ...] = ()  # Of one row.
    may_be_nan: bool = False
    indexes: str | None = None  # The table that it holds a row of, which then sets `high`.
    by_tick: bool = False  # It has a first axis of frames.
    before: ArrayLike = 0  # Each row's value in an older file that lacks the column.


def _real(low: float, high: float, *shape: int, nan: bool = False) -> Column:
    return Column(np.float64, low, high, shape, nan)


def _whole(low: float, high: float = LARGEST) -> Column:
    return Column(np.int32, low, high)


def _row_of(table: str, low: int = 0) -> Column:
    return Column(np.int32, low, indexes=table)


def _fixed(table: str, columns: dict[str, Column]) -> dict[str, Column]:
    """A key may hold several names."""
    return {
        f"{table}.{name}": column for names, column in columns.items() for name in names.split()
    }


def _by_tick(table: str, columns: dict[str, Column]) -> dict[str, Column]:
    return {name: column._replace(by_tick=True) for name, column in _fixed(table, columns).items()}


_FLAG = Column(np.bool_)
_AMOUNT = _real(0, 1e9)
_POSITIVE = _real(1e-9, 1e9)
_SHARE = _real(0, 1)
_ANGLE = _real(-8, 8)
_PLACE = _real(-4e9, 4e9, 2)
_PLACE_IN_SKY = _real(-1e9, 1e9, 3)

_MATCH = _fixed(
    "match",
    {"tick_seconds": _real(1e-3, 1), "tick_limit": _whole(1, 1e8), "team_count": _whole(0, 2**20)},
)

_BATTLE_1 = {
    **_MATCH,
    **_fixed("units", {"team": _whole(0, 4096), "platoon": _row_of("platoons")}),
    **_by_tick(
        "units",
        {
            "alive": _FLAG,
            "health": Column(),
            "position": _PLACE,
            "heading turret_heading": _ANGLE,
            "sees hears": _whole(0, 2**16 - 1),
            "escape_heading escape_gap": _real(-8, 8, nan=True),
            "behavior": _whole(0),
            "goal aim": Column(shape=(2,), may_be_nan=True),
            "waypoint": _whole(-1, 11),
            "target": _row_of("units", -1),
        },
    ),
    **_fixed(
        "platoons.tank",
        {
            "length width health acceleration penetration reload_time shell_speed": _POSITIVE,
            "top_speed reverse_speed turn_rate turret_rate front_armor side_armor rear_armor "
            "engine_share engine_multiplier damage gun_range sight_range hull_range "
            "hearing_range gunfire_range": _AMOUNT,
            "armor_slope ricochet_angle fov hull_fov": _ANGLE,
        },
    ),
    **_fixed("platoons.skill", {"lead reaction_time": _AMOUNT, "aim_error": _ANGLE}),
    **_fixed(
        "platoons.tactics",
        {
            "escape cover hedgehog lead weakpoint hull_angling hold_fire formation leash "
            "separation following right_of_way hook pinning saturation search commitment": _FLAG
        },
    ),
    **_fixed(
        "platoons.doctrine",
        {
            "threat_range probe_length hidden_weight distance_weight hedgehog_reach shelter_time "
            "weakpoint_setback spacing wedge_depth stray_distance formed_distance waiting_speed "
            "separation slow_at match_at narrow_width wait_distance clear_distance engaged_time "
            "memory_time pin_range standoff overkill_penalty": _real(0, LARGEST),
            "crossfire_span probe_angle hull_offset off_nose flank_angle slot_angle": _ANGLE,
            "cover_rings": _real(0, 1e9, 12, nan=True),
            "cover_angles": _real(-8, 8, 12, nan=True),
            "hedgehog_gap": _POSITIVE,
            "max_guns": _whole(1, 1e9),
        },
    ),
    **_fixed(
        "platoons",
        {
            "formation": _whole(0, 2),
            "first": _row_of("units"),
            "count": _whole(1, 8),
            "route_first route_count": _whole(0, 1e8),
            "patrols": _FLAG,
            "post": _PLACE,
            "post_heading": _ANGLE,
        },
    ),
    **_by_tick("contacts", {"tank": _row_of("units", -1), "position": _PLACE}),
    **_by_tick("shells", {"position": Column(shape=(2,), may_be_nan=True)}),
    **_fixed("route", {"point": _PLACE}),
}

_DOGFIGHT_1 = {
    **_MATCH,
    **_fixed(
        "units",
        {
            "team": _whole(-1, 1),
            "role": _whole(0),
            "radius top_speed acceleration boost_factor orbit_radius gun_range damage route_speed "
            "arrival_radius spacing": _AMOUNT,
            "turn_rate roll_rate level_rate": _real(0, 1e4),
            "orbit_height": _real(-1e9, 1e9),
            "angular_velocity": _real(-1e4, 1e4),
            "fire_rate bullet_speed": _POSITIVE,
            "spread": _SHARE,
            "first_waypoint waypoint_count": _whole(0, 1e9),
            "loops": _FLAG,
        },
    ),
    **_by_tick(
        "units",
        {
            "position": _PLACE_IN_SKY,
            "orientation": Column(shape=(4,)),
            "heading health": Column(),
            "alive fire": _FLAG,
            "behavior": _whole(0),
            "goal": Column(shape=(3,), may_be_nan=True),
            "target": _row_of("units", -1),
            "rock": _row_of("rocks", -1),
        },
    ),
    **_fixed("bullets", {"owner": _row_of("units")}),
    **_by_tick("bullets", {"position": Column(shape=(3,), may_be_nan=True)}),
    **_fixed("rocks", {"center": _PLACE_IN_SKY, "half_extents": _real(0, 1e9, 3)}),
    **_fixed("waypoints", {"point": _PLACE_IN_SKY}),
    **_fixed(
        "rules",
        {
            "player freighter": _row_of("units", -1),
            "lead avoid_rocks": _FLAG,
            "break_off rejoin full_blend throttle avoid_brake": _SHARE,
            "crash_damage turn_gain bank_gain dodge_bank min_range avoid_range avoid_clearance "
            "avoid_strength": _AMOUNT,
            "look_ahead": _real(0, 1e4),
            "fire_angle": _real(0, 3.1416),
            "avoid_angle": _real(0, 1.5708),
        },
    ),
    **_by_tick("assist", {"mode": _whole(0)}),
    **_fixed(
        "assist",
        {
            "automatic match_speed": _FLAG,
            "assist_angle lost_angle": _real(0, 3.1416),
            "max_range gain cruise_speed follow_distance min_speed max_speed": _AMOUNT,
            "step smooth": _SHARE,
            "weight": _POSITIVE,
        },
    ),
}

# Version 2 is for battles that change. "platoons" and "tanks" have a row for each that ever took
# part, as it began, and "units" one for each index that a tank may hold.
_BATTLE_2 = {
    **_BATTLE_1,
    **_by_tick("units", {"position": _real(-4e9, 4e9, 2, nan=True)}),
    **_by_tick("contacts", {"is_rough": _FLAG}),
    **_fixed("platoons", {"first": _row_of("tanks"), "team": _whole(0, 4096), "row": _whole(0)}),
    **_fixed(
        "tanks", {"tick": _whole(0), "unit": _row_of("units"), "platoon": _row_of("platoons")}
    ),
    **{
        name.replace("platoons", "tanks"): column
        for name, column in _BATTLE_1.items()
        if name.startswith(("platoons.tank.", "platoons.skill."))
    },
    **_fixed("tanks.tank", {"engine_guard_angle": _ANGLE, "engine_shield_gap": _AMOUNT}),
    **_fixed("tanks.skill", {"dodge adapt peek": _FLAG, "retreat_health": _SHARE}),
    **_fixed(
        "orders",
        {
            "tick": _whole(0),
            "platoon": _row_of("platoons"),
            "formation": _whole(0, 2),
            "route_first route_count": _whole(0, 1e8),
            "patrols": _FLAG,
        },
    ),
    **_fixed("changes", {"tick obstacle": _whole(0), "blocks": _whole(-1, 7)}),
    **_fixed("bounds", {"tick": _whole(0), "box": _real(-1e9, 1e9, 4, nan=True)}),
}

# A tank has a row of "directions" from each tick at which any of these fields changed. Before its
# first, it has these values and its own platoon.
UNDIRECTED = {
    "tuning": -1,
    "move": 0,
    "fire": 0,
    "hunts": -1,
    "escorts": -1,
    "face": np.nan,
    "priority": 1.0,
    "max_attackers": np.inf,
}

# Version 3 is for battles that are directed.
_BATTLE_3 = {
    **_BATTLE_2,
    **_by_tick("units", {"awareness": _SHARE}),
    **_by_tick("contacts", {"is_given_up": _FLAG}),
    **_fixed("relations", {"tick": _whole(0), "team other": _whole(0), "relation": _whole(0, 2)}),
    **_fixed(
        "directions",
        {
            "tick": _whole(0),
            "tank": _row_of("tanks"),
            "platoon": _row_of("platoons"),
            "tuning": _row_of("tunings", -1),
            "move fire": _whole(0, 2),
            "hunts escorts": _row_of("units", -1),
            "face": _real(-8, 8, nan=True),
            "priority": _AMOUNT,
            "max_attackers": _real(0, np.inf),
        },
    ),
    **{
        name.replace("tanks", "tunings"): column
        for name, column in _BATTLE_2.items()
        if name.startswith(("tanks.tank.", "tanks.skill."))
    },
}

# Version 2 has squadrons, of any teams, and rocks that are turned and drift from where they began.
_DOGFIGHT_2 = {
    **_DOGFIGHT_1,
    **_by_tick("units", {"threat": _row_of("units", -1)._replace(before=-1)}),
    "units.team": _whole(-1, 4096),
    "units.min_speed": _AMOUNT,
    "units.yaw_rate": _real(0, 1e4, nan=True)._replace(before=np.nan),
    "rocks.orientation": _real(-1e9, 1e9, 4)._replace(before=(0, 0, 0, 1)),
    "rocks.velocity": _PLACE_IN_SKY,
}

SCHEMAS = {
    ("battle", 1): _BATTLE_1,
    ("battle", 2): _BATTLE_2,
    ("battle", 3): _BATTLE_3,
    ("dogfight", 1): _DOGFIGHT_1,
    ("dogfight", 2): _DOGFIGHT_2,
}
VERSIONS = {"battle": 3, "dogfight": 2}  # What is written today.
COLUMNS = {kind: SCHEMAS[kind, version] for kind, version in VERSIONS.items()}

# A setting that came after version 2 needs no new version. It has a column that a file may lack.
LATER_SETTINGS = {
    f"{table}.{name}": Column(
        field.dtype.type, field.low, field.high, field.shape, field.may_be_nan, before=field.before
    )
    for name, field in settings_after(2).items()
    for table in (("tanks", "tunings") if field.table in ("tank", "skill") else ("platoons",))
}
COLUMNS["battle"] = COLUMNS["battle"] | LATER_SETTINGS
