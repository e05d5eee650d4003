import dataclasses
import inspect
import pickle
import tracemalloc
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest
from tests.core.batch_calls import CALLS, WORLD, take
from tests.core.fresh_python import run_python
from tests.core.queries import arrays_of, assert_same_bits

import enfilade as ef

each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def test_every_batch_function_has_a_sample_call():
    public = [m for owner in (ef, ef.World) for m in inspect.getmembers(owner, inspect.isfunction)]
    batch = {name for name, f in public if "workers" in inspect.signature(f).parameters}
    assert batch - {"sweep"} == {name.partition(",")[0] for name in CALLS}


@each_call
def test_a_single_query_of_tuples_gives_scalars(call):
    arguments = take(call.draw(1), 0)
    plain = {k: tuple(v.tolist()) if v.ndim else float(v) for k, v in arguments.items()}
    result = call.run(**plain)
    assert_same_bits(result, call.run(**arguments))
    assert all(isinstance(array, np.generic) or array.ndim for array in arrays_of(result))


@each_call
@pytest.mark.parametrize("shape", [(0,), (2, 0), (0, 2), (1, 1), (2, 3, 2)])
def test_leading_axes_carry_over_to_the_result(call, shape):
    arguments = call.draw(*shape)
    flat = {k: v.reshape(-1, *v.shape[len(shape) :]) for k, v in arguments.items()}
    expected = tuple(a.reshape(*shape, *a.shape[1:]) for a in arrays_of(call.run(**flat)))
    assert_same_bits(call.run(**arguments), expected)


@each_call
@pytest.mark.parametrize("dtype", [np.int16, np.int64, np.float32, np.longdouble])
def test_any_real_dtype_is_read_as_float64(call, dtype):
    typed = {k: v.astype(dtype) for k, v in call.draw(9).items()}
    assert_same_bits(call.run(**typed), call.run(**{k: v.astype(float) for k, v in typed.items()}))


@each_call
@pytest.mark.parametrize(
    "layout",
    [np.array, np.asfortranarray, lambda rows: rows[::-2], lambda rows: rows[:, None]],
    ids=["dense", "transposed", "strided", "padded"],
)
def test_float32_is_read_as_float64_in_any_layout(call, layout):
    narrow = {k: layout(v.astype(np.float32)) for k, v in call.draw_with_absentees(1100).items()}
    wide = {k: v.astype(float) for k, v in narrow.items()}
    assert_same_bits(call.run(**narrow), call.run(**wide))


@each_call
def test_arguments_are_only_read(call):
    arguments = call.draw(40)
    call.run(**arguments)
    assert_same_bits(tuple(arguments.values()), tuple(call.draw(40).values()))


# Fields that give the reason, or that do not depend on where the unit is. An absent shell does a
# damage of 0, so that a game can add up a whole array.
KEPT_WHEN_ABSENT = {"mode", "verdict", "phase", "best", "hidden_score", "extra_score", "damage"}


@each_call
@pytest.mark.parametrize("coordinate", [0, -1])
def test_one_nan_makes_a_unit_absent(call, coordinate):
    arguments = call.draw(40)
    units = next(iter(arguments.values()))
    units[(..., coordinate) if units.ndim > 1 else ...] = nan
    result = call.run(**arguments)
    named = dataclasses.asdict(result) if dataclasses.is_dataclass(result) else {"": result}
    for name in named.keys() - KEPT_WHEN_ABSENT:
        array = named[name]
        assert (~np.isfinite(array) if array.dtype == float else array <= 0).all(), name


@each_call
def test_no_floating_point_flag_is_left_for_numpy_to_warn_of(call):
    arguments = call.draw_with_absentees(300)
    with np.errstate(all="raise"):
        for rows in [5, slice(None)]:
            np.frompyfunc(lambda _, rows=rows: call.run(**take(arguments, rows)), 1, 1)([0])


