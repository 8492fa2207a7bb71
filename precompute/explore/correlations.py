"""Which topics the same people use."""

import numpy as np
import pandas as pd

from precompute.study.reader import Study


def correlations(study: Study, k: int) -> pd.DataFrame:
    """Between the topics' mixtures, as R's topicCorr: for `all` answers and for each side."""
    model, topics = study.model(k), study.topics(k)
    mixtures, weights, order = model.fit.mixtures, study.weights[model.rows], topics["index"]
    members = {"all": np.ones(len(weights), bool)}
    members |= {
        side: study.stances[model.rows] == side for side in study.settings.side_names if study.sided
    }
    codes = topics["topic"].to_numpy()
    pairs = {"topic": codes.repeat(k), "other": np.tile(codes, k)}
    tables = []
    for side, chosen in members.items():
        if chosen.sum() > 2:
            own, parts = mixtures.compress(chosen, axis=0), weights[chosen] / weights[chosen].sum()
            own -= parts @ own  # in place, where np.cov would copy it three times
            own *= np.sqrt(parts)[:, None]
            covariance = own.T @ own
            sd = np.sqrt(covariance.diagonal()).clip(1e-12)
            values = (covariance / np.outer(sd, sd))[np.ix_(order, order)].ravel()
            tables.append(pd.DataFrame({"k": k, "side": side, **pairs, "correlation": values}))
    return pd.concat(tables)
