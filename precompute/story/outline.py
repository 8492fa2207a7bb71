"""Which slides a story has, and what each is about.

The notes keep no slide's contents, only its subject and the coding that it was made with, so that
new names, pins and groups reach every slide. A subject is written as a query, such as
`?show=group&by=age&category=...`, in a note's `view`.
"""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from precompute.coding import Coding
from precompute.crosstabs.table import crosstab, without_unknown
from precompute.edits.topics import blank_note
from precompute.errors import UserError
from precompute.explore.codings import coding_by_key, coding_of
from precompute.explore.effects import variables
from precompute.explore.support import telling_covariate
from precompute.sharing import shared
from precompute.story import groups, quotes, reasons, sample
from precompute.story.slide import Cover, Slide
from precompute.study.notes import Banner, Notes
from precompute.study.notes import Slide as SlideNote
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import NEITHER, SIDES
from precompute.withheld import Analysis

Subject = dict[str, str]

COVER, CLOSING = "question", "trust"  # the ids of the first and last slides
WITHOUT_REASONS = COVER, "sides", "who", "differ", CLOSING  # slides that suit any coding
MOST_DIFFERENCES = 3


def note_for(study: Study, coding: Coding, id: str, subject: Subject) -> SlideNote:
    """A topic is noted by its words as well, so that it is found again after a refit."""
    category = subject.get("category")
    code = category and coding.categories[coding.place(category)].topic
    topic = blank_note(study, code) if code else None
    return SlideNote(id=id, view=f"?{urlencode(subject)}", coding=coding.key, topic=topic)


def is_added(note: SlideNote) -> bool:
    """Whether the user added it from a page. Those get random ids of eight hexadecimal digits."""
    return len(note.id) == 8 and set(note.id) <= set("0123456789abcdef")


def default_story(study: Study, coding: Coding) -> list[SlideNote]:
    """It includes slides that have nothing to show yet, such as themes, and appear when they do."""
    return _default_story(shared(study), coding, tuple(study.notes.groups.items()))


@remembered(4)
def _default_story(study: Study, coding: Coding, _groupings: object) -> list[SlideNote]:
    def plain(*ids: str) -> Iterator[SlideNote]:
        return (SlideNote(id=id, coding=coding.key) for id in ids)

    story = list(plain(COVER))
    if study.sided:
        who = {"show": "who", "by": telling_covariate(study)}
        story += [*plain("sides"), note_for(study, coding, "who", who)]
    story += plain("themes", "tree" if coding.kind == "topics" else "ranking")
    if study.sided:
        ids = (f"{kind}-{side}" for side in (*SIDES, NEITHER) for kind in ("ranking", "reasons"))
        story += plain("contrast", *ids)
    else:
        story += plain("reasons")
    if not study.why_not(Analysis.SHARES):
        differences = groups.sharpest_differences(study, coding)[:MOST_DIFFERENCES]
        story += [
            note_for(study, coding, f"group-{by}", {"show": "group", "by": by, "category": id})
            for by, id in differences
        ] or plain("alike")
    if category := groups.most_changed(study, coding):
        story.append(note_for(study, coding, "trend", {"show": "trend", "category": category}))
    return [*story, *plain("differ", CLOSING)]


def story_notes(study: Study, coding: Coding, notes: Notes | None = None) -> list[SlideNote]:
    """The user's story or, until it is first edited, the default one for this coding."""
    stored = (notes or study.notes).slides
    if stored is None:
        return default_story(study, coding)
    return [note.model_copy(update={"coding": coding_key(note, coding)}) for note in stored]


def coding_key(note: SlideNote, present: Coding) -> str:
    """A note of format 1 names no coding, and takes its topic's K or the present coding."""
    return note.coding or (f"topics-{note.topic.k}" if note.topic else present.key)


def deck_title(study: Study) -> str:
    """The title of the first slide, which every footer repeats."""
    typed = (note.title for note in study.notes.slides or () if note.id == COVER)
    return next(typed, "") or study.title


def describe(study: Study, note: SlideNote, subject: Subject | None = None) -> list[Slide]:
    """What a note's slides say, before the user's own words. Empty where its data is gone."""
    coding = coding_by_key(study, note.coding)
    if coding is None and note.id in WITHOUT_REASONS:
        coding = coding_of(study, study.opening_k)
    if coding is None:
        return []
    if subject is None:
        kind, _, side = note.id.partition("-")
        subject = dict(parse_qsl(note.view.lstrip("?"))) or {"show": kind, "side": side}
    if note.topic and "category" in subject:
        place = study.matches((note.topic,))[0]
        subject = subject | {
            "category": "" if place is None else study.table("topics")["topic"][place]
        }
    notes = study.notes.model_dump_json(exclude={"slides", "banner"})
    return _describe(shared(study), coding, tuple(subject.items()), notes)


@remembered(128)
def _describe(
    study: Study, coding: Coding, subject: tuple[tuple[str, str], ...], _notes: str
) -> list[Slide]:
    try:
        made = _make(study, coding, dict(subject))
    except UserError:  # its category or covariate is no longer in the study
        return []
    return made if isinstance(made, list) else [made] if made else []


def _make(study: Study, coding: Coding, subject: Subject) -> Slide | list[Slide] | None:
    side, by = subject.get("side", ""), subject.get("by", "")
    categories = [
        coding.categories[coding.place(subject[name])].id
        for name in ("category", "other")
        if name in subject
    ]
    if subject.get("measure") == "main":
        coding = coding.main_reasons()
    match subject.get("show"), categories:
        case "question", _:
            return sample.cover(study, coding)
        case "sides", _:
            return sample.sides(study)
        case "who", _ if study.sided:
            return sample.sides_by_group(study, by or telling_covariate(study))
        case "differ", _:
            return sample.reasoning(study)
        case "trust", _:
            return sample.trust(study, coding)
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
        case "group", [category] if by in variables(study):
            return groups.by_group(study, coding, category, by, "adjusted" in subject, side)
        case "alike", _:
            return groups.no_differences(study, coding)
        case "trend", [category]:
            return groups.over_time(study, coding, category)
        case "crosstab", _:
            banner = without_unknown(study, Banner.model_validate_json(subject["banner"]))
            return groups.crosstab_slides(study, crosstab(study, coding, banner))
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


def in_users_words(study: Study, note: SlideNote, slide: Slide) -> Slide:
    """With whatever the user typed for it, and the deck's title in its footer."""
    body, is_cover = slide.body, isinstance(slide.body, Cover)
    if isinstance(body, Cover) and note.reading:
        body = replace(body, question=note.reading)
    source = ["" if is_cover else deck_title(study), "Synthetic data" * study.manifest.synthetic]
    return replace(
        slide,
        title=note.title or slide.title,
        body=body,
        reading="" if is_cover else note.reading or slide.reading,
        takeaway=note.takeaway,
        footer=" · ".join(filter(None, [*source, slide.footer])),
    )
