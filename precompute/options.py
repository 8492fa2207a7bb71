"""The base of all settings: fields that double as command-line options."""

import os
import re
import shlex
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from precompute import limits
from precompute.errors import UserError, nearest

Texts = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value),
]


def quote(text: str) -> str:
    """For a POSIX shell or, on Windows, for PowerShell."""
    if os.name != "nt" or re.fullmatch(r"\w[\w.=/-]*", text):
        return shlex.quote(text)
    return "'" + re.sub("(['‘’‚‛])", r"\1\1", text) + "'"


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def parse_ks(text: str) -> list[int]:
    """From '2-12' or '5,10,15-20'."""
    ks: list[int] = []
    for part in re.sub(r"\s*(-|–|\.\.)\s*", "-", text).replace(",", " ").split():
        if not (found := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)):
            raise UserError(f"--k {text!r} is not a range like 2-24 or a list like 5,10,20.")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise UserError(f"--k {part} runs backwards. Write {last}-{first}.")
        ks.extend([first, last] if last > limits.TOPICS else range(first, last + 1))
    return ks


def format_ks(ks: tuple[int, ...]) -> str:
    unbroken = len(ks) > 1 and ks[-1] - ks[0] == len(ks) - 1
    return f"{ks[0]}-{ks[-1]}" if unbroken else ",".join(map(str, ks))


def option(description: str, default: Any = None, value: str = "COL", **bounds: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"value": value}, **bounds)


class Options(BaseModel):
    """Settings whose mistakes are reported as `UserError`, under their command-line names."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False
    )

    title: str | None = option("A name for the study.", value="TEXT")
    sheet: str | None = option("The workbook's sheet; by default the fullest.", value="NAME")

    @classmethod
    def checked(cls, **values: Any) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            raise UserError(_explain(error.errors()[0], cls.model_fields)) from error

    def arguments(self) -> list[str]:
        """The command-line options that give these settings."""
        words: list[str] = []
        for name, value in self.model_dump(exclude_defaults=True).items():
            if name == "k":
                value = format_ks(value)
            for one in value if isinstance(value, tuple) else [value]:
                words.append(flag(name) if one is True else f"{flag(name)} {quote(str(one))}")
        return words


def _explain(problem: Any, fields: dict[str, Any]) -> str:
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    name = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        return f"There is no setting {name!r}. The nearest are {nearest(name, fields)}."
    return f"{flag(name)} {problem['input']!r}: {problem['msg'].replace('Input', 'it', 1)}."
