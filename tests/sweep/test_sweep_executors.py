import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

import dask
import pytest
from distributed import Client, Event, LocalCluster, futures_of
from tests.sweep.skirmishes import duel, one_by_one, raid, results_of

import enfilade as ef
from enfilade import _core
from enfilade._sweep import chunks, running
from enfilade._sweep.cluster import ClusterExecutor

PARAMETERS = {"count": [1, 2, 3], "skill": ["ace", ef.Skill(lead=0.3)]}
SEEDS = range(25)


@pytest.fixture(scope="module")
def local():
    return ef.sweep(duel, PARAMETERS, seeds=SEEDS).table.tolist()


class Scripted(Executor):
    """Runs each chunk at once, but for those whose future `script(number, future)` takes over."""

    def __init__(self, script):
        self.script, self.futures = script, []

    def submit(self, function, /, *arguments):
        future = Future()
        if not self.script(len(self.futures), future):
            future.set_result(function(*arguments))
        self.futures.append(future)
        return future


def assert_every_run_is_accounted_for(result, local):
    lacking = {
        (seed, result.combinations.index(entry.parameters))
        for entry in result.unfinished
        for seed in entry.seeds.tolist()
    }
    assert 0 < len(lacking) < len(local)
    assert result.table.tolist() == [row for row in local if (row[2], row[-1]) not in lacking]


@pytest.mark.parametrize("workers", [3, -1])
def test_threads_give_the_same_table(workers, local):
    assert ef.sweep(duel, PARAMETERS, seeds=SEEDS, workers=workers).table.tolist() == local


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="there is no CPU affinity here")
def test_all_cores_means_those_that_the_process_may_use():
    names, earlier = set(), set(threading.enumerate())  # An interrupted sweep's may linger.

    def noting_threads(count):
        names.update(thread.name for thread in set(threading.enumerate()) - earlier)
        return duel(count)

    def on_one_core():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # For this thread alone.
        ef.sweep(noting_threads, {"count": [1, 2, 3]}, seeds=SEEDS, workers=-1)
        return _core.count_threads(-1)  # Batches and arenas count in the same way.

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(on_one_core).result() == 1
    assert _core.count_threads(-1) == min(len(os.sched_getaffinity(0)), 256)
    assert {name for name in names if name.startswith("enfilade-sweep")} == {"enfilade-sweep_0"}


def test_a_worker_with_another_version_is_refused(monkeypatch):
    monkeypatch.setattr(chunks, "own_version", lambda: "0.0.1")
    with ThreadPoolExecutor(1) as pool, pytest.raises(RuntimeError, match=r"has enfilade 0\.0\.1"):
        ef.sweep(duel, PARAMETERS, seeds=[0], executor=pool)


def test_a_sweep_runs_off_the_main_thread(local):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(ef.sweep, duel, PARAMETERS, seeds=SEEDS).result().table.tolist() == local


def test_an_executor_gives_the_same_table_and_stays_open(local):
    with ThreadPoolExecutor(2) as pool:
        assert ef.sweep(duel, PARAMETERS, seeds=SEEDS, executor=pool).table.tolist() == local
        assert pool.submit(abs, -1).result() == 1


def test_processes_need_neither_the_function_nor_its_values_to_pickle():
    parameters = {"make": [lambda: duel(), lambda: raid()]}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = ef.sweep(lambda make: make(), parameters, seeds=[7, 8], executor=pool)
    assert results_of(result) == one_by_one(lambda make: make(), parameters, [7, 8])


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.unsanitized
def test_a_dask_cluster_that_loses_a_worker_midway_gives_the_same_table(client, local, monkeypatch):
    victim, survivor = sorted(client.nthreads())
    pids = client.run(os.getpid)

    def die_in_third_chunk(*arguments, **options):
        if os.getpid() != pids[victim]:
            Event("dying").wait()  # Otherwise a quick survivor could take every chunk.
        elif not Event("first").is_set():
            Event("first").set()
        elif not Event("second").is_set():
            Event("second").set()
        else:
            Event("dying").set()
            os._exit(1)
        return chunks.run_packed(*arguments, **options)

    monkeypatch.setattr(running, "run_packed", die_in_third_chunk)
    # The scheduler may ask the dead worker for a result, and by default waits 30 s for it.
    with dask.config.set({"distributed.comm.timeouts.connect": "5s"}):
        result = ef.sweep(duel, PARAMETERS, seeds=SEEDS, executor=client)
    client.wait_for_workers(2, timeout=60)  # Its nanny starts another.
    living = client.run(os.getpid).values()
    assert pids[victim] not in living
    assert pids[survivor] in living
    assert result.table.tolist() == local


