"""`code` and `check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from precompute import codebook
from precompute.commands.console import PATH, note, question_option
from precompute.errors import UserError
from precompute.options import quote

if TYPE_CHECKING:
    import pandas as pd

    from precompute.study.reader import Study

NEXT_COMMANDS = {
    "draft": "code {} --from-topics K",
    "edit": "serve {}",
    "teach": "code {} --queue 50 --to teach.xlsx",
    "check": "check {} --draw 150 --to check.xlsx",
    "use": "export {} --to FOLDER",
}


@click.command()
@click.argument("study", type=PATH)
@question_option
@click.option("--from-topics", type=int, metavar="K", help="Draft a code from each topic at K.")
@click.option(
    "--from-list", type=PATH, metavar="FILE", help="Draft from a table: name, definition, theme."
)
@click.option("--from-labels", is_flag=True, help="Draft from the fit's --label, and teach that.")
@click.option("--share", metavar="COL", help="Share the codes of this other question.")
@click.option("--replace", is_flag=True, help="Let the draft replace the present codebook.")
@click.option(
    "--teach",
    type=PATH,
    multiple=True,
    metavar="SHEET",
    help="People's codes: id or row, and codes. A new name becomes a new code.",
)
@click.option(
    "--queue", type=click.IntRange(1), metavar="N", help="Put the N answers to teach next in --to."
)
@click.option("--to", type=PATH, metavar="SHEET", help="The .csv or .xlsx to write for --queue.")
@click.option("--add", multiple=True, metavar="NAME", help="Add a code.")
@click.option("--rename", nargs=2, multiple=True, metavar="CODE NAME", help="Rename a code.")
@click.option("--define", nargs=2, multiple=True, metavar="CODE TEXT", help="Define a code.")
@click.option("--theme", nargs=2, multiple=True, metavar="CODE THEME", help="Give a code a theme.")
@click.option(
    "--merge", nargs=2, multiple=True, metavar="CODE OTHER", help="Merge OTHER into CODE."
)
@click.option("--split", multiple=True, metavar="CODE", help="Split a code into groups of answers.")
@click.option("--delete", multiple=True, metavar="CODE", help="Delete a code.")
@click.option("--undo", is_flag=True, help="Take back the latest step.")
def code(
    study: Path,
    question: str | None,
    from_topics: int | None,
    from_list: Path | None,
    from_labels: bool,
    share: str | None,
    replace: bool,
    teach: tuple[Path, ...],
    queue: int | None,
    to: Path | None,
    add: tuple[str, ...],
    rename: tuple[tuple[str, str], ...],
    define: tuple[tuple[str, str], ...],
    theme: tuple[tuple[str, str], ...],
    merge: tuple[tuple[str, str], ...],
    split: tuple[str, ...],
    delete: tuple[str, ...],
    undo: bool,
) -> None:
    """Draft, edit and teach a study's codebook, and show it. A CODE is an id or a name."""
    from precompute.codebook.workspace import workspace
    from precompute.study.reader import open_study

    if (from_topics is not None) + bool(from_list) + from_labels + bool(share) > 1:
        raise UserError("Give only one of --from-topics, --from-list, --from-labels and --share.")
    if bool(queue) != bool(to):
        raise UserError("--queue N and --to SHEET go together. Give both.")
    space = workspace(open_study(study, question))
    opened = space.study
    with space.journal.all_or_nothing():
        told = [f"Undid {codebook.undo(opened)}."] if undo else []
        if from_topics is not None:
            codebook.draft_from_topics(opened, from_topics, replace=replace)
        elif from_list:
            codebook.draft_from_list(opened, from_list, replace=replace)
        elif from_labels:
            codebook.draft_from_labels(opened, replace=replace)
        elif share:
            codebook.share_codebook(opened, share, replace=replace)
        definitions = dict(define)
        for name in add:
            codebook.add_code(opened, name, definition=definitions.pop(name, ""))
        for field, edits in ("name", rename), ("definition", definitions.items()), ("theme", theme):
            for which, text in edits:
                codebook.edit_code(opened, which, **{field: text})
        for pair in merge:
            codebook.merge_codes(opened, pair)
        for which in split:
            _split(opened, which)
        if delete:
            codebook.delete_codes(opened, delete)
        told += [codebook.teach(opened, sheet) for sheet in teach]
        count = codebook.write_queue(opened, to, queue) if queue and to else 0
    for sentence in told:
        note(sentence)
    if to:
        _say_written(count, to, f"code {_typed(opened.folder)} --teach")
    else:
        _show(opened)


