"""Which of a survey's steps stand, and which of them each question's codebook is made of.

Questions that share a codebook have one list of codes. Decisions and checks are each one's own.
"""

from collections.abc import Iterator, Sequence

from precompute.codebook.steps import Step


def standing(steps: Sequence[Step]) -> list[Step]:
    """Those that are neither an undo nor undone."""
    undone = {step.undoes for step in steps}
    return [step for step in steps if step.undoes is None and step.number not in undone]


def _with_lists(steps: Sequence[Step]) -> Iterator[tuple[Step, dict[str, int | str]]]:
    """Each step, and a mark for each question so far: the same for those that share their codes."""
    lists: dict[str, int | str] = {}
    for step in steps:
        lists.setdefault(step.question, step.question)
        if step.shares is not None:
            lists[step.question] = lists.setdefault(step.shares, step.shares)
        elif step.starts_again:
            lists[step.question] = step.number
        yield step, lists


def steps_of(question: str, steps: Sequence[Step]) -> list[Step]:
    """Its own steps among those that stand, and the changes that others made to shared codes."""
    return [
        step
        for step, lists in _with_lists(steps)
        if step.question == question
        or (step.changes_shared_codes and lists[step.question] == lists.get(question))
    ]


def partners(question: str, steps: Sequence[Step]) -> list[str]:
    """The other questions that share its codes after these standing steps."""
    lists = next((lists for _, lists in reversed(list(_with_lists(steps)))), {})
    return [other for other in lists if other != question and lists[other] == lists.get(question)]
