"""Runs tasks on the workers, unless the cache has their results."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from precompute.cache import Cache
from precompute.errors import UserError
from precompute.files import Arrays
from precompute.run.tasks import Inputs, Task
from precompute.run.workers import Workers, local_workers

WAITING_PER_WORKER = 4


@dataclass(frozen=True)
class Executor:
    inputs: Inputs
    workers: Workers
    cache: Cache
    on_done: Callable[[float, bool], None]  # a task's cost, and whether it had to be computed

    def run(self, tasks: Iterable[Task], count: int) -> Iterator[Arrays]:
        """Results in the order of the `count` tasks, with only a few in memory at a time."""
        waiting: deque[tuple[Task, str, Arrays | Future[Arrays]]] = deque()
        most_waiting = WAITING_PER_WORKER * self.workers.count
        for task in tasks:
            key = task.key(self.inputs)
            waiting.append((task, key, self.cache.get(key) or self.workers.submit(task, count)))
            while len(waiting) > most_waiting or (waiting and _is_ready(waiting[0][2])):
                yield self._finish(*waiting.popleft())
        while waiting:
            yield self._finish(*waiting.popleft())

    def _finish(self, task: Task, key: str, pending: "Arrays | Future[Arrays]") -> Arrays:
        result = pending if isinstance(pending, dict) else pending.result()
        if result is not pending:
            self.cache.put(key, result)
        self.on_done(task.cost, result is not pending)
        return result


def _is_ready(pending: "Arrays | Future[Arrays]") -> bool:
    return isinstance(pending, dict) or pending.done()


def _workers(
    inputs: Inputs, jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return local_workers(inputs, jobs)
    try:
        from precompute.run.cluster import cluster
    except ModuleNotFoundError as error:
        raise UserError(
            "--scheduler needs the extra `cluster`: `uv run --extra cluster app.py ...`."
        ) from error
    return cluster(inputs, scheduler)


@contextmanager
def executing(
    inputs: Inputs,
    on_done: Callable[[float, bool], None],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Executor]:
    # One BLAS thread: its sums then never depend on how many cores there are.
    with (
        threadpool_limits(1),
        closing(Cache()) as cache,
        _workers(inputs, jobs, scheduler) as workers,
    ):
        yield Executor(inputs, workers, cache, on_done)


class Stage(NamedTuple):
    """A part of a study that readers see as soon as it is done."""

    name: str  # shown beside the progress bar
    cost: float  # the sum of its tasks' costs, or a guess at it
    work: Callable[[Executor], None]
