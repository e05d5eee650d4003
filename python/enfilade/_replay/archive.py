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
from enfilade._replay.schema import COLUMNS, EVENT, LARGEST, OUTCOMES
from enfilade._state import Arrays
from enfilade._world.record import WorldRecord
from enfilade._world.world import World

VERSION = 1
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


class _Stored(_Version, forbid_unknown_fields=True):
    header: Header
    world: WorldRecord | None


Contents = tuple[Header, World | None, Arrays, NDArray[np.void]]


def write_replay(path: PathLike, contents: Contents) -> None:
    header, world, arrays, events = contents
    stored = _Stored("enfilade.replay", VERSION, header, WorldRecord.of(world) if world else None)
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
    if header.outcome not in OUTCOMES:
        raise ValueError(f"its outcome, {header.outcome!r:.80}, is none of {', '.join(OUTCOMES)}")
    if not (0 <= header.seed < 2**64 and 0 <= header.state_hash < 2**64):
        raise ValueError("its seed and its state_hash must be from 0 to 2**64 - 1")
    if header.kind == "battle" and not header.names:
        raise ValueError("it is a battle without tanks")


def _check_kills(header: Header, events: NDArray[np.void]) -> None:
    """Pictures trace each kill in a battle back to its shot."""
    kinds = np.array(header.event_kinds, object)[events["kind"]]
    shots, kills = events[kinds == "fired"], events[kinds == "destroyed"]
    first_shot = np.full(len(header.names) + 1, np.inf)
    np.minimum.at(first_shot, shots["unit"], shots["tick"])
    if (first_shot[kills["other"]] > kills["tick"]).any():
        raise ValueError("a tank is destroyed by one that had not fired")


def _check(header: Header, arrays: Arrays, events: NDArray[np.void]) -> None:
    frames = len(arrays["units.position"])
    if frames == 0 or events.dtype != EVENT or events.ndim != 1:
        raise ValueError("it has no frames, or its events are not a table of events")
    rows = {"match": 1, "units": len(header.names)}
    fields = COLUMNS[header.kind]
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
    if version != VERSION:
        raise ValueError(f"it has format version {version}, and this enfilade reads {VERSION}")
    stored = msgspec.json.decode(about, type=_Stored)
    if (stored.world is None) != (stored.header.kind == "dogfight"):
        raise ValueError("a battle has a world, and a dogfight has none")
    arrays = {name: read(name) for name in COLUMNS[stored.header.kind]}
    events = read("events")
    _check(stored.header, arrays, events)
    return stored.header, stored.world.to_world() if stored.world else None, arrays, events


def read_replay(path: PathLike) -> Contents:
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read_archive(archive)
        except _DAMAGE as error:
            raise ValueError(f"{path} is not a replay that can be opened: {error}") from error
