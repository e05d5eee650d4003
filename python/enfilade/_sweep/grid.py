"""The combinations of a sweep's parameters, and how tables and labels show them."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import product
from math import prod
from textwrap import shorten
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enfilade._results import Ints
from enfilade._settings import at_most
from enfilade._simulation import Outcomes

MAX_COMBINATIONS = 100_000
MAX_LABEL_LENGTH = 60
RUN_COLUMNS = tuple(field.name for field in fields(Outcomes))
RATE_COLUMNS = ("winner", "runs", "wins", "win_rate", "win_rate_low", "win_rate_high")


def _read_values(name: str, values: Iterable[Any], limit: int) -> list[Any]:
    if not isinstance(name, str) or not name:
        raise TypeError(f"a parameter's name must be a keyword of make_scenario, not {name!r:.80}")
    if name in ("combination", *RUN_COLUMNS, *RATE_COLUMNS):
        raise ValueError(f"the results have a column {name!r}, so give that parameter another name")
    # A string would be swept letter by letter, a dict by its keys, and a set in any order.
    if isinstance(values, str | bytes | Mapping | set | frozenset) or not np.iterable(values):
        raise TypeError(f"parameters[{name!r}] must be a list of values, not {values!r:.80}")
    taken = at_most(values, limit, f"a sweep has at most {MAX_COMBINATIONS:,} combinations")
    if not taken:
        raise ValueError(f"parameters[{name!r}] has no values")
    return taken


def _cell(value: object) -> object:
    """Arrays and lists become tuples, which pandas can group by."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_cell, value))
    return value


def _text(cell: object) -> str:
    if isinstance(cell, tuple):
        return f"({', '.join(map(_text, cell))})"
    return f"{cell:.6g}" if isinstance(cell, float) else str(getattr(cell, "__name__", cell))


def _told_apart(texts: list[str]) -> list[str]:
    if len(set(texts)) < len(texts):
        return [f"{text} [{index}]" for index, text in enumerate(texts)]
    return texts


def _column(values: list[Any]) -> NDArray[Any]:
    """Values as a column: typed if that changes none, or as text if pandas could not group them."""
    cells: list[Any] = list(map(_cell, values))
    kinds = set(map(type, cells))
    if kinds in ({bool}, {str}) or kinds <= {int, float}:
        column = np.array(cells)
        if all(a == b or a != a for a, b in zip(cells, column.tolist(), strict=True)):
            return column
    try:
        sorted([*set(cells) - {None}] * 2)  # Twice, so that a lone value is compared too.
    except TypeError:
        cells = _told_apart(list(map(_text, cells)))
    return np.fromiter(cells, object)


def _labels(column: NDArray[Any]) -> list[str]:
    texts = map(_text, column.tolist())
    return _told_apart([shorten(text, MAX_LABEL_LENGTH, placeholder=" …") for text in texts])


class Grid:
    """Every combination, numbered as nested loops would meet them: the last name varies fastest."""

    def __init__(self, parameters: Mapping[str, Iterable[Any]]) -> None:
        if not isinstance(parameters, Mapping):
            raise TypeError(f"parameters must be a dict of lists, not {parameters!r:.80}")
        lists: dict[str, list[Any]] = {}
        for name, values in parameters.items():
            room = MAX_COMBINATIONS // prod(map(len, lists.values()))
            lists[name] = _read_values(name, values, room)
        self.combinations = tuple(
            dict(zip(lists, c, strict=True)) for c in product(*lists.values())
        )
        self.columns = {name: _column(values) for name, values in lists.items()}
        self.labels = {name: _labels(column) for name, column in self.columns.items()}

    def places(self, combinations: Ints) -> dict[str, Ints]:
        """Which of each parameter's values these combinations have."""
        places, stride = {}, len(self.combinations)
        for name, column in self.columns.items():
            stride //= len(column)
            places[name] = combinations // stride % len(column)
        return places

    def describe(self, combination: int, names: Iterable[str]) -> str:
        places = self.places(np.array(combination))
        return ", ".join(f"{name}={self.labels[name][places[name]]}" for name in names)

    def table(self, combinations: Ints, results: Mapping[str, NDArray[Any]]) -> NDArray[np.void]:
        """A structured array: the parameters of each row's combination, then its results."""
        columns = {name: self.columns[name][at] for name, at in self.places(combinations).items()}
        columns |= {**results, "combination": combinations}
        table = np.empty(len(combinations), [(name, c.dtype) for name, c in columns.items()])
        for name, column in columns.items():
            table[name] = column
        return table
