"""A study's results as the tables that people take away. docs/exports.md explains each column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from precompute.analysis.sample import COMBINED
from precompute.codebook.coding import code_coding
from precompute.codebook.tables import codebook_table, coded_table, spss_bytes
from precompute.coding import Coding
from precompute.crosstabs.sheet import write_sheet
from precompute.crosstabs.table import crosstab, has_crosstab
from precompute.errors import UserError
from precompute.explore import effects, positions, quotes, segments
from precompute.explore.abundance import document_abundance, topic_abundance
from precompute.explore.accounting import accounting, study_non_answers
from precompute.explore.campaigns import campaigns
from precompute.explore.codings import coding_of, codings
from precompute.explore.correlations import correlations
from precompute.explore.labels import label_words
from precompute.explore.maps import principal_points
from precompute.explore.questions import by_question, with_same_codes
from precompute.explore.sides import prevalence, sides
from precompute.explore.support import support_table
from precompute.explore.themes import themes
from precompute.explore.trends import trends
from precompute.explore.words import word_senses
from precompute.options import parse_ks
from precompute.outputs import check_output, write_output, write_outputs
from precompute.prose.summary import findings_table
from precompute.sharing import shared, unshared
from precompute.spreadsheets import csv_bytes, workbook_bytes
from precompute.study.questions import question_folders
from precompute.study.reader import Study, StudyOrPath
from precompute.withheld import Analysis

Tables = Iterator[tuple[str, pd.DataFrame]]
Ks = str | int | Iterable[int] | None

HELPING_THREADS = 2
AS_STORED = (
    *("heldout", "measures", "measures_by_split", "verdicts", "quality", "fits"),
    *("background_check", "vocabulary", "predictive_words", "label_prediction"),
)
BY_TOPIC = "topic_words", "predictive_topics"
MENTIONS = {"category": "code", "share": "mentions"}
# Programs read these by position as well as by name, so a new column goes at the end.
COLUMNS = {
    "topics": "family k topic name parent prevalence oppose_share exclusivity coherence top_words "
    "theme leans closeness language steadiness",
    "reasons": "family k topic name side share low high main main_low main_high base p small_base "
    "leans checked",
    "effects": "k topic name level share low high reference difference difference_low "
    "difference_high p clear main main_low main_high base small_base covariate adjusted checked",
    "mentions": "code name covariate level mentions low high base checked",
    "mentions_by_question": "code name question mentions low high base checked",
    "effect_curves": "k topic name value share low high covariate",
    "coefficients": "k topic name term estimate se low high p answers small_base",
    "trends": "kind topic name k period share low high answers small_base",
}


def export(
    study: StudyOrPath,
    to: str | PathLike[str],
    k: Ks = None,
    *,
    question: str | None = None,
) -> list[Path]:
    """Write a study's tables as CSV files or as one workbook.

    Parameters
    ----------
    study : Study or path
    to : str or path
        A folder for CSV files, or a name that ends in ``.xlsx``. A file that an earlier export did
        not write is never replaced.
    k : int, str or list of int, optional
        Make the tables that are made for each K only at these, such as ``"7,20"``.
    question : str, optional
        In a survey of several questions, export only this one. Otherwise a `Study` gives its own,
        and a path gives them all: each further one in a folder or workbook named after it.

    Returns
    -------
    list of Path
        The files written.
    """
    target = Path(to)
    if isinstance(study, Study) and not question:
        return _export(Study.of(study), target, k)
    first = Study(study.folder if isinstance(study, Study) else study, question)
    folders = list(question_folders(first.folder).values())
    everything = not question and first.folder == first.survey
    further = [other for other in map(Study, folders[1:]) if other.ks] if everything else []
    for other in further:  # before anything is written
        _asked(other, k)
    written = _export(first, target, k)
    for other in further:
        name = other.folder.name
        own = target.with_stem(f"{target.stem}-{name}") if _is_workbook(target) else target / name
        written += _export(other, own, k)
    return written


def _is_workbook(target: Path) -> bool:
    return target.suffix.lower() == ".xlsx"


@threadpool_limits.wrap(1)  # whole tables are worked out side by side instead
def _export(study: Study, target: Path, k: Ks) -> list[Path]:
    if _is_workbook(target):
        check_output(target, "workbook")
        write_output(target, workbook(study, k), "workbook")
        return [target]
    if target.is_file():
        raise UserError(
            f"--to {str(target)!r} is a file. Give a folder, or a name ending in .xlsx."
        )
    return write_outputs(target, _files(study, k), "tables", fit=study.manifest.results)


def _files(study: Study, ks: Ks) -> Iterator[tuple[str, bytes]]:
    for name, table in tables(study, ks):
        yield f"{name}.csv", csv_bytes(table)
        if name == "coded":
            yield "coded.sav", spss_bytes(study)


def workbook(study: Study, ks: Ks = None) -> bytes:
    """Every table as a sheet, after the crosstabs laid out for reading."""
    ks = None if study.is_scaling else _asked(study, ks)
    sheets = ((name, table) for name, table in tables(study, ks) if name != "crosstabs")
    if study.is_scaling or not has_crosstab(study):
        return workbook_bytes(sheets)
    public = shared(study)
    laid_out = crosstab(public, _leading_coding(study, ks))
    return workbook_bytes(sheets, lambda book: write_sheet(book, public, laid_out))


def _asked(study: Study, ks: Ks) -> list[int]:
    study.check_topics()
    asked = parse_ks(str(ks)) if isinstance(ks, str | int | np.integer) else ks or ()
    return [study.check_k(k) for k in dict.fromkeys(asked)]


def _leading_coding(study: Study, ks: list[int] | None) -> Coding:
    """What the findings and crosstabs speak of: the codebook, or the first K's topics."""
    return coding_of(study, ks[0] if ks else study.opening_k)


