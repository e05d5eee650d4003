"""Gymnasium's single and vector environments. A team is one agent, with a row for each tank."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from enfilade._settings import read_whole
from enfilade.rl._arena import MOVES, RESET, RESET_IF_OVER, STEP, Arena, Step
from enfilade.rl._picture import draw_fight, read_render_mode
from enfilade.rl._tasks import Task

Info = dict[str, Any]
METADATA: Info = {"render_modes": ["rgb_array"], "render_fps": 5}


def open_arena(task: Task, num_envs: int, options: Info) -> Arena:
    """Until it is given a seed it is random, as these libraries expect."""
    arena = Arena(task, num_envs, **options)
    if arena._actions == "built-in":
        raise ValueError("actions must be 'tactical' or 'raw' here; only an Arena takes 'built-in'")
    arena._seed(secrets.randbits(64), range(num_envs))
    return arena


def observation_space(arena: Arena, rows: tuple[int, ...] = ()) -> Any:
    return spaces.Box(-1, 1, (*rows, arena._size), np.float32)


def action_space(arena: Arena, rows: tuple[int, ...] = ()) -> Any:
    if arena._actions == "raw":
        return spaces.Box(-1, 1, (*rows, arena._action_shape[-1]), np.float32)
    return spaces.MultiDiscrete(np.tile([MOVES, 1 + arena._enemies], (*rows, 1)))


def shaped_actions(arena: Arena, actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.asarray(actions)
    if array.shape != shape:
        raise ValueError(f"actions must have shape {shape}, not {array.shape}")
    return array.reshape(arena._action_shape)


def _open_for_one_team(task: Task, num_envs: int, options: Info) -> tuple[Arena, tuple[int, ...]]:
    """Also returns the shape of a team, which for a lone tank has no axis."""
    arena = open_arena(task, num_envs, options)
    if arena._is_self_play:
        raise ValueError("Gymnasium has one reward; for self-play, use parallel_env or sb3_env")
    return arena, (len(arena.agents),) if len(arena.agents) > 1 else ()


def _infos(step: Step, rows: tuple[int, ...]) -> Info:
    masks = step.action_mask.reshape(len(step.action_mask), *rows, -1)
    return {"action_mask": masks, "is_success": step.won[:, 0]}


class ArenaEnv(gymnasium.Env, EzPickle):
    """One fight."""

    metadata = METADATA

    def __init__(self, task: Task, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, task, render_mode, **options)
        self.render_mode = read_render_mode(render_mode)
        self.arena, self._rows = _open_for_one_team(task, 1, options)
        self.observation_space = observation_space(self.arena, self._rows)
        self.action_space = action_space(self.arena, self._rows)

    def _observe(self, step: Step) -> tuple[NDArray[Any], Info]:
        info = {name: value[0] for name, value in _infos(step, self._rows).items()}
        info["is_success"] = bool(info["is_success"])
        return step.observation.reshape(*self._rows, -1), info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> Any:
        super().reset(seed=seed)
        return self._observe(self.arena.reset(seed))

    def step(self, action: ArrayLike) -> Any:
        if self.arena._is_over[0]:
            raise gymnasium.error.ResetNeeded("the episode is over; call reset")
        step = self.arena._step(shaped_actions(self.arena, action, self.action_space.shape), STEP)
        observation, info = self._observe(step)
        ending = bool(step.terminated[0]), bool(step.truncated[0])
        return observation, float(step.reward[0, 0]), *ending, info

    def render(self) -> NDArray[np.uint8] | None:
        return draw_fight(self.arena, 0) if self.render_mode else None


class ArenaVectorEnv(VectorEnv, EzPickle):
    """Many fights, which give what a ``SyncVectorEnv`` of `ArenaEnv` would."""

    def __init__(
        self,
        task: Task,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: Any = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        arguments = task, num_envs, render_mode, autoreset_mode, max_episode_steps
        EzPickle.__init__(self, *arguments, **options)
        self.render_mode = read_render_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self._max_steps = inf
        if max_episode_steps not in (None, -1):  # Gymnasium takes either for no limit.
            self._max_steps = read_whole(max_episode_steps, "max_episode_steps", 1, inf, "above 0")
        self.arena, self._rows = _open_for_one_team(task, num_envs, options)
        self.num_envs = self.arena.num_envs
        self._lengths = np.zeros(self.num_envs, int)
        self.single_observation_space = observation_space(self.arena, self._rows)
        self.single_action_space = action_space(self.arena, self._rows)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _batch(self, observations: NDArray[Any]) -> NDArray[Any]:
        return observations.reshape(self.num_envs, *self._rows, -1)

    @staticmethod
    def _marked(infos: Info, present: NDArray[np.bool_]) -> Info:
        return infos | {f"_{name}": present.copy() for name in infos}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> Any:
        chosen = self.arena._read_mask((options or {}).get("reset_mask"), "reset_mask")
        seeds: Any = seed
        if seed is None:
            seeds = [None] * self.num_envs
        elif not np.iterable(seed):
            super().reset(seed=int(seeds))
            seeds = range(seeds, seeds + self.num_envs)
        if len(seeds) != self.num_envs:
            raise ValueError(f"seed lists {len(seeds)}, but there are {self.num_envs} fights")
        step = self.arena._reset_each(seeds, chosen)
        self._lengths[chosen] = 0
        return self._batch(step.observation), self._marked(_infos(step, self._rows), chosen)

    def _restart(self, step: Step, chosen: NDArray[np.bool_]) -> Step:
        """As if the arena had ended these episodes in that step."""
        step.final_observation[chosen] = step.observation[chosen]
        fresh = self.arena.reset(None, chosen)
        return replace(step, observation=fresh.observation, action_mask=fresh.action_mask)

    def step(self, actions: ArrayLike) -> Any:
        is_over = self.arena._is_over | (self._lengths >= self._max_steps)
        mode = self.autoreset_mode
        if mode == AutoresetMode.DISABLED and is_over.any():
            raise gymnasium.error.ResetNeeded(
                f"fight {is_over.argmax()} is over; call reset with options={{'reset_mask': ...}}"
            )
        is_same_step = mode == AutoresetMode.SAME_STEP
        commands = STEP | RESET_IF_OVER if is_same_step else np.where(is_over, RESET, STEP)
        given = shaped_actions(self.arena, actions, self.action_space.shape)
        step = self.arena._step(given, commands)
        self._lengths = np.where(is_over, 0, self._lengths + 1)
        truncated = step.truncated | (self._lengths >= self._max_steps)
        if is_same_step and (cut_short := truncated & ~step.truncated & ~step.terminated).any():
            step = self._restart(step, cut_short)
        infos = self._marked(_infos(step, self._rows), np.ones(self.num_envs, bool))
        if is_same_step and (ended := step.terminated | truncated).any():
            self._lengths[ended] = 0
            finals, last = np.full(self.num_envs, None, object), self._batch(step.final_observation)
            for env in np.flatnonzero(ended):
                finals[env] = last[env].copy()
            final_info = self._marked({"is_success": infos["is_success"]}, ended)
            infos |= self._marked({"final_obs": finals, "final_info": final_info}, ended)
            infos["is_success"] = np.zeros(self.num_envs, bool)
        rewards = step.reward[:, 0].astype(np.float64)
        return self._batch(step.observation), rewards, step.terminated, truncated, infos

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        envs = range(self.num_envs)
        return tuple(draw_fight(self.arena, env) for env in envs) if self.render_mode else None
