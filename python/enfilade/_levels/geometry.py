"""A designer's shapes, and the obstacles that they become once they are placed."""

import math
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from enfilade._angles import bearing
from enfilade._levels.node import Node
from enfilade._results import Floats
from enfilade._world.shapes import MAX_COORDINATE, Shapes, boxes, circles, polygon, walls

CURVE_SIDES = 64
CURVES = ("ellipse", "capsule")
PATHS = ("polygon", "polyline")
UNIT_SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])
QUARTER_TURNS = {0.0: (1.0, 0.0), 90.0: (0.0, 1.0), 180.0: (-1.0, 0.0), 270.0: (0.0, -1.0)}
ROUNDING = 1e-12


class Affine(NamedTuple):
    """Takes (u, v) to (xu·u + xv·v + x, yu·u + yv·v + y). In ``a @ b``, b applies first.

    It avoids matrix products and libm, whose last bits differ between machines.
    """

    xu: float = 1.0
    yu: float = 0.0
    xv: float = 0.0
    yv: float = 1.0
    x: float = 0.0
    y: float = 0.0

    @classmethod
    def translation(cls, x: float, y: float) -> Self:
        return cls(x=x, y=y)

    @classmethod
    def scaling(cls, x: float, y: float) -> Self:
        return cls(xu=x, yv=y)

    @classmethod
    def rotation(cls, degrees: float) -> Self:
        """Clockwise on a screen, and exact for quarter turns."""
        degrees %= 360
        if degrees in QUARTER_TURNS:
            cos, sin = QUARTER_TURNS[degrees]
        else:  # The end of a turned box gives them by the core's trigonometry.
            turned = boxes((0, 0), (2, 0), math.radians(degrees - 360))
            cos, sin = turned.outlines()[0][0][0].tolist()
        return cls(cos, sin, -sin, cos)

    @classmethod
    def isometric(cls, tile_width: float, tile_height: float, rows: int) -> Self:
        """To the screen from an isometric map's own plane, where a cell is `tile_height` square."""
        half = tile_width / tile_height / 2
        return cls(half, 0.5, -half, 0.5, rows * tile_width / 2)

    def __matmul__(self, first: "Affine") -> "Affine":
        return Affine(
            self.xu * first.xu + self.xv * first.yu,
            self.yu * first.xu + self.yv * first.yu,
            self.xu * first.xv + self.xv * first.yv,
            self.yu * first.xv + self.yv * first.yv,
            *self.point(first.x, first.y),
        )

    def linear(self) -> "Affine":
        return Affine(self.xu, self.yu, self.xv, self.yv)

    def point(self, u: float, v: float) -> tuple[float, float]:
        return self.xu * u + self.xv * v + self.x, self.yu * u + self.yv * v + self.y

    def points(self, points: Floats) -> Floats:
        u, v = points[..., :1], points[..., 1:]
        return u * (self.xu, self.yu) + v * (self.xv, self.yv) + (self.x, self.y)

    def scale_factors(self) -> tuple[float, float]:
        """How long a unit along u, and one along v, become."""
        xu, yu, xv, yv, _, _ = self
        return math.sqrt(xu * xu + yu * yu), math.sqrt(xv * xv + yv * yv)

    def keeps_right_angles(self) -> bool:
        along, across = self.scale_factors()
        return abs(self.xu * self.xv + self.yu * self.yv) <= ROUNDING * (along * across)


@cache
def _round_unit_circle() -> Floats:
    """A polygon whose sides touch the unit circle from outside, at the ends of both axes too."""
    ring = circles((0, 0), 1).outlines(2 * CURVE_SIDES)[0][0]
    corners = ring[1::2]
    return corners / float(corners.max())


