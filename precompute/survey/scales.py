"""The order that a category's own wording gives: of time, of agreement, or of size."""

import re
from collections.abc import Callable
from typing import Any

from precompute.survey.dates import MONTH_NAMES
from precompute.survey.values import is_no_answer, key


def words(options: str) -> re.Pattern[str]:
    return re.compile(rf"\b({options})\b")


UNDECIDED = words(
    r"neither|neutral\w*|not ?sure|unsure|undecided|don.?t know|no (preference|opinion|answer)"
    r"|weder|teils|ni"
)
MIDDLE = words(r"moderate|cent(re|er)|middle|same")
NEGATION = words(r"not|don.?t|do not|pas|nicht|nada|no(?= \w)|niet")
AGAINST = words(
    r"oppos\w*|disagree\w*|unaccept\w*|against|disapprov\w*|unfavou?r\w*|unsupport\w*|reject\w*"
    r"|^(no|non|nein|nee|não)$|contre|contra|contrari[oa]|dagegen|ablehn\w*|lehne|tegen|oneens"
    r"|d[eé]sa(ccord|cuerdo)|défavorable"
)
FOR = words(
    r"support\w*|agree\w*|accept\w*|favou?r\w*|approv\w*|^(yes|oui|ja|s[ií]|sim|for)$|pour"
    r"|d.accord|dafür|zustimm\w*|stimme .*zu|voor|eens|de acuerdo"
)
LOW_END = words(
    r"(un|dis|im(?!port)|in(?!ter|form))\w{4,}|no|left|liberal|bad|poor|low|worse|negative"
)
DEGREES = (
    (4, words("extremely|completely|totally|entirely|at all|du tout|tout à fait|überhaupt"
              "|voll|totalmente|far")),
    (3, words("very|strongly|strong|definitely|much|très|fortement|sehr|stark|muy")),
    (1.5, words("fairly|quite|mostly|moderately|assez|ziemlich|bastante")),
    (1, words("somewhat|rather|tend to|probably|lean|plutôt|eher|algo")),
    (0.5, words("slightly|a little|a bit|un peu|etwas")),
)  # fmt: skip
# The steps of each sequence are separated by commas, and the words for one step by spaces.
SEQUENCES = [
    {word.replace("_", " "): place for place, step in enumerate(steps) for word in step.split()}
    for steps in (
        MONTH_NAMES,
        *(
            sequence.split(",")
            for sequence in (
                "q1,q2,q3,q4",
                "h1,h2",
                "mon monday,tue tuesday,wed wednesday,thu thursday,fri friday,sat saturday,"
                "sun sunday",
                "baseline,pre pretest before,mid midline during,post posttest after endline,"
                "follow_up followup",
                "first one,second two,third three,fourth four,fifth five,sixth six",
                "never,almost_never,rarely seldom,occasionally,sometimes,often frequently,"
                "very_often usually,almost_always,always",
                "never,yearly,monthly,weekly,daily",
                "very_low,low,medium moderate middle,high,very_high",
                "very_poor terrible,poor,fair average,good,very_good,excellent",
                "not_at_all,not_very not_much,a_little slightly,somewhat some,"
                "moderately a_moderate_amount,quite_a_bit,very a_lot,extremely a_great_deal",
            )
        ),
    )
]
FIGURE = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?)(k\b)?")
BELOW = re.compile(r"<|\b(under|less|fewer|below|up to|younger|unter|bis zu|moins|menos)\b")
ABOVE = re.compile(r"[>+]|\b(over|more|above|older|über|mehr|plus|más)\b")
LINKS = words("to|or|and|than|up|bis|und|oder|als|de|à|a|et|ou|o|y")


def side_of(value: str) -> str:
    """The side that a stance value's wording suggests, or a blank."""
    text = key(value)
    negated = NEGATION.search(text)
    if UNDECIDED.search(text):
        return ""
    if AGAINST.search(text):
        return "" if negated and negated[0] != "no" else "oppose"
    return "" if not FOR.search(text) else "oppose" if negated else "support"