@pytest.mark.unsanitized
def test_a_result_counts_though_dask_loses_its_own_copy_on_the_way(client, local, monkeypatch):
    gather, lost = client._gather, []

    async def gather_then_lose(futures, **options):
        results = await gather(futures, **options)
        for future in futures_of(futures):
            future._state.lose()  # As when its worker dies just after it has answered.
            lost.append(future.key)
        return results

    monkeypatch.setattr(client, "_gather", gather_then_lose)
    assert ef.sweep(duel, PARAMETERS, seeds=SEEDS, executor=client).table.tolist() == local
    assert lost


@pytest.mark.unsanitized
@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_dask_client_that_closes_midway_ends_the_sweep(client, monkeypatch, is_interrupted):
    own = Client(client.scheduler.address, set_as_default=False)
    fetch, fetched = ClusterExecutor._fetch, []
    first_is_in, is_waiting = asyncio.Event(), threading.Event()

    async def never_answer(task, **options):
        is_waiting.set()
        await asyncio.Event().wait()

    async def fetch_one_and_drop_one(executor, task):
        """A client that closes cuts off the fetches that have begun, and never begins the rest."""
        fetched.append(task)
        if len(fetched) == 1:
            await fetch(executor, task)
            monkeypatch.setattr(own, "gather", never_answer)
            first_is_in.set()
        elif len(fetched) == 2:
            await first_is_in.wait()
            await fetch(executor, task)

    def closing(count):
        if count == 4:
            assert is_waiting.wait(60)
            own.close()
            if is_interrupted:
                raise KeyboardInterrupt
        return duel(count)

    monkeypatch.setattr(ClusterExecutor, "_fetch", fetch_one_and_drop_one)
    with pytest.warns(RuntimeWarning, match="1 of 4 runs finished"):
        result = ef.sweep(closing, {"count": [1, 2, 3, 4]}, seeds=[0], executor=own)
    assert result.table["count"].tolist() == [1]
    cut_off, dropped, _ = (str(entry.error) for entry in result.unfinished)
    assert cut_off == "the Dask client was closed"
    assert is_interrupted or dropped == cut_off


@pytest.mark.unsanitized
def test_an_error_on_a_dask_worker_reaches_the_caller(client, monkeypatch):
    monkeypatch.setattr(running, "own_version", lambda: "0.0.1")
    with pytest.raises(RuntimeError, match=r"the sweep runs 0\.0\.1"):
        ef.sweep(duel, PARAMETERS, seeds=[0], executor=client)


@pytest.mark.unsanitized
def test_ctrl_c_cancels_on_dask_in_one_message_and_leaves_the_client_open(client, monkeypatch):
    def impatient(count):
        if count == 2:
            raise KeyboardInterrupt
        return duel(count)

    def held_back(*arguments, **options):
        Event("released").wait()  # Otherwise quick workers could leave nothing to cancel.
        return chunks.run_packed(*arguments, **options)

    cancelled, cancel = [], client.cancel
    monkeypatch.setattr(client, "cancel", lambda many: (cancelled.append(len(many)), cancel(many)))
    monkeypatch.setattr(running, "run_packed", held_back)
    try:
        with pytest.warns(RuntimeWarning, match="was interrupted"):
            result = ef.sweep(impatient, {"count": [1, 2]}, seeds=range(20), executor=client)
    finally:
        Event("released").set()
    assert [(len(entry.seeds), entry.error) for entry in result.unfinished] == [(20, None)] * 2
    assert cancelled == [20]  # So small a sweep has a chunk for each seed.
    assert client.submit(abs, -1).result() == 1


