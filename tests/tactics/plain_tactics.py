"""The rules of the tactics, one unit at a time, with Shapely for the geometry.

Points are complex numbers here.
"""

from cmath import phase, rect
from math import inf, pi, remainder, tau

import numpy as np
import shapely

import enfilade as ef


def as_complex(points):
    return np.asarray(points, float) @ np.array([1, 1j])


def as_points(numbers):
    return np.stack([np.real(numbers), np.imag(numbers)], axis=-1)


def turn_between(first, second):
    return remainder(second - first, tau)


def box(center, heading, size=(64, 40)):
    corners = np.array([1, -1, -1, 1]) * size[0] / 2 + np.array([1j, 1j, -1j, -1j]) * size[1] / 2
    return shapely.Polygon(as_points(center + corners * rect(1, heading)))


class Ground:
    """Random buildings, trees, thick walls and tank traps, as a World and as cores with radii."""

    def __init__(self, rng, count, side=1500):
        at = as_complex(rng.uniform(0, side, (4, count, 2)))
        size, angle = rng.uniform(20, 110, (count, 2)), rng.uniform(-pi, pi, count)
        radius = rng.uniform(4, 24, (3, count))
        wall_ends = at[2] + as_complex(rng.uniform(-90, 90, (count, 2)))
        self.world = ef.World(
            [
                ef.boxes(as_points(at[0]), size, angle),
                ef.circles(as_points(at[1]), radius[0]),
                ef.walls(as_points(at[2]), as_points(wall_ends), thickness=2 * radius[1]),
                ef.circles(as_points(at[3]), radius[2], blocks=ef.Blocks.MOVEMENT),
            ]
        )
        self.cores = np.concatenate(
            [
                list(map(box, at[0], angle, size)),
                shapely.points(as_points(at[1])),
                shapely.linestrings(as_points(np.stack([at[2], wall_ends], axis=1))),
                shapely.points(as_points(at[3])),
            ]
        )
        self.radii = np.concatenate([np.zeros(count), *radius])
        self.opaque = slice(3 * count)
        self.tree = shapely.STRtree(self.cores[self.opaque])

    def clearance(self, geometry):
        return (shapely.distance(self.cores, geometry) - self.radii).min()

    def pieces(self, radius, bounds=(-999, -999, 2500, 2500)):
        """The stretches of ground where a disc's centre can go."""
        solid = shapely.union_all(shapely.buffer(self.cores, self.radii + radius, quad_segs=32))
        return shapely.get_parts(shapely.box(*bounds).buffer(-radius).difference(solid))

    def home(self, unit, pieces):
        """The piece that a unit is on, or nearest to. One within an obstacle has none."""
        point = shapely.Point(unit.real, unit.imag)
        nearest = pieces[shapely.distance(pieces, point).argmin()]
        return nearest if self.clearance(point) > 0 else shapely.Polygon()

    def sees(self, start, end):
        line = shapely.linestrings(as_points([start, end]))
        near = self.tree.query(line, "dwithin", 24)
        return bool((shapely.distance(self.cores[near], line) > self.radii[near]).all())


def cover_spots(position, heading):
    """Each with its ring's radius."""
    turns = [0, 0.38, -0.38, 0.75, -0.75, 1.57, -1.57]
    return [(position + rect(r, heading + turn), r) for r in (120, 200, 280, 360) for turn in turns]


def cover_scores(ground, spots, threats, home):
    """Minus infinity for a spot that is dropped."""
    scores = []
    for spot, distance in spots:
        hidden = sum(not ground.sees(threat, spot) for threat in threats)
        free = home.contains(shapely.Point(spot.real, spot.imag))
        scores.append(1000 * hidden - 0.5 * distance if free and hidden else -inf)
    return np.array(scores)


def hull_angle(position, heading, threat):
    choices = [phase(threat - position) + side * 24 * pi / 180 for side in (1, -1)]
    return turn_between(0, min(choices, key=lambda goal: abs(turn_between(heading, goal))))
