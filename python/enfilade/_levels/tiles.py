"""Tiles, and the numbers by which a layer's cells refer to them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from enfilade._levels.geometry import Affine, Geometry
from enfilade._levels.labels import Labels, fold

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TURN_60, TURN_120 = FLIP_DIAGONAL, 1 << 28  # On a hexagonal map.
TILE_NUMBER = (1 << 28) - 1


class RenderOptions(NamedTuple):
    """How a tileset's images are laid on a map."""

    offset: tuple[float, float] = (0, 0)
    anchor: tuple[float, float] | None = None
    fits_grid: bool = False
    keeps_aspect: bool = False


class Collider(NamedTuple):
    labels: tuple[Labels, ...]  # Its own, then those of the group that holds a tile's shapes.
    geometry: Geometry  # In the pixels of the tile's image.


@dataclass(frozen=True, slots=True, eq=False)
class Tile:
    size: tuple[float, float]
    rendering: RenderOptions
    labels: Labels
    class_: str = ""
    colliders: tuple[Collider, ...] = ()
    is_missing: bool = False  # The map still uses it, but its tileset no longer has it.
    own_properties: dict[str, Any] = field(default_factory=dict)

    def without_class_defaults(self) -> Self:
        return replace(self, labels=replace(self.labels, properties=self.own_properties))

    def frame(self, gid: int, size: tuple[float, float], *, hexagonal: bool = False) -> Affine:
        """From its image to a box of `size` at the origin, with the flips in `gid`."""
        width, height = size
        x_scale, y_scale = width / self.size[0], height / self.size[1]
        if self.rendering.keeps_aspect:
            x_scale = y_scale = min(x_scale, y_scale)
        x = width / 2 + self.rendering.offset[0] * x_scale
        y = height / 2 + self.rendering.offset[1] * y_scale
        flip = Affine.scaling(-1 if gid & FLIP_X else 1, -1 if gid & FLIP_Y else 1)
        if hexagonal:
            flip = Affine.rotation(60 * bool(gid & TURN_60) + 120 * bool(gid & TURN_120)) @ flip
        elif gid & FLIP_DIAGONAL:  # The bottom left corner stays where it is.
            flip @= Affine(0, 1, 1, 0)
            x, y = x + (height - width) / 2, y + (height - width) / 2
        centered = Affine.translation(-self.size[0] / 2, -self.size[1] / 2)
        return Affine.translation(x, y) @ flip @ Affine.scaling(x_scale, y_scale) @ centered


MISSING = Tile((1, 1), RenderOptions(), Labels("tiles"), is_missing=True)


class Tileset(NamedTuple):
    name: str
    described: dict[int, Tile]
    plain: Tile  # Stands for each tile of a sheet that the file says nothing about.
    sheet_size: int

    def has(self, number: int) -> bool:
        return number in self.described or number < self.sheet_size


class Palette:
    """The tilesets of a map or a template, under their ranges of gids."""

    def __init__(self, tilesets: Iterable[tuple[int, Tileset]] = ()) -> None:
        self._tilesets = dict(tilesets)
        self._firsts = sorted(self._tilesets)

    def labels(self) -> Iterator[Labels]:
        """The labels of every tile and collision shape, whether the map uses it or not."""
        for tileset in {id(tileset): tileset for tileset in self._tilesets.values()}.values():
            for tile in tileset.described.values():
                yield tile.labels
                for collider in tile.colliders:
                    yield from collider.labels

    def find(self, gid: int) -> tuple[Tile, str]:
        """A tile, and the key by which `blocks` can name it even if it has no name."""
        number = gid & TILE_NUMBER
        if index := bisect_right(self._firsts, number):
            first = self._firsts[index - 1]
            tileset, own = self._tilesets[first], number - first
            if tileset.has(own):
                return tileset.described.get(own, tileset.plain), f"{tileset.name}:{own}"
        return MISSING, f"tile {number}"

    def has_key(self, key: str) -> bool:
        """Whether `find` can give this key, once it is folded."""
        _, colon, number = key.rpartition(":")
        if not (colon and number.isdecimal() and len(number) < 10):
            return False
        return any(
            fold(f"{tileset.name}:{int(number)}") == key and tileset.has(int(number))
            for tileset in self._tilesets.values()
        )
