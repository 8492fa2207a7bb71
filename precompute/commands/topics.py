"""`fit`, `import`, `score` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from precompute.commands.console import (
    PATH,
    Command,
    given,
    note,
    options_of,
    out_option,
    question_option,
    showing_progress,
)
from precompute.errors import quoted
from precompute.options import quote
from precompute.settings import SETTLED_IN_R, UPDATABLE, Settings

if TYPE_CHECKING:
    from precompute.preparation import Prepared
    from precompute.study.reader import Study

files_argument = click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")


def running_options(command: Command) -> Command:
    options = (
        click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster."),
        click.option(
            "--jobs",
            type=click.IntRange(1),
            metavar="N",
            help="Threads to use.  [default: all cores]",
        ),
        click.option(
            "--afresh", is_flag=True, help="Find the topics anew, not from an earlier file's."
        ),
    )
    for option in options:
        command = option(command)
    return command


@click.command()
@files_argument
@out_option
@options_of(Settings)
@running_options
def fit(files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Fit topic models to a survey's answers, and store the study.

    Several files are the survey's waves, in order.
    """
    settings = {name: value for name, value in options.items() if name in Settings.model_fields}
    Settings.checked(**given(settings))  # a mistake is named before the slow imports
    from precompute.run import fitting

    with showing_progress() as progress:
        study = fitting.fit(
            files, out, progress=progress, on_prepared=_announce, on_change=note, **given(options)
        )
    _conclude(study)


@click.command()
@click.argument("study", type=PATH)
@files_argument
@click.option("--dry-run", is_flag=True, help="Only say how the file differs.")
@options_of(Settings, without=tuple(set(Settings.model_fields) - set(UPDATABLE)))
@running_options
def update(study: Path, files: tuple[Path, ...], dry_run: bool, **options: Any) -> None:
    """Put a corrected file, a further wave or another column into a study, keeping its work.

    Give the whole survey as it is now, or each of its waves in order.
    """
    from precompute.run import fitting

    if dry_run:
        click.echo(fitting.differences(study, files, sheet=options["sheet"]))
        return
    with showing_progress() as progress:
        updated = fitting.update(
            study, files, progress=progress, on_prepared=_announce, on_change=note, **given(options)
        )
    _conclude(updated)


@click.command()
@click.argument("study", type=PATH)
@click.option("--question", required=True, metavar="COL", help="The question to remove.")
def remove(study: Path, question: str) -> None:
    """Take a question out of a survey, unless it is the first or holds any of your work."""
    from precompute.edits.questions import remove_question

    remove_question(study, question)
    click.echo(f"Removed the question {question!r}. `fit` with --question adds it again.")


def _announce(prepared: "Prepared") -> None:
    kept, settings = prepared.kept, prepared.settings
    note(
        f"Using {kept.sum():,} of {len(kept):,} rows, with {len(prepared.corpus.stems):,} words, "
        f"read by {settings.read}, for {quoted(settings.text)}."
    )
    for reason, count in prepared.rows["status"][~kept].value_counts().items():
        note(f"  left out: {count:,} {reason}")
    for reading in prepared.readings:
        note(f"  {reading}")
    for notice in prepared.notices:
        note(f"Note: {notice}")


def _conclude(first: "Study") -> None:
    from precompute.edits.topics import unmatched
    from precompute.explore.questions import fitted_questions
    from precompute.prose.cautions import cautions

    studies, notes = fitted_questions(first), dict[str, list[str]]()
    for name, study in studies.items():
        told = [*study.manifest.withheld.values(), *cautions(study)]
        if lost := unmatched(study):
            told.append(
                f"{len(lost)} of your topic names match no topic now. They are kept, and the page "
                "Names lets you put each on a topic."
            )
        for text in dict.fromkeys(told):
            notes.setdefault(text, []).append(name)
    for text, names in notes.items():
        note(f"Note{f' on {quoted(names)}' * (len(names) < len(studies))}: {text}")
    click.echo(f"Done. See it with: stancetree serve {quote(str(first.survey))}")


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
@question_option
def export(study: Path, to: Path, k: tuple[str, ...], question: str | None) -> None:
    """Write a study's tables, by default those of all its questions."""
    from precompute.exports import export as write

    written = write(study, to, ",".join(k) or None, question=question)
    click.echo(f"Wrote {to}" if written == [to] else f"Wrote {len(written)} tables to {to}")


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
@question_option
def score(study: Path, file: Path, k: int, to: Path, question: str | None, **options: Any) -> None:
    """Give new answers their topic shares and, if there is a codebook, their codes."""
    from precompute import scoring
    from precompute.outputs import check_output, write_output
    from precompute.spreadsheets import csv_bytes
    from precompute.study.reader import Study

    check_output(to, "scores")
    with showing_progress() as progress:
        scores = scoring.score(Study(study, question), file, k, progress=progress, **options)
    write_output(to, csv_bytes(scores), "scores")
    click.echo(f"Wrote {to}. {scoring.summary(scores)}")
