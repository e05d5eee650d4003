"""What the tests of paths share."""

import numpy as np

import enfilade as ef


def length_of(path):
    return np.hypot(*np.diff(path, axis=0).T).sum()


def checked_path(world, start, goal, radius=0):
    """A path that exists, joins its ends exactly, is clear, and is as long as path_length says."""
    path = world.find_path(start, goal, radius=radius)
    assert path is not None, f"no path from {start} to {goal} at radius {radius}"
    np.testing.assert_array_equal(path[[0, -1]], [start, goal])
    assert world.line_of_sight(path[:-1], path[1:], against=ef.Blocks.MOVEMENT, radius=radius).all()
    assert np.isclose(world.path_length(start, goal, radius=radius), length_of(path), rtol=1e-12)
    return path


def turned(points, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return np.asarray(points, float) @ [[cos, sin], [-sin, cos]]


def box_corners(center, size, angle):
    return center + turned(np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * size / 2, angle)
