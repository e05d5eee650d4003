"""A reader and a writer of saved games, made from docs/reference/saves.md alone."""

import struct
import zlib
from dataclasses import dataclass

import numpy as np

MAGIC = b"\x89ENF\r\n\x1a\n"
HEADER = struct.Struct("<8sIIQQ")
COLUMN = struct.Struct("<cBHI")


@dataclass
class Column:
    type: str
    is_persistent: bool
    values: np.ndarray  # Of shape (rows, width).


def text(*strings, is_persistent=True):
    encoded = b"".join(string.encode() + b"\0" for string in strings)
    return Column("s", is_persistent, np.frombuffer(encoded, "B")[:, None])


def strings_of(column):
    return column.values.tobytes().decode().split("\0")[:-1]


def unpack(saved):
    """Returns the columns by name, and the digest of the plans."""
    magic, version, count, size, digest = HEADER.unpack_from(saved)
    assert (magic, version, size) == (MAGIC, 1, len(saved))
    assert zlib.crc32(saved[:-4]) == int.from_bytes(saved[-4:], "little")
    columns, at = {}, HEADER.size
    for _ in range(count):
        letter, is_persistent, width, rows = COLUMN.unpack_from(saved, at)
        end = saved.index(b"\0", at + COLUMN.size)
        values = np.frombuffer(
            saved, "<" + letter.decode().replace("s", "B"), rows * width, end + 1
        )
        name = saved[at + COLUMN.size : end].decode()
        columns[name] = Column(
            letter.decode(), bool(is_persistent), values.reshape(rows, width).copy()
        )
        at = end + 1 + values.nbytes
    assert at == size - 4
    return columns, digest


def pack(columns, digest, version=1):
    """`columns` is a dictionary, or pairs."""
    pairs = list(columns.items() if isinstance(columns, dict) else columns)
    body = b"".join(
        COLUMN.pack(column.type.encode(), column.is_persistent, *column.values.shape[::-1])
        + name.encode()
        + b"\0"
        + column.values.tobytes()
        for name, column in pairs
    )
    saved = HEADER.pack(MAGIC, version, len(pairs), HEADER.size + len(body) + 4, digest) + body
    return saved + zlib.crc32(saved).to_bytes(4, "little")


def from_another_release(saved):
    """The same game with other plans, which no release has."""
    columns, digest = unpack(saved)
    kept = {name: column for name, column in columns.items() if column.is_persistent}
    return pack(kept | {"daydreams.until": Column("d", False, np.ones((3, 2)))}, digest ^ 1)