def test_building_a_world_leaves_no_floating_point_flag():
    with np.errstate(all="raise"):
        np.frompyfunc(lambda size: ef.World(ef.walls((0, 0), (size, 0))), 1, 1)([0, 1e-200, 1])


@each_call
@pytest.mark.parametrize(("rows", "workers"), [(1, 1), (37, 1), (4500, 2)])
def test_a_bad_number_in_the_last_row_is_refused_by_name(call, rows, workers):
    arguments = call.draw(rows)
    for name, values in arguments.items():
        spoilt = values.copy()
        spoilt.flat[-1] = -inf
        with pytest.raises(ValueError, match=f"^{name} must be .*; got -inf"):
            call.run(**{**arguments, name: spoilt}, workers=workers)


@each_call
def test_what_is_not_an_array_of_numbers_is_refused_by_name(call):
    arguments = call.draw(2)
    for name, values in arguments.items():
        for wrong in ["north", values + 1j, values.astype(str), [None, None], {}]:
            with pytest.raises(TypeError, match=f"^{name} must be real numbers"):
                call.run(**{**arguments, name: wrong})
        with pytest.raises(ValueError, match=f"^{name} must be a rectangular array"):
            call.run(**{**arguments, name: [[1, 2], [3]]})


@each_call
def test_a_wrong_shape_is_refused_by_name(call):
    arguments = call.draw(6)
    for name, values in arguments.items():
        if values.ndim > 1:
            with pytest.raises(ValueError, match=f"^{name} must have shape"):
                call.run(**{**arguments, name: np.ones((*values.shape[:-1], 7))})
        if len(arguments) > 1:
            with pytest.raises(ValueError, match=rf"{name}\b.*\(5,\)"):
                call.run(**{**arguments, name: values[:5]})


@each_call
@pytest.mark.parametrize(
    ("workers", "error"), [(0, ValueError), (-2, ValueError), (1.5, TypeError)]
)
def test_a_bad_count_of_workers_is_refused(call, workers, error):
    with pytest.raises(error, match=r"^workers must be"):
        call.run(**call.draw(2), workers=workers)


HERE, THREE, GROUPS = (0, 0), np.ones((3, 2)), np.ones((3, 3, 2))
MISTAKES = [
    ("fov .* radians", lambda: ef.in_cone(HERE, 0, HERE, fov=120)),
    ("hull_fov .* radians", lambda: ef.detect(WORLD, HERE, 0, HERE, hull_fov=90)),
    ("crossfire_span .* radians", lambda: ef.escape_arc(HERE, THREE, crossfire_span=110)),
    ("probe_angle .* radians", lambda: ef.plan_escape(WORLD, HERE, THREE, probe_angle=25)),
    ("max_range", lambda: ef.in_cone(HERE, 0, HERE, max_range=nan)),
    ("shell_speed", lambda: ef.intercept(HERE, HERE, HERE, shell_speed=-1)),
    ("shell_speed", lambda: ef.lead_point(HERE, HERE, HERE, shell_speed=0)),
    ("direction .* zero", lambda: ef.in_cone_3d((0, 0, 0), (0, 0, 0), (1, 1, 1), fov=1)),
    ("end .* ±1e9", lambda: WORLD.line_of_sight(HERE, (1.1e9, 0))),
    ("radius", lambda: WORLD.contains(HERE, radius=-1)),
    ("against .* Blocks", lambda: WORLD.contains(HERE, against=8)),
    ("against .* single", lambda: WORLD.contains(THREE, against=[1, 2, 4])),
    (r"target .* \(\.\.\., 2\)", lambda: ef.intercept(HERE, (1, 1, 1), HERE)),
    ("threats must have shape", lambda: ef.escape_arc(HERE, (1, 1))),
    ("heading .* does not fit", lambda: ef.in_cone(THREE[:, None], [0, 1, 2], THREE)),
    ("headings .* does not fit", lambda: ef.detect(WORLD, THREE, np.ones((3, 3)), THREE)),
    ("threats .* as many as the query", lambda: ef.escape_arc(GROUPS, GROUPS)),
    ("threats .* as many as the query", lambda: ef.escape_arc(HERE, GROUPS)),
    ("hulls .* as many", lambda: WORLD.line_of_sight(GROUPS, HERE, hulls=ef.Hulls(GROUPS, 0))),
    ("threats .* at most", lambda: ef.escape_arc(HERE, np.broadcast_to(1, (2**20 + 1, 2)))),
]


