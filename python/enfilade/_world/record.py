"""A world as it stands in scenario and replay files."""

from itertools import groupby
from operator import itemgetter
from typing import Self

import msgspec
import numpy as np

from enfilade._world.shapes import Blocks, Bounds, Shapes, Terrain, boxes, circles, polygon, walls
from enfilade._world.world import World

Point = tuple[float, float]
STOPPED = {"sight": Blocks.SIGHT, "shots": Blocks.SHOTS, "movement": Blocks.MOVEMENT}


class _Obstacle(
    msgspec.Struct, tag_field="shape", forbid_unknown_fields=True, omit_defaults=True, kw_only=True
):
    blocks: tuple[str, ...] = tuple(STOPPED)
    changeable: bool = False

    def __post_init__(self) -> None:
        for name in self.blocks:
            if name.strip().lower() not in STOPPED:
                raise ValueError(f"blocks may hold {', '.join(STOPPED)}, not {name!r:.80}")

    def flags(self) -> int:
        return sum({STOPPED[name.strip().lower()] for name in self.blocks})


class Box(_Obstacle, tag="box"):
    center: Point
    size: Point
    angle: float = 0.0


class Circle(_Obstacle, tag="circle"):
    center: Point
    radius: float


class Wall(_Obstacle, tag="wall"):
    start: Point
    end: Point
    thickness: float = 0.0


class Polygon(_Obstacle, tag="polygon"):
    vertices: list[Point]
    holes: list[list[Point]] = []


Obstacle = Box | Circle | Wall | Polygon


def _records(shapes: Shapes) -> list[Obstacle]:
    by_flags = [tuple(name for name, flag in STOPPED.items() if flag & i) for i in range(8)]
    blocks = [by_flags[flags] for flags in shapes.blocks]
    if shapes.kind == "polygon":
        outline, *holes = (ring.tolist() for ring in shapes.outlines()[0])
        return [Polygon(outline, holes, blocks=blocks[0])]
    rows = zip(shapes.values.tolist(), blocks, strict=True)
    if shapes.kind == "circle":
        return [Circle((x, y), radius, blocks=stops) for (x, y, radius), stops in rows]
    record = Box if shapes.kind == "box" else Wall
    return [record((x, y), (u, v), last, blocks=stops) for (x, y, u, v, last), stops in rows]


def _shapes(run: list[Obstacle]) -> Shapes:
    """One polygon, or any number of another kind."""
    flags = np.array([obstacle.flags() for obstacle in run])
    first = run[0]
    if isinstance(first, Polygon):
        return polygon(first.vertices, holes=first.holes, blocks=flags)
    columns = list(zip(*map(msgspec.structs.astuple, run), strict=True))
    if isinstance(first, Wall):
        return walls(columns[0], columns[1], thickness=columns[2], blocks=flags)
    if isinstance(first, Box):
        return boxes(columns[0], columns[1], columns[2], blocks=flags)
    return circles(columns[0], columns[1], blocks=flags)


def _located_shapes(run: list[Obstacle], place: str, first_index: int) -> Shapes:
    try:
        return _shapes(run)
    except ValueError as error:
        if len(run) == 1:
            raise ValueError(f"{error} - at `{place}[{first_index}]`") from None
        for offset, obstacle in enumerate(run):
            _located_shapes([obstacle], place, first_index + offset)
        raise


def _batches(obstacles: list[Obstacle], place: str) -> list[Shapes]:
    runs: dict[int, list[Obstacle]] = {}
    run: list[Obstacle] = []
    for index, obstacle in enumerate(obstacles):
        if not run or type(obstacle) is not type(run[0]) or isinstance(obstacle, Polygon):
            run = runs[index] = []
        run.append(obstacle)
    return [_located_shapes(run, place, index) for index, run in runs.items()]


class Regions(msgspec.Struct, forbid_unknown_fields=True):
    """Terrain of one speed."""

    speed: float
    shapes: list[Obstacle]


def terrain_records(terrain: Terrain) -> list[Regions]:
    pairs = (
        pair
        for shapes, speeds in terrain
        for pair in zip(speeds.tolist(), _records(shapes), strict=True)
    )
    runs = groupby(pairs, itemgetter(0))
    return [Regions(speed, [record for _, record in run]) for speed, run in runs]


def with_recorded_terrain(world: World, records: list[Regions], place: str) -> World:
    terrain = [
        (shapes, regions.speed)
        for index, regions in enumerate(records)
        for shapes in _batches(regions.shapes, f"{place}[{index}].shapes")
    ]
    try:
        return world._with_regions(terrain)
    except ValueError as error:
        raise ValueError(f"{error} - at `{place}`") from None


class WorldRecord(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    bounds: Bounds | None = None
    y_down: bool = False
    obstacles: list[Obstacle] = []
    terrain: list[Regions] = []

    @classmethod
    def of(cls, world: World) -> Self:
        obstacles = [record for shapes in world.obstacles for record in _records(shapes)]
        for index in np.flatnonzero(world.changeable):
            obstacles[index].changeable = True
        return cls(world.bounds, world.y_down, obstacles, terrain_records(world.terrain))

    def to_world(self) -> World:
        shapes = _batches(self.obstacles, "$.world.obstacles")
        world = World(shapes, bounds=self.bounds, y_down=self.y_down)
        world = with_recorded_terrain(world, self.terrain, "$.world.terrain")
        marked = [index for index, obstacle in enumerate(self.obstacles) if obstacle.changeable]
        return world.with_changeable(marked) if marked else world
