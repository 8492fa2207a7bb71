"""Which analyses the data and settings allow, and the reason for each that they do not."""

from precompute import limits
from precompute.analysis.chance import FEWEST_SHUFFLES
from precompute.analysis.sample import COMBINED, effective_size
from precompute.run.tasks import Inputs
from precompute.withheld import Analysis, Withheld

ABOUT_SIDES = (
    Analysis.SIDE_DIFFERENCES,
    Analysis.STANCE_PREDICTION,
    Analysis.SEPARATE_FITS,
    Analysis.VERDICTS,
)
MOST_TRAINED_ON = 10_000  # two thirds of the answers that prediction uses


def withheld(inputs: Inputs, stance_covariate: str | None) -> Withheld:
    """Later reasons replace earlier ones, so the most basic one is given."""
    settings, reasons = inputs.settings, Withheld()
    if not settings.splits:
        reasons[Analysis.HELDOUT] = "This study was fitted without held-out splits."
        reasons[Analysis.VERDICTS] = (
            "The test against chance needs held-out splits, and this study has none."
        )
    if not settings.stance:
        reason = "This study has no stance, so there are no sides to compare."
        return reasons | dict.fromkeys([*ABOUT_SIDES, Analysis.MEASURES], reason)
    if settings.splits and inputs.has_covariates and settings.shuffles < FEWEST_SHUFFLES:
        reasons[Analysis.BACKGROUND_VERDICTS] = (
            f"Testing what backgrounds predict needs at least {FEWEST_SHUFFLES} shuffles, and this "
            f"study has {settings.shuffles}."
        )
    if settings.k[-1] >= min(min(sample.terms.shape) for sample in inputs.samples.values()):
        reasons[Analysis.SEPARATE_FITS] = (
            f"One side alone has too few answers or words for {settings.k[-1]} topics."
        )
    if stance_covariate:
        reason = (
            f"The covariate “{stance_covariate}” gives away the stance, so the model was told each "
            "respondent's side, and predicting or testing the stance from it would be circular. "
            "Fit again without that covariate to see this."
        )
        circular = [Analysis.STANCE_PREDICTION, Analysis.BACKGROUND_VERDICTS]
        if settings.joint:  # then even the topics have seen it
            circular += [Analysis.SIDE_DIFFERENCES, Analysis.VERDICTS]
        reasons |= dict.fromkeys(circular, reason)
    sample = inputs.samples[COMBINED]
    smaller = min(
        effective_size(sample.weights[side]) for side in (sample.opposes, ~sample.opposes)
    )
    if smaller * min(1, MOST_TRAINED_ON / len(sample.rows)) < limits.THIN:
        reasons[Analysis.STANCE_PREDICTION] = (
            "The smaller side is too small a part of the sample to predict."
        )
    if smaller < limits.THIN:
        reason = (
            f"The smaller side has only {int(smaller + 1e-9)} "
            f"{'effective ' if settings.weight else ''}"
            f"answers, too few to compare the sides (it takes {limits.THIN})."
        )
        reasons |= dict.fromkeys(ABOUT_SIDES, reason)
    if Analysis.VERDICTS in reasons:
        reasons.pop(Analysis.BACKGROUND_VERDICTS, None)
    return reasons
