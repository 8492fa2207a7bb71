"""What all commands share: options, progress, and how errors end."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import get_annotations
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_origin

import click

from precompute.errors import UserError, explain_system_error
from precompute.options import Options, flag, format_ks

if TYPE_CHECKING:
    from precompute.run.progress import Listener, Progress

Command = Callable[..., Any]
PATH = click.Path(path_type=Path)
out_option = click.option(
    "--out", type=PATH, required=True, metavar="STUDY", help="The study folder to write."
)
question_option = click.option(
    "--question", metavar="COL", help="In a survey of several questions, the one to use."
)


def options_of(
    settings: type[Options], without: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """An option for each field. Values stay text, for the settings to validate."""

    def decorate(command: Command) -> Command:
        own_first = [name for kind in settings.__mro__ for name in get_annotations(kind)]
        for name in reversed([name for name in own_first if name in settings.model_fields]):
            field = settings.model_fields[name]
            if name in without:
                continue
            default = format_ks(field.default) if name == "k" else field.default
            command = click.option(
                flag(name),
                name,
                default=None,
                is_flag=field.annotation is bool,
                multiple=get_origin(field.annotation) is tuple and name != "k",
                metavar=field.json_schema_extra["value"],  # type: ignore[index]
                help=f"{field.description}{f'  [default: {default}]' if default else ''}",
            )(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def note(text: str) -> None:
    click.echo(text, err=True)


@contextmanager
def showing_progress() -> Iterator["Listener"]:
    """A bar in a terminal, and a line for every stage and tenth of the work in a log."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        bars.SpinnerColumn(),
        "{task.description}",
        bars.BarColumn(),
        bars.TaskProgressColumn(),
    )
    bar = bars.Progress(*columns, "{task.fields[left]}", console=console, transient=True)
    task, logged = bar.add_task("Starting", total=1, left=""), set()

    def show(progress: "Progress") -> None:
        mark = progress.stage, int(progress.fraction * 10)
        if console.is_terminal:
            bar.start()
            bar.update(
                task,
                description=progress.stage,
                completed=progress.fraction,
                left=progress.time_left,
            )
        elif mark not in logged:
            logged.add(mark)
            note(f"{progress.fraction:4.0%}  {progress.stage}  {progress.time_left}".rstrip())

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def run(command: click.Command) -> None:
    """A user's mistake ends with status 2 and a line or two."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal has every letter
    # Imports and tables make millions of objects and little garbage, so look for it seldom, and
    # not at all on the way out. That saves every command half a second or more.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        command.main(prog_name="stancetree", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        _fail(f"{error.format_message()} See --help.")
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(explain_system_error(error))
    except click.Abort:
        note("Stopped. What was finished is kept, and the same command carries on from there.")
        os._exit(130)  # without waiting for the fits that threads have under way


def _fail(message: str) -> None:
    note(f"Error: {message}")
    sys.exit(2)
