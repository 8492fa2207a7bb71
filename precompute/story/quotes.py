"""Slides of quotes, and a quote as its audience sees it: perhaps shortened, perhaps translated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np
import regex
from rapidfuzz.fuzz import token_set_ratio

from precompute.coding import Coding
from precompute.coding.records import records
from precompute.errors import UserError, listed
from precompute.explore.effects import side_names
from precompute.explore.quotes import Quote, clearest_first, pinned, quotes_at
from precompute.prose.sentences import interval, percent, who
from precompute.sharing import marked, shared, unshared
from precompute.story import wording
from precompute.story.reasons import SECTION, own_reasons, ranked
from precompute.story.slide import Quotes, Reason, ShownQuote, Slide
from precompute.study.meaning import answer_vectors
from precompute.study.notes import QuoteEdit
from precompute.study.reader import Study, remembered
from precompute.text.languages import assign_languages, detect_languages
from precompute.text.masking import mask
from precompute.text.spelling import dictionary

REASONS = 3  # on a slide, unless more have pinned quotes
SHORTLIST = 100  # of a reason's clearest answers, to be ranked by how central they are
CANDIDATES = 20  # of those, from which the most readable are taken
READABLE = range(30, 221)  # characters
TRANSLATABLE = range(30, 141)  # where a translation will stand beside it
UNFINISHED = 150  # characters, past which an answer with no full stop may have been cut off
REPEATS = 70  # the likeness of two quotes, out of 100, at which the second adds nothing
PAIR = 230  # characters in two quotes that can share a reason's room
LONGEST_LIST = 85  # characters of names in a title
NOT_A_SAMPLE = (
    "Quotes are pinned by the analyst, or else are among the answers most clearly about the "
    "reason. They are not a random sample. Contact details are masked, and … marks words left out."
)
# Common swear words in English, French, German, Spanish, Italian, Portuguese and Dutch. An answer
# with one is quoted only if it is pinned.
SWEARING = regex.compile(
    r"(?i)fuck|shit|\b(cunts?|bitch\w*|ass(es|holes?)?|arse(s|holes?)?|bastards?|wank\w*|piss\w*"
    r"|crap(py)?|retard(ed|s)|merde|putain|connards?|tabarna\w+|schei(ss|ß)\w*|(ver)?arsch\w*|fick\w*"
    r"|mierda|putas?|joder|cazz\w+|merda|caralho|klootzak\w*|godverdomme)\b|\p{L}\*{2,}"
)
LOWER_CASE_WORD = regex.compile(r"(?<![\p{L}'’])\p{Ll}+(?![\p{L}'’])")
# Scripts that are written without spaces can be cut at any character.
WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{N}\p{M}]+")


def excerpt_of(text: str, typed: str) -> str:
    """What is left of a quote once words are deleted from it, with "…" wherever some were.

    It is cut from the quote itself, so that shortening can never change what someone wrote.
    """
    words, kept = list(WORD.finditer(text)), WORD.findall(typed.casefold())
    matcher = SequenceMatcher(None, [word[0].casefold() for word in words], kept, autojunk=False)
    runs = [run for run in matcher.get_matching_blocks() if run.size]
    matched = {place for run in runs for place in range(run.b, run.b + run.size)}
    if added := [word for place, word in enumerate(kept) if place not in matched]:
        raise UserError(
            f"A quote can be shortened but not reworded, and {added[0]!r} is not in that place in "
            "the answer. Delete words only; “…” is put in for you."
        )
    pieces = ["…"] * bool(runs and runs[0].a)
    for first, _, size in runs:
        to_the_end = first + size == len(words)
        start = words[first].start() if first else 0
        end = len(text) if to_the_end else words[first + size - 1].end()
        pieces += [text[start:end], *["…"] * (not to_the_end)]
    return " ".join(pieces)


def shown(study: Study, quote: Quote, with_side: bool = False) -> ShownQuote:
    edit = study.notes.quote_edits.get(quote.key, QuoteEdit())
    return ShownQuote(
        quote.key,
        mask(edit.excerpt) or quote.passage,
        mask(edit.translation),
        quote.side if study.sided else "accent",
        side_names(study)[quote.side] if with_side and study.sided else "",
        quote.position,
    )


def written_in(study: Study, positions: Sequence[int]) -> list[str]:
    """The language of each of these answers, as it is quoted."""
    if _counts_other_text(study):
        return [_detected(study, position) for position in positions]
    return list(study.rows["language"].array[list(positions)])


@remembered(4096)
def _detected(study: Study, position: int) -> str:
    return assign_languages([study.answer(position)], _languages(study))[0]


def quotes_on(slides: Iterable[Slide]) -> list[ShownQuote]:
    bodies = (slide.body for slide in slides if isinstance(slide.body, Quotes))
    return [quote for body in bodies for reason in body.reasons for quote in reason.quotes]


def untranslated(study: Study, slides: Iterable[Slide]) -> dict[str, list[ShownQuote]]:
    """The quotes on one question's slides that need a translation into English, by language."""
    by_language, quotes = defaultdict(list), quotes_on(slides)
    languages = written_in(shared(study), [quote.position for quote in quotes]) if quotes else []
    for quote, language in zip(quotes, languages, strict=True):
        if language != "en" and not quote.translation:
            by_language[language].append(quote)
    return by_language


