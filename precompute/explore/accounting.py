"""Who was counted, and who was left out."""

import numpy as np
import pandas as pd

from precompute.analysis.sample import effective_size
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import KEPT, NEITHER, NON_ANSWER, SIDES
from precompute.text.non_answers import gist


def accounting(rows: pd.DataFrame) -> pd.DataFrame:
    """How many rows of each side have each status, `kept` first."""
    table = pd.crosstab(rows["status"], rows["stance"]).reindex(
        columns=[*SIDES, NEITHER], fill_value=0
    )
    table["all"] = table.sum(axis=1)
    order = sorted(table.index, key=lambda status: (status != KEPT, -table["all"][status]))
    return table.loc[order].rename_axis(columns=None).reset_index()


def study_non_answers(study: Study) -> pd.DataFrame:
    declined = study.rows[study.rows["status"] == NON_ANSWER]
    return non_answers(declined.assign(text=study.answers_at(declined.index)))


def non_answers(rows: pd.DataFrame) -> pd.DataFrame:
    """Each non-answer in its commonest spelling, with its count."""
    declined = rows["text"][rows["status"] == NON_ANSWER]
    grouped = declined.groupby(declined.map(gist))
    table = pd.DataFrame(
        {"text": grouped.agg(lambda same: same.mode()[0]), "answers": grouped.size()}
    )
    return table.sort_values("answers", ascending=False, kind="stable").reset_index(drop=True)


@remembered(1)
def sample_facts(study: Study) -> dict[str, float]:
    """Counts that describe the fitted answers; `effective` is their number once weighted."""
    weights = study.weights[study.kept]
    return {
        "rows": len(study.rows),
        "answers": len(weights),
        "effective": effective_size(weights),
        "words": len(study.corpus.stems),
        "median_words": float(np.median(study.lengths[study.kept])),
        "oppose_share": float(np.average(study.opposes, weights=weights)),
    }
