import json
import os

import numpy as np
import pytest
from tests.core.batch_calls import CALLS, digest, take
from tests.core.fresh_python import run_python
from tests.core.queries import assert_same_bits

from enfilade import _core

each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@pytest.mark.parametrize("build", sorted({"portable", *_core.BUILDS}))
def test_every_build_gives_the_same_bits(build):
    if build not in _core.BUILDS and not os.environ.get("CI"):
        pytest.skip("ENFILADE_PORTABLE=1 adds this build")
    report = run_python("-m", "tests.core.batch_calls", ENFILADE_ISA=build).stdout.splitlines()
    assert report[1].split()[:2] == ["build", f"{build}:"]
    assert build != "portable" or "1 × float64" in report[1]
    assert json.loads(report[-1]) == {name: digest(call) for name, call in CALLS.items()}


@each_call
def test_a_row_does_not_depend_on_its_batch(call):
    arguments = call.draw_with_absentees(70)
    whole = call.run(**arguments)
    for i in range(34):
        for rows in [i, slice(i), slice(i, 2 * i)]:
            assert_same_bits(call.run(**take(arguments, rows)), whole, rows)


def misaligned(array):
    memory = np.zeros(array.nbytes + 1, np.uint8)[1:].view(float).reshape(array.shape)
    memory[...] = array
    return memory


def in_records(array):
    records = np.zeros(len(array), [("tag", "i4"), ("values", float, array.shape[1:])])
    records["values"] = array
    return records["values"]


LAYOUTS = {
    "every third row": lambda a: np.repeat(a, 3, axis=0)[::3],
    "every third number": lambda a: np.repeat(a, 3, axis=-1)[..., ::3],
    "rows backward": lambda a: a[::-1].copy()[::-1],
    "all backward": lambda a: np.flip(np.flip(a).copy()),
    "by columns": np.asfortranarray,
    "misaligned": misaligned,
    "in records": in_records,
    "other byte order": lambda a: a.astype(a.dtype.newbyteorder()),
    "lists": np.ndarray.tolist,
}


@each_call
@pytest.mark.parametrize("rows", [1, 7, 33, 1100])
def test_the_layout_in_memory_changes_nothing(call, rows):
    arguments = call.draw_with_absentees(rows)
    expected = call.run(**arguments)
    for lay_out in LAYOUTS.values():
        assert_same_bits(call.run(**{k: lay_out(v) for k, v in arguments.items()}), expected)


@each_call
@pytest.mark.parametrize("shape", [(1500, 3), (3, 1500)])
def test_workers_change_nothing(call, shape):
    arguments = take(call.draw(*shape), (slice(None, None, -1), ...))
    expected = call.run(**arguments)
    for workers in (3, -1):
        assert_same_bits(call.run(**arguments, workers=workers), expected)


@each_call
def test_a_shared_value_gives_what_its_copies_give(call):
    arguments = call.draw(37)
    for name in list(arguments)[1:]:
        shared = arguments[name][3]
        copies = np.array([shared] * 37)
        assert_same_bits(
            call.run(**{**arguments, name: shared}), call.run(**{**arguments, name: copies})
        )
