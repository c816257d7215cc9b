"""Run pure tasks in this process, in local worker processes or on a Dask cluster, with the same results.

Workers import this package first, so it imports nothing heavy.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from relprof.errors import InputError, check_count
from relprof.extras import require
from relprof.runner.pool import Pool
from relprof.runner.pool import WorkerError as WorkerError

Task = TypeVar("Task")
Result = TypeVar("Result")


class Runner:
    def __init__(self, pool: Pool | None) -> None:
        self._pool = pool

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """`work(task)` for each task, in order of completion.

        `work` carries what the tasks have in common, and travels to each worker once. Tasks are drawn only as workers
        need them, and one may run twice if its worker dies.
        """
        if self._pool is None:
            yield from map(work, tasks)
            return
        import cloudpickle

        self._pool.share(cloudpickle.dumps(work))
        waiting = iter(tasks)
        running: set[Future[Result]] = set()
        while True:
            room = 3 * max(self._pool.size(), 1) - len(running)  # enough that no worker waits for the coordinator
            running.update(map(self._pool.submit, islice(waiting, max(room, 0))))
            if not running:
                return
            done, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


@contextmanager
def start(workers: int | None = None, scheduler: Any = None, most: int | None = None) -> Iterator[Runner]:
    """A runner on a Dask scheduler, given as an address or a Client, or else on local processes: by default one a core.

    No more than `most` processes start, and a lone one is this process. They boot while the caller prepares the work.
    """
    if workers is not None:
        check_count("workers", workers, 1)
    if scheduler is not None:
        if workers is not None:
            raise InputError("A scheduler brings its own workers. Give a scheduler or a number of workers, not both.")
        require("dask")
        from relprof.runner.cluster import cluster

        with cluster(scheduler) as remote:
            yield Runner(remote)
        return
    if workers != 1:
        from relprof.runner.local import cpu_count, processes

        count = workers or cpu_count()
        if (count := count if most is None else min(count, most)) > 1:
            with processes(count) as pool:
                yield Runner(pool)
            return
    yield Runner(None)


def chunks(things: Iterable[Task], size: int) -> Iterator[list[Task]]:
    rest = iter(things)
    return iter(lambda: list(islice(rest, size)), [])
