"""A level as its editor describes it, in any format, before it is decided what blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.geometry import Affine, Geometry
from enfilade._levels.grid import Grid
from enfilade._levels.labels import Labels
from enfilade._levels.tiles import Palette, Tile
from enfilade._results import Floats
from enfilade._world.shapes import Bounds


class Chunk(NamedTuple):
    """A rectangle of cells, ``gids[row, column]``, whose first is cell (x, y) of the layer."""

    x: float
    y: float
    gids: NDArray[np.uint32]

    def cells(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Floats:
        return np.column_stack([columns + self.x, rows + self.y]).astype(float)


class MapObject(NamedTuple):
    """An object of a layer."""

    id: int
    name: str
    class_: str
    labels: Labels
    properties: dict[str, Any]  # Those of its labels, and those that it inherits from its tile.
    geometry: Geometry  # In the world. For a tile object, the rectangle of the image.
    heading: float = 0.0
    tile: Tile | None = None
    tile_key: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Layer:
    name: str
    labels: tuple[Labels, ...]  # Its own, then those of the groups round it.
    frame: Affine  # From its pixels to the world: offsets and the scale.
    grid: Grid
    palette: Palette
    chunks: Sequence[Chunk] = ()
    objects: Sequence[MapObject] = ()
    is_top_down: bool = False  # Its objects are drawn in order of y, and not as they are listed.


class Document(NamedTuple):
    layers: list[Layer]
    bounds: Bounds | None
    samples: Floats  # Points spread over the ground, to tell how much of it is solid.
    cell_count: float  # Of a tile layer that has no gaps.
    # The labels of its layers and its project, so that one `blocks` serves all of a game's maps.
    defined: list[Labels]
    advice: str = ""  # What else might be why nothing blocks.

    def labels(self) -> Iterator[Labels]:
        """All that a key of `blocks` may match."""
        yield from self.defined
        for palette in self.palettes():
            yield from palette.labels()
        tiles: dict[Tile, None] = {}  # A template's tileset need not be one of the map's.
        for layer in self.layers:
            yield from dict.fromkeys(obj.labels for obj in layer.objects)
            tiles |= dict.fromkeys(obj.tile for obj in layer.objects if obj.tile)
        for tile in tiles:
            yield tile.labels
            yield from (labels for collider in tile.colliders for labels in collider.labels)

    def has_tile(self, key: str) -> bool:
        return any(palette.has_key(key) for palette in self.palettes())

    def palettes(self) -> list[Palette]:
        return list(dict.fromkeys(layer.palette for layer in self.layers))
