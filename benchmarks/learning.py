"""Train policies in the arena with Stable-Baselines3's PPO, and print their baselines.

Each row gives the share of wins against each skill, on maps that training never saw.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from enfilade import rl
from enfilade.rl._arena import STEP
from enfilade.rl._tasks import TASKS

SKILLS = ("recruit", "veteran", "ace", "elite")
UNSEEN_MAPS = range(10_000, 10_200)
AGENTS = 256  # In training, over all the fights.
FIRST_LEGS, LOOP_LEGS = (1, 2), (1, 2, 1, 8, 4)  # The moves of a blind sweep.

Policy = Callable[[rl.Arena, rl.Step], np.ndarray | None]


def only_the_clock(arena: rl.Arena, observation: np.ndarray) -> np.ndarray:
    blind, clock = np.zeros_like(observation), arena.features["clock"]
    blind[..., clock] = observation[..., clock]
    return blind


class Blindfold(VecEnvWrapper):
    def reset(self) -> np.ndarray:
        return only_the_clock(self.arena, self.venv.reset())

    def step_wait(self) -> tuple[object, ...]:
        observation, rewards, dones, infos = self.venv.step_wait()
        for env in np.flatnonzero(dones):
            last = infos[env]["terminal_observation"]
            infos[env]["terminal_observation"] = only_the_clock(self.arena, last)
        return only_the_clock(self.arena, observation), rewards, dones, infos


class Fearless(VecEnvWrapper):
    """Damage costs nothing, or a policy would learn to keep away from elites."""

    def reset(self) -> np.ndarray:
        return self.venv.reset()

    def step_wait(self) -> tuple[object, ...]:
        observation, rewards, dones, infos = self.venv.step_wait()
        return observation, rewards.clip(0), dones, infos


def train(
    task: str,
    steps: int,
    seed: int,
    opponents: list[str],
    *,
    actions: str,
    is_blind: bool,
    elite_steps: int,
) -> Policy:
    """`steps` is for all the fights together, and is never exceeded. In each, every agent acts."""
    agents = len(rl.Arena(task, 1, maps=[0]).agents)
    fights = AGENTS // agents
    env: VecEnv = rl.sb3_env(task, fights, opponent=opponents, actions=actions)
    wrap = Blindfold if is_blind else lambda env: env
    model = PPO(
        "MlpPolicy",
        wrap(env),
        learning_rate=lambda left: 3e-3 * left,
        n_steps=32,
        batch_size=4 * env.num_envs,
        n_epochs=3,
        gamma=0.98,
        gae_lambda=0.9,
        ent_coef=0.005,
        seed=seed,
        device="cpu",
    )
    rollout = model.n_steps * fights
    model.learn(agents * (steps - steps % rollout))
    if elite_steps:
        elites = Fearless(rl.sb3_env(task, fights, opponent="elite", actions=actions))
        elites.seed(seed)
        model.set_env(wrap(elites))
        model.learn(agents * (elite_steps - elite_steps % rollout))

    def policy(arena: rl.Arena, step: rl.Step) -> np.ndarray:
        seen = only_the_clock(arena, step.observation) if is_blind else step.observation
        actions, _ = model.predict(seen.reshape(-1, seen.shape[-1]))
        return actions.reshape(*seen.shape[:2], 2)

    return policy


def at_random(seed: int) -> Policy:
    rng = np.random.default_rng(seed)
    return lambda arena, step: rng.integers(
        0, (arena._moves, 1 + arena._enemies), (*step.alive.shape, 2)
    )


def to_the_goal(arena: rl.Arena, step: rl.Step) -> np.ndarray:
    return np.broadcast_to((9, 0), (*step.alive.shape, 2))


def by_script(task: str, lengths: np.ndarray) -> Policy:
    """`lengths` has the steps in each leg of a blind sweep, for all fights or in a row for each."""
    steps = round(5 * TASKS[task].time_limit)
    scripts = []
    for row in np.atleast_2d(lengths).round().clip(0).astype(int):
        first, loop = np.repeat(FIRST_LEGS, row[:2]), np.repeat(LOOP_LEGS, row[2:])
        scripts.append([*first, *np.resize(loop, steps + 1)][: steps + 1])
    moves = np.array(scripts)

    def policy(arena: rl.Arena, step: rl.Step) -> np.ndarray:
        now = (steps * step.observation[..., arena.features["clock"].start]).round().astype(int)
        move = np.take_along_axis(moves, now, axis=1)
        return np.stack([move, np.zeros_like(move)], axis=-1)

    return policy


def search_for_script(task: str, seed: int) -> Policy:
    """The cross-entropy method, against veterans. It finds better blind policies than PPO does."""
    rng, candidates, episodes = np.random.default_rng(seed), 32, 96
    arena = rl.Arena(task, candidates * episodes)
    mean, spread = np.array([4.0, 4, 4, 8, 4, 0, 0]), np.array([8.0, 4, 4, 4, 4, 3, 3])
    for generation in range(16):
        lengths = rng.normal(mean, spread, (candidates, len(mean)))
        won = wins(arena, by_script(task, lengths.repeat(episodes, axis=0)), generation)
        best = lengths[np.argsort(won.reshape(candidates, -1).sum(axis=1), kind="stable")[-7:]]
        mean, spread = 0.3 * mean + 0.7 * best.mean(axis=0), (spread + best.std(axis=0)) / 2
    return by_script(task, mean)


def wins(arena: rl.Arena, policy: Policy, seed: int) -> np.ndarray:
    """Each fight plays one episode and then rests, or short episodes would count for more."""
    step = arena.reset(seed=seed)
    ended, won = np.zeros((2, arena.num_envs), bool)
    while not ended.all():
        step = arena._step(policy(arena, step), STEP)
        won |= step.won[:, 0]
        ended |= step.terminated | step.truncated
    return won


def win_rate(task: str, policy: Policy, opponent: str, episodes: int, actions: str) -> float:
    arena = rl.Arena(task, episodes, opponent=opponent, maps=UNSEEN_MAPS, actions=actions)
    return float(wins(arena, policy, seed=1).mean())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("task")
    policies = "random", "built-in", "goal", "script", "clock", "ppo"
    parser.add_argument("policies", nargs="+", choices=policies)
    parser.add_argument("--actions", choices=("tactical", "waypoints"), default="tactical")
    parser.add_argument("--steps", type=int, default=1_500_000, help="of fights, in training")
    parser.add_argument("--elite-steps", type=int, default=0, help="more, with no penalties")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="of training")
    parser.add_argument("--train-against", nargs="+", choices=SKILLS, default=["veteran", "ace"])
    parser.add_argument("--episodes", type=int, default=400, help="against each skill")
    options = parser.parse_args()
    torch.set_num_threads(1)

    def report(name: str, policy: Policy, actions: str = options.actions) -> None:
        rates = [win_rate(options.task, policy, s, options.episodes, actions) for s in SKILLS]
        print(f"| {options.task} | {name} |", *(f"{rate:.0%} |" for rate in rates), flush=True)

    print("| task | policy |", *(f"{skill} |" for skill in SKILLS))
    print("| --- " * (2 + len(SKILLS)) + "|")
    for name in options.policies:
        if name == "random":
            report(name, at_random(0))
        elif name == "built-in":
            report(name, lambda arena, step: None, actions="built-in")
        elif name == "goal":
            report(name, to_the_goal, actions="waypoints")
        elif name == "script":
            for seed in options.seeds:
                report(f"{name}, seed {seed}", search_for_script(options.task, seed), "tactical")
        else:
            for seed in options.seeds:
                began, is_blind = time.process_time(), name == "clock"
                policy = train(
                    options.task,
                    options.steps,
                    seed,
                    options.train_against,
                    actions=options.actions,
                    is_blind=is_blind,
                    elite_steps=options.elite_steps,
                )
                report(f"{name}, seed {seed}, {time.process_time() - began:.0f} s", policy)


if __name__ == "__main__":
    main()
