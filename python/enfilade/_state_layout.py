"""The core's field tables, which describe the state of each simulator."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from enfilade import _core


class Field(NamedTuple):
    number: int
    table: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]  # Of one row.
    labels: tuple[str, ...]
    default: tuple[float, ...]  # Its first values, if they are not 0 or none.
    offset: int  # In bytes, within a row.
    is_setting: bool
    is_recorded: bool
    indexes: str | None
    low: float
    high: float  # For an index, this depends on the table instead.
    may_be_nan: bool
    # The rest are for the settings that users give.
    expected: str  # Completes "<name> must be ...".
    length_power: int  # It scales with this power of the unit of length.
    since: int  # The scenario format that brought it, or 0 if every file has it.
    before: float  # Its value in files that lack it.


class Layout(NamedTuple):
    fields: dict[str, Field]
    event_kinds: tuple[str, ...]
    tables: tuple[str, ...]


@cache
def layout_of(kind: str) -> Layout:
    rows, event_kinds = _core.describe_simulator(kind)
    fields = {}
    for number, (table, name, dtype, width, labels, default, *rest) in enumerate(rows):
        shape, default = (width,) * (width > 1), tuple(np.frombuffer(default).tolist())
        fields[f"{table}.{name}"] = Field(
            number, table, dtype, shape, tuple(labels), default, *rest
        )
    tables = tuple(dict.fromkeys(field.table for field in fields.values()))
    return Layout(fields, tuple(event_kinds), tables)


@cache
def ship_field(name: str) -> str:
    """A dogfight's field, where "units" may stand for any table with a row for each ship."""
    table, _, field = name.partition(".")
    tables = ("units", "roster", "pilots", "bodies") if table == "units" else (table,)
    return next(
        own for own in (f"{t}.{field}" for t in tables) if own in layout_of("dogfight").fields
    )
