"""Many fights, stepped in one call."""

import operator
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from math import ceil
from types import MappingProxyType
from typing import Any, ClassVar, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._battle.platoon import read_skill
from enfilade._battle.recording import BattleRecorder
from enfilade._battle.settings import Skill
from enfilade._battle.simulation import BattleSimulation
from enfilade._replay.replay import Replay
from enfilade._results import Bools, Ints, Result
from enfilade._settings import read_whole
from enfilade._simulation import read_seed
from enfilade._state import State
from enfilade.rl._tasks import Task, prepare_maps

Singles: TypeAlias = NDArray[np.float32]
Generators: TypeAlias = Sequence[np.random.Generator]  # One for each fight.

# These follow csrc/arena.
TICKS_PER_STEP = 6
STEP, TRUNCATE, RESET_IF_OVER, RESET = 1, 2, 4, 8
_ACTION_SIZES = {"tactical": 2, "waypoints": 2, "raw": 5, "built-in": 0}

# For the shares of team health that are destroyed and lost, and for a win.
_REWARDS = {"dense": (1.0, -0.5, 1.0), "sparse": (0.0, 0.0, 1.0)}
_MAX_ENVS = 2**20
_ALL = slice(None)


@dataclass(frozen=True, slots=True, eq=False)
class Step(Result):
    """What `Arena.reset` and `Arena.step` return. Later calls leave its arrays alone.

    Where a step has ended an episode, `observation`, `action_mask` and `alive` are the next one's.

    Attributes
    ----------
    observation : float32, shape (envs, agents, features)
        From -1 to 1, and all zero for a dead tank. `Arena.features` names its parts.
    action_mask : bool, shape (envs, agents, moves + 1 + enemies)
        The nine moves, or ten for "waypoints", and then the targets.
    reward : float32, shape (envs, agents)
        A team's agents all get the same, dead or alive.
    alive : bool, shape (envs, agents)
    terminated : bool, shape (envs,)
        The fight was decided in this step, or the agents are dead and their shells have landed.
    truncated : bool, shape (envs,)
        It reached its time limit instead.
    won : bool, shape (envs, agents)
        The agent's team won in this step.
    final_observation : float32, shape (envs, agents, features)
        The last observation of an episode that ended in this step, and zero elsewhere.
    final_state : float32, shape (envs, state features)
        Likewise, for `Arena.state`.
    """

    _test: ClassVar[str] = "terminated"

    observation: Singles
    action_mask: Bools
    reward: Singles
    alive: Bools
    terminated: Bools
    truncated: Bools
    won: Bools
    final_observation: Singles
    final_state: Singles


def _read_choice(value: object, name: str, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r:.80}")
    return value.strip().lower()


def _read_opponents(opponent: object) -> tuple[Skill, ...]:
    listed = opponent if isinstance(opponent, list | tuple) else [opponent]
    try:
        skills = tuple(map(read_skill, listed))
    except ValueError as error:
        raise ValueError(f"opponent must be 'self', None, or one or more skills: {error}") from None
    if not skills:
        raise ValueError("opponent must list at least one skill")
    return skills


class _EpisodeRecorder(BattleRecorder):
    """A recorder that is given its frames, since the arena runs the ticks."""

    def begin(self, state: State) -> bytearray:
        assert state.setup.world is not None
        self.note_change(state.setup.world, np.arange(len(state.setup.names)))
        self._catch_up(state)
        return self._stretches[-1][1]


