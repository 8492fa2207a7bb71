"""From a table and settings to everything a fit needs, with every row accounted for."""

import json
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute import limits
from precompute.errors import UserError, listed
from precompute.run.cache import Cache, digest
from precompute.settings import Cleaning, Settings
from precompute.survey import covariates as cov
from precompute.survey.respondents import (
    KEPT,
    NEITHER,
    NEITHER_SIDE,
    NON_ANSWER,
    SIDES,
    respondents,
)
from precompute.survey.table import Table
from precompute.text.cleaning import unspaced_script
from precompute.text.corpus import Corpus, as_written, count_words, lengths, presence
from precompute.text.languages import NAMES, assign_languages, detect_languages, parse_languages
from precompute.text.non_answers import find_non_answers
from precompute.text.spelling import misspellings
from precompute.text.translation import default_model, translate


@dataclass
class Accounted:
    """Every row's status, before anything is asked of how many are left."""

    rows: pd.DataFrame
    corpus: Corpus  # a row for every row of the file, on the model's vocabulary
    untrimmed: Corpus
    languages: list[str]

    @property
    def kept(self) -> np.ndarray:
        return (self.rows["status"] == KEPT).to_numpy()

    @property
    def counts(self) -> csr_array:
        return csr_array(self.corpus.counts[self.kept])

    @cached_property
    def misspellings(self) -> pd.DataFrame:
        return misspellings(self.untrimmed, self.languages)


@dataclass
class Prepared(Accounted):
    covariates: pd.DataFrame
    design: cov.Design
    notices: list[str]
    # Why an analysis is not done, by its name.
    withheld: dict[str, str] = field(default_factory=dict)
    stance_covariate: str | None = None


def languages_of(texts: list[str], cleaning: Cleaning) -> list[str]:
    return parse_languages(cleaning.language or "") or detect_languages(texts)


def account(table: Table, settings: Settings) -> Accounted:
    """Give each row one status: the first reason that applies, or `kept`."""
    rows = respondents(table, settings)
    status = rows["status"].to_numpy(object, copy=True)

    def leave_out(reason: str, applies: pd.Series | np.ndarray) -> None:
        status[(status == "") & np.asarray(applies, bool)] = reason

    precleaned = settings.clean_text is not None
    source = table[settings.clean_text] if settings.clean_text else rows["text"]
    leave_out("blank answer", (rows["text"] == "") & (source == ""))
    declined = find_non_answers(rows["text"].tolist(), settings, built_in=not precleaned)
    leave_out(NON_ANSWER, rows["text"].isin(declined))
    if not (precleaned or settings.translate):
        leave_out("no spaces between words", _unspaced(source.where(status == "", "")))
    texts = source.where(status == "", "").tolist()
    written = rows["text"].where(status == "", "").tolist()
    languages = languages_of(written, settings)
    if precleaned:
        languages = languages[:1]
    rows["language"] = assign_languages(texts, languages)
    counted_as = rows["language"].tolist()
    if settings.translate:
        texts, counted_as = _in_english(texts, counted_as, settings), ["en"] * len(texts)
    untrimmed = count_words(texts, counted_as, settings, precleaned)

    sided = (rows["stance"] != NEITHER).to_numpy() | (settings.stance is None)
    corpus = untrimmed.with_words(np.flatnonzero(presence(untrimmed.counts[sided]) >= 2))
    if precleaned:
        whole = [
            t.rpartition(" ")[0] if cut else t for t, cut in zip(written, rows["cut"], strict=True)
        ]
        corpus = as_written(corpus, whole, languages[0])
    # Whatever else is true of an answer on neither side, it was never going to be fitted.
    status[~sided & np.isin(status, ["", "blank answer", NON_ANSWER])] = NEITHER_SIDE
    leave_out(
        "no cleaned words" if precleaned else "only function words", lengths(untrimmed.counts) == 0
    )
    leave_out("only rare words", lengths(corpus.counts) == 0)
    leave_out(KEPT, sided)
    rows["status"] = status.astype(str)
    return Accounted(rows, corpus, untrimmed, languages)


