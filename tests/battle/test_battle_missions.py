"""No nuisance, order or change of sides holds a platoon for ever."""

import numpy as np
import pytest
from tests.battle import gatherings
from tests.battle.missions import find_idling, stalls


def test_generated_missions_are_all_finished():
    stalled, count = stalls(range(120))
    assert count > 40
    assert stalled == {}


def test_the_survivors_of_generated_gatherings_all_arrive():
    stalled, count = stalls(range(100), gatherings.play)
    assert count > 90
    assert stalled == {}


@pytest.mark.parametrize(
    ("step", "turn", "has_goal", "is_idle"),
    [(0, 0, True, True), (0, 1, False, True), (0, 0, False, False), (20, 0, True, False)],
)
def test_the_judge_tells_idling_from_resting_and_driving(step, turn, has_goal, is_idle):
    samples = [(np.array([(step * t, 0)]), [turn * t], [has_goal], [False]) for t in range(40)]
    assert bool(find_idling(samples)) == is_idle
