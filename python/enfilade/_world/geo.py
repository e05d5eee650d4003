"""Obstacles to and from the GeoJSON-like mappings of ``__geo_interface__``."""

import reprlib
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade._results import Floats
from enfilade._world.shapes import (
    Blocks,
    Bounds,
    Shapes,
    Terrain,
    boxes,
    circles,
    join_shapes,
    polygon,
    read_flags,
    walls,
)

ARC_SEGMENTS = 64
MAX_NESTING = 64
MEMBERS = {"GeometryCollection": "geometries", "FeatureCollection": "features"}
SIMPLE_TYPES = ("Point", "LineString", "LinearRing", "Polygon")


def geometry_collection(
    obstacles: Iterable[Shapes], terrain: Terrain, bounds: Bounds | None, *, y_down: bool
) -> dict[str, object]:
    """One geometry for each obstacle, in order.

    Shapely's ``shape`` reads this, and refuses a feature collection. GeoJSON has no curves, flags
    or terrain, so they go in members that other readers ignore.
    """
    geometries = _geometries("blocks", ((shapes, shapes.blocks) for shapes in obstacles))
    settings: dict[str, object] = {"bounds": bounds, "y_down": y_down}
    if terrain:
        settings["terrain"] = _geometries("speed", terrain)
    return {"type": "GeometryCollection", "geometries": geometries, "world": settings}


def _geometries(member: str, groups: Iterable[tuple[Shapes, NDArray[Any]]]) -> list[dict[str, Any]]:
    geometries = []
    for shapes, values in groups:
        for index, rings in enumerate(shapes.outlines(ARC_SEGMENTS)):
            geometry = _geometry(rings) | {member: values[index].item()}
            if shapes.kind != "polygon":
                geometry["exact"] = {"kind": shapes.kind, "values": shapes.values[index].tolist()}
            geometries.append(geometry)
    return geometries


def _geometry(rings: list[Floats]) -> dict[str, Any]:
    corners = list(dict.fromkeys(map(tuple, rings[0].tolist())))
    if len(corners) == 1:
        return {"type": "Point", "coordinates": list(corners[0])}
    if len(corners) == 2:
        return {"type": "LineString", "coordinates": list(map(list, corners))}
    closed = [[*ring.tolist(), ring[0].tolist()] for ring in rings]
    return {"type": "Polygon", "coordinates": closed}


def world_settings(interface: object) -> Mapping[str, Any]:
    """The bounds, y_down and terrain that `geometry_collection` wrote, if it wrote this."""
    settings = interface.get("world") if isinstance(interface, Mapping) else None
    return settings if isinstance(settings, Mapping) else {}


def shapes_from_geo(geometry: object, blocks: Blocks | None) -> list[Shapes]:
    """An obstacle for each polygon and point, and for each segment of a line, in order."""
    forced = None if blocks is None else read_flags(blocks)
    if plain := _shapely_polygons(geometry, Blocks.ALL if forced is None else forced):
        return plain
    shapes: list[Shapes] = []
    unread = []
    for simple, own in _flatten(geometry, Blocks.ALL, depth=0):
        try:
            flags = read_flags(own) if forced is None else forced
        except ValueError:  # The game gives the property a meaning of its own, or it is misspelt.
            flags = Blocks.ALL
            unread.append(own)
        shapes += _read_simple(simple, flags)
    if unread:
        warnings.warn(
            f"a blocks property such as {reprlib.repr(unread[0])} is not all, none, or any of "
            "sight, shots and movement, so its feature stops everything; or pass blocks=",
            stacklevel=3,
        )
    return join_shapes(shapes)


def _shapely_polygons(geometry: Any, blocks: Blocks) -> list[Shapes]:
    """A list of Shapely's polygons at once, since each is slow to give as GeoJSON, or else []."""
    shapely = sys.modules.get("shapely")  # If it is not imported, these cannot be its objects.
    if not hasattr(shapely, "get_rings") or not isinstance(geometry, list | tuple | np.ndarray):
        return []
    assert shapely
    if np.ndim(geometry[:0]) != 1 or {*map(type, geometry)} != {shapely.Polygon}:
        return []
    polygons = np.fromiter(geometry, object)
    counts = shapely.get_num_interior_rings(polygons) + 1
    rings = shapely.get_rings(polygons) if counts.max() > 1 else polygons
    sizes = shapely.get_num_coordinates(rings).astype(np.int64) - 1  # Its rings are closed.
    if len(sizes) != counts.sum() or sizes.min() < 3:
        return []
    points = np.delete(shapely.get_coordinates(polygons), np.cumsum(sizes + 1) - 1, axis=0)
    whole = polygon(points, blocks=blocks)  # This checks every vertex.
    ends = np.cumsum([0, *counts.tolist()])
    spans = zip(
        pairwise(ends.tolist()),
        pairwise(np.cumsum([0, *sizes.tolist()])[ends].tolist()),
        strict=True,
    )
    return [Shapes("polygon", points[a:b], whole.blocks, sizes[i:j]) for (i, j), (a, b) in spans]


