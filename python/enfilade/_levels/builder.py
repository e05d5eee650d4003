"""Turns a document's tiles and objects into obstacles, by the rules."""

from collections import Counter
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.document import Chunk, Document, Layer, MapObject
from enfilade._levels.geometry import UNIT_SQUARE, Affine, Geometry
from enfilade._levels.labels import Labels, Verdict, default_verdict, names_collider, words
from enfilade._levels.level import Level, LevelObject
from enfilade._levels.limits import Budget, error_context
from enfilade._levels.obstacles import Obstacles
from enfilade._levels.rules import Rules, counted
from enfilade._levels.tiles import TILE_NUMBER, Tile
from enfilade._results import Floats
from enfilade._world.shapes import Blocks, Shapes, boxes, grid_boxes
from enfilade._world.world import World


class Stamp(NamedTuple):
    """What one tile leaves in cell (0, 0) of a layer."""

    fills_cell: int  # Its flags, if so: such cells merge with their neighbours.
    shapes: list[Shapes]


class Placement(NamedTuple):
    """Whether one object, or the cells of a layer that hold one gid, became obstacles, and why."""

    layer: Layer
    obj: MapObject | None
    tile: Tile | None
    key: str  # The tile's, by number.
    gid: int
    cells: int
    own: Verdict  # By its labels and its tile's.
    verdict: Verdict  # With its layer's too.
    blocks: bool


