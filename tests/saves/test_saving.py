import os
import re
from pathlib import Path

import numpy as np
import pytest
from tests.library.fights import siege
from tests.saves.saved_columns import from_another_release, pack, strings_of, text, unpack

import enfilade as ef

DOCS = Path(__file__).parents[2] / "docs"
PAGE, SETTINGS = (next(DOCS.rglob(name)).read_text("utf-8") for name in ("saves.md", "settings.md"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.save"


def reloaded(fight, path, change=lambda saved: saved):
    fight.save(path)
    path.write_bytes(change(path.read_bytes()))
    return type(fight).load(path)


def under_fire():
    """A crate is down, shells are flying, and the second wave has yet to come."""
    sim = siege().start(seed=1)
    while not (len(sim.shells) and not sim.world.blocks[:2].all()):
        assert not sim.done
        sim.step()
    return sim


def assert_same_events(a, b):
    for name in a.events.dtype.names:
        np.testing.assert_array_equal(a.events[name], b.events[name])


def play(sim, tick):
    """A game that uses every kind of change."""
    if tick == 40:
        sim.set_world(sim.world.with_blocks(4, ef.Blocks.NONE))
    elif tick == 90:
        sim.add_platoon("green", (1000, 700), count=2, tank=ef.Tank(length=30, width=20))
    elif tick == 130:
        sim.order(3, patrol=[(1500, 200), (1800, 200), (1800, 600)], formation="column")
    elif tick == 170:
        sim.remove([4, 10])
    elif tick == 200:
        sim.report_noise((1200, 100), 900, team="blå")
    elif tick == 230:
        sim.set_state(1, position=(400, 300), health=35)
    elif tick == 260:
        sim.add_platoon("red", (1800, 100), count=1)
    sim.step(ef.Controls(2, throttle=0.5, fire=True) if tick % 50 < 20 else None)


def test_a_battle_that_is_saved_and_loaded_at_every_tick_goes_as_if_it_never_was(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: None)
    straight, broken = siege().start(seed=1), siege().start(seed=1)
    for tick in range(420):
        play(straight, tick)
        play(broken, tick)
        broken = reloaded(broken, path)
        assert broken.state_hash == straight.state_hash, tick
    assert {"demolished", "joined", "hit"} <= set(straight.events["kind"])
    assert_same_events(broken, straight)
    assert broken.names == straight.names
    np.testing.assert_array_equal(broken.team, straight.team)


def test_a_loaded_brain_gives_the_same_controls(path):
    battle = siege()
    sim, brain = battle.start(), battle.brain(seed=3)
    twin = reloaded(brain, path)
    for frame in range(400):
        controls, copied = (each.think(1 / 30, sim.units) for each in (brain, twin))
        for name in ("throttle", "steer", "turret_heading", "fire"):
            np.testing.assert_array_equal(getattr(copied, name), getattr(controls, name))
        sim.step(controls)
        twin = reloaded(twin, path) if frame % 37 == 0 else twin
    assert len(brain.events) > 0
    assert_same_events(twin, brain)


def test_the_world_comes_back_as_it_was_given(path):
    sim = under_fire()
    world, loaded = sim.world, reloaded(sim, path).world
    assert (loaded.bounds, loaded.y_down) == ((0, 0, 2000, 1000), True)
    np.testing.assert_array_equal(loaded.blocks, world.blocks)
    assert np.flatnonzero(loaded.changeable).tolist() == [0, 1, 4]
    for ours, theirs in zip(loaded.obstacles, world.obstacles, strict=True):
        assert (ours.kind, ours.ring_sizes.tolist()) == (theirs.kind, theirs.ring_sizes.tolist())
        np.testing.assert_array_equal(ours.values, theirs.values)


def test_a_battle_on_open_ground_that_is_over_stays_so(path):
    battle = ef.Battle(ef.World())
    battle.add_platoon("red", (0, 0), count=1, skill="recruit")
    battle.add_platoon("blue", (400, 0), heading=3)
    sim = battle.start()
    sim.step(ticks=9999)
    loaded = reloaded(sim, path)
    assert (loaded.outcome, loaded.winner, loaded.tick) == ("victory", "blue", sim.tick)
    assert (loaded.world.bounds, len(loaded.world)) == (None, 0)


def test_a_failed_save_keeps_the_old_one(path, monkeypatch):
    sim = siege().start()
    sim.save(path)
    old = path.read_bytes()
    sim.step()

    def fail(file):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        sim.save(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (old, [path])


def test_with_other_plans_a_battle_keeps_all_that_lasts_and_fights_on(path):
    sim = under_fire()
    sim.set_state(5, health=0)
    sim.save(path)
    before, _ = unpack(path.read_bytes())
    loaded = reloaded(sim, path, from_another_release)
    assert loaded.state_hash != sim.state_hash
    assert loaded.behavior[5] == "destroyed"
    loaded.save(path)
    after, _ = unpack(path.read_bytes())
    for name, column in before.items():
        if column.is_persistent:
            np.testing.assert_array_equal(after[name].values, column.values, name)
    loaded.step(ticks=900)
    assert {"fired", "hit", "destroyed"} <= set(loaded.events_since(sim.time)["kind"])


@pytest.mark.parametrize("tick", [0, 7, 150, 333])
def test_with_other_plans_a_march_still_arrives_about_as_soon(path, tick):
    battle = ef.Battle(siege().world)
    battle.add_platoon("blue", (200, 500), count=6, objective=(1750, 400))
    sim = battle.start()
    sim.step(ticks=tick)
    loaded = reloaded(sim, path, from_another_release)
    for each in (sim, loaded):
        each.step(ticks=9999)
    assert sim.outcome == loaded.outcome == "arrived"
    assert loaded.time < 1.5 * sim.time


def test_a_missing_setting_keeps_the_old_meaning_and_not_todays_default(path):
    def without_the_guard(saved):
        columns, digest = unpack(saved)
        del columns["tank.engine_guard_angle"]
        return pack(columns, digest)

    assert ef.Tank().engine_guard_angle > 0
    reloaded(siege().start(), path, without_the_guard).save(path)
    assert not unpack(path.read_bytes())[0]["tank.engine_guard_angle"].values.any()


def test_enumerations_and_columns_are_read_by_name(path):
    def renumbered(saved):
        columns, digest = unpack(saved)
        kinds = strings_of(columns["events.kind:labels"])
        columns["events.kind:labels"] = text("unheard_of", *kinds[::-1])
        columns["events.kind"].values[:] = len(kinds) - columns["events.kind"].values
        return pack(reversed(columns.items()), digest)

    sim = under_fire()
    loaded = reloaded(sim, path, renumbered)
    assert loaded.state_hash == sim.state_hash
    assert_same_events(loaded, sim)


def test_every_setting_is_persistent_and_the_manual_lists_the_other_such_columns(path):
    sim = siege().start()
    sim.world = sim.world.with_terrain(ef.circles((0, 0), 9), 0.5)
    sim.save(path)
    columns, _ = unpack(path.read_bytes())
    persistent = {
        name for name, column in columns.items() if column.is_persistent and ":" not in name
    }
    settings = {name for name, field in sim._state.layout.fields.items() if field.is_setting}
    assert settings - persistent == set(), "list these in csrc/fight/save/schema.c"
    rows = re.findall(r"(?m)^\| `(\w+)` \|[^|]*\|([^|]*)\|", PAGE.partition("## Persistent")[2])
    listed = {
        (f"{table}.{name}", letter, int(width or 1))
        for table, cell in rows
        for names, letter, width in re.findall(r"`([\w ]+)`: (\w)(\d*)", cell)
        for name in names.split()
    }
    listed |= {
        (f"{group.lower()}.{name}", letter, int(width or 1))
        for group, section in re.findall(r"(?s)## (\w+)([^#]*)", SETTINGS)
        for name, letter, width in re.findall(r"(?m)^\| `(\w+)` .*\| (\w)(\d*)[^|]*\|$", section)
    }
    assert listed == {(n, columns[n].type, columns[n].values.shape[1]) for n in persistent}


def test_a_saved_battle_opens_as_a_brain_that_carries_on_its_fight(path):
    sim = under_fire()
    sim.save(path)
    brain, driven = ef.Brain.load(path), sim.copy()
    present = ~np.isnan(sim.position[:, 0])
    assert 0 < present.sum() < len(present)
    np.testing.assert_array_equal(brain.position[present], sim.position[present])
    np.testing.assert_array_equal(brain.position[~present], siege().brain().position[~present])
    assert brain.world.blocks.tolist() == sim.world.blocks.tolist()
    brain = reloaded(brain, path)
    for _ in range(300):
        sim.step()
        if (brain.world.blocks != driven.world.blocks).any():
            brain.set_world(driven.world)
        driven.step(brain.think(1 / 30, driven.units))
    np.testing.assert_array_equal(driven.position, sim.position)
    np.testing.assert_array_equal(driven.health, sim.health)


def test_a_battle_that_is_over_opens_as_a_brain_that_takes_reinforcements(path):
    sim = siege(time_limit=1).start()
    sim.step(ticks=99)
    assert sim.done
    sim.save(path)
    brain = ef.Brain.load(path)
    [tank] = brain.add_platoon("green", (200, 100), count=1, objective=(400, 100))
    for _ in range(9):
        controls = brain.think(1 / 30, ef.Units(brain.position, brain.heading))
    assert brain.behavior[tank] != "absent"
    assert controls.throttle.any()
