"""Reads one level of an LDtk project."""

import reprlib
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from enfilade._levels.cells import as_rows, from_list
from enfilade._levels.document import Chunk, Document, Layer, MapObject
from enfilade._levels.geometry import Affine, Geometry
from enfilade._levels.grid import Grid
from enfilade._levels.labels import VALUES, Labels, fold
from enfilade._levels.limits import MAX_GRID_CELLS, check_coordinates, check_limit, error_context
from enfilade._levels.node import Node
from enfilade._levels.parsing import Files
from enfilade._levels.rules import listing
from enfilade._levels.tiles import TILE_NUMBER, Palette, RenderOptions, Tile, Tileset

LAYER_TYPES = ("intgrid", "entities", "tiles", "autolayer")
PLAIN = Tile((1, 1), RenderOptions(fits_grid=True), Labels("tiles"))


def is_ldtk(root: Node) -> bool:
    """A project may be saved as .json, as a Tiled map may."""
    return "orientation" not in root and ("jsonVersion" in root or "layerInstances" in root)


def read_ldtk(root: Node, folder: Path, files: Files, scale: float, level: object) -> Document:
    if "defs" not in root:
        if "layerInstances" in root:
            raise ValueError(
                "this is one level's file, without its project's names. Load the .ldtk file, "
                f"with level={root.text('identifier', '')!r}"
            )
        raise ValueError("this is not an LDtk project: it has no 'defs'")
    name, node = _choose_level(root, level)
    with error_context("'defs'"):
        reader = _LevelReader(root.child("defs"), files)
    with error_context(f"level {name!r}"):
        if "layerInstances" not in node and "externalRelPath" in node:
            with error_context(f"file {(source := node.text('externalRelPath'))!r}"):
                node = files.read(files.find(source, folder))
        return reader.read(node, scale)


def _choose_level(root: Node, wanted: object) -> tuple[str, Node]:
    """By name or index. In a project of several worlds, a level's full name is "World/Level"."""
    worlds = root.children("worlds")
    levels = [(node.text("identifier"), node) for node in root.children("levels")]
    for world in worlds:
        prefix = f"{world.text('identifier')}/" if len(worlds) > 1 else ""
        levels += ((prefix + node.text("identifier"), node) for node in world.children("levels"))
    if not levels:
        raise ValueError("the project has no levels")
    if wanted is None:
        chosen = levels
    elif isinstance(wanted, str):
        chosen = [(name, node) for name, node in levels if name == wanted] or [
            (name, node)
            for name, node in levels
            if fold(wanted) in (fold(name), fold(node.text("identifier")))
        ]
    elif isinstance(wanted, Integral) and not isinstance(wanted, bool):
        chosen = [levels[int(wanted)]] if -len(levels) <= int(wanted) < len(levels) else []
    else:
        raise TypeError(f"level must be a name or an index, not {wanted!r:.80}")
    if len(chosen) == 1:
        return chosen[0]
    fault = f"there are {len(chosen):,} levels" if chosen else f"there is no level {wanted!r:.80}"
    raise ValueError(
        f"{fault}. Choose one with level= (--level on the command line), by its index from 0 or "
        f"its name: {listing(repr(name) for name, _ in chosen or levels)}"
    )


def _named_tile(kind: str, *names: str) -> Tile:
    return Tile(PLAIN.size, PLAIN.rendering, Labels(kind, names))


def _tile_palette(name: str, tiles: dict[int, Tile]) -> Palette:
    """A tile's gid is its id plus 1, since 0 is an empty cell."""
    return Palette([(1, Tileset(name, tiles, PLAIN, TILE_NUMBER))])


