"""A crosstab of a coding: its rows, its columns and each cell's percentage and letters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from precompute import limits
from precompute.codebook.coding import BY_PEOPLE, other_coding
from precompute.coding import Category, Coding
from precompute.coding.estimator import Estimates, NoAnswers, estimate
from precompute.crosstabs.letters import letters
from precompute.errors import UserError
from precompute.explore.codings import coding_by_key
from precompute.explore.effects import (
    STANCE,
    all_variables,
    groups_of,
    groups_version,
    untested,
    variables,
)
from precompute.sharing import FEWEST_PEOPLE, unshared
from precompute.study.notes import Banner
from precompute.study.reader import Study, remembered
from precompute.withheld import Analysis

MOST_COLUMNS = 600
MOST_DEFAULT_LEVELS = 15  # a covariate with more is in the banner only if it is chosen
TOTAL = "Total"
NO_ANSWER = Category("no-answer", "No usable answer", rest=True)


@dataclass(frozen=True)
class Row:
    kind: Literal["net", "reason", "other", "no answer"]
    category: Category
    coding: Coding  # that it is a category of
    in_net: bool = False

    @property
    def label(self) -> str:
        return f"{self.category.name} (net)" if self.kind == "net" else self.category.name


@dataclass(frozen=True)
class Column:
    heading: str  # shared by the columns that are tested against one another
    level: str
    letter: str
    covariate: str  # blank for the total
    within: str  # for a nested column: the outer covariate
    within_level: str
    base: int  # answers that count
    effective: float
    respondents: int  # with those who gave no usable answer
    checked: int | None = None  # of its answers, where a check corrects the figures

    @property
    def few_checked(self) -> bool:
        """One checked answer then stands for so many that it can move a figure far."""
        return self.checked is not None and self.checked < min(limits.THIN, self.base)

    @property
    def small(self) -> bool:
        return self.effective < limits.THIN

    @property
    def suppressed(self) -> bool:
        return self.base < FEWEST_PEOPLE


@dataclass(frozen=True)
class Crosstab:
    """Arrays are (columns, rows), and NaN in a suppressed column."""

    coding: Coding
    rows: tuple[Row, ...]
    columns: tuple[Column, ...]
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    letters: np.ndarray

    @property
    def blocks(self) -> list[range]:
        """The places of the columns under each heading."""
        starts = [place for place, one in enumerate(self.columns) if one.letter in ("", "A")]
        return [range(start, stop) for start, stop in pairwise([*starts, len(self.columns)])]

    def long(self) -> pd.DataFrame:
        """A row for each cell: crosstabs.csv."""
        down = pd.DataFrame(
            [(r.kind, r.category.id, r.category.topic, r.category.name) for r in self.rows],
            columns=["kind", "category", "topic", "name"],
        )
        names = "covariate", "level", "within", "within_level", "letter", "base", "respondents"
        across = pd.DataFrame({name: [getattr(c, name) for c in self.columns] for name in names})
        across["effective_base"] = [column.effective for column in self.columns]
        across["small_base"] = [column.small for column in self.columns]
        table = down.merge(across, how="cross")
        table.insert(0, "k", self.coding.k)
        table.insert(1, "measure", self.coding.measure)
        cells = self.value, self.low, self.high, self.letters
        for name, values in zip(("share", "low", "high", "higher_than"), cells, strict=True):
            table[name] = values.T.ravel()
        return table


def has_crosstab(study: Study) -> bool:
    return not study.why_not(Analysis.SHARES)


def banner_of(study: Study) -> Banner:
    """The user's choice of columns. By default, the sides and each covariate of few groups."""
    known = variables(study)
    if not (chosen := study.notes.banner):
        few = (by for by in known if groups_of(study, by).nunique() <= MOST_DEFAULT_LEVELS)
        chosen = Banner(groups=tuple(few)[: MOST_COLUMNS // MOST_DEFAULT_LEVELS - 1])
    return without_unknown(study, chosen)


def without_unknown(study: Study, banner: Banner) -> Banner:
    """A refit may have dropped a covariate, and a question's own codes are not its groups."""
    known = all_variables(study)
    return Banner(
        groups=tuple(by for by in banner.groups if by in known),
        nested=tuple(by for by in banner.nested if by in known),
        within=banner.within if banner.within in known else next(iter(known), ""),
        main=banner.main,
    )


def crosstab(study: Study, coding: Coding, banner: Banner | None = None) -> Crosstab:
    """The coding by the banner's groups, or by those that the user chose for the study."""
    if reason := study.why_not(Analysis.SHARES):
        raise UserError(reason)
    nets = None
    if coding.kind != "themes":
        nets = coding_by_key(study, f"themes-{coding.k}" if coding.k else "themes")
    other = other_coding(study) if coding.measure == "mentions" else None
    banner, captions = banner or banner_of(study), all_variables(study)
    chosen = *banner.groups, *banner.nested, *[banner.within] * bool(banner.nested)
    version = tuple((captions.get(by), groups_version(study, by)) for by in chosen)
    return _crosstab(unshared(study), coding, nets, other, banner, version)


@remembered(4)
def _crosstab(
    study: Study,
    coding: Coding,
    nets: Coding | None,
    other: Coding | None,
    banner: Banner,
    _version: object,
) -> Crosstab:
    if banner.main:
        coding, nets = coding.main_reasons(), nets and nets.main_reasons()
    rows = (
        *_reasons(coding, nets),
        *([Row("other", other.categories[0], other)] if other else []),
        Row("no answer", NO_ANSWER, _no_answer(study, coding)),
    )
    blocks = list(_blocks(study, banner))
    count = sum(groups.nunique() for _, groups in blocks)
    limits.check("columns in the crosstab", count, MOST_COLUMNS, "Choose fewer groups.")
    columns, cells = [], []
    corrected = bool(coding.check) and any(one.basis != BY_PEOPLE for one in coding.categories)
    for heading, groups in blocks:
        try:
            sources = dict.fromkeys(row.coding for row in rows)
            estimates = {source: estimate(source, groups) for source in sources}
        except NoAnswers:
            continue
        own = _columns(heading, estimates[coding], estimates[rows[-1].coding], corrected)
        value, low, high, se = _gathered(rows, estimates, own)
        se[:] = np.nan if untested(study, heading.covariate) else se
        se[:, -1] = np.nan  # no answer is on another base, and is not tested
        columns += own
        cells.append((value, low, high, letters(value, se, estimates[coding].effective)))
    arrays = (np.concatenate(part) for part in zip(*cells, strict=True))
    return Crosstab(coding, rows, tuple(columns), *arrays)


def _reasons(coding: Coding, nets: Coding | None) -> list[Row]:
    """Each net over its reasons, then reasons in no theme, largest first. The rest comes last."""

    def largest_first(source: Coding) -> list[Category]:
        sizes = np.nan_to_num(estimate(source).value[0])
        ranked = zip(source.categories, sizes, strict=True)
        return [one for one, _ in sorted(ranked, key=lambda pair: (pair[0].rest, -pair[1]))]

    rows, left = [], largest_first(coding)
    for theme in largest_first(nets) if nets else ():
        if nets and not theme.rest:
            own = [one for one in left if one.theme.casefold() == theme.name.casefold()]
            rows += [Row("net", theme, nets), *(Row("reason", one, coding, True) for one in own)]
            left = [one for one in left if one not in own]
    return [*rows, *(Row("reason", one, coding) for one in left)]


def _no_answer(study: Study, coding: Coding) -> Coding:
    """Every respondent, with a 1 where they wrote nothing that the coding can count."""
    rows = np.flatnonzero(study.respondents)
    silent = (~np.isin(rows, coding.rows[coding.counted]) & ~study.copies[rows])[:, None]
    values, everyone = silent.astype(float), np.ones(len(rows), bool)
    return Coding(
        "codes", "main", (NO_ANSWER,), rows, values, silent, study.weights[rows], everyone
    )


def _blocks(study: Study, banner: Banner) -> Iterator[tuple[Column, pd.Series]]:
    """Each set of columns that are compared: what they have in common, and each row's column."""
    captions = {by: name[:1].upper() + name[1:] for by, name in all_variables(study).items()}
    blank = Column("", "", "", "", "", "", 0, 0, 0)
    yield blank, pd.Series(TOTAL, study.rows.index, "category")
    for by in banner.groups:
        yield replace(blank, heading=captions[by], covariate=by), groups_of(study, by)
    for by in (by for by in banner.nested if by != banner.within):
        outer = groups_of(study, banner.within)
        count = outer.nunique() * groups_of(study, by).nunique()
        limits.check("columns in the crosstab", count, MOST_COLUMNS, "Choose fewer groups.")
        for level in outer.cat.categories:
            among = level if banner.within == STANCE else f"{captions[banner.within]}: {level}"
            nested = replace(blank, covariate=by, within=banner.within, within_level=level)
            groups = groups_of(study, by).where(outer == level)
            yield replace(nested, heading=f"{captions[by]} ({among})"), groups


def _columns(
    heading: Column, answers: Estimates, everyone: Estimates, corrected: bool
) -> list[Column]:
    respondents = dict(zip(everyone.levels, everyone.base, strict=True))
    return [
        replace(
            heading,
            level=str(level),
            letter=xl_col_to_name(place) if heading.covariate else "",
            base=int(answers.base[place]),
            effective=float(answers.effective[place]),
            respondents=int(respondents[level]),
            checked=int(answers.checked[place].max()) if corrected else None,
        )
        for place, level in enumerate(answers.levels)
    ]


def _gathered(
    rows: tuple[Row, ...], estimates: dict[Coding, Estimates], columns: list[Column]
) -> np.ndarray:
    """The estimates' value, low, high and se, each as (columns, rows)."""
    by_coding = {}
    for coding, own in estimates.items():
        places = {str(level): place for place, level in enumerate(own.levels)}
        levels = [places[column.level] for column in columns]
        by_coding[coding] = np.array([own.value, own.low, own.high, own.se])[:, levels]
    figures = [by_coding[row.coding][..., row.coding.place(row.category.id)] for row in rows]
    gathered = np.stack(figures, axis=-1)
    gathered[:, [column.suppressed for column in columns]] = np.nan
    return gathered


def cell_answers(study: Study, row: Row, column: Column) -> np.ndarray:
    """The positions in the file of the answers behind a cell, the clearest examples first."""
    coding, place = row.coding, row.coding.place(row.category.id)
    inside = coding.members[:, place] & coding.counted & (not column.suppressed)
    for by, level in (column.covariate, column.level), (column.within, column.within_level):
        if by:
            inside &= (groups_of(study, by) == level).to_numpy()[coding.rows]
    return coding.rows[inside][np.argsort(-coding.values[inside, place], kind="stable")]