def terrain_from_geo(regions: object) -> Iterator[tuple[Shapes, ArrayLike]]:
    """The terrain that `geometry_collection` wrote."""
    for region in regions if isinstance(regions, list | tuple) else [None]:
        if not isinstance(region, Mapping) or "speed" not in region:
            raise ValueError("terrain must be a list of geometries, each with a speed")
        yield from ((shapes, region["speed"]) for shapes in shapes_from_geo(region, Blocks.ALL))


def _flatten(thing: object, blocks: Any, depth: int) -> Iterator[tuple[Mapping[str, Any], Any]]:
    """Each simple geometry, with the nearest `blocks` property around it."""
    if depth > MAX_NESTING:
        raise ValueError(f"geometry is nested more than {MAX_NESTING} deep")
    thing = getattr(thing, "__geo_interface__", thing)
    if isinstance(thing, Mapping):
        for holder in (thing, thing.get("properties")):
            own = holder.get("blocks") if isinstance(holder, Mapping) else None
            # A table's column with gaps holds its numbers as floats, and the gaps as NaN.
            if isinstance(own, float) and (own.is_integer() or np.isnan(own)):
                own = None if np.isnan(own) else int(own)
            blocks = blocks if own is None else own
        members = _members(thing)
        if members is None:
            yield thing, blocks
            return
    elif isinstance(thing, Iterable) and not isinstance(thing, str | bytes):
        members = thing
    else:
        raise TypeError(
            "geometry must have a __geo_interface__, as Shapely's have, or be a GeoJSON mapping "
            f"or a list of those, not {type(thing).__name__}"
        )
    for member in members:
        if member is not None:  # Shapely's missing geometry, and GeoJSON's.
            yield from _flatten(member, blocks, depth + 1)


def _members(geometry: Mapping[str, Any]) -> Iterable[object] | None:
    """A collection's members, or None for a geometry that is no collection."""
    kind = str(geometry.get("type"))
    if kind == "Feature":
        return [geometry.get("geometry")]
    if kind in MEMBERS:
        return _listed(geometry, MEMBERS[kind])
    if kind in SIMPLE_TYPES:
        return None
    if (single := kind.removeprefix("Multi")) in SIMPLE_TYPES:
        return [{"type": single, "coordinates": part} for part in _listed(geometry, "coordinates")]
    raise ValueError(f"{reprlib.repr(geometry.get('type'))} is not a type of GeoJSON geometry")


def _listed(geometry: Mapping[str, Any], key: str) -> list[Any]:
    if not isinstance(members := geometry.get(key), list | tuple | np.ndarray):
        raise ValueError(f"a {geometry['type']} needs a list of {key}, not {reprlib.repr(members)}")
    return list(members)


def _read_simple(geometry: Mapping[str, Any], blocks: Blocks) -> Iterator[Shapes]:
    kind, coordinates = geometry["type"], _listed(geometry, "coordinates")
    if kind == "Polygon":  # Shapely writes an empty polygon as one ring with no points.
        coordinates = _without_empty_rings(coordinates)
    if not coordinates:
        return
    nested = {"Polygon": coordinates, "Point": [[coordinates]]}.get(kind, [coordinates])
    rings = [_points(ring) for ring in nested]
    if exact := _exact_shape(geometry, rings, blocks):
        yield exact
    elif kind == "Polygon":
        yield polygon(rings[0], holes=rings[1:], blocks=blocks)
    elif len(rings[0]) == 1:
        yield circles(rings[0], 0, blocks=blocks)
    else:
        yield walls(rings[0][:-1], rings[0][1:], blocks=blocks)


def _without_empty_rings(rings: list[Any]) -> list[Any]:
    kept = [ring for ring in rings if not isinstance(ring, Sized) or len(ring)]
    if kept and kept[0] is not rings[0]:
        raise ValueError("a Polygon has holes, but no outline")
    return kept


def _points(positions: ArrayLike) -> Floats:
    """Positions as (x, y), dropping any height."""
    try:
        points = np.asarray(positions, float)
        if points.ndim == 2 and points.shape[1] >= 2:
            return points[:, :2]
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"coordinates must be positions (x, y), not {reprlib.repr(positions)}")


def _exact_shape(geometry: Mapping[str, Any], rings: list[Floats], blocks: Blocks) -> Shapes | None:
    """The box, circle or wall that was exported, unless its coordinates have been changed since."""
    match geometry.get("exact"):
        case {"kind": "box", "values": [x, y, length, width, angle]}:
            shape = boxes((x, y), (length, width), angle, blocks=blocks)
        case {"kind": "circle", "values": [x, y, radius]}:
            shape = circles((x, y), radius, blocks=blocks)
        case {"kind": "wall", "values": [x0, y0, x1, y1, thickness]}:
            shape = walls((x0, y0), (x1, y1), thickness=thickness, blocks=blocks)
        case _:
            return None
    exported = np.ravel(_geometry(shape.outlines(ARC_SEGMENTS)[0])["coordinates"])
    return shape if np.array_equal(exported, np.concatenate(rings).ravel()) else None
