"""A world as it stands in scenario and replay files."""

from typing import Self

import msgspec
import numpy as np

from enfilade._world.shapes import Blocks, Bounds, Shapes, boxes, circles, polygon, walls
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


def _located_shapes(run: list[Obstacle], first_index: int) -> Shapes:
    try:
        return _shapes(run)
    except ValueError as error:
        if len(run) == 1:
            raise ValueError(f"{error} - at `$.world.obstacles[{first_index}]`") from None
        for offset, obstacle in enumerate(run):
            _located_shapes([obstacle], first_index + offset)
        raise


class WorldRecord(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    bounds: Bounds | None = None
    y_down: bool = False
    obstacles: list[Obstacle] = []

    @classmethod
    def of(cls, world: World) -> Self:
        obstacles = [record for shapes in world.obstacles for record in _records(shapes)]
        for index in np.flatnonzero(world.changeable):
            obstacles[index].changeable = True
        return cls(world.bounds, world.y_down, obstacles)

    def to_world(self) -> World:
        runs: dict[int, list[Obstacle]] = {}
        run: list[Obstacle] = []
        for index, obstacle in enumerate(self.obstacles):
            if not run or type(obstacle) is not type(run[0]) or isinstance(obstacle, Polygon):
                run = runs[index] = []
            run.append(obstacle)
        shapes = [_located_shapes(run, index) for index, run in runs.items()]
        world = World(shapes, bounds=self.bounds, y_down=self.y_down)
        marked = [index for index, obstacle in enumerate(self.obstacles) if obstacle.changeable]
        return world.with_changeable(marked) if marked else world
