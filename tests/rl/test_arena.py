import copy
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest
from benchmarks.suites.arena import advance

import enfilade as ef
from enfilade import _core, rl

MAPS = range(4)
FIXED = ef.Tank(top_speed=0, reverse_speed=0)
HARMLESS = FIXED.replace(damage=0)


def random_actions(arena, rng, enemies=None):
    shape = arena.num_envs, len(arena.agents)
    return rng.integers(0, (9, 1 + (enemies or len(arena.agents))), (*shape, 2))


def advancing(arena, step, rng, enemies=None):
    """Mostly toward the enemy's start, since tanks that move at random seldom find a fight."""
    actions = random_actions(arena, rng, enemies)
    advance(arena, step, actions, rng)
    return actions


def facing_off(red=(600, 0), *, world=None, blue_tank=None, red_tank=HARMLESS, time_limit=30):
    battle = ef.Battle(world or ef.World(), time_limit)
    battle.add_platoon("blue", (0, 0), count=1, tank=blue_tank or ef.Tank())
    battle.add_platoon("red", positions=np.reshape(red, (-1, 2)), heading=np.pi, tank=red_tank)
    return battle


def part(arena, step, name, width):
    """Of the first agent of the first fight."""
    return step.observation[0, 0, arena.features[name]].reshape(-1, width)


def until_the_end(arena, actions):
    steps = [arena.step(actions)]
    while not (steps[-1].terminated | steps[-1].truncated)[0]:
        steps.append(arena.step(actions))
    return steps


@pytest.mark.parametrize(
    ("task", "agents", "enemies"),
    [("duel", 1, 1), ("3v3", 3, 3), ("5v5", 5, 5), ("8v8", 8, 8), ("5v6", 5, 6), ("village", 8, 8)],
)
def test_each_task_keeps_its_numbers_in_range_and_shows_the_dead_nothing(task, agents, enemies):
    arena, rng = rl.Arena(task, 2, maps=MAPS, opponent="ace"), np.random.default_rng(0)
    step, deaths = arena.reset(), 0
    assert step.alive.all()
    for _ in range(200):
        step = arena.step(advancing(arena, step, rng, enemies))
        assert step.observation.shape == (2, agents, 34 + 10 * (agents - 1) + 12 * enemies)
        assert step.observation.dtype == np.float32
        assert (abs(step.observation) <= 1).all()
        assert (abs(arena.state()) <= 1).all()
        assert not step.observation[~step.alive].any()
        assert (step.action_mask[~step.alive].sum(axis=-1) == 2).all()
        deaths += (~step.alive).sum() + step.terminated.sum()
    assert deaths


def test_results_depend_on_neither_the_workers_nor_the_number_of_fights():
    actions = np.random.default_rng(1).integers(0, (9, 4), (70, 20, 3, 2))

    def run(count, workers):
        arena = rl.Arena(
            "3v3", count, maps=MAPS, workers=workers, time_limit=6, opponent=["recruit", "elite"]
        )
        steps = [arena.reset(seed=5), *(arena.step(own[:count]) for own in actions)]
        return [[array[:17] for array in astuple(step)] for step in steps]

    np.testing.assert_equal(run(20, 2), run(17, 1))


def test_an_episode_does_not_depend_on_those_before_it():
    used, fresh = (rl.Arena("3v3", 3, maps=range(16), opponent="elite") for _ in range(2))
    rng = np.random.default_rng(2)
    step = used.reset(seed=1)
    for _ in range(150):
        step = used.step(advancing(used, step, rng))
    step, rewarded = used.reset(seed=2), False
    np.testing.assert_equal(astuple(step), astuple(fresh.reset(seed=2)))
    for _ in range(150):
        actions = advancing(used, step, rng)
        step = used.step(actions)
        np.testing.assert_equal(astuple(step), astuple(fresh.step(actions)))
        rewarded |= step.reward.any()
    assert rewarded


def test_starts_differ_from_episode_to_episode_on_one_map():
    arena = rl.Arena("duel", 50, maps=[7])
    arena.reset()
    assert len(np.unique(arena.state()[:, 1])) == 50


