"""Which slides a story has, and what each is about.

The notes keep no slide's contents, only its subject, its question and the coding that it was made
with, so that new names, pins and groups reach every slide. A subject is written as a query, such as
`?show=group&by=age&category=...`, in a note's `view`. A note without one has its subject in its id:
"ranking-oppose", or "ranking-oppose@why" for a survey's further question "why".
"""

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

from precompute.coding import Coding
from precompute.edits.topics import blank_note
from precompute.explore.codings import coding_of
from precompute.explore.questions import fitted_questions
from precompute.explore.support import telling_covariate
from precompute.sharing import shared
from precompute.story import groups, wording
from precompute.study.notes import Notes
from precompute.study.notes import Slide as SlideNote
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER, SIDES
from precompute.withheld import Analysis

Subject = dict[str, str]

COVER, SUMMARY, CLOSING = "question", "summary", "trust"
# The slides that suit any coding.
WITHOUT_REASONS = COVER, SUMMARY, "profile", "sides", "who", "differ", CLOSING
MOST_DIFFERENCES = 3


def question_key(study: Study) -> str:
    """What a note calls this question. The survey's first is a blank."""
    return "" if study.folder == study.survey else study.question_name


def questions_by_key(study: Study) -> dict[str, Study]:
    """The survey's questions that have results."""
    return {question_key(one): one for one in fitted_questions(study).values()}


def role(note: SlideNote) -> str:
    """A standard slide's id, without its question."""
    return note.id.partition("@")[0]


def is_added(note: SlideNote) -> bool:
    """Whether the user added it from a page. Those get random ids of eight hexadecimal digits."""
    return len(note.id) == 8 and set(note.id) <= set("0123456789abcdef")


def subject_of(note: SlideNote) -> Subject:
    kind, _, side = role(note).partition("-")
    return dict(parse_qsl(note.view.lstrip("?"))) or {"show": kind, "side": side}


def note_for(study: Study, coding: Coding, id: str, subject: Subject) -> SlideNote:
    """A topic is noted by its words as well, so that it is found again after a refit."""
    category = subject.get("category")
    code = category and coding.categories[coding.place(category)].topic
    return SlideNote(
        id=id,
        view=f"?{urlencode(subject)}" if subject else "",
        question=question_key(study),
        coding=coding.key,
        topic=blank_note(study, code) if code else None,
    )


def _standard(study: Study, coding: Coding, name: str, **subject: str) -> SlideNote:
    question = question_key(study)
    return note_for(study, coding, f"{name}@{question}" if question else name, subject)


def default_story(study: Study, coding: Coding) -> list[SlideNote]:
    """With this question in this coding, and any others in the one that they speak of.

    It includes slides that have nothing to show yet, such as themes, and appear when they do.
    """
    told = [
        (shared(one), coding if one is study else coding_of(one, one.opening_k))
        for one in questions_by_key(study).values()
    ]
    brief, groupings = len(study.questions) > 1, tuple(study.notes.groups.items())
    opening = [_standard(*told[0], name) for name in (COVER, SUMMARY, "profile")]
    middle = [note for one, own in told for note in _question(one, own, brief, groupings)]
    closing = [_standard(*told[0], name) for name in ["questions"] * brief + [CLOSING]]
    return [*opening, *middle, *closing]


@remembered(4)
def _question(study: Study, coding: Coding, brief: bool, _groupings: object) -> list[SlideNote]:
    """One question's slides. Among several, it gets fewer."""

    def plain(*names: str) -> Iterator[SlideNote]:
        return (_standard(study, coding, name) for name in names)

    story = [*plain("sides")] if study.sided else []
    if study.sided and not brief:
        story.append(_standard(study, coding, "who", show="who", by=telling_covariate(study)))
    story += plain("themes", "tree" if coding.kind == "topics" and not brief else "ranking")
    if study.sided and not brief:
        sides = (f"{kind}-{side}" for side in (*SIDES, NEITHER) for kind in ("ranking", "reasons"))
        story += plain("contrast", *sides)
    else:
        story += plain(*["contrast"] * study.sided, "reasons")
    if not study.why_not(Analysis.SHARES):
        story += [
            _standard(study, coding, f"group-{by}", show="group", by=by, category=id)
            for by, id in _differences(study, coding, 1 if brief else MOST_DIFFERENCES)
        ] or plain(*["alike"] * (not brief))
    if category := groups.most_changed(study, coding):
        story.append(_standard(study, coding, "trend", show="trend", category=category))
    return story


def _differences(study: Study, coding: Coding, most: int) -> list[tuple[str, str]]:
    """The sharpest, and the first that need not wait for its groups to be named."""
    differences = groups.sharpest_differences(study, coding)
    readable = [one for one in differences if not wording.is_in_codes(study, one[0])]
    return list(dict.fromkeys(differences[:most] + readable[:1]))


def story_notes(study: Study, coding: Coding, notes: Notes | None = None) -> list[SlideNote]:
    """The user's story or, until it is first edited, the default one for this coding."""
    stored = (notes or study.notes).slides
    if stored is None:
        return default_story(study, coding)
    return [note.model_copy(update={"coding": _coding_key(note, coding)}) for note in stored]


def _coding_key(note: SlideNote, present: Coding) -> str:
    """A note of format 1 names no coding, and takes its topic's K or the present coding."""
    return note.coding or (f"topics-{note.topic.k}" if note.topic else present.key)


def deck_title(study: Study) -> str:
    """The title of the first slide, which every footer repeats. Format 1 kept it with the slide."""
    typed = (note.title for note in study.notes.slides or () if role(note) == COVER)
    return next(typed, "") or study.title