class LevelBuilder:
    """Builds one document's obstacles under one set of rules."""

    def __init__(self, document: Document, rules: Rules, budget: Budget) -> None:
        rules.bind(document.labels(), document.has_tile)
        self._document, self._rules, self._budget = document, rules, budget
        self._obstacles = Obstacles(budget)
        self.placements: list[Placement] = []
        self.warnings: list[str] = []

    def build_level(self) -> Level:
        objects: list[LevelObject] = []
        markers: dict[str, list[tuple[float, float]]] = {}
        sources = []
        for layer in self._document.layers:
            marked = 0
            for obj, indices in zip(layer.objects, self._add_layer(layer), strict=True):
                objects.append(_level_object(layer, obj, indices))
                names = () if indices else (*obj.labels.names, obj.class_)
                if any(names):
                    marked += 1
                    for name in dict.fromkeys(filter(None, names)):
                        markers.setdefault(name, []).append(objects[-1].position)
            parts = self._obstacles.describe_latest(), counted(marked, "marker") if marked else ""
            sources.append(f"layer {layer.name!r}: {', '.join(filter(None, parts)) or 'nothing'}")
        return Level(
            World(self._obstacles.batches(), bounds=self._document.bounds, y_down=True),
            {name: np.array(points) for name, points in markers.items()},
            tuple(objects),
            _sources=tuple(sources),
            _select=partial(_select, self._document),
        )

    def build_shapes(self) -> list[Shapes]:
        for layer in self._document.layers:
            self._add_layer(layer)
        return self._obstacles.batches()

    def _add_layer(self, layer: Layer) -> list[range]:
        """Returns the indices of each object's obstacles."""
        first_placement, first_obstacle = len(self.placements), self._obstacles.count
        with error_context(f"layer {layer.name!r}"):
            outer = self._rules.classify(*layer.labels)
            self._add_chunks(layer, outer)
            indices = []
            for (_, are_boxes), run in groupby(layer.objects, _sameness):
                if are_boxes:
                    indices += self._add_boxes(layer, list(run), outer)
                    continue
                for obj in run:
                    with error_context(f"object {obj.id}"):
                        indices.append(self._add_object(layer, obj, outer))
        if self._obstacles.count > first_obstacle:
            self.warnings += (
                f"layer {layer.name!r} has obstacles, and its {placed.key} is in no tileset, so "
                "that tile blocks nothing"
                for placed in self.placements[first_placement:]
                if placed.tile and placed.tile.is_missing
            )
        return indices

    def _add_boxes(self, layer: Layer, run: list[MapObject], outer: Verdict) -> list[range]:
        """Adds upright rectangles that have the same labels, in one call."""
        own, first = self._rules.classify(run[0].labels), self._obstacles.count
        verdict = own | outer
        blocks = verdict.blocks()
        if blocks:
            frames = np.array([tuple(obj.geometry.frame) for obj in run])
            sizes = np.array([obj.geometry.corners[2] for obj in run]) * frames[:, [0, 3]]
            self._obstacles.add(boxes(sizes / 2 + frames[:, 4:], abs(sizes), blocks=blocks))
        rest = None, "", 0, 1, own, verdict, bool(blocks)
        self.placements += (Placement(layer, obj, *rest) for obj in run)
        return [range(i, i + 1) if blocks else range(0) for i in range(first, first + len(run))]

    def _add_object(self, layer: Layer, obj: MapObject, outer: Verdict) -> range:
        tile, key, whole, first = obj.tile, obj.tile_key, obj.geometry, self._obstacles.count
        own = self._rules.classify(obj.labels)
        if tile:
            own |= Verdict(self._rules.match(key))
            parts = self._tile_parts(tile, key, whole, whole.frame, own, outer)
            own |= self._rules.classify(tile.labels)
        else:
            parts = [(whole, (own | outer).blocks())]
        for geometry, blocks in parts:
            if blocks and geometry.can_block():
                self._obstacles.add(geometry.shapes(blocks))
        indices = range(first, self._obstacles.count) or range(0)
        if whole.can_block():
            placed = Placement(layer, obj, tile, key, 0, 1, own, own | outer, bool(indices))
            self.placements.append(placed)
        return indices

    def _tile_parts(
        self, tile: Tile, key: str, whole: Geometry, frame: Affine, own: Verdict, outer: Verdict
    ) -> list[tuple[Geometry, Blocks]]:
        """A tile's collision shapes or, if it has none, `whole`."""
        around = self._rules.classify(tile.labels) | outer
        if tile.is_missing and (own | around).blocks():
            raise ValueError(f"{key} is in no tileset")
        parts = []
        for labels, geometry in tile.colliders:
            shape = self._rules.classify(*labels)
            # A solid chest may have a sensor round it, which stays open.
            inner = Verdict(own.given) if shape.declared_solid is False else own
            parts.append((geometry.transformed(frame), (inner | shape | around).blocks()))
        return parts or [(whole, (own | around).blocks())]

    def _needs_marks(self, layer: Layer, outer: Verdict, cells: Counter[int]) -> bool:
        """Whether only the tiles that are marked as colliders block, though the layer is solid."""
        names = (name for labels in layer.labels for name in labels.names)
        if not outer.blocks() or (outer.is_guess() and any(map(names_collider, names))):
            return False
        tiles = [(layer.palette.find(gid)[0], n) for gid, n in cells.items() if gid & TILE_NUMBER]
        painted, shaped = sum(n for _, n in tiles), sum(n for tile, n in tiles if tile.colliders)
        if outer.is_guess() and 2 * shaped >= painted:  # As in a layer called "Props Collide".
            return True
        verdicts = (self._rules.classify(tile.labels) for tile, _ in tiles)
        has_gaps = any(each.is_exception or each.declared_solid is False for each in verdicts)
        # A layer with no gaps is a floor, since it would leave no room in the level.
        return painted >= self._document.cell_count and not has_gaps and self._has_marked_tiles

    @cached_property
    def _has_marked_tiles(self) -> bool:
        labels = (labels for palette in self._document.palettes() for labels in palette.labels())
        return any(default_verdict(each).blocks() for each in labels)

    def _add_chunks(self, layer: Layer, outer: Verdict) -> None:
        if outer.named_solid is False and words(layer.name) == ["player"]:
            outer = outer._replace(named_solid=None)  # It is the scenery at the player's depth.
        cells: Counter[int] = Counter()
        distincts = []
        for chunk in layer.chunks:
            distinct, counts = np.unique(chunk.gids, return_counts=True)
            self._budget.check(max(len(distinct), len(cells)), "different tiles")
            distincts.append(distinct)
            cells.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
        self._budget.spend(len(cells), "different tiles")
        needs_marks = self._needs_marks(layer, outer, cells)
        stamps: dict[tuple[Tile, int, Verdict], Stamp] = {}  # Plain tiles share one.
        by_gid: dict[int, Stamp] = {}

        def stamp_of(gid: int) -> Stamp:
            tile, key = layer.palette.find(gid)
            given = Verdict(self._rules.match(key))
            own = given | self._rules.classify(tile.labels)
            is_bare = needs_marks and not (own.blocks() or tile.colliders)
            around = Verdict(outer.given) if is_bare else outer
            if (alike := (tile, gid & ~TILE_NUMBER, given)) not in stamps:
                stamps[alike] = self._make_stamp(layer, gid, given, around)
            verdicts = own, own | around, any(stamps[alike])
            self.placements.append(Placement(layer, None, tile, key, gid, cells[gid], *verdicts))
            return stamps[alike]

        for chunk, distinct in zip(layer.chunks, distincts, strict=True):
            for gid in (gid for gid in distinct.tolist() if gid not in by_gid):
                try:
                    by_gid[gid] = stamp_of(gid) if gid & TILE_NUMBER else Stamp(0, [])
                except ValueError as error:
                    y, x = np.argwhere(chunk.gids == gid)[0].tolist()
                    raise ValueError(f"cell ({chunk.x + x}, {chunk.y + y}): {error}") from None
            chosen = [by_gid[gid] for gid in distinct.tolist()]
            if any(stamp.fills_cell or stamp.shapes for stamp in chosen):
                which = np.searchsorted(distinct, chunk.gids)
                fills = np.array([stamp.fills_cell for stamp in chosen], np.uint8)
                self._add_filled_cells(layer, chunk, fills[which])
                self._add_shaped_cells(layer, chunk, chosen, which)

    def _make_stamp(self, layer: Layer, gid: int, own: Verdict, outer: Verdict) -> Stamp:
        (tile, key), grid = layer.palette.find(gid), layer.grid
        self._budget.spend(len(tile.colliders), "collision shapes")
        size = grid.tile_size if tile.rendering.fits_grid else tile.size
        left, bottom = grid.image_origin()
        image = tile.frame(gid, size, hexagonal=grid.orientation == "hexagonal")
        frame = Affine.translation(left, bottom - size[1]) @ image
        # On other grids an image overlaps its neighbours, so only its cell is known to be taken.
        whole = cell = Geometry("polygon", grid.outline)
        if grid.orientation == "orthogonal":
            whole = Geometry.rectangle(*tile.size, frame)
        fills_cell, shapes = 0, []
        for geometry, blocks in self._tile_parts(tile, key, whole, frame, own, outer):
            if not blocks:
                continue
            if geometry is cell or _covers(geometry, grid.outline):
                fills_cell |= blocks
            else:
                shapes.append(geometry.transformed(layer.frame).shapes(blocks))
        return Stamp(fills_cell, shapes)

    def _add_filled_cells(self, layer: Layer, chunk: Chunk, flags: NDArray[np.uint8]) -> None:
        grid = layer.grid
        if not flags.any():
            return
        if grid.stagger:
            self._budget.check(int(np.count_nonzero(flags)), "obstacles")
            rows, columns = np.nonzero(flags)
            # Whole pixels add exactly, so neighbours share their corners at any scale.
            outlines = grid.offsets(chunk.cells(rows, columns))[:, None] + grid.outline
            self._obstacles.add_polygons(layer.frame.points(outlines), flags[rows, columns])
            return
        # A cell unlike both the one before and the one above starts a box: a lower bound.
        inner = flags[1:, 1:]
        starts = (inner != 0) & (inner != flags[:-1, 1:]) & (inner != flags[1:, :-1])
        self._budget.check(int(np.count_nonzero(starts)), "obstacles")
        frame = layer.frame @ grid.lattice @ Affine.translation(chunk.x, chunk.y)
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
        self, layer: Layer, chunk: Chunk, stamps: list[Stamp], which: NDArray[np.intp]
    ) -> None:
        is_shaped = np.array([bool(stamp.shapes) for stamp in stamps])
        if not is_shaped.any():
            return
        chosen = is_shaped[which]
        self._budget.check(int(np.count_nonzero(chosen)), "obstacles")
        rows, columns = np.nonzero(chosen)
        kinds = which[rows, columns]
        places = layer.grid.places(chunk.cells(rows, columns))
        steps = (layer.frame @ layer.grid.lattice).linear()
        offsets = steps.points(places[np.argsort(kinds, kind="stable")])
        groups = np.split(offsets, np.cumsum(np.bincount(kinds, minlength=len(stamps)))[:-1])
        for stamp, group in zip(stamps, groups, strict=True):
            for shapes in stamp.shapes:
                self._obstacles.add_copies(shapes, group)


def _sameness(obj: MapObject) -> tuple[Labels, bool]:
    return obj.labels, not obj.tile and obj.geometry.is_upright_box()


def _select(document: Document, rules: Rules) -> list[Shapes]:
    return LevelBuilder(document, rules, Budget()).build_shapes()


def _level_object(layer: Layer, obj: MapObject, obstacles: range) -> LevelObject:
    geometry = obj.geometry
    return LevelObject(
        obj.id,
        obj.name,
        obj.class_,
        layer.name,
        geometry.center(),
        dict(obj.properties),
        obstacles,
        size=geometry.size(),
        heading=obj.heading,
        _geometry=geometry,
    )


def _covers(geometry: Geometry, outline: Floats) -> bool:
    is_box = geometry.kind == "rectangle"
    return is_box and sorted(geometry.placed_corners().tolist()) == sorted(outline.tolist())
