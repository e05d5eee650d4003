"""Handing out a sweep's runs, and gathering what comes back."""

import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from enfilade import _core
from enfilade._settings import at_most
from enfilade._simulation import Outcomes, Scenario, read_seeds
from enfilade._sweep.chunks import Snapshot, own_version, run_packed
from enfilade._sweep.cluster import Client, ClusterExecutor
from enfilade._sweep.grid import Grid
from enfilade._sweep.results import Sweep, Tally

MAX_RUNS = 10_000_000
MIN_CHUNKS = 64  # So that a small sweep is still shared out, and its bar moves.
# Scenarios are made as they are needed. An executor's size is unknown, so it gets plenty.
PENDING_PER_THREAD = 4
PENDING_ON_EXECUTOR = 2048
POLL_SECONDS = 0.2  # On Windows, Ctrl-C does not end a wait.

# Prepares a scenario, and gives the function that runs it on some seeds.
Runner: TypeAlias = Callable[[Snapshot], Callable[[NDArray[np.uint64]], Outcomes]]


class _Dispatcher:
    """Ctrl-C may come between any two lines, so a chunk stays pending until it is in the tally."""

    def __init__(
        self, executor: Executor, most_pending: int, tally: Tally, advance: Callable[[int], object]
    ) -> None:
        self._executor = executor
        self._most_pending = most_pending
        self._tally = tally
        self._advance = advance
        self._pending: dict[Future[Outcomes], tuple[int, int]] = {}
        self._done: SimpleQueue[Future[Outcomes]] = SimpleQueue()

    def run(self, make_scenario: Callable[..., object], runner: Runner) -> None:
        try:
            for index, combination in enumerate(self._tally.grid.combinations):
                try:
                    self._submit(index, Snapshot(make_scenario(**combination)), runner)
                except Exception as error:
                    self._tally.errors.setdefault(index, error)
            self._gather(leave=0)
        except KeyboardInterrupt:
            self._tally.interrupted = True
        finally:
            for future in [future for future in self._pending if future.done()]:
                self._record(future)
            for future in reversed(self._pending):
                future.cancel()

    def _submit(self, index: int, snapshot: Snapshot, runner: Runner) -> None:
        self._tally.teams[index] = snapshot.teams
        seeds, run = self._tally.seeds, runner(snapshot)
        size = min(snapshot.most_runs_per_chunk, max(1, self._tally.run_count // MIN_CHUNKS))
        for first in range(0, len(seeds), size):
            future = self._executor.submit(run, seeds[first : first + size])
            self._pending[future] = index, first
            future.add_done_callback(self._done.put)
            self._gather(leave=self._most_pending)

    def _gather(self, leave: int) -> None:
        while len(self._pending) > leave or not self._done.empty():
            with suppress(Empty):
                self._record(self._done.get(timeout=POLL_SECONDS))
            if self._tally.interrupted:
                raise KeyboardInterrupt
            if isinstance(self._executor, ClusterExecutor):
                self._executor.fail_if_closed()

    def _record(self, future: Future[Outcomes]) -> None:
        index, first = self._pending[future]
        if future.cancelled():
            self._tally.errors.setdefault(index, RuntimeError("the executor cancelled its runs"))
        elif isinstance(error := future.exception(), KeyboardInterrupt):
            self._tally.interrupted = True  # A terminal's Ctrl-C reaches a pool's processes too.
        elif error:
            self._tally.errors.setdefault(index, error)
        else:
            self._tally.chunks[index, first] = future.result()
            self._advance(len(future.result().seed))
        del self._pending[future]


@contextmanager
def _noting_ctrl_c(tally: Tally) -> Iterator[None]:
    """Python drops a KeyboardInterrupt that lands in a finalizer, and Dask runs many of those."""

    def note(number: int, frame: object) -> None:
        tally.interrupted = True
        raise KeyboardInterrupt

    with ExitStack() as stack:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, note))
        yield


