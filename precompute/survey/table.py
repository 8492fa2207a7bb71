"""A survey file as a table of text, whatever format it came in."""

from dataclasses import dataclass, field

import pandas as pd

from precompute.errors import UserError, nearest, quoted
from precompute.survey.values import key

SYNTHETIC = "synthetic"


def caption(column: str, questions: dict[str, str]) -> str:
    """What to call a column in a title: its question, where that is short enough."""
    question = questions.get(column, "").removesuffix(" - Selected Choice")
    return question if 0 < len(question) <= 45 else column


@dataclass
class Table:
    cells: pd.DataFrame  # trimmed text; a labelled code appears as its label
    questions: dict[str, str] = field(default_factory=dict)
    codes: dict[str, pd.Series] = field(default_factory=dict)  # behind the labels
    decimal_comma: bool = False  # how to read 1,234
    notices: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)  # a workbook's, the one read first
    name: str = "table"
    checksum: str = ""

    @property
    def synthetic(self) -> bool:
        """Whether the file says of itself that it is made up, as the demo does."""
        return SYNTHETIC in self.cells and bool((self.cells[SYNTHETIC] == "yes").all())

    def column(self, wanted: str) -> str:
        """The column's own name, found by name or question, whatever their case or spacing."""
        if wanted in self.cells:
            return wanted
        for texts in {name: name for name in self.cells}, self.questions:
            found = [name for name, text in texts.items() if key(text) == key(wanted)]
            if len(found) == 1:
                return found[0]
        copies = [name for name in self.cells if key(name).startswith(f"{key(wanted)} (")]
        if len(copies) > 1:
            raise UserError(f"Several columns are named {wanted!r}. Choose from {quoted(copies)}.")
        raise UserError(
            f"{self.name} has no column {wanted!r}. The nearest are {nearest(wanted, self.cells)}."
        )

    def has(self, wanted: str) -> bool:
        return key(wanted) in map(key, [*self.cells, *self.questions.values()])

    def refuse(self, name: str, wrong: pd.Series, complaint: str) -> None:
        """If any cell of the column is wrong, name the first."""
        if wrong.any():
            row = int(wrong.to_numpy().argmax())
            raise UserError(f"{self[name][row]!r} in row {row + 1} of {name!r} {complaint}")

    def __getitem__(self, wanted: str) -> pd.Series:
        return self.cells[self.column(wanted)]

    def __len__(self) -> int:
        return len(self.cells)
