"""Where the tree's topics come from: the study itself, an earlier file's topics, or a fresh start.

A study keeps each fit's topics under the key of the text that they were fitted to. So another
covariate leaves the tree as it is, on any computer and with an empty cache.
"""

from collections.abc import Iterator
from dataclasses import replace

from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.files import Arrays
from precompute.run.executor import Executor
from precompute.run.first_step import continue_topics, fit_cost, fit_topics
from precompute.run.tasks import TopicTask
from precompute.study.writer import Writer
from precompute.updating.earlier import Earlier


def tree_fits(
    executor: Executor, writer: Writer, family: str, earlier: Earlier | None
) -> Iterator[Arrays]:
    """One family's topics at each K."""
    inputs = executor.inputs
    sample, floor = inputs.samples[family], inputs.settings.anchor_floor
    tasks = {
        k: TopicTask(fit_topics, (k, floor), fit_cost(sample, k), family) for k in inputs.settings.k
    }
    names = {k: f"first-step-{task.key(inputs)[:20]}" for k, task in tasks.items()}
    kept = {k: _kept_topics(earlier, name) for k, name in names.items()}
    continues = earlier and earlier.continues and inputs.settings.engine == "native"

    def task_for(k: int) -> TopicTask:
        start = earlier.start(family, k, sample) if earlier and continues else None
        if start is None:
            return tasks[k]
        writer.manifest.continued |= family == COMBINED
        return replace(tasks[k], function=continue_topics, args=(start,))

    lacking = [k for k in tasks if kept[k] is None]
    fitted = executor.run(map(task_for, lacking), len(lacking))
    for k, task in tasks.items():
        if topics := kept[k]:
            writer.manifest.continued |= bool(earlier and earlier.study.manifest.continued)
            executor.on_done(task.cost, False)
        else:
            topics = next(fitted)
        writer.arrays(names[k], topics)
        yield topics


def _kept_topics(earlier: Earlier | None, name: str) -> Arrays | None:
    if earlier is None or (earlier.study.manifest.continued and not earlier.continues):
        return None
    try:
        return earlier.study.arrays(name)
    except UserError:  # absent or damaged, so they are fitted again
        return None
