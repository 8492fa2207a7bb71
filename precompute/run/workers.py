"""Where tasks run: this machine's threads or processes."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from loky import ProcessPoolExecutor, cpu_count
from threadpoolctl import threadpool_limits

from precompute.files import Arrays
from precompute.run.tasks import Inputs, Task

IDLE_SECONDS = 30  # after which a worker process ends, even if its parent was killed
# A fit needs the GIL after each EM step, and Python's usual wait of 5 ms for it is several steps.
TURN_SECONDS = 0.0002


@dataclass(frozen=True)
class Workers:
    count: int
    submit: Callable[[Task, int], Any]  # from a task, and how many share the workers, to a future


def local_workers(inputs: Inputs, jobs: int | None) -> AbstractContextManager[Workers]:
    pool = _threads if inputs.settings.engine == "native" else _processes
    return pool(inputs, jobs or cpu_count())  # which knows a container's limits


@contextmanager
def _threads(inputs: Inputs, count: int) -> Iterator[Workers]:
    """Whole fits run side by side; threads to spare go into each fit."""
    pool, usual_turn = ThreadPoolExecutor(count), sys.getswitchinterval()
    sys.setswitchinterval(TURN_SECONDS)
    try:
        yield Workers(count, lambda task, batch: pool.submit(task, inputs, max(1, count // batch)))
    finally:
        sys.setswitchinterval(usual_turn)
        pool.shutdown(wait=False, cancel_futures=True)


_received: dict[str, Inputs] = {}


def receive(name: str, inputs: Inputs | None) -> None:
    """In a worker process: keep a study's inputs for its tasks, or with None let them go."""
    threadpool_limits(1)
    _received.pop(name, None)
    if inputs:
        _received[name] = inputs


def run_received(name: str, task: Task) -> Arrays:
    return task(_received[name], 1)


@contextmanager
def _processes(inputs: Inputs, count: int) -> Iterator[Workers]:
    """For R and scikit-learn's LDA, which cannot use two threads of one process."""
    pool = ProcessPoolExecutor(
        count, timeout=IDLE_SECONDS, initializer=receive, initargs=("", inputs)
    )
    try:
        yield Workers(count, lambda task, _: pool.submit(run_received, "", task))
    finally:
        pool.shutdown(kill_workers=True)
