"""Stable-Baselines3's vector environment."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from enfilade.rl._arena import STEP, Step
from enfilade.rl._interfaces.for_gymnasium import (
    METADATA,
    Info,
    make_generator,
    open_arena,
    shaped_actions,
)
from enfilade.rl._interfaces.for_gymnasium_spaces import action_space, observation_space
from enfilade.rl._picture import draw_fight, read_render_mode
from enfilade.rl._tasks import Task


class ArenaVecEnv(VecEnv):
    """Agent `a` of fight `f` is environment ``f * agents + a``. They all share their attributes."""

    def __init__(
        self, task: Task, fights: int, render_mode: str | None = None, **options: Any
    ) -> None:
        self.render_mode = read_render_mode(render_mode)
        self.arena = open_arena(task, fights, options)
        self._team = len(self.arena.agents)
        count = self.arena.num_envs * self._team
        super().__init__(count, observation_space(self.arena), action_space(self.arena))
        self.metadata["render_fps"] = METADATA["render_fps"]
        self._returns, self._lengths = np.zeros(count), np.zeros(count, int)
        self._began = time.time()
        self._generators = [np.random.default_rng()] * self.arena.num_envs

    def _observe(self, step: Step) -> NDArray[np.float32]:
        self._masks = step.action_mask.reshape(self.num_envs, -1)
        return step.observation.reshape(self.num_envs, -1)

    def reset(self) -> NDArray[np.float32]:
        self._generators = [
            kept if seed is None else make_generator(seed)
            for kept, seed in zip(self._generators, self._seeds, strict=False)
        ]
        step = self.arena._reset_from(self._generators, np.ones(self.arena.num_envs, bool))
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        observations = self._observe(step)
        self.reset_infos = [{"action_mask": mask} for mask in self._masks.copy()]
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        shape = self.num_envs, *self.action_space.shape
        self._actions = shaped_actions(self.arena, actions, shape)

    def step_wait(self) -> Any:
        step = self.arena._step(self._actions, STEP)
        rewards = step.reward.ravel()
        dones = (step.terminated | step.truncated).repeat(self._team)
        self._returns += rewards
        self._lengths += 1
        masks = step.action_mask.reshape(self.num_envs, -1).copy()
        infos: list[Info] = [{"action_mask": mask} for mask in masks]
        ended = dones.nonzero()[0].tolist()
        for env in ended:
            fight, agent = divmod(env, self._team)
            infos[env] |= {
                "terminal_observation": step.final_observation[fight, agent].copy(),
                "TimeLimit.truncated": bool(step.truncated[fight]),
                "is_success": bool(step.won[fight, agent]),
                "episode": {
                    "r": float(self._returns[env]),
                    "l": int(self._lengths[env]),
                    "t": time.time() - self._began,
                },
            }
        if ended:
            self._returns[dones] = self._lengths[dones] = 0
            self.arena._restart_from(self._generators, self.arena._is_over.copy(), step)
        observations = self._observe(step)
        for env in ended:
            self.reset_infos[env] = {"action_mask": self._masks[env].copy()}
        return observations, rewards, dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """A row for each environment, as sb3-contrib's MaskablePPO asks."""
        return self._masks

    def close(self) -> None:
        """Does nothing, since an arena holds only memory."""

    def get_images(self) -> list[NDArray[np.uint8]]:
        """One for each fight."""
        return [draw_fight(self.arena, fight) for fight in range(self.arena.num_envs)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("these environments share their attributes, so set one for them all")
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *_: Any, indices: Any = None, **__: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"a single fight has no method {method_name!r}")
        return [self._masks[env] for env in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """Claims to be wrapped in a Monitor, whose work it does, since `evaluate_policy` checks."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]
