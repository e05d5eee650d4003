"""Which tank a unit's row held at a tick. A row that was freed may have held several in turn."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade._replay.schema import UNDIRECTED
from enfilade._results import Ints
from enfilade._state import Arrays

_TICKS = 2**32


def tanks_in_rows(arrays: Arrays, ticks: ArrayLike, units: ArrayLike) -> Ints:
    """The row of "tanks" that held each unit at a tick, or else its first. −1 stays −1."""
    rows = arrays["tanks.unit"].astype(np.int64)
    order = np.lexsort((arrays["tanks.tick"], rows))
    keys = (rows * _TICKS + arrays["tanks.tick"])[order]
    first = np.asarray(units, np.int64) * _TICKS
    latest = np.searchsorted(keys, first + np.asarray(ticks), side="right") - 1
    found = np.maximum(latest, np.searchsorted(keys, first))
    return np.where(first < 0, -1, order[found])


def directions_at(arrays: Arrays, tick: int, tank: int) -> dict[str, Any]:
    """The fields of "directions" that hold then for a row of the table "tanks"."""
    [rows] = np.nonzero((arrays["directions.tank"] == tank) & (arrays["directions.tick"] <= tick))
    first = {"platoon": arrays["tanks.platoon"][tank], **UNDIRECTED}
    return (
        {name: arrays[f"directions.{name}"].item(rows[-1]) for name in first}
        if rows.size
        else first
    )


def with_tunings(arrays: Arrays, name: str) -> NDArray[Any]:
    """A setting's column of "tanks", and after it that of "tunings"."""
    return np.concatenate([arrays[name], arrays[name.replace("tanks", "tunings")]])


def tank_teams(arrays: Arrays) -> NDArray[Any]:
    teams: NDArray[Any] = arrays["platoons.team"][arrays["tanks.platoon"]]
    return teams


def side_marks(arrays: Arrays, tick: int) -> dict[int, str]:
    """What a picture writes after the name of each team that is at peace with the first."""
    rows = (arrays["relations.team"] == 0) & (arrays["relations.tick"] <= tick)
    latest = zip(arrays["relations.other"][rows], arrays["relations.relation"][rows], strict=True)
    return {team: ("", " (neutral)", " (friendly)")[relation] for team, relation in latest}


def tank_sizes(arrays: Arrays) -> NDArray[Any]:
    return np.stack([arrays["tanks.tank.length"], arrays["tanks.tank.width"]], axis=-1)


def spans(arrays: Arrays) -> list[tuple[int, Ints]]:
    """For each tank: its unit, and the ticks at which it was on the field, as a wreck or alive."""
    ticks = np.arange(len(arrays["units.position"]))
    found: dict[int, tuple[int, Ints]] = {}
    for unit in range(arrays["units.position"].shape[1]):
        holders = tanks_in_rows(arrays, ticks, unit)
        is_there = ~np.isnan(arrays["units.position"][:, unit, 0])
        for tank in np.flatnonzero(arrays["tanks.unit"] == unit).tolist():
            found[tank] = unit, ticks[is_there & (holders == tank)]
    return [found[tank] for tank in sorted(found)]
