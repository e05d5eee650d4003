"""How each tank's settings differ from the defaults, in words for the player's panel."""

import numpy as np

from enfilade._settings import DEFAULT_SETTINGS
from enfilade._state import Arrays


def _in_words(value: bool | float | list[float]) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(f"{number:.4g}" for number in np.ravel(value) if not np.isnan(number))


def tuning(arrays: Arrays) -> dict[str, list[str] | list[int]]:
    """The distinct descriptions, and which of them each tank has."""
    platoon = arrays["tanks.platoon"]
    changes: list[list[str]] = [[] for _ in platoon]
    for group, defaults in DEFAULT_SETTINGS.items():
        for name, default in vars(defaults).items():
            column = arrays.get(f"tanks.{group}.{name}")
            if column is None and f"platoons.{group}.{name}" in arrays:
                column = arrays[f"platoons.{group}.{name}"][platoon]
            if column is None or default is None:  # A replay has None's resolved value.
                continue
            expected = np.full(column.shape[1:], np.nan)
            expected.flat[: np.size(default)] = default
            is_same = (column == expected) | (np.isnan(column) & np.isnan(expected))
            for tank in np.flatnonzero(~is_same.reshape(len(column), -1).all(axis=1)):
                changes[tank].append(f"{name} {_in_words(column[tank].tolist())}")
    texts, chosen = np.unique([", ".join(own) for own in changes], return_inverse=True)
    return {"texts": texts.tolist(), "ofUnit": chosen.tolist()}
