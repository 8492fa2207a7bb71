"""Shares for new answers under a fitted model, with the study's own cleaning."""

from os import PathLike

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.accounting import clean_answers
from precompute.errors import UserError
from precompute.models.documents import Documents
from precompute.models.shares import shares
from precompute.settings import Settings
from precompute.study.reader import Study
from precompute.survey.reading import Source, read_table
from precompute.survey.respondents import answers
from precompute.survey.table import Table
from precompute.text.corpus import count_known_words


def score(
    study: Study | str | PathLike[str], source: Source, k: int, text: str | None = None
) -> pd.DataFrame:
    """A row for each row of the file, blank where its answer has no word that the model knows.

    The file needs the study's own text columns, unless `text` names another.
    """
    study = Study.of(study)
    model, table, settings = study.model(k), read_table(source), study.settings
    modelled = [settings.clean_text] if settings.clean_text else list(settings.text)
    columns = [text] if text else [name for name in modelled if table.has(name)]
    if not columns:
        raise UserError(
            f"{table.name} lacks {' or '.join(map(repr, modelled)) or 'a text column'}, which the "
            "study was fitted to. Rename its column of answers, or name it with --text."
        )
    counts = _counts(
        study, answers(table, tuple(columns)), precleaned=settings.clean_text in columns
    )
    return study.by_code(k, _who(table, settings), shares(model.common, Documents(counts)))


def summary(scores: pd.DataFrame) -> str:
    blank = scores.iloc[:, -1].isna().sum()
    return f"Scored {len(scores) - blank:,} answers; {blank:,} with no known word are left blank."


def score_text(study: Study, text: str, k: int) -> np.ndarray:
    """One typed answer's shares, in the fit's own order of topics."""
    counts = _counts(study, pd.Series([text]), precleaned=False)
    return np.asarray(shares(study.model(k).common, Documents(counts))[0])


def _counts(study: Study, texts: pd.Series, precleaned: bool) -> csr_array:
    settings, languages, stems = study.settings, study.manifest.languages, study.corpus.stems
    if study.manifest.imported or (settings.clean_text and not precleaned):
        return count_known_words(texts.tolist(), stems, languages[0])  # cleaned by rules we lack
    rows = pd.DataFrame({"text": texts, "status": ""})
    return clean_answers(rows, texts, settings, languages)[0].on_vocabulary(stems)


def _who(table: Table, settings: Settings) -> pd.DataFrame:
    who = pd.DataFrame({"row": np.arange(1, len(table) + 1)})
    return who.assign(
        id=table[settings.id] if settings.id and table.has(settings.id) else who["row"].astype(str)
    )
