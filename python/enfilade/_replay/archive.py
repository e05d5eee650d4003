"""The replay file: a compressed .npz of plain arrays, one of which is a JSON header."""

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from enfilade._files import PathLike, replacing
from enfilade._replay.ground import Ground, TerrainChange
from enfilade._replay.schema import (
    COLUMNS,
    CONTACTS,
    EVENT,
    LARGEST,
    LATER_SETTINGS,
    OUTCOMES,
    SCHEMAS,
    VERSIONS,
    Column,
)
from enfilade._state import Arrays
from enfilade._world.record import (
    Obstacle,
    Regions,
    WorldRecord,
    terrain_records,
    with_recorded_terrain,
)
from enfilade._world.world import World

MAX_BYTES = 4 * 2**30  # Once decompressed.

# What zipfile and NumPy raise on a damaged archive.
_DAMAGE = (
    ValueError,
    KeyError,
    TypeError,
    EOFError,
    MemoryError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TokenError,
    OSError,
    msgspec.DecodeError,
    zipfile.BadZipFile,
    zlib.error,
)


class Header(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All of a replay that is not an array or the world. Codes index the lists of names."""

    kind: Literal["battle", "dogfight"]
    teams: tuple[str, ...]
    names: tuple[str, ...]
    behaviors: tuple[str, ...]
    event_kinds: tuple[str, ...]
    seed: int
    ticks_per_second: Annotated[int, msgspec.Meta(ge=1, le=1000)]
    winner: str
    outcome: str
    state_hash: int


class _Version(msgspec.Struct):
    format: Literal["enfilade.replay"]
    version: int


class _TerrainChange(msgspec.Struct, forbid_unknown_fields=True):
    tick: Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
    replaces: bool
    terrain: list[Regions]

    def read(self) -> TerrainChange:
        world = with_recorded_terrain(World(), self.terrain, "$.later_terrain")
        return TerrainChange(self.tick, self.replaces, world.terrain)


class _Stored(_Version, forbid_unknown_fields=True, omit_defaults=True):
    header: Header
    world: WorldRecord | None
    later_obstacles: list[Obstacle] = []
    later_terrain: list[_TerrainChange] = []


Contents = tuple[Header, Ground | None, Arrays, NDArray[np.void]]


def write_replay(path: PathLike, contents: Contents) -> None:
    header, ground, arrays, events = contents
    stored = _Stored("enfilade.replay", VERSIONS[header.kind], header, None)
    if ground is not None:
        stored.world = WorldRecord.of(ground.first)
        stored.later_obstacles = WorldRecord.of(World(ground.later)).obstacles
        stored.later_terrain = [
            _TerrainChange(tick, replaces, terrain_records(terrain))
            for tick, replaces, terrain in ground.later_terrain
        ]
    members: dict[str, Any] = {"about": np.frombuffer(msgspec.json.encode(stored), np.uint8)}
    members |= arrays | {"events": events}
    if sum(array.nbytes for array in members.values()) > MAX_BYTES:
        raise ValueError("this replay is larger than the 4 GiB that a replay file may hold")
    with replacing(path) as file:
        np.savez_compressed(file, **members)


def _check_codes(name: str, codes: NDArray[Any], low: int, count: int) -> None:
    if codes.size and (codes.min() < low or codes.max() >= count):
        raise ValueError(f"{name} has a value outside {low} to {count - 1}")


def _check_numbers(name: str, numbers: NDArray[Any], low: float, high: float, nan: bool) -> None:
    if ((numbers < low) | (numbers > high)).any() or (not nan and np.isnan(numbers).any()):
        raise ValueError(f"{name} has a value outside {low:g} to {high:g}")


def _check_header(header: Header) -> None:
    if header.winner not in ("", *header.teams):
        raise ValueError(f"its winner, {header.winner!r:.80}, is not one of its teams")
    if header.outcome not in ("", *OUTCOMES):
        raise ValueError(f"its outcome, {header.outcome!r:.80}, is none of {', '.join(OUTCOMES)}")
    if not (0 <= header.seed < 2**64 and 0 <= header.state_hash < 2**64):
        raise ValueError("its seed and its state_hash must be from 0 to 2**64 - 1")
    if header.kind == "battle" and not header.names:
        raise ValueError("it is a battle without tanks")


def _check_kills(header: Header, events: NDArray[np.void]) -> None:
    """Checks that each kill follows a shot, since pictures draw a line from one to the other."""
    kinds = np.array(header.event_kinds, object)[events["kind"]]
    shots, kills = events[kinds == "fired"], events[kinds == "destroyed"]
    first_shot = np.full(len(header.names) + 1, np.inf)
    np.minimum.at(first_shot, shots["unit"], shots["tick"])
    if (first_shot[kills["other"]] > kills["tick"]).any():
        raise ValueError("a tank is destroyed by one that had not fired")


def _check_history(header: Header, ground: Ground, arrays: Arrays) -> None:
    """The tables that say how a battle changed must fit each other."""
    frames, contacts = arrays["contacts.tank"].shape
    for table in ("tanks", "orders", "changes", "bounds", "relations", "directions"):
        _check_codes(f"{table}.tick", arrays[f"{table}.tick"], 0, frames)
        if (np.diff(arrays[f"{table}.tick"]) < 0).any():
            raise ValueError(f"its {table} are out of order")
    if np.isnan(arrays["units.position"][arrays["units.alive"]]).any():
        raise ValueError("units.position has a value outside its range: NaN for a living tank")
    if len(np.unique(arrays["tanks.unit"])) != len(header.names):
        raise ValueError("one of its units has no tank")
    for table in ("platoons", "orders"):
        ends = arrays[f"{table}.route_first"] + arrays[f"{table}.route_count"]
        _check_codes(f"{table}.route_count", ends, 0, len(arrays["route.point"]) + 1)
    for name in ("platoons.team", "relations.team", "relations.other"):
        _check_codes(name, arrays[name], 0, len(header.teams))
    _check_codes("platoons.row", arrays["platoons.row"], 0, contacts // CONTACTS)
    _check_codes("changes.obstacle", arrays["changes.obstacle"], 0, len(ground))
    for box in arrays["bounds.box"]:
        World(bounds=None if np.isnan(box).all() else box)


def _migrate_battle_1(arrays: Arrays) -> Arrays:
    """From version 1, in which nothing changed and a platoon's tanks were all alike."""
    platoon = arrays["units.platoon"]
    shared = (name for name in arrays if name.startswith(("platoons.tank.", "platoons.skill.")))
    return arrays | {
        **{name.replace("platoons", "tanks"): arrays[name][platoon] for name in shared},
        "platoons.team": arrays["units.team"][arrays["platoons.first"]],
        "platoons.row": np.arange(len(arrays["platoons.first"]), dtype=np.int32),
        "tanks.unit": np.arange(len(platoon), dtype=np.int32),
        "tanks.platoon": platoon,
    }


def _add_later_columns(arrays: Arrays, columns: dict[str, Column]) -> None:
    """Fills in those that an older file lacks. A whole table that it lacks has no rows."""
    frames = len(arrays["units.position"])
    rows = {name.split(".")[0]: own.shape[columns[name].by_tick] for name, own in arrays.items()}
    for name, column in columns.items():
        if name not in arrays:
            shape = *(frames,) * column.by_tick, rows.get(name.split(".")[0], 0), *column.shape
            arrays[name] = np.full(shape, column.before, column.dtype)


def _check(
    header: Header, fields: dict[str, Column], arrays: Arrays, events: NDArray[np.void]
) -> None:
    frames = len(arrays["units.position"])
    if frames == 0 or events.dtype != EVENT or events.ndim != 1:
        raise ValueError("it has no frames, or its events are not a table of events")
    rows = {"match": 1, "units": len(header.names)}
    for name, field in fields.items():
        array = arrays[name]
        time = (frames,) * field.by_tick
        count = rows.setdefault(name.split(".")[0], (*array.shape, 0, 0)[len(time)])
        if array.dtype != field.dtype or array.shape != (*time, count, *field.shape):
            raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, which does not fit")
    for name, field in fields.items():
        if field.indexes in rows:
            _check_codes(name, arrays[name], int(field.low), rows[field.indexes])
        else:
            _check_numbers(name, arrays[name], field.low, field.high, field.may_be_nan)
    _check_codes("units.team", arrays["units.team"], -1, len(header.teams))
    _check_codes("units.behavior", arrays["units.behavior"], 0, len(header.behaviors))
    _check_codes("an event's kind", events["kind"], 0, len(header.event_kinds))
    _check_codes("an event's tick", events["tick"], 0, frames)
    for column in ("unit", "other"):
        _check_codes(f"an event's {column}", events[column], -1, rows["units"])
    for column in ("x", "y", "z", "value"):
        _check_numbers(f"an event's {column}", events[column], -LARGEST, LARGEST, nan=True)
    if (np.diff(events["tick"]) < 0).any():
        raise ValueError("its events are out of order")
    _check_header(header)
    if header.kind == "battle":
        _check_kills(header, events)


def _read_archive(archive: zipfile.ZipFile) -> Contents:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ValueError("it holds more than the limit of 4 GiB")

    def read(name: str) -> NDArray[Any]:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    about = read("about").tobytes()
    version = msgspec.json.decode(about, type=_Version).version
    if not 1 <= version <= (latest := max(VERSIONS.values())):
        raise ValueError(f"it has format version {version}, and this enfilade reads 1 to {latest}")
    stored = msgspec.json.decode(about, type=_Stored)
    header = stored.header
    if (stored.world is None) != (header.kind == "dogfight"):
        raise ValueError("a battle has a world, and a dogfight has none")
    if (header.kind, version) not in SCHEMAS:
        raise ValueError(f"it has format version {version}, which no {header.kind} has")
    columns, members = COLUMNS[header.kind], archive.namelist()
    later = [name for name in LATER_SETTINGS if name in columns and f"{name}.npy" in members]
    fields = SCHEMAS[header.kind, version] | {name: columns[name] for name in later}
    arrays = {name: read(name) for name in fields}
    events = read("events")
    _check(header, fields, arrays, events)
    arrays = _migrate_battle_1(arrays) if (header.kind, version) == ("battle", 1) else arrays
    _add_later_columns(arrays, columns)
    if stored.world is None:
        if not arrays["rocks.orientation"].any(axis=1).all():
            raise ValueError("a rock's orientation is all zero")
        return header, None, arrays, events
    added = WorldRecord(obstacles=stored.later_obstacles).to_world().obstacles
    later_terrain = tuple(change.read() for change in stored.later_terrain)
    ground = Ground(stored.world.to_world(), added, later_terrain)
    _check_history(header, ground, arrays)
    return header, ground, arrays, events


def read_replay(path: PathLike) -> Contents:
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read_archive(archive)
        except _DAMAGE as error:
            raise ValueError(f"{path} is not a replay that can be opened: {error}") from error
