"""The measures of ideology in plain words, for charts, findings and slides."""

from typing import NamedTuple


class Wording(NamedTuple):
    name: str
    question: str
    aspect: str  # what it is a measure of
    higher: str  # what the side that is higher on it does


WORDING = {
    "specificity": Wording(
        "specificity",
        "Who dwells on fewer reasons?",
        "dwelling on a few reasons",
        "dwell on a few reasons more",
    ),
    "variability": Wording(
        "variability",
        "Whose members differ more?",
        "variety among a side's members",
        "differ more from one another in their mix of reasons",
    ),
    "expressivity": Wording(
        "expressivity",
        "Who combines reasons more freely?",
        "freedom in combining reasons",
        "combine their reasons in more independent ways",
    ),
    "alignment_positive": Wording(
        "positive alignment",
        "Whose reasons come bundled?",
        "bundling of reasons",
        "tie their reasons together more tightly",
    ),
    "alignment_negative": Wording(
        "negative alignment",
        "Whose reasons exclude one another?",
        "giving one reason in place of another",
        "more often give one reason in place of another",
    ),
}
