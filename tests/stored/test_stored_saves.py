"""A battle and a brain in the first format of saved games. Every later release must open them.

Never regenerate these files: add new ones beside them. They are the siege of
tests/library/fights.py after eight seconds, with the second wave yet to come.
"""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tests.saves.saved_columns import strings_of, unpack

import enfilade as ef

BATTLE = Path(__file__).with_name("battle_v1.save")
BRAIN = Path(__file__).with_name("brain_v1.save")
each_sample = pytest.mark.parametrize(
    ("kind", "path"), [(ef.BattleSimulation, BATTLE), (ef.Brain, BRAIN)]
)


@each_sample
def test_it_has_its_world_its_teams_and_its_clock(kind, path):
    fight = kind.load(path)
    assert fight.time == pytest.approx(8)
    assert fight.team.tolist() == ["blå"] * 3 + ["red"] * 5 + ["blå"] * 2
    world = fight.world
    assert (len(world), world.bounds, world.y_down) == (7, (0, 0, 2000, 1000), True)
    assert np.flatnonzero(world.changeable).tolist() == [0, 1, 4]
    assert world.contains([(1350, 800), (1450, 830), (700, 800)]).tolist() == [True, False, False]
    assert "spotted" in fight.events["kind"]


def values_of(columns, name):
    labels = columns.get(f"{name}:labels")
    return np.take(strings_of(labels), columns[name].values) if labels else columns[name].values


@each_sample
def test_nothing_that_lasts_is_lost(kind, path, tmp_path):
    assert_keeps_what_lasts(kind, path, tmp_path)


def assert_keeps_what_lasts(kind, path, tmp_path):
    fight = kind.load(path)
    save = fight.save_game if kind is ef.DogfightSimulation else fight.save
    save(tmp_path / "again.save")
    (stored, _), (again, _) = (unpack(p.read_bytes()) for p in (path, tmp_path / "again.save"))
    persistent = [
        name for name, column in stored.items() if column.is_persistent and ":" not in name
    ]
    assert len(persistent) > 150
    for name in persistent:
        assert_array_equal(values_of(again, name), values_of(stored, name), name)


def test_the_battle_goes_on_by_its_own_crews_and_by_the_brains():
    for brain in (None, ef.Brain.load(BRAIN)):
        sim = ef.BattleSimulation.load(BATTLE)
        assert np.isnan(sim.position[:, 0]).tolist() == [False] * 8 + [True] * 2
        while not sim.done:
            sim.step(brain and brain.think(1 / 30, sim.units))
        events = sim.events_since(8)
        assert events["time"][events["kind"] == "joined"].tolist() == [12, 12]
        assert "destroyed" in events["kind"]
