"""A simulation's log as a table."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from enfilade._results import Floats

# Kinds that start with this only explain a decision to the replay player.
NOTE_PREFIX = "note:"


def event_table(
    raw: NDArray[np.void], times: Floats, kinds: Sequence[str], dimensions: int
) -> NDArray[np.void]:
    """The log without its notes, with kinds by name."""
    names = np.array(kinds, str)
    kept = ~np.char.startswith(names, NOTE_PREFIX)[raw["kind"]]
    raw = raw[kept]
    columns = {
        "time": times[kept],
        "tick": raw["tick"],
        "kind": names[raw["kind"]],
        **{name: raw[name] for name in ("unit", "other", *"xyz"[:dimensions], "value")},
    }
    table = np.empty(len(raw), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        table[name] = column
    return table
