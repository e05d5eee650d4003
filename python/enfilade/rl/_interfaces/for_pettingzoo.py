"""PettingZoo's parallel environment."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from enfilade.rl._arena import STEP, Step
from enfilade.rl._interfaces.for_gymnasium import METADATA, Info, make_generator, open_arena
from enfilade.rl._interfaces.for_gymnasium_spaces import action_space, observation_space
from enfilade.rl._picture import draw_fight, read_render_mode
from enfilade.rl._tasks import Task


class ArenaParallelEnv(ParallelEnv, EzPickle):
    """One fight. A move and a target are a single integer, as most libraries' masks need."""

    metadata = METADATA | {"name": "enfilade_v0", "is_parallelizable": True}

    def __init__(self, task: Task, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, task, render_mode, **options)
        self.render_mode = read_render_mode(render_mode)
        self.arena = open_arena(task, 1, options)
        self.arena._seed(secrets.randbits(64), [0])  # Random until it is given a seed.
        self._is_raw = self.arena._actions == "raw"
        self._choices = self.arena._moves * (1 + self.arena._enemies)
        self.possible_agents = [name.replace(" ", "_") for name in self.arena.agents]
        self.agents: list[str] = []
        self.observation_spaces = {name: self._make_space() for name in self.possible_agents}
        self.action_spaces = {
            name: action_space(self.arena) if self._is_raw else spaces.Discrete(self._choices)
            for name in self.possible_agents
        }
        self.state_space = spaces.Box(-1, 1, (self.arena._state_size,), np.float32)

    def _make_space(self) -> Any:
        seen = observation_space(self.arena)
        mask = spaces.Box(0, 1, (self._choices,), np.int8)
        return seen if self._is_raw else spaces.Dict(observation=seen, action_mask=mask)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _by_agent(self, values: Any) -> Info:
        return dict(zip(self.possible_agents, values, strict=True))

    def _observe(self, step: Step) -> tuple[Info, Info]:
        observations: Any = step.observation[0]
        facts = zip(step.alive[0].tolist(), step.won[0].tolist(), strict=True)
        infos: list[Info] = [{"alive": alive, "is_success": won} for alive, won in facts]
        if not self._is_raw:
            moves, targets = np.split(step.action_mask[0], [self.arena._moves], axis=1)
            masks = (targets[:, :, None] & moves[:, None, :]).reshape(-1, self._choices)
            observations = [
                {"observation": seen, "action_mask": mask}
                for seen, mask in zip(observations, masks.astype(np.int8), strict=True)
            ]
            for info, observation in zip(infos, observations, strict=True):
                info["action_mask"] = observation["action_mask"].copy()
        return self._by_agent(observations), self._by_agent(infos)

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[Info, Info]:
        if seed is not None and seed >= 2**64:  # Gymnasium's own seeds have 128 bits.
            seed = make_generator(seed).bit_generator.random_raw()
        step = self.arena.reset(seed)
        self.agents = self.possible_agents.copy()
        return self._observe(step)

    def _read(self, actions: Info) -> NDArray[Any]:
        if not self.agents:
            raise RuntimeError("no episode is in progress; call reset")
        if set(actions) != set(self.agents):
            raise ValueError(f"actions must be given for {self.agents}, not for {list(actions)}")
        given = np.array([actions[name] for name in self.agents])
        if self._is_raw:
            return given[None]
        are_integers = given.ndim == 1 and given.dtype.kind in "iu"
        if not are_integers or not ((given >= 0) & (given < self._choices)).all():
            raise ValueError(
                f"actions must be integers from 0 to {self._choices - 1}, not {actions!r:.200}"
            )
        return np.stack(np.divmod(given, self.arena._moves)[::-1], axis=-1)[None]

    def step(self, actions: Info) -> tuple[Info, Info, Info, Info, Info]:
        step = self.arena._step(self._read(actions), STEP)
        observations, infos = self._observe(step)
        terminations = dict.fromkeys(self.agents, bool(step.terminated[0]))
        truncations = dict.fromkeys(self.agents, bool(step.truncated[0]))
        if step.terminated[0] or step.truncated[0]:
            self.agents = []
        rewards = self._by_agent(step.reward[0].tolist())
        return observations, rewards, terminations, truncations, infos

    def state(self) -> NDArray[np.float32]:
        return self.arena.state().ravel()

    def render(self) -> NDArray[np.uint8] | None:
        return draw_fight(self.arena, 0) if self.render_mode else None
