"""Undoing what a web form or a spreadsheet did to an answer, to get back what was typed."""

from html.parser import HTMLParser

import pandas as pd
import regex

# A character read in the wrong encoding becomes two or more.
MAY_BE_GARBLED = "[^\x01-\x7f]{2}|[ÂÃ\x80-\x9f]|&[a-zA-Z]+;&"
# An encoding that lacks the curly apostrophe saves a question mark in its place.
CONTRACTED = "(?:t|s|re|ve|ll|d|m)(?:[ .,!]|$)"
LOST_APOSTROPHE = regex.compile(f"(?<=[a-zA-Z])[?\ufffd](?={CONTRACTED})")
MAY_BE_DAMAGED = (
    f"{MAY_BE_GARBLED}|[?\ufffd]{CONTRACTED}|&#?[a-zA-Z0-9]+;|<[a-zA-Z/]|_x00"
    "|[\x01-\x08\x0b-\x1f\u00a0\u00ad\u200b\u2028\u2060\ufb00-\ufb06\ufeff]"
)
EXCEL_ESCAPE = regex.compile(r"_x(00[01][0-9A-F])_")  # how .xlsx stores a control character
LINE_BREAK = regex.compile(r"(?i)<br ?/?>")
# Tags that only a rich-text editor writes. A respondent's own "<b>" or "a < b" stays as typed.
EDITOR_MARKUP = regex.compile(r"(?i)</(?:p|div|span|font|li|o:p|body)>|^<(?:p|div|span)[ >]")
INVISIBLE, ODD_SPACE = regex.compile("[\u00ad\u2060]"), regex.compile("[\u00a0\u200b]")


class _VisibleText(HTMLParser):
    BLOCKS = "p", "div", "li", "tr", "td", "h1", "h2", "h3"
    UNSEEN = "style", "script", "title", "xml"

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.seen = True
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self.seen = self.seen and tag not in self.UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self.seen = self.seen or tag in self.UNSEEN
        if tag in self.BLOCKS:
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if self.seen:
            self.parts.append(data)


def repair(text: str) -> str:
    """Without an editor's markup, HTML entities, Excel's escapes and garbled encodings."""
    import ftfy  # slow to import, and most answers need no repair

    text = EXCEL_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    text = ftfy.fix_text(
        text,
        unescape_html=True,
        fix_encoding=bool(regex.search(MAY_BE_GARBLED, text)),  # by far its slowest step
        uncurl_quotes=False,
        fix_character_width=False,
    )
    text = LOST_APOSTROPHE.sub("'", LINE_BREAK.sub("\n", text))
    if EDITOR_MARKUP.search(text):
        text = regex.sub(r"\s*\n\s*", "\n", "".join(_VisibleText(text).parts))
    return INVISIBLE.sub("", ODD_SPACE.sub(" ", text)).strip()


def repaired(texts: pd.Series) -> pd.Series:
    """`repair` for a column, which does each distinct answer that may need it once."""
    texts = texts.astype(str)
    damaged = texts.str.contains(MAY_BE_DAMAGED)
    repairs = {text: repair(text) for text in texts[damaged].unique()}
    return texts.mask(damaged, texts[damaged].map(repairs))
