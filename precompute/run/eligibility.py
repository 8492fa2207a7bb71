"""Which analyses the data and settings allow, and the reason for each that they do not."""

from precompute import limits
from precompute.analysis.chance import FEWEST_SHUFFLES
from precompute.analysis.sample import COMBINED, Sample, effective_size
from precompute.settings import Settings

ABOUT_SIDES = "leans", "accuracy", "separate", "verdicts"
MOST_TRAINED_ON = 10_000  # two thirds of the answers that prediction uses


def withheld(
    samples: dict[str, Sample], settings: Settings, stance_covariate: str | None
) -> dict[str, str]:
    """Later reasons replace earlier ones, so the most basic one is given."""
    reasons: dict[str, str] = {}
    if settings.shuffles < FEWEST_SHUFFLES:
        reasons["verdicts"] = (
            f"The test against chance needs at least {FEWEST_SHUFFLES} shuffles, and this study "
            f"has {settings.shuffles}."
        )
    if not settings.splits:
        reasons["heldout"] = "This study was fitted without held-out splits."
        reasons["verdicts"] = (
            "The test against chance needs held-out splits, and this study has none."
        )
    if not settings.stance:
        reason = "This study has no stance, so there are no sides to compare."
        return reasons | dict.fromkeys([*ABOUT_SIDES, "measures"], reason)
    room = min(min(sample.counts.shape) for sample in samples.values())
    if settings.k[-1] >= room:
        reasons["separate"] = (
            f"One side alone has too few answers or words for {settings.k[-1]} topics."
        )
    if stance_covariate:
        reason = (
            f"The covariate “{stance_covariate}” gives away the stance, so the model was told each "
            "respondent's side, and predicting or testing the stance from its topics would be "
            "circular. Fit again without that covariate to see this."
        )
        reasons |= dict.fromkeys(["leans", "accuracy", "verdicts"], reason)
    sample = samples[COMBINED]
    smaller = min(
        effective_size(sample.weights[side]) for side in (sample.opposes, ~sample.opposes)
    )
    if smaller * min(1, MOST_TRAINED_ON / len(sample.rows)) < limits.THIN:
        reasons["accuracy"] = "The smaller side is too small a part of the sample to predict."
    if smaller < limits.THIN:
        reason = (
            f"The smaller side has only {int(smaller + 1e-9)} "
            f"{'effective ' if settings.weight else ''}"
            f"answers, too few to compare the sides (it takes {limits.THIN})."
        )
        reasons |= dict.fromkeys(ABOUT_SIDES, reason)
    return reasons
