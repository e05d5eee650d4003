"""CGAL's visibility polygons, through pyvispoly: triangular expansion in exact arithmetic."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyvispoly
import shapely

from benchmarks.workloads import Floats


def _ring(ring: shapely.LinearRing) -> Any:
    return pyvispoly.Polygon([pyvispoly.Point(x, y) for x, y in ring.coords[:-1]])


def polygons_from(room: shapely.Polygon, origins: Floats) -> Callable[[], list[Any]]:
    """Prepare a room that holds all the origins, and return the call to time."""
    room = shapely.geometry.polygon.orient(room)
    outline = pyvispoly.PolygonWithHoles(_ring(room.exterior), list(map(_ring, room.interiors)))
    calculator = pyvispoly.VisibilityPolygonCalculator(outline)
    points = [pyvispoly.Point(x, y) for x, y in origins.tolist()]
    return lambda: list(map(calculator.compute_visibility_polygon, points))


def areas(polygons: list[Any]) -> Floats:
    return np.array([float(polygon.area()) for polygon in polygons])
