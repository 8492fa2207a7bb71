"""Finding contact details in an answer, and replacing each with its kind, as "[phone]"."""

import regex

_MAILBOX = r"(?<![\w.+%'-])[\w.+%'-]++"
_DOT = r"(?:\.| dot | ?[(\[]dot[)\]] ?)"
_ENDING = r"(?:com|org|net|edu|gov|info|io|ca|uk|au|nz|ie|de|fr|es|nl|ch|br)\b"
EMAIL = regex.compile(
    rf"{_MAILBOX} ?(?:@|[(\[]at[)\]]) ?\p{{L}}[\w-]*+(?:{_DOT}[\w-]++)+"
    rf"|{_MAILBOX}@\p{{L}}[\w-]*+"
    # With "at" as a word, only a real ending tells an address from "look at it.Then".
    rf"|{_MAILBOX}(?<!\b(?:look|looked|looking|read|found|see|shop|online|more|it)) at "
    rf"(?:[\w-]++{_DOT})+{_ENDING}",
    regex.IGNORECASE,
)
HANDLE = regex.compile(r"(?<![\w@])@[\p{L}_]\w++(?:\.\w++)*|(?<![\w/])/?u/\w{3,}+")
PROFILE = regex.compile(
    r"(?:https?://)?(?:www\.)?\b(?:facebook|instagram|linkedin|twitter|x|tiktok)\.com/\S+",
    regex.IGNORECASE,
)

_HOUSE = r"\d{1,5}[a-zA-Z]?"
_NAME = r"(?:\p{Lu}[\p{L}'’.-]*+|\d+(?:st|nd|rd|th))"
_ROAD = r"street|st|avenue|ave|road|rd|lane|boulevard|blvd|crescent|terrace"
# These are everyday words too, so they end an address only after a name with a capital.
_ALSO_ROAD = r"drive|dr|way|court|ct|close|place|square|gardens|grove|circle|trail|parkway"
_NOT_A_NAME = (
    r"(?:the|an?|of|on|in|to|for|per|and|or|my|our|more|new|by|is|are|with|off|"
    r"(?:car|hour|minute|min|mile|km|year|day|dollar|cent|percent|lane|time)s?)\b"
)
STREET = regex.compile(
    r"(?=[\d\p{Lu}p])(?:"  # how every kind begins, which makes the search five times faster
    rf"(?<![\w$€£.,]){_HOUSE},? (?:(?:{_NAME} ){{1,3}}(?i:{_ROAD}|{_ALSO_ROAD})"
    rf"|(?:(?!{_NOT_A_NAME})\p{{Ll}}++ ){{1,2}}(?:{_ROAD}))\b(?!-)"
    rf"|(?<![\w$€£.,]){_HOUSE},? (?i:rue|avenue|boulevard|chemin|allée|impasse) "
    rf"(?:(?:de|du|des|la) |[ld]['’]){{0,2}}\p{{L}}[\p{{L}}-]++(?: {_NAME}){{0,2}}"
    rf"|\b(?:Calle|Avenida|Plaza|Rua|Via|Viale|Piazza) (?:\p{{Ll}}{{2,5}} ){{0,2}}{_NAME}"
    rf"(?: {_NAME}){{0,2}},? {_HOUSE}\b"
    rf"|\b(?:{_NAME} (?:Straße|Strasse|Str\.)|\p{{Lu}}[\p{{L}}-]+(?:stra(?:ß|ss)e|str\.|weg|gasse"
    rf"|allee|straat|laan|gatan|vägen|gade|vej|veien)) ?{_HOUSE}\b"
    r"|\b(?i:p\.? ?o\.? box) \d+"
    r"|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b)"  # postcodes
)

DIGIT_RUN = regex.compile(r"(?<!\d)\+?\(?\d(?:[\s().\/\p{Pd}]{0,3}\d){6,}")
_YEAR = r"(?:1[5-9]|2[01])\d\d"
NOT_A_PHONE = regex.compile(
    rf"{_YEAR}(?:[\s.()/\p{{Pd}}]+{_YEAR})+"  # years
    rf"|{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}"  # a date
    r"|[1-9]\d{0,5}0\s*[\p{Pd}/]\s*[1-9]\d{0,5}0"  # a range of round numbers
    r"|[1-9]\d{0,2}(?:[ .]000)+\s*\p{Pd}\s*[1-9]\d{0,2}(?:[ .]\d{3})+"
    r"|[1-9]\d?(?:[ .]\d{3})+|[1-9]\d\d(?:[ .]\d{3})*[ .]000"  # thousands, grouped
    r"|[1-9]\d{3,5}000|[1-9]\d*00000"  # a round sum
    r"|[1-9]0+(?:[\s/\p{Pd}]+[1-9]\d?0+)+"  # a list of round numbers
    r"|\d{1,2}\.\d+"  # a decimal
)
SAYS_PHONE = regex.compile(r"(?ir)\b(?:call|phone|tel|tél|cell|mobile|whatsapp)\b[^\d]{0,10}$")
UNIT_BEFORE = regex.compile(r"(?r)\p{Sc} ?$")
UNIT_AFTER = regex.compile(
    r"(?i) ?(?:\p{Sc}|%|(?:dollars?|euros?|pounds|usd|cad|eur|tonnes|tons|people|km|miles)\b)"
)
# Quick tests, which spare most texts the patterns above.
MAY_BE_ONLINE = regex.compile(rf"@|/|[(\[](?i:at|dot)[)\]]|(?:\.| (?i:dot) )(?i:{_ENDING})")
DIGIT = regex.compile(r"\d")


def mask(text: str) -> str:
    """Replace e-mail and street addresses, handles and phone numbers. Amounts and years stay."""
    if MAY_BE_ONLINE.search(text):
        for pattern, kind in (PROFILE, "handle"), (EMAIL, "e-mail"), (HANDLE, "handle"):
            text = pattern.sub(f"[{kind}]", text)
    if not DIGIT.search(text):
        return text
    text = DIGIT_RUN.sub(lambda run: "[phone]" if _is_phone(run) else run[0], text)
    return STREET.sub("[address]", text)


def _is_phone(run: regex.Match[str]) -> bool:
    before = run.string[max(run.start() - 24, 0) : run.start()]
    if UNIT_BEFORE.search(before) or UNIT_AFTER.match(run.string, run.end()):
        return False
    return bool(SAYS_PHONE.search(before)) or not NOT_A_PHONE.fullmatch(run[0].lstrip("("))