class Geometry(NamedTuple):
    """A shape in its own frame, and the map from there to wherever it has been placed."""

    kind: str  # rectangle, ellipse, capsule, polygon, polyline, point or text
    corners: Floats  # The vertices, or the four corners round a kind that has a size.
    frame: Affine = Affine()

    @classmethod
    def rectangle(cls, width: float, height: float, frame: Affine) -> Self:
        return cls("rectangle", UNIT_SQUARE * (width, height), frame)

    def transformed(self, outer: Affine) -> "Geometry":
        return Geometry(self.kind, self.corners, outer @ self.frame)

    def _extent(self) -> list[float]:
        """The box round it in its own frame: left, top, right and bottom."""
        if self.kind in PATHS or self.kind == "point":
            return [*self.corners.min(axis=0).tolist(), *self.corners.max(axis=0).tolist()]
        return [0.0, 0.0, *self.corners[2].tolist()]

    def center(self) -> tuple[float, float]:
        left, top, right, bottom = self._extent()
        return self.frame.point((left + right) / 2, (top + bottom) / 2)

    def placed_corners(self) -> Floats:
        return self.frame.points(self.corners)

    def size(self) -> tuple[float, float]:
        """Its width and height along its own axes."""
        (left, top, right, bottom), (along, across) = self._extent(), self.frame.scale_factors()
        return (right - left) * along, (bottom - top) * across

    def is_upright_box(self) -> bool:
        return self.kind == "rectangle" and self.frame.yu == self.frame.xv == 0

    def outline(self) -> Floats:
        """Its vertices, or points along its curve."""
        if self.kind not in CURVES:
            return self.placed_corners()
        ring = circles((0, 0), 1).outlines(CURVE_SIDES)[0][0]
        return self.frame.points(self._stretched(ring))

    def _radii(self) -> tuple[float, float]:
        """A curved kind is a rectangle whose corners are quarter ellipses of these radii."""
        width, height = self.corners[2].tolist()
        return (width / 2, height / 2) if self.kind == "ellipse" else (min(width, height) / 2,) * 2

    def _stretched(self, ring: Floats) -> Floats:
        """A ring round the unit circle, with each quarter moved to its corner."""
        radii = self._radii()
        stretched: Floats = ring * radii + np.where(ring < 0, radii, self.corners[2] - radii)
        return stretched

    def can_block(self) -> bool:
        return self.kind not in ("point", "text")

    def shapes(self, blocks: int) -> Shapes:
        """Exact, but for curves that no circle or wall fits, which a polygon encloses."""
        if self.kind == "polygon":
            return polygon(self.placed_corners(), blocks=blocks)
        if self.kind == "polyline":
            points = self.placed_corners()
            return walls(points[:-1], points[1:], blocks=blocks)
        width, height = self.corners[2].tolist()
        if self.kind == "rectangle" or not (width and height):
            return self._box(width, height, blocks)
        return self._rounded(width, height, blocks)

    def _box(self, width: float, height: float, blocks: int) -> Shapes:
        frame = self.frame
        if not frame.keeps_right_angles():
            return polygon(self.placed_corners(), blocks=blocks)
        along, across = frame.scale_factors()
        center, size = frame.point(width / 2, height / 2), (width * along, height * across)
        if frame.xu and frame.yu:
            return boxes(center, size, bearing((0, 0), (frame.xu, frame.yu)), blocks=blocks)
        return boxes(center, size if frame.xu else size[::-1], blocks=blocks)

    def _rounded(self, width: float, height: float, blocks: int) -> Shapes:
        radii = self._radii()
        along, across = self.frame.scale_factors()
        radius = radii[0] * along
        near, far = radii, (width - radii[0], height - radii[1])
        is_circular = math.isclose(radius, radii[1] * across, rel_tol=ROUNDING)
        if not (is_circular and self.frame.keeps_right_angles()):
            return polygon(self.frame.points(self._stretched(_round_unit_circle())), blocks=blocks)
        start, end = self.frame.point(*near), self.frame.point(*far)
        if near == far:
            return circles(start, radius, blocks=blocks)
        return walls(start, end, thickness=2 * radius, blocks=blocks)


def object_frame(node: Node, projection: Affine) -> Affine:
    """To the screen from an object's own upright frame, which turns about its (x, y)."""
    x, y = projection.point(node.number("x", 0), node.number("y", 0))
    return Affine.translation(x, y) @ Affine.rotation(node.number("rotation", 0))


def read_size(node: Node) -> tuple[float, float]:
    return node.number("width", 0), node.number("height", 0)


def read_geometry(node: Node, projection: Affine) -> Geometry:
    """The shape of any object but a tile object, on the screen."""
    upright = object_frame(node, projection)
    frame = upright @ projection.linear()
    for kind in PATHS:
        if kind in node:
            points = _read_points(node, kind)
            return Geometry({1: "point", 2: "polyline"}.get(len(points), kind), points, frame)
    width, height = read_size(node)
    corners = UNIT_SQUARE * (abs(width), abs(height))
    # A negative size reaches left or up.
    backward = Affine.translation(min(width, 0), min(height, 0))
    if "text" in node:
        return Geometry("text", corners, upright @ backward)
    if node.flag("point") or not corners.any():
        return Geometry("point", np.zeros((1, 2)), frame)
    return Geometry(next(filter(node.flag, CURVES), "rectangle"), corners, frame @ backward)


def with_points_read(node: Node) -> Node:
    """The same object, ready to be placed many times."""
    points = {kind: _read_points(node, kind) for kind in PATHS if kind in node}
    return Node({**node.fields, **points})


def _read_points(node: Node, key: str) -> Floats:
    expected = "one or more points x,y within ±1e9"
    if isinstance(given := node.get(key), np.ndarray):
        return given
    if isinstance(given, str):
        try:
            points = np.array([pair.split(",") for pair in given.split()], float)
        except ValueError:
            raise node.invalid(key, expected) from None
    else:
        points = np.array([(point.number("x"), point.number("y")) for point in node.children(key)])
    if points.shape[1:] != (2,) or not (abs(points) <= MAX_COORDINATE).all():
        raise node.invalid(key, expected)
    return points
