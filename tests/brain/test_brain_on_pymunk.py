"""The example game, with uneven frames and mud. ENFILADE_FULL=1 plays the documented number."""

import os

import pytest
from benchmarks import pymunk_trials

SEEDS = pymunk_trials.SEEDS if os.environ.get("ENFILADE_FULL") else range(10)


@pytest.fixture(params=pymunk_trials.GROUNDS)
def ground(request):
    if request.param != "village":
        request.getfixturevalue("real_levels")
    return request.param


def test_marches_arrive(ground):
    assert sum(pymunk_trials.march(ground, seed).arrived for seed in SEEDS) >= 0.95 * len(SEEDS)


def test_fights_are_decided_and_aces_beat_recruits(ground):
    winners = [pymunk_trials.fight(ground, seed, "ace", "recruit").winner for seed in SEEDS]
    assert winners.count("") <= 0.1 * len(SEEDS)
    assert winners.count("blue") >= 0.8 * len(SEEDS)
