"""Who supports: the split of the sides within each level of a covariate."""

import numpy as np
import pandas as pd

from precompute import limits
from precompute.analysis.effects import proportion
from precompute.analysis.sample import effective_size
from precompute.survey.respondents import SIDES


def support_by_level(groups: pd.Series, stance: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
    """Respondents on neither side are in the base, so the two shares need not sum to one."""
    records = []
    for level, members in groups.groupby(groups, observed=True).indices.items():
        share, low, high = proportion(stance[members, None] == np.array(SIDES), weights[members])
        record = {"level": level, "base": len(members)}
        for i, side in enumerate(SIDES):
            record |= {side: share[i], f"{side}_low": low[i], f"{side}_high": high[i]}
        records.append(record | {"small_base": effective_size(weights[members]) < limits.THIN})
    place = {level: i for i, level in enumerate(groups.cat.categories)}
    return pd.DataFrame(sorted(records, key=lambda record: place[record["level"]]))