def tables(study: StudyOrPath, ks: Ks = None) -> Tables:
    """Each table that `export` writes.

    Parameters
    ----------
    study : Study or path
    ks : int, str or list of int, optional
        Make the tables that are made for each K only at these.

    Yields
    ------
    name : str
    table : DataFrame
    """
    study = Study.of(study)
    if study.is_scaling:
        yield "positions", study.table("positions")
        yield from ((name, study.table(name)) for name in ["quantiles"] if study.has(name))
        return
    asked = _asked(study, ks)
    chosen, leading = asked or study.ks, _leading_coding(study, asked)
    # Ids link these tables to the user's own file. Every other table is fit for other eyes.
    yield "rows", study.rows[["row", "id", "stance", "status", "weight"]]
    public = shared(study)
    yield "findings", findings_table(public, leading)
    if has_crosstab(study):
        yield "crosstabs", crosstab(public, leading).long()
    if codes := code_coding(study):
        yield "codebook", codebook_table(study)
        yield "mentions", _mentions(public, codes)
        if with_same_codes(study, codes):
            across = by_question(public, codes).rename(columns=MENTIONS)
            yield "mentions_by_question", _arranged("mentions_by_question", across)
        coded = coded_table(study)
        yield "coded", coded.assign(id=study.rows["id"].to_numpy()[coded["row"] - 1])
    yield from _tables_of_models(study, chosen)


def _tables_of_models(study: Study, ks: list[int]) -> Tables:
    """Other threads work out the small tables while the caller writes the large ones."""
    public, gathered = shared(study), defaultdict(list)
    pool = ThreadPoolExecutor(HELPING_THREADS)
    try:
        placed = positions.models(study) and pool.submit(positions.all_level_positions, public)
        summaries = pool.map(lambda k: list(_summaries(public, k, k == ks[0])), ks)
        yield from _whole_study(public)
        yield "top_responses", _top_responses(public, ks)
        for k in ks:
            yield from ((f"{name}_k{k}", table) for name, table in _respondents(study, k))
        if placed:
            yield "positions", placed.result()
        for name, table in chain.from_iterable(summaries):
            gathered[name].append(table)
    finally:
        pool.shutdown(cancel_futures=True)
    yield from ((name, pd.concat(parts)) for name, parts in gathered.items())


def _summaries(study: Study, k: int, with_codebook: bool) -> Tables:
    yield from _analyses(study, k)
    for coding in codings(unshared(study), k).values():
        if coding.k or with_codebook:
            yield from _comparisons(study, coding)


def _arranged(name: str, table: pd.DataFrame) -> pd.DataFrame:
    return table[[column for column in COLUMNS[name].split() if column in table]]


