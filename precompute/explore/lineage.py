"""Moving through the tree: where a topic came from, and what it became."""

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.study.reader import Study

VISIBLE_FLOW = 0.15
CLOSE_FLOW = 0.5


def follow(study: Study, code: str, k: int, family: str = COMBINED) -> str | None:
    """The topic at K in this one's line: its ancestor, or its closest descendant."""
    topics = study.topics(family=family)
    codes = topics["topic"].tolist()
    levels, parents = (
        dict(zip(codes, topics[name].tolist(), strict=True)) for name in ("k", "parent")
    )
    if code not in levels:
        return None
    while levels[code] > k:
        code = parents[code]
    heirs = {parents[codes[row]]: codes[row] for row in np.argsort(topics["closeness"].to_numpy())}
    while levels[code] < k:
        if code not in heirs:  # a line that ends goes on where most of its words went
            heirs[code] = destinations(study, code, family, 0)["topic"].iloc[0]
        code = heirs[code]
    return code


def topic_row(study: Study, code: str, family: str = COMBINED) -> pd.Series:
    """The row of `study.topics` for the topic with this code, such as 7f."""
    topics = study.topics(family=family)
    return topics.iloc[np.flatnonzero(topics["topic"] == code)[0]]


def topic_index(study: Study, k: int, topic: int | str) -> int:
    """A topic's place in its model's arrays, from its code or from that place itself."""
    topics = study.topics(k)
    chosen = topics[topics["topic" if isinstance(topic, str) else "index"] == topic]
    if chosen.empty:
        first, last = topics["topic"].iloc[[0, -1]]
        raise UserError(
            f"There is no topic {topic!r} at K={k}. Give a code from {first!r} to {last!r}, or an "
            f"index from 0 to {k - 1}."
        )
    return int(chosen["index"].iloc[0])


def _flows(study: Study, family: str, column: str, k: int) -> pd.DataFrame:
    if not study.has("flows"):
        return pd.DataFrame(columns=["k", "index", "source_k", "source", "part"])
    flows = study.table("flows")
    return flows[(flows[column] == k) & (flows["family"] == family)]


def sources(study: Study, k: int, family: str = COMBINED) -> pd.DataFrame:
    """For each topic at K (`target`), the topics one level up that held over 15% of its words."""
    flows = _flows(study, family, "k", k)
    flows = flows[flows["part"] > VISIBLE_FLOW].rename(columns={"index": "target"})
    topics = study.topics(family=family)
    joined = flows[["target", "source_k", "source", "part"]].merge(
        topics, left_on=["source_k", "source"], right_on=["k", "index"]
    )
    return joined.sort_values("part", ascending=False)


def destinations(
    study: Study, code: str, family: str = COMBINED, least: float = VISIBLE_FLOW
) -> pd.DataFrame:
    """The topics one level down that took this one's words, with the `part` that each took."""
    topic, topics = topic_row(study, code, family), study.topics(family=family)
    flows = _flows(study, family, "source_k", topic["k"])
    taken = flows[flows["source"] == topic["index"]][["k", "index", "part"]].merge(topics)
    amount = taken["part"] * taken["prevalence"]
    taken = taken.assign(supplied=taken["part"], part=amount / amount.sum())
    return taken[taken["part"] > least].sort_values("part", ascending=False)


def close_descendants(study: Study, code: str, family: str = COMBINED) -> list[str]:
    """The line of children that are this topic over again: each mostly is, and has, its words."""
    line: list[str] = []
    while True:
        heirs = destinations(study, code, family, CLOSE_FLOW)
        heirs = heirs[(heirs["supplied"] > CLOSE_FLOW) & (heirs["parent"] == code)]
        if heirs.empty:
            return line
        line.append(code := heirs["topic"].iloc[0])


def where_words_went(
    study: Study, code: str, family: str = COMBINED, count: int = 15
) -> pd.DataFrame:
    """Each of a topic's top words, with the topic one level down that now holds most of it."""
    topic = topic_row(study, code, family)
    later = [k for k in study.ks if k > topic["k"]]
    if not later:
        return pd.DataFrame(columns=["word", "topic", "name", "part"])
    model, below = study.model(topic["k"], family), study.model(later[0], family)
    words = np.argsort(-model.fit.beta[topic["index"]], kind="stable")[:count]
    heirs = study.topics(later[0], family).sort_values("index")
    uses = below.fit.beta[:, words] * heirs[["prevalence"]].to_numpy()
    columns = {
        "word": study.corpus.words[model.words[words]],
        "part": uses.max(axis=0) / uses.sum(axis=0),
    }
    return (
        heirs[["topic", "name"]].iloc[uses.argmax(axis=0)].assign(**columns).reset_index(drop=True)
    )
