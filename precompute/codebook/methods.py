"""What was done with the codebook, as a paragraph for a methods section."""

import numpy as np

from precompute.codebook.agreement import compare_with_check, reader_agreement
from precompute.codebook.book import LISTED
from precompute.codebook.coder import FOLDS
from precompute.codebook.progress import progress
from precompute.codebook.teaching import counted_answers
from precompute.codebook.workspace import has_codebook, workspace
from precompute.errors import quoted
from precompute.study.meaning import answer_vectors
from precompute.study.reader import Study


def methods(study: Study) -> str:
    """Blank if the study has no codebook."""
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