def test_a_failed_combination_leaves_the_others_and_says_why():
    with pytest.warns(
        RuntimeWarning, match=r"4 of 6 runs(?s:.*)count=9 lacks 2 \(ValueError: count"
    ):
        result = ef.sweep(duel, {"count": [1, 9, 2]}, seeds=[3, 4])
    assert results_of(result) == one_by_one(duel, {"count": [1, 2]}, [3, 4])
    [failed] = result.unfinished
    assert (failed.parameters, failed.seeds.tolist()) == ({"count": 9}, [3, 4])
    assert failed.error.__traceback__
    assert result.win_rates("red")["runs"].tolist() == [2, 0, 2]
    assert "count=9 lacks 2" in repr(result)


def test_the_first_error_is_raised_if_nothing_ran():
    with pytest.raises(TypeError, match="must return a Battle or a Dogfight, not None") as caught:
        ef.sweep(lambda count: None, {"count": [1, 2]}, seeds=[0])
    assert "count=1" in caught.value.__notes__[0]


def test_chunks_that_an_executor_fails_or_cancels_are_reported(local):
    def script(number, future):
        if number == 2:
            future.set_exception(MemoryError())
        if number == 20:
            future.cancel()
        if number == 60:
            raise RuntimeError("shut down")
        return future.done()

    with pytest.warns(RuntimeWarning, match="(?s)MemoryError.*cancelled.*shut down"):
        result = ef.sweep(duel, PARAMETERS, seeds=SEEDS, executor=Scripted(script))
    assert_every_run_is_accounted_for(result, local)


def test_ctrl_c_keeps_what_an_executor_finished_and_cancels_the_rest(local):
    def script(number, future):
        if number == 30:
            raise KeyboardInterrupt
        return number % 3 == 0

    executor = Scripted(script)
    with pytest.warns(RuntimeWarning, match="was interrupted"):
        result = ef.sweep(duel, PARAMETERS, seeds=SEEDS, executor=executor)
    assert_every_run_is_accounted_for(result, local)
    assert [future.cancelled() for future in executor.futures] == [True, False, False] * 10
    assert all(entry.error is None for entry in result.unfinished)


def test_ctrl_c_in_a_worker_process_is_no_failure(local):
    def script(number, future):
        if number == 5:
            future.set_exception(KeyboardInterrupt())
        return future.done()

    with pytest.warns(RuntimeWarning, match="was interrupted"):
        result = ef.sweep(duel, PARAMETERS, seeds=SEEDS, executor=Scripted(script))
    assert_every_run_is_accounted_for(result, local)
    assert {entry.error for entry in result.unfinished} == {None}


@pytest.mark.parametrize("dropped", [(), (KeyboardInterrupt,)], ids=["raised", "dropped"])
def test_a_real_ctrl_c_keeps_what_the_threads_finished(dropped, local):
    def impatient(count, skill):
        if count == 3:
            with suppress(*dropped):  # As Python does, if it lands in a finalizer.
                signal.raise_signal(signal.SIGINT)
        return duel(count, skill=skill)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.warns(RuntimeWarning, match="was interrupted"):
            result = ef.sweep(impatient, PARAMETERS, seeds=SEEDS, workers=2)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, previous)
    assert result.interrupted
    assert_every_run_is_accounted_for(result, local)
    for thread in threading.enumerate():
        if thread.name.startswith("enfilade-sweep"):
            thread.join(30)
            assert not thread.is_alive()


def test_ctrl_c_before_any_run_gives_an_empty_table_with_its_columns():
    def interrupted(count):
        raise KeyboardInterrupt

    with pytest.warns(RuntimeWarning, match="0 of 2 runs"):
        result = ef.sweep(interrupted, {"count": [1, 2]}, seeds=[0])
    assert result.table["winner"].shape == result.win_rates()["wins"].shape == (0,)
    assert "count=2 lacks 1 (interrupted)" in repr(result)
