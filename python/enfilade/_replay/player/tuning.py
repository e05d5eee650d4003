"""How each tank's settings differ from the defaults, in words for the player's panel."""

from functools import partial

import numpy as np

from enfilade._replay.tank_rows import with_tunings
from enfilade._settings import DEFAULT_SETTINGS
from enfilade._state import Arrays


def _in_words(value: bool | float | list[float]) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(f"{number:.4g}" for number in np.ravel(value) if not np.isnan(number))


def _describe(arrays: Arrays, table: str, groups: tuple[str, ...]) -> dict[str, object]:
    """The distinct descriptions, and which of them each row has."""
    read = partial(with_tunings, arrays) if table == "tanks" else arrays.__getitem__
    changes: list[list[str]] = [[] for _ in read(f"{table}.tank.length")]
    for group in groups:
        for name, default in vars(DEFAULT_SETTINGS[group]).items():
            column = read(key) if (key := f"{table}.{group}.{name}") in arrays else None
            if column is None or default is None:  # A replay has None's resolved value.
                continue
            expected = np.full(column.shape[1:], np.nan)
            expected.flat[: np.size(default)] = default
            is_same = (column == expected) | (np.isnan(column) & np.isnan(expected))
            for tank in np.flatnonzero(~is_same.reshape(len(column), -1).all(axis=1)):
                changes[tank].append(f"{name} {_in_words(column[tank].tolist())}")
    texts, chosen = np.unique([", ".join(own) for own in changes], return_inverse=True)
    return {"texts": texts.tolist(), "ofRow": chosen.tolist()}


def tuning(arrays: Arrays) -> dict[str, object]:
    return {
        "tanks": _describe(arrays, "tanks", ("tank", "skill")),
        "platoons": _describe(arrays, "platoons", ("tactics", "doctrine")),
    }
