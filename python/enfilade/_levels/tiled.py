"""The plan of a Tiled map."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from enfilade._levels.cells import count_cells, read_patches
from enfilade._levels.classes import EXPORT_ADVICE, Classes
from enfilade._levels.figures import Affine, Figure, object_frame, read_size
from enfilade._levels.grid import Grid, Stagger
from enfilade._levels.limits import MAX_NESTING, check_coordinates, check_limit, place
from enfilade._levels.names import Labels
from enfilade._levels.node import Node
from enfilade._levels.plan import Layer, Patch, Plan, Thing
from enfilade._levels.syntax import LAYER_TYPES, Files, check_kind
from enfilade._levels.tiles import Tile
from enfilade._levels.tilesets import ANCHORS, Library
from enfilade._results import Floats
from enfilade._world.world import Bounds

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")
BLOCK_CELLS = 16  # Tiled grows an infinite map by squares of this side, however it is saved.


class _Nested(NamedTuple):
    """A layer's node, with what it inherits from the groups round it."""

    node: Node
    labels: tuple[Labels, ...]
    frame: Affine


class _Resolved(NamedTuple):
    """An object, with its template filled in and its tile looked up."""

    node: Node
    properties: dict[str, Any]
    tile: Tile | None = None
    tile_key: str = ""


def read_tiled(root: Node, folder: Path, files: Files, scale: float) -> Plan:
    return _MapReader(check_kind(root, "map"), folder, files).read(Affine.stretch(scale, scale))


class _MapReader:
    def __init__(self, root: Node, folder: Path, files: Files) -> None:
        self._root, self._folder, self._budget = root, folder, files.budget
        self._grid, self._infinite = _read_grid(root), root.flag("infinite")
        self._classes = Classes(folder, files)
        self._library = Library(files, self._classes)
        self._palette = self._library.palette(root.children("tilesets"), folder)
        self._defined: list[Labels] = []

    def read(self, frame: Affine) -> Plan:
        # Every layer's cells are counted before any is decoded.
        nested = list(self._leaves(_Nested(self._root, (), frame)))
        layers = [self._read_layer(leaf) for leaf in nested]
        bounds = _bounds(_extents(layers)) if self._infinite else None
        if bounds is None:
            size = np.array(
                [self._root.integer(key, least=1) for key in ("width", "height")], float
            )
            bounds = _bounds([self._grid.corners(frame, np.zeros(2), size)])
            probes = self._grid.probes(np.zeros(2), size)
        else:
            probes = self._probe_painted_cells(layers)
        advice = ""
        if self._classes.lacks_project:
            advice = f"If a class's default properties say what blocks, {EXPORT_ADVICE}"
        return Plan(layers, bounds, frame.points(probes), self._defined, advice)

    def _probe_painted_cells(self, layers: list[Layer]) -> Floats:
        painted = (_painted(patch) for layer in layers for patch in layer.patches)
        cells = np.concatenate([np.empty((0, 2)), *painted])
        return (
            self._grid.probes(cells.min(axis=0), np.ptp(cells, axis=0) + 1) if len(cells) else cells
        )

    def _leaves(self, group: _Nested) -> Iterator[_Nested]:
        """The tile and object layers under a group."""
        check_limit(len(group.labels) + 1, MAX_NESTING, "levels of nesting")
        for node in group.node.children("layers"):
            name = node.text("name", "")
            with place(f"layer {name!r}"):
                kind = node.choice("type", LAYER_TYPES.values())
                if kind == "imagelayer":
                    continue
                if kind == "tilelayer":
                    self._budget.spend(count_cells(node), "cells")
                properties = self._classes.properties(node, "layer")
                own = Labels("layers", (name, node.text("class", "")), properties)
                offset = Affine.shift(node.number("offsetx", 0), node.number("offsety", 0))
            self._defined.append(own)
            layer = _Nested(node, (own, *group.labels), group.frame @ offset)
            yield from self._leaves(layer) if kind == "group" else [layer]

    def _read_layer(self, leaf: _Nested) -> Layer:
        node, labels, frame = leaf
        name, pending, things = node.text("name", ""), [], []
        with place(f"layer {name!r}"):
            has_tiles = node.choice("type", LAYER_TYPES.values()) == "tilelayer"
            patches = read_patches(node, infinite=self._infinite) if has_tiles else []
            for child in node.children("objects"):  # All first, so too many are refused quickly.
                with place(about := f"object {child.integer('id', 0)}"):
                    pending.append((about, self._resolve(child)))
            for about, resolved in pending:
                with place(about):
                    things.append(self._read_thing(resolved, frame))
        return Layer(name, labels, frame, self._grid, self._palette, patches, things)

    def _resolve(self, node: Node) -> _Resolved:
        """Looks up what an object refers to, and counts the cost of placing it."""
        merged, properties, template = self._library.instance(node, self._folder)
        if not (gid := merged.integer("gid", 0)):
            return _Resolved(merged, properties)
        if template and not node.integer("gid", 0):
            tile, key = self._library.template_palette(template).find(gid)
        else:
            tile, key = self._palette.find(gid)
        self._budget.spend(len(tile.labels.properties), "properties")
        self._budget.spend(len(tile.colliders), "collision shapes")
        return _Resolved(merged, properties, tile, key)

    def _read_thing(self, resolved: _Resolved, frame: Affine) -> Thing:
        node, properties, tile, key = resolved
        name, class_ = node.text("name", ""), node.class_name()
        inherited = tile.labels.properties if tile else {}
        defaults = self._classes.defaults(class_, "object")
        properties = {k: v for k, v in defaults.items() if k not in inherited} | properties
        labels = Labels("objects", (name, class_), properties)
        if tile:
            class_ = class_ or tile.class_
            figure = Figure.rectangle(*tile.size, frame @ self._tile_object_frame(node, tile))
        else:
            figure = self._library.figure(node, self._grid.projection).under(frame)
        check_coordinates(figure.placed_corners())
        degrees = math.remainder(node.number("rotation", 0), 360)
        heading = math.pi if degrees == -180 else math.radians(degrees)
        number, properties = node.integer("id", 0), {**inherited, **properties}
        return Thing(number, name, class_, labels, properties, figure, heading, tile, key)

    def _tile_object_frame(self, node: Node, tile: Tile) -> Affine:
        width, height = read_size(node)
        width, height = width or tile.size[0], height or tile.size[1]
        usual = ANCHORS["bottom" if self._grid.orientation == "isometric" else "bottomleft"]
        x, y = tile.drawing.anchor or usual
        upright = object_frame(node, self._grid.projection)
        image = tile.frame(node.integer("gid"), (width, height))
        return upright @ Affine.shift(-x * width, -y * height) @ image


