"""Tilesets and templates, whether in the map or in files of their own."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from enfilade._files import read_text
from enfilade._levels.figures import Affine, Figure, read_figure, with_points_read
from enfilade._levels.limits import MAX_FILE_BYTES, Budget, place
from enfilade._levels.node import Node
from enfilade._levels.rules import COLLIDERS, Labels
from enfilade._levels.syntax import parse

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILE_NUMBER = (1 << 28) - 1  # The fourth flag turns hexagons only.
SHAPE_KEYS = {"ellipse", "capsule", "point", "polygon", "polyline", "text"}

# Where a tile object's (x, y) lies, as fractions of its size.
ANCHORS = {
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}


class Drawing(NamedTuple):
    """How a tileset's images are laid on a map."""

    offset: tuple[float, float]
    anchor: tuple[float, float] | None
    fits_grid: bool
    keeps_aspect: bool


@dataclass(frozen=True, slots=True, eq=False)
class Tile:
    size: tuple[float, float]
    drawing: Drawing
    labels: Labels
    class_: str = ""
    colliders: tuple[tuple[Labels, Figure], ...] = ()  # In the pixels of its image.

    def frame(self, gid: int, size: tuple[float, float]) -> Affine:
        """From its image to a box of `size` at the origin, with the flips in `gid`."""
        width, height = size
        x_scale, y_scale = width / self.size[0], height / self.size[1]
        if self.drawing.keeps_aspect:
            x_scale = y_scale = min(x_scale, y_scale)
        x = width / 2 + self.drawing.offset[0] * x_scale
        y = height / 2 + self.drawing.offset[1] * y_scale
        flip = Affine.stretch(-1 if gid & FLIP_X else 1, -1 if gid & FLIP_Y else 1)
        if gid & FLIP_DIAGONAL:  # The bottom left corner stays where it is.
            flip @= Affine(0, 1, 1, 0)
            x, y = x + (height - width) / 2, y + (height - width) / 2
        centered = Affine.shift(-self.size[0] / 2, -self.size[1] / 2)
        return Affine.shift(x, y) @ flip @ Affine.stretch(x_scale, y_scale) @ centered


class Tileset(NamedTuple):
    described: dict[int, Tile]
    plain: Tile  # Stands for each tile of a sheet that the file says nothing about.
    sheet_size: int


class Palette:
    """The tilesets of a map or a template, under their ranges of gids."""

    def __init__(self, tilesets: Iterable[tuple[int, Tileset]]) -> None:
        self._tilesets = dict(tilesets)
        self._firsts = sorted(self._tilesets)

    def labels(self) -> Iterator[Labels]:
        """Of every tile and collision shape, whether the map uses it or not."""
        for described in {id(tiles): tiles for tiles, _, _ in self._tilesets.values()}.values():
            for tile in described.values():
                yield tile.labels
                yield from (labels for labels, _ in tile.colliders)

    def tile(self, gid: int) -> Tile:
        number = gid & TILE_NUMBER
        if index := bisect_right(self._firsts, number):
            first = self._firsts[index - 1]
            described, plain, sheet_size = self._tilesets[first]
            if number - first in described or number - first < sheet_size:
                return described.get(number - first, plain)
        raise ValueError(f"tile {number} is in no tileset")


class Template(NamedTuple):
    node: Node
    properties: dict[str, Any]
    root: Node
    file: Path
    characters: int


