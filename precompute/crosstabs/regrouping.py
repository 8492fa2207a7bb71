"""The user's changes to how covariates are shown, and new names for sides and questions."""

import math
import re
from collections.abc import Callable

import pandas as pd

from precompute.errors import UserError
from precompute.explore.effects import side_names
from precompute.study.grouping import regroup
from precompute.study.notes import Grouping, Notes, edit_notes
from precompute.study.reader import Study

MOST_BANDS = 50
QUESTIONS = "(questions)"  # in the place of a column, for the names of the open questions


def level_table(study: Study, covariate: str, grouping: Grouping | None = None) -> pd.DataFrame:
    """Each `level` of the file, or each band, with its `people` and the `name` that it is shown
    under, in the order shown. A blank name hides it."""
    grouping = grouping or study.notes.groups.get(covariate, Grouping())
    column = study.covariates[covariate][study.respondents]
    people = regroup(column, Grouping(cuts=grouping.cuts)).value_counts(sort=False)
    names = {level: name for level, name in grouping.levels if level in people.index}
    names |= {level: level for level in people.index if level not in names}
    rows = [(level, name, people[level]) for level, name in names.items()]
    return pd.DataFrame(rows, columns=["level", "name", "people"])


def _edit(study: Study, covariate: str, change: Callable[[Grouping], dict[str, object]]) -> None:
    if covariate not in study.covariates:
        raise UserError(f"The study no longer has the column {covariate!r}, so nothing was saved.")

    def apply(notes: Notes) -> dict[str, object]:
        old = notes.groups.get(covariate, Grouping())
        return {
            "groups": notes.groups | {covariate: Grouping.model_validate(dict(old) | change(old))}
        }

    edit_notes(study.folder, apply)


def _names(study: Study, covariate: str, grouping: Grouping) -> dict[str, str]:
    return dict(level_table(study, covariate, grouping)[["level", "name"]].to_numpy())


def _stored(names: dict[str, str], old: Grouping) -> dict[str, object]:
    """Names for levels that the present bands or fit lack are kept, for if they return."""
    absent = [pair for pair in old.levels if pair[0] not in names]
    return {"levels": [*names.items(), *absent]}


def rename_side(study: Study, side: str, name: str) -> None:
    """A blank brings back the name that the side was fitted with."""

    def change(notes: Notes) -> dict[str, object]:
        taken = (one for other, one in side_names(study).items() if other != side)
        wanted = name.strip() or study.manifest.settings[f"{side}_name"]
        if wanted.casefold() in map(str.casefold, taken):
            raise UserError(f"Another side is already called {wanted!r}. Give each its own name.")
        return {"sides": notes.sides | {side: name}}

    edit_notes(study.folder, change)


def rename_question(study: Study, question: str, name: str) -> None:
    """A question's name is kept as a covariate's is, under its column."""

    def change(notes: Notes) -> dict[str, object]:
        others = (notes.groups.get(one) for one in study.questions if one != question)
        if name.strip() and name.strip() in (one.name for one in others if one):
            raise UserError(f"Another question is already called {name!r}. Give each its own name.")
        return {"groups": notes.groups | {question: Grouping(name=name)}}

    edit_notes(study.folder, change)


def rename_covariate(study: Study, covariate: str, name: str) -> None:
    _edit(study, covariate, lambda _: {"name": name})


def rename_level(study: Study, covariate: str, level: str, name: str) -> None:
    """Another level's name, in any case, merges the two. A blank hides the level."""

    def change(old: Grouping) -> dict[str, object]:
        names = _names(study, covariate, old)
        others = {one.casefold(): one for other, one in names.items() if other != level}
        names[level] = others.get(name.strip().casefold(), name.strip())
        if not any(names.values()):
            raise UserError("That would hide every group. At least one must have a name.")
        return _stored(names, old)

    _edit(study, covariate, change)


def move_group(study: Study, covariate: str, name: str, step: int) -> None:
    """Move the group shown as `name` before (-1) or after (+1) its neighbour."""

    def change(old: Grouping) -> dict[str, object]:
        names = _names(study, covariate, old)
        order = list(dict.fromkeys(filter(None, names.values())))
        if name in order and 0 <= (place := order.index(name) + step) < len(order):
            order.remove(name)
            order.insert(place, name)
        ranks = {one: rank for rank, one in enumerate([*order, ""])}
        return _stored(dict(sorted(names.items(), key=lambda pair: ranks[pair[1]])), old)

    _edit(study, covariate, change)


def band(study: Study, covariate: str, typed: str) -> None:
    """Cut a number into bands that start at the typed values, such as "30, 45, 60"."""
    cuts = set()
    for text in filter(None, re.split(r"[,;]?\s+|;", typed.strip(" ,;"))):
        try:
            cut = float(text)
        except ValueError:
            cut = math.nan
        if not math.isfinite(cut):
            raise UserError(
                f"{text!r} is not a plain number. Write where each band starts, with a space "
                "between them and a point for decimals, as in “30, 45, 62.5”."
            )
        cuts.add(cut)
    if len(cuts) >= MOST_BANDS:
        raise UserError(f"That is more than {MOST_BANDS} bands, which is the limit.")
    _edit(study, covariate, lambda _: {"cuts": sorted(cuts)})


def reset(study: Study, covariate: str) -> None:
    _edit(study, covariate, lambda _: dict(Grouping()))
