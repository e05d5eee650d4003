"""A whole Tiled map."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from enfilade._levels.cells import Patch, count_cells, read_patches
from enfilade._levels.figures import UNIT_SQUARE, Affine
from enfilade._levels.layers import Grid, Layer, MapReader
from enfilade._levels.level import Level, LevelObject
from enfilade._levels.limits import MAX_NESTING, Budget, check_coordinates, check_limit, place
from enfilade._levels.node import Node
from enfilade._levels.obstacles import Obstacles
from enfilade._levels.rules import Labels, Rules, Verdict, counted
from enfilade._levels.syntax import LAYER_TYPES, parse
from enfilade._levels.tilesets import Library
from enfilade._results import Floats
from enfilade._world.world import Bounds, World

BLOCK_CELLS = 16  # Tiled grows an infinite map by squares of this side, however it is saved.


def read_tiled(text: str, folder: Path, rules: Rules, scale: float) -> Level:
    budget = Budget()
    root = parse(text, "map", budget)
    grid, infinite = _read_grid(root), root.flag("infinite")
    top = Layer(root, "", Affine.stretch(scale, scale), Verdict())
    layers = list(_layers(top, rules, budget, depth=1))
    library, obstacles = Library(budget), Obstacles(budget)
    palette = library.palette(root.children("tilesets"), folder)
    for labels in palette.labels():  # So one `blocks` serves every map that shares a tileset.
        rules.match(labels.kind, *labels.names)
    reader = MapReader(grid, palette, library, folder, rules, budget, obstacles)

    objects: list[LevelObject] = []
    extents: list[Floats] = []
    sources = []
    for layer in layers:
        with place(f"layer {layer.name!r}"):
            placed, corners = _read_layer(reader, layer, infinite=infinite)
        objects += placed
        extents += corners
        sources.append(_describe(layer, obstacles, placed))
    rules.check_all_matched()

    bounds = _bounds(extents) if infinite else None
    if bounds is None:
        size = root.integer("width", least=1), root.integer("height", least=1)
        bounds = _bounds([(top.frame @ grid.cell_frame()).points(UNIT_SQUARE * size)])
    world = World(obstacles.batches(), bounds=bounds, y_down=True)
    return Level(world, _markers(objects), tuple(objects), _sources=tuple(sources))


def _read_grid(root: Node) -> Grid:
    if "orientation" not in root:
        raise ValueError("this is not a Tiled map: it has no 'orientation'")
    is_isometric = root.choice("orientation", ("orthogonal", "isometric")) == "isometric"
    cell = root.number("tilewidth", least=1), root.number("tileheight", least=1)
    projection = Affine.isometric(*cell, root.integer("height")) if is_isometric else Affine()
    return Grid(cell, is_isometric, projection)


def _layers(group: Layer, rules: Rules, budget: Budget, depth: int) -> Iterator[Layer]:
    """The tile and object layers under a group. Their cells are counted before any is decoded."""
    check_limit(depth, MAX_NESTING, "levels of nesting")
    for node in group.node.children("layers"):
        name = node.text("name", "")
        with place(f"layer {name!r}"):
            kind = node.choice("type", LAYER_TYPES.values())
            if kind == "imagelayer":
                continue
            if kind == "tilelayer":
                budget.spend(count_cells(node), "cells")
            own = rules.judge(Labels("layers", (name, node.text("class", "")), node.properties()))
            offset = Affine.shift(node.number("offsetx", 0), node.number("offsety", 0))
        layer = Layer(node, name, group.frame @ offset, own | group.verdict)
        if kind == "group":
            yield from _layers(layer, rules, budget, depth + 1)
        else:
            yield layer


def _read_layer(
    reader: MapReader, layer: Layer, *, infinite: bool
) -> tuple[list[LevelObject], list[Floats]]:
    """Adds a layer's obstacles. Returns its objects, and points round all that it holds."""
    extents: list[Floats] = []
    if layer.node.choice("type", LAYER_TYPES.values()) == "tilelayer":
        patches = read_patches(layer.node, infinite=infinite)
        frame = layer.frame @ reader.grid.cell_frame()
        if infinite:
            extents += (frame.points(_painted_blocks(p)) for p in patches if p.gids.any())
        reader.read_patches(layer, patches)
    pending, objects = [], []
    for node in layer.node.children("objects"):  # All first, so that too many are refused quickly.
        with place(name := f"object {node.integer('id', 0)}"):
            pending.append((name, reader.resolve(node)))
    for name, resolved in pending:
        with place(name):
            thing, corners = reader.read_object(layer, resolved)
        objects.append(thing)
        extents.append(corners)
    return objects, extents


def _painted_blocks(patch: Patch) -> Floats:
    """The corners, in cells, of the box round those of the editor's blocks that hold a tile."""
    columns, rows = (np.flatnonzero(patch.gids.any(axis=axis)) for axis in (0, 1))
    first = np.array([patch.x + columns[0], patch.y + rows[0]]) // BLOCK_CELLS
    last = np.array([patch.x + columns[-1], patch.y + rows[-1]]) // BLOCK_CELLS
    corners: Floats = (first + UNIT_SQUARE * (last + 1 - first)) * BLOCK_CELLS
    return corners


def _bounds(extents: list[Floats]) -> Bounds | None:
    """The box round the points, or None if they enclose nothing."""
    if not extents:
        return None
    points = np.concatenate(extents)
    check_coordinates(points)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None


def _is_marker(thing: LevelObject) -> bool:
    return not thing.obstacles and bool(thing.name or thing.class_)


def _markers(objects: list[LevelObject]) -> dict[str, Floats]:
    positions: dict[str, list[tuple[float, float]]] = {}
    for thing in filter(_is_marker, objects):
        for name in filter(None, dict.fromkeys((thing.name, thing.class_))):
            positions.setdefault(name, []).append(thing.position)
    return {name: np.array(points) for name, points in positions.items()}


def _describe(layer: Layer, obstacles: Obstacles, objects: list[LevelObject]) -> str:
    count = sum(map(_is_marker, objects))
    markers = counted(count, "marker") if count else ""
    taken = ", ".join(filter(None, (obstacles.describe_latest(), markers)))
    return f"layer {layer.name!r}: {taken or 'nothing'}"