def _typed(path: Path) -> str:
    return quote(str(path))


def _say_written(count: int, sheet: Path, command: str) -> None:
    click.echo(
        f"Wrote {count:,} answers to {sheet}. Fill in its column 'codes' from the top down, with "
        f"names joined by ';' or the word none. Then run: stancetree {command} {_typed(sheet)}"
    )


def _split(study: "Study", code: str) -> None:
    parts = next(iter(codebook.split_options(study, code).values()), None)
    if parts is None:
        raise UserError(f"The code {code!r} has too few different answers to split.")
    codebook.split_code(study, code, [(part.name, part.positions) for part in parts])


@click.command()
@click.argument("study", type=PATH)
@question_option
@click.option(
    "--draw", type=click.IntRange(1), metavar="N", help="How many random answers to put in --to."
)
@click.option(
    "--to",
    type=PATH,
    metavar="SHEET",
    help="The .csv or .xlsx to write. Without --draw, it gets the drawn answers not yet read.",
)
@click.option(
    "--read", type=PATH, multiple=True, metavar="SHEET", help="A filled-in sheet; two are compared."
)
def check(
    study: Path, question: str | None, draw: int | None, to: Path | None, read: tuple[Path, ...]
) -> None:
    """Correct a codebook's counts by a random sample that a person codes blind."""
    from precompute.codebook.workspace import require_codes, workspace
    from precompute.study.reader import open_study

    if draw and not to:
        raise UserError("--draw needs --to SHEET, a .csv or .xlsx file to write the answers in.")
    space = workspace(open_study(study, question))
    require_codes(space.book)
    with space.journal.all_or_nothing():
        told = codebook.read_check(space.study, *read) if read else ""
        count = codebook.write_check(space.study, to, draw) if to else 0
    if told:
        note(told)
    if read or not to:
        _show(space.study)
        _show_agreement(space.study)
    if to:
        _say_written(count, to, f"check {_typed(space.study.folder)} --read")


def _show(study: "Study") -> None:
    from precompute.codebook.coding import code_coding
    from precompute.codebook.progress import progress
    from precompute.codebook.sample import unsampled
    from precompute.codebook.workspace import workspace
    from precompute.coding.estimator import estimate

    if coding := code_coding(study):
        everyone = estimate(coding)
        bounds = everyone.value[0], everyone.low[0], everyone.high[0]
        for code, share, low, high in zip(coding.categories, *bounds, strict=True):
            interval = f"({100 * low:.0f}-{high:.0%})"
            click.echo(f"{code.id:>4} {share:4.0%} {interval:<9} {code.name}  [{code.basis}]")
    state = progress(workspace(study).book)
    command = NEXT_COMMANDS[state.stage].format(_typed(study.folder))
    if state.waiting or unsampled(workspace(study).book):
        command = f"check {_typed(study.folder)} --to check.xlsx"
    note(f"{state.advice} Next: stancetree {command}")


def _show_agreement(study: "Study") -> None:
    machine = codebook.machine_agreement(study)
    if len(checked := machine[machine["checked"] > 0]):
        advice = checked["needs_teaching"].map({True: "teach more", False: ""})
        shown = checked[["code", "name", "cases", "precision", "recall"]].assign(advice=advice)
        _print("The machine against the check", shown, "{:.0%}")
    if len(outlook := codebook.value_of_more_checks(study)):
        shown = outlook[["more"]].assign(points=100 * outlook["margin"])
        _print("The leading codes' margin after more checks", shown, "±{:.1f}")
    if len(readers := codebook.reader_agreement(study)):
        for (first, second), pair in readers.groupby(["first", "second"], sort=False):
            shown = pair[["code", "name", "answers", "agreement", "kappa"]]
            _print(
                f"{first} against {second}; where they differ, the later stands", shown, "{:.2f}"
            )


def _print(title: str, table: "pd.DataFrame", number: str) -> None:
    text = table.to_string(index=False, na_rep="-", float_format=number.format, max_colwidth=50)
    click.echo(f"\n{title}:\n{text}")
