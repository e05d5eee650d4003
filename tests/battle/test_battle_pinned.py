"""One fight, the same bit for bit everywhere. `make platforms` runs it with other compilers too.

A deliberate change to the tanks' conduct or state changes the hash. Pin the new one, and measure
the table in docs/reference/strength.md again.
"""

import hashlib
import os

import numpy as np
import pytest
from benchmarks import situations
from staging import village_battle
from tests.core.fresh_python import run_python

from enfilade import _core

VILLAGE_HASH = 3494306352663820325
VILLAGE_TRACKS = "4c7d777987376105"
VILLAGE_EVENTS = "1dccad61634ad27c"

PROGRAM = """
import enfilade as ef
from tests.battle.staging import village_battle
ef.show_config()
for workers in (1, 3):
    print(*village_battle(90).run_many([0] * 4, workers).state_hash)
"""


def digest(*arrays):
    return hashlib.sha256(repr([array.tolist() for array in arrays]).encode()).hexdigest()[:16]


def fights():
    scenes = [situations.gate(0, {}), *(situations.ambush(seed, {}) for seed in range(4))]
    villages = [village_battle(90).run(seed) for seed in (0, 1, 2, 3, 8)]
    return villages + [scene.run() for scene in scenes]


def tracks_and_events(replays):
    tracks = [array for one in replays for array in (one.position, one.heading, one.turret_heading)]
    return digest(*tracks), digest(*(one.events for one in replays))


def test_the_state_hash_is_pinned():
    assert village_battle(90).run(seed=0).state_hash == VILLAGE_HASH


def test_the_tracks_and_events_are_pinned():
    """Unlike the state hash, these stay as they are when only private fields change."""
    replays = fights()
    behaviors = {name for replay in replays for name in np.unique(replay.behavior)}
    assert {"queue", "pinned", "hook", "escape", "cover", "search"} <= behaviors
    assert tracks_and_events(replays) == (VILLAGE_TRACKS, VILLAGE_EVENTS)


@pytest.mark.parametrize("build", sorted({"portable", *_core.BUILDS}))
def test_every_build_and_any_workers_give_the_pinned_hash(build):
    if build not in _core.BUILDS and not os.environ.get("CI"):
        pytest.skip("ENFILADE_PORTABLE=1 adds this build")
    report = run_python("-c", PROGRAM, ENFILADE_ISA=build).stdout
    assert report.splitlines()[1].split()[:2] == ["build", f"{build}:"]
    assert report.split()[-8:] == [str(VILLAGE_HASH)] * 8
