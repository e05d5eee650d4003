"""Gymnasium's single and vector environments. A team is one agent, with a row for each tank."""

import operator
from collections.abc import Sequence
from math import inf
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle, seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from enfilade._settings import read_whole
from enfilade.rl._arena import RESET, STEP, TRUNCATE, Arena, Step
from enfilade.rl._interfaces.for_gymnasium_spaces import action_space, observation_space
from enfilade.rl._picture import draw_fight, read_render_mode
from enfilade.rl._tasks import Task

Info = dict[str, Any]
METADATA: Info = {"render_modes": ["rgb_array"], "render_fps": 5}


def open_arena(task: Task, num_envs: int, options: Info) -> Arena:
    arena = Arena(task, num_envs, **options)
    if arena._actions == "built-in":
        raise ValueError(
            "actions must be 'tactical', 'waypoints' or 'raw'; 'built-in' needs an Arena"
        )
    return arena


def make_generator(seed: Any) -> np.random.Generator:
    generator: np.random.Generator = seeding.np_random(operator.index(seed))[0]
    return generator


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
        # A wrapper such as TimeLimit ends an episode without telling, so each reset finishes one.
        commands = TRUNCATE | RESET if self.arena._is_ready else RESET
        return self._observe(self.arena._reset_from([self.np_random], np.ones(1, bool), commands))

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
        self._generators = [make_generator(self.np_random_seed + i) for i in range(self.num_envs)]
        self.single_observation_space = observation_space(self.arena, self._rows)
        self.single_action_space = action_space(self.arena, self._rows)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _share_generator(self, generator: np.random.Generator) -> None:
        """Every fight draws its episodes from an assigned `np_random`."""
        VectorEnv.np_random.fset(self, generator)
        self._generators = [generator] * self.num_envs

    np_random = VectorEnv.np_random.setter(_share_generator)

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
            first = operator.index(seeds)
            super().reset(seed=first)
            seeds = range(first, first + self.num_envs)
        if len(seeds) != self.num_envs:
            raise ValueError(f"seed lists {len(seeds)}, but there are {self.num_envs} fights")
        self._generators = [
            make_generator(own) if is_chosen and own is not None else kept
            for own, is_chosen, kept in zip(seeds, chosen, self._generators, strict=True)
        ]
        step = self.arena._reset_from(self._generators, chosen)
        self._lengths[chosen] = 0
        return self._batch(step.observation), self._marked(_infos(step, self._rows), chosen)

    def _final_infos(self, step: Step, ended: NDArray[np.bool_]) -> Info:
        observations, last = np.full(self.num_envs, None, object), self._batch(step.observation)
        for env in np.flatnonzero(ended):
            observations[env] = last[env].copy()
        infos = {name: value.copy() for name, value in _infos(step, self._rows).items()}
        infos["action_mask"][~ended] = False
        finals = {"final_obs": observations, "final_info": self._marked(infos, ended)}
        return self._marked(finals, ended)

    def step(self, actions: ArrayLike) -> Any:
        was_over = self.arena._is_over
        if self.autoreset_mode == AutoresetMode.DISABLED and was_over.any():
            raise gymnasium.error.ResetNeeded(
                f"fight {was_over.argmax()} is over; call reset with options={{'reset_mask': ...}}"
            )
        given = shaped_actions(self.arena, actions, self.action_space.shape)
        lengths = np.where(was_over, 0, self._lengths + 1)
        commands = np.where(was_over, RESET, STEP | (lengths >= self._max_steps) * TRUNCATE)
        self.arena._draw_seeds(self._generators, was_over)
        step = self.arena._step(given, commands)
        self._lengths, finals = lengths, {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self.arena._is_over.any():
            ended = self.arena._is_over.copy()
            finals = self._final_infos(step, ended)
            self.arena._restart_from(self._generators, ended, step)
            step.won[ended] = self._lengths[ended] = 0
        infos = self._marked(_infos(step, self._rows), np.ones(self.num_envs, bool)) | finals
        rewards = step.reward[:, 0].astype(np.float64)
        return self._batch(step.observation), rewards, step.terminated, step.truncated, infos

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        envs = range(self.num_envs)
        return tuple(draw_fight(self.arena, env) for env in envs) if self.render_mode else None