@pytest.mark.parametrize(
    "moves",
    [[4], [1] * 5 + [5] * 5, [1] + [2] * 4 + ([1] * 3 + [2] * 7 + [1] * 5) * 20],
    ids=["circle", "shuttle", "sweep"],
)
def test_a_tank_that_never_looks_seldom_wins_a_duel(moves):
    """The sweep was found by search, and wins 43% on the smaller fields alone."""
    arena = rl.Arena("duel", 128, maps=range(16))
    arena.reset()
    ended, won = np.zeros((2, 128), bool)
    for move in np.resize(moves, 300):
        step = arena.step(np.tile([move, 0], (128, 1, 1)))
        won |= step.won[:, 0] & ~ended
        ended |= step.terminated | step.truncated
    assert ended.all()
    assert won.mean() < 1 / 3


def test_a_masked_reset_leaves_the_other_fights_alone():
    arena = rl.Arena("duel", 2, maps=MAPS)
    first = arena.reset(seed=3)
    before = arena.step([[[1, 0]]] * 2)
    after = arena.reset(seed=3, mask=[True, False])
    np.testing.assert_equal(after.observation, [first.observation[0], before.observation[1]])


@pytest.mark.parametrize("mask", [None, [True, False]])
def test_a_reset_without_a_seed_goes_on_to_the_next_episode(mask):
    arena, played = (rl.Arena("duel", 2, maps=MAPS, time_limit=0.2) for _ in range(2))
    np.testing.assert_equal(arena.reset().observation, played.reset(seed=0).observation)
    starts = [arena.reset(mask=mask).observation[0] for _ in range(5)]
    np.testing.assert_equal(starts, [played.step([[[0, 0]]] * 2).observation[0] for _ in range(5)])
    assert len(np.unique(starts, axis=0)) == 5


def test_fights_that_do_not_step_report_nothing_whatever_their_arrays_held(monkeypatch):
    arena = rl.Arena("3v3", 2, maps=MAPS)
    monkeypatch.setattr(np, "empty", np.ones)
    for step in (arena.reset(), arena.reset(mask=[True, False])):
        endings = step.terminated, step.truncated, step.final_observation, step.final_state
        assert not any(array.any() for array in (step.reward, step.won, *endings))


def test_a_later_step_overwrites_nothing():
    arena = rl.Arena("duel", 2, maps=MAPS)
    step = arena.reset()
    kept = astuple(step)
    arena.step([[[1, 0]]] * 2)
    np.testing.assert_equal(astuple(step), kept)


@pytest.mark.parametrize("opponent", ["veteran", "elite"])
def test_raw_actions_give_the_fight_that_a_battle_gives_with_the_same_controls(opponent):
    battle = ef.Battle(ef.World(ef.circles((300, 150), 50)), 12)
    battle.add_platoon("blue", (0, 0), count=1)
    battle.add_platoon("red", (700, 0), heading=np.pi, count=2, skill=opponent)
    arena = rl.Arena(battle, 1, actions="raw", opponent=None)
    arena.reset()
    actions = np.random.default_rng(3).uniform(-1, 1, (60, 5)).astype(np.float32)
    for action in actions:
        if arena.step(action[None, None]).final_state.any():
            break
    replay = arena.replay()
    sim = battle.start(replay.seed)
    for throttle, steer, turret, fire, high in actions.astype(float):
        aim = sim.turret_heading[0] + turret * (2 * 0.2)
        sim.step(ef.Controls(0, throttle, steer, aim, fire > 0, high > 0), ticks=6)
    assert sim.health[0] < 100
    np.testing.assert_equal(replay.position[-1], sim.position)
    np.testing.assert_equal(replay.health[-1], sim.health)


def test_built_in_crews_fight_as_they_do_in_a_battle():
    battle = facing_off([(700, 0), (700, 200)], red_tank=ef.Tank())
    arena = rl.Arena(battle, 1, actions="built-in")
    arena.reset()
    until_the_end(arena, None)
    replay = arena.replay()
    np.testing.assert_equal(replay.position, battle.run(replay.seed).position)


def test_moving_an_unperceived_enemy_changes_no_observation_or_mask():
    world = ef.World(ef.walls((400, 100), (400, 2000), thickness=20))

    def run(hidden):
        arena = rl.Arena(facing_off([(900, -100), hidden], world=world), 1)
        steps = [arena.reset(), *(arena.step([[[0, 2]]]) for _ in range(15))]
        return [(step.observation, step.action_mask) for step in steps], arena.state()

    (seen, truth), (same, other_truth), (exposed, _) = map(
        run, [(600, 700), (800, 900), (700, -400)]
    )
    np.testing.assert_equal(seen, same)
    assert (truth != other_truth).any()
    assert seen[-1][1][0, 0, 9:].tolist() == [True, True, False]
    assert exposed[-1][1][0, 0, 9:].all()


