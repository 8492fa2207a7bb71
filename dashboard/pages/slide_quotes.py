"""Shortening and translating the quotes of a slide, on the Present page."""

from collections import defaultdict
from collections.abc import Iterable

import dash_mantine_components as dmc

from components.controls import act, action_id
from components.markup import Content, tag
from components.widgets import toolbar
from dashboard.actions import Outcome, action
from dashboard.slides import story_slides
from dashboard.view import View
from precompute.errors import UserError
from precompute.explore.quotes import quotes_at
from precompute.sharing import shared
from precompute.story.editing import edit_quote
from precompute.story.quotes import excerpt_of, written_in
from precompute.story.slide import Quotes, ShownQuote, Slide
from precompute.text import translation


def _quotes(slides: Iterable[Slide]) -> list[ShownQuote]:
    bodies = (slide.body for slide in slides if isinstance(slide.body, Quotes))
    return [quote for body in bodies for reason in body.reasons for quote in reason.quotes]


def _untranslated(view: View, slides: Iterable[Slide]) -> dict[str, list[ShownQuote]]:
    """The quotes that are not in English and have no translation, by their language."""
    by_language, quotes = defaultdict(list), _quotes(slides)
    languages = written_in(shared(view.study), [quote.position for quote in quotes])
    for quote, language in zip(quotes, languages, strict=True):
        if language != "en" and not quote.translation:
            by_language[language].append(quote)
    return by_language


def quote_editors(view: View, slides: list[Slide]) -> Content:
    def box(label: str, action: str, quote: ShownQuote, value: str, hint: str) -> Content:
        id = action_id(action, key=quote.key, position=quote.position)
        return dmc.Textarea(
            id=id,
            label=label,
            value=value,
            placeholder=hint,
            autosize=True,
            debounce=True,
            persistence=True,  # so that a page drawn before this edit does not undo it
            persistence_type="memory",
        )

    def editor(number: int, quote: ShownQuote) -> Content:
        edit, pinned = view.study.notes.quote_edits.get(quote.key), view.study.notes.pinned
        mark = {"key": quote.key, "on": True}
        return tag(
            "div",
            box(f"Quote {number}", "shorten_quote", quote, quote.text, ""),
            box(f"Translation of quote {number}", "translate_quote", quote, quote.translation, ""),
            toolbar(
                edit
                and edit.excerpt
                and act(
                    "Show it whole",
                    "shorten_quote",
                    {"key": quote.key, "position": quote.position, "value": ""},
                    class_="link",
                ),
                act("Unpin", "mark_quote", mark | {"mark": "pinned", "on": False}, class_="link")
                if quote.key in pinned
                else act("Pin", "mark_quote", mark | {"mark": "pinned"}, class_="link"),
                act("Hide", "mark_quote", mark | {"mark": "hidden"}, class_="link"),
            ),
            class_="quote-editor",
        )

    if not (quotes := _quotes(slides)):
        return None
    offers_translation = translation.can_translate() and _untranslated(view, slides)
    return [
        tag(
            "p", "To shorten a quote, delete words from it. “…” will mark each gap.", class_="small"
        ),
        offers_translation and toolbar(act("Translate the story's quotes", "translate_story")),
        [editor(number, quote) for number, quote in enumerate(quotes, 1)],
    ]


@action
def shorten_quote(view: View, key: str, position: int, value: str) -> None:
    quotes = [one for one in quotes_at(shared(view.study), [position], 1) if one.key == key]
    if not quotes:
        raise UserError("That quote is no longer on the slide, so the change was not saved.")
    excerpt = excerpt_of(quotes[0].text, value)
    edit_quote(view.study, key, excerpt="" if excerpt == quotes[0].text else excerpt)


@action
def translate_quote(view: View, key: str, position: int, value: str) -> None:
    edit_quote(view.study, key, translation=value)


@action
def translate_story(view: View) -> Outcome:
    """It fills in only the blanks, so a translation that the user typed or corrected stays."""
    for language, quotes in _untranslated(view, story_slides(view)).items():
        english = translation.to_english([quote.text for quote in quotes], language)
        for quote, text in zip(quotes, english, strict=True):
            edit_quote(view.study, quote.key, translation=text)
    return {"say": "Translated on this computer. Read the translations before you send them."}
