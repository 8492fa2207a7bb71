"""The `Coding` type and its parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from precompute.errors import UserError, nearest

Kind = Literal["topics", "themes", "codes"]
# share: the part of an answer that is about the category; an answer's shares sum to 1.
# main: 1 where it is the answer's largest topic.
# mentions: the probability that the answer gives this reason, among any number of others.
Measure = Literal["share", "main", "mentions"]

NO_THEME = "In no theme"
PHRASES = {
    "share": "{percent} of what {who} wrote",
    "main": "{percent} of {who} give it as their main reason",
    "mentions": "{percent} of {who} mention it",
}
AXIS_TITLES = {
    "share": "Share of what was written",
    "main": "Give it as their main reason",
    "mentions": "Mention it",
}


@dataclass(frozen=True)
class Category:
    """A topic, a theme or a code."""

    id: str  # stays the same when the category is renamed or moved
    name: str
    topic: str = ""  # a topic's code in the tree, such as 7f
    theme: str = ""
    definition: str = ""
    basis: str = ""  # what its percentages rest on, such as "checked on 150 answers"
    named: bool = True  # False while the name is the machine's
    steadiness: float = float("nan")  # a topic's mean overlap with its matches in refits
    rest: bool = False  # it holds what the others leave over, and so is never a headline


@dataclass(frozen=True)
class Refits:
    """The same categories as other fits of the model found them, on some or all of the answers."""

    answers: np.ndarray  # indexes into the coding's rows
    values: np.ndarray  # (refits, answers, categories)
    members: np.ndarray  # the same shape


@dataclass(frozen=True)
class Check:
    """What a random check of a machine's codes adds. Arrays are (answers, categories).

    An outcome is the machine's estimate plus, on a checked answer, its error divided by the
    probability of being drawn. One outcome may lie outside 0 to 1, but any mean of them is free of
    the machine's bias, and their scatter holds both the sampling error and the coder's.
    """

    outcomes: np.ndarray
    miss: np.ndarray  # (1 - p) / p**2 for a draw with probability p: the variance of one more error
    checked: np.ndarray


@dataclass(frozen=True, eq=False)
class Coding:
    """How much each answer belongs to each category."""

    kind: Kind
    measure: Measure
    categories: tuple[Category, ...]
    rows: np.ndarray  # the answers' positions in the file, ascending
    values: np.ndarray  # (answers, categories) from 0 to 1; NaN for an answer that cannot be coded
    members: np.ndarray  # (answers, categories) whether it is listed under the category
    weights: np.ndarray  # survey weights
    counted: np.ndarray  # False for a campaign's copies, and where the values are NaN
    k: int | None = None  # the number of topics, where it comes from a model
    refits: Refits | None = None
    check: Check | None = None

    @classmethod
    def of_shares(cls, shares: np.ndarray, weights: np.ndarray) -> "Coding":
        """For a model that is in no study: its topics are numbered, and every answer counts."""
        answers, k = shares.shape
        topics = tuple(Category(str(index), str(index)) for index in range(k))
        rows, counted = np.arange(answers), np.ones(answers, bool)
        return cls("topics", "share", topics, rows, shares, largest(shares), weights, counted, k)

    @property
    def key(self) -> str:
        """Its name in an address or a slide: `topics-7`, `themes-7`, `codes` or `themes`."""
        return f"{self.kind}-{self.k}" if self.k else self.kind

    @property
    def noun(self) -> str:
        return self.kind.removesuffix("s")

    @property
    def outcomes(self) -> np.ndarray:
        """What means and regressions are taken over."""
        return self.check.outcomes if self.check else self.values

    @property
    def rests_on(self) -> str:
        """What its percentages rest on, as a sentence."""
        bases = "; ".join(dict.fromkeys(one.basis for one in self.categories if one.basis))
        return bases and f"{bases[0].upper()}{bases[1:]}."

    @property
    def axis_title(self) -> str:
        return AXIS_TITLES[self.measure]

    def phrase(self, percent: str, who: str) -> str:
        """Such as "28% of opponents mention it"."""
        return PHRASES[self.measure].format(percent=percent, who=who)

    def place(self, wanted: str) -> int:
        """The column of the category with this id, topic code or name."""
        for field in "id", "topic", "name":
            known = [getattr(category, field) for category in self.categories]
            if wanted and wanted in known:
                return known.index(wanted)
        near = nearest(wanted, [one.topic or one.name for one in self.categories])
        raise UserError(f"There is no {self.noun} {wanted!r}. The nearest are {near}.")

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns that name a category in every table of results."""
        rows = [(self.k, one.id, one.topic, one.name) for one in self.categories]
        return pd.DataFrame(rows, columns=["k", "category", "topic", "name"])

    def main_reasons(self) -> "Coding":
        """Each answer wholly under its largest topic. Codes count people already, and stay."""
        return self._main_reasons if self.measure == "share" else self

    @cached_property
    def _main_reasons(self) -> "Coding":
        values = self.members.astype(np.float32)
        values[np.isnan(self.values[:, 0])] = np.nan
        refits = self.refits and replace(self.refits, values=self.refits.members)
        return replace(self, measure="main", values=values, refits=refits)

    def by_theme(self) -> "Coding":
        """Topics summed into their themes, and the rest last. Codes overlap, so cannot be."""
        if self.kind != "topics":
            raise TypeError(f"{self.kind} cannot be summed into themes")
        themes, holds = themes_of(self.categories)
        sums = holds.astype(np.float32)
        refits = self.refits and replace(
            self.refits, values=self.refits.values @ sums, members=self.refits.members @ sums > 0
        )
        values, members = self.values @ sums, self.members @ sums > 0
        return replace(
            self, kind="themes", categories=themes, values=values, members=members, refits=refits
        )


def themes_of(categories: Sequence[Category]) -> tuple[tuple[Category, ...], np.ndarray]:
    """Their themes, with those in none last, and (categories, themes) of which is in which."""
    names = sorted(dict.fromkeys(one.theme for one in categories), key=lambda name: not name)
    themes = tuple(
        Category(
            id=f"theme-{name.casefold()}",
            name=name or NO_THEME,
            definition="; ".join(one.name for one in categories if one.theme == name),
            basis=categories[0].basis,
            rest=not name,
        )
        for name in names
    )
    return themes, np.array([[one.theme == name for name in names] for one in categories])


def largest(shares: np.ndarray) -> np.ndarray:
    """True at the largest share along the last axis, and nowhere if the shares are NaN."""
    members = np.zeros(shares.shape, bool)
    np.put_along_axis(
        members, shares.argmax(axis=-1, keepdims=True), ~np.isnan(shares[..., :1]), -1
    )
    return members
