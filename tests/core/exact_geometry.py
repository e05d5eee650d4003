"""Slow and plain geometry in rational numbers, to judge the core by."""

from fractions import Fraction

import mpmath
import numpy as np


def rational(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, float))


def cross(a, b):
    return a[0] * b[1] - a[1] * b[0]


def _unit_vector(angle):
    """Not exact, but within 2⁻¹⁰⁰, which is far finer than any case here."""
    with mpmath.workprec(200):
        return np.array(
            [Fraction(int(f(angle) * 2**100), 2**100) for f in (mpmath.cos, mpmath.sin)]
        )


def skeleton(shapes):
    """One obstacle as rings of points, and the radius by which they are grown."""
    if shapes.kind == "polygon":
        return np.split(rational(shapes.values), np.cumsum(shapes.ring_sizes)[:-1]), 0
    (row,) = rational(shapes.values)
    if shapes.kind == "circle":
        return [[row[:2]]], row[2]
    if shapes.kind == "wall":
        return [[row[:2], row[2:4]]], row[4] / 2
    axis = _unit_vector(float(row[4]))
    along, aside = axis * row[2] / 2, np.array([-axis[1], axis[0]]) * row[3] / 2
    return [[row[:2] + i * along + j * aside for i, j in [(1, 1), (-1, 1), (-1, -1), (1, -1)]]], 0


def _squared_distance_to_segment(point, a, b):
    run, offset = b - a, point - a
    if run.any():
        offset = offset - run * min(max(offset @ run / (run @ run), 0), 1)
    return offset @ offset


def _segments_cross(a, b, c, d):
    return (
        cross(b - a, c - a) * cross(b - a, d - a) < 0
        and cross(d - c, a - c) * cross(d - c, b - c) < 0
    )


def _passes_on_the_right(a, b, point):
    return (a[1] > point[1]) != (b[1] > point[1]) and (cross(b - a, point - a) > 0) == (b[1] > a[1])


def squared_distance(rings, start, end):
    """From a segment to the region that the rings enclose by the even-odd rule."""
    start, end = rational([start, end])
    edges = [(ring[i - 1], ring[i]) for ring in rings for i in range(len(ring))]
    inside = sum(_passes_on_the_right(a, b, start) for a, b in edges) % 2
    if inside or any(_segments_cross(a, b, start, end) for a, b in edges):
        return 0
    return min(
        _squared_distance_to_segment(*triple)
        for a, b in edges
        for triple in [(a, start, end), (start, a, b), (end, a, b)]
    )
