"""How far a codebook has got, and the next useful step."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from precompute.codebook import sample
from precompute.codebook.book import CHECKED, LISTED, Codebook
from precompute.codebook.teaching import counted_answers
from precompute.errors import quoted

TO_TEACH = TO_CHECK = 150  # about half an hour's work in all

Stage = Literal["draft", "edit", "teach", "check", "use"]


@dataclass(frozen=True)
class Progress:
    taught: int
    to_teach: int  # enough to begin with
    checked: int  # in the sample that corrects the counts
    waiting: int  # drawn, and yet to be read for some code
    stage: Stage
    advice: str


def progress(book: Codebook) -> Progress:
    counted, waiting = sample.counted(book), len(sample.waiting(book))
    taught = int(book.taught.sum())
    checked = int((book.source[counted] == CHECKED).any(axis=1).sum())
    lacking = (book.source[counted] <= LISTED).any(axis=0)
    unchecked = [name for name, lacks in zip(book.names, lacking, strict=True) if lacks]
    target = min(TO_TEACH, len(book.answers) // 3)
    stage: Stage
    if not book.codes:
        stage, advice = "draft", "Start with a draft. You can change all of it afterwards."
    elif sample.is_complete(book).all():
        stage, advice = "use", "A person has coded every answer, so the counts need no check."
    elif added := sample.unsampled(book):
        stage = "check"
        advice = f"The random sample does not yet reach {counted_answers(added)} added since."
    elif again := len(np.setdiff1d(np.flatnonzero(book.reworded), book.drawn)):
        stage = "teach"
        advice = f"The words of {counted_answers(again)} that you coded have changed."
    elif unchecked and checked:
        stage = "check"
        advice = f"Read {counted_answers(waiting)} of the sample for {quoted(unchecked, 3)}."
    elif waiting:
        stage, advice = "check", f"Read the rest of the random sample: {waiting:,} to go."
    elif checked >= sample.FEWEST:
        stage, advice = "use", f"The percentages are checked on {counted_answers(checked)}."
    elif not taught:
        stage = "edit"
        advice = "Name each code in your own words, and merge any that overlap."
    elif taught < target:
        stage = "teach"
        advice = f"Teach the machine your codes: about {counted_answers(target - taught)} to go."
    else:
        stage, advice = "check", "Check a random sample. That is what corrects the percentages."
    return Progress(taught, target, checked, waiting, stage, advice)