class _LevelReader:
    def __init__(self, definitions: Node, files: Files) -> None:
        self._budget = files.budget
        self._layers = {layer.integer("uid"): layer for layer in definitions.children("layers")}
        tilesets = {tileset.integer("uid"): tileset for tileset in definitions.children("tilesets")}
        self._tilesets = {uid: (node, self._read_tileset(node)) for uid, node in tilesets.items()}
        self._defined = [
            Labels("objects", (entity.text("identifier"), *entity.texts("tags")))
            for entity in definitions.children("entities")
        ]
        self._numbers: dict[str, int] = {}  # Of the level's entities, by their iids.
        self._entity_count = 0

    def _read_tileset(self, tileset: Node) -> Palette:
        """A tile is named by its enum tags."""
        tags: dict[int, list[str]] = {}
        for tag in tileset.children("enumTags"):
            name, numbers = tag.text("enumValueId"), tag.get("tileIds", [])
            if not isinstance(numbers, list):
                raise tag.invalid("tileIds", "a list of tile numbers")
            self._budget.spend(len(numbers), "properties")
            for number in from_list(numbers).tolist():
                tags.setdefault(number, []).append(name)
        tiles = {number: _named_tile("tiles", *names) for number, names in tags.items()}
        return _tile_palette(tileset.text("identifier"), tiles)

    def _definition(self, layer: Node) -> Node:
        return self._layers.get(layer.integer("layerDefUid", 0), Node({}))

    def _value_palette(self, layer: Node, chunk: Chunk) -> Palette:
        """An IntGrid's values, each as a tile that fills its cell, named with its group."""
        definition = self._definition(layer)
        entries, groups = map(definition.children, ("intGridValues", "intGridValuesGroups"))
        self._budget.spend(len(entries) + len(groups), "elements")
        used = np.unique(chunk.gids[chunk.gids > 0])
        self._budget.check(len(used), "different tiles")
        group_names = {group.integer("uid"): group.text("identifier", "") for group in groups}
        names = dict.fromkeys(used.tolist(), ("", ""))
        for index, entry in enumerate(entries):
            group = group_names.get(entry.integer("groupUid", 0), "")
            names[entry.integer("value", index + 1)] = entry.text("identifier", ""), group
        prefix = layer.text("__identifier")
        tiles = {
            value: _named_tile(VALUES, name or f"{prefix}:{value}", group)
            for value, (name, group) in names.items()
        }
        return Palette([(0, Tileset(prefix, tiles, PLAIN, 0))])

    def read(self, level: Node, scale: float) -> Document:
        width, height = level.number("pxWid", least=1), level.number("pxHei", least=1)
        check_coordinates(np.multiply((width, height), scale))
        if "layerInstances" not in level:
            raise ValueError("'layerInstances' is missing")
        nodes = level.children("layerInstances")
        entities: list[str] = []
        for node in nodes:  # Every layer's cells are counted before any is decoded.
            with error_context(f"layer {node.text('__identifier')!r}"):
                if node.choice("__type", LAYER_TYPES) != "entities":
                    cells = node.integer("__cWid") * node.integer("__cHei")
                    check_limit(cells, MAX_GRID_CELLS, "cells in one layer")
                    self._budget.spend(cells, "cells")
                entities += (entity.text("iid", "") for entity in node.children("entityInstances"))
        self._numbers = {iid: index + 1 for index, iid in enumerate(entities) if iid}
        layers = [self._read_layer(node, Affine.scaling(scale, scale)) for node in nodes]
        side = min((layer.grid.tile_size[0] for layer in layers), default=1)
        size = np.maximum(np.floor_divide((width, height), side), 1)
        samples = Grid.orthogonal(side, side).samples(np.zeros(2), size) * scale
        defined = [layer.labels[0] for layer in layers] + self._defined
        return Document(
            layers, (0, 0, width * scale, height * scale), samples, size.prod(), defined
        )

    def _read_layer(self, node: Node, frame: Affine) -> Layer:
        name = node.text("__identifier")
        with error_context(f"layer {name!r}"):
            kind, side = node.choice("__type", LAYER_TYPES), node.number("__gridSize", least=1)
            frame @= Affine.translation(
                *(node.number(f"__pxTotalOffset{axis}", 0) for axis in "XY")
            )
            grid, palette, chunks = Grid.orthogonal(side, side), Palette(), []
            if kind == "intgrid":
                chunks = [_read_values(node)]
                palette = self._value_palette(node, chunks[0])
            elif kind != "entities":
                uid = node.integer("__tilesetDefUid", 0)
                tileset, palette = self._tilesets.get(uid) or (Node({}), _tile_palette(name, {}))
                size = tileset.number("tileGridSize", side, least=1)
                pivot = [self._definition(node).number(f"tilePivot{axis}", 0) for axis in "XY"]
                tiles = node.children("gridTiles" if kind == "tiles" else "autoLayerTiles")
                grid, chunks = Grid.orthogonal(size, size), _read_tiles(node, tiles, size, pivot)
            objects = [self._read_entity(e, frame, grid) for e in node.children("entityInstances")]
        return Layer(name, (Labels("layers", (name,)),), frame, grid, palette, chunks, objects)

    def _read_entity(self, node: Node, frame: Affine, grid: Grid) -> MapObject:
        self._entity_count += 1
        with error_context(f"entity {self._entity_count}"):
            name = node.text("__identifier")
            width, height = node.number("width", least=0), node.number("height", least=0)
            (x, y), (pivot_x, pivot_y) = node.pair("px"), node.pair("__pivot", (0, 0))
            corner = Affine.translation(x - pivot_x * width, y - pivot_y * height)
            geometry = Geometry.rectangle(width, height, frame @ corner)
            if not (width or height):
                geometry = Geometry("point", np.zeros((1, 2)), geometry.frame)
            check_coordinates(geometry.placed_corners())
            fields = {}
            for field in node.children("fieldInstances"):
                with error_context(f"field {(key := field.text('__identifier'))!r}"):
                    fields[key] = self._read_field(field, frame @ grid.lattice)
            given = {key: value for key, value in fields.items() if value is not None}
            labels = Labels("objects", (name, *node.texts("__tags")), given)
        return MapObject(self._entity_count, name, name, labels, fields, geometry)

    def _read_field(self, field: Node, lattice: Affine) -> Any:
        """A point is the centre of its cell, and a reference within the level is an object's id."""
        kind, value = field.text("__type", "").lower(), field.fields.get("__value")
        kind = kind.removeprefix("array<").removesuffix(">")

        def convert(item: object) -> object:
            if item is None or kind not in ("point", "entityref"):
                return item
            if not isinstance(item, dict):
                raise ValueError(f"{reprlib.repr(item)} is no {kind}")
            node = Node(item)
            if kind == "point":
                return lattice.point(node.number("cx") + 0.5, node.number("cy") + 0.5)
            return self._numbers.get(node.text("entityIid"), item)

        return list(map(convert, value)) if isinstance(value, list) else convert(value)