class Library:
    """Reads each file that a map refers to once."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, Template] = {}
        self._palettes: dict[Path, Palette] = {}
        self._found: dict[tuple[Path, str], Path] = {}

    def palette(self, references: list[Node], folder: Path) -> Palette:
        return Palette(self._tileset(reference, folder) for reference in references)

    def template_palette(self, template: Template) -> Palette:
        """Read only for a tile object, so a tile's shapes can never lead back to its tileset."""
        if template.file not in self._palettes:
            with place(f"template {template.file.name!r}"):
                references = [template.root.child("tileset")] if "tileset" in template.root else []
                self._palettes[template.file] = self.palette(references, template.file.parent)
        return self._palettes[template.file]

    def instance(self, node: Node, folder: Path) -> tuple[Node, dict[str, Any], Template | None]:
        """An object and its properties, with whatever it leaves to its template filled in."""
        if "template" not in node:
            return node, node.properties(), None
        template = self._template(node.text("template"), folder)
        self._budget.spend(template.characters, "characters")
        inherited = dict(template.node.fields)
        if SHAPE_KEYS & node.fields.keys():
            inherited = {key: inherited[key] for key in inherited.keys() - SHAPE_KEYS}
        if "class" in node:
            inherited.pop("type", None)
        merged = Node(inherited | dict(node.fields))
        return merged, template.properties | node.properties(), template

    def figure(self, node: Node, projection: Affine) -> Figure:
        figure = read_figure(node, projection)
        self._budget.spend(len(figure.corners), "vertices")
        return figure

    def _find(self, source: str, folder: Path) -> Path:
        if (folder, source) not in self._found:
            # Tiled resolves ".." by name, before following any link.
            file = Path(os.path.normpath(folder / source))
            if not file.is_file():  # Reading a pipe or a device might never end.
                raise FileNotFoundError(f"there is no file {str(file)!r}")
            self._found[folder, source] = file
        return self._found[folder, source]

    def _read(self, file: Path, kind: str) -> Node:
        return parse(read_text(file, max_bytes=MAX_FILE_BYTES), kind, self._budget)

    def _template(self, source: str, folder: Path) -> Template:
        with place(f"template {source!r}"):
            file = self._find(source, folder)
            if file not in self._templates:
                root = self._read(file, "template")
                if "object" not in root:
                    raise ValueError("it holds no object")
                node = with_points_read(root.child("object"))
                if "template" in node:
                    raise ValueError("a template cannot refer to a template")
                size = file.stat().st_size
                self._templates[file] = Template(node, node.properties(), root, file, size)
            return self._templates[file]

    def _tileset(self, reference: Node, folder: Path) -> tuple[int, Tileset]:
        source = reference.text("source", "")
        with place(f"tileset {source or reference.text('name', '')!r}"):
            first = reference.integer("firstgid", least=1)
            if not source:
                return first, self._read_tileset(reference, folder)
            file = self._find(source, folder)
            if file not in self._tilesets:
                root = self._read(file, "tileset")
                if "source" in root:
                    raise ValueError("a tileset's own file cannot refer to another")
                self._tilesets[file] = self._read_tileset(root, file.parent)
            return first, self._tilesets[file]

    def _read_tileset(self, node: Node, folder: Path) -> Tileset:
        offset = node.child("tileoffset")
        drawing = Drawing(
            (offset.number("x", 0), offset.number("y", 0)),
            ANCHORS.get(node.choice("objectalignment", ("unspecified", *ANCHORS), "unspecified")),
            node.choice("tilerendersize", ("tile", "grid"), "tile") == "grid",
            node.choice("fillmode", ("stretch", "preserve-aspect-fit"), "stretch") != "stretch",
        )
        # A collection of images that is still empty has tiles of no size.
        size = node.integer("tilewidth") or 1, node.integer("tileheight") or 1
        plain = Tile(size, drawing, Labels("tiles", (), {}))
        tiles = {}
        for entry in _tile_entries(node):
            number = entry.integer("id")
            with place(f"tile {number}"):
                tiles[number] = self._read_tile(entry, plain, node.child("grid"), folder)
        is_collection = "image" not in node and any("image" in e for e in _tile_entries(node))
        sheet_size = 0 if is_collection else node.integer("tilecount", 0) or TILE_NUMBER
        return Tileset(tiles, plain, sheet_size)

    def _read_tile(self, node: Node, plain: Tile, grid: Node, folder: Path) -> Tile:
        width = node.integer("width", 0) or node.integer("imagewidth", 0) or plain.size[0]
        height = node.integer("height", 0) or node.integer("imageheight", 0) or plain.size[1]
        projection = Affine()
        if grid.text("orientation", "") == "isometric":  # One diamond, at the image's foot.
            cell = grid.number("width", least=1), grid.number("height", least=1)
            projection = Affine.shift(0, height - cell[1]) @ Affine.isometric(*cell, rows=1)
        colliders = []
        for shape in node.child("objectgroup").children("objects"):
            with place(f"object {shape.integer('id', 0)}"):
                merged, properties, _ = self.instance(shape, folder)
                names = merged.text("name", ""), merged.class_name()
                figure = self.figure(merged, projection)
            if figure.can_block():
                colliders.append((Labels(COLLIDERS, names, properties), figure))
        properties = node.properties()
        name = Node(properties).text("name") if isinstance(properties.get("name"), str) else ""
        labels = Labels("tiles", (name, node.class_name()), properties)
        return Tile((width, height), plain.drawing, labels, node.class_name(), tuple(colliders))


def _tile_entries(tileset: Node) -> list[Node]:
    if "tileproperties" not in tileset and not isinstance(tileset.get("tiles", []), dict):
        return tileset.children("tiles")
    # Before Tiled 1.2, JSON kept tiles and their properties in two tables, by id.
    tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
    return [
        Node({**tiles.child(key).fields, "id": key, "properties": properties.child(key).fields})
        for key in {**tiles.fields, **properties.fields}
    ]
