"""Dates as people and survey tools write them. A time is kept as written, without its zone."""

import re
from datetime import date, datetime, timedelta

from precompute.survey.values import UnclearCell, key

# The places of the year, the month and the day.
ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
# In English, French, German, Spanish, Italian, Portuguese and Dutch.
MONTH_NAMES = (
    "jan january janv janvier januar jänner ene enero gen gennaio janeiro januari",
    "feb february févr fév février februar febrero febbraio fev fevereiro februari",
    "mar march mars mär märz mrz marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juin juni junio giu giugno junho",
    "jul july juil juillet juli julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october octobre okt oktober octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december déc décembre dez dezember dic diciembre dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
CLOCK = re.compile(r"(?:,? (?:at )?|t)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\b)?.*")
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
NUMERIC = re.compile(r"(\d{4}|\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d?)\.?")
MONTH = r"(?P<month>[^\W\d]{3,10})\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
YEAR = r"(?P<year>\d{4}|\d\d)"
# Forms that can be read in only one way.
PLAIN_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-2]\d|3[01])",
        rf"{DAY}(?: de |[ /-])?{MONTH}(?: de |,? |[/-])?{YEAR}",
        rf"{MONTH}[ -]{DAY}(?:,? |-){YEAR}",
        rf"{MONTH}(?:,? | de |[/-])(?P<year>\d{{4}})",
        rf"{MONTH}(?:-| ?')(?P<year>\d\d)",
        rf"(?P<year>\d{{4}})[ -]{MONTH}(?:[ -]{DAY})?",
    )
]
SPREADSHEET_DAY = re.compile(r"[1-5]\d{4}([.,]\d+)?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)

Parts = tuple[str, str, str]


def _split(text: str) -> tuple[str, timedelta]:
    """The calendar part, and the time of day."""
    text = WEEKDAY.sub("", key(text))
    if not (clock := CLOCK.search(text)):
        return text, timedelta()
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    time = timedelta(hours=hour, minutes=int(clock[2]), seconds=int(clock[3] or 0))
    return text[: clock.start()], time


def _plain_parts(calendar: str) -> Parts | None:
    """Year, month and day, where their order is beyond doubt."""
    if (numeric := NUMERIC.fullmatch(calendar)) and len(numeric[1]) == 4:
        return numeric[1], numeric[3], numeric[4]
    for form in PLAIN_FORMS:
        if match := form.fullmatch(calendar):
            month = str(MONTHS.get(match["month"], match["month"]))
            if month.isdigit():
                return match["year"], month, match.groupdict().get("day") or "1"
    return None


def typed_date(text: str) -> datetime | None:
    """One date on its own, or the start of a year. None if it is no date, or could be two."""
    text = f"{text}-01" if re.fullmatch(r"\d{4}", text) else text
    try:
        return parse_dates([text])[text] if looks_like_date(text) else None
    except UnclearCell:
        return None


def looks_like_date(text: str) -> bool:
    calendar = _split(text[:100])[0]
    numeric = NUMERIC.fullmatch(calendar)
    return bool((numeric and len(numeric[4]) > 1) or _plain_parts(calendar))


def _day(year: str, month: str, day: str) -> datetime | None:
    """A year of two digits is the latest such year up to next year."""
    latest = date.today().year + 1
    full = int(year) if len(year) == 4 else latest - (latest - int(year)) % 100
    try:
        return datetime(full, int(month), int(day))
    except ValueError:
        return None


def parse_dates(texts: list[str], order: str = "") -> dict[str, datetime]:
    """The moment of each of a column's distinct texts. `order` is one of `ORDERS`, if known."""
    split = {text: _split(text) for text in texts}
    days: dict[str, datetime | None] = {}
    numeric: dict[str, re.Match[str]] = {}
    for text, (calendar, _) in split.items():
        if parts := _plain_parts(calendar):
            days[text] = _day(*parts)
        elif match := NUMERIC.fullmatch(calendar):
            numeric[text] = match
        elif SPREADSHEET_DAY.fullmatch(calendar):
            days[text] = SPREADSHEET_EPOCH + timedelta(float(calendar.replace(",", ".")))
    if numeric:
        days |= _in_one_order(numeric, order)
    moments = {}
    for text, (_, time) in split.items():
        if (day := days.get(text)) is None:
            raise UnclearCell(text, "is not a date like the others.")
        moments[text] = day + time
    return moments


def are_spreadsheet_days(texts: list[str], expected: bool) -> bool:
    """Whether these are dates that lost their format, and show as days since 1900.

    Unless dates are `expected`, they must be many days within two years, as no amounts are.
    """
    if not all(map(SPREADSHEET_DAY.fullmatch, texts)):
        return False
    days = {int(text[:5]) for text in texts}
    return expected or (len(days) >= 10 and min(days) > 36_000 and max(days) - min(days) < 730)


def _in_one_order(numeric: dict[str, re.Match[str]], order: str) -> dict[str, datetime | None]:
    """The dates in the one order of day, month and year that suits the whole column."""
    fields = {text: (match[1], match[3], match[4]) for text, match in numeric.items()}
    readings = {
        name: {text: _day(*(parts[i] for i in ORDERS[name])) for text, parts in fields.items()}
        for name in ([order] if order else _customary_orders(list(numeric.values())))
    }
    fitting = {name: sum(map(bool, days.values())) for name, days in readings.items()}
    best = [name for name in readings if fitting[name] == max(fitting.values())]
    for text in numeric:
        if len({readings[name][text] for name in best}) > 1:
            spelled = " or ".join(
                f"{day.day} {day:%B %Y}" if (day := readings[name][text]) else "no date"
                for name in best
            )
            raise UnclearCell(text, f"could be {spelled}.", *best)
    return readings[best[0]]


def _customary_orders(matches: list[re.Match[str]]) -> list[str]:
    """Nobody puts the month first with dots, nor a short year first without dashes."""
    separators = {match[2] for match in matches}
    if separators == {"."}:
        return ["day-first"]
    if separators != {"-"} or any(len(match[4]) == 4 for match in matches):
        return ["day-first", "month-first"]
    firsts, lasts = (len({match[i] for match in matches}) for i in (1, 4))
    if min(firsts, lasts) <= 3 and max(firsts, lasts) >= 13:  # a few years, and many days
        return ["year-first"] if firsts < lasts else ["day-first", "month-first"]
    return list(ORDERS)
