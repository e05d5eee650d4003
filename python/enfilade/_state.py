"""A simulator's state in the core, as named arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._world.paths import path_map
from enfilade._world.world import World, native

# Keys are "table.field", such as "units.position".
Arrays: TypeAlias = dict[str, NDArray[Any]]

MAX_RECORDED_BYTES = 2**30

# ef_event, as the core logs it.
RAW_EVENT = np.dtype(
    [(name, np.int32) for name in ("tick", "kind", "unit", "other")]
    + [(name, np.float64) for name in ("x", "y", "z", "value")]
)


class Field(NamedTuple):
    number: int
    table: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]  # Of one row.
    is_setting: bool
    is_recorded: bool
    labels: tuple[str, ...]
    indexes: str | None
    low: float
    high: float  # For an index, this depends on the table instead.
    may_be_nan: bool


class Layout(NamedTuple):
    fields: dict[str, Field]
    event_kinds: tuple[str, ...]

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(field.table for field in self.fields.values()))


@cache
def layout_of(kind: str) -> Layout:
    rows, event_kinds = _core.describe_simulator(kind)
    fields = {
        f"{table}.{name}": Field(
            number, table, dtype, (width,) * (width > 1), bool(setting), bool(recorded), *rest
        )
        for number, (table, name, dtype, width, setting, recorded, *rest) in enumerate(rows)
    }
    return Layout(fields, event_kinds)


@dataclass(frozen=True)
class Setup:
    """What never changes in a simulation, apart from the settings in its tables."""

    kind: str
    counts: Mapping[str, int]  # The rows of each table but "match".
    teams: tuple[str, ...]
    names: tuple[str, ...]  # Of the units.
    world: World | None = None
    path_radii: tuple[float, ...] = ()  # One for each platoon.
    extras: Mapping[str, Any] = field(default_factory=dict)  # The simulator's own; it must pickle.

    def terrain(self) -> tuple[object, ...]:
        if self.world is None:
            return ()
        maps = {radius: path_map(self.world, radius) for radius in set(self.path_radii)}
        return native(self.world), *(maps[radius] for radius in self.path_radii)

    def shape_of(self, field: Field) -> tuple[int, ...]:
        return (1 if field.table == "match" else self.counts[field.table], *field.shape)


class State:
    """A simulation in the core. Fields that `values` leaves out begin as 0, NaN or −1."""

    def __init__(self, setup: Setup, values: Mapping[str, ArrayLike]) -> None:
        self.setup = setup
        self.layout = layout_of(setup.kind)
        self._earlier_events = np.empty(0, RAW_EVENT)
        counts = tuple(setup.counts.get(table, 1) for table in self.layout.tables)
        self.native = _core.create_simulation(
            setup.kind, counts, self._dense(values), setup.terrain()
        )

    def _dense(self, values: Mapping[str, ArrayLike]) -> dict[int, bytes]:
        dense = {}
        for name, value in values.items():
            field = self.layout.fields[name]
            array = np.empty(self.setup.shape_of(field), field.dtype)
            if array.size:
                array[...] = value
            dense[field.number] = array.tobytes()
        return dense

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A read-only copy, which later steps leave unchanged."""
        field = self.layout.fields[name]
        dense = _core.read_field(self.native, field.number)
        return np.frombuffer(dense, field.dtype).reshape(self.setup.shape_of(field))

    def write_controls(self, values: Mapping[str, ArrayLike]) -> None:
        _core.write_controls(self.native, self._dense(values))

    def raw_events(self) -> NDArray[np.void]:
        logged = np.frombuffer(_core.read_events(self.native), RAW_EVENT)
        return np.concatenate([self._earlier_events, logged])

    def record(self) -> Arrays:
        """Runs to the end. Gives the settings, and each recorded field tick by tick."""
        fields = self.layout.fields
        frame = np.dtype(
            [(name, f.dtype, self.setup.shape_of(f)) for name, f in fields.items() if f.is_recorded]
        )
        recorded = _core.advance(self.native, MAX_RECORDED_BYTES // frame.itemsize, True)
        if not self["match.outcome"][0]:
            raise ValueError(
                "this fight's replay would pass the limit of 1 GiB; lower the time limit, "
                "or use run_many or start, which keep no replay"
            )
        frames = np.frombuffer(recorded, frame)
        settings = {name: self[name] for name, field in fields.items() if field.is_setting}
        return settings | {name: frames[name].copy() for name in frame.names or ()}

    def __reduce__(self) -> tuple[object, ...]:
        values = {name: self[name] for name in self.layout.fields}
        return self._restore, (self.setup, values, self.raw_events())

    @classmethod
    def _restore(cls, setup: Setup, values: Arrays, events: NDArray[np.void]) -> Self:
        state = cls(setup, values)
        state._earlier_events = np.asarray(events, RAW_EVENT)
        return state
