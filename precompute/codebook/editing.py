"""Adding, renaming, merging, splitting and deleting codes, and undoing any step.

A code is given by its id or its name, and answers by their positions in the file, from 0. A
`token` names a request, so that one that is sent twice is saved once.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from precompute.codebook.book import Codebook
from precompute.codebook.names import LONGEST_DEFINITION, checked_codes
from precompute.codebook.partners import drafts_elsewhere
from precompute.codebook.steps import Code, Recoding, Step
from precompute.codebook.suggestions import resembling
from precompute.codebook.workspace import workspace
from precompute.errors import UserError, quoted
from precompute.study.reader import StudyOrPath

FEW_ANSWERS = 20  # a code made from fewer also takes in the answers that resemble them


def add_code(
    study: StudyOrPath,
    name: str,
    *,
    definition: str = "",
    theme: str = "",
    positions: Iterable[int] = (),
    presumed: bool = False,
    token: str = "",
) -> str:
    """Add a code, and return its id.

    The answers at `positions` get it, as a person's decision unless they are only `presumed` to
    have it. With few or none, the machine starts from the answers that resemble them, or that
    resemble the name and definition.
    """
    space = workspace(study)
    given = space.numbers(positions)
    drafted = given
    if len(given) < FEW_ANSWERS and not presumed:
        drafted = np.union1d(given, resembling(space, f"{name}. {definition}".strip(), given))
    elsewhere = drafts_elsewhere(space, [drafted])

    def step(book: Codebook) -> Step:
        code = Code(id=space.journal.new_ids(1)[0], name=name, definition=definition, theme=theme)
        decided = Recoding(answers=space.answers.keys_of(given), code=code.id, applies=True)
        return Step(
            summary=f"adding {quoted([name])}",
            codes=checked_codes([*book.codes, code]),
            drafts={code.id: space.answers.keys_of(drafted)},
            drafts_elsewhere={other: {code.id: keys[0]} for other, keys in elsewhere.items()},
            recoded=[] if presumed else [decided],
        )

    return space.journal.add(step, token).ids[-1]


def edit_code(
    study: StudyOrPath,
    code: str,
    *,
    name: str | None = None,
    definition: str | None = None,
    theme: str | None = None,
) -> None:
    """Set a code's name, definition or theme. None leaves one as it is."""
    texts = {"name": name, "definition": definition, "theme": theme}
    given = {field: text for field, text in texts.items() if text is not None}

    def step(book: Codebook) -> Step | None:
        column, others = book.column(code), list(book.codes)
        old = others.pop(column)
        *others, new = checked_codes([*others, old.model_copy(update=given)])
        others.insert(column, new)
        summary = f"the change to {quoted([old.name])}"
        return None if new == old else Step(summary=summary, codes=others)

    workspace(study).journal.add(step)


def set_theme(study: StudyOrPath, codes: Sequence[str], theme: str) -> None:
    """Put several codes under one theme. A blank takes them out of theirs."""

    def step(book: Codebook) -> Step:
        chosen = {book.ids[book.column(code)] for code in codes}
        changed = [
            code.model_copy(update={"theme": theme}) if code.id in chosen else code
            for code in book.codes
        ]
        return Step(summary=f"the theme {quoted([theme])}", codes=checked_codes(changed))

    workspace(study).journal.add(step)


def merge_codes(study: StudyOrPath, codes: Sequence[str], *, name: str | None = None) -> str:
    """Make several codes one, which keeps the first's id and all their decisions and checks."""

    def step(book: Codebook) -> Step:
        parts = [book.codes[column] for column in dict.fromkeys(map(book.column, codes))]
        if len(parts) < 2:
            raise UserError("Merging needs two different codes. Choose another.")
        definition = " ".join(dict.fromkeys(part.definition for part in parts if part.definition))
        merged = Code(
            id=parts[0].id,
            name=name or parts[0].name,
            definition=definition[:LONGEST_DEFINITION],
            theme=next((part.theme for part in parts if part.theme), ""),
        )
        kept = [
            merged if code == parts[0] else code for code in book.codes if code not in parts[1:]
        ]
        return Step(
            summary=f"merging {quoted([part.name for part in parts], 3)}",
            codes=checked_codes(kept),
            merged={merged.id: [part.id for part in parts]},
        )

    book = workspace(study).journal.add(step)
    return book.ids[book.column(codes[0])]


def split_code(
    study: StudyOrPath, code: str, parts: Sequence[tuple[str, Iterable[int]]]
) -> list[str]:
    """Replace a code by several, each given as its name and the answers presumed to have it.

    `split_options` proposes parts. The answers that had the old code must be read again.
    """
    space, new_ids = workspace(study), list[str]()
    if len(parts) < 2:
        raise UserError("Splitting needs at least two parts. Name another.")
    drafts = [space.numbers(positions) for _, positions in parts]
    elsewhere = drafts_elsewhere(space, drafts, split=code)

    def step(book: Codebook) -> Step:
        column = book.column(code)
        old = book.codes[column]
        new_ids.extend(space.journal.new_ids(len(parts)))
        named = dict(zip(new_ids, parts, strict=True))
        new = [Code(id=id_, name=name, theme=old.theme) for id_, (name, _) in named.items()]
        return Step(
            summary=f"splitting {quoted([old.name])}",
            codes=checked_codes([*book.codes[:column], *new, *book.codes[column + 1 :]]),
            split_from=dict.fromkeys(new_ids, old.id),
            drafts=dict(zip(new_ids, map(space.answers.keys_of, drafts), strict=True)),
            drafts_elsewhere={
                other: dict(zip(new_ids, keys, strict=True)) for other, keys in elsewhere.items()
            },
        )

    space.journal.add(step)
    return new_ids


def delete_codes(study: StudyOrPath, codes: Sequence[str]) -> None:
    """Remove codes. Their answers keep any others that they have."""

    def step(book: Codebook) -> Step:
        gone = [book.codes[book.column(code)] for code in codes]
        return Step(
            summary=f"deleting {quoted([code.name for code in gone], 3)}",
            codes=[code for code in book.codes if code not in gone],
        )

    workspace(study).journal.add(step)


def undo(study: StudyOrPath, *, only: str | None = None, token: str = "") -> str:
    """Take back the latest step that still stands, and return what it was.

    With `only`, that is done only if the step has this token.
    """
    journal, undone = workspace(study).journal, list[str]()

    def step(book: Codebook) -> Step | None:
        if only is not None and only not in [step.token for step in book.steps[-1:]]:
            return None
        if not book.steps:
            raise UserError("The codebook has nothing to undo.")
        last = book.steps[-1]
        if last.codes is not None and journal.partners(since=last.number):
            raise UserError(
                f"A question that shares these codes has been worked on since {last.summary}. "
                "Undo that work first, or change the codes back by hand."
            )
        undone.append(last.summary)
        return Step(undoes=last.number)

    journal.add(step, token)
    return "".join(undone)
