"""From a story's notes to its slides, as the study now stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from precompute.coding import Coding
from precompute.crosstabs.table import crosstab, without_unknown
from precompute.errors import UserError
from precompute.explore.codings import coding_by_key, coding_of
from precompute.explore.effects import all_variables
from precompute.explore.questions import code_variables
from precompute.explore.support import telling_covariate
from precompute.sharing import shared
from precompute.story import (
    framing,
    groups,
    ideology,
    outline,
    quotes,
    reasons,
    sample,
    tables,
    wording,
)
from precompute.story.outline import CLOSING, COVER, SUMMARY, Subject, is_added, role
from precompute.story.slide import Cover, Slide
from precompute.study.notes import Banner
from precompute.study.notes import Slide as SlideNote
from precompute.study.reader import Study, remembered

MOST_SUMMARISED = 5
OF_THE_SURVEY = COVER, SUMMARY, "profile", "questions", CLOSING  # and of no one question
OF_THE_PEOPLE = "profile", "sides", "who", "differ", "measure"  # subjects that need no coding


@dataclass(frozen=True)
class Entry:
    """One item of the story. A crosstab is several slides, and one whose data is gone is none."""

    note: SlideNote
    study: Study | None  # its question, if the survey still has it
    automatic: list[Slide]  # without the user's own words
    slides: list[Slide]


def tell(
    study: Study, notes: Sequence[SlideNote], of_page: Callable[[Study, SlideNote], list[Slide]]
) -> list[Entry]:
    """`of_page` makes the slides of a note that holds the address of a dashboard page."""
    questions = outline.questions_by_key(study)
    told = [(shared(one), _told_by(one, key, notes)) for key, one in questions.items()]
    several = len(study.questions) > 1
    captions = {key: one.question_caption for key, one in questions.items() if several}
    source = [outline.deck_title(study), *["Synthetic data"] * study.manifest.synthetic]

    def entry(note: SlideNote, slides: Sequence[Slide | None]) -> Entry:
        made = [slide for slide in slides if slide]
        if several and made and role(note) not in OF_THE_SURVEY:
            made = [replace(slide, question=captions[note.question]) for slide in made]
        worded = [_in_users_words(note, slide, source) for slide in made]
        return Entry(note, questions.get(note.question), made, worded)

    def automatic(note: SlideNote) -> list[Slide]:
        if role(note) in (COVER, CLOSING):
            return [framing.cover(told) if role(note) == COVER else framing.trust(told)]
        if not (own := questions.get(note.question)) or is_held_back(own, note):
            return []
        return of_page(own, note) if note.view.startswith("/") else describe(own, note)

    entries = [entry(note, automatic(note)) for note in notes]
    summary = framing.summary(told, _summarised(entries, several))
    return [entry(one.note, [summary]) if role(one.note) == SUMMARY else one for one in entries]


def _told_by(study: Study, question: str, notes: Sequence[SlideNote]) -> Coding:
    """The coding of a question's standard slides."""
    keys = (one.coding for one in notes if one.question == question and not is_added(one))
    return coding_by_key(study, next(keys, "")) or coding_of(study, study.opening_k)


def _summarised(entries: Sequence[Entry], several: bool) -> list[Slide]:
    """Each question's overall reasons. Of one question, its first findings, by side if it can."""
    standard = [one for one in entries if not is_added(one.note) and one.slides]
    standard = [one for one in standard if one.slides[0].gist]
    if several:
        return [one.slides[0] for one in standard if role(one.note) == "ranking"]
    if any(role(one.note).startswith("ranking-") for one in standard):
        standard = [one for one in standard if role(one.note) not in ("ranking", "themes", "tree")]
    return [one.slides[0] for one in standard[:MOST_SUMMARISED]]


def is_held_back(study: Study, note: SlideNote) -> bool:
    """A standard slide on a covariate waits until an audience could read its groups."""
    return not is_added(note) and wording.is_in_codes(study, outline.subject_of(note).get("by", ""))


def _in_users_words(note: SlideNote, slide: Slide, source: list[str]) -> Slide:
    """With whatever the user typed for it. `source` is the deck's title, and any warning."""
    body, gist, is_cover = slide.body, slide.gist, isinstance(slide.body, Cover)
    if isinstance(body, Cover) and note.reading:
        body = replace(body, question=note.reading)
    return replace(
        slide,
        title=note.title or slide.title,
        body=body,
        reading="" if is_cover else note.reading or slide.reading,
        takeaway=note.takeaway,
        footer=" · ".join(filter(None, [*source[is_cover:], slide.footer])),
        gist=replace(gist, sentence=note.title) if gist and note.title else gist,
    )


