"""A scenario made ready to run, here or in another process, a few seeds at a time."""

import io
import pickle
from functools import cache, lru_cache
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from enfilade._simulation import Outcomes, Scenario, Simulation
from enfilade._state import State
from enfilade._world.world import World

# A chunk takes a second or so at most, which is all that a lost worker or Ctrl-C can cost.
UNIT_TICKS_PER_CHUNK = 1_000_000


class Snapshot(Scenario[Simulation]):
    """A scenario as it stood when it was made, with none of the caller's own code in it."""

    def __init__(self, scenario: object) -> None:
        if not isinstance(scenario, Scenario):
            raise TypeError(
                f"make_scenario must return a Battle or a Dogfight, not {scenario!r:.80}"
            )
        self._state = scenario._unstarted()

    def _unstarted(self) -> State:
        return self._state

    @property
    def teams(self) -> tuple[str, ...]:
        return self._state.setup.teams

    @property
    def most_runs_per_chunk(self) -> int:
        unit_ticks = len(self._state.setup.names) * int(self._state["match.tick_limit"][0])
        return max(1, UNIT_TICKS_PER_CHUNK // max(1, unit_ticks))

    def packed(self) -> bytes:
        file = io.BytesIO()
        _Packer(file).dump(self)
        return file.getvalue()


class _Packer(pickle.Pickler):
    """Pickles each world separately, so that a worker can reuse one that it has built already."""

    def persistent_id(self, item: object) -> bytes | None:
        return pickle.dumps(item) if isinstance(item, World) else None


# A world keeps its path maps, which can cost more to build than a chunk does to run.
_load_world = lru_cache(maxsize=4)(pickle.loads)


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, world: bytes) -> object:
        return _load_world(world)


@cache
def own_version() -> str:
    return version("enfilade")


def run_packed(sender: str, packed: bytes, seeds: NDArray[np.uint64], workers: int) -> Outcomes:
    """`sender` is the caller's version. Another version would give other fights for the seeds."""
    if sender != own_version():
        raise RuntimeError(
            f"a worker has enfilade {own_version()}, but the sweep runs {sender}; install the same"
        )
    snapshot: Snapshot = _Unpacker(io.BytesIO(packed)).load()
    return snapshot.run_many(seeds, workers)
