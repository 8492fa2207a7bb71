"""Shortening and translating the quotes of a slide, on the Present page."""

import dash_mantine_components as dmc

from components.controls import act, action_id
from components.markup import Content, tag
from components.widgets import toolbar
from dashboard.actions import Outcome, action
from dashboard.slides import entries
from dashboard.view import View
from precompute.edits.quotes import mark_quote
from precompute.errors import UserError
from precompute.explore.quotes import quotes_at
from precompute.sharing import shared
from precompute.story.editing import edit_quote
from precompute.story.quotes import excerpt_of, quotes_on, untranslated
from precompute.story.slide import ShownQuote
from precompute.story.telling import Entry
from precompute.study.reader import Study, open_study
from precompute.text import translation


def quote_editors(entry: Entry) -> Content:
    study, quotes = entry.study, quotes_on(entry.slides)
    if not (study and quotes):
        return None
    offers_translation = translation.can_translate() and untranslated(study, entry.slides)
    return [
        tag(
            "p", "To shorten a quote, delete words from it. “…” will mark each gap.", class_="small"
        ),
        offers_translation and toolbar(act("Translate the story's quotes", "translate_story")),
        [_editor(study, number, quote) for number, quote in enumerate(quotes, 1)],
    ]


def _editor(study: Study, number: int, quote: ShownQuote) -> Content:
    which = {"question": study.question_name, "key": quote.key}
    shortening = which | {"position": quote.position}

    def box(label: str, id: dict[str, object], value: str) -> Content:
        return dmc.Textarea(
            id=id,
            label=label,
            value=value,
            autosize=True,
            debounce=True,
            persistence=True,  # so that a page drawn before this edit does not undo it
            persistence_type="memory",
        )

    def mark(label: str, mark: str, on: bool = True) -> Content:
        return act(label, "mark_slide_quote", which | {"mark": mark, "on": on}, class_="link")

    edit, pinned = study.notes.quote_edits.get(quote.key), quote.key in study.notes.pinned
    whole = act("Show it whole", "shorten_quote", shortening | {"value": ""}, class_="link")
    translating = action_id("translate_quote", **which)
    return tag(
        "div",
        box(f"Quote {number}", action_id("shorten_quote", **shortening), quote.text),
        box(f"Translation of quote {number}", translating, quote.translation),
        toolbar(
            whole if edit and edit.excerpt else None,
            mark("Unpin" if pinned else "Pin", "pinned", not pinned),
            mark("Hide", "hidden"),
        ),
        class_="quote-editor",
    )


@action
def shorten_quote(view: View, question: str, key: str, position: int, value: str) -> None:
    study = open_study(view.study.folder, question)
    positions = [position] if position < len(study.rows) else []
    quotes = [one for one in quotes_at(shared(study), positions, 1) if one.key == key]
    if not quotes:
        raise UserError("That quote is no longer on the slide, so the change was not saved.")
    excerpt = excerpt_of(quotes[0].text, value)
    edit_quote(study, key, excerpt="" if excerpt == quotes[0].text else excerpt)


@action
def translate_quote(view: View, question: str, key: str, value: str) -> None:
    edit_quote(open_study(view.study.folder, question), key, translation=value)


@action
def mark_slide_quote(view: View, question: str, key: str, mark: str, on: bool) -> None:
    mark_quote(open_study(view.study.folder, question), key, mark, on)


@action
def translate_story(view: View) -> Outcome:
    """It fills in only the blanks, so a translation that the user typed or corrected stays."""
    for entry in entries(view):
        if not (study := entry.study):
            continue
        for language, quotes in untranslated(study, entry.slides).items():
            english = translation.to_english([quote.text for quote in quotes], language)
            for quote, text in zip(quotes, english, strict=True):
                edit_quote(study, quote.key, translation=text)
    return {"say": "Translated on this computer. Read the translations before you send them."}