def describe(study: Study, note: SlideNote, subject: Subject | None = None) -> list[Slide]:
    """What a note on this question says, before the user's words. Empty where its data is gone."""
    coding = coding_by_key(study, note.coding)
    if coding is None and role(note) in outline.WITHOUT_REASONS:
        coding = coding_of(study, study.opening_k)
    if coding is None:
        return []
    subject = subject or outline.subject_of(note)
    if note.topic and "category" in subject:
        place = study.matches((note.topic,))[0]
        subject = subject | {
            "category": "" if place is None else study.table("topics")["topic"][place]
        }
    if subject["show"] in OF_THE_PEOPLE:
        coding = None
    # What rests on other questions can change while this one's notes stay as they are.
    if subject["show"] in ("crosstab", "questions") or (
        "by" in subject and subject["by"] in code_variables(study)
    ):
        return _slides(shared(study), coding, subject)
    notes = study.notes.model_dump_json(exclude={"slides", "banner"})
    return _remembered_slides(shared(study), coding, tuple(subject.items()), notes)


@remembered(128)
def _remembered_slides(
    study: Study, coding: Coding | None, subject: tuple[tuple[str, str], ...], _notes: str
) -> list[Slide]:
    return _slides(study, coding, dict(subject))


def _slides(study: Study, coding: Coding | None, subject: Subject) -> list[Slide]:
    try:
        made = _of_reasons(study, coding, subject) if coding else _of_people(study, subject)
    except UserError:  # its category or covariate is no longer in the study
        return []
    return made if isinstance(made, list) else [made] if made else []


def _of_people(study: Study, subject: Subject) -> Slide | None:
    match subject["show"]:
        case "profile":
            return sample.profile(study)
        case "sides":
            return sample.sides(study)
        case "who" if study.sided:
            return sample.sides_by_group(study, subject.get("by") or telling_covariate(study))
        case "differ":
            return ideology.reasoning(study)
        case "measure":
            return ideology.measure(study, subject["of"])
    return None


def _of_reasons(study: Study, coding: Coding, subject: Subject) -> Slide | list[Slide] | None:
    side, by = subject.get("side", ""), subject.get("by", "")
    categories = [
        coding.categories[coding.place(subject[name])].id
        for name in ("category", "other")
        if name in subject
    ]
    if subject.get("measure") == "main":
        coding = coding.main_reasons()
    match subject["show"], categories:
        case "tree", _:
            return _tree(study, coding, side)
        case "themes", _ if coding.kind != "themes":
            themes = coding_by_key(study, f"themes-{coding.k}" if coding.k else "themes")
            return reasons.ranking(study, themes) if themes else None
        case "ranking", _ if study.sided or not side:
            return reasons.ranking(study, coding, side)
        case "contrast", _:
            return reasons.contrast(study, coding)
        case "reasons", _ if study.sided or not side:
            return quotes.own_words(study, coding, side)
        case "quotes", [_, *_]:
            return quotes.reason_in_words(study, coding, categories)
        case "group", [category] if by in all_variables(study):
            return groups.by_group(study, coding, category, by, "adjusted" in subject, side)
        case "alike", _:
            return groups.no_differences(study, coding)
        case "trend", [category]:
            return groups.over_time(study, coding, category)
        case "crosstab", _:
            banner = without_unknown(study, Banner.model_validate_json(subject["banner"]))
            return tables.crosstab_slides(study, crosstab(study, coding, banner))
        case "questions", _:
            return tables.across_questions(study, coding, side)
    return None


def _tree(study: Study, coding: Coding, level: str) -> Slide | None:
    """A story of format 1 also shows the tree at a "coarse" and a "finer" level on the way."""
    broader = [k for k in study.ks if k < (coding.k or 0)]
    places = {"coarse": 0} if len(broader) == 1 else {"coarse": 0, "finer": len(broader) // 2}
    if not level:
        return reasons.tree(study, coding)
    if not broader or level not in places:
        return None
    topics = coding_by_key(study, f"topics-{broader[places[level]]}")
    return reasons.tree(study, topics) if topics else None