def test_observations_are_in_the_frame_of_the_hull():
    battle = ef.Battle(ef.World(ef.walls((-100, -500), (-100, 500)), bounds=(-900, -50, 900, 900)))
    battle.add_platoon("blue", positions=[(0, 0), (260, 0)], heading=np.pi / 2)
    battle.add_platoon("red", (0, 650), count=1, heading=0)
    arena = rl.Arena(battle, 1)
    step, ray = arena.reset(), 12 * np.hypot(32, 20)
    close = {"atol": 1e-6}
    np.testing.assert_allclose(part(arena, step, "self", 8), [[1, 1, 0, 0, 1, 0, 0, 0]], **close)
    np.testing.assert_allclose(
        part(arena, step, "rays", 2)[:, 0], [1, 100 / ray, 50 / ray, 1], **close
    )
    np.testing.assert_allclose(
        part(arena, step, "allies", 10), [[1, 0, -1, 0.2, 0, 0, 1, 0, 1, 0]], **close
    )
    np.testing.assert_allclose(
        part(arena, step, "enemies", 12), [[1, 1, 0, 0, 0, 1, 0, 0.5, 0, 0, 0, -1]], **close
    )


def test_each_of_many_agents_has_its_own_rays_and_the_dead_have_none():
    rng, length = np.random.default_rng(5), 12 * np.hypot(32, 20)
    centers = np.argwhere(np.ones((5, 4))) * 400.0
    rocks, radii = centers + 200, rng.uniform(40, 120, len(centers))
    battle = ef.Battle(ef.World(ef.circles(rocks, radii)))
    for first, arrival in ((0, 0), (6, 9), (8, 0), (14, 0)):
        count = 2 if arrival else 6
        positions = centers[first : first + count]
        battle.add_platoon("blue", positions=positions, heading=first, arrival=arrival)
    arena = rl.Arena(battle, 1)
    rays = arena.reset().observation[0, :, arena.features["rays"]]

    headings = np.repeat([0, 6, 8, 14], [6, 2, 6, 6])[:, None] + np.arange(8) * np.pi / 4
    offsets = (rocks - centers[:, None]) @ (1, 1j)
    local = offsets[:, None] * np.exp(-1j * headings)[..., None]
    depth = radii**2 - local.imag**2
    runs = np.where((depth > 0) & (local.real > 0), local.real - np.sqrt(abs(depth)), np.inf)
    expected = np.minimum(runs.min(axis=-1) / length, 1)
    expected[6:8] = 0
    np.testing.assert_allclose(rays, expected, atol=1e-6)


def test_a_step_ends_with_a_fresh_look_and_knowledge_then_ages():
    arena = rl.Arena(facing_off((650, 0), red_tank=HARMLESS.replace(gun_range=0)), 1, actions="raw")
    arena.reset()
    for _ in range(5):
        step = arena.step([[[1, 0, 0, 0, 0]]])
    distance = 650 - arena.replay(finished=False).position[-1, 0, 0]
    assert part(arena, step, "enemies", 12)[0, 7] == pytest.approx(distance / 1300)
    ages = [part(arena, arena.step([[[0, 1, 1, 0, 0]]]), "enemies", 12)[0, 4] for _ in range(8)]
    assert ages[0] == 0
    assert ages[-1] - ages[-2] == pytest.approx(0.2 / ef.Doctrine().memory_time)


def test_it_sees_a_shell_that_comes_from_ahead_and_not_one_from_behind():
    def shells(x):
        arena = rl.Arena(facing_off((x, 0)), 1, actions="raw")
        arena.reset()
        steps = [arena.step(np.zeros((1, 1, 5))) for _ in range(60)]
        assert any(part(arena, step, "self", 8)[0, 6:].any() for step in steps)
        return np.array([part(arena, step, "shells", 7)[0] for step in steps])

    ahead = shells(600)
    seen = ahead[ahead[:, 0] == 1]
    assert len(seen)
    assert (seen[:, 4] < -0.99).all()
    assert not shells(-240).any()


