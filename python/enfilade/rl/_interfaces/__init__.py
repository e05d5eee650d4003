"""The arena behind other libraries' interfaces. Each library is imported only when it is used."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from enfilade.rl._tasks import TASKS, Task


@contextmanager
def _needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs {error.name}: pip install 'enfilade[{extra}]'", name=error.name
        ) from None


def register_with_gymnasium() -> None:
    import gymnasium

    for task in TASKS:
        gymnasium.register(
            f"enfilade/{task.capitalize()}-v0",
            entry_point=f"{__name__}.for_gymnasium:ArenaEnv",
            vector_entry_point=f"{__name__}.for_gymnasium:ArenaVectorEnv",
            kwargs={"task": task},
        )


def parallel_env(task: Task, *, render_mode: str | None = None, **options: Any) -> Any:
    """One fight as a PettingZoo ``ParallelEnv``. It needs the extra ``enfilade[pettingzoo]``.

    An observation is a dict of "observation" and "action_mask". A tactical action is one integer,
    ``move + 9 * target``, and one of waypoints ``move + 10 * target``. A dead tank stays among the
    agents, and shares its team's reward.

    Parameters
    ----------
    task : str, Battle or callable
    render_mode : {None, "rgb_array"}
    **options
        As for `rl.Arena`, which the environment has as its ``arena``.
    """
    with _needing("pettingzoo"):
        from enfilade.rl._interfaces.for_pettingzoo import ArenaParallelEnv
    return ArenaParallelEnv(task, render_mode, **options)


def sb3_env(task: Task, num_envs: int, *, render_mode: str | None = None, **options: Any) -> Any:
    """Fights as a Stable-Baselines3 ``VecEnv``. It needs the extra ``enfilade[sb3]``.

    Each agent of each fight is one of its environments, so that one policy learns to drive them
    all. It reports each episode's return, length and success, so it needs no ``VecMonitor``.

    Parameters
    ----------
    task : str, Battle or callable
    num_envs : int
        The number of fights.
    render_mode : {None, "rgb_array"}
    **options
        As for `rl.Arena`, which the environment has as its ``arena``.
    """
    with _needing("sb3"):
        from enfilade.rl._interfaces.for_sb3 import ArenaVecEnv
    return ArenaVecEnv(task, num_envs, render_mode, **options)
