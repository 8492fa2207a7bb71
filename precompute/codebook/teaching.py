"""People's decisions: the codes of one answer, one code for a whole list, and blind checks.

A code is given by its id or its name, and answers by their positions in the file, from 0.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from precompute.codebook import sample
from precompute.codebook.answers import Answers
from precompute.codebook.book import CHECKED, Codebook
from precompute.codebook.queue import next_answers
from precompute.codebook.steps import Reading, Recoding, Step
from precompute.codebook.workspace import has_codebook, require_codes, workspace
from precompute.errors import UserError, quoted
from precompute.study.reader import Study, StudyOrPath

PAGE = "the page"  # the reader of checks that were not made in a sheet


def readings(answers: Answers, codes_by_answer: Mapping[int, Sequence[str]]) -> list[Reading]:
    """One reading for all the answers that were given the same codes."""
    alike = defaultdict(list)
    for number, codes in codes_by_answer.items():
        alike[tuple(sorted(set(codes)))].append(answers.keys[number])
    return [Reading(answers=keys, codes=list(codes)) for codes, keys in alike.items()]


def counted_answers(count: int) -> str:
    return "1 answer" if count == 1 else f"{count:,} answers"


def next_to_teach(study: StudyOrPath, count: int) -> np.ndarray:
    """The positions of the answers whose coding would teach most, best first."""
    space = workspace(study)
    require_codes(space.book)
    coded = space.coded()
    numbers = next_answers(coded.book, space.describer.features, coded.values, count)
    return np.asarray(space.answers.positions[numbers])


def code_answer(
    study: StudyOrPath,
    position: int,
    codes: Sequence[str],
    *,
    blind: bool = False,
    offered: Sequence[str] | None = None,
    token: str = "",
) -> None:
    """Give one answer exactly these codes, or none.

    `blind` makes it the check of a drawn answer. `offered` are the codes that the
    reader could choose from, where the codebook may have changed since.
    """
    space = workspace(study)
    numbers = space.numbers([position])
    if not len(numbers):
        raise UserError(f"Row {position + 1} has no answer to code.")

    def step(book: Codebook) -> Step:
        if blind and numbers[0] not in book.drawn:
            raise UserError(f"Row {position + 1} was not drawn at random, so it is no check.")
        ids = [require_codes(book).ids[book.column(code)] for code in codes]
        known = book.ids if offered is None else [book.id_of(code) for code in offered]
        read = readings(space.answers, {numbers[0]: ids})
        return Step(
            summary=f"{'checking' if blind else 'coding'} row {position + 1:,}",
            taught=[] if blind else read,
            checked=read if blind else [],
            reader=PAGE if blind else "",
            unread=[code for code in book.ids if code not in known],
        )

    space.journal.add(step, token)


def recode(
    study: StudyOrPath,
    positions: Iterable[int],
    *,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
) -> str:
    """Give codes to a whole list of answers, or take codes from them, and say what was done.

    Their other codes stay as they are. So do the answers that were checked one by one.
    """
    space = workspace(study)
    numbers = space.numbers(positions)
    if not len(numbers) or not (add or remove):
        raise UserError("Choose some answers, and a code to give or to take away.")
    keys, changes = space.answers.keys_of(numbers), [(False, remove), (True, add)]

    def step(book: Codebook) -> Step:
        recoded = [
            Recoding(answers=keys, code=book.ids[book.column(code)], applies=applies)
            for applies, codes in changes
            for code in codes
        ]
        return Step(summary=f"recoding {counted_answers(len(keys))}", recoded=recoded)

    book = space.journal.add(step)
    told, kept = [], np.zeros(len(numbers), bool)
    for applies, codes in changes:
        if columns := list(map(book.column, codes)):
            names = quoted(book.names[column] for column in columns)
            told.append(f"Gave {names} to" if applies else f"Took {names} from")
            cells = np.ix_(numbers, np.array(columns))
            kept |= ((book.source[cells] == CHECKED) & (book.applies[cells] != applies)).any(axis=1)
    sentences = [f"{start} {counted_answers(int((~kept).sum()))}." for start in told]
    if kept.any():
        sentences.append(f"The check's own reading stands for {counted_answers(int(kept.sum()))}.")
    return " ".join(sentences)


def draw_sample(study: StudyOrPath, count: int) -> np.ndarray:
    """The positions of `count` answers to check, or of all that are left if those are fewer.

    Answers that were drawn earlier and still wait to be read come first. A `count` of 0 gives all
    of those, with any that are owed to answers added since.
    """
    space = workspace(study)

    def step(book: Codebook) -> Step | None:
        draw = sample.draw(require_codes(book), count, space.study.settings.seed)
        return Step(summary="the random draw", draw=draw) if draw else None

    waiting = sample.waiting(space.journal.add(step))
    return np.asarray(space.answers.positions[waiting[: count or None]])


def top_up(study: StudyOrPath) -> str:
    """After the survey's file has changed: extend the random sample to the new answers.

    Returns what became of the work and what is left to do, or nothing if there is no codebook.
    """
    study = Study.of(study)
    if not has_codebook(study):
        return ""
    space = workspace(study)
    added, drawn = sample.unsampled(space.book), len(space.book.drawn)
    draw_sample(study, 0)
    book = space.book
    told = [f"The codebook keeps your codes for {counted_answers(int(book.decided.any(1).sum()))}."]
    if reworded := int(book.reworded.sum()):
        told.append(f"It will offer {counted_answers(reworded)} again, whose words have changed.")
    if more := len(book.drawn) - drawn:
        told.append(
            f"To keep the check a random sample of everybody, {more:,} of the "
            f"{counted_answers(added)} added have been drawn for you to read."
        )
    return " ".join(told)