def _read_values(layer: Node) -> Chunk:
    if "intGridCsv" not in layer and "intGrid" in layer:
        raise ValueError("it has the IntGrid format of LDtk before 0.8; save it in a later LDtk")
    if not isinstance(values := layer.get("intGridCsv"), list):
        raise layer.invalid("intGridCsv", "a list of values")
    cells = as_rows(from_list(values), layer.integer("__cWid"), layer.integer("__cHei"))
    if cells.max(initial=0) > TILE_NUMBER:
        raise ValueError(f"the IntGrid has a value above the limit of {TILE_NUMBER:,}")
    return Chunk(0, 0, cells)


def _read_tiles(layer: Node, tiles: list[Node], size: float, pivot: list[float]) -> list[Chunk]:
    """On a grid of the tiles' own size: one chunk, and one more for each that does not fit in it.

    A tile shares its pivot with its cell in the layer, and a flip mirrors it about that cell.
    """
    slack = layer.number("__gridSize", least=1) - size
    gids = np.zeros((layer.integer("__cHei"), layer.integer("__cWid")), np.uint32)
    chunks = [Chunk(0, 0, gids)]
    for index, tile in enumerate(tiles):
        try:
            (x, y), gid, flips = tile.pair("px"), tile.integer("t") + 1, tile.integer("f", 0)
            check_limit(gid, TILE_NUMBER, "tiles in a tileset")
        except ValueError as error:
            raise ValueError(f"tile {index + 1:,}: {error}") from None
        column = (x + slack * (1 - pivot[0] if flips & 1 else pivot[0])) / size
        row = (y + slack * (1 - pivot[1] if flips & 2 else pivot[1])) / size
        is_inside = 0 <= row < gids.shape[0] and 0 <= column < gids.shape[1]
        if is_inside and not (row % 1 or column % 1 or gids[int(row), int(column)]):
            gids[int(row), int(column)] = gid
        else:
            chunks.append(Chunk(column, row, np.full((1, 1), gid, np.uint32)))
    return chunks
