"""A first codebook: from the topics at one K, a list of codes, labels, or another question."""

import numpy as np

from precompute.codebook.book import Codebook
from precompute.codebook.coder import likely
from precompute.codebook.names import checked_codes, free_names
from precompute.codebook.partners import described_by
from precompute.codebook.steps import Code, Step
from precompute.codebook.suggestions import resembling
from precompute.codebook.teaching import readings
from precompute.codebook.workspace import Workspace, workspace
from precompute.coding.topics import topic_coding
from precompute.errors import UserError, quoted
from precompute.study.reader import StudyOrPath, open_study
from precompute.survey.reading import Source, read_table

SECOND_REASON = 0.3  # an answer is presumed to have its main topic, and any other of this share


def draft_from_topics(study: StudyOrPath, k: int, *, replace: bool = False) -> None:
    """Make a code of each topic at K, with its name and theme.

    A codebook that is already there is refused, unless it is to be `replace`d.
    """
    space = workspace(study)
    topics = topic_coding(space.study, k)
    names = free_names([topic.name for topic in topics.categories], [])
    codes = [
        Code(id="", name=name, theme=topic.theme)
        for name, topic in zip(names, topics.categories, strict=True)
    ]
    members = topics.members | (topics.values >= SECOND_REASON)
    drafts = [space.numbers(topics.rows[column]) for column in members.T]
    _start(space, f"the draft from {k} topics", codes, drafts, replace)


def draft_from_list(study: StudyOrPath, source: Source, *, replace: bool = False) -> None:
    """Make a code of each row of a table with `name`, and perhaps `definition` and `theme`.

    Each starts from the answers that resemble its name and definition.
    """
    space, table = workspace(study), read_table(source)
    heading = next((name for name in ("name", "label", "code") if table.has(name)), None)
    if heading is None:
        raise UserError(
            f"{table.name} has no column 'name'; its first row reads {quoted(table.cells)}. Head "
            "its columns name, definition and theme."
        )
    definitions, themes = (
        table[name] if table.has(name) else [""] * len(table) for name in ("definition", "theme")
    )
    codes = checked_codes(
        Code(id="", name=name, definition=definition, theme=theme)
        for name, definition, theme in zip(table[heading], definitions, themes, strict=True)
        if name or definition
    )
    if not codes:
        raise UserError(f"{table.name} lists no codes. Put one in each row, under {heading!r}.")
    drafts = [resembling(space, f"{code.name}. {code.definition}".strip()) for code in codes]
    _start(space, f"the draft from {table.name}", codes, drafts, replace)


def draft_from_labels(study: StudyOrPath, *, replace: bool = False) -> None:
    """Make a code of each label that the study was fitted with, and teach the labelled answers.

    An answer with no label counts as not yet read.
    """
    space = workspace(study)
    if not space.study.has("labels"):
        raise UserError("The study has no labels. Fit it again with --label, or teach a sheet.")
    labels = space.study.table("labels")
    codes = [Code(id="", name=name) for name in free_names(map(str, labels.columns), [])]
    labelled = labels.fillna(0).to_numpy(bool)[space.answers.positions]
    _start(space, "the draft from labels", codes, [], replace, labelled)


def share_codebook(study: StudyOrPath, question: str, *, replace: bool = False) -> None:
    """Give this question the codes of another in its survey, starting from that one's coder.

    From then on a change to the codes applies to both. Each is taught and checked on its own.
    """
    space = workspace(study)
    other = workspace(open_study(space.study.folder, question))
    name = other.journal.question
    if name == space.journal.question or name in space.journal.partners():
        raise UserError(f"This question has the codes of {question!r} already.")
    with space.journal.all_or_nothing():  # so that the other's codes cannot change meanwhile
        if not other.book.codes:
            raise UserError(f"The question {question!r} has no codebook to share. Draft one there.")
        book = other.book
        features = described_by(other, space, np.arange(len(space.answers)))
        members = likely(other.coder(book).apply(features))
        drafts = [space.answers.keys_of(np.flatnonzero(column)) for column in members.T]
        step = Step(
            summary=f"sharing the codes of {quoted([question])}",
            starts_again=True,
            shares=name,
            codes=list(book.codes),
            drafts=dict(zip(book.ids, drafts, strict=True)),
        )
        _refuse_to_overwrite(space.book, replace)
        space.journal.add(lambda _: step)


def _refuse_to_overwrite(book: Codebook, replace: bool) -> None:
    if book.codes and not replace:
        raise UserError(
            f"The study already has a codebook of {len(book.codes)} codes. Nothing was changed. "
            "To start again, choose Start again on its page, or add --replace."
        )


def _start(
    space: Workspace,
    summary: str,
    codes: list[Code],
    drafts: list[np.ndarray],
    replace: bool,
    labelled: np.ndarray | None = None,
) -> None:
    def step(book: Codebook) -> Step:
        _refuse_to_overwrite(book, replace)
        ids = space.journal.new_ids(len(codes))
        taught = {}
        if labelled is not None:
            rows = np.flatnonzero(labelled.any(axis=1))
            taught = {
                row: [ids[column] for column in np.flatnonzero(labelled[row])] for row in rows
            }
        return Step(
            summary=summary,
            starts_again=True,
            codes=checked_codes(
                code.model_copy(update={"id": id_}) for id_, code in zip(ids, codes, strict=True)
            ),
            drafts=dict(zip(ids, map(space.answers.keys_of, drafts), strict=False)),
            taught=readings(space.answers, taught),
        )

    space.journal.add(step)
