"""The analyses that a study may go without, when its data or settings do not allow them."""

from enum import StrEnum


class Analysis(StrEnum):
    """A study's manifest stores the reason for each withheld analysis under its value."""

    SHARES = "shares"  # each answer's shares of the topics
    WORDS = "words"  # whatever needs word counts
    SIDE_DIFFERENCES = "leans"  # the test of whether a topic belongs to a side
    STANCE_PREDICTION = "accuracy"
    LABEL_PREDICTION = "label_prediction"
    HELDOUT = "heldout"  # held-out likelihood, and the steadiness that its refits give
    SEPARATE_FITS = "separate"  # a model for each side
    MEASURES = "measures"  # the measures of ideology
    VERDICTS = "verdicts"  # their test against chance
    BACKGROUND_VERDICTS = "background_verdicts"  # that test, for the background cloud alone


Withheld = dict[Analysis, str]  # why each is not done, in a sentence for the user
