"""What a reader should know before trusting a study's figures."""

import numpy as np

from precompute.options import format_ks
from precompute.prose.sentences import percent
from precompute.study.reader import Study
from precompute.withheld import Analysis

FEW_ANSWERS = 200
HEAVY_PART = 0.05  # of the total weight, on one respondent
HEAVY_RATIO = 10  # times the median weight
SYNTHETIC = "A generator wrote the answers, and no one holds these views."


def cautions(study: Study) -> list[str]:
    fits, texts = study.table("fits"), []
    if heavy := heavy_weight(study):
        texts.append(heavy)
    if ks := sorted(set(fits["k"][~fits["converged"]])):
        texts.append(
            f"At K={format_ks(tuple(ks))} a fit stopped at the step limit before it had settled. "
            f"Raise {'max.em.its' if study.manifest.imported else '--max-steps'} to let it finish."
        )
    if reason := study.why_not(Analysis.SHARES):
        texts.append(reason.rpartition(". ")[0] + ".")
    if (answers := len(study.kept)) < FEW_ANSWERS:
        texts.append(
            f"With only {answers} answers, topics are rough and may change with a few more."
        )
    return texts


def heavy_weight(study: Study) -> str:
    """Names the respondent whose weight decides the percentages, if one does."""
    weights = np.where(study.respondents, study.weights, 0)
    heaviest = int(weights.argmax())
    part = weights[heaviest] / weights.sum()
    ratio = weights[heaviest] / np.median(weights[study.respondents])
    if part < HEAVY_PART or ratio < HEAVY_RATIO:
        return ""
    return (
        f"Row {study.rows['row'].iat[heaviest]:,} carries {percent(part)} of all the weight, "
        f"{ratio:,.0f} times the usual, so one person sways every percentage. If its weight is a "
        "code for missing, blank it and fit again."
    )