@pytest.mark.parametrize(("message", "mistake"), MISTAKES)
def test_a_likely_mistake_is_refused_with_the_cause(message, mistake):
    with pytest.raises(ValueError, match=f"^{message}"):
        mistake()


@pytest.mark.parametrize(("n", "m"), [(3, 3), (700, 2), (2, 1500), (40, 33)])
def test_every_unit_can_be_paired_with_every_other(n, m):
    rng = np.random.default_rng(0)
    starts, ends = rng.uniform(0, 1000, (n, 1, 2)), rng.uniform(0, 1000, (m, 2))
    copies = [array.copy() for array in np.broadcast_arrays(starts, ends)]
    for function in (ef.bearing, WORLD.line_of_sight):
        assert_same_bits(function(starts, ends, workers=2), function(*copies))


def test_a_single_point_can_face_many_ways():
    assert ef.in_cone(HERE, [0, 1, 3], (5, 0)).tolist() == [True, True, False]


@pytest.mark.parametrize("nobody", [[], ()])
def test_an_empty_list_is_no_points(nobody):
    assert ef.detect(WORLD, THREE, 0, nobody).seen.shape == (3, 0)
    assert ef.intercept((0, 0, 0), nobody, nobody).point.shape == (0, 3)


@each_call
def test_a_result_is_frozen_and_pickles_and_is_not_a_tuple(call):
    result = call.run(**call.draw(3))
    assert_same_bits(pickle.loads(pickle.dumps(result)), result)
    if isinstance(result, np.ndarray):
        return
    names = [field.name for field in dataclasses.fields(result)]
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, names[0], None)
    with pytest.raises(TypeError, match="not iterable"):
        iter(result)
    with pytest.raises(TypeError, match=f"`({'|'.join(names)})[.`]"):
        bool(result)


@each_call
@pytest.mark.parametrize("dtype", [float, np.float32])
def test_broadcasting_expands_no_argument(call, dtype):
    few = call.draw(20)
    spread = {k: np.broadcast_to(v.astype(dtype), (500, *v.shape)) for k, v in few.items()}
    tracemalloc.start()
    try:
        result = call.run(**spread)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak - sum(array.nbytes for array in arrays_of(result)) < 8 * 10_000 / 2


PEAK_GROWTH = """
import re, numpy as np, enfilade as ef
def peak():
    with open("/proc/self/status") as status:
        return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1])
points, world = np.ones((2, 4_000_000)).T, ef.World(ef.circles((9, 9), 1))
narrow = points.astype(np.float32)
before = peak()
world.line_of_sight(points, points[::-1])
world.line_of_sight(narrow, narrow[::-1])
ef.in_cone(points[:2000, None], 0, points[:2000])
print(peak() - before)
"""


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux's memory figures")
def test_a_batch_needs_little_memory_beyond_its_result():
    result_bytes, argument_bytes = 4e6, 64e6
    assert result_bytes / 2 < int(run_python("-c", PEAK_GROWTH).stdout) < argument_bytes / 4


def test_importing_loads_none_of_the_slow_libraries():
    loaded = run_python("-c", "import sys, enfilade; print(*sys.modules)").stdout.split()
    assert "enfilade" in loaded
    assert not {"matplotlib", "tqdm", "dask", "scipy", "shapely", "pandas"} & set(loaded)


def test_an_unknown_instruction_set_is_refused_with_those_that_run():
    failure = run_python("-c", "import enfilade", check=False, ENFILADE_ISA="mmx").stderr
    assert "ImportError: ENFILADE_ISA is 'mmx'" in failure
    assert "baseline" in failure