class Arena:
    """Many fights of one task, stepped together by 0.2 s. Finished fights restart by themselves.

    The agents are the tanks of the first team. docs/guides/learning.md describes the tasks, the
    observations and the actions.

    Parameters
    ----------
    task : str, Battle or callable
        "duel", "3v3", "5v5", "8v8", "5v6" or "village"; a battle of at most 64 tanks; or a function
        that makes one from a map's seed, always with the same platoons and tanks.
    num_envs : int
    opponent : str, Skill, a list of them, "self" or None
        Each episode draws one from a list. With "self", every tank is an agent. By default the
        opponents keep the battle's own skills, and in a named task they are veterans.
    skill : str, Skill or None
        Of the agents' own gunners, with the same default.
    actions : {"tactical", "waypoints", "raw", "built-in"}
        "waypoints" is as "tactical", but the driver goes by road, and a tenth move leads to the
        goal. With "built-in" the crews play the agents' tanks too, as a baseline.
    maps : iterable of int
        The seeds of the maps that episodes are drawn from: at most 250,000. "village" and a battle
        have one map.
    workers : int
        Threads, or -1 for all cores. Results do not depend on it.
    reward : {"dense", "sparse"}
        A win gives 1. "dense" adds damage dealt less half of that taken, as shares of team health.
    time_limit : float, optional
        In seconds, in place of the task's own.

    Examples
    --------
    >>> from enfilade import rl
    >>> arena = rl.Arena("3v3", 4, maps=range(8))
    >>> step = arena.reset(seed=0)
    >>> step = arena.step(np.zeros((4, 3, 2), int))
    >>> print(step.observation.shape, step.observation[..., arena.features["rays"]].shape)
    (4, 3, 90) (4, 3, 8)
    """

    def __init__(
        self,
        task: Task,
        num_envs: int,
        *,
        opponent: str | Skill | Sequence[str | Skill] | None = None,
        skill: str | Skill | None = None,
        actions: str = "tactical",
        maps: Iterable[int] = range(512),
        workers: int = 1,
        reward: str = "dense",
        time_limit: float | None = None,
    ) -> None:
        self._count = read_whole(num_envs, "num_envs", 1, _MAX_ENVS, "from 1 to 1,048,576")
        self._actions = _read_choice(actions, "actions", _ACTION_SIZES)
        self._moves = 10 if self._actions == "waypoints" else 9
        self._workers = _core.count_threads(workers)
        self._is_self_play = isinstance(opponent, str) and opponent.strip().lower() == "self"
        ticks = 0 if time_limit is None else _core.tick_limit(time_limit)  # 0 keeps each map's.
        settings = (
            ticks,
            self._is_self_play,
            list(_ACTION_SIZES).index(self._actions),
            None if skill is None else read_skill(skill),
            () if self._is_self_play or opponent is None else _read_opponents(opponent),
            _REWARDS[_read_choice(reward, "reward", _REWARDS)],
        )
        self._maps = prepare_maps(task, maps)
        battles = tuple(state.native for state in self._maps)
        self._native = _core.create_arena(battles, self._count, isinstance(task, str), *settings)
        self._rows = np.arange(self._count, dtype=float)

        parts, tanks, self._enemies, self._state_size = _core.describe_arena(self._native)
        self._size, self._features = 0, {}
        for name, size in parts:
            self._features[name] = slice(self._size, self._size + size)
            self._size += size
        self._agents = tuple(self._maps[0].setup.names[i] for i in np.frombuffer(tanks, np.int32))
        self._action_shape = self._count, len(self._agents), _ACTION_SIZES[self._actions]
        # Comparing with a whole array is several times quicker than broadcasting one pair.
        highest = self._moves - 1, self._enemies
        self._highest = np.full((*self._action_shape[:2], 2), highest, np.uint64)

        # Replays run an episode again. The latest finished one began at most two episodes ago.
        ticks = ticks or max(int(state["match.tick_limit"][0]) for state in self._maps)
        self._history: deque[NDArray[Any]] = deque(maxlen=2 * ceil(ticks / TICKS_PER_STEP) + 2)
        self._steps = 0
        self._is_ready = False
        self._is_over = np.zeros(self._count, bool)
        self._lock = threading.Lock()
        self._seed(0, range(self._count))

    @property
    def num_envs(self) -> int:
        """How many fights it runs."""
        return self._count

    @property
    def agents(self) -> tuple[str, ...]:
        """The name of each agent's tank, as a replay shows it."""
        return self._agents

    @property
    def features(self) -> MappingProxyType[str, slice]:
        """The parts of an observation's last axis, by name."""
        return MappingProxyType(self._features)

    def __repr__(self) -> str:
        return f"<Arena: {self._count} fights of {len(self._agents)} agents, {self._actions}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "an Arena cannot be copied or pickled; make another with the same arguments and seed"
        )

    @contextmanager
    def _alone(self, *, must_be_ready: bool = True) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise RuntimeError("this arena is in the middle of a call; give each thread its own")
        try:
            if must_be_ready and not self._is_ready:
                raise RuntimeError(
                    "reset the whole arena first; it is new, or a call was cut short"
                )
            yield
        finally:
            self._lock.release()

    def _seed(self, seed: int, envs: Iterable[int]) -> None:
        for env in envs:
            _core.seed_fight(self._native, env, seed, env)

    def _run(
        self, commands: ArrayLike, actions: NDArray[Any] | None = None, rows: Ints | slice = _ALL
    ) -> Step:
        """Only `rows` of the result are written."""
        count, agents, _ = self._action_shape
        arrays = (
            np.empty((count, agents, self._size), np.float32),
            np.empty((count, agents, self._moves + 1 + self._enemies), bool),
            np.empty((count, agents), np.float32),
            np.empty((count, agents), bool),
            np.empty(count, bool),
            np.empty(count, bool),
            np.empty((count, agents), bool),
            np.empty((count, agents, self._size), np.float32),
            np.empty((count, self._state_size), np.float32),
        )
        self._is_ready = False
        if actions is not None:
            self._history.append(actions)
            self._steps += 1
        each = np.full(count, commands, np.uint8)
        given = np.asarray(() if actions is None else actions, np.float32)
        _core.bind_arena(self._native, self._steps, (each, given, *arrays))
        self._is_over[rows] = _core.run_fights(self._native, self._rows[rows], self._workers)
        self._is_ready = True
        fields: Any = arrays
        return Step(*fields)

    def _read_mask(self, mask: ArrayLike | None, name: str = "mask") -> Bools:
        chosen = np.ones(self._count, bool) if mask is None else _core.as_array(mask)
        if chosen.dtype != bool or chosen.shape != (self._count,):
            raise ValueError(
                f"{name} must have a boolean for each of the {self._count} fights, not {mask!r:.80}"
            )
        return chosen

    def _read_actions(self, actions: ArrayLike | None) -> NDArray[Any]:
        """A dense copy, which the caller cannot change."""
        shape = self._action_shape
        if self._actions == "built-in":
            if actions is not None:
                raise ValueError("the built-in crews take no actions; call step()")
            return np.empty(shape, np.int8)
        array, is_raw = _core.as_array(actions), self._actions == "raw"
        if array.shape != shape or array.dtype.kind not in ("iufb" if is_raw else "iu"):
            raise ValueError(
                f"{self._actions} actions must be {'numbers' if is_raw else 'integers'} of shape "
                f"{shape}, not {array.dtype} of shape {array.shape}"
            )
        # A negative integer becomes a huge unsigned one.
        fits = (array >= -1) & (array <= 1) if is_raw else array.astype(np.uint64) <= self._highest
        if np.count_nonzero(fits) < fits.size:
            rule = "a move must be from 0 to {}, and a target from 0 to {}".format(
                *self._highest[0, 0]
            )
            rule = "raw actions must be from -1 to 1" if is_raw else rule
            env, agent, _ = np.argwhere(~fits)[0]
            raise ValueError(f"{rule}, but agent {agent} of fight {env} has {array[env, agent]}")
        return array.astype(np.float32 if is_raw else np.int8, order="C")

    def reset(self, seed: int | None = None, mask: ArrayLike | None = None) -> Step:
        """Begin new episodes.

        Parameters
        ----------
        seed : int, optional
            A fight's episodes follow from this and its index alone. Without it, each fight goes on
            to its next episode. A new arena has the seed 0.
        mask : array_like of bool, shape (envs,), optional
            Which fights to reset. The rest are only observed.
        """
        chosen = self._read_mask(mask)
        with self._alone(must_be_ready=not chosen.all()):
            if seed is not None:
                self._seed(read_seed(seed), np.flatnonzero(chosen).tolist())
            return self._run(chosen * RESET)

    def _draw_seeds(self, generators: Generators, chosen: Bools) -> None:
        """In Gymnasium, each episode follows from one of NumPy's generators."""
        for env in chosen.nonzero()[0].tolist():
            _core.seed_fight(self._native, env, generators[env].bit_generator.random_raw(), 0)

    def _reset_from(self, generators: Generators, chosen: Bools, commands: int = RESET) -> Step:
        with self._alone(must_be_ready=not chosen.all()):
            self._draw_seeds(generators, chosen)
            return self._run(chosen * commands)

    def _restart_from(self, generators: Generators, chosen: Bools, step: Step) -> None:
        """Resets some fights, and puts their first observations and masks into `step`."""
        with self._alone():
            self._draw_seeds(generators, chosen)
            rows = chosen.nonzero()[0]
            fresh = self._run(RESET, rows=rows)
            step.observation[rows] = fresh.observation[rows]
            step.action_mask[rows] = fresh.action_mask[rows]

    def step(self, actions: ArrayLike | None = None) -> Step:
        """Advance every fight by 0.2 s, and restart those that end.

        Parameters
        ----------
        actions : array_like, shape (envs, agents, 2) or (envs, agents, 5)
            Tactical or waypoints: integers for a move and a target. A masked move stops, and a
            masked target leaves the choice to the gunner. Raw: throttle, steer, turret, fire and
            aim high, each from -1 to 1. An action out of range is an error, and no fight moves.
        """
        return self._step(actions, STEP | RESET_IF_OVER)

    def _step(self, actions: ArrayLike | None, commands: ArrayLike) -> Step:
        checked = self._read_actions(actions)
        with self._alone():
            return self._run(commands, checked)

    def state(self) -> Singles:
        """The whole truth of each fight, for a centralised critic: shape (envs, state features)."""
        with self._alone():
            return _core.arena_state(self._native)

    def replay(self, env: int = 0, *, finished: bool = True) -> Replay:
        """One fight's latest finished episode, or with ``finished=False`` its present one so far.

        The episode is run again from its actions, so nothing has to be switched on beforehand.
        """
        with self._alone():
            if not 0 <= (env := operator.index(env)) < self._count:
                raise IndexError(f"env must be from 0 to {self._count - 1}, not {env}")
            key, index, first, steps = _core.find_episode(self._native, env, finished)
            first -= self._steps - len(self._history)
            if finished and (steps == 0 or first < 0):
                raise ValueError(
                    f"fight {env} has not finished an episode lately; step on, or pass "
                    "finished=False for the one in progress"
                )
            state = self._maps[index].copy()
            recorder = _EpisodeRecorder(_core.begin_episode(state.native, self._native, key))
            frames = recorder.begin(state)
            for actions in islice(self._history, first, first + steps):
                own = actions[env].astype(np.float32)
                frames += _core.step_episode(state.native, self._native, own)
            return recorder.replay(state)

    def _snapshot(self, env: int) -> BattleSimulation:
        with self._alone():
            first = self._maps[_core.find_episode(self._native, env, False)[1]]
            return BattleSimulation(
                State(first.setup, _core.copy_episode(first.native, self._native, env))
            )
