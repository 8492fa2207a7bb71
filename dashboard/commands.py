"""The `stancetree` command: the dashboard itself, `serve` and `report`, and the batch commands."""

import gc
from pathlib import Path

import click

from dashboard.report_command import report
from precompute.commands import codebook, scaling, topics
from precompute.commands.console import PATH, Command, question_option

LOOPBACK = "127.0.0.1"


def server_options(command: Command) -> Command:
    command = click.option("--no-browser", is_flag=True, help="Do not open a browser.")(command)
    ports = click.IntRange(0, 65535)
    return click.option(
        "--port", type=ports, metavar="N", help="[default: the first free from 8050]"
    )(command)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--example", type=click.Choice(["demo", "carbon-tax"]), help="Fit and open an example survey."
)
@server_options
@click.version_option(package_name="stancetree")
@click.pass_context
def stancetree(
    context: click.Context, example: str | None, port: int | None, no_browser: bool
) -> None:
    """See how two sides of a public question reason.

    With no command, opens the dashboard on a synthetic survey; your own can be dropped in there.
    """
    if context.invoked_subcommand:
        return
    gc.disable()  # until the server is up: importing makes many objects, and no garbage
    from dashboard import server
    from dashboard.library import Library, library_folder
    from dashboard.view import Site

    listener = server.listen(LOOPBACK, port)
    site = Site(Library(library_folder(), first=example or "demo"))
    site.jobs.resume(site.library)
    if example or not site.library.was_deleted("demo"):
        site.jobs.fit_example(site.library.example(site.library.first))
    server.serve(site, LOOPBACK, listener, not no_browser)


@stancetree.command()
@click.argument("study", type=PATH)
@question_option
@server_options
@click.option(
    "--host",
    default=LOOPBACK,
    metavar="H",
    help="Any other than this computer's own demands a token.",
)
@click.option("--read-only", is_flag=True, help="Allow no edit, upload or job.")
def serve(
    study: Path,
    question: str | None,
    port: int | None,
    no_browser: bool,
    host: str,
    read_only: bool,
) -> None:
    """Open a study in the dashboard."""
    gc.disable()  # as above
    from dashboard import access, server
    from dashboard.library import Library, library_folder
    from dashboard.view import Site
    from precompute.study.reader import Study

    opened = Study(study, question)
    opened.check()
    listener = server.listen(host, port)
    # Others never see the user's other studies.
    private = access.is_loopback(host) and not read_only
    site = Site(Library(library_folder() if private else None, study), read_only)
    site.jobs.resume(site.library)
    server.serve(site, host, listener, not no_browser, question and opened.question_name)


for batch_command in (
    *(topics.fit, topics.update, topics.remove, topics.export, topics.score, topics.import_),
    *(codebook.code, codebook.check, scaling.scale, report),
):
    stancetree.add_command(batch_command)
