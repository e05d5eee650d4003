import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from tests.safety.example_calls import CALLS, MANY_ROWS, assert_same, each_call, make_dogfight

import enfilade as ef
from enfilade import rl


def fail_each_allocation(spy, call, workers):
    """Returns how many there were."""
    rows = MANY_ROWS if workers > 1 else 5
    expected = call.run(**call.draw(rows), workers=1)
    for failing in itertools.count(1):
        arguments = call.draw(rows)
        spy.until_failure.value = failing
        try:
            result = call.run(**arguments, workers=workers)
        except MemoryError:
            assert spy.until_failure.value <= 0
        else:
            assert spy.until_failure.value > 0, f"allocation {failing} failed unreported"
            break
        finally:
            spy.until_failure.value = 0
    assert_same(result, expected)
    return failing - 1


def test_the_spy_sees_a_world_come_and_go(spy):
    before = spy.count_live_blocks()
    world = ef.World(ef.circles((0, 0), 1))
    assert spy.count_live_blocks() > before
    del world
    assert spy.count_live_blocks() == before
    assert fail_each_allocation(spy, CALLS["World"], workers=1) > 5


@each_call
@pytest.mark.parametrize("workers", [1, 2])
def test_each_failed_allocation_raises_memory_error_and_leaks_nothing(spy, call, workers):
    call.run(**call.draw(1), workers=1)  # A world that the calls share keeps what it caches.
    before = spy.count_live_blocks()
    fail_each_allocation(spy, call, workers)
    assert spy.count_live_blocks() == before


def test_a_tile_map_survives_each_failed_allocation(spy):
    checks = np.indices((9, 9)).sum(axis=0) % 3 == 0
    look = SimpleNamespace(
        draw=lambda rows: {},
        run=lambda workers: ef.World.from_grid(checks).visibility_polygon((4.5, 4.5)),
    )
    look.run(1)
    before = spy.count_live_blocks()
    assert fail_each_allocation(spy, look, workers=1) > 10
    assert spy.count_live_blocks() == before


def test_a_result_too_large_for_any_machine_raises_memory_error():
    with pytest.raises(MemoryError):
        ef.wrap_angle(np.broadcast_to(0.0, 2**55))


def endless_fight(seconds):
    battle = ef.Battle(ef.World(ef.circles((300, 100), 40)), seconds)
    battle.add_destructibles(0, 100)
    for team, x in (("blue", 0), ("red", 600)):
        battle.add_platoon(team, (x, 0), objective=(600 - x, 0), tank=ef.Tank(damage=0))
    return battle


def test_run_many_keeps_nothing_of_a_long_battle(spy):
    def bytes_for(run, seconds):
        battle = endless_fight(seconds)
        battle.start()
        before = spy.granted_bytes.value
        run(battle)
        return spy.granted_bytes.value - before

    def keep_outcome(battle):
        battle.run_many([0])

    def keep_events(battle):
        battle.start().step(ticks=10**6)

    assert bytes_for(keep_outcome, 300) < 1.1 * bytes_for(keep_outcome, 10)
    assert bytes_for(keep_events, 300) > 2 * bytes_for(keep_events, 10)


def test_an_arena_resets_its_fights_without_allocating(spy):
    arena = rl.Arena("3v3", 2, maps=range(4), actions="built-in")
    arena.reset()

    def allocations(resets):
        arena.step()
        before = spy.until_failure.value
        arena.reset(None, [resets] * 2)
        return before - spy.until_failure.value

    assert {allocations(resets=True) for _ in range(8)} == {allocations(resets=False)}


@pytest.mark.parametrize(
    "change",
    [
        lambda sim: sim.add_platoon("green", (0, 900), patrol=[(0, 0), (9, 9)]),
        lambda sim: sim.order(0, patrol=[(0, 0), (9, 9)]),
        lambda sim: sim.regroup([1]),
        lambda sim: sim.set_relation(*sim.team[[0, -1]], "neutral"),
        lambda sim: sim.retune(0, skill="elite", tank=ef.Tank(reload_time=0.1)),
        lambda sim: sim.set_world(sim.world.with_blocks(0, ef.Blocks.SIGHT)),
        lambda sim: sim.set_state(0, position=(0, 900)),
    ],
)
def test_a_change_that_runs_out_of_memory_leaves_the_fight_as_it_was(spy, change):
    assert_each_failure_changes_nothing(spy, endless_fight(60).start(), change)


@pytest.mark.parametrize(
    "change",
    [
        lambda sim: sim.add_squadron("green", (0, 900, 0), patrol=[(0, 0, 0), (9, 9, 9)]),
        lambda sim: sim.order(4, patrol=[(0, 0, 0), (9, 9, 9)]),
        lambda sim: sim.regroup([5]),
        lambda sim: sim.set_relation("player", "enemy", "neutral"),
        lambda sim: sim.retune(4, skill="ace", gun=ef.MachineGun(fire_rate=30)),
    ],
)
def test_a_change_to_ships_that_runs_out_of_memory_leaves_the_fight_as_it_was(spy, change):
    assert_each_failure_changes_nothing(spy, make_dogfight(60).start(), change)


def assert_each_failure_changes_nothing(spy, sim, change):
    sim.step(ticks=60)
    twin = sim.copy()
    twin.step(ticks=30)
    for failing in itertools.count(1):
        changed = sim.copy()
        spy.until_failure.value = failing
        try:
            change(changed)
            break
        except MemoryError:
            pass
        finally:
            spy.until_failure.value = 0
        changed.step(ticks=30)
        assert (changed.state_hash, changed.names) == (twin.state_hash, twin.names)
    assert failing > 1
