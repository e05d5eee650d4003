"""Reads a Tiled map."""

import math
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from enfilade._levels.cells import count_cells, read_chunks
from enfilade._levels.document import Chunk, Document, Layer, MapObject
from enfilade._levels.geometry import Affine, Geometry, object_frame, read_size
from enfilade._levels.grid import Grid, Stagger
from enfilade._levels.labels import Labels
from enfilade._levels.limits import MAX_NESTING, check_coordinates, check_limit, error_context
from enfilade._levels.node import Node
from enfilade._levels.parsing import LAYER_TYPES, Files, check_kind
from enfilade._levels.project import EXPORT_ADVICE, Project
from enfilade._levels.tiles import Tile
from enfilade._levels.tilesets import ANCHORS, AssetLoader
from enfilade._results import Floats
from enfilade._world.shapes import MAX_COORDINATE, Bounds

ORIENTATIONS = ("orthogonal", "isometric", "oblique", "staggered", "hexagonal")
PLACE_KEYS = "id", "x", "y", "width", "height"
PLACE = itemgetter(*PLACE_KEYS)
BLOCK_CELLS = 16  # Tiled grows an infinite map by squares of this side, however it is saved.


class _Nested(NamedTuple):
    """A layer's node, with what it inherits from the groups round it."""

    node: Node
    labels: tuple[Labels, ...]
    frame: Affine


def read_tiled(root: Node, folder: Path, files: Files, scale: float) -> Document:
    return _MapReader(check_kind(root, "map"), folder, files).read(Affine.scaling(scale, scale))


class _MapReader:
    def __init__(self, root: Node, folder: Path, files: Files) -> None:
        self._root, self._folder, self._budget = root, folder, files.budget
        self._grid, self._infinite = _read_grid(root), root.flag("infinite")
        self._project = Project(folder, files)
        self._assets = AssetLoader(files, self._project)
        self._palette = self._assets.palette(root.children("tilesets"), folder)
        self._defined: list[Labels] = []

    def read(self, frame: Affine) -> Document:
        # Every layer's cells are counted before any is decoded.
        nested = list(self._leaves(_Nested(self._root, (), frame)))
        layers = [self._read_layer(leaf) for leaf in nested]
        bounds = _bounds(_extents(layers)) if self._infinite else None
        if bounds is None:
            first = np.zeros(2)
            size = np.array([self._root.integer(k, least=1) for k in ("width", "height")], float)
            bounds = _bounds([self._grid.corners(frame, first, size)])
        else:
            first, size = _painted_block(layers)
        advice = ""
        if self._project.is_missing:
            advice = f"If a class's default properties say what blocks, {EXPORT_ADVICE}"
        samples = frame.points(self._grid.samples(first, size))
        return Document(layers, bounds, samples, size.prod(), self._defined, advice)

    def _leaves(self, group: _Nested) -> Iterator[_Nested]:
        """The tile and object layers under a group."""
        check_limit(len(group.labels) + 1, MAX_NESTING, "levels of nesting")
        for node in group.node.children("layers"):
            name = node.text("name", "")
            with error_context(f"layer {name!r}"):
                kind = node.choice("type", LAYER_TYPES.values())
                if kind == "imagelayer":
                    continue
                if kind == "tilelayer":
                    self._budget.spend(count_cells(node), "cells")
                properties = self._project.layer_properties(node)
                own = Labels("layers", (name, node.text("class", "")), properties)
                offset = Affine.translation(node.number("offsetx", 0), node.number("offsety", 0))
            self._defined.append(own)
            layer = _Nested(node, (own, *group.labels), group.frame @ offset)
            yield from self._leaves(layer) if kind == "group" else [layer]

    def _read_layer(self, leaf: _Nested) -> Layer:
        node, labels, frame = leaf
        name, resolved = node.text("name", ""), {}
        objects: list[MapObject] = []
        firsts: dict[object, int] = {}
        with error_context(f"layer {name!r}"):
            has_tiles = node.choice("type", LAYER_TYPES.values()) == "tilelayer"
            chunks = read_chunks(node, infinite=self._infinite) if has_tiles else []
            # Objects that differ only in their places and sizes are read once. A large map has
            # thousands of such rectangles.
            children = node.children("objects")
            models = [
                firsts.setdefault(_likeness(child) or i, i) for i, child in enumerate(children)
            ]
            for i in firsts.values():  # Resolve all first, to refuse too many quickly.
                with error_context(f"object {children[i].integer('id', 0)}"):
                    resolved[i] = self._resolve(children[i])
            for child, model in zip(children, models, strict=True):
                obj = self._moved(objects[model], child, frame) if model < len(objects) else None
                if obj is None:
                    with error_context(f"object {child.integer('id', 0)}"):
                        parts = resolved.pop(model, None) or self._resolve(child)
                        obj = self._read_object(frame, *parts)
                objects.append(obj)
        is_top_down = node.text("draworder", "").strip().lower() != "index"
        return Layer(name, labels, frame, self._grid, self._palette, chunks, objects, is_top_down)

    def _resolve(self, node: Node) -> tuple[Node, dict[str, Any], Tile | None, str]:
        """An object with its template filled in, and its tile. It counts the cost of placing it."""
        merged, properties, template = self._assets.instance(node, self._folder)
        if not (gid := merged.integer("gid", 0)):
            return merged, properties, None, ""
        if template and not node.integer("gid", 0):
            tile, key = self._assets.template_palette(template).find(gid)
        else:
            tile, key = self._palette.find(gid)
        self._budget.spend(len(tile.labels.properties), "properties")
        self._budget.spend(len(tile.colliders), "collision shapes")
        return merged, properties, tile, key

    def _read_object(
        self, frame: Affine, node: Node, properties: dict[str, Any], tile: Tile | None, key: str
    ) -> MapObject:
        name, class_ = node.text("name", ""), node.class_name()
        if tile and tile.class_ and class_ not in ("", tile.class_):
            tile = tile.without_class_defaults()  # In Tiled, only one class gives defaults.
        inherited = tile.labels.properties if tile else {}
        defaults = self._project.defaults(class_ or (tile.class_ if tile else ""), "object")
        properties = {k: v for k, v in defaults.items() if k not in inherited} | properties
        labels = Labels("objects", (name, class_), properties)
        if tile:
            class_ = class_ or tile.class_
            geometry = Geometry.rectangle(*tile.size, frame @ self._tile_object_frame(node, tile))
        else:
            geometry = self._assets.geometry(node, self._grid.projection).transformed(frame)
        check_coordinates(geometry.placed_corners())
        degrees = math.remainder(node.number("rotation", 0), 360)
        heading = math.pi if degrees == -180 else math.radians(degrees)
        number, properties = node.integer("id", 0), {**inherited, **properties}
        return MapObject(number, name, class_, labels, properties, geometry, heading, tile, key)

    def _moved(self, model: MapObject, node: Node, frame: Affine) -> MapObject | None:
        """A rectangle like `model`, at this node's place. None if it needs the full checks."""
        try:
            number, x, y, width, height = map(float, map(str, PLACE(node.fields)))
        except (KeyError, ValueError, OverflowError):
            return None
        xu, yu, xv, yv, _, _ = model.geometry.frame
        left, top = frame.point(*self._grid.projection.point(x, y))
        reach = (abs(xu) + abs(yu) + 1) * width + (abs(xv) + abs(yv) + 1) * height
        is_near = abs(x) + abs(y) + abs(left) + abs(top) + reach + number < MAX_COORDINATE
        is_plain = width > 0 and height > 0 and number >= 0 and number.is_integer()
        if not (is_near and is_plain and model.geometry.kind == "rectangle"):
            return None
        if model.properties:
            self._budget.spend(len(model.properties), "properties")
        geometry = Geometry.rectangle(width, height, Affine(xu, yu, xv, yv, left, top))
        return MapObject(int(number), *model[1:5], geometry, model.heading)

    def _tile_object_frame(self, node: Node, tile: Tile) -> Affine:
        width, height = read_size(node)
        width, height = width or tile.size[0], height or tile.size[1]
        default = ANCHORS["bottom" if self._grid.orientation == "isometric" else "bottomleft"]
        x, y = tile.rendering.anchor or default
        upright = object_frame(node, self._grid.projection)
        image = tile.frame(node.integer("gid"), (width, height))
        return upright @ Affine.translation(-x * width, -y * height) @ image