def _read_seeds(seeds: Iterable[int], combination_count: int) -> NDArray[np.uint64]:
    if np.iterable(seeds):
        refusal = f"a sweep has at most {MAX_RUNS:,} runs: its combinations times its seeds"
        seeds = at_most(seeds, MAX_RUNS // combination_count, refusal)
    numbers = read_seeds(seeds)
    distinct, counts = np.unique(numbers, return_counts=True)
    if not len(numbers):
        raise ValueError("seeds is empty")
    if len(distinct) < len(numbers):
        raise ValueError(f"seed {distinct[counts > 1][0]} is repeated, so it would count twice")
    return numbers


def sweep(
    make_scenario: Callable[..., Scenario[Any]],
    parameters: Mapping[str, Iterable[Any]],
    *,
    seeds: Iterable[int],
    workers: int = 1,
    executor: Executor | Client | None = None,
) -> Sweep:
    """Fight every combination of some parameters once for each seed, with a progress bar.

    After Ctrl-C or a failed combination it returns what has finished, and warns of what has not.
    Only if every run fails does it raise, with the first error.

    Parameters
    ----------
    make_scenario : callable
        Takes one combination as keywords, and returns a `Battle` or a `Dogfight`. It is called
        once for each, in order and in the calling thread, so it never has to pickle.
    parameters : dict of lists
        The values, of any type, to try for each keyword. At most 100,000 combinations.
    seeds : iterable of int
        All different. Every combination gets the same ones. At most 10 million runs in all.
    workers : int
        Threads, or −1 for all cores. With an `executor`, the threads that each chunk may use.
    executor : concurrent.futures.Executor or dask.distributed.Client, optional
        Runs the fights, in chunks, with identical results. It is left open.

    Returns
    -------
    Sweep

    Examples
    --------
    >>> def duel(count):
    ...     battle = ef.Battle(ef.World())
    ...     battle.add_platoon("blue", (0, 0), count=count)
    ...     battle.add_platoon("red", (600, 0), heading=np.pi, count=2)
    ...     return battle
    >>> result = ef.sweep(duel, {"count": [1, 6]}, seeds=range(10))
    >>> print(len(result.table), result.win_rates("blue")["wins"])
    20 [ 0 10]
    """
    from tqdm.auto import tqdm

    if not callable(make_scenario):
        raise TypeError(f"make_scenario must be a function, not {make_scenario!r:.80}")
    threads, grid = _core.count_threads(workers), Grid(parameters)
    tally = Tally(grid, _read_seeds(seeds, len(grid.combinations)))
    if not isinstance(executor, Executor | Client | None):
        raise TypeError(
            f"executor must be a concurrent.futures executor or a Dask Client, not {executor!r:.80}"
        )

    with _noting_ctrl_c(tally), ExitStack() as stack:
        bar = stack.enter_context(tqdm(total=tally.run_count, unit="run", leave=False))
        if executor is None:
            pool = ThreadPoolExecutor(threads, "enfilade-sweep")
            stack.callback(lambda: pool.shutdown(wait=not tally.interrupted, cancel_futures=True))
            local = _Dispatcher(pool, PENDING_PER_THREAD * threads, tally, bar.update)
            local.run(make_scenario, lambda snapshot: snapshot.run_many)
        else:
            if isinstance(executor, Client):
                executor = stack.enter_context(ClusterExecutor(executor))
            remote = _Dispatcher(executor, PENDING_ON_EXECUTOR, tally, bar.update)
            run = partial(run_packed, own_version(), workers=workers)
            remote.run(make_scenario, lambda snapshot: partial(run, snapshot.packed()))

    if not tally.chunks and not tally.interrupted:
        first = min(tally.errors)
        tally.errors[first].add_note(
            f"Every run of the sweep failed. This is from {grid.describe(first, grid.columns)}."
        )
        raise tally.errors[first]
    result = Sweep(tally)
    if result.unfinished:
        warnings.warn(result._shortfall(), RuntimeWarning, stacklevel=2)
    return result
