"""Random worlds, against Shapely for what is connected and SciPy for what is shortest."""

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra
from tests.paths.made_obstacles import MAKERS
from tests.paths.path_checks import box_corners, checked_path

import enfilade as ef


def as_geometry(points):
    return shapely.Polygon(points) if len(points) > 4 else shapely.multipoints(points).convex_hull


@pytest.mark.parametrize("radius", [0, 0.1, 2.5])
@pytest.mark.parametrize("make", MAKERS)
def test_there_is_a_clear_path_just_where_shapely_finds_the_ends_connected(make, radius):
    rng = np.random.default_rng(0)
    connected = 0
    for bounds in [(0, 0, 100, 100), None] * 3:
        obstacles, cores, radii = zip(*make(rng), strict=True)
        world, cores = ef.World(obstacles, bounds=bounds), [*map(as_geometry, cores)]
        points = rng.uniform(0, 100, (30, 2))
        together = {}
        # A buffer is a polygon, so it takes one with a little less and one with a little more.
        for slack in (-0.01, 0.01):
            grown = shapely.buffer(
                cores, np.maximum(np.add(radii, radius + slack), 1e-10), quad_segs=32
            )
            room = shapely.box(*bounds or (-99, -99, 199, 199)).buffer(-radius - slack)
            regions = shapely.get_parts(room.difference(shapely.union_all(grown)))
            inside = shapely.contains_xy(regions[:, None], *points.T)
            together[slack] = inside.T @ inside
        found = np.isfinite(world.path_length(points[:, None], points, radius=radius))
        assert (together[0.01] <= found).all()
        assert (found <= together[-0.01]).all()
        for start, goal in points[np.argwhere(found)[::10]]:
            line = shapely.LineString(checked_path(world, start, goal, radius))
            assert (shapely.distance(line, cores) > np.add(radii, radius)).all()
        connected += np.triu(found, 1).sum()
    assert connected > 200


@pytest.mark.parametrize(("count", "side"), [(60, 500), (500, 4_000)], ids=["dense", "sparse"])
def test_paths_are_within_a_percent_of_the_shortest_over_all_corners(count, side):
    rng = np.random.default_rng(1)
    boxes = rng.uniform(0, side, (count, 2)), rng.uniform(5, 60, (count, 2)), rng.random(count) * 7
    world = ef.World(ef.boxes(*boxes))
    ends = rng.uniform(0, side, (20, 2))
    corners = [box_corners(at, size + 1e-6, angle) for at, size, angle in zip(*boxes, strict=True)]
    nodes = np.concatenate([ends[~world.contains(ends)], *corners])
    ends = nodes[: len(nodes) - 4 * count]
    links = np.hypot(*(nodes[:, None] - nodes).T) * world.line_of_sight(nodes[:, None], nodes)
    shortest = dijkstra(links, indices=range(len(ends)))[:, : len(ends)]
    lengths = world.path_length(ends[:, None], ends)
    assert (lengths >= shortest - 1e-4).all()
    assert (lengths <= 1.01 * shortest).all()
    assert lengths.sum() < 1.002 * shortest.sum()
