"""A study's results as the tables that people take away. docs/exports.md lists them."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from precompute.errors import UserError
from precompute.explore import curation, findings, quotes
from precompute.explore.maps import principal_points
from precompute.explore.responses import accounting, non_answers
from precompute.settings import parse_ks
from precompute.study.folder import write_atomically
from precompute.study.reader import Study
from precompute.study.spreadsheets import csv_bytes, workbook_bytes

Tables = Iterator[tuple[str, pd.DataFrame]]

TOPIC_COLUMNS = [
    *("family", "k", "topic", "name", "parent", "prevalence", "oppose_share", "exclusivity"),
    *("coherence", "top_words", "theme", "leans", "closeness", "language"),
]
AS_STORED = (
    *("heldout", "measures", "measures_by_split", "verdicts", "quality", "fits", "support"),
    *("background_check", "vocabulary", "predictive_words"),
)
BY_TOPIC = "topic_words", "reasons", "predictive_topics"
WORKBOOK = "tables.xlsx"


def export(
    study: Study | str | PathLike[str],
    to: str | PathLike[str],
    k: str | int | Iterable[int] | None = None,
) -> list[Path]:
    """Write the tables as CSV files into the folder `to`, or as one workbook if it ends in .xlsx.

    `k` limits the tables that have a row for each answer.
    """
    study, target = study if isinstance(study, Study) else Study(study), Path(to)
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


def write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, lambda to: to.write_bytes(content))


def workbook(study: Study, ks: Iterable[int] | None = None) -> bytes:
    return workbook_bytes(tables(study, ks))


def tables(study: Study, ks: Iterable[int] | None = None) -> Tables:
    if not study.ks:
        raise UserError(
            "The study has no results yet. Wait for its fit, or run the same fit again."
        )
    chosen = [study.check_k(k) for k in dict.fromkeys(ks or study.ks)]
    yield "rows", study.rows[["row", "id", "stance", "status", "weight"]]
    yield "topics", study.topics(family=None)[TOPIC_COLUMNS]
    yield "findings", findings.findings(study, chosen[0] if ks else study.opening_k)
    yield "accounting", accounting(study.rows)
    yield "non_answers", non_answers(study.rows)
    yield "themes", pd.concat([curation.themes(study, k) for k in study.ks])
    yield from ((name, study.table(name)) for name in AS_STORED if study.has(name))
    yield from ((name, named(study, study.table(name))) for name in BY_TOPIC if study.has(name))
    if study.has("flows"):
        flows = named(study, study.table("flows"))
        codes = study.topics(family=None).set_index(["family", "k", "index"])["topic"]
        sources = pd.MultiIndex.from_frame(flows[["family", "source_k", "source"]])
        yield "word_flows", flows.assign(source=codes[sources].to_numpy())
    if study.has("accuracy"):
        curves = study.table("accuracy")
        yield "accuracy", curves.drop_duplicates(["features", "k"], keep="last").drop(columns="n")
        yield "accuracy_curves", curves
    yield "top_responses", _top_responses(study, chosen)
    for k in chosen:
        model, points = study.model(k), principal_points(study, k)
        who = study.rows.iloc[model.rows][["row", "id"]].reset_index(drop=True)
        yield f"shares_k{k}", by_code(study, k, who, model.shares)
        yield f"mixtures_k{k}", by_code(study, k, who, model.fit.mixtures)
        yield (
            f"map_k{k}",
            study.rows[["row", "id"]].join(points.set_index("position")[["x", "y"]], how="inner"),
        )


def named(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """Replace a table's topic indexes by codes and names, in tree order."""
    topics = study.topics(family=None) if "family" in table else study.topics()
    keys = ["family", "k", "index"]
    return (
        topics[[*keys, "topic", "name"]]
        .merge(table, on=[key for key in keys if key in table])
        .drop(columns="index")
    )


def by_code(study: Study, k: int, who: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
    topics = study.topics(k)
    columns = pd.DataFrame(
        values[:, topics["index"]].astype(float).round(7), columns=topics["topic"].tolist()
    )
    return pd.concat([who, columns], axis=1)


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
