"""How far a codebook has got: the next useful step, and a paragraph for a methods section."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from precompute.codebook import sample
from precompute.codebook.agreement import compare_with_check, reader_agreement
from precompute.codebook.book import CHECKED, LISTED, Codebook
from precompute.codebook.coder import FOLDS
from precompute.codebook.teaching import counted_answers
from precompute.codebook.workspace import has_codebook, workspace
from precompute.errors import quoted
from precompute.study.meaning import answer_vectors
from precompute.study.reader import Study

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


def methods(study: Study) -> str:
    """What was done with the codebook, or nothing if there is none."""
    if not has_codebook(study):
        return ""
    coded = workspace(study).coded()
    book, corrected, done = coded.book, coded.corrected, progress(coded.book)
    told = [
        f"The {len(book.answers):,} answers with text were coded to a codebook of "
        f"{len(book.codes)} codes; an answer could have several, or none."
    ]
    if corrected.exact.all():
        return f"{told[0]} A person coded every answer."
    listed = int(((book.source == LISTED).any(axis=1) & ~book.read).sum())
    vectors = (
        " and sentence embeddings" if answer_vectors(workspace(study).study) is not None else ""
    )
    told.append(
        f"A person coded {counted_answers(done.taught)} one by one"
        + (f", and {listed:,} more as whole lists" if listed else "")
        + ". The rest were coded by a ridge logistic regression for each code, on words, word "
        f"pairs, runs of letters{vectors}, trained on those decisions"
        + (" and the draft." if any(step.drafts for step in book.steps) else ".")
    )
    checks = corrected.checked.sum(axis=0)
    if not checks.any():
        told.append(
            "Percentages are the machine's mean probabilities. They have not been checked, and "
            "their intervals leave out its errors."
        )
        return " ".join(told)
    agreement = compare_with_check(coded)
    both, cases, guessed = agreement[["both", "cases", "guessed"]].sum()
    told.append(
        f"A random sample{', stratified by side,' if study.sided else ''} was then coded without "
        f"sight of the machine's guesses ({counted_answers(checks.max())}); the machine had found "
        f"{both / max(cases, 1):.0%} of the codes given there, and {both / max(guessed, 1):.0%} of "
        "its own were right. Percentages are its mean probabilities corrected "
        "by its errors on that sample (the regression estimator, or prediction-powered inference, "
        f"cross-fitted in {FOLDS} folds). Their 95% intervals allow for the sampling of "
        "respondents and for coding error."
    )
    if corrected.left_out:
        told.append(f"The sample does not reach {counted_answers(corrected.left_out)} added since.")
    if unchecked := list(np.array(book.names, object)[(checks == 0) & ~corrected.exact]):
        told.append(
            f"The sample has not been read for {quoted(unchecked)}, which is not corrected."
        )
    if len(readers := reader_agreement(study)) and readers["kappa"].notna().any():
        told.append(
            f"Two readings of {counted_answers(readers['answers'].max())} agreed with a median "
            f"Cohen's kappa of {readers['kappa'].median():.2f}."
        )
    return " ".join(told)
