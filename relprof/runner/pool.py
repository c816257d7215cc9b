"""What local processes and a Dask cluster have in common."""

from concurrent.futures import Future
from typing import Any, Protocol

from relprof.errors import RelprofError


class WorkerError(RelprofError, RuntimeError):
    """The workers could not be reached, or died."""


class Pool(Protocol):
    def share(self, packed: bytes) -> None:
        """Give every worker, present and future, the pickled function that it is to call on tasks."""

    def submit(self, task: Any) -> Future[Any]: ...

    def size(self) -> int:
        """How many tasks can run at once."""