def _likeness(node: Node) -> str:
    """What an object has besides its place and size. Empty if it is no plain shape."""
    fields = node.fields
    if "gid" in fields or "template" in fields or "polygon" in fields or "polyline" in fields:
        return ""
    return repr([(key, fields[key]) for key in fields if key not in PLACE_KEYS])


def _read_grid(root: Node) -> Grid:
    if "orientation" not in root:
        raise ValueError("this is not a Tiled map: it has no 'orientation'")
    orientation = root.choice("orientation", ORIENTATIONS)
    least = 2 if orientation in ("staggered", "hexagonal") else 1
    size = root.number("tilewidth", least=least), root.number("tileheight", least=least)
    if orientation == "orthogonal":
        return Grid.orthogonal(*size)
    if orientation == "isometric":
        return Grid.isometric(*size, root.integer("height"))
    if orientation == "oblique":
        return Grid.oblique(*size, root.number("skewx", 0), root.number("skewy", 0))
    axis = "xy".index(root.choice("staggeraxis", ("x", "y"), "y"))
    parity = int(root.choice("staggerindex", ("odd", "even"), "odd") == "odd")
    side = 0.0
    if orientation == "hexagonal":
        side = root.number("hexsidelength", 0, least=0, most=size[axis])
    return Grid.staggered(orientation, size, side, Stagger(axis, parity))


def _painted(chunk: Chunk) -> Floats:
    """The first and last cells of the box round a chunk's tiles. Empty if it has none."""
    columns, rows = (np.flatnonzero(chunk.gids.any(axis=axis)) for axis in (0, 1))
    return chunk.cells(rows[[0, -1]], columns[[0, -1]]) if rows.size else np.empty((0, 2))


def _painted_block(layers: list[Layer]) -> tuple[Floats, Floats]:
    """The first cell and the size of the box round every layer's tiles."""
    painted = (_painted(chunk) for layer in layers for chunk in layer.chunks)
    cells = np.concatenate([np.empty((0, 2)), *painted])
    return (cells.min(axis=0), np.ptp(cells, axis=0) + 1) if len(cells) else (np.zeros(2),) * 2


def _extents(layers: list[Layer]) -> list[Floats]:
    """Points round every object, and round each of the editor's blocks that holds a tile."""
    extents = [obj.geometry.placed_corners() for layer in layers for obj in layer.objects]
    for layer in layers:
        for first, last in filter(len, (_painted(chunk) // BLOCK_CELLS for chunk in layer.chunks)):
            size = (last + 1 - first) * BLOCK_CELLS
            extents.append(layer.grid.corners(layer.frame, first * BLOCK_CELLS, size))
    return extents


def _bounds(extents: list[Floats]) -> Bounds | None:
    """The box round the points, or None if they enclose nothing."""
    if not extents:
        return None
    points = np.concatenate(extents)
    check_coordinates(points)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None
