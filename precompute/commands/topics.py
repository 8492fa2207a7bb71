"""`fit`, `import`, `score` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from precompute.commands.console import given, note, options_of, showing_progress
from precompute.settings import FITTING, Settings

if TYPE_CHECKING:
    from precompute.preparation import Prepared
    from precompute.study.reader import Study

PATH = click.Path(path_type=Path)
out_option = click.option(
    "--out", type=PATH, required=True, metavar="STUDY", help="The study folder to write."
)


@click.command()
@click.argument("file", type=PATH)
@out_option
@options_of(Settings)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Threads to use.  [default: all cores]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster.")
def fit(file: Path, out: Path, jobs: int | None, scheduler: str | None, **options: Any) -> None:
    """Fit topic models to a survey's answers, and store the study."""
    Settings.checked(**given(options))  # a mistake is named before the slow imports
    from precompute.run import pipeline

    with showing_progress() as progress:
        study = pipeline.fit(
            file,
            out,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            on_prepared=_announce,
            **given(options),
        )
    _conclude(study)


def _announce(prepared: "Prepared") -> None:
    kept = prepared.kept
    note(
        f"Using {kept.sum():,} of {len(kept):,} rows, with {len(prepared.corpus.stems):,} words, "
        f"read by {prepared.settings.read}."
    )
    for reason, count in prepared.rows["status"][~kept].value_counts().items():
        note(f"  left out: {count:,} {reason}")
    for reading in prepared.readings:
        note(f"  {reading}")
    for notice in prepared.notices:
        note(f"Note: {notice}")


def _conclude(study: "Study") -> None:
    from precompute.edits.topics import unmatched
    from precompute.prose.cautions import cautions

    for text in dict.fromkeys([*study.manifest.withheld.values(), *cautions(study)]):
        note(f"Note: {text}")
    if lost := unmatched(study):
        note(
            f"Note: {len(lost)} of your topic names match no topic now. The Topics page lists them."
        )
    click.echo(f'Done. See it with: stancetree serve "{study.folder}"')


@click.command()
@click.argument("study", type=PATH)
@click.option(
    "--to",
    type=PATH,
    required=True,
    metavar="FOLDER",
    help="A folder for CSV files, or a name ending in .xlsx.",
)
@click.option(
    "--k", multiple=True, metavar="RANGE", help="Write the answers' shares only at these K."
)
def export(study: Path, to: Path, k: tuple[str, ...]) -> None:
    """Write a study's tables."""
    from precompute.exports import export as write

    written = write(study, to, ",".join(k) or None)
    click.echo(f"Wrote {to}" if written == [to] else f"Wrote {len(written)} tables to {to}")


SETTLED_IN_R = (
    *(name for name in FITTING if name != "seed"),
    *(
        "question",
        "question_stance",
        "formula",
        "read",
        "encoder",
        "translate",
        "translation_model",
    ),
    *("drop_word", "keep_word", "merge_word", "phrase", "non_answer", "keep_answer", "keep_copies"),
)


@click.command("import")
@click.argument("fits", type=PATH, nargs=-1, required=True, metavar="FIT.rds...")
@click.option(
    "--data",
    type=PATH,
    required=True,
    metavar="FILE",
    help="One row for each modelled answer, in order.",
)
@out_option
@options_of(Settings, without=SETTLED_IN_R)
def import_(fits: tuple[Path, ...], data: Path, out: Path, **options: Any) -> None:
    """Make a study of models that R's stm fitted."""
    from precompute.run.importing import import_fits

    with showing_progress() as progress:
        study = import_fits(fits, data, out, progress=progress, **given(options))
    _conclude(study)


@click.command()
@click.argument("study", type=PATH)
@click.argument("file", type=PATH)
@click.option("--k", type=int, required=True, metavar="K", help="The model to score with.")
@click.option("--to", type=PATH, required=True, metavar="FILE.csv", help="The file to write.")
@click.option("--text", metavar="COL", help="The answers, if their column has another name here.")
@click.option("--words", is_flag=True, help="Add the words that each answer was scored by.")
@click.option("--encoder", metavar="FOLDER", help=Settings.model_fields["encoder"].description)
def score(study: Path, file: Path, k: int, to: Path, **options: Any) -> None:
    """Give new answers their topic shares and, if there is a codebook, their codes."""
    from precompute import scoring
    from precompute.outputs import check_output, write_output
    from precompute.spreadsheets import csv_bytes

    check_output(to, "scores")
    scores = scoring.score(study, file, k, **options)
    write_output(to, csv_bytes(scores), "scores")
    click.echo(f"Wrote {to}. {scoring.summary(scores)}")
