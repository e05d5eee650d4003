"""Each number and array in a pickle is damaged in turn, and what loads is then used.

The opcodes are left alone, since damage there tests only `pickle`, and may run any code.
"""

import io
import pickle
from functools import partial

import numpy as np
import pytest
from tests.safety.example_calls import FIGHTS, HULLS, SCATTER, make_battle, make_world

import enfilade as ef

START, END = SCATTER[:9] + 40, SCATTER[-9:]


def use_world(world):
    world.line_of_sight(START, END)
    world.raycast(START, END, against=ef.Blocks.ALL, radius=5)
    world.contains(START)


def in_progress(make):
    simulation = make(2).start(seed=1)
    simulation.step(ticks=20)
    return simulation


def use_simulation(simulation):
    simulation.step(ticks=3)
    return simulation.state_hash, simulation.position


def thinking():
    simulation, brain = in_progress(make_battle), make_battle(1).brain()
    brain.think(0.2, simulation.units)
    return brain


def use_brain(brain):
    for _ in range(2):
        brain.think(0.2, ef.Units(SCATTER[:6], 0))


# How to make each thing, and how to use it.
PICKLED = {
    "World": (make_world, use_world),
    "brain": (thinking, use_brain),
    "Hulls": (
        lambda: HULLS,
        lambda hulls: ef.World().raycast(START, END, against=7, hulls=hulls),
    ),
}
for name, (make, _) in FIGHTS.items():
    PICKLED[name] = (partial(make, 0.1), lambda scenario: scenario.start().step(ticks=3))
    PICKLED[f"{name} in progress"] = (partial(in_progress, make), use_simulation)


def damaged_bytes(data, random):
    yield from (b"", data[:-1], data * 2)
    for fill in (b"\x00", b"\x7f", b"\xff"):
        yield fill * len(data)
    if data:
        flipped = bytearray(data)
        flipped[random.integers(len(data))] ^= 1 << int(random.integers(8))
        yield bytes(flipped)


def damaged(value, random):
    if isinstance(value, bytes):
        yield from damaged_bytes(value, random)
    elif isinstance(value, np.ndarray):
        for data in damaged_bytes(value.tobytes(), random):
            if len(data) == value.nbytes:
                yield np.frombuffer(data, value.dtype).reshape(value.shape).copy()
        yield from (np.atleast_1d(value)[1:], value.ravel(), value.T, np.repeat(value, 2, axis=0))
        yield np.zeros(value.shape, np.int8)
    else:
        yield from (type(value)(0), -value - 1, value + 1, type(value)(2**62), np.nan, None)


def take_apart(thing):
    """A pickle that refers to its numbers and arrays by index, and the list of them."""
    leaves = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, item):
            if type(item) in (int, float, bytes, np.ndarray):
                leaves.append(item)
                return str(len(leaves) - 1)
            return None

    Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue(), leaves


def put_together(skeleton, leaves):
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, index):
            return leaves[int(index)]

    return Unpickler(io.BytesIO(skeleton)).load()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("make", "use"), PICKLED.values(), ids=PICKLED)
def test_a_damaged_pickle_is_refused_or_safe_to_use(make, use):
    random = np.random.default_rng(4)
    skeleton, leaves = take_apart(make())
    use(put_together(skeleton, leaves))
    refused = 0
    for index, leaf in enumerate(leaves):
        for bad in damaged(leaf, random):
            try:
                use(put_together(skeleton, [*leaves[:index], bad, *leaves[index + 1 :]]))
            except (ValueError, TypeError, OverflowError):
                refused += 1
    assert refused > 0