def _read_grid(root: Node) -> Grid:
    if "orientation" not in root:
        raise ValueError("this is not a Tiled map: it has no 'orientation'")
    orientation = root.choice("orientation", ORIENTATIONS)
    least = 1 if orientation in ("orthogonal", "isometric") else 2
    size = root.number("tilewidth", least=least), root.number("tileheight", least=least)
    if orientation == "orthogonal":
        return Grid.orthogonal(*size)
    if orientation == "isometric":
        return Grid.isometric(*size, root.integer("height"))
    axis = "xy".index(root.choice("staggeraxis", ("x", "y"), "y"))
    parity = int(root.choice("staggerindex", ("odd", "even"), "odd") == "odd")
    side = 0.0
    if orientation == "hexagonal":
        side = root.number("hexsidelength", 0, least=0, most=size[axis])
    return Grid.staggered(orientation, size, side, Stagger(axis, parity))


def _painted(patch: Patch) -> Floats:
    """The first and last cells of the box round a patch's tiles. Empty if it has none."""
    columns, rows = (np.flatnonzero(patch.gids.any(axis=axis)) for axis in (0, 1))
    return patch.cells(rows[[0, -1]], columns[[0, -1]]) if rows.size else np.empty((0, 2))


def _extents(layers: list[Layer]) -> list[Floats]:
    """Points round every object, and round each of the editor's blocks that holds a tile."""
    extents = [thing.figure.placed_corners() for layer in layers for thing in layer.things]
    for layer in layers:
        for first, last in filter(len, (_painted(patch) // BLOCK_CELLS for patch in layer.patches)):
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
