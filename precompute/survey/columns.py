"""One reading for each column, made from all its cells and labels, which the user can change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from precompute import limits
from precompute.errors import UserError, listed, nearest, quoted
from precompute.settings import Settings
from precompute.survey.amounts import MARKS, is_amount, missing_codes, parse_amounts
from precompute.survey.covariates import FEW_VALUES, MISSING
from precompute.survey.dates import ORDERS, are_spreadsheet_days, looks_like_date, parse_dates
from precompute.survey.scales import scale_order
from precompute.survey.table import Table
from precompute.survey.ticks import split_ticks
from precompute.survey.values import UnclearCell, commonest_spellings, is_no_answer, key

Role = Literal["covariate", "time", "weight", "score", "label"]

# Each value of --read-as, with the kind of reading that it gives.
WAYS = {kind: kind for kind in ("amount", "category", "ordered", "date", "ticks")}
WAYS |= dict.fromkeys(MARKS, "amount") | dict.fromkeys(ORDERS, "date")
TICKED = pd.CategoricalDtype(["Not ticked", "Ticked", MISSING])
ZERO_WORDS = {"none", "nil", "zero"}


@dataclass(frozen=True)
class Choices:
    """What the user has said about one column."""

    read_as: str = ""
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    order: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Table, settings: Settings, name: str) -> "Choices":
        def said(entries: Iterable[str]) -> tuple[str, ...]:
            pairs = map(table.column_and_value, entries)
            return tuple(value for column, value in pairs if column == name)

        coded = name in map(table.column, settings.categorical)
        read_as = key((*said(settings.read_as), "category" if coded else "")[0])
        if read_as and read_as not in WAYS:
            raise UserError(f"{name!r} cannot be read as {read_as!r}. Use one of {listed(WAYS)}.")
        return cls(
            read_as, said(settings.missing), said(settings.not_missing), said(settings.order)
        )


@dataclass(frozen=True)
class Reading:
    """How a column is understood, and its values when so understood."""

    name: str
    kind: str  # amount, category, ordered, date or ticks
    # One column of floats, dates or categories; for ticks, a category for each option.
    table: pd.DataFrame
    missing: dict[str, int] = field(default_factory=dict)  # values read as no answer, with counts
    levels: list[str] = field(default_factory=list)  # in order; for ticks, the options

    @property
    def values(self) -> pd.Series:
        return self.table.iloc[:, 0]

    @property
    def summary(self) -> str:
        if self.kind in ("amount", "date"):
            show = "{:%Y-%m-%d}".format if self.kind == "date" else "{:.10g}".format
            known = self.values.dropna()
            span = f"from {show(known.min())} to {show(known.max())}" if len(known) else "all blank"
            return f"{self.kind}s, {span}"
        what = {"category": "categories", "ordered": "in the order", "ticks": "ticks for"}
        return f"{what[self.kind]} {quoted(self.levels, 12)}"

    def __str__(self) -> str:
        codes = [f"{value!r} ({count:,})" for value, count in self.missing.items()]
        return f"{self.name}: {self.summary}" + (f"; missing: {listed(codes)}" if codes else "")


def read_column(
    table: Table, wanted: str, settings: Settings | None = None, role: Role = "covariate"
) -> Reading:
    name = table.column(wanted)
    column = _Column(table, name, Choices.of(table, settings, name) if settings else Choices())
    with table.naming_cells(name):
        kind = "amount" if role in ("weight", "score") else WAYS.get(column.choices.read_as)
        match kind or column.evident_kind(role):
            case "amount":
                return column.as_amounts(weights=role == "weight")
            case "date":
                return column.as_dates()
            case "ticks":
                return column.as_ticks()
        return column.as_categories(always_ordered=kind == "ordered" or role == "time")


class _Column:
    """A column's distinct values, sorted into answers and the values that stand for none."""

    def __init__(self, table: Table, name: str, choices: Choices) -> None:
        self.table, self.name, self.choices = table, name, choices
        self.places, values = pd.factorize(table.cells[name])
        # In the order of the file, a blank included.
        self.counts = dict(zip(values.tolist(), np.bincount(self.places).tolist(), strict=True))
        self.distinct = [value for value in self.counts if value]
        self.codes: dict[str, str] = {}  # in SPSS and Stata files, the code behind each label
        if name in table.codes:
            self.codes = dict(zip(table.cells[name], table.codes[name], strict=True))
        self.declared = set(self._find(choices.missing))
        self.real = set(self._find(choices.not_missing))
        self.answers = [
            value
            for value in self.distinct
            if value in self.real or not (value in self.declared or is_no_answer(value))
        ]

    def _by_row(self, readings: Mapping[str, Any], dtype: Any, other: Any = None) -> pd.Series:
        """Each row's reading, from that of each distinct value."""
        distinct = pd.Series([readings.get(value, other) for value in self.counts], dtype=dtype)
        return distinct.take(self.places).set_axis(self.table.cells.index)

    def _find(self, wanted: Iterable[str]) -> list[str]:
        """The column's own spellings of values that the user named, by label or by code."""
        spellings = []
        for text in wanted:
            same = [value for value in self.distinct if key(value) == key(text)]
            same = same or [value for value, code in self.codes.items() if key(code) == key(text)]
            if not same:
                raise UserError(
                    f"No row of {self.name!r} has the value {text!r}. "
                    f"The nearest are {nearest(text, self.distinct[:500])}."
                )
            spellings += same
        return spellings

    def evident_kind(self, role: Role) -> str:
        answers = [value for value in self.answers if key(value) not in ZERO_WORDS]
        if self.choices.order or not answers:
            return "ticks" if split_ticks(answers) else "category"
        if role != "label" and not self.codes:
            if _mostly(sum(map(looks_like_date, answers)), len(answers)):
                return "date"
            if are_spreadsheet_days(answers, expected=role == "time"):
                return "date"
        if not self.codes and split_ticks(answers):
            return "ticks"
        figures = sum(map(is_amount, answers))
        # Where only a scale's ends have labels, its codes are amounts.
        numeric = 2 * figures > len(answers) if self.codes else _mostly(figures, len(answers))
        return "amount" if numeric and role != "label" else "category"

    def as_amounts(self, weights: bool) -> Reading:
        texts = {value: self.codes.get(value, value) for value in self.answers}
        mark = "." if self.codes else MARKS.get(self.choices.read_as, "")
        # Weights are rescaled, so where all of them fit both marks, either gives the same result.
        usual = self.table.usual_mark or ("." if weights else "")
        parsed = parse_amounts(list(texts.values()), mark, usual, self.table.stored_numbers)
        amounts = {value: parsed[text] for value, text in texts.items() if text in parsed}
        if not weights:
            codes = missing_codes(set(amounts.values()))
            amounts = {v: n for v, n in amounts.items() if n not in codes or v in self.real}
        for value, text in texts.items():
            if text in parsed:
                continue
            if key(value) not in ZERO_WORDS:
                raise UnclearCell(value, "is not a number.", *(() if weights else ["category"]))
            # "None" is zero where counting starts at one. Elsewhere it is Python's blank.
            if value in self.real or (min(amounts.values(), default=0) == 1 and not weights):
                amounts[value] = 0.0
        values = self._by_row(amounts, float)
        if self.codes:  # several codes can share a label
            values = pd.to_numeric(self.table.codes[self.name], errors="coerce").where(
                values.notna()
            )
        return self._reading("amount", values.to_frame(self.name), amounts)

    def as_dates(self) -> Reading:
        answers = [value for value in self.answers if key(value) not in ZERO_WORDS]
        order = self.choices.read_as if self.choices.read_as in ORDERS else ""
        moments = parse_dates(answers, order)
        values = self._by_row(moments, "datetime64[us]")
        return self._reading("date", values.to_frame(self.name), moments)

    def as_categories(self, always_ordered: bool) -> Reading:
        """They are ordered too if the user gave an order, or if their wording has one."""
        kept = [value for value in self.distinct if value not in self.declared]
        level_of = commonest_spellings({value: self.counts[value] for value in kept})
        order = sorted(dict.fromkeys(level_of[value] for value in kept), key=is_no_answer)
        scale = scale_order(order) if len(order) <= limits.LEVELS else None
        if self.codes:
            codes = pd.to_numeric(self.table.codes[self.name], errors="coerce")
            codes = codes.where(codes >= 0, codes.abs() + codes.max() + 1)
            by_code = codes.groupby(self._by_row(level_of, str)).min()
            order = list(by_code[order].sort_values(kind="stable").index)
        order = self._in_users_order(order if self.codes else scale or order)
        by_wording = bool(scale) and self.choices.read_as != "category"
        ordered = always_ordered or bool(self.choices.order) or by_wording
        blank = [MISSING] if len(kept) < len(self.counts) and MISSING not in order else []
        column = self._by_row(level_of, pd.CategoricalDtype(order + blank, ordered), MISSING)
        kind = "ordered" if ordered else "category"
        return self._reading(kind, column.to_frame(self.name), kept, order)

    def as_ticks(self) -> Reading:
        ticked = split_ticks(self.answers) or split_ticks(self.answers, certain=True) or {}
        options = list(dict.fromkeys(option for own in ticked.values() for option in own))
        limits.check(f"options in {self.name!r}", len(options), limits.LEVELS, "Group them.")
        options = self._in_users_order(scale_order(options) or options)
        columns = {
            f"{self.name}: {option}": self._by_row(
                {value: TICKED.categories[int(option in own)] for value, own in ticked.items()},
                TICKED,
                MISSING,
            )
            for option in options
        }
        return self._reading(
            "ticks", pd.DataFrame(columns, self.table.cells.index), ticked, options
        )

    def _in_users_order(self, order: list[str]) -> list[str]:
        """The levels that the user listed, and then the others."""
        known = {key(level): level for level in order}
        known |= {
            key(code): known[key(v)]
            for v, code in self.codes.items()
            if key(v) in known and key(code) not in known
        }
        first = []
        for entry in self.choices.order:
            for level in [entry] if key(entry) in known else entry.split("|"):
                if key(level) not in known:
                    raise UserError(
                        f"{self.name!r} has no level {level!r} to put in order. "
                        f"The nearest are {nearest(level, order)}."
                    )
                first.append(known[key(level)])
        return list(dict.fromkeys(first + order))

    def _reading(
        self, kind: str, table: pd.DataFrame, read: Iterable[str], order: list[str] | None = None
    ) -> Reading:
        unread = sorted(set(self.distinct) - set(read), key=lambda v: (-self.counts[v], v))
        missing = {value: self.counts[value] for value in unread}
        return Reading(self.name, kind, table, missing, order or [])


def _mostly(count: int, total: int) -> bool:
    """All of them, or so many that the others are slips to correct and not levels of their own."""
    return count == total or count > max(FEW_VALUES, 3 * (total - count))
