"""Counting each row's words, and giving it one status: kept, or the reason why not."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.errors import UserError
from precompute.settings import Cleaning, Settings
from precompute.survey.respondents import (
    KEPT,
    NEITHER,
    NEITHER_SIDE,
    NON_ANSWER,
    NOT_RESPONDENTS,
    respondents,
)
from precompute.survey.table import Table
from precompute.text.campaigns import CAMPAIGN_COPY, find_campaigns
from precompute.text.cleaning import MAY_BE_UNSPACED, unspaced_script
from precompute.text.corpus import (
    Corpus,
    Tokens,
    as_written,
    count_tokens,
    length_cap,
    lengths,
    presence,
    tokenize,
)
from precompute.text.languages import assign_languages, detect_languages, parse_languages
from precompute.text.non_answers import stock_phrases, with_edits
from precompute.text.repair import repaired
from precompute.text.spelling import misspellings
from precompute.text.translation import to_english

UNSPACED = "no spaces between words"


@dataclass(frozen=True)
class SplitAnswers:
    """The slow part of the accounting, which no edit of the words or the non-answers changes."""

    rows: pd.DataFrame
    stock: pd.Series  # which answers are built-in non-answers
    tokens: Tokens
    languages: list[str]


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

    @property
    def pull(self) -> np.ndarray:
        """For each row, what its counts are scaled by in a fit: under 1 if it is far too long."""
        words = lengths(self.corpus.counts)
        return np.asarray(np.minimum(1, length_cap(words[self.kept]) / words.clip(1)))

    @cached_property
    def misspellings(self) -> pd.DataFrame:
        return misspellings(self.untrimmed, self.languages)


def languages_of(texts: list[str], cleaning: Cleaning) -> list[str]:
    return parse_languages(cleaning.language or "") or detect_languages(texts)


def clean_answers(
    rows: pd.DataFrame, source: pd.Series, settings: Settings, languages: list[str] | None = None
) -> tuple[Corpus, list[str]]:
    """Count the words of `source`, in these languages or in those detected.

    Also repairs each row's `text` (what was in the file is then in `unrepaired`), and sets its
    `language` and, if its answer is no use, its `status`.
    """
    source, stock = _repair(rows, source, settings)
    tokens, languages = _tokenize(rows, source, settings, languages)
    return _count(rows, stock, tokens, settings), languages


def _repair(
    rows: pd.DataFrame, source: pd.Series, settings: Settings
) -> tuple[pd.Series, pd.Series]:
    """Repair the rows' text, and leave out those with nothing to split into words.

    Returns `source`, repaired, and which answers are built-in non-answers.
    """
    precleaned, exported = settings.clean_text is not None, rows["text"].astype(str)
    rows["text"] = repaired(exported)
    rows["unrepaired"] = exported.where(exported != rows["text"], "")
    if not precleaned:
        source = rows["text"] if source.equals(exported) else repaired(source)
    _leave_out(rows, "blank answer", (rows["text"] == "") & (source == ""))
    stock = stock_phrases(rows["text"]) & (not precleaned)
    if not (precleaned or settings.translate or _by_meaning(settings)):
        _leave_out(rows, UNSPACED, _unspaced(source.where((rows["status"] == "") & ~stock, "")))
    return source, stock


def _tokenize(
    rows: pd.DataFrame, source: pd.Series, settings: Settings, languages: list[str] | None = None
) -> tuple[Tokens, list[str]]:
    """The words of the rows that are not left out, and their languages."""
    precleaned, read = settings.clean_text is not None, rows["status"] == ""
    texts, written = (text.where(read, "").tolist() for text in (source, rows["text"]))
    languages = (languages or languages_of(written, settings))[: 1 if precleaned else None]
    rows["language"] = counted_as = assign_languages(texts, languages)
    if settings.translate:
        texts, counted_as = _in_english(texts, counted_as, settings), ["en"] * len(texts)
    elif _by_meaning(settings) and not precleaned:
        from precompute.meaning.unspaced import spaced

        texts = spaced(texts)
    return tokenize(texts, counted_as, precleaned), languages


def _count(rows: pd.DataFrame, stock: pd.Series, tokens: Tokens, cleaning: Cleaning) -> Corpus:
    """Leave out the non-answers, and count the words of the other rows."""
    answered = rows["status"].isin(["", UNSPACED, CAMPAIGN_COPY])
    rows.loc[answered & with_edits(stock, rows["text"], cleaning), "status"] = NON_ANSWER
    return count_tokens(tokens, cleaning, (rows["status"] == "").to_numpy())


def _by_meaning(settings: Settings) -> bool:
    """Then an answer is of use even if none of its words is counted."""
    return settings.read == "meaning"


def _leave_out(rows: pd.DataFrame, reason: str, applies: pd.Series | np.ndarray) -> None:
    rows.loc[(rows["status"] == "") & applies, "status"] = reason


def account(table: Table, settings: Settings) -> Accounted:
    """Give each row one status: the first reason that applies, or `kept`."""
    return account_for(split_answers(table, settings), settings)


def split_answers(table: Table, settings: Settings) -> SplitAnswers:
    if not settings.text:
        raise UserError("Name the column of answers with --text.")
    rows = respondents(table, settings)
    source = table[settings.clean_text] if settings.clean_text else rows["text"]
    source, stock = _repair(rows, source, settings)
    _leave_out(rows, CAMPAIGN_COPY, _mark_campaigns(rows, settings))
    return SplitAnswers(rows, stock, *_tokenize(rows, source, settings))


def _sided(rows: pd.DataFrame, settings: Settings) -> np.ndarray:
    return np.asarray((rows["stance"] != NEITHER) | (settings.stance is None))


def account_for(split: SplitAnswers, settings: Settings) -> Accounted:
    """`account` for answers that are split already, perhaps under other edits."""
    rows, languages, sided = split.rows.copy(), split.languages, _sided(split.rows, settings)
    untrimmed = _count(rows, split.stock, split.tokens, settings)
    rows.loc[rows["status"] == NON_ANSWER, "campaign"] = 0
    corpus = untrimmed.with_words(np.flatnonzero(presence(untrimmed.counts[sided]) >= 2))
    if settings.clean_text:
        whole = rows["text"].mask(rows["cut"], rows["text"].str.replace(r"\S+$", "", regex=True))
        corpus = as_written(corpus, whole.tolist(), languages[0])
    # Whatever else is true of an answer on neither side, it was never going to be fitted.
    rows.loc[~sided & ~rows["status"].isin([*NOT_RESPONDENTS, CAMPAIGN_COPY]), "status"] = (
        NEITHER_SIDE
    )
    if not _by_meaning(settings):
        wordless = "no cleaned words" if settings.clean_text else "only function words"
        _leave_out(rows, wordless, lengths(untrimmed.counts) == 0)
        _leave_out(rows, "only rare words", lengths(corpus.counts) == 0)
    _leave_out(rows, KEPT, sided)
    return Accounted(rows, corpus, untrimmed, languages)


def _mark_campaigns(rows: pd.DataFrame, settings: Settings) -> np.ndarray:
    """Set each row's `campaign`, and return which rows are copies: all senders but one of each.

    The one that is counted is on the side that most senders took, and as near the letter as any.
    """
    searched = (rows["status"] == "") & (not settings.keep_copies)
    rows["campaign"], is_letter = find_campaigns(rows["text"].where(searched, "").tolist())
    senders = rows[["campaign", "stance"]].assign(sided=_sided(rows, settings), letter=is_letter)
    senders = senders[senders["campaign"] > 0]
    senders["alike"] = senders.groupby(["campaign", "stance"])["letter"].transform("size")
    ranked = senders.sort_values(["sided", "alike", "letter"], ascending=False, kind="stable")
    return rows.index.isin(ranked.index[ranked["campaign"].duplicated()])


def _in_english(texts: list[str], languages: list[str], settings: Settings) -> list[str]:
    english = pd.Series(texts, dtype=object)
    for code, own in english.groupby(np.array(languages)):
        english[own.index] = to_english(own.tolist(), str(code), settings.translation_model)
    return english.tolist()


def _unspaced(texts: pd.Series) -> pd.Series:
    scripts = texts[texts.str.contains(MAY_BE_UNSPACED)].map(unspaced_script).reindex(texts.index)
    if scripts.notna().sum() > 0.2 * (texts != "").sum():
        raise UserError(
            f"The answers are in {scripts.mode()[0]}, written without spaces between words. "
            "Read them by meaning (--read meaning), or segment them with a tool for that "
            "language and give the result as --clean-text."
        )
    return scripts.notna()


def proposed_ks(accounted: Accounted) -> tuple[int, ...]:
    """About one topic for every 300 words of text, within 4 to 24."""
    counts = accounted.counts
    most = min(int(np.clip(counts.sum() / 300, 4, 24)), min(counts.shape) - 1)
    return tuple(range(2, max(most, 2) + 1))
