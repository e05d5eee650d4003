"""A Dask client as an executor. Dask need not be installed."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Client(Protocol):
    @property
    def loop(self) -> Any: ...

    def submit(self, func: Any, *args: Any, pure: bool) -> Any: ...

    def gather(self, futures: Any, *, asynchronous: bool) -> Any: ...

    def cancel(self, futures: Any) -> Any: ...


class ClusterExecutor(Executor):
    """Dask's own executor drops a result if its worker dies just after sending it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._tasks: set[object] = set()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        task = self._client.submit(fn, *args, pure=False, **kwargs)
        self._tasks.add(task)
        future.set_running_or_notify_cancel()  # Only `shutdown` cancels, in one message for all.
        self._client.loop.add_callback(self._fetch, task, future)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Cancel the tasks that are left, and leave the client open."""
        if tasks := list(self._tasks):
            self._client.cancel(tasks)

    async def _fetch(self, task: object, future: Future[Any]) -> None:
        try:
            future.set_result(await self._client.gather(task, asynchronous=True))
        except BaseException as error:
            future.set_exception(error)
        self._tasks.discard(task)
