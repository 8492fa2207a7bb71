"""A slide of each kind with the longest texts that a user can give it, and awkward characters."""

from math import nan

from precompute.story.slide import (
    Bars,
    Cover,
    Leaf,
    Lists,
    Plot,
    Point,
    Quotes,
    Reason,
    Series,
    ShownQuote,
    Slide,
    Statements,
    Table,
    Tree,
)

WORDS = "Households would pay MUCH more, Wärmepumpenförderungsprogramm <b>& 太贵了 \x0b"
LONG = ("=1+1 " + WORDS * 5)[:200]
ANSWER = "The charge would hit the people who have no bus to take, and who work at night. " * 3
SPLIT = ("support", 0.3), ("oppose", 0.7)


def series(count, name=LONG, tone="support", x=()):
    values = tuple(nan if place == 2 else (place % 7 + 1) / 15 for place in range(count))
    low, high = (tuple(value + step for value in values) for step in (-0.05, 0.2))
    return Series(name, values, tone, low, high, x, joined=len(x) < 100)


BODIES = (
    Cover(LONG, (("1,000,000", "people took part"),) * 3),
    Bars((LONG,) * 6, (series(6), series(6, "http://x.invalid", "oppose"))),
    Bars((LONG,) * 25, (Series(LONG, (0.03,) * 25), Series(LONG, (0.97,) * 25, "oppose")), True),
    Plot((series(40, x=tuple(range(40))),), tuple(f"September {2000 + n}" for n in range(40))),
    Plot((series(5, x=(1, 2, 3, 4, 5)), series(200, x=tuple(range(200)))), (), LONG, LONG),
    Table(("", *[LONG] * 9), ((LONG, *["31% A B C D"] * 9),) * 6),
    Tree(
        tuple(Leaf(LONG, 0.07, SPLIT, (f"{n // 7}", f"{n // 7} {n // 3}")) for n in range(14)),
        (("support", LONG), ("oppose", LONG), ("neither", LONG)),
    ),
    Quotes((Reason(LONG, "28% of what they wrote", (ShownQuote("", ANSWER, ANSWER),) * 3),) * 2),
    Statements((Point(LONG, LONG, "over 99%"),) * 5),
    Lists(((LONG, (LONG[:60],) * 8),) * 5),
)
TAKEAWAY = (WORDS * 5)[:300]
HARD = [
    Slide(LONG, body, LONG, LONG * 2, "How it was done", TAKEAWAY, LONG, LONG) for body in BODIES
]