@pytest.mark.parametrize(
    ("move", "forward", "left"),
    [(0, 0, 0), (1, 1, 0), (2, 1, 1), (5, -1, 0), (8, 1, -1), (4, -1, 1)],
)
def test_moves_go_round_the_hull_from_dead_ahead(move, forward, left):
    arena = rl.Arena(facing_off((5000, 0)), 1)
    arena.reset()
    for _ in range(3):
        arena.step([[[move, 0]]])
    position = arena.replay(finished=False).position[-1, 0]
    assert np.sign(position.round(3)).tolist() == [forward, left]


@pytest.mark.parametrize(("target", "victim"), [(0, 1), (1, 1), (2, 2), (3, 1)])
def test_the_gunner_takes_the_target_given_or_else_chooses(target, victim):
    battle = facing_off([(400, 0), (500, 300), (-5000, 0)])
    arena = rl.Arena(battle, 1, skill=ef.Skill(aim_error=0))
    assert arena.reset().action_mask[0, 0, 9:].tolist() == [True, True, True, False]
    for _ in range(12):
        arena.step([[[0, target]]])
    events = arena.replay(finished=False).events
    assert events["other"][(events["kind"] == "fired") & (events["unit"] == 0)].tolist() == [victim]


def test_a_target_that_only_an_ally_sees_is_known_but_masked():
    battle = ef.Battle(ef.World(ef.walls((100, 200), (700, 200))))
    battle.add_platoon("blue", positions=[(0, 0), (0, 400)])
    battle.add_platoon("red", positions=[(600, 0), (600, 400)], heading=np.pi, tank=HARMLESS)
    arena = rl.Arena(battle, 1)
    arena.reset()
    step = arena.step([[[0, 2], [0, 0]]])
    assert step.action_mask[0, 0, 10:].tolist() == [True, False]
    known, seen, _, targeted = part(arena, step, "enemies", 12)[:, :4].T.tolist()
    assert (known, seen, targeted) == ([1, 1], [1, 0], [1, 0])


@pytest.mark.parametrize(("victory", "has_enemy"), [("objective", True), ("last_team", False)])
def test_reaching_the_objective_wins(victory, has_enemy):
    battle = ef.Battle(ef.World(), 30, victory=victory)
    battle.add_platoon("blue", (0, 0), count=1, objective=(400, 0))
    if has_enemy:
        battle.add_platoon("red", (0, 5000), count=1)
    arena = rl.Arena(battle, 1, actions="built-in")
    arena.reset()
    last = until_the_end(arena, None)[-1]
    assert (last.terminated.item(), last.won.item(), last.reward.item()) == (True, True, 1)


def test_a_tank_that_has_yet_to_arrive_is_as_if_dead_and_its_arrival_earns_nothing():
    battle = facing_off((5000, 0))
    battle.add_platoon("blue", (0, 300), count=1, arrival=0.3)
    arena = rl.Arena(battle, 1)
    arena.reset()
    before, after = (arena.step([[[1, 0]] * 2]) for _ in range(2))
    assert [step.alive[0, 1] for step in (before, after)] == [False, True]
    assert [step.observation[0, 1].any() for step in (before, after)] == [False, True]
    assert not after.reward.any()


@pytest.mark.parametrize(
    ("victory", "has_third_team", "outcome"),
    [("last_team", False, "victory"), ("last_team", True, ""), (None, False, "")],
)
def test_an_episode_ends_with_its_agents_even_if_the_battle_would_not(
    victory, has_third_team, outcome
):
    battle = ef.Battle(ef.World(), 60, victory=victory)
    battle.add_platoon("blue", (0, 0), count=1, tank=HARMLESS.replace(health=1))
    battle.add_platoon("red", (600, 0), count=3, heading=np.pi, tank=FIXED)
    if has_third_team:
        battle.add_platoon("green", (0, 9000), count=1, tank=FIXED)
    arena = rl.Arena(battle, 1)
    arena.reset()
    steps = until_the_end(arena, [[[0, 0]]])
    assert (steps[-1].terminated.item(), steps[-1].won.item()) == (True, False)
    assert sum(not step.alive.item() for step in steps) <= 1300 / 500 / 0.2  # A shell's flight.
    assert arena.replay().outcome == outcome


