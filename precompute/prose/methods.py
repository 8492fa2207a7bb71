"""The methods paragraph, from a study's own settings."""

from precompute.analysis.chance import STANCE_SHUFFLES
from precompute.errors import listed
from precompute.explore.accounting import sample_facts
from precompute.options import Options, format_ks, quote
from precompute.study.reader import Study
from precompute.text.languages import NAMES

CITATIONS = (
    "Puelma Touzel and Lachapelle (2024). Ideology from topic mixture statistics: inference method "
    "and example application to carbon tax public opinion.",
    "Roberts, Stewart and Tingley (2019). stm: An R Package for Structural Topic Models. Journal "
    "of Statistical Software 91(2).",
)


def command(settings: Options, file: str, verb: str = "fit") -> str:
    """As it would be typed on this computer."""
    file = f"./{file}" if file.startswith("-") else file
    return " ".join([f"stancetree {verb}", quote(file), *settings.arguments(), "--out my-study"])


def _models(study: Study) -> str:
    settings, ks = study.settings, format_ks(study.settings.k)
    if settings.engine == "lda":
        return (
            f"Latent Dirichlet allocation (scikit-learn, batch, seed {settings.seed}) was fitted "
            f"at K = {ks}."
        )
    models = "Structural Topic Models (Roberts, Stewart and Tingley 2019)"
    if study.manifest.imported:
        return f"{models} at K = {ks} were fitted in R and imported."
    names = listed(map(study.caption, study.covariates))
    covariates = f"the covariates {names}" if len(study.covariates.columns) else "no covariates"
    start = (
        "R's stm with its own start"
        if settings.engine == "r"
        else f"spectral start, anchor floor {settings.anchor_floor:g}"
    )
    return (
        f"{models} were fitted at K = {ks}, with {covariates}"
        f"{f' as {settings.formula}' if settings.formula else ''} ({start}, sigma prior "
        f"{settings.sigma_prior:g}, tolerance {settings.tolerance:g}, at most {settings.max_steps} "
        f"steps, seed {settings.seed})."
    )


def methods(study: Study) -> str:
    settings, facts = study.settings, sample_facts(study)
    languages = listed(NAMES.get(code, "another language") for code in study.manifest.languages)
    cleaning = (
        "The words were cleaned beforehand"
        if settings.clean_text or study.manifest.imported
        else (
            f"Answers in {languages} were lower-cased, stemmed and stripped of function words "
            "other than negations and of words in fewer than two answers"
        )
    )
    sentences = [
        f"Of {facts['rows']:,} rows, {facts['answers']:,} had an answer that could be used.",
        f"{cleaning}; the model has {facts['words']:,} words.",
        _models(study),
        "A topic's share of an answer is the expected part of its words, under one prior for "
        "everybody; shares understate differences between groups.",
    ]
    if settings.translate:
        sentences.insert(
            1,
            "Answers were machine-translated into English "
            f"({settings.translation_model or 'opus-mt'}).",
        )
    if settings.weight:
        sentences.append(f"Figures are weighted (effective sample size {facts['effective']:,.0f}).")
    if best := study.best_k():
        sentences.append(
            f"Held-out likelihood over {settings.splits} splits was best at K = {best}."
        )
    if study.sided and "leans" not in study.manifest.withheld:
        sentences.append(
            "A topic is assigned to a side where p ≤ 0.05 after Holm's adjustment and one side's "
            "share is at least 1.2 times the other's."
        )
    if study.has("verdicts"):
        sentences.append(
            "The measures of ideology follow Puelma Touzel and Lachapelle (2024). A difference "
            f"is beyond chance only if it passes {settings.shuffles} refits on shuffled answers "
            f"and {STANCE_SHUFFLES} shuffles of the stance among answers of similar length (max-T, "
            "p ≤ 0.05), and keeps its sign in nine of ten other starts."
        )
    return " ".join(sentences)
