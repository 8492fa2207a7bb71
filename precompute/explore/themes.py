"""The user's themes, with the size of each."""

import numpy as np
import pandas as pd

from precompute.coding.comparison import compare
from precompute.coding.topics import theme_coding
from precompute.sharing import unshared
from precompute.study.reader import Study
from precompute.survey.respondents import KEPT

COLUMNS = ["theme", "prevalence", "topics", "oppose_share", "k", "low", "high"]


def themes(study: Study, k: int) -> pd.DataFrame:
    """Each theme of the topics at K, largest first, and last the topics that are in none.

    `prevalence` is the sum of its topics', so it is among the answers that shaped the topics.
    """
    has_themes = (study.topics(k)["theme"] != "").any()  # without loading the model
    if not has_themes or not (coding := theme_coding(unshared(study), k)):
        return pd.DataFrame(columns=COLUMNS)
    fitted = np.isin(coding.rows, study.kept)
    amounts = coding.values[fitted] * coding.weights[fitted, None]
    table = compare(coding, pd.Series(KEPT, study.kept, "category").reindex(study.rows.index))
    table = table.rename(columns={"name": "theme", "share": "prevalence"})
    table = table.assign(
        topics=[theme.definition for theme in coding.categories],
        oppose_share=study.opposes @ amounts / amounts.sum(axis=0) if study.sided else np.nan,
        rest=[theme.rest for theme in coding.categories],
    )
    return table.sort_values(["rest", "prevalence"], ascending=[True, False])[COLUMNS]
