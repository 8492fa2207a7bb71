"""From a file to a scaling study."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from precompute.errors import UserError, quoted
from precompute.keywords import with_keywords
from precompute.scaling import results
from precompute.scaling.counts import groups_of
from precompute.scaling.networks import scale_follow, scale_news
from precompute.scaling.settings import MODELS, TextScaling
from precompute.scaling.texts import scale_wordfish, scale_wordscores
from precompute.study.folder import Manifest, matrix_arrays
from precompute.study.reader import Study
from precompute.study.writer import check_destination, writing
from precompute.survey.reading import Source, read_table

FITS: dict[str, Callable[..., results.Result]] = {
    "wordscores": scale_wordscores,
    "wordfish": scale_wordfish,
    "follow": scale_follow,
    "news": scale_news,
}


@with_keywords(*MODELS.values())
def scale(model: str, source: Source, out: str | PathLike[str], **options: Any) -> Study:
    """Place texts, users or accounts on one axis, and store the study.

    Parameters
    ----------
    model : {"wordscores", "wordfish", "follow", "news"}
        Each takes the options that `stancetree scale MODEL --help` lists.
    source : path or DataFrame
        The texts, the follows or the shares.
    out : path
        The study folder to write.
    **options

    Returns
    -------
    Study
        Its table "positions" has a row for each text and word, or each user and account.
    """
    if model not in MODELS:
        raise UserError(f"There is no scaling model {model!r}. There are {quoted(MODELS)}.")
    settings = MODELS[model].checked(**options)
    table = read_table(source, settings.sheet)
    manifest = Manifest(
        kind=model,
        source=table.name,
        checksum=table.checksum,
        synthetic=table.synthetic,
        settings=settings.model_dump(mode="json"),
    )
    check_destination(Path(out), manifest)
    with threadpool_limits(1):  # so that the numbers do not depend on the number of cores
        result = FITS[model](table, settings)
    counts = result.counts
    rows = result.rows.assign(name=counts.rows, count=counts.matrix.sum(axis=1))
    rows["group"] = groups_of(table, settings.group, counts) if settings.group else ""
    columns = result.columns.assign(name=counts.columns, count=counts.matrix.sum(axis=0), group="")
    positions = pd.concat([rows, columns], ignore_index=True)
    first = ["kind", "name", "position", "se"]
    manifest.notices = [result.direction, *table.notices, *counts.notices, *result.notices]
    if len(unscored := rows["name"][rows["position"].isna()]):
        manifest.notices.append(
            f"Unscored, for want of known words, counts or a position: {quoted(unscored, 4)}."
        )
    with writing(Path(out), manifest) as writer:
        writer.table(
            "positions", positions[first + [name for name in positions if name not in first]]
        )
        writer.arrays("counts", matrix_arrays(counts.matrix))
        for name, extra in result.tables.items():
            writer.table(name, extra)
        if isinstance(settings, TextScaling) and (column := settings.text or settings.clean_text):
            texts = pd.DataFrame({"place": counts.row_of, "text": table[column]})
            writer.table("texts", texts[counts.row_of >= 0])
    return Study(out)
