"""A masked element never counts: a number is NaN, and a boolean False."""

import numpy as np
import pytest
from tests.core.batch_calls import CALLS, YARD
from tests.core.queries import assert_same_bits

import enfilade as ef

THREATS = np.ma.array([(100, 0), (-100, 0)], mask=[(False, False), (True, True)])


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_masked_number_gives_what_nan_does_in_every_argument(call):
    arguments = call.draw(12)
    for name, values in arguments.items():
        mask = np.arange(values.size).reshape(values.shape) % 7 == 3
        masked = {**arguments, name: np.ma.array(values, mask=mask)}
        try:
            expected = call.run(**{**arguments, name: np.where(mask, np.nan, values)})
        except ValueError:
            with pytest.raises(ValueError, match=name):
                call.run(**masked)
        else:
            assert_same_bits(call.run(**masked), expected)


@pytest.mark.parametrize(
    "threats",
    [
        THREATS,
        THREATS.astype(np.float32),
        list(THREATS),
        tuple(THREATS),
        [(100, 0), (np.ma.masked, 50)],
    ],
)
def test_a_masked_enemy_makes_no_crossfire(threats):
    arc = ef.escape_arc((0, 0), threats)
    assert (arc.crossfire, arc.heading) == (False, np.pi)
    assert THREATS.data.tolist() == [[100, 0], [-100, 0]]


def test_a_masked_boolean_is_false():
    visible = np.ma.array([[True, True]], mask=[[True, False]])
    assert ef.assign_targets([(0, 0)], [(10, 0), (90, 0)], visible).guns.tolist() == [0, 1]
    tiles = ef.World.from_grid(visible)
    assert tiles.contains([(0.5, 0.5), (1.5, 0.5)]).tolist() == [False, True]
    posts = ef.World(ef.circles([(0, 0), (9, 0)], 1))
    assert posts.with_blocks(visible[0], ef.Blocks.NONE).blocks.tolist() == [ef.Blocks.ALL, 0]


def test_an_array_with_nothing_masked_keeps_its_type():
    posts = ef.World(ef.circles([(0, 0), (9, 0)], 1))
    assert posts.with_blocks(np.ma.array([0]), ef.Blocks.NONE).blocks.tolist() == [0, ef.Blocks.ALL]


def test_a_masked_end_has_no_path():
    assert ef.World().find_path((0, 0), THREATS[0]) is not None
    assert ef.World().find_path((0, 0), THREATS[1]) is None


def test_a_masked_extra_score_excludes_its_spot():
    shed = ef.World(ef.boxes((160, 0), (20, 60)))
    extra = np.ma.array([500, 0], mask=[True, False])
    spots = [(200, 0), (250, 0)]
    report = ef.explain_cover(shed, (0, 0), [(-400, 0)], candidates=spots, extra_score=extra)
    assert report.best.index == 1
    np.testing.assert_array_equal(report.extra_score, [np.nan, 0])


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("center", lambda: ef.circles(THREATS, 5)),
        ("indices", lambda: YARD.with_blocks(np.ma.array([0, 1], mask=[0, 1]), ef.Blocks.NONE)),
        ("positions", lambda: ef.Battle(ef.World()).add_platoon("red", positions=THREATS)),
    ],
)
def test_what_cannot_be_absent_cannot_be_masked(name, use):
    with pytest.raises(ValueError, match=name):
        use()


def test_a_list_that_holds_itself_is_refused():
    endless = [THREATS]
    endless.append(endless)
    with pytest.raises(ValueError, match="threats"):
        ef.escape_arc((0, 0), endless)
