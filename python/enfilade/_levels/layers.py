"""The obstacles and objects in the layers of a Tiled map."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.cells import Patch
from enfilade._levels.figures import UNIT_SQUARE, Affine, Figure, object_frame, read_size
from enfilade._levels.level import LevelObject
from enfilade._levels.limits import Budget, check_coordinates
from enfilade._levels.node import Node
from enfilade._levels.obstacles import Obstacles
from enfilade._levels.rules import Labels, Rules, Verdict
from enfilade._levels.tilesets import ANCHORS, TILE_NUMBER, Library, Palette, Tile
from enfilade._results import Floats
from enfilade._world.shapes import Blocks, Shapes, grid_boxes, polygon


class Layer(NamedTuple):
    """A layer, with what it inherits from the groups round it."""

    node: Node
    name: str
    frame: Affine  # From its pixels to the world: offsets and the scale.
    verdict: Verdict


class Grid(NamedTuple):
    """How a map's cells and objects lie on the screen."""

    cell: tuple[float, float]
    is_isometric: bool
    projection: Affine  # From objects' coordinates.

    def cell_frame(self) -> Affine:
        """From (column, row)."""
        width, height = self.cell
        if self.is_isometric:
            return Affine(width / 2, height / 2, -width / 2, height / 2, self.projection.x)
        return Affine.stretch(width, height)


class Stamp(NamedTuple):
    """What one tile leaves in cell (0, 0) of a layer."""

    fills_cell: int  # Its flags, if so: such cells merge with their neighbours.
    shapes: list[Shapes]


class Resolved(NamedTuple):
    """An object, with its template filled in and its tile looked up."""

    node: Node
    properties: dict[str, Any]
    tile: Tile | None


