"""Taking contact details out of answers that are to be shared."""

import regex

EMAIL = regex.compile(r"(?<![\w.+%'-])[\w.+%'-]++ ?(?:@|\(at\)|\[at\]) ?[\w-]+(?:\.[\w-]+)+")
PHONE = regex.compile(r"(?<!\d)\+?\(?\d(?:[\s().\/\p{Pd}]{0,3}\d){6,}")
NOT_A_PHONE = regex.compile(
    r"(?:19|20)\d\d(?:\s*[\p{Pd}/]\s*(?:19|20)\d\d|-\d\d-\d\d)|\d\d?[./]\d\d?[./](?:19|20)\d\d"
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000"
)


def mask(text: str) -> str:
    """Without e-mail addresses and phone numbers. Spans of years, dates and round sums stay."""
    text = EMAIL.sub("[e-mail]", text)
    return PHONE.sub(lambda found: found[0] if NOT_A_PHONE.fullmatch(found[0]) else "[phone]", text)
