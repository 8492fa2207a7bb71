"""A study's results as the tables that people take away. docs/exports.md lists them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from precompute.errors import UserError
from precompute.explore import curation, effects, findings, positions, quotes, segments, trends
from precompute.explore.abundance import document_abundance, topic_abundance
from precompute.explore.accounting import accounting, non_answers
from precompute.explore.correlations import correlations
from precompute.explore.labels import label_words
from precompute.explore.maps import principal_points
from precompute.explore.words import word_senses
from precompute.files import write_file
from precompute.options import parse_ks
from precompute.spreadsheets import csv_bytes, workbook_bytes
from precompute.study.reader import Study

Tables = Iterator[tuple[str, pd.DataFrame]]

TOPIC_COLUMNS = [
    *("family", "k", "topic", "name", "parent", "prevalence", "oppose_share", "exclusivity"),
    *("coherence", "top_words", "theme", "leans", "closeness", "language"),
]
AS_STORED = (
    *("heldout", "measures", "measures_by_split", "verdicts", "quality", "fits", "support"),
    *("background_check", "vocabulary", "predictive_words", "label_prediction"),
)
BY_TOPIC = "topic_words", "reasons", "predictive_topics"


def export(
    study: Study | str | PathLike[str],
    to: str | PathLike[str],
    k: str | int | Iterable[int] | None = None,
) -> list[Path]:
    """Write the tables as CSV files into the folder `to`, or as one workbook if it ends in .xlsx.

    `k` limits the tables of answers and the analyses that are made for each K.
    """
    study, target = Study.of(study), Path(to)
    ks = parse_ks(str(k)) if isinstance(k, str | int) else k
    files: Iterable[tuple[Path, bytes]]
    if target.suffix.lower() == ".xlsx":
        files = [(target, workbook(study, ks))]
    elif target.is_file():
        raise UserError(
            f"--to {str(target)!r} is a file. Give a folder, or a name ending in .xlsx."
        )
    else:
        files = ((target / f"{name}.csv", csv_bytes(table)) for name, table in tables(study, ks))
    written = []
    for path, content in files:
        write_file(path, content)
        written.append(path)
    return written


def workbook(study: Study, ks: Iterable[int] | None = None) -> bytes:
    return workbook_bytes(tables(study, ks))


def tables(study: Study, ks: Iterable[int] | None = None) -> Tables:
    if study.is_scaling:
        yield "positions", study.table("positions")
        yield from ((name, study.table(name)) for name in ["quantiles"] if study.has(name))
        return
    study.check_topics()
    chosen = [study.check_k(k) for k in dict.fromkeys(ks or study.ks)]
    yield "rows", study.rows[["row", "id", "stance", "status", "weight"]]
    yield "topics", study.topics(family=None)[TOPIC_COLUMNS]
    yield "findings", findings.findings(study, chosen[0] if ks else study.opening_k)
    yield "accounting", accounting(study.rows)
    yield "non_answers", non_answers(study.rows)
    yield "themes", pd.concat([curation.themes(study, k) for k in study.ks])
    yield from ((name, study.table(name)) for name in AS_STORED if study.has(name))
    yield from ((name, study.named(study.table(name))) for name in BY_TOPIC if study.has(name))
    if study.has("flows"):
        flows = study.named(study.table("flows"))
        codes = study.topics(family=None).set_index(["family", "k", "index"])["topic"]
        sources = pd.MultiIndex.from_frame(flows[["family", "source_k", "source"]])
        yield "word_flows", flows.assign(source=codes[sources].to_numpy())
    if study.has("accuracy"):
        curves = study.table("accuracy")
        yield "accuracy", curves.drop_duplicates(["features", "k"], keep="last").drop(columns="n")
        yield "accuracy_curves", curves
    if positions.models(study):
        yield "positions", positions.all_level_positions(study)
    yield "top_responses", _top_responses(study, chosen)
    gathered = defaultdict(list)
    for k in chosen:
        yield from ((f"{name}_k{k}", table) for name, table in _at(study, k))
        for name, table in _analyses(study, k):
            gathered[name].append(table)
    yield from ((name, pd.concat(parts)) for name, parts in gathered.items())


def _at(study: Study, k: int) -> Tables:
    """The tables that are written once for each chosen K."""
    model, people = study.model(k), study.rows[["row", "id"]]
    who = people.iloc[model.rows].reset_index(drop=True)
    shared = "shares" not in study.manifest.withheld
    if shared:
        yield "shares", study.by_code(k, who, model.shares)
    yield "mixtures", study.by_code(k, who, model.fit.mixtures)
    if len(model.others):
        yield (
            "neither_shares",
            study.by_code(k, people.iloc[model.others].reset_index(drop=True), model.other_shares),
        )
    points = principal_points(study, k).set_index("position")[["x", "y"]].round(6)
    if study.has("segments"):
        points["segment"] = pd.Series(segments.membership(study, k), model.rows, "Int8")
    yield "map", people.join(points, how="inner")


def _analyses(study: Study, k: int) -> Tables:
    """The tables that the chosen K share."""
    yield "correlations", correlations(study, k)
    yield "topic_abundance", topic_abundance(study, k)
    yield "word_senses", word_senses(study, k, np.arange(len(study.corpus.stems)))
    if study.has("segments"):
        yield "segments", segments.segments(study, k)
    if "shares" in study.manifest.withheld:
        return
    yield "document_abundance", document_abundance(study, k)
    for by in effects.variables(study):
        for adjusted in False, True:
            yield "effects", effects.effects(study, k, by, adjusted).assign(adjusted=adjusted)
        if effects.has_curve(study, by):
            yield "effect_curves", effects.curves(study, k, by)
    if study.settings.formula:
        yield "coefficients", effects.coefficients(study, k)
    if study.has("time"):
        yield "trends", trends.trends(study, k).drop(columns="start")
    if study.has("labels"):
        yield "label_words", label_words(study, k)


def _top_responses(study: Study, ks: list[int]) -> pd.DataFrame:
    topics = study.topics()
    topics = topics[topics["k"].isin(ks)]
    records = [
        (k, code, name, rank, quote.position + 1, quote.side, quote.times, quote.passage)
        for k, index, code, name in topics[["k", "index", "topic", "name"]].to_numpy()
        for rank, quote in enumerate(quotes.responses(study, k, index), 1)
    ]
    return pd.DataFrame(
        records, columns=["k", "topic", "name", "rank", "row", "stance", "times", "text"]
    )
