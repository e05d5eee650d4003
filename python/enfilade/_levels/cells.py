"""The numbers of the tiles in a tile layer, in each of Tiled's encodings."""

import base64
import re
import reprlib
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.document import Chunk
from enfilade._levels.limits import MAX_GRID_CELLS, check_limit, error_context
from enfilade._levels.node import Node
from enfilade._world.shapes import MAX_COORDINATE

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_GID = 2**32 - 1
WINDOW_BITS = {"zlib": zlib.MAX_WBITS, "gzip": zlib.MAX_WBITS + 16}
CSV_FAULT = re.compile(r"[^\d,\s]|\d(?:\d{10}|\s+\d)|,\s*,|\A\s*,", re.ASCII)


def count_cells(layer: Node) -> int:
    """How many cells a layer declares, without decoding them."""
    count = sum(part.integer("width") * part.integer("height") for part in _parts(layer))
    check_limit(count, MAX_GRID_CELLS, "cells in one layer")
    return count


def read_chunks(layer: Node, *, infinite: bool) -> list[Chunk]:
    left, top = (int(layer.number(key, 0)) for key in "xy")  # Old maps move a layer by cells.
    if "chunks" not in layer:
        data = layer.get("data", "")
        is_blank = not (data.strip() if isinstance(data, str) else data)
        return [] if infinite and is_blank else [Chunk(left, top, _decode(layer, layer))]
    chunks = []
    for chunk in _parts(layer):
        x, y = (chunk.integer(key, least=-MAX_COORDINATE) for key in "xy")
        with error_context(f"chunk at ({x}, {y})"):
            chunks.append(Chunk(left + x, top + y, _decode(chunk, layer)))
    return _joined(chunks) if chunks else []


def _parts(layer: Node) -> list[Node]:
    return layer.children("chunks") if "chunks" in layer else [layer]


def _joined(chunks: list[Chunk]) -> list[Chunk]:
    """All as one chunk, so that walls merge across their seams, unless it is mostly empty."""
    left, top = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
    width = int(max(chunk.x + chunk.gids.shape[1] for chunk in chunks) - left)
    height = int(max(chunk.y + chunk.gids.shape[0] for chunk in chunks) - top)
    if width * height > min(8 * sum(chunk.gids.size for chunk in chunks), MAX_GRID_CELLS):
        return chunks
    whole = np.zeros((height, width), np.uint32)
    for x, y, gids in chunks:
        whole[int(y - top) :, int(x - left) :][: gids.shape[0], : gids.shape[1]] = gids
    return [Chunk(left, top, whole)]


def _decode(part: Node, layer: Node) -> NDArray[np.uint32]:
    width, height = part.integer("width", least=1), part.integer("height", least=1)
    data = part.get("data")
    if isinstance(data, list):
        gids = from_list(data)
    elif not isinstance(data, str):
        raise part.invalid("data", "a list of tile numbers, or text")
    elif layer.choice("encoding", ("csv", "base64"), "csv") == "csv":
        gids = _from_csv(data)
    else:
        compression = layer.choice("compression", ("", *WINDOW_BITS, "zstd"), "")
        gids = _from_base64(data, compression, width * height)
    return as_rows(gids, width, height)


def as_rows(gids: NDArray[np.uint32], width: int, height: int) -> NDArray[np.uint32]:
    if len(gids) != width * height:
        raise ValueError(
            f"there are {len(gids):,} cells, but {width:,} × {height:,} needs {width * height:,}"
        )
    return gids.reshape(height, width)


def _bad_cell(index: int, value: object) -> ValueError:
    return ValueError(f"value {index + 1:,} of the data is no tile number: {reprlib.repr(value)}")


def from_list(data: list[Any]) -> NDArray[np.uint32]:
    if set(map(type, data)) <= {int, float}:
        numbers = np.array(data)  # Of objects, if one is too large for any type.
        if numbers.dtype != object and ((numbers >= 0) & (numbers <= MAX_GID)).all():
            gids = numbers.astype(np.uint32)
            if (gids == numbers).all():
                return gids
    raise next(
        _bad_cell(index, value)
        for index, value in enumerate(data)
        if type(value) not in (int, float) or not 0 <= value <= MAX_GID or value % 1
    )


def _from_csv(text: str) -> NDArray[np.uint32]:
    if fault := CSV_FAULT.search(text):
        start = text.rfind(",", 0, fault.end() - 1) + 1
        value = text[start : start + 80].partition(",")[0].strip()
        raise _bad_cell(text.count(",", 0, start), value)
    gids = np.fromstring(text.strip().removesuffix(","), np.int64, sep=",")
    if (too_large := np.flatnonzero(gids > MAX_GID)).size:
        raise _bad_cell(int(too_large[0]), int(gids[too_large[0]]))
    return gids.astype(np.uint32)


def _from_base64(text: str, compression: str, count: int) -> NDArray[np.uint32]:
    try:
        content = base64.b64decode(re.sub(r"\s+", "", text), validate=True)
    except ValueError as error:
        raise ValueError(f"the data is not base64 ({error})") from None
    if compression:
        content = _decompress(content, compression, count)
    if len(content) % 4:
        raise ValueError(f"the data has {len(content):,} bytes, but each cell takes 4")
    return np.frombuffer(content, "<u4")


def _decompress(content: bytes, compression: str, count: int) -> bytes:
    """Stops just past the size that the layer declares, whatever the stream would grow to."""
    bits = WINDOW_BITS.get(compression)
    stream = zlib.decompressobj(bits) if bits else zstd.ZstdDecompressor()
    try:
        cells = stream.decompress(content, 4 * count + 1)
    except (zlib.error, zstd.ZstdError) as error:
        raise ValueError(f"the {compression} data is damaged ({error})") from None
    if len(cells) > 4 * count:
        raise ValueError(f"the {compression} data holds more than the {count:,} cells declared")
    if not stream.eof:
        raise ValueError(f"the {compression} data is truncated")
    return cells