def test_the_rewards_add_up_to_the_damage_and_the_win():
    battle = facing_off(red_tank=FIXED.replace(damage=5, health=40), time_limit=60)
    totals = {}
    for reward in ("dense", "sparse"):
        arena = rl.Arena(battle, 1, reward=reward)
        arena.reset()
        steps = until_the_end(arena, [[[0, 0]]])
        totals[reward] = sum(step.reward.item() for step in steps)
    lost = 1 - arena.replay().health[-1, 0] / 100
    assert lost > 0
    assert totals == pytest.approx({"dense": 1 - lost / 2 + 1, "sparse": 1})
    assert (steps[-1].won.item(), steps[-1].terminated.item()) == (True, True)


def test_the_time_limit_truncates_and_the_next_episode_begins():
    arena = rl.Arena("duel", 1, maps=MAPS, time_limit=1)
    arena.reset()
    *earlier, last = until_the_end(arena, [[[0, 0]]])
    assert (len(earlier), last.terminated[0], last.won[0, 0]) == (4, False, False)
    clock = arena.features["clock"]
    assert last.final_observation[0, 0, clock] == last.final_state[0, -1] == 1
    assert last.observation[0, 0, clock] == 0
    assert not earlier[-1].final_observation.any()


def test_self_play_shows_both_sides_the_same_of_a_symmetric_fight():
    battle = ef.Battle(ef.World(ef.circles([(100, 200), (-100, -200)], 40)))
    battle.add_platoon("blue", (-300, 0), count=1)
    battle.add_platoon("red", (300, 0), count=1, heading=np.pi)
    arena = rl.Arena(battle, 1, opponent="self", actions="raw")
    arena.reset()
    for _ in range(10):
        step = arena.step([[[0.5, 0.1, -0.1, 1, 0]] * 2])
        np.testing.assert_allclose(*step.observation[0], atol=1e-5)
    assert arena.agents == ("blue 0", "red 1")


def test_uneven_teams_in_self_play_have_room_for_the_larger():
    step = rl.Arena("5v6", 1, opponent="self", maps=[0]).reset()
    assert step.observation.shape == (1, 11, 34 + 10 * 5 + 12 * 6)


def test_each_episode_draws_an_opponent_from_the_list():
    errors = 0.001, 0.002
    arena = rl.Arena("duel", 12, maps=[0], opponent=[ef.Skill(aim_error=e) for e in errors])
    arena.reset()
    drawn = {arena._snapshot(env)._state["skill.aim_error"][1] for env in range(12)}
    assert drawn == set(errors)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.001, 0.002]),
        ({"opponent": "self"}, [0.001, 0.002]),
        ({"opponent": ef.Skill(aim_error=0.003)}, [0.001, 0.003]),
        ({"skill": ef.Skill(aim_error=0.003)}, [0.003, 0.002]),
    ],
)
def test_a_battle_keeps_its_own_skills_unless_others_are_given(options, expected):
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1, skill=ef.Skill(aim_error=0.001))
    battle.add_platoon("red", (600, 0), count=1, skill=ef.Skill(aim_error=0.002))
    for task in (battle, lambda seed: battle):
        arena = rl.Arena(task, 1, maps=[0], **options)
        arena.reset()
        assert arena._snapshot(0)._state["skill.aim_error"].tolist() == expected


def test_a_named_task_is_between_veterans():
    def final_hash(**options):
        arena = rl.Arena("duel", 1, maps=[0], actions="built-in", **options)
        arena.reset()
        until_the_end(arena, None)
        return arena.replay().state_hash

    assert final_hash() == final_hash(opponent="veteran", skill="veteran")
    assert final_hash() != final_hash(opponent="ace")


def test_a_replay_is_the_episode_that_was_played(tmp_path):
    arena, rng = rl.Arena("3v3", 3, maps=MAPS, time_limit=15), np.random.default_rng(4)
    step = arena.reset()
    for _ in range(220):
        step = arena.step(advancing(arena, step, rng))
        if step.terminated[2] or step.truncated[2]:
            truth = step.final_state[2, : 6 * 11].reshape(6, 11)
    arena.replay(2).save(tmp_path / "episode.npz")
    replay = ef.Replay.load(tmp_path / "episode.npz")
    np.testing.assert_allclose(replay.position[-1] / 1000 - 1, truth[:, 1:3], atol=1e-6)
    np.testing.assert_allclose(replay.health[-1] / 100, truth[:, 9], atol=1e-6)
    assert replay.explain(0, 1).behavior == "manual"


