"""Which topics the same people use."""

import numpy as np
import pandas as pd

from precompute.study.reader import Study


def correlations(study: Study, k: int) -> pd.DataFrame:
    """Between the topics' mixtures, as R's topicCorr: for `all` answers and for each side."""
    model, topics = study.model(k), study.topics(k)
    mixtures, weights = model.fit.mixtures[:, topics["index"]], study.weights[model.rows]
    members = {"all": np.ones(len(weights), bool)}
    members |= {
        side: study.stances[model.rows] == side for side in study.settings.side_names if study.sided
    }
    codes = topics["topic"].to_numpy()
    pairs = {"topic": codes.repeat(k), "other": np.tile(codes, k)}
    tables = []
    for side, chosen in members.items():
        if chosen.sum() > 2:
            covariance = np.cov(mixtures[chosen], rowvar=False, aweights=weights[chosen])
            sd = np.sqrt(covariance.diagonal()).clip(1e-12)
            values = (covariance / np.outer(sd, sd)).ravel()
            tables.append(pd.DataFrame({"k": k, "side": side, **pairs, "correlation": values}))
    return pd.concat(tables)