def _in_english(texts: list[str], languages: list[str], settings: Settings) -> list[str]:
    """Translations are cached, since they take longer than all the fits."""
    english = pd.Series(texts, dtype=object)
    with closing(Cache()) as cache:
        for code, own in english.groupby(np.array(languages)):
            if code != "en":
                model = settings.translation_model or default_model(code)
                key = digest("translation", model, code, own.tolist())
                if (found := cache.get(key)) is None:
                    text = json.dumps(translate(own.tolist(), code, model))
                    cache.put(key, found := {"text": np.array(text.encode())})
                english[own.index] = json.loads(found["text"].item())
    return english.tolist()


def _unspaced(texts: pd.Series) -> pd.Series:
    scripts = texts.map(unspaced_script)
    if scripts.notna().sum() > 0.2 * (texts != "").sum():
        raise UserError(
            f"The answers are in {scripts.mode()[0]}, written without spaces between words. "
            "Segment them with a tool for that language, and give the result as --clean-text."
        )
    return scripts.notna()


def prepare(table: Table, settings: Settings) -> Prepared:
    """Account for the rows, and refuse what cannot be fitted."""
    for name in settings.covariate:  # before the slow part
        table.column(name)
    return complete(table, settings, account(table, settings))


def complete(table: Table, settings: Settings, found: Accounted) -> Prepared:
    coded = set(map(table.column, settings.categorical))
    names = dict.fromkeys(map(table.column, settings.covariate))
    if settings.id and (name := table.column(settings.id)) in names:
        raise UserError(f"{name!r} is the id, so it cannot be a covariate. Remove it from them.")
    covariates = pd.DataFrame(
        {name: cov.read_covariate(table, name, name in coded) for name in names}, table.cells.index
    )
    rows, kept = found.rows.copy(), found.kept
    _check_size(found, settings)
    rows["weight"] /= rows["weight"][kept].mean()
    design = cov.design_matrix(covariates, kept)
    notices = table.notices + cov.design_notices(covariates, design, kept)
    if not any(code in NAMES for code in found.languages) and not settings.clean_text:
        notices.append("The language is not one that we stem, so every word is counted as written.")
    if settings.id and (repeats := rows["id"][kept & (rows["id"] != "")].duplicated().sum()):
        notices.append(
            f"{repeats:,} of the answers used repeat an earlier id; each counts as its own."
        )
    prepared = Prepared(
        rows, found.corpus, found.untrimmed, found.languages, covariates, design, notices
    )
    if settings.stance:
        opposes = (rows["stance"][kept] == "oppose").to_numpy()
        stance = table.column(settings.stance)
        prepared.stance_covariate = (
            stance if stance in names else cov.reveals(covariates[kept], opposes)
        )
    return prepared


def _check_size(found: Accounted, settings: Settings) -> None:
    rows, kept, words = found.rows, found.kept, len(found.corpus.stems)
    reasons = listed(f"{n:,} {why}" for why, n in rows["status"][~kept].value_counts().items())
    if not words and len(rows) >= limits.FEWEST_ANSWERS:
        raise UserError(
            f"No word is left: none occurs in two usable answers ({reasons}). "
            "Check that --text names the open-ended answers."
        )
    if kept.sum() < limits.FEWEST_ANSWERS:
        raise UserError(
            f"Only {kept.sum()} of {len(rows):,} answers can be used (left out: {reasons}), and a "
            f"fit needs at least {limits.FEWEST_ANSWERS}. Add answers, or check --text and the stance."
        )
    for side in SIDES if settings.stance else ():
        if not (rows["stance"][kept] == side).any():
            raise UserError(
                f"No usable answer is on the side --{side}. If that side was asked in its own "
                "column, add that column with another --text."
            )
    for size, what in (words, "distinct words"), (int(kept.sum()), "usable answers"):
        if settings.k[-1] >= size:
            remedy = f"Use --k 2-{size - 1} at most." if size > 3 else "Add more answers."
            raise UserError(f"--k {settings.k[-1]} is too many topics for {size} {what}. {remedy}")


def proposed_ks(found: Accounted) -> tuple[int, ...]:
    """About one topic for every 300 words of text, within 4 to 24."""
    counts = found.counts
    most = min(int(np.clip(counts.sum() / 300, 4, 24)), min(counts.shape) - 1)
    return tuple(range(2, max(most, 2) + 1))
