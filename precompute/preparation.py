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
from precompute.survey.codes import read_labels, read_time
from precompute.survey.formula import formula_columns, formula_design
from precompute.survey.respondents import (
    KEPT,
    NEITHER,
    NEITHER_SIDE,
    NON_ANSWER,
    NOT_RESPONDENTS,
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
    codes: dict[str, pd.DataFrame] = field(default_factory=dict)  # the time and the labels
    frequency: np.ndarray | None = None  # of each word, where R counted them


def languages_of(texts: list[str], cleaning: Cleaning) -> list[str]:
    return parse_languages(cleaning.language or "") or detect_languages(texts)


def clean_answers(
    rows: pd.DataFrame, source: pd.Series, settings: Settings, languages: list[str] | None = None
) -> tuple[Corpus, list[str]]:
    """Count the words of `source`, in these languages or in those detected.

    Also sets each row's `language`, and the `status` of those whose answer is no use.
    """
    precleaned = settings.clean_text is not None
    _leave_out(rows, "blank answer", (rows["text"] == "") & (source == ""))
    declined = find_non_answers(rows["text"].tolist(), settings, built_in=not precleaned)
    _leave_out(rows, NON_ANSWER, rows["text"].isin(declined))
    if not (precleaned or settings.translate):
        _leave_out(
            rows, "no spaces between words", _unspaced(source.where(rows["status"] == "", ""))
        )
    texts, written = (
        text.where(rows["status"] == "", "").tolist() for text in (source, rows["text"])
    )
    languages = (languages or languages_of(written, settings))[: 1 if precleaned else None]
    rows["language"] = counted_as = assign_languages(texts, languages)
    if settings.translate:
        texts, counted_as = _in_english(texts, counted_as, settings), ["en"] * len(texts)
    return count_words(texts, counted_as, settings, precleaned), languages


def _leave_out(rows: pd.DataFrame, reason: str, applies: pd.Series | np.ndarray) -> None:
    rows.loc[(rows["status"] == "") & applies, "status"] = reason


def account(table: Table, settings: Settings) -> Accounted:
    """Give each row one status: the first reason that applies, or `kept`."""
    if not settings.text:
        raise UserError("Name the column of answers with --text.")
    rows = respondents(table, settings)
    source = table[settings.clean_text] if settings.clean_text else rows["text"]
    untrimmed, languages = clean_answers(rows, source, settings)
    sided = (rows["stance"] != NEITHER).to_numpy() | (settings.stance is None)
    corpus = untrimmed.with_words(np.flatnonzero(presence(untrimmed.counts[sided]) >= 2))
    if settings.clean_text:
        whole = rows["text"].mask(rows["cut"], rows["text"].str.replace(r"\S+$", "", regex=True))
        corpus = as_written(corpus, whole.tolist(), languages[0])
    # Whatever else is true of an answer on neither side, it was never going to be fitted.
    rows.loc[~sided & ~rows["status"].isin(NOT_RESPONDENTS), "status"] = NEITHER_SIDE
    wordless = "no cleaned words" if settings.clean_text else "only function words"
    _leave_out(rows, wordless, lengths(untrimmed.counts) == 0)
    _leave_out(rows, "only rare words", lengths(corpus.counts) == 0)
    _leave_out(rows, KEPT, sided)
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
    in_formula = (
        list(map(table.column, formula_columns(settings.formula))) if settings.formula else []
    )
    names = dict.fromkeys([*map(table.column, settings.covariate), *in_formula])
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
    if settings.formula:
        design = formula_design(
            settings.formula, [covariates[name] for name in in_formula], design, kept
        )
    if not any(code in NAMES for code in found.languages) and not settings.clean_text:
        notices.append("The language is not one that we stem, so every word is counted as written.")
    if settings.id and (repeats := rows["id"][kept & (rows["id"] != "")].duplicated().sum()):
        notices.append(
            f"{repeats:,} of the answers used repeat an earlier id; each counts as its own."
        )
    prepared = Prepared(
        rows, found.corpus, found.untrimmed, found.languages, covariates, design, notices
    )
    if settings.time:
        prepared.codes["time"] = time = read_time(table, settings.time)
        if cov.blanks(time.iloc[:, 0])[kept].all():
            raise UserError(
                f"--time {settings.time!r} is blank for every answer used. Name another column."
            )
    if settings.label:
        prepared.codes["labels"] = labels = read_labels(table, settings.label)
        if not labels[kept].sum().sum():
            raise UserError(
                f"--label {settings.label[0]!r} labels no answer that is used. Name another column."
            )
    if settings.stance and settings.engine != "lda":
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
            f"fit needs at least {limits.FEWEST_ANSWERS}. Add answers, or check --text and "
            "the stance."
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
