"""Showing a function's `**options` as the keyword parameters that they are."""

import inspect
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from precompute.options import Options

Function = TypeVar("Function", bound=Callable[..., Any])

PLACE = "**options\n"


def with_keywords(
    *settings: type[Options], without: Collection[str] = ()
) -> Callable[[Function], Function]:
    """Put each setting in the signature, and in the docstring in place of the line `**options`.

    Settings are declared once, so `help` and a notebook's completion always match the command line.
    """
    fields = {
        name: field
        for model in settings
        for name, field in model.model_fields.items()
        if name not in without
    }

    def declare(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
        defaults = {n: None if f.is_required() else f.default for n, f in fields.items()}
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in defaults.items()
        ]
        entries = "".join(
            f"{name} : default {defaults[name]!r}\n    {field.description}\n"
            for name, field in fields.items()
        )
        function.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
        function.__doc__ = (inspect.getdoc(function) or "").replace(PLACE, entries)
        return function

    return declare
