"""Random terrain in a square of side 100, and a reference for its quickest paths."""

from dataclasses import dataclass
from itertools import pairwise
from math import gcd

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from tests.core.made_worlds import star
from tests.paths.made_obstacles import box, circle, wall

import enfilade as ef

SIDE, CELLS = 100, 125
STEP = SIDE / CELLS
# Steps to the 48 nearest directions, which make a straight line at most 0.8% longer.
MOVES = [(x, y) for x in range(5) for y in range(-4, 5) if gcd(x, y) == 1 and (x, y) > (0, 0)]
SAMPLES = 4  # The raster of speeds is this many times finer than the grid.


def patches(rng):
    """Each maker gives regions as made_obstacles does, each with its speed."""
    for at in rng.uniform(0, SIDE, (4, 3, 2)):
        ring = star(rng, at[2], 25)
        speeds = rng.choice([0.25, 0.5, 0.7, 0.9, 1.3, 2], 3)
        yield box(at[0], rng.uniform(5, 45, 2), rng.uniform(0, 7)), speeds[0]
        yield circle(at[1], rng.uniform(4, 20)), speeds[1]
        yield (ef.polygon(ring), ring, 0), speeds[2]


def roads(rng):
    for at in rng.uniform(0, SIDE, (3, 2)):
        yield circle(at, rng.uniform(10, 30)), 0.4
    for speed in (0.2, 1.5, 2.5):
        corners = rng.uniform(-10, 110, (4, 2))
        for start, end in pairwise(corners):
            yield wall(start, end, rng.uniform(2, 6)), speed


def moats(rng):
    for at in rng.uniform(10, 90, (4, 2)):
        ring = at + rng.uniform(15, 30, (7, 1)) * directions(np.arange(7) * 2 * np.pi / 7)
        hole = at + (ring - at) * rng.uniform(0.4, 0.85)
        region = ef.polygon(ring, holes=[hole]), shapely.Polygon(ring, [hole]), 0
        yield region, rng.choice([0.2, 0.5, 1.8])


def tiles(rng):
    for cell in np.argwhere(rng.random((12, 12)) < 0.6):
        size = np.full(2, SIDE / 12)
        yield box((cell + 0.5) * size, size, 0), rng.choice([0.3, 0.6, 1.5])


MAKERS = [patches, roads, moats, tiles]


def directions(angles):
    return np.c_[np.cos(angles), np.sin(angles)]


def grown(core, reach):
    if not isinstance(core, shapely.Geometry):
        kind = {1: shapely.MultiPoint, 2: shapely.LineString}.get(len(core), shapely.Polygon)
        core = kind(core)
    return core.buffer(reach, quad_segs=64) if reach else core


def covered(core, reach, points):
    shapely.prepare(shape := grown(core, reach))
    return shapely.intersects_xy(shape, *np.moveaxis(points, -1, 0))


@dataclass
class Country:
    """Terrain and obstacles, with answers that come from Shapely and SciPy alone."""

    regions: list
    obstacles: list

    @classmethod
    def made(cls, maker, rng, obstacle_count):
        obstacles = [
            box(at, rng.uniform(2, 20, 2), rng.uniform(0, 7)) if i % 2 else circle(at, 4)
            for i, at in enumerate(rng.uniform(0, SIDE, (obstacle_count, 2)))
        ]
        return cls(list(maker(rng)), obstacles)

    def world(self):
        world = ef.World([shapes for shapes, *_ in self.obstacles], bounds=(0, 0, SIDE, SIDE))
        regions, speeds = zip(*self.regions, strict=True)
        return world.with_terrain([shapes for shapes, *_ in regions], speeds)

    def speed_at(self, points):
        speeds = np.ones(points.shape[:-1])
        for (_, core, reach), speed in self.regions:
            speeds[covered(core, reach, points)] = speed
        return speeds

    def costs_of(self, paths):
        """Exact, since each path is cut wherever it meets a border."""
        borders = [grown(core, reach).boundary for (_, core, reach), _ in self.regions]
        borders = shapely.union_all(borders)
        # A path is moved by a hair, or a stretch of it that lies on a border would be cut out.
        cut = shapely.difference(
            [shapely.LineString(np.add(path, (1e-12, 2e-12))) for path in paths], borders
        )
        pieces, owners = shapely.get_parts(cut, return_index=True)
        middles = shapely.line_interpolate_point(pieces, 0.5, normalized=True)
        speeds = self.speed_at(shapely.get_coordinates(middles))
        return np.bincount(owners, shapely.length(pieces) / speeds)

    def grid_paths(self, radius, rng, starts=4, goals=25):
        """Dijkstra's paths between random free points of the grid."""
        fine = np.moveaxis(np.indices((CELLS * SAMPLES + 1,) * 2), 0, -1) * STEP / SAMPLES
        slowness = 1 / self.speed_at(fine)
        slowness[(abs(fine - SIDE / 2) > SIDE / 2 - radius - 0.1).any(axis=-1)] = np.inf
        for _, core, reach in self.obstacles:
            slowness[covered(core, reach + radius + STEP / 2, fine)] = np.inf
        cells = np.argwhere(np.ones((CELLS + 1,) * 2))
        links = []
        for move in np.array(MOVES):
            tails = cells[((cells + move >= 0) & (cells + move <= CELLS)).all(axis=1)]
            shares = (np.arange(8) + 0.5) / 8
            probes = np.rint(SAMPLES * shares[:, None] * move).astype(int)
            cost = sum(slowness[tuple((SAMPLES * tails + probe).T)] for probe in probes)
            ends = [end @ (CELLS + 1, 1) for end in (tails, tails + move)]
            links.append(np.array([cost * np.hypot(*move), *ends])[:, np.isfinite(cost)])
        cost, *ends = np.concatenate(links, axis=1)
        graph = coo_array((cost, np.array(ends, np.int32)), shape=(len(cells),) * 2).tocsr()
        free = np.flatnonzero(np.isfinite(slowness[::SAMPLES, ::SAMPLES]))
        for start in rng.choice(free, starts):
            costs, previous = dijkstra(graph, False, start, return_predecessors=True)
            reached = free[np.isfinite(costs[free]) & (free != start)]
            nearness = 1 / np.hypot(*(cells[reached] - cells[start]).T)  # Short paths are harder.
            for goal in rng.choice(reached, goals, p=nearness / nearness.sum()):
                route = [goal]
                while route[-1] != start:
                    route.append(previous[route[-1]])
                yield cells[route] * STEP
