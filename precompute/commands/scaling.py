"""`scale` and its four models."""

from pathlib import Path
from typing import Any

import click

from precompute.commands.console import PATH, given, note, options_of, out_option
from precompute.options import quote
from precompute.scaling.settings import MODELS

ABOUT = {
    "wordscores": "Score texts by the words of reference texts.",
    "wordfish": "Place texts on the axis that their words differ most on.",
    "follow": "Place users and accounts by who follows whom.",
    "news": "Model which outlets users share, by ideological distance.",
}


@click.group()
def scale() -> None:
    """Estimate where speakers, users or accounts stand."""


def _add(model: str) -> None:
    @scale.command(model, help=ABOUT[model])
    @click.argument("file", type=PATH)
    @out_option
    @options_of(
        MODELS[model], without=("left", "right", "max_steps") if model == "wordscores" else ()
    )
    def command(file: Path, out: Path, **options: Any) -> None:
        from precompute.scaling import pipeline

        for notice in pipeline.scale(model, file, out, **given(options)).manifest.notices:
            note(notice)
        click.echo(f"Done. See it with: stancetree serve {quote(str(out))}")


for _model in MODELS:
    _add(_model)