def on_a_trip(world, count=1, goal=(1500, 0), tank=None):
    battle = ef.Battle(world, 40, victory="objective")
    battle.add_platoon("blue", (0, 0), count=count, objective=goal, tank=tank or ef.Tank())
    battle.add_platoon("red", (9000, 0), count=1, tank=HARMLESS)
    return battle


@pytest.mark.parametrize("count", [1, 8])
def test_the_tenth_move_leads_through_a_side_door_to_the_goal(count):
    wall = ef.walls([(700, -2000), (700, 720)], [(700, 600), (700, 2000)], thickness=20)
    battle = on_a_trip(ef.World(wall), count)
    battle.victory = None
    arena = rl.Arena(battle, 1, actions="waypoints")
    arena.reset()
    until_the_end(arena, np.tile((9, 0), (1, count, 1)))
    replay = arena.replay()
    assert (np.linalg.norm(replay.position[-1, :count] - (1500, 0), axis=1) < 300).all()
    assert np.ptp(replay.position[replay.times > 30, :count], axis=0).max() < 5
    assert set(replay.behavior[:, :count].ravel().tolist()) == {"manual"}


@pytest.mark.parametrize(("actions", "gets_past"), [("tactical", False), ("waypoints", True)])
def test_a_waypoint_ahead_is_reached_round_a_house(actions, gets_past):
    arena = rl.Arena(on_a_trip(ef.World(ef.boxes((400, 0), (100, 200)))), 1, actions=actions)
    arena.reset()
    for _ in range(40):
        arena.step([[[1, 0]]])
    assert (arena.replay(finished=False).position[-1, 0, 0] > 500) == gets_past


@pytest.mark.parametrize("move", range(9))
def test_in_the_open_a_waypoint_sets_the_course_that_a_tactical_move_does(move):
    ends = []
    for actions in ("tactical", "waypoints"):
        arena = rl.Arena(on_a_trip(ef.World()), 1, actions=actions)
        arena.reset()
        for _ in range(15):
            arena.step([[[move, 0]]])
        replay = arena.replay(finished=False)
        ends.append([*replay.position[-1, 0], 100 * np.sin(replay.heading[-1, 0])])
    np.testing.assert_allclose(*ends, atol=1)


def test_waypoints_have_ten_moves_which_a_fixed_gun_cannot_make():
    arena = rl.Arena(facing_off(blue_tank=FIXED), 1, actions="waypoints")
    assert arena.reset().action_mask[0, 0].tolist() == [True, *[False] * 9, True, True]
    arena.step([[[9, 1]]])
    with pytest.raises(ValueError, match="a move must be from 0 to 9, and a target from 0 to 1"):
        arena.step([[[10, 0]]])


def test_an_episode_of_waypoints_in_the_village_meets_the_enemy_and_is_replayed():
    arena, rng = (
        rl.Arena("village", 2, actions="waypoints", time_limit=40),
        np.random.default_rng(0),
    )
    arena.reset()
    while True:
        actions = random_actions(arena, rng)
        actions[..., 0][rng.random((2, 8)) < 0.8] = 9
        step = arena.step(actions)
        if step.terminated[1] or step.truncated[1]:
            break
    replay, truth = arena.replay(1), step.final_state[1, : 16 * 11].reshape(16, 11)
    np.testing.assert_allclose(replay.health[-1] / 100, truth[:, 9], atol=1e-6)
    size = np.array(replay.world.bounds[2:])
    np.testing.assert_allclose(2 * replay.position[-1] / size - 1, truth[:, 1:3], atol=1e-6)
    assert (replay.health[-1, 8:] < 100).any()


def test_what_one_episode_demolishes_stands_again_in_the_next():
    battle = facing_off((5000, 0), world=ef.World(ef.circles((200, 0), 30)), time_limit=2)
    battle.add_destructibles(0, 1)
    arena = rl.Arena(battle, 1, actions="raw")
    first = arena.reset()
    last = until_the_end(arena, [[[0, 0, 0, 1, 0]]])[-1]
    ahead = arena.features["rays"].start
    assert last.final_observation[0, 0, ahead] == 1 > first.observation[0, 0, ahead]
    np.testing.assert_equal(last.observation, first.observation)
    assert "demolished" in arena.replay().events["kind"]


