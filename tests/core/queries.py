"""Ways to put one question to the core, which take different paths through it."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
from numpy.testing import assert_array_equal

import enfilade as ef

BATCH = 11  # Whole vectors and a remainder at every width, and enough lines for a ray batch.


def arrays_of(result):
    if is_dataclass(result):
        return [a for field in fields(result) for a in arrays_of(getattr(result, field.name))]
    return list(result) if isinstance(result, tuple) else [result]


def bits_of(array):
    """The sign and payload of a NaN are unspecified, so they are left out."""
    array = np.asarray(array)
    if array.dtype.kind == "f":
        return np.where(np.isnan(array), np.nan, array).view(np.int64)
    return array


def assert_same_bits(actual, expected, rows=...):
    for ours, theirs in zip(arrays_of(actual), arrays_of(expected), strict=True):
        assert_array_equal(bits_of(ours), bits_of(theirs)[rows], strict=True)


def ask(function, *arguments, **settings):
    """The answer to a single query, once every row of a batch of it has given the same."""
    single = function(*arguments, **settings)
    batch = function(
        *(a if isinstance(a, ef.World) else np.array([a] * BATCH) for a in arguments), **settings
    )
    for one, many in zip(arrays_of(single), arrays_of(batch), strict=True):
        assert_array_equal(bits_of(many), bits_of([one] * BATCH), strict=True)
    return single


def cast(world, start, end, **settings):
    """The hit, once sight in both directions has agreed with it."""
    settings = {"against": ef.Blocks.SIGHT, **settings}
    hit = ask(world.raycast, start, end, **settings)
    assert ask(world.line_of_sight, start, end, **settings) == (not hit.hit)
    assert ask(world.line_of_sight, end, start, **settings) == (not hit.hit)
    return hit


def one_by_one(world):
    """Each of a world's obstacles as shapes of its own, in order."""
    for shapes in world.obstacles:
        if shapes.kind == "polygon":
            yield shapes
        else:
            for i in range(len(shapes)):
                yield replace(shapes, values=shapes.values[i, None], blocks=shapes.blocks[i, None])
