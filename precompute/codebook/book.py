"""A codebook as it stands: its codes, and what people have decided about each answer."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property

import numpy as np
import pandas as pd

from precompute.cache import digest
from precompute.codebook.answers import Answers
from precompute.codebook.matching import Matching
from precompute.codebook.steps import Code, Draw, Reading, Recoding, Step
from precompute.errors import UserError, nearest
from precompute.survey.values import key

# How an answer's code was decided, from the weakest evidence to the strongest.
UNDECIDED, LISTED, TAUGHT, CHECKED = range(4)
UNREAD = -1
NEVER = np.iinfo(np.int32).max


class Codebook:
    """The result of some steps. It never changes: `after` gives the next one.

    Matrices are (answers, codes).
    """

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self.steps: tuple[Step, ...] = ()
        self.codes: tuple[Code, ...] = ()
        self.former_names: dict[str, str] = {}  # so that a sheet filled in meanwhile still reads
        self.matching = Matching(answers)
        self.presumed = np.zeros((len(answers), 0), bool)  # by the draft, or by a recoded list
        self.listed = self.presumed.copy()  # in a recoded list, even if it was read as well
        self.presumed_since_draw: frozenset[str] = frozenset()  # codes redrafted or recoded since
        self.applies = self.presumed.copy()  # the latest decision
        self.source = np.zeros((len(answers), 0), np.int8)  # how it was decided
        self.before_draw = self.presumed.copy()  # read before anyone knew if it would be drawn
        self.read = np.zeros(len(answers), bool)  # a person gave its whole list of codes
        self.reworded = self.read.copy()  # decided under other words, and not read since
        self.readings: dict[str, np.ndarray] = {}  # each reader's checks: 0, 1 or UNREAD
        self.strata: tuple[str, ...] = ()
        self.stratum = np.full(len(answers), -1)  # -1 until a draw could have reached it
        self.drawn = np.zeros(0, int)
        # How far down the drawn answers a reader must get before the check speaks for this one.
        self.covered_after = np.full(len(answers), NEVER)
        self.already_read = self.read.copy()
        self.on_sheet: frozenset[str] | None = None  # the codes when the last sheet went out
        self.names_on_sheet: frozenset[str] = frozenset()

    @property
    def ids(self) -> list[str]:
        return [code.id for code in self.codes]

    @property
    def names(self) -> list[str]:
        return [code.name for code in self.codes]

    @property
    def decided(self) -> np.ndarray:
        return self.source > UNDECIDED

    @property
    def taught(self) -> np.ndarray:
        """The answers that a person read outside the check."""
        return np.asarray((self.source == TAUGHT).any(axis=1))

    @property
    def is_presumed_since_draw(self) -> np.ndarray:
        return np.array([code in self.presumed_since_draw for code in self.ids], bool)

    def column(self, code: str) -> int:
        """Where a code is in the matrices, given its id or its name."""
        if (id_ := self.id_of(code)) is None:
            hint = f" The nearest are {nearest(code, self.names)}." if self.codes else ""
            raise UserError(f"The codebook has no code {code!r}.{hint}")
        return self.ids.index(id_)

    def id_of(self, code: str) -> str | None:
        """The id of the code with this id or name, if there is one."""
        if code in self.ids:
            return code
        return None if (column := self.named(code)) is None else self.ids[column]

    def named(self, name: str) -> int | None:
        """The column of the code that has this name, or had it, whatever its case or spacing."""
        known = self.former_names | {key(code.name): code.id for code in self.codes}
        return self.ids.index(known[key(name)]) if known.get(key(name)) in self.ids else None

    @cached_property
    def lesson(self) -> str:
        """A hash of all that the coder learns from, which names and the like are no part of."""
        learnt = self.presumed, self.applies, self.source, self.before_draw
        return digest(*learnt, self.is_presumed_since_draw, bool(self.strata))

    def after(self, steps: Iterable[Step]) -> "Codebook":
        book = copy(self)
        vars(book).update({name: copy(value) for name, value in vars(self).items()})
        book.answers = self.answers
        vars(book).pop("lesson", None)
        book.readings = {reader: cells.copy() for reader, cells in self.readings.items()}
        for step in steps:
            book._apply(step)
        return book

    def _apply(self, step: Step) -> None:
        if step.starts_again or step.codes == []:
            vars(self).update(vars(Codebook(self.answers)), steps=self.steps)
        self.steps += (step,)
        for keys in step.draw.strata.values() if step.draw else ():
            self.matching.forget(keys)
        self.matching.learn(step.answers)
        if step.codes is not None:
            self._change_codes(step)
        for code, keys in step.drafts.items():
            self._presume(code, np.arange(len(self.answers)), False)
            self._presume(code, self.matching.unchanged(keys), True)
        columns = np.flatnonzero([code not in step.unread for code in self.ids])
        for reading in step.taught:
            self._record(reading, columns, TAUGHT)
        for recoding in step.recoded:
            if recoding.code in self.ids:  # another question may have undone a shared code
                self._recode(recoding)
        if step.draw:
            self._extend_sample(step.draw)
        if step.sheet_written:
            self.on_sheet = frozenset(self.ids)
            self.names_on_sheet = frozenset(map(key, self.names))
        if step.checked and step.reader not in self.readings:
            self.readings[step.reader] = np.full(self.source.shape, UNREAD, np.int8)
        for reading in step.checked:
            cells = self._record(reading, columns, CHECKED)
            self.readings[step.reader][cells] = self.applies[cells]

    def _presume(self, code: str, rows: np.ndarray, applies: bool) -> None:
        self.presumed[rows, self.column(code)] = applies
        if self.strata:
            self.presumed_since_draw |= {code}

    def _recode(self, recoding: Recoding) -> None:
        rows, column = self.matching.unchanged(recoding.answers), self.column(recoding.code)
        self.reworded[self.matching.changed(recoding.answers)] = True
        self._presume(recoding.code, rows, recoding.applies)
        self.listed[rows, column] = True
        rows = rows[self.source[rows, column] < CHECKED]  # a list never overrules a check
        self.applies[rows, column] = recoding.applies
        self.source[rows, column] = self.source[rows, column].clip(LISTED)

    def _record(self, reading: Reading, columns: np.ndarray, source: int) -> tuple[np.ndarray, ...]:
        rows = self.matching.unchanged(reading.answers)
        cells = np.ix_(rows, columns)
        self.applies[cells] = [self.codes[column].id in reading.codes for column in columns]
        self.source[cells] = self.source[cells].clip(source)
        self.read[rows], self.reworded[rows] = True, False
        self.reworded[self.matching.changed(reading.answers)] = True
        return cells

    def _extend_sample(self, draw: Draw) -> None:
        drawn = self.matching.respondents(draw.answers)
        self.drawn = pd.unique(np.r_[self.drawn, drawn])
        self.already_read[self.matching.unchanged(draw.already_read)] = True
        covered_after = len(self.drawn) if self.strata else 0
        for name, keys in draw.strata.items():
            rows = self.matching.respondents(keys)
            self.stratum[rows], self.covered_after[rows] = len(self.strata), covered_after
            self.before_draw[rows] = self.source[rows] >= TAUGHT
            self.strata += (name,)

    def _change_codes(self, step: Step) -> None:
        """Carry what is known of the old codes over to the new ones."""
        old = {code: column for column, code in enumerate(self.ids)}
        heirs = {part: code for code, parts in step.merged.items() for part in parts}
        names = self.former_names | {key(code.name): code.id for code in self.codes}
        self.former_names = {name: heirs.get(code, code) for name, code in names.items()}
        self.codes = tuple(step.codes or ())
        if self.ids == list(old):
            return
        origins = [
            [old[part] for part in step.merged.get(code, [step.split_from.get(code, code)])]
            if step.split_from.get(code, code) in old
            else []
            for code in self.ids
        ]
        before_draw = _combined(self.before_draw, origins, np.min)
        self.before_draw = before_draw | _combined(self.before_draw & self.applies, origins, np.max)
        listed = _combined(self.listed, origins, np.min)
        self.listed = listed | _combined(self.listed & self.presumed, origins, np.max)
        self.presumed = _combined(self.presumed, origins, np.max)
        self.presumed_since_draw |= {
            heirs[code] for code in self.presumed_since_draw & heirs.keys()
        }
        if self.on_sheet is not None:  # a merged code was on the sheet only if all its parts were
            self.on_sheet -= {heirs[part] for part in heirs.keys() - self.on_sheet}
        self.applies = _combined(self.applies, origins, np.max)
        self.source = np.maximum(
            _combined(self.source, origins, np.min), self.applies * np.int8(LISTED)
        )
        for reader, cells in self.readings.items():
            all_read = _combined(cells != UNREAD, origins, np.min)
            self.readings[reader] = np.where(all_read, _combined(cells, origins, np.max), UNREAD)
        if step.split_from:
            self._reopen([self.column(code) for code in step.split_from])

    def _reopen(self, parts: list[int]) -> None:
        """An answer without a code has none of its parts; one with it must be read again."""
        rows = np.flatnonzero(self.applies[:, parts[0]])
        cells = np.ix_(rows, np.array(parts))
        self.applies[cells] = self.before_draw[cells] = self.read[rows] = False
        self.source[cells] = UNDECIDED
        self.listed[:, parts] = False
        for readings in self.readings.values():
            readings[:, parts] = np.where(readings[:, parts] == 1, UNREAD, readings[:, parts])


def _combined(
    cells: np.ndarray, origins: list[list[int]], combine: Callable[..., np.ndarray]
) -> np.ndarray:
    """A column for each list of old columns: their least or greatest, and zero for a new code."""
    result = np.zeros((len(cells), len(origins)), cells.dtype)
    for column, parts in enumerate(origins):
        if parts:
            result[:, column] = combine(cells[:, parts], axis=1)
    return result