@dataclass
class MapReader:
    """Places the tiles and objects of one map, and adds those that block to `obstacles`."""

    grid: Grid
    palette: Palette
    library: Library
    folder: Path
    rules: Rules
    budget: Budget
    obstacles: Obstacles
    _verdicts: dict[Tile, tuple[Verdict, list[Verdict]]] = field(default_factory=dict)

    def read_patches(self, layer: Layer, patches: list[Patch]) -> None:
        stamps: dict[tuple[Tile, int], Stamp] = {}
        by_gid: dict[int, Stamp] = {}
        for patch in patches:
            distinct = np.unique(patch.gids)
            self.budget.check(len(distinct), "different tiles")
            for gid in distinct.tolist():
                if gid not in by_gid:
                    self.budget.spend(1, "different tiles")
                    by_gid[gid] = self._stamp(layer, patch, gid, stamps)
            chosen = [by_gid[gid] for gid in distinct.tolist()]
            if any(stamp.fills_cell or stamp.shapes for stamp in chosen):
                which = np.searchsorted(distinct, patch.gids)
                fills = np.array([stamp.fills_cell for stamp in chosen], np.uint8)
                self._add_filled_cells(layer, patch, fills[which])
                self._add_shaped_cells(layer, patch, chosen, which)

    def resolve(self, node: Node) -> Resolved:
        """Looks up what an object refers to, and counts the cost of placing it."""
        merged, properties, template = self.library.instance(node, self.folder)
        if not (gid := merged.integer("gid", 0)):
            return Resolved(merged, properties, None)
        if template and "gid" not in node:
            tile = self.library.template_palette(template).tile(gid)
        else:
            tile = self.palette.tile(gid)
        self.budget.spend(len(tile.labels.properties), "properties")
        self.budget.spend(len(tile.colliders), "collision shapes")
        return Resolved(merged, properties, tile)

    def read_object(self, layer: Layer, resolved: Resolved) -> tuple[LevelObject, Floats]:
        """The object, and points round it in the world."""
        node, properties, tile = resolved
        name, class_ = node.text("name", ""), node.class_name()
        verdict = self.rules.judge(Labels("objects", (name, class_), properties))
        if tile:
            class_, properties = class_ or tile.class_, {**tile.labels.properties, **properties}
            frame = layer.frame @ self._tile_object_frame(node, tile)
            figure = Figure.rectangle(*tile.size, frame)
            parts = list(self._tile_parts(tile, figure, frame, verdict, layer.verdict))
        else:
            figure = self.library.figure(node, self.grid.projection).under(layer.frame)
            parts = [(figure, (verdict | layer.verdict).blocks())]
        corners, first = figure.placed_corners(), self.obstacles.count
        check_coordinates(corners)
        for part, blocks in parts:
            if blocks and part.can_block():
                self.obstacles.add(part.shapes(blocks))
        count = self.obstacles.count
        if count > first and not (tile and tile.colliders):
            own = verdict | self._judge_tile(tile)[0] if tile else verdict
            self.rules.note_obstacle(layer.name, name or class_, own, layer.verdict)
        indices = range(first, count) if count > first else range(0)
        number, center = node.integer("id", 0), figure.center()
        return LevelObject(number, name, class_, layer.name, center, properties, indices), corners

    def _judge_tile(self, tile: Tile) -> tuple[Verdict, list[Verdict]]:
        """The verdicts on a tile and on each of its collision shapes."""
        if tile not in self._verdicts:
            shapes = [self.rules.judge(labels) for labels, _ in tile.colliders]
            self._verdicts[tile] = self.rules.judge(tile.labels), shapes
        return self._verdicts[tile]

    def _tile_parts(
        self, tile: Tile, whole: Figure, frame: Affine, own: Verdict, outer: Verdict
    ) -> Iterator[tuple[Figure, Blocks]]:
        """A tile's collision shapes or, if it has none, `whole`."""
        verdict, shape_verdicts = self._judge_tile(tile)
        if not tile.colliders:
            yield whole, (own | verdict | outer).blocks()
        for (_, figure), shape in zip(tile.colliders, shape_verdicts, strict=True):
            yield figure.under(frame), (own | shape | verdict | outer).blocks()

    def _tile_object_frame(self, node: Node, tile: Tile) -> Affine:
        width, height = read_size(node)
        width, height = width or tile.size[0], height or tile.size[1]
        usual = ANCHORS["bottom" if self.grid.is_isometric else "bottomleft"]
        x, y = tile.drawing.anchor or usual
        upright = object_frame(node, self.grid.projection)
        image = tile.frame(node.integer("gid"), (width, height))
        return upright @ Affine.shift(-x * width, -y * height) @ image

    def _stamp(
        self, layer: Layer, patch: Patch, gid: int, stamps: dict[tuple[Tile, int], Stamp]
    ) -> Stamp:
        if not gid & TILE_NUMBER:
            return Stamp(0, [])
        try:
            tile = self.palette.tile(gid)
            key = tile, gid & ~TILE_NUMBER
            if key not in stamps:
                stamps[key] = self._make_stamp(layer, tile, gid)
        except ValueError as error:
            row, column = divmod(int(np.argmax(patch.gids == gid)), patch.gids.shape[1])
            raise ValueError(f"cell ({patch.x + column}, {patch.y + row}): {error}") from None
        return stamps[key]

    def _make_stamp(self, layer: Layer, tile: Tile, gid: int) -> Stamp:
        self.budget.spend(len(tile.colliders), "collision shapes")
        size = self.grid.cell if tile.drawing.fits_grid else tile.size
        cell = Figure.rectangle(1, 1, self.grid.cell_frame())
        footprint = cell.placed_corners()
        # An image hangs from the bottom left of the box round its cell.
        left, bottom = float(footprint[:, 0].min()), float(footprint[:, 1].max())
        frame = Affine.shift(left, bottom - size[1]) @ tile.frame(gid, size)
        # An isometric image shows height too, so only its cell is known to be taken.
        whole = cell if self.grid.is_isometric else Figure.rectangle(*tile.size, frame)
        fills_cell, shapes = 0, []
        for figure, blocks in self._tile_parts(tile, whole, frame, Verdict(), layer.verdict):
            if not blocks:
                continue
            if figure.kind == "rectangle" and _same_points(figure.placed_corners(), footprint):
                fills_cell |= blocks
            else:
                shapes.append(figure.under(layer.frame).shapes(blocks))
        return Stamp(fills_cell, shapes)

    def _add_filled_cells(self, layer: Layer, patch: Patch, flags: NDArray[np.uint8]) -> None:
        if not flags.any():
            return
        # A cell unlike both the one before and the one above starts a box, so this is a floor.
        inner = flags[1:, 1:]
        starts = (inner != 0) & (inner != flags[:-1, 1:]) & (inner != flags[1:, :-1])
        self.budget.check(int(np.count_nonzero(starts)), "obstacles")
        frame = layer.frame @ self.grid.cell_frame() @ Affine.shift(patch.x, patch.y)
        if not self.grid.is_isometric:
            cell_size, origin = (frame.xu, frame.yv), (frame.x, frame.y)
            self.obstacles.add(grid_boxes(flags, cell_size=cell_size, origin=origin))
            return
        merged = grid_boxes(flags)
        self.budget.check(len(merged), "obstacles")
        centers, sizes = merged.values[:, None, :2], merged.values[:, None, 2:4]
        outlines = frame.points(centers + (UNIT_SQUARE - 0.5) * sizes)
        for outline, blocks in zip(outlines, merged.blocks, strict=True):
            self.obstacles.add(polygon(outline, blocks=blocks))

    def _add_shaped_cells(
        self, layer: Layer, patch: Patch, stamps: list[Stamp], which: NDArray[np.intp]
    ) -> None:
        is_shaped = np.array([bool(stamp.shapes) for stamp in stamps])
        if not is_shaped.any():
            return
        chosen = is_shaped[which]
        self.budget.check(int(np.count_nonzero(chosen)), "obstacles")
        rows, columns = np.nonzero(chosen)
        kinds = which[rows, columns]
        cells = np.column_stack([columns + patch.x, rows + patch.y]).astype(float)
        steps = (layer.frame @ self.grid.cell_frame()).linear()
        offsets = steps.points(cells[np.argsort(kinds, kind="stable")])
        groups = np.split(offsets, np.cumsum(np.bincount(kinds, minlength=len(stamps)))[:-1])
        for stamp, group in zip(stamps, groups, strict=True):
            for shapes in stamp.shapes:
                self.obstacles.add_copies(shapes, group)


def _same_points(first: Floats, second: Floats) -> bool:
    return sorted(first.tolist()) == sorted(second.tolist())
