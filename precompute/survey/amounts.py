"""Numbers as people write them, and the codes among them that stand for no answer.

A column has one decimal mark. `0,95` and `1,234.5` show which; `1,846` fits both, and is read as
the rest of its column is.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from statistics import median
from unicodedata import normalize

from precompute.survey.values import UnclearCell

MARKS = {"decimal-point": ".", "decimal-comma": ","}
OTHER_MARK = {".": ",", ",": "."}
MONEY = re.compile(r"(?:[a-z]{1,2})?\$|[€£¥₹]|\b(?:usd|eur|gbp|chf|cad|aud|kr)\b\.?")
GROUPING_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})"
        rf"([{mark}]\d*)?(e[-+]?\d+)?"
    )
    for mark, group in OTHER_MARK.items()
}
TWO_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
MISSING_CODE = re.compile(r"-[1789]|-?(9+[6-9]|77+|88+)|-66+")


def _bare(text: str) -> str:
    """Without its currency, per cent sign and grouping spaces, and with a plain minus in front."""
    text = (
        GROUPING_SPACE.sub("", MONEY.sub("", normalize("NFKC", text).casefold()))
        .replace("%", "")
        .strip()
    )
    text = re.sub(r"^[-−–]\s*", "-", text.removeprefix("'"))
    return re.sub(r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2", text)


def _value(bare: str, mark: str) -> float | None:
    if not NUMBER[mark].fullmatch(bare):
        return None
    value = float(bare.replace(OTHER_MARK[mark], "").replace(mark, "."))
    return value if math.isfinite(value) else None


def is_amount(text: str) -> bool:
    bare = _bare(text)
    return any(_value(bare, mark) is not None for mark in OTHER_MARK)


def typed_amount(text: str) -> float | None:
    """One number on its own, with a decimal point wherever it could be one."""
    return parse_amounts([text], mark=".").get(text)


def shown_marks(texts: Iterable[str]) -> Counter[str]:
    """How many of these values can only be read with each decimal mark."""
    fitting = ([mark for mark in OTHER_MARK if NUMBER[mark].fullmatch(_bare(t))] for t in texts)
    return Counter(marks[0] for marks in fitting if len(marks) == 1)


def parse_amounts(
    texts: list[str], mark: str = "", usual_mark: str = "", stored: Collection[str] = ()
) -> dict[str, float]:
    """The value of each of a column's distinct texts that is a number.

    `mark` is the decimal mark, if the user gave it, and `usual_mark` that of the rest of the file.
    `stored` are texts that the file held as numbers, so that their point is a decimal point.
    """
    bare = {text: _bare(text) for text in texts}
    values, two_way = {}, []
    for text in texts:
        if TWO_WAY.fullmatch(bare[text]) and text not in stored:
            two_way.append(text)
        elif (value := _value(bare[text], ".")) is not None or (
            value := _value(bare[text], ",")
        ) is not None:
            values[text] = value
    if not two_way:
        return values
    chosen = mark or _decimal_mark(two_way, values, usual_mark, stored)
    values |= {text: _value(bare[text], chosen) or 0.0 for text in two_way}
    for written in OTHER_MARK if not mark else ():
        if alike := [text for text in two_way if written in bare[text]]:
            _check_against_others(alike, values, chosen)
    return values


def _decimal_mark(
    two_way: list[str], clear: Mapping[str, float], usual_mark: str, stored: Collection[str]
) -> str:
    """The column's decimal mark, from the strongest evidence that it has."""
    written = Counter("." if "." in _bare(text) else "," for text in two_way).most_common()[0][0]
    thousands = OTHER_MARK[written]  # the decimal mark, if what is written groups thousands
    shown = shown_marks(clear) + Counter("." for text in clear if text in stored)
    lead = abs(shown["."] - shown[","])
    if lead >= min(len(two_way) / 4, max(2, len(two_way) / 30)):  # more than a stray cell
        return shown.most_common()[0][0]
    whole = [abs(value) for text, value in clear.items() if value and _bare(text).isdigit()]
    endings = [_bare(text)[-3:] for text in two_way]
    # A program that writes "900" without decimals would not write "25.500" with them.
    if whole and (max(whole) >= 100 or any(ending.endswith("0") for ending in endings)):
        return thousands
    if any(MONEY.search(text.casefold()) for text in two_way):
        return thousands
    if 0 < len(whole) <= len(two_way):
        return written
    if usual_mark:
        return usual_mark
    if sum(ending.endswith("00") for ending in endings) > 0.9 * len(endings):
        return thousands
    raise _two_ways(two_way[0])


def _two_ways(text: str) -> UnclearCell:
    digits = _bare(text)
    small, large = float(digits.replace(",", ".")), re.sub("[.,]", "", digits)
    return UnclearCell(text, f"could be about {small:.0f} or {large}.", *MARKS)


def _check_against_others(alike: list[str], values: Mapping[str, float], mark: str) -> None:
    """Refuse two-way cells, all written with one sign, that the rest of the column contradicts."""
    others = {text: abs(values[text]) for text in values.keys() - alike}
    grouped = mark not in _bare(alike[0])
    for text in sorted(others) if grouped else ():
        if _value(_bare(text), mark) is None:  # the sign is a decimal mark here
            raise UnclearCell(text, f"is not written like {alike[0]!r}.", *MARKS)
    if len(alike) < len(others) and not all(_bare(text).isdigit() for text in others):
        sizes = [abs(values[text]) for text in alike]
        usual, low, high = median(others.values()), min(others.values()), max(others.values())
        # The two readings are a factor of 1,000 apart, so beyond 30 the other one is nearer.
        if min(sizes) > max(30 * usual, 2 * high) if grouped else max(sizes) < min(usual / 30, low):
            raise _two_ways(alike[0])


def missing_codes(values: Collection[float]) -> set[float]:
    """Codes such as -9 and 999 that stand apart from the column's other values."""
    codes = {v for v in values if v % 1 == 0 and MISSING_CODE.fullmatch(f"{v:.0f}")}
    rest = set(values) - codes
    if len(rest) < 2:
        return set()
    low, high = min(rest), max(rest)
    far = {code for code in codes if abs(code) > max(10, 2 * high, -2 * low)}
    # Below a scale that starts at zero or above, unless it is one end of a scale such as -1 to 1.
    return far | {code for code in codes if code < 0 <= low and code < low - 1 and -code != high}