def _whole_study(study: Study) -> Tables:
    """The tables that cover every fitted K, or need none."""
    yield "topics", _arranged("topics", study.topics(family=None))
    yield "accounting", accounting(study.rows)
    yield "non_answers", study_non_answers(study)
    if len(letters := campaigns(study)):
        yield "campaigns", letters
    themed = [table for k in study.ks if len(table := themes(study, k))]
    yield "themes", pd.concat(themed) if themed else themes(study, study.ks[0])
    yield from ((name, study.table(name)) for name in AS_STORED if study.has(name))
    yield from ((name, study.named(study.table(name))) for name in BY_TOPIC if study.has(name))
    if study.sided:
        yield "support", support_table(study)
        reasons = pd.concat(sides(study, coding_of(study, k, "topics")) for k in study.ks)
        yield "reasons", _arranged("reasons", reasons.assign(family=COMBINED))
    if study.has("flows"):
        flows = study.named(study.table("flows"))
        codes = study.topics(family=None).set_index(["family", "k", "index"])["topic"]
        sources = pd.MultiIndex.from_frame(flows[["family", "source_k", "source"]])
        yield "word_flows", flows.assign(source=codes[sources].to_numpy())
    if study.has("accuracy"):
        curves = study.table("accuracy")
        yield "accuracy", curves.drop_duplicates(["features", "k"], keep="last").drop(columns="n")
        yield "accuracy_curves", curves


def _respondents(study: Study, k: int) -> Tables:
    """The tables with a row for each respondent, which are written once for each chosen K."""
    model, people = study.model(k), study.rows[["row", "id"]]
    fitted = people.iloc[model.rows].reset_index(drop=True)
    if not study.why_not(Analysis.SHARES):
        yield "shares", study.by_code(k, fitted, model.shares)
    yield "mixtures", study.by_code(k, fitted, model.fit.mixtures)
    if len(model.others):
        undecided = people.iloc[model.others].reset_index(drop=True)
        yield "neither_shares", study.by_code(k, undecided, model.other_shares)
    points = principal_points(study, k).set_index("position")[["x", "y"]].round(6)
    if study.has("segments"):
        points["segment"] = pd.Series(segments.membership(study, k), model.rows, "Int8")
    yield "map", people.join(points, how="inner")


def _analyses(study: Study, k: int) -> Tables:
    """One K's rows of the tables that describe the model."""
    yield "correlations", correlations(study, k)
    yield "topic_abundance", topic_abundance(study, k)
    yield "word_senses", word_senses(study, k, np.arange(len(study.corpus.stems)))
    if study.has("segments"):
        yield "segments", segments.segments(study, k)
    if not study.why_not(Analysis.SHARES):
        yield "document_abundance", document_abundance(study, k)
        if study.has("labels"):
            yield "label_words", label_words(study, k)


def _comparisons(study: Study, coding: Coding) -> Tables:
    """One coding's rows of the tables that compare groups. Themes and codes get their own files."""
    if study.why_not(Analysis.SHARES):
        return

    def named(name: str, table: pd.DataFrame) -> tuple[str, pd.DataFrame]:
        if coding.kind == "topics":
            return name, _arranged(name, table)
        own = _arranged(name, table).drop(columns=["topic"] if coding.k else ["topic", "k"])
        if coding.kind == "codes":
            own.insert(0, "code", table["category"])
        return f"{coding.noun}_{name}", own

    if study.sided and coding.kind != "topics":
        yield named("reasons", sides(study, coding))
    for by in effects.variables(study):
        for adjusted in False, True:
            yield named("effects", effects.effects(study, coding, by, adjusted))
        if effects.has_curve(study, by):
            yield named("effect_curves", effects.curves(study, coding, by))
    if study.settings.formula:
        yield named("coefficients", effects.coefficients(study, coding))
    if study.has("time"):
        yield "trends", _arranged("trends", trends(study, coding))


def _mentions(study: Study, codes: Coding) -> pd.DataFrame:
    everyone = prevalence(study, codes).assign(covariate="(all)")
    groups = (effects.effects(study, codes, by) for by in effects.variables(study))
    table = pd.concat([everyone, *groups])
    return _arranged("mentions", table.rename(columns=MENTIONS))


def _pins_first(study: Study, k: int, index: int) -> list[quotes.Quote]:
    pins = quotes.pinned(study, k, index)
    keys = {quote.key for quote in pins}
    return pins + [quote for quote in quotes.responses(study, k, index) if quote.key not in keys]


def _top_responses(study: Study, ks: list[int]) -> pd.DataFrame:
    topics = study.topics()
    topics = topics[topics["k"].isin(ks)]
    records = [
        (k, code, name, rank, quote.position + 1, quote.side, quote.times, quote.passage)
        for k, index, code, name in topics[["k", "index", "topic", "name"]].to_numpy()
        for rank, quote in enumerate(_pins_first(study, k, index), 1)
    ]
    return pd.DataFrame(
        records, columns=["k", "topic", "name", "rank", "row", "stance", "times", "text"]
    )