def test_a_function_makes_the_pool_of_maps():
    arena = rl.Arena(lambda seed: facing_off((seed, 0)), 16, maps=[325, 650])
    distances = arena.reset().observation[:, 0, arena.features["enemies"]][:, 7]
    assert set(distances.tolist()) == {0.25, 0.5}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"task": "2v2"}, "task must be duel"),
        ({"task": lambda seed: seed}, "must return a Battle"),
        ({"task": lambda seed: facing_off([(300, 0), (300, 200)][: seed + 1])}, "the same teams"),
        ({"num_envs": 0}, "num_envs"),
        ({"opponent": "boss"}, "opponent must be"),
        ({"opponent": []}, "at least one"),
        ({"skill": "self"}, "skill must be"),
        ({"actions": "discrete"}, "actions must be"),
        ({"reward": 1}, "reward must be"),
        ({"maps": 5}, "several seeds"),
        ({"maps": []}, "at least one"),
        *(({"maps": many}, "maps must have at most") for many in (range(10**9), range(2**64))),
        ({"maps": itertools.count(), "task": lambda seed: facing_off()}, "maps must have at most"),
        ({"workers": 0}, "workers"),
        ({"time_limit": 0}, "time_limit"),
    ],
)
def test_a_bad_argument_is_named(arguments, words):
    with pytest.raises((ValueError, TypeError), match=words):
        rl.Arena(**{"task": "duel", "num_envs": 1, "maps": range(2)} | arguments)


@pytest.mark.parametrize(
    ("kind", "action"),
    [
        *(("tactical", bad) for bad in ([9, 0], [-1, 0], [0, 2], [256, 0], [0.5, 0], [0])),
        *(("raw", [bad, 0, 0, 0, 0]) for bad in (1.01, np.nan, -np.inf)),
    ],
)
def test_a_bad_action_is_refused_and_no_fight_moves(kind, action):
    arena = rl.Arena("duel", 1, maps=MAPS, actions=kind)
    arena.reset()
    before = arena.state()
    with pytest.raises(ValueError, match="must be"):
        arena.step([[action]])
    np.testing.assert_equal(arena.state(), before)


def test_calls_out_of_turn_are_refused():
    arena = rl.Arena("duel", 2, maps=MAPS)
    for call in (arena.state, arena.replay, lambda: arena.reset(mask=[True, False])):
        with pytest.raises(RuntimeError, match="reset the whole arena"):
            call()
    arena.reset()
    with pytest.raises(ValueError, match="has not finished"):
        arena.replay()
    with pytest.raises(IndexError, match="from 0 to 1"):
        arena.replay(2)


def test_an_arena_says_that_it_cannot_be_copied():
    with pytest.raises(TypeError, match="make another"):
        copy.copy(rl.Arena("duel", 1, maps=MAPS))


def test_an_arena_that_one_thread_is_stepping_refuses_another(monkeypatch):
    arena, refusals = rl.Arena("duel", 1, maps=[0], actions="built-in"), []
    arena.reset()
    run_fights = _core.run_fights

    def run_while_another_steps(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as other:
            refusals.append(other.submit(arena.step).exception())
        return run_fights(*arguments)

    monkeypatch.setattr(_core, "run_fights", run_while_another_steps)
    arena.step()
    [refusal] = refusals
    assert isinstance(refusal, RuntimeError)
    assert "in the middle of a call" in str(refusal)


def test_an_agent_wins_with_its_friends_and_has_no_slot_for_a_neutral():
    battle = facing_off(blue_tank=HARMLESS)
    battle.add_platoon("farm", (0, 400), count=2, tank=HARMLESS)
    battle.add_platoon("green", (600, 500), heading=-1.5, count=1, skill="ace")
    battle.set_relation("blue", "green", "friendly")
    for team in ("blue", "red", "green"):
        battle.set_relation("farm", team, "neutral")
    battle.add_platoon("red", (9000, 0), count=1, tank=HARMLESS)
    arena = rl.Arena(battle, 1)
    assert arena.reset().observation.shape[-1] == 34 + 10 * 1 + 12 * 2

    battle = facing_off(blue_tank=FIXED.replace(health=1, damage=0), red_tank=FIXED)
    battle.add_platoon("green", (1200, 0), heading=np.pi, count=2, skill="ace", arrival=4)
    battle.set_relation("blue", "green", "friendly")
    arena = rl.Arena(battle, 1)
    arena.reset()
    *steps, last = until_the_end(arena, [[[0, 0]]])
    assert not steps[-1].alive.any()
    assert last.won.all()
