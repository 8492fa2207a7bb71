"""The `report` command: a study as a PowerPoint deck, an offline report or crosstabs."""

from pathlib import Path

import click

from precompute.commands.console import PATH, question_option


@click.command()
@click.argument("study", type=PATH)
@click.option(
    "--to",
    type=PATH,
    required=True,
    metavar="FILE",
    help="A name that ends in .html, .pptx or .xlsx.",
)
@click.option(
    "--k",
    type=int,
    metavar="K",
    help="The number of topics for the report's tree, and for a story that has not been edited.",
)
@click.option(
    "--template",
    type=PATH,
    metavar="FILE",
    help="Your organisation's .pptx or .potx file, whose look the deck takes.",
)
@question_option
def report(
    study: Path, to: Path, k: int | None, template: Path | None, question: str | None
) -> None:
    """Write a PowerPoint deck, a report that opens offline, or crosstabs for Excel."""
    from dashboard.report import write_report

    write_report(study, to, k, template, question)
    click.echo(f"Wrote {to}")
