"""Runs tasks through the cache, on this machine's threads or on a cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from precompute.models.fit import Arrays
from precompute.run.cache import Cache
from precompute.run.tasks import Inputs, Task

WAITING_PER_WORKER = 4


@dataclass(frozen=True)
class Workers:
    count: int
    submit: Callable[[Task, int], "Future[Arrays]"]  # a task, and how many share the workers


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(inputs: Inputs, jobs: int | None) -> Iterator[Workers]:
    """Whole fits run side by side; threads to spare go into each fit."""
    count = jobs or all_cores()
    pool = ThreadPoolExecutor(count)
    try:
        yield Workers(count, lambda task, batch: pool.submit(task, inputs, max(1, count // batch)))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class Executor:
    inputs: Inputs
    workers: Workers
    cache: Cache
    on_done: Callable[[float, bool], None]  # a task's cost, and whether it had to be computed

    def run(self, tasks: Iterable[Task], count: int) -> Iterator[Arrays]:
        """Results in the order of the `count` tasks, with only a few in memory at a time."""
        waiting: deque[tuple[Task, str, Arrays | Future[Arrays]]] = deque()
        for task in tasks:
            key = task.key(self.inputs)
            waiting.append((task, key, self.cache.get(key) or self.workers.submit(task, count)))
            if len(waiting) > WAITING_PER_WORKER * self.workers.count:
                yield self._finish(*waiting.popleft())
        while waiting:
            yield self._finish(*waiting.popleft())

    def _finish(self, task: Task, key: str, pending: "Arrays | Future[Arrays]") -> Arrays:
        result = pending if isinstance(pending, dict) else pending.result()
        if result is not pending:
            self.cache.put(key, result)
        self.on_done(task.cost, result is not pending)
        return result


@contextmanager
def executing(
    inputs: Inputs, on_done: Callable[[float, bool], None], jobs: int | None
) -> Iterator[Executor]:
    # One BLAS thread: its sums then never depend on how many cores there are.
    with threadpool_limits(1), closing(Cache()) as cache, local_workers(inputs, jobs) as workers:
        yield Executor(inputs, workers, cache, on_done)
