"""A survey file as a table of text, whatever format it came in."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

import pandas as pd

from precompute.errors import UserError, nearest, quoted
from precompute.options import quote
from precompute.survey.amounts import TWO_WAY, is_amount, shown_marks
from precompute.survey.values import UnclearCell, is_no_answer, key

FORMATS = "CSV, TSV, Excel, SPSS, Stata or Parquet"
SYNTHETIC = "synthetic"


class CellError(UserError):
    """A cell that the user must correct or mark as missing, or whose column they must explain."""

    def __init__(self, column: str, problem: str, value: str, ways: tuple[str, ...]) -> None:
        self.column, self.problem, self.value, self.ways = column, problem, value, ways
        options = [f"--read-as {quote(f'{column}={way}')}" for way in ways]
        if len(ways) < 2:
            options.insert(0, f"--missing {quote(f'{column}={value[:60]}')}")
        super().__init__(f"{problem} Correct it, or add {' or '.join(options)}.")


def as_words(name: str) -> str:
    """A column's name as lower-case words: "respondentID_2" is "respondent id"."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()))


def caption(column: str, questions: dict[str, str]) -> str:
    """What to call a column in a title: its question, where that is short enough."""
    question = questions.get(column, "").removesuffix(" - Selected Choice")
    return question if 0 < len(question) <= 45 else column


@dataclass(eq=False)
class Table:
    cells: pd.DataFrame  # trimmed text; a labelled code appears as its label
    _: KW_ONLY
    questions: dict[str, str] = field(default_factory=dict)
    codes: dict[str, pd.Series] = field(default_factory=dict)  # behind the labels
    # Texts such as 1.846 that the file held as numbers, so that they cannot be 1846.
    stored_numbers: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)  # a workbook's, the one read first
    reshaped: str = ""  # says how, if the columns are not the file's own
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
            matching = [name for name, text in texts.items() if key(text) == key(wanted)]
            if len(matching) == 1:
                return matching[0]
        copies = [name for name in self.cells if key(name).startswith(f"{key(wanted)} (")]
        if len(copies) > 1:
            raise UserError(f"Several columns are named {wanted!r}. Choose from {quoted(copies)}.")
        remedy = self.reshaped or f"The nearest are {nearest(wanted, self.cells)}."
        raise UserError(f"{self.name} has no column {wanted!r}. {remedy}")

    def column_and_value(self, entry: str) -> tuple[str, str]:
        """The two parts of an option such as age=999. Either may itself hold an equals sign."""
        cuts = [i for i, sign in enumerate(entry) if sign == "="]
        if not cuts:
            raise UserError(f"{entry!r} is not a column and a value, as age=999.")
        cut = next((i for i in reversed(cuts) if self.has(entry[:i])), cuts[0])
        return self.column(entry[:cut]), entry[cut + 1 :].strip()

    def note_numbers(self, values: Iterable[object]) -> None:
        texts = (str(value) for value in values if isinstance(value, float))
        self.stored_numbers.update(filter(TWO_WAY.fullmatch, texts))

    @cached_property
    def usual_mark(self) -> str:
        """The decimal mark of the file's columns of numbers, if they show one and agree on it."""
        marks = set()
        for _, column in self.cells.iloc[:300].items():
            values = [value for value in column.unique() if not is_no_answer(value[:50])]
            if all(map(is_amount, values)):
                # A cell such as 1,2 may be two ticks, so only longer decimals count.
                shown = shown_marks(value for value in values if len(value) > 3)
                marks |= {mark for mark, count in shown.items() if count > len(values) / 20}
        return marks.pop() if len(marks) == 1 else ""

    @contextmanager
    def naming_cells(self, name: str) -> Iterator[None]:
        """Turns an unclear value of this column into an error that says where it is."""
        try:
            yield
        except UnclearCell as cell:
            row = int((self[name] == cell.value).to_numpy().argmax()) + 1
            problem = f"{quoted([cell.value])} in row {row:,} of {name!r} {cell.complaint}"
            raise CellError(name, problem, cell.value, cell.ways) from None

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
