"""A Dask client as an executor. Dask need not be installed."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, Protocol, runtime_checkable

_CLOSED = "the Dask client was closed"


@runtime_checkable
class Client(Protocol):
    status: str

    @property
    def loop(self) -> Any: ...

    def submit(self, func: Any, *args: Any, pure: bool) -> Any: ...

    def gather(self, futures: Any, *, asynchronous: bool) -> Any: ...

    def cancel(self, futures: Any) -> Any: ...


class ClusterExecutor(Executor):
    """Dask's own executor drops a result if its worker dies just after sending it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._waiting: dict[object, Future[Any]] = {}  # Whoever removes one settles it.

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        task = self._client.submit(fn, *args, pure=False, **kwargs)
        self._waiting[task] = future
        future.set_running_or_notify_cancel()  # Only `shutdown` cancels, in one message for all.
        self._client.loop.add_callback(self._fetch, task)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Cancel the tasks that are left, and leave the client open."""
        if (tasks := list(self._waiting)) and not self._is_closing:
            self._client.cancel(tasks)

    def fail_if_closed(self) -> None:
        """A client that closes stops its loop, and so may never answer for some tasks."""
        if self._client.status == "closed":
            for task in list(self._waiting):
                self._fail(task, RuntimeError(_CLOSED))

    @property
    def _is_closing(self) -> bool:
        return self._client.status in ("closing", "closed")

    def _fail(self, task: object, error: BaseException) -> None:
        if future := self._waiting.pop(task, None):
            future.set_exception(error)

    async def _fetch(self, task: object) -> None:
        try:
            result = await self._client.gather(task, asynchronous=True)
        except BaseException as error:
            is_cut_off = not isinstance(error, Exception) and self._is_closing
            self._fail(task, RuntimeError(_CLOSED) if is_cut_off else error)
        else:
            if future := self._waiting.pop(task, None):
                future.set_result(result)
