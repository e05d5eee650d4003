"""A simulator's state in the core, as named arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._state_layout import Layout, layout_of
from enfilade._world.world import World, native

# Keys are "table.field", such as "units.position".
Arrays: TypeAlias = dict[str, NDArray[Any]]
Counts: TypeAlias = Mapping[str, int]

# ef_event, as the core logs it.
RAW_EVENT = np.dtype(
    [(name, np.int32) for name in ("tick", "kind", "unit", "other")]
    + [(name, np.float64) for name in ("x", "y", "z", "value", "time")]
)


@dataclass(frozen=True)
class Setup:
    """What no step changes in a simulation, apart from the settings in its tables."""

    kind: str
    teams: tuple[str, ...]
    names: tuple[str, ...]  # Of the units.
    world: World | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)  # The simulator's own; it must pickle.


def encode_name(name: str) -> bytes:
    """A name as UTF-8. The core refuses a lone surrogate, which no file could hold."""
    return name.encode(errors="surrogatepass")


def encode_teams(teams: Iterable[str]) -> bytes:
    return encode_name("".join(f"{team}\0" for team in teams))


def describe(fight: object) -> tuple[str, tuple[str, ...]]:
    """The kind and the teams of a fight in the core."""
    kind, text, _ = _core.describe_fight(fight)
    return kind, tuple(text.decode().split("\0")[:-1])


def _dense(layout: Layout, counts: Counts, values: Mapping[str, ArrayLike]) -> dict[int, bytes]:
    dense = {}
    for name, value in values.items():
        field = layout.fields[name]
        array = np.empty((counts[field.table], *field.shape), field.dtype)
        if array.size:
            array[...] = value
        dense[field.number] = array.tobytes()
    return dense


class State:
    """A simulation in the core."""

    def __init__(self, setup: Setup, simulation: object) -> None:
        self.setup = setup
        self.layout = layout_of(setup.kind)
        self.native = simulation

    @classmethod
    def from_values(
        cls, setup: Setup, counts: Counts, values: Mapping[str, ArrayLike], events: bytes = b""
    ) -> Self:
        """Tables that `counts` leaves out have one row, and fields left out their first values."""
        layout = layout_of(setup.kind)
        counts = dict.fromkeys(layout.tables, 1) | dict(counts)
        rows = tuple(counts[table] for table in layout.tables)
        dense = _dense(layout, counts, values)
        world, teams = setup.world and native(setup.world), encode_teams(setup.teams)
        return cls(setup, _core.restore_fight(setup.kind, rows, dense, world, teams, events))

    @classmethod
    def of_tanks(cls, fight: object, world: World) -> Self:
        """For a battle or a brain that the core has set up or loaded."""
        kind, teams = describe(fight)
        roster = cls(Setup(kind, teams, ()), fight)["roster.team"].tolist()
        names = tuple(f"{teams[team]} {tank}" for tank, team in enumerate(roster))
        return cls(Setup(kind, teams, names, world), fight)

    @property
    def counts(self) -> Counts:
        """The rows of each table."""
        return dict(zip(self.layout.tables, _core.count_rows(self.native), strict=True))

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A read-only copy, which later steps leave unchanged."""
        field = self.layout.fields[name]
        dense = _core.read_field(self.native, field.number)
        return np.frombuffer(dense, field.dtype).reshape(-1, *field.shape)

    def write_controls(self, values: Mapping[str, ArrayLike]) -> None:
        _core.write_controls(self.native, _dense(self.layout, self.counts, values))

    def raw_events(self, after: float = -inf) -> NDArray[np.void]:
        return np.frombuffer(_core.read_events(self.native, after), RAW_EVENT)

    def copy(self) -> Self:
        return type(self)(self.setup, _core.copy_fight(self.native))

    def __reduce__(self) -> tuple[object, ...]:
        values = {name: self[name] for name in self.layout.fields}
        return self._restore, (self.setup, values, self.raw_events())

    @classmethod
    def _restore(cls, setup: Setup, values: Arrays, events: NDArray[np.void]) -> Self:
        counts = {name.partition(".")[0]: len(array) for name, array in values.items()}
        return cls.from_values(setup, counts, values, np.asarray(events, RAW_EVENT).tobytes())
