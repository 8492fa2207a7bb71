"""The tables that describe a family's models, built one level of the tree at a time."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from precompute.analysis import quality, tree
from precompute.analysis.measures import background_check
from precompute.analysis.sample import COMBINED, Sample
from precompute.analysis.words import top, word_scores
from precompute.coding import Coding
from precompute.coding.comparison import compare_sides
from precompute.meaning.names import Namer
from precompute.preparation import Prepared
from precompute.study.model import Model
from precompute.study.notes import quote_key
from precompute.survey.respondents import SIDES
from precompute.text.languages import NAMES, negations
from precompute.text.screening import screener
from precompute.withheld import Analysis

LISTED_WORDS = 20
LABEL_WORDS = 3
SMALLEST_FLOW = 0.01
ONE_LANGUAGE = 0.7


class QuotedNames:
    """Passages that could name a topic. A name is shown to all, so it must identify no one."""

    def __init__(self, prepared: Prepared) -> None:
        self.texts = prepared.rows["text"]
        self.namer = Namer(prepared.rows, prepared.corpus, prepared.languages[0], prepared.meaning)
        # Screening fewer answers is quicker, and only stricter: fewer names then count as public.
        sources = self.texts.iloc[self.namer.pool["position"].unique()]
        self.screened = screener(sources.tolist())

    def of(self, model: Model) -> pd.DataFrame:
        names = self.namer.candidates(model.rows, model.shares)
        answers = self.texts.iloc[names["position"]].tolist()
        names = names.assign(key=pd.Series(map(quote_key, answers), dtype=str))
        return names[np.array([self.screened(one) == one for one in answers], bool)]


class Describer:
    """Gathers one family's `tables`, as each of its models is added."""

    def __init__(self, prepared: Prepared, family: str, sample: Sample, names: QuotedNames) -> None:
        self.prepared, self.family, self.sample, self.names = prepared, family, sample, names
        self.sided = bool(prepared.settings.stance)
        self.stems = prepared.corpus.stems[sample.words]
        self.words = prepared.corpus.words[sample.words]
        self.used = csc_array(sample.counts.sign())
        given = prepared.frequency
        self.frequency = sample.counts.sum(axis=0) if given is None else given
        self.above: tuple[Model, tree.Level] | None = None
        self.tables: dict[str, list[pd.DataFrame]] = defaultdict(list)

    def add(self, model: Model) -> None:
        """Describe the next larger K."""
        sample, fit = self.sample, model.fit
        totals = sample.weights @ model.shares
        oppose_share = (sample.weights * sample.opposes) @ model.shares / np.maximum(totals, 1e-300)
        two_sided = self.sided and self.family == COMBINED
        order_by = oppose_share if two_sided else -totals
        if self.above is None:
            level, parent_codes = tree.first_level(order_by), [""] * fit.k
        else:
            above, upper = self.above
            level = tree.next_level(model.whole.beta, above.whole.beta, upper, order_by)
            parent_codes = [tree.code(above.fit.k, place) for place in upper.places[level.parents]]
            flows = tree.word_flows(sample.counts, sample.weights, fit, above.fit)
            index, source = np.nonzero(flows >= SMALLEST_FLOW)
            ends = {"index": index, "source_k": above.fit.k, "source": source}
            self._keep("flows", fit.k, pd.DataFrame(ends | {"part": flows[index, source]}))
        self.above = model, level
        leading = self.words[top(fit.beta, quality.TOP_WORDS)]
        topics = pd.DataFrame(
            {
                "index": range(fit.k),
                "place": level.places,
                "topic": [tree.code(fit.k, place) for place in level.places],
                "parent": parent_codes,
                "closeness": level.closeness,
                "prevalence": totals / totals.sum(),
                "oppose_share": oppose_share if self.sided else np.nan,
                "exclusivity": quality.exclusivity(fit.beta),
                "coherence": quality.coherence(fit.beta, self.used) if self.used.nnz else np.nan,
                "top_words": [", ".join(words) for words in leading],
                "language": self._languages(model),
                "leans": self._leans(model) if two_sided else "",
            }
        )
        topics["label"] = _labels(leading, topics["language"])
        self._keep("topics", fit.k, topics.sort_values("place"))
        summary = {"bound": fit.bound, "steps": fit.steps, "converged": fit.converged}
        self._keep("fits", fit.k, pd.DataFrame([summary | {"answers": len(model.rows)}]))
        self._add_words(model)
        self._keep("names", fit.k, self.names.of(model))
        if self.sided and len(fit.gamma) > 1:
            self._add_background_check(model)

    def _keep(self, name: str, k: int, table: pd.DataFrame) -> None:
        table.insert(0, "k", k)
        table.insert(0, "family", self.family)
        self.tables[name].append(table)

    def _add_words(self, model: Model) -> None:
        beta, lists = model.fit.beta, []
        for name, scores in word_scores(beta, self.frequency).items():
            best = top(scores, LISTED_WORDS)
            index, rank = np.indices(best.shape).reshape(2, -1)
            word = best.ravel()
            ranks = {"index": index, "list": name, "rank": rank + 1, "word": self.words[word]}
            lists.append(
                pd.DataFrame(ranks | {"stem": self.stems[word], "probability": beta[index, word]})
            )
        self._keep("topic_words", model.fit.k, pd.concat(lists))

    def _leans(self, model: Model) -> np.ndarray | str:
        """The side that each topic belongs to, if any. The tree needs it for every K at once."""
        if Analysis.SIDE_DIFFERENCES in self.prepared.withheld:
            return ""
        stances = pd.Categorical.from_codes(self.sample.opposes.astype(int), pd.Index(SIDES))
        coding = Coding.of_shares(model.shares, self.sample.weights)
        table = compare_sides(coding, pd.Series(stances))
        return table.drop_duplicates("category")["leans"].to_numpy()

    def _languages(self, model: Model) -> np.ndarray:
        """The minority language that supplies most of a topic, where one does."""
        marks = np.full(model.fit.k, "", object)
        spoken = self.prepared.rows["language"].to_numpy()[model.rows]
        amounts = model.shares * self.sample.counts.sum(axis=1)[:, None]
        for code in self.prepared.languages[1:]:
            part = amounts[spoken == code].sum(axis=0) / np.maximum(amounts.sum(axis=0), 1e-30)
            marks[part >= ONE_LANGUAGE] = NAMES.get(code, "Other languages")
        return marks

    def _add_background_check(self, model: Model) -> None:
        sample, fit = self.sample, model.fit
        mu = sample.design @ fit.gamma
        checks = [
            {"side": side} | background_check(mu[members], fit.sigma, sample.weights[members])
            for side, members in zip(SIDES, (~sample.opposes, sample.opposes), strict=True)
            if members.sum() > 1
        ]
        self._keep("background_check", fit.k, pd.DataFrame(checks))


def _labels(leading: np.ndarray, languages: pd.Series) -> list[str]:
    """Each topic's first few words, and more where two topics would share a label."""
    telling = [
        [word for word in words if word not in negations()] or list(words) for words in leading
    ]
    for count in range(LABEL_WORDS, leading.shape[1] + LABEL_WORDS):
        labels = [", ".join(words[:count]) for words in telling]
        if len(set(labels)) == len(labels):
            break
    short = [", ".join(words[:LABEL_WORDS]) for words in telling]
    labels = [s if short.count(s) == 1 else long for s, long in zip(short, labels, strict=True)]
    return [
        f"In {name}: {label}" if name else label
        for name, label in zip(languages, labels, strict=True)
    ]
