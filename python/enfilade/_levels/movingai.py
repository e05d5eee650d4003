"""The grid maps of the Moving AI Lab's benchmarks."""

import re
from functools import partial

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.labels import Labels
from enfilade._levels.level import Level
from enfilade._levels.limits import MAX_GRID_CELLS, check_coordinates, check_limit
from enfilade._levels.rules import Rules, counted
from enfilade._world.shapes import Blocks, Shapes, grid_boxes, spell_flags
from enfilade._world.world import World

TERRAIN = {
    "ground": (b".G", Blocks.NONE),
    "swamp": (b"S", Blocks.NONE),
    "water": (b"W", Blocks.MOVEMENT),
    "tree": (b"T", Blocks.ALL),
    "wall": (b"@O", Blocks.ALL),
}
SYMBOLS = b"".join(symbols for symbols, _ in TERRAIN.values())
HEADER_LINE = re.compile(r"(type)\s+(\S+)|(height|width)\s+0*([1-9][0-9]{0,17})", re.IGNORECASE)


def read_moving_ai(text: str, rules: Rules, scale: float) -> Level:
    cells = _read_cells(text)
    check_coordinates(np.multiply(cells.shape, scale))
    flags, sources = _paint(cells, rules, keeps_defaults=True)
    world = World.from_grid(flags, cell_size=scale, blocks=flags)
    return Level(world, _sources=sources, _select=partial(_select, cells, scale))


def _select(cells: NDArray[np.uint8], scale: float, rules: Rules) -> list[Shapes]:
    return [grid_boxes(_paint(cells, rules, keeps_defaults=False)[0], cell_size=scale)]


def _paint(
    cells: NDArray[np.uint8], rules: Rules, *, keeps_defaults: bool
) -> tuple[NDArray[np.uint8], tuple[str, ...]]:
    """What each cell stops, and a line about each terrain that the map has."""
    flags = np.zeros(cells.shape, np.uint8)
    sources = {}
    for name, (symbols, default) in TERRAIN.items():
        chosen = (cells == symbols[0]) | (cells == symbols[-1])
        if count := int(np.count_nonzero(chosen)):
            blocks = rules.table.get(name, default if keeps_defaults else Blocks.NONE)
            flags[chosen] = blocks
            sources[name] = f"{name}: {counted(count, 'cell')} ({spell_flags(blocks)})"
    rules.bind([Labels("terrain", tuple(sources))])
    return flags, tuple(sources.values())


class _Lines:
    """The lines that are not blank, one at a time."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = re.finditer(r"\S[^\r\n]*", text)
        self._start = 0

    def next(self) -> str:
        """The next line, which is empty at the end of the file."""
        match = next(self._matches, None)
        self._start = match.start() if match else len(self._text)
        return match[0].rstrip() if match else ""

    def error(self, message: str) -> ValueError:
        breaks = max(self._text.count(end, 0, self._start) for end in "\r\n")
        return ValueError(f"line {breaks + 1}: {message}")


def _read_size(lines: _Lines) -> tuple[int, int]:
    header: dict[str, str] = {}
    while (line := lines.next()).lower() != "map":
        match = HEADER_LINE.fullmatch(line)
        if not match or (key := (match[1] or match[3]).lower()) in header:
            found = f"{line!r:.40}" if line else "the end of the file"
            raise lines.error(
                "a Moving AI map begins with the lines 'type octile', 'height N', 'width N' and "
                f"'map', with N at least 1; found {found}"
            )
        header[key] = match[2] or match[4]
    if not {"height", "width"} <= header.keys():
        raise lines.error("'height N' and 'width N' must come before 'map'")
    if header.get("type", "octile").lower() != "octile":
        raise ValueError(f"the type must be octile, not {header['type']!r:.40}")
    return int(header["height"]), int(header["width"])


def _read_cells(text: str) -> NDArray[np.uint8]:
    lines = _Lines(text)
    height, width = _read_size(lines)
    check_limit(height * width, MAX_GRID_CELLS, f"cells ({width:,} × {height:,})")
    cells = bytearray()
    for y in range(height):
        line = lines.next()
        if not line:
            raise lines.error(f"the file ends after {y:,} of its {height:,} rows")
        row = line.encode("ascii", "replace").upper()
        if unknown := row.translate(None, SYMBOLS):
            x = row.index(unknown[:1])
            raise lines.error(
                f"{line[x]!r} in column {x + 1} is no terrain; "
                f"expected one of {' '.join(SYMBOLS.decode())}"
            )
        if len(row) != width:
            raise lines.error(f"the row has {len(row):,} cells, but the width is {width:,}")
        cells += row
    if lines.next():
        raise lines.error(f"there are more rows than the height of {height:,}")
    return np.frombuffer(cells, np.uint8).reshape(height, width)