def _counts_other_text(study: Study) -> bool:
    """Then a row's `language` is that of its cleaned or translated text."""
    return bool(study.settings.clean_text or study.settings.translate)


@remembered(1)
def _languages(study: Study) -> list[str]:
    """The survey's languages, commonest first."""
    if _counts_other_text(study):
        sample = range(0, len(study.rows), 1 + len(study.rows) // 500)
        return detect_languages(study.answers_at(sample).tolist())
    return list(study.rows["language"].value_counts().index)


def examples(study: Study, coding: Coding, category: str, side: str, count: int) -> list[Quote]:
    """Clear examples of a reason: by preference whole, in the usual language, and easy to read.

    Where answers were read by meaning, the clearest are also close to the reason's other answers.
    One that the user has shortened or translated keeps its place while it gives the reason.
    """
    listed_under = clearest_first(study, coding, category, side)
    order, edits = listed_under[:SHORTLIST], tuple(study.notes.quote_edits)
    if (vectors := answer_vectors(unshared(study))) is not None:
        centre = vectors[clearest_first(study, coding, category)[: 5 * SHORTLIST]].sum(axis=0)
        values = coding.values[np.searchsorted(coding.rows, order), coding.place(category)]
        order = order[np.argsort(-values * (vectors[order] @ centre), kind="stable")]
    quotes = [one for one in quotes_at(study, order, CANDIDATES) if not SWEARING.search(one.text)]
    edited = (
        quotes_at(study, listed_under[marked(study, edits)[listed_under]], count) if edits else []
    )
    quotes += [one for one in edited if one.key not in {quote.key for quote in quotes}]
    languages = dict(zip(quotes, written_in(study, [q.position for q in quotes]), strict=True))
    cut = study.rows["cut"].to_numpy()

    def drawbacks(quote: Quote) -> tuple[bool, ...]:
        text, language = quote.passage, languages[quote]
        unfinished = len(text) > UNFINISHED and text[-1].isalnum()
        return (
            bool(cut[quote.position]) or unfinished,
            language != _languages(study)[0],
            len(text) not in (READABLE if language == "en" else TRANSLATABLE),
            text.isupper() or text[0].islower() or (language == "en" and _has_slip(text)),
            text[-1].isalnum(),
        )

    chosen, best_first = list[Quote](), sorted(quotes, key=drawbacks)
    for quote in sorted(best_first, key=lambda one: one.key not in edits):
        likeness = (token_set_ratio(quote.text.lower(), one.text.lower()) for one in chosen)
        if len(chosen) < count and max(likeness, default=0) < REPEATS:
            chosen.append(quote)
    return sorted(chosen, key=best_first.index)


@lru_cache(4096)
def _has_slip(english: str) -> bool:
    """Whether a word is misspelt. One with a capital may be a name."""
    words = LOWER_CASE_WORD.findall(english)
    stray = {word for word in words if len(word) == 1} - {"a"}
    return bool(stray or dictionary(("en",)).unknown(words))


def _pins(study: Study, coding: Coding, side: str) -> dict[str, list[Quote]]:
    """A side's pinned quotes, under the id of each one's main category, or a blank for none."""
    pins = defaultdict(list)
    for quote in pinned(study, coding.k or study.opening_k):
        if side in ("", quote.side):
            answer = coding.rows == quote.position
            strength = np.nan_to_num(coding.values[answer] * coding.members[answer]).ravel()
            pins[coding.categories[strength.argmax()].id if strength.any() else ""].append(quote)
    return pins


def own_words(study: Study, coding: Coding, side: str = "") -> Slide | None:
    """Every pinned quote of one side, or of everyone, and then examples of the largest reasons.

    Among those, a side's own reasons come first.
    """
    table, pins = ranked(study, coding, side), _pins(study, coding, side)
    people, reasons = who(study, side) if side else "people", list[Reason]()
    rows = records(table)
    own = {row["category"] for row in own_reasons(study, coding, side)}
    for row in sorted(
        rows, key=lambda row: (row["category"] not in pins, row["category"] not in own)
    ):
        quotes = pins.pop(row["category"], [])
        if not quotes and len(reasons) < REASONS and not row["rest"]:
            quotes = examples(study, coding, row["category"], side, 2)
            english = set(written_in(study, [one.position for one in quotes])) <= {"en"}
            if sum(len(one.passage) for one in quotes) > PAIR or not english:
                # The room goes to a long quote, or to a translation.
                edited = [one for one in quotes if one.key in study.notes.quote_edits]
                quotes = (edited or quotes)[:1]
        if quotes:
            figure = wording.phrase(coding, row["share"])
            said = tuple(shown(study, quote, with_side=not side) for quote in quotes)
            reasons.append(Reason(row["name"], figure, said))
    if others := [quote for quotes in pins.values() for quote in quotes]:
        reasons.insert(0, Reason("", "", tuple(shown(study, one, not side) for one in others)))
    if not reasons:
        return None
    base = f"answers from {rows[0]['base']:,} {people}" if rows else "too few answers for figures"
    return Slide(
        _what_they_say(people, [reason.name for reason in reasons if reason.name]),
        Quotes(tuple(reasons)),
        footer=wording.footer(study, base, coding, "Quotes are examples, not a random sample."),
        method=wording.method(coding, NOT_A_SAMPLE, wording.spelled_out(table, "name")),
        section=side_names(study)[side] if side else SECTION,
    )


def _what_they_say(people: str, names: list[str]) -> str:
    """A title with as many of the reasons' names as it has room for."""
    if not names:
        return f"How {people} put it, in their own words"
    told = [wording.named(name) for name in names]
    while len(told) > 1 and len(people) + len(listed(told)) > LONGEST_LIST:
        told.pop()
    return f"In their own words, {people} give reasons such as {listed(told)}"


def reason_in_words(study: Study, coding: Coding, categories: Sequence[str]) -> Slide | None:
    """One reason or two, each with its size and its quotes from either side."""
    table = ranked(study, coding).set_index("category")
    if not set(categories) <= set(table.index):
        return None
    pins, reasons = _pins(study, coding, ""), []
    for category in categories:
        row, quotes = table.loc[category], pins.get(category, [])
        wanted = REASONS if len(categories) == 1 else 2
        others = [q for q in examples(study, coding, category, "", wanted) if q not in quotes]
        quotes = quotes + others[: max(wanted - len(quotes), 0)]
        figure = wording.capital(coding.phrase(percent(row["share"]), "people"))
        reasons.append(
            Reason(
                row["name"] if len(categories) > 1 else "",
                figure,
                tuple(shown(study, quote, with_side=True) for quote in quotes),
            )
        )
    first = table.loc[categories[0]]
    title = f"{wording.named(first['name'])}: {coding.phrase(percent(first['share']), 'people')}"
    reading = f"With its margin of error, {interval(first['low'], first['high'])}."
    if len(categories) > 1:
        sizes = table.loc[list(categories), ["name", "share"]].to_numpy()
        title = " beside ".join(f"{wording.named(n)} ({percent(share)})" for n, share in sizes)
        reading = ""
    elif study.sided:
        by_side = (ranked(study, coding, side).set_index("category") for side in side_names(study))
        reading += "".join(
            f" {name}: {percent(own['share'][categories[0]])}."
            for name, own in zip(side_names(study).values(), by_side, strict=True)
            if len(own)
        )
    base = f"answers from {first['base']:,} people"
    return Slide(
        title,
        Quotes(tuple(reasons)),
        reading,
        wording.footer(study, base, coding, "Quotes are examples, not a random sample."),
        wording.method(
            coding, NOT_A_SAMPLE, wording.spelled_out(table.loc[list(categories)], "name")
        ),
        section=SECTION,
    )
