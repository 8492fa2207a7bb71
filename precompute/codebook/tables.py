"""The codebook and the coded answers as tables, and as a file for SPSS."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from precompute.codebook.agreement import compare_with_check
from precompute.codebook.answers import wording
from precompute.codebook.book import LISTED, TAUGHT
from precompute.codebook.coder import likely
from precompute.codebook.coding import code_coding, file_rows
from precompute.codebook.names import NONE, SEPARATOR
from precompute.codebook.sheet_rows import MACHINE, PERSON
from precompute.codebook.workspace import require_codes, workspace
from precompute.coding.topics import topic_coding
from precompute.errors import UserError
from precompute.study.meaning import answer_vectors, embed
from precompute.study.reader import Study, StudyOrPath
from precompute.survey.respondents import NEITHER, SIDES

LONGEST_SPSS_LABEL = 250  # bytes


def joined(names: Sequence[str], members: np.ndarray) -> list[str]:
    """Each answer's codes as a sheet has them."""
    patterns, which = np.unique(members, axis=0, return_inverse=True)
    cells = [SEPARATOR.join(np.array(names, object)[pattern]) or NONE for pattern in patterns]
    return [cells[number] for number in which.ravel()]


def codebook_table(study: StudyOrPath) -> pd.DataFrame:
    """A row for each code. `taught` is how many answers a person gave it, outside the check."""
    coded = workspace(study).coded()
    book, agreement = coded.book, compare_with_check(coded)
    table = pd.DataFrame([code.model_dump() for code in book.codes]).rename(columns={"id": "code"})
    taught = (book.applies & np.isin(book.source, [LISTED, TAUGHT])).sum(axis=0)
    return table.assign(taught=taught).join(agreement[["checked", "precision", "recall"]])


def coded_table(study: StudyOrPath) -> pd.DataFrame:
    """A row for each answer, with its codes and whether a `person` or the `machine` gave them."""
    space = workspace(study)
    coded, (rows, answer) = space.coded(), file_rows(space.study)
    return (
        space.study.rows[["row", "id"]]
        .iloc[rows]
        .assign(
            codes=joined(require_codes(coded.book).names, coded.members[answer]),
            by=np.where(coded.by_person[answer], PERSON, MACHINE),
        )
        .reset_index(drop=True)
    )


def spss_bytes(study: StudyOrPath) -> bytes:
    """`coded_table` as a .sav file, with a labelled 0/1 variable for each code."""
    import pyreadstat

    space = workspace(study)
    coded, (rows, answer) = space.coded(), file_rows(space.study)
    book, study = require_codes(coded.book), space.study
    frame = study.rows[["row", "id", "weight"]].iloc[rows].reset_index(drop=True)
    frame["coded_by"] = np.where(coded.by_person[answer], 1, 2)
    labels: dict[str, str | None] = {"row": "Row in the survey file", "id": "Respondent"}
    labels |= {"weight": "Weight", "coded_by": "Who gave the codes"}
    values: dict[str, dict[float, str]] = {"coded_by": {1: "Person", 2: "Machine"}}
    if study.sided:
        sides = [*SIDES, NEITHER]
        frame["side"], labels["side"] = pd.Index(sides).get_indexer(study.stances[rows]) + 1, "Side"
        names = study.settings.side_names
        values["side"] = {n: names.get(side, "Neither side") for n, side in enumerate(sides, 1)}
    frame = frame.join(pd.DataFrame(coded.members[answer].astype(int), columns=book.ids))
    for code in book.codes:
        labels[code.id] = code.name.encode()[:LONGEST_SPSS_LABEL].decode(errors="ignore")
        values[code.id] = {0: "Not mentioned", 1: "Mentioned"}
    with TemporaryDirectory() as folder:
        pyreadstat.write_sav(
            frame,
            path := Path(folder, "coded.sav"),
            column_labels=labels,
            variable_value_labels=values,
            variable_measure=dict.fromkeys(values, "nominal"),
            variable_format=dict.fromkeys(["row", *values], "F8.0"),
        )
        return path.read_bytes()


def code_texts(study: StudyOrPath, texts: Sequence[str]) -> pd.DataFrame:
    """The codebook applied to new answers: `codes`, and then each code's probability by its id.

    A blank answer is left blank. One that a person has coded in the study gets those codes.
    """
    space = workspace(study)
    coded = space.coded()
    book = require_codes(coded.book)
    written = pd.Series(list(texts), dtype=str).loc[lambda column: column.str.strip() != ""]
    if written.empty:
        return pd.DataFrame(index=range(len(texts)), columns=["codes", *book.ids], dtype=float)
    by_meaning = answer_vectors(space.study) is not None
    vectors = embed(space.study, written.tolist()) if by_meaning else None
    probabilities = space.coder(book).apply(space.describer.describe(written.tolist(), vectors))
    members = likely(probabilities)
    read = {wording(space.answers.texts[number]): number for number in np.flatnonzero(book.read)}
    for row, text in enumerate(written):
        if (number := read.get(wording(text))) is not None:
            probabilities[row], members[row] = coded.values[number], coded.members[number]
    table = pd.DataFrame(probabilities.astype(float).round(4), written.index, book.ids)
    table.insert(0, "codes", joined(book.names, members))
    return table.reindex(range(len(texts)))


def codes_in_topics(study: Study, k: int) -> pd.DataFrame:
    """For each topic at K, the `part` of its answers that have each code, the largest first.

    A topic's answers are those whose main topic it is. `answers` counts those with the code.
    """
    topics, codes = topic_coding(study, k), code_coding(study)
    if codes is None:
        raise UserError("The study has no codebook.")
    rows, in_topics, in_codes = np.intersect1d(topics.rows, codes.rows, return_indices=True)
    main = (topics.members & topics.counted[:, None])[in_topics].astype(float)
    members = codes.members[in_codes]
    weighted = main * study.weights[rows, None]
    index = pd.MultiIndex.from_product(
        [[topic.topic for topic in topics.categories], range(len(codes.categories))]
    )
    part = weighted.T @ members / weighted.sum(axis=0).clip(1e-12)[:, None]
    columns = {
        "topic": index.get_level_values(0),
        "code": [codes.categories[column].id for _, column in index],
        "name": [codes.categories[column].name for _, column in index],
        "answers": (main.T @ members).astype(int).ravel(),
        "part": part.ravel(),
    }
    table = pd.DataFrame(columns)
    return table[table["answers"] > 0].sort_values(["topic", "part"], ascending=[True, False])
