"""Each interface against its own library's conformance tests and vector environments."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import enfilade as ef
from enfilade import rl
from enfilade._palette import GROUND, TEAM_COLORS

SMALL = {"maps": range(3), "time_limit": 3}
each_kind = pytest.mark.parametrize("actions", ["tactical", "waypoints", "raw"])


def skirmish(count):
    """One hit destroys a tank, so random play soon wins, loses and runs out of time."""
    battle, tank = ef.Battle(ef.World(), 2.4 * count), ef.Tank(health=1)
    battle.add_platoon("blue", (0, 0), count=count, tank=tank, formation="line")
    battle.add_platoon("red", (600, 0), count=count, tank=tank, formation="line", heading=np.pi)
    return battle


@each_kind
@pytest.mark.parametrize("name", ["Duel", "3v3"])
def test_gymnasium_accepts_the_single_environment(name, actions):
    env = gymnasium.make(f"enfilade.rl:enfilade/{name}-v0", actions=actions, **SMALL)
    check_env(env.unwrapped)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("count", "most_steps"), [(1, None), (2, None), (1, 10)])
def test_the_vector_environment_gives_what_gymnasium_s_own_does(count, most_steps, mode):
    common = {"id": "enfilade/Duel-v0", "num_envs": 3, "task": skirmish(count)}
    common["max_episode_steps"] = most_steps
    ours = gymnasium.make_vec(**common, autoreset_mode=mode)
    theirs = gymnasium.make_vec(
        **common, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}
    )
    assert hasattr(ours, "arena")
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    np.testing.assert_equal(ours.reset(seed=4), theirs.reset(seed=4))
    ours.action_space.seed(0)
    terminations = truncations = wins = 0
    for _ in range(200):
        actions = ours.action_space.sample()
        step, expected = ours.step(actions), theirs.step(actions)
        for info in (step[4], expected[4]):
            if "final_obs" in info:
                info["final_obs"] = list(info["final_obs"])
        np.testing.assert_equal(step, expected)
        ended = step[2] | step[3]
        terminations += step[2].sum()
        truncations += step[3].sum()
        wins += np.sum(step[4].get("final_info", step[4])["is_success"])
        if mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            np.testing.assert_equal(
                *(env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs))
            )
    assert truncations
    assert 0 < wins < terminations


def make_single(**options):
    return gymnasium.make("enfilade/Duel-v0", **SMALL | options)


def make_vector(**options):
    return gymnasium.make_vec("enfilade/Duel-v0", 2, **SMALL | options)


def make_sync(**options):
    return make_vector(vectorization_mode="sync", **options)


def make_parallel():
    return rl.parallel_env("duel", **SMALL)


def starts_of(env, seed=None):
    return [env.reset(seed=seed)[0], env.reset()[0], env.reset()[0]]


@pytest.mark.parametrize("make", [make_single, make_vector])
def test_episodes_follow_an_assigned_generator(make):
    first, second = make(), make()
    first.np_random = np.random.default_rng(3)
    first.reset()
    second.reset(seed=9)
    second.np_random = copy.deepcopy(first.np_random)
    starts = starts_of(first)
    np.testing.assert_equal(starts, starts_of(second))
    assert len(np.unique(starts, axis=0)) == 3


def test_a_generator_saved_after_a_seeded_reset_resumes_the_same_episodes():
    env = make_single()
    env.reset(seed=3)
    saved, starts = env.np_random.bit_generator.state, starts_of(env)
    env.np_random.bit_generator.state = saved
    np.testing.assert_equal(starts_of(env), starts)


@pytest.mark.parametrize("make", [make_single, make_vector])
def test_an_unseeded_run_is_repeated_from_its_np_random_seed(make):
    env = make()
    np.testing.assert_equal(starts_of(env), starts_of(make(), env.np_random_seed))


@pytest.mark.parametrize("make", [make_single, make_vector, make_parallel])
def test_a_seed_may_have_any_size(make):
    env = make()
    low, high, again = (starts_of(env, seed) for seed in (5, 2**100 + 5, 2**100 + 5))
    np.testing.assert_equal(high, again)
    with pytest.raises(AssertionError):
        np.testing.assert_equal(high, low)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_an_episode_that_max_episode_steps_ends_has_a_replay(mode):
    envs = make_vector(max_episode_steps=5, autoreset_mode=mode)
    envs.reset(seed=0)
    for move in (1, 0):
        while not envs.step([[move, 0]] * 2)[3].all():
            pass
        replay = envs.arena.replay(1)
        assert replay.duration == pytest.approx(5 * 0.2)
        assert (replay.position[-1, 0] != replay.position[0, 0]).any() == bool(move)
        if mode == AutoresetMode.DISABLED:
            envs.reset(options={"reset_mask": np.ones(2, bool)})


def test_an_episode_that_a_wrapper_ends_has_a_replay_after_the_reset():
    env = make_single(max_episode_steps=5)
    env.reset(seed=0)
    while not env.step([1, 0])[3]:
        pass
    env.reset()
    env.reset()
    assert env.unwrapped.arena.replay().duration == pytest.approx(5 * 0.2)


@pytest.mark.parametrize("make", [make_single, make_vector, make_sync])
@pytest.mark.parametrize(
    ("count", "actions", "moves"), [(1, "tactical", 9), (2, "tactical", 9), (2, "waypoints", 10)]
)
def test_sampling_with_the_mask_gives_each_allowed_action_and_no_other(make, count, actions, moves):
    battle = skirmish(count)
    battle.add_platoon("red", (-9000, 0), count=1)  # It is out of sight, and so masked.
    env = make(task=battle, actions=actions)
    mask, space = env.reset(seed=0)[1]["action_mask"], copy.deepcopy(env.action_space)
    assert not mask[..., -1].any()
    mask[..., 3] = False
    space.seed(0)
    samples = np.array([space.sample(mask=mask) for _ in range(200)])
    sampled = (samples[..., None] + [[0], [moves]] == np.arange(mask.shape[-1])).any(axis=(0, -2))
    np.testing.assert_equal(sampled, mask)
    assert samples[0] in space
    with pytest.raises(ValueError, match="mask must have shape"):
        space.sample(mask=mask[..., 1:])


@pytest.mark.parametrize("make", [make_single, make_vector, make_sync])
def test_a_mask_forbids_no_raw_action(make):
    env = make(actions="raw")
    space, mask = env.action_space, env.reset()[1]["action_mask"]
    space.seed(0)
    masked = space.sample(mask=mask)
    space.seed(0)
    np.testing.assert_equal(masked, space.sample())


def test_gymnasium_s_own_form_of_mask_is_taken_too():
    only = np.eye(9, dtype=np.int8)[4], np.array([0, 1], np.int8)
    assert make_single().action_space.sample(mask=only).tolist() == [4, 1]


@each_kind
def test_a_pickled_space_needs_only_gymnasium(actions):
    """Stable-Baselines3 pickles the spaces into a saved policy."""
    space = make_single(actions=actions).action_space
    assert b"enfilade" not in pickle.dumps(space)
    assert pickle.loads(pickle.dumps(space)) == space


def test_unseeded_environments_differ():
    first, second = (gymnasium.make("enfilade/Duel-v0", **SMALL).reset()[0] for _ in range(2))
    assert (first != second).any()


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("enfilade/3v3-v0", actions="raw", **SMALL),
        lambda: gymnasium.make_vec("enfilade/3v3-v0", 2, **SMALL),
        lambda: rl.parallel_env("3v3", opponent="self", **SMALL),
    ],
)
def test_a_pickled_environment_is_a_new_one_with_the_same_arguments(make):
    """SuperSuit makes its vector environments in this way, and they must not all be one fight."""
    env = make()
    twin = pickle.loads(pickle.dumps(env))
    env.reset()
    twin.reset()
    assert (twin.unwrapped.arena.state() != env.unwrapped.arena.state()).any()
    np.testing.assert_equal(twin.reset(seed=3), env.reset(seed=3))


def test_a_frame_shows_each_tank_where_it_is():
    envs = gymnasium.make_vec("enfilade/Duel-v0", 2, render_mode="rgb_array", **SMALL)
    envs.reset(seed=0)
    for frame, state in zip(envs.render(), envs.arena.state(), strict=True):
        for (x, y), color in zip(state[:22].reshape(2, 11)[:, 1:3], TEAM_COLORS, strict=False):
            painted = np.argwhere((frame == list(bytes.fromhex(color[1:]))).all(axis=-1))
            np.testing.assert_allclose(painted.mean(axis=0), [256 * (1 - y), 256 * (1 + x)], atol=4)


def test_a_frame_shows_thin_walls_what_stands_in_a_courtyard_and_the_bounds():
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    yard = ef.polygon(256 + 50 * square, holes=[256 + 40 * square])
    obstacles = [ef.circles((256, 256), 9), yard, ef.walls((400, 150), (400, 350))]
    obstacles += [ef.circles((50, 200), 0)]  # Pillow takes no shape of one point.
    battle = ef.Battle(ef.World(obstacles, bounds=(0, 128, 512, 384)))  # A unit is a pixel.
    battle.add_platoon("blue", (100, 256), count=1)
    env = rl.parallel_env(battle, render_mode="rgb_array")
    env.reset()
    frame = env.render()
    rock, ground = frame[256, 256], frame[256, 280]
    assert ground.tolist() == list(bytes.fromhex(GROUND[1:]))
    assert rock.tolist() in frame[256, 399:402].tolist()
    assert (rock < ground).all()
    assert (frame[120, 256] < frame[136, 256]).all()


def test_gymnasium_refuses_self_play():
    with pytest.raises(ValueError, match="use parallel_env"):
        gymnasium.make("enfilade/Duel-v0", opponent="self", **SMALL)


# PettingZoo's tests import its own old environments, and advise against what masks and fog need.
@pytest.mark.filterwarnings("ignore::DeprecationWarning:pettingzoo")
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@each_kind
@pytest.mark.parametrize("opponent", ["veteran", "self"])
def test_pettingzoo_accepts_the_parallel_environment(opponent, actions):
    from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
    from pettingzoo.test.state_test import test_parallel_env as check_state
    from pettingzoo.utils import parallel_to_aec

    def make():
        return rl.parallel_env("3v3", opponent=opponent, actions=actions, **SMALL)

    parallel_api_test(make())
    parallel_seed_test(make)
    api_test(parallel_to_aec(make()), num_cycles=20)
    check_state(make())


@pytest.mark.parametrize(("kind", "moves", "forward"), [("tactical", 9, 1), ("waypoints", 10, 9)])
def test_pettingzoo_s_actions_and_masks_are_the_arena_s(kind, moves, forward):
    options = {"actions": kind, "maps": range(3), "opponent": "self", "time_limit": 40}
    env, arena = rl.parallel_env("3v3", **options), rl.Arena("3v3", 1, **options)
    env.reset(seed=1)
    arena.reset(seed=1)
    targets_seen = 0
    for actions in np.random.default_rng(0).integers(0, (2, 4), (60, 6, 2)) * (forward, 1):
        seen, *_, infos = env.step(dict(zip(env.agents, actions @ (1, moves), strict=True)))
        step = arena.step(actions[None])
        np.testing.assert_equal([own["observation"] for own in seen.values()], step.observation[0])
        masks = np.array([own["action_mask"] for own in seen.values()])
        np.testing.assert_equal(masks[:, ::moves], step.action_mask[0, :, moves:])
        np.testing.assert_equal([info["action_mask"] for info in infos.values()], masks)
        for name, mask in zip(env.agents, masks, strict=True):
            assert mask[env.action_space(name).sample(mask=infos[name]["action_mask"])]
        targets_seen += masks[:, moves:].sum()
    assert targets_seen
    for bad in (4 * moves, -1, 1.0, None, (1, 2)):
        with pytest.raises(ValueError, match=f"integers from 0 to {4 * moves - 1}"):
            env.step(dict.fromkeys(env.agents, bad))


@pytest.mark.heavy
@pytest.mark.filterwarnings("ignore:We recommend you to use a symmetric")
def test_stable_baselines_gets_what_its_own_vector_environment_gives_and_trains():
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_checker import check_env
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

    check_env(gymnasium.make("enfilade/Duel-v0", **SMALL))
    task = skirmish(1)
    ours = rl.sb3_env(task, 3)
    theirs = DummyVecEnv([lambda: Monitor(gymnasium.make("enfilade/Duel-v0", task=task))] * 3)
    assert ours.seed(7) == theirs.seed(7)
    np.testing.assert_equal(ours.reset(), theirs.reset())
    endings = set()
    for actions in np.random.default_rng(0).integers(0, (9, 2), (110, 3, 2)):
        step, expected = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(step[:3], expected[:3])
        for infos in ((step[3], expected[3]), (ours.reset_infos, theirs.reset_infos)):
            np.testing.assert_equal(*([info["action_mask"] for info in own] for own in infos))
        for env in np.flatnonzero(step[2]):
            info, wanted = step[3][env], expected[3][env]
            for key in ("terminal_observation", "TimeLimit.truncated", "is_success"):
                np.testing.assert_equal(info[key], wanted[key])
            assert info["episode"]["l"] == wanted["episode"]["l"]
            assert info["episode"]["r"] == pytest.approx(wanted["episode"]["r"], abs=1e-5)
            endings.add((info["TimeLimit.truncated"], info["is_success"]))
    assert endings == {(True, False), (False, True), (False, False)}

    team = rl.sb3_env("3v3", 2, opponent="self", render_mode="rgb_array", **SMALL)
    model = PPO("MlpPolicy", VecNormalize(team), n_steps=16, n_epochs=1, seed=0).learn(192)
    assert [episode["l"] for episode in model.ep_info_buffer] == [15] * 12
    assert evaluate_policy(model, team, 12, return_episode_rewards=True)[1] == [15] * 12
    assert np.stack(team.env_method("action_masks")).shape == (12, 13)
    for mask in team.action_masks():
        assert mask[team.action_space.sample(mask=mask) + np.array([0, 9])].all()
    assert team.render().shape == (1024, 512, 3)

    by_road = rl.sb3_env("3v3", 2, actions="waypoints", **SMALL)
    PPO("MlpPolicy", by_road, n_steps=32, n_epochs=1, seed=0).learn(192)
    assert by_road.action_space.nvec.tolist() == [10, 4]
    assert by_road.action_masks().shape == (6, 14)


@pytest.mark.heavy
def test_the_baselines_score_one_episode_of_each_fight():
    from benchmarks.learning import by_script, wins

    def won(time_limit):
        battle = ef.Battle(ef.World(), time_limit)
        battle.add_platoon("blue", (0, 0), count=1)
        battle.add_platoon("red", (400, 0), count=1, tank=ef.Tank(health=1, damage=0, top_speed=0))
        return wins(rl.Arena(battle, 3), by_script("duel", np.ones((3, 7))), seed=0).tolist()

    assert (won(0.4), won(30)) == ([False] * 3, [True] * 3)
