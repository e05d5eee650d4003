"""Turns a plan's tiles and objects into obstacles, by the rules."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.figures import UNIT_SQUARE, Affine, Figure
from enfilade._levels.level import Level, LevelObject
from enfilade._levels.limits import Budget, place
from enfilade._levels.obstacles import Obstacles
from enfilade._levels.plan import Layer, Patch, Plan, Thing
from enfilade._levels.rules import Rules, Verdict, counted
from enfilade._levels.tiles import TILE_NUMBER, Tile
from enfilade._results import Floats
from enfilade._world.shapes import Blocks, Shapes, grid_boxes
from enfilade._world.world import World


class Stamp(NamedTuple):
    """What one tile leaves in cell (0, 0) of a layer."""

    fills_cell: int  # Its flags, if so: such cells merge with their neighbours.
    shapes: list[Shapes]


class Use(NamedTuple):
    """What became of one object, or of the cells of a layer that hold one gid."""

    layer: Layer
    thing: Thing | None
    tile: Tile | None
    key: str  # The tile's, by number.
    gid: int
    cells: int
    own: Verdict  # By its labels and its tile's.
    verdict: Verdict  # With its layer's too.
    blocks: bool


class Placer:
    """Places one plan under one set of rules."""

    def __init__(self, plan: Plan, rules: Rules, budget: Budget) -> None:
        rules.bind(plan.labels(), plan.has_tile)
        self._plan, self._rules, self._budget = plan, rules, budget
        self._obstacles = Obstacles(budget)
        self.uses: list[Use] = []
        self.warnings: list[str] = []

    def build_level(self) -> Level:
        objects: list[LevelObject] = []
        markers: dict[str, list[tuple[float, float]]] = {}
        sources = []
        for layer in self._plan.layers:
            marked = 0
            for thing, indices in zip(layer.things, self._add_layer(layer), strict=True):
                objects.append(_level_object(layer, thing, indices))
                names = dict.fromkeys(filter(None, (*thing.labels.names, thing.class_)))
                if names and not indices:
                    marked += 1
                    for name in names:
                        markers.setdefault(name, []).append(objects[-1].position)
            parts = self._obstacles.describe_latest(), counted(marked, "marker") if marked else ""
            sources.append(f"layer {layer.name!r}: {', '.join(filter(None, parts)) or 'nothing'}")
        return Level(
            World(self._obstacles.batches(), bounds=self._plan.bounds, y_down=True),
            {name: np.array(points) for name, points in markers.items()},
            tuple(objects),
            _sources=tuple(sources),
            _select=partial(_select, self._plan),
        )

    def build_shapes(self) -> list[Shapes]:
        for layer in self._plan.layers:
            self._add_layer(layer)
        return self._obstacles.batches()

    def _add_layer(self, layer: Layer) -> list[range]:
        """Returns the indices of each object's obstacles."""
        first_use, first_obstacle = len(self.uses), self._obstacles.count
        with place(f"layer {layer.name!r}"):
            outer = self._rules.judge(*layer.labels)
            self._add_patches(layer, outer)
            indices = []
            for thing in layer.things:
                with place(f"object {thing.id}"):
                    indices.append(self._add_thing(layer, thing, outer))
        if self._obstacles.count > first_obstacle:
            self.warnings += (
                f"layer {layer.name!r} has obstacles, and its {use.key} is in no tileset, so that "
                "tile blocks nothing"
                for use in self.uses[first_use:]
                if use.tile and use.tile.is_missing
            )
        return indices

    def _add_thing(self, layer: Layer, thing: Thing, outer: Verdict) -> range:
        own, tile, first = self._rules.judge(thing.labels), thing.tile, self._obstacles.count
        if tile:
            own |= Verdict(self._rules.match(thing.tile_key))
            parts = self._tile_parts(
                tile, thing.tile_key, thing.figure, thing.figure.frame, own, outer
            )
            own |= self._rules.judge(tile.labels)
        else:
            parts = [(thing.figure, (own | outer).blocks())]
        for figure, blocks in parts:
            if blocks and figure.can_block():
                self._obstacles.add(figure.shapes(blocks))
        indices = range(first, self._obstacles.count) or range(0)
        if thing.figure.can_block():
            self.uses.append(
                Use(layer, thing, tile, thing.tile_key, 0, 1, own, own | outer, bool(indices))
            )
        return indices

    def _tile_parts(
        self, tile: Tile, key: str, whole: Figure, frame: Affine, own: Verdict, outer: Verdict
    ) -> list[tuple[Figure, Blocks]]:
        """A tile's collision shapes or, if it has none, `whole`."""
        around = self._rules.judge(tile.labels) | outer
        if tile.is_missing and (own | around).blocks():
            raise ValueError(f"{key} is in no tileset")
        return [
            (figure.under(frame), (own | self._rules.judge(*labels) | around).blocks())
            for labels, figure in tile.colliders
        ] or [(whole, (own | around).blocks())]

    def _add_patches(self, layer: Layer, outer: Verdict) -> None:
        stamps: dict[tuple[Tile, int, Verdict], Stamp] = {}
        by_gid: dict[int, Stamp] = {}
        cells: dict[int, int] = {}
        for patch in layer.patches:
            distinct, counts = np.unique(patch.gids, return_counts=True)
            self._budget.check(len(distinct), "different tiles")
            for gid, count in zip(distinct.tolist(), counts.tolist(), strict=True):
                cells[gid] = cells.get(gid, 0) + count
                if gid not in by_gid:
                    self._budget.spend(1, "different tiles")
                    by_gid[gid] = self._stamp(layer, patch, gid, outer, stamps)
            chosen = [by_gid[gid] for gid in distinct.tolist()]
            if any(stamp.fills_cell or stamp.shapes for stamp in chosen):
                which = np.searchsorted(distinct, patch.gids)
                fills = np.array([stamp.fills_cell for stamp in chosen], np.uint8)
                self._add_filled_cells(layer, patch, fills[which])
                self._add_shaped_cells(layer, patch, chosen, which)
        self.uses += self._tile_uses(layer, outer, by_gid, cells)

    def _tile_uses(
        self, layer: Layer, outer: Verdict, stamps: dict[int, Stamp], cells: dict[int, int]
    ) -> Iterator[Use]:
        for gid, stamp in stamps.items():
            if gid & TILE_NUMBER:
                tile, key = layer.palette.find(gid)
                own = Verdict(self._rules.match(key)) | self._rules.judge(tile.labels)
                blocks = bool(stamp.fills_cell or stamp.shapes)
                yield Use(layer, None, tile, key, gid, cells[gid], own, own | outer, blocks)

    def _stamp(
        self,
        layer: Layer,
        patch: Patch,
        gid: int,
        outer: Verdict,
        stamps: dict[tuple[Tile, int, Verdict], Stamp],
    ) -> Stamp:
        if not gid & TILE_NUMBER:
            return Stamp(0, [])
        tile, key = layer.palette.find(gid)
        own = Verdict(self._rules.match(key))
        likeness = tile, gid & ~TILE_NUMBER, own
        try:
            if likeness not in stamps:
                stamps[likeness] = self._make_stamp(layer, gid, own, outer)
        except ValueError as error:
            row, column = divmod(int(np.argmax(patch.gids == gid)), patch.gids.shape[1])
            raise ValueError(f"cell ({patch.x + column}, {patch.y + row}): {error}") from None
        return stamps[likeness]

    def _make_stamp(self, layer: Layer, gid: int, own: Verdict, outer: Verdict) -> Stamp:
        (tile, key), grid = layer.palette.find(gid), layer.grid
        self._budget.spend(len(tile.colliders), "collision shapes")
        size = grid.tile_size if tile.drawing.fits_grid else tile.size
        # An image hangs from the bottom left of the box round its cell.
        left, bottom = float(grid.outline[:, 0].min()), float(grid.outline[:, 1].max())
        image = tile.frame(gid, size, hexagonal=grid.orientation == "hexagonal")
        frame = Affine.shift(left, bottom - size[1]) @ image
        # On other grids an image overlaps its neighbours, so only its cell is known to be taken.
        cell = Figure("polygon", grid.outline)
        whole = Figure.rectangle(*tile.size, frame) if grid.orientation == "orthogonal" else cell
        fills_cell, shapes = 0, []
        for figure, blocks in self._tile_parts(tile, key, whole, frame, own, outer):
            if not blocks:
                continue
            if figure is cell or (figure.kind == "rectangle" and _covers(figure, grid.outline)):
                fills_cell |= blocks
            else:
                shapes.append(figure.under(layer.frame).shapes(blocks))
        return Stamp(fills_cell, shapes)

    def _add_filled_cells(self, layer: Layer, patch: Patch, flags: NDArray[np.uint8]) -> None:
        grid = layer.grid
        if not flags.any():
            return
        if grid.stagger:
            self._budget.check(int(np.count_nonzero(flags)), "obstacles")
            rows, columns = np.nonzero(flags)
            # Whole pixels add exactly, so neighbours share their corners at any scale.
            outlines = grid.offsets(patch.cells(rows, columns))[:, None] + grid.outline
            self._obstacles.add_polygons(layer.frame.points(outlines), flags[rows, columns])
            return
        # A cell unlike both the one before and the one above starts a box, so this is a floor.
        inner = flags[1:, 1:]
        starts = (inner != 0) & (inner != flags[:-1, 1:]) & (inner != flags[1:, :-1])
        self._budget.check(int(np.count_nonzero(starts)), "obstacles")
        frame = layer.frame @ grid.lattice @ Affine.shift(patch.x, patch.y)
        if grid.orientation == "orthogonal":
            cell_size, origin = (frame.xu, frame.yv), (frame.x, frame.y)
            self._obstacles.add(grid_boxes(flags, cell_size=cell_size, origin=origin))
            return
        merged = grid_boxes(flags)
        self._budget.check(len(merged), "obstacles")
        centers, sizes = merged.values[:, None, :2], merged.values[:, None, 2:4]
        outlines = frame.points(centers + (UNIT_SQUARE - 0.5) * sizes)
        self._obstacles.add_polygons(outlines, merged.blocks)

    def _add_shaped_cells(
        self, layer: Layer, patch: Patch, stamps: list[Stamp], which: NDArray[np.intp]
    ) -> None:
        is_shaped = np.array([bool(stamp.shapes) for stamp in stamps])
        if not is_shaped.any():
            return
        chosen = is_shaped[which]
        self._budget.check(int(np.count_nonzero(chosen)), "obstacles")
        rows, columns = np.nonzero(chosen)
        kinds = which[rows, columns]
        places = layer.grid.places(patch.cells(rows, columns))
        steps = (layer.frame @ layer.grid.lattice).linear()
        offsets = steps.points(places[np.argsort(kinds, kind="stable")])
        groups = np.split(offsets, np.cumsum(np.bincount(kinds, minlength=len(stamps)))[:-1])
        for stamp, group in zip(stamps, groups, strict=True):
            for shapes in stamp.shapes:
                self._obstacles.add_copies(shapes, group)


def _select(plan: Plan, rules: Rules) -> list[Shapes]:
    return Placer(plan, rules, Budget()).build_shapes()


def _level_object(layer: Layer, thing: Thing, obstacles: range) -> LevelObject:
    figure = thing.figure
    return LevelObject(
        thing.id,
        thing.name,
        thing.class_,
        layer.name,
        figure.center(),
        dict(thing.properties),
        obstacles,
        size=figure.size(),
        heading=thing.heading,
        _figure=figure,
    )


def _covers(figure: Figure, outline: Floats) -> bool:
    return sorted(figure.placed_corners().tolist()) == sorted(outline.tolist())
