"""A battle's recording, from the core's tables to the arrays of the replay file."""

import numpy as np

from enfilade._state import Arrays

# The file has one table of units, where the core has one for each part of a tank.
_UNIT_TABLES = ("roster", "crews", "senses", "navigators", "gunners")


def as_stored(recorded: Arrays) -> Arrays:
    counts, first = recorded["platoons.count"], recorded["platoons.members"][:, 0]
    stored = dict(recorded)
    for name, array in recorded.items():
        table, _, field = name.partition(".")
        if table in _UNIT_TABLES:
            stored[f"units.{field}"] = array
        elif table in ("tank", "skill"):
            stored[f"platoons.{name}"] = array[first]
        elif table in ("tactics", "doctrine"):
            stored[f"platoons.{name}"] = array
    return stored | {
        "units.alive": recorded["units.health"] > 0,
        "units.platoon": np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        "platoons.first": first,
        "platoons.doctrine.spacing": recorded["platoons.spacing"],
    }
