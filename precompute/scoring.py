"""Shares for new answers under a fitted model, with the study's own cleaning."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.accounting import clean_answers
from precompute.codebook.tables import code_texts
from precompute.codebook.workspace import has_codebook
from precompute.errors import UserError, quoted
from precompute.meaning import Report, model, quietly
from precompute.models.documents import Documents
from precompute.models.shares import shares
from precompute.run.progress import Listener, Progress
from precompute.settings import Settings
from precompute.study.meaning import with_tokens
from precompute.study.reader import Study, StudyOrPath
from precompute.survey.reading import Source, read_table
from precompute.survey.respondents import answers
from precompute.survey.table import Table
from precompute.text.corpus import count_words
from precompute.text.known_words import count_known_words
from precompute.text.repair import repaired

CLEANED = 0.6  # the part of a column's words that are the model's stems, if it is cleaned


def score(
    study: StudyOrPath,
    source: Source,
    k: int,
    text: str | None = None,
    *,
    words: bool = False,
    encoder: str | None = None,
    progress: Listener | None = None,
) -> pd.DataFrame:
    """Give new answers their topic shares under a fitted model.

    Parameters
    ----------
    study
        A study, or its folder.
    source
        A survey file or a data frame, with the study's own column of answers or of cleaned words.
    k
        The number of topics of the model to score with.
    text
        The column of answers, if it has another name here.
    words
        Add a last column, `words`, of the words that each answer was scored by.
    encoder
        A folder that holds the language model, for a study that was read by meaning.
    progress
        Called now and then with the stage and the fraction done of a download or of the reading.

    Returns
    -------
    DataFrame
        `row`, `id` and a column for each topic, for every row of the file. The shares are blank
        where an answer gives the model nothing to go on. A study with a codebook adds `codes`
        and each code's probability.
    """
    study = Study.of(study)
    study.check_k(k)
    table, settings = read_table(source), study.settings
    written = [text] if text else [name for name in settings.text if table.has(name)]
    cleaned = [name for name in [text or settings.clean_text] if name and table.has(name)]
    if not (written or cleaned):
        raise UserError(
            f"{table.name} lacks {quoted(_columns(settings))}, which the study was fitted to. "
            "Give its column of answers that name, or name it with --text."
        )

    def report(stage: str, fraction: float) -> None:
        if progress:
            progress(Progress(stage=stage, fraction=fraction))

    if settings.read == "meaning":
        model.install(encoder, report)
    texts = answers(table, tuple(written or cleaned))
    if settings.clean_text and cleaned and _is_cleaned(table[cleaned[0]], study.corpus.stems):
        counts, texts = _count_cleaned(study, table[cleaned[0]].tolist()), repaired(texts)
    else:
        counts, texts = _count_written(study, texts)
    scores = study.by_code(k, _who(table, settings), _shares(study, k, counts, texts, report))
    scores = scores.join(codes_of(study, texts.tolist()))
    return scores.assign(words=_words_used(study, counts)) if words else scores


def summary(scores: pd.DataFrame) -> str:
    blank = scores.iloc[:, 2].isna().sum()
    return (
        f"Scored {len(scores) - blank:,} answers; {blank:,} with nothing to score are left blank."
    )


def score_text(study: Study, text: str, k: int) -> tuple[np.ndarray, str]:
    """One typed answer's shares, in the fit's own order of topics, and the words counted."""
    counts, texts = _count_written(study, pd.Series([text.strip()]))
    return _shares(study, k, counts, texts)[0], _words_used(study, counts)[0]


def codes_of(study: Study, texts: list[str]) -> pd.DataFrame:
    """New answers' `codes` and each code's probability, or no columns if there is no codebook."""
    return (
        code_texts(study, texts) if has_codebook(study) else pd.DataFrame(index=range(len(texts)))
    )


def _columns(settings: Settings) -> tuple[str, ...]:
    return settings.text or (settings.clean_text or "a column of answers",)


def _count_written(study: Study, texts: pd.Series) -> tuple[csr_array, pd.Series]:
    """Counts of written answers on the study's vocabulary, and their repaired text."""
    settings, languages, corpus = study.settings, study.manifest.languages, study.corpus
    if study.manifest.imported or settings.clean_text:  # cleaned by rules that we lack
        shown = corpus.words if settings.clean_text else None
        texts = repaired(texts)
        return count_known_words(texts.tolist(), corpus.stems, languages[0], shown), texts
    rows = pd.DataFrame({"text": texts, "status": ""})
    counted = clean_answers(rows, texts, settings, languages)[0]
    return counted.on_vocabulary(corpus.stems), rows["text"]


def _count_cleaned(study: Study, texts: list[str]) -> csr_array:
    code, stems = study.manifest.languages[0], study.corpus.stems
    if study.manifest.imported:
        return count_known_words(texts, stems, code)
    return count_words(texts, [code] * len(texts), study.settings, True).on_vocabulary(stems)


def _is_cleaned(column: pd.Series, stems: np.ndarray) -> bool:
    """Judged by the words themselves, since a raw column may have been given the cleaned name."""
    words = column.head(2_000).str.split().explode().dropna()
    return bool(words.isin(stems).mean() >= CLEANED)


def _shares(
    study: Study, k: int, counts: csr_array, texts: pd.Series, report: Report = quietly
) -> np.ndarray:
    terms = with_tokens(study, counts, texts.tolist(), report)
    return shares(study.model(k).common, Documents(terms))


def _words_used(study: Study, counts: csr_array) -> list[str]:
    used = np.split(study.corpus.words[counts.indices], counts.indptr[1:-1])
    return [", ".join(words) for words in used]


def _who(table: Table, settings: Settings) -> pd.DataFrame:
    who = pd.DataFrame({"row": np.arange(1, len(table) + 1)})
    return who.assign(
        id=table[settings.id] if settings.id and table.has(settings.id) else who["row"].astype(str)
    )