def scale_order(levels: list[str]) -> list[str] | None:
    """The levels from first or lowest to last or highest, or None if their wording has no order.

    Levels such as "Don't know" and "Other" come last.
    """
    last = [level for level in levels if is_no_answer(level) or key(level) == "other"]
    steps = [level for level in levels if level not in last]
    rules: tuple[Callable[[list[str]], list[Any] | None], ...] = _in_sequence, _by_size, _by_degree
    for rule in rules if len(steps) > 1 else ():
        places = rule([key(step) for step in steps])
        if places and len(set(places)) == len(steps):
            return [step for _, step in sorted(zip(places, steps, strict=True))] + last
    return None


def _in_sequence(texts: list[str]) -> list[Any] | None:
    """Months, quarters, before and after, never to always; perhaps with a year or a day."""
    tokens = [re.findall(r"[qh][1-4](?!\d)|[^\W\d]+|\d+", text) for text in texts]
    shared = set.intersection(*map(set, tokens))  # as "wave" in "first wave" and "second wave"
    numbers = [tuple(int(token) for token in own if token.isdecimal()) for own in tokens]
    for ignored in set(), shared:
        names = [" ".join(t for t in own if not (t.isdecimal() or t in ignored)) for own in tokens]
        for sequence in SEQUENCES:
            if all(name in sequence for name in names):
                places = [sequence[name] for name in names]
                if sequence is not SEQUENCES[0] or max(numbers) > (31,):
                    return list(zip(numbers, places, strict=True))
                return list(zip(_from_first_month(places), numbers, strict=True))
    return None


def _from_first_month(months: list[int]) -> list[int]:
    """November, December, January: months without a year start after a gap of half a year."""
    first = min(months, key=lambda start: max((month - start) % 12 for month in months))
    wrapped = [(month - first) % 12 for month in months]
    return wrapped if max(wrapped) < 6 else months


def _by_size(texts: list[str]) -> list[Any] | None:
    """Bands, numbered waves and numbered steps: "Under 18", "Wave 10", "5 - Strongly agree"."""
    texts = ["0" if text == "none" else text for text in texts]
    figures = [tuple(_figure(*figure) for figure in FIGURE.findall(text)) for text in texts]
    if not all(figures):
        return None
    rest = (LINKS.sub("", ABOVE.sub("", BELOW.sub("", FIGURE.sub(" ", text)))) for text in texts)
    units = {tuple(word.removesuffix("s") for word in re.findall(r"[^\W\d]+", t)) for t in rest}
    numbered = all(re.match(r"\(?\d+($|\s*[-.=:)(]\s*\D)", text) for text in texts)
    if len(units - {()}) > 1 and not numbered:  # as in "6 months" and "2 years"
        return None
    return [
        (own[0], -1 if len(own) == 1 and BELOW.search(text) else bool(ABOVE.search(text)), own)
        for text, own in zip(texts, figures, strict=True)
    ]


def _figure(digits: str, thousand: str) -> float:
    plain = re.sub(r"[,. ](?=\d{3}(?!\d))", "", digits).replace(",", ".")
    return float(plain) * (1000 if thousand else 1)


def _by_degree(texts: list[str]) -> list[Any] | None:
    """From strongly disagree to strongly agree, or from not at all to extremely important."""
    places, subjects, graded = [], set(), False
    for text in texts:
        if UNDECIDED.search(text) or MIDDLE.fullmatch(text):
            places.append(0.0)
            graded = True
            continue
        degree, pattern = next(((d, p) for d, p in DEGREES if p.search(text)), (2, None))
        subject = NEGATION.sub("", pattern.sub("", text) if pattern else text)
        subjects.add(" ".join(subject.split()))
        graded |= bool(pattern)
        if NEGATION.search(text):  # "not very" is milder than "not"
            places.append(-1 if degree == 3 else -degree)
        else:
            places.append(-degree if AGAINST.search(text) or LOW_END.search(text) else degree)
    sided = all(side_of(text) or UNDECIDED.search(text) for text in texts)
    one_scale = len(subjects) == 1 or (len(subjects) == 2 and min(places) < 0 < max(places))
    return places if graded and len(texts) > 2 and (sided or one_scale) else None
