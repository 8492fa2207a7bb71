"""Searching, filtering and sorting every row of a study, and accounting for them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import Stemmer

from precompute.analysis.sample import effective_size
from precompute.explore.quotes import marked, texts
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import KEPT, NEITHER, NON_ANSWER, SIDES
from precompute.text.languages import NAMES
from precompute.text.non_answers import gist


@dataclass(frozen=True)
class Filter:
    search: str = ""
    side: str = ""
    status: str = ""  # or "pinned", or "hidden"
    main_topic: int | None = None


def find_responses(
    study: Study, k: int, index: int, wanted: Filter, order: str, with_hidden: bool
) -> pd.DataFrame:
    """Matching rows, with each one's main topic and its share of the topic `index`."""
    rows, model = study.rows, study.model(k)
    found = rows[["row", "id", "stance", "status"]].assign(
        text=texts(study, with_hidden), main=-1, share=np.nan
    )
    found.loc[model.rows, "main"] = model.shares.argmax(axis=1)
    found.loc[model.rows, "share"] = model.shares[:, index]
    found.loc[model.others, "share"] = model.other_shares[:, index]
    chosen = np.ones(len(rows), bool)
    if wanted.side:
        chosen &= study.stances == wanted.side
    if wanted.status in ("pinned", "hidden"):
        chosen &= marked(study, getattr(study.notes, wanted.status))
    elif wanted.status:
        chosen &= (rows["status"] == wanted.status).to_numpy()
    if wanted.main_topic is not None:
        chosen &= (found["main"] == wanted.main_topic).to_numpy()
    found = found[chosen]
    for term in wanted.search.split()[:20]:
        found = found[
            found["text"].str.contains(term, case=False, regex=False) | (found["id"] == term)
        ]
    if order == "share":
        return found.sort_values("share", ascending=False, kind="stable")
    if order in ("longest", "shortest"):
        return found.sort_values(
            "text", key=lambda t: t.str.len(), ascending=order == "shortest", kind="stable"
        )
    return found


def find_word(study: Study, typed: str) -> int | None:
    """A word's place in the vocabulary, in whatever form it is typed."""
    typed, corpus = typed.strip().lower(), study.corpus
    names = [NAMES[code].lower() for code in study.manifest.languages if code in NAMES]
    stems = [typed, *(Stemmer.Stemmer(name).stemWord(typed) for name in names)]
    places = [*np.flatnonzero(corpus.words == typed), *np.flatnonzero(np.isin(corpus.stems, stems))]
    return int(places[0]) if places else None


def using_word(study: Study, word: int) -> np.ndarray:
    """The fitted answers that use a word, those that it makes up most of first."""
    uses = study.corpus.counts[:, [word]].toarray().ravel()[study.kept]
    positions = study.kept[uses > 0]
    return positions[np.argsort(-uses[uses > 0] / (study.lengths[positions] + 2), kind="stable")]


def accounting(rows: pd.DataFrame) -> pd.DataFrame:
    """How many rows of each side have each status, `kept` first."""
    table = pd.crosstab(rows["status"], rows["stance"]).reindex(
        columns=[*SIDES, NEITHER], fill_value=0
    )
    table["all"] = table.sum(axis=1)
    order = sorted(table.index, key=lambda status: (status != KEPT, -table["all"][status]))
    return table.loc[order].rename_axis(columns=None).reset_index()


def non_answers(rows: pd.DataFrame) -> pd.DataFrame:
    """Each non-answer in its commonest spelling, with its count."""
    declined = rows["text"][rows["status"] == NON_ANSWER]
    grouped = declined.groupby(declined.map(gist))
    found = pd.DataFrame(
        {"text": grouped.agg(lambda same: same.mode()[0]), "answers": grouped.size()}
    )
    return found.sort_values("answers", ascending=False, kind="stable").reset_index(drop=True)


@remembered(1)
def sample_facts(study: Study) -> dict[str, float]:
    weights, stances = study.weights[study.kept], study.stances[study.kept]
    return {
        "rows": len(study.rows),
        "answers": len(weights),
        "effective": effective_size(weights),
        "words": len(study.corpus.stems),
        "median_words": float(np.median(study.lengths[study.kept])),
        "oppose_share": float(np.average(stances == "oppose", weights=weights)),
    }
