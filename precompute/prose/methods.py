"""The methods paragraph, from a study's own settings."""

from collections.abc import Iterator

from precompute.analysis.chance import STANCE_SHUFFLES
from precompute.analysis.effects import RATIO
from precompute.analysis.measures import ANSWERS, BACKGROUND
from precompute.codebook.methods import methods as codebook_methods
from precompute.errors import listed
from precompute.explore.accounting import sample_facts
from precompute.level import LEVEL
from precompute.meaning import model as encoder
from precompute.meaning.languages import word_languages
from precompute.options import Options, format_ks, quote
from precompute.prose.ideology import tested_span, verdicts_on
from precompute.prose.quality import advice_on_k
from precompute.study.reader import Study
from precompute.text.corpus import length_cap
from precompute.text.languages import NAMES
from precompute.withheld import Analysis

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


def methods(study: Study) -> str:
    """A paragraph for a paper or a report, true to this study's own settings and results."""
    parts = _sample, _words, _meaning, _models, _percentages, _verdicts, _codebook
    return " ".join(sentence for part in parts for sentence in part(study) if sentence)


def _sample(study: Study) -> Iterator[str]:
    settings, facts = study.settings, sample_facts(study)
    sided = " and were on one of the two sides" if study.sided else ""
    yield (
        f"Of {facts['rows']:,} rows, {facts['answers']:,} had an answer that could be used{sided}; "
        "the topics were fitted to those."
    )
    if copies := int(study.copies.sum()):
        yield f"Campaign letters count once each, which set {copies:,} copies aside."
    if settings.weight:
        yield (
            f"Figures are weighted (effective sample size {facts['effective']:,.0f}), but the fit "
            "of the topics is not."
        )
    if settings.translate:
        model = settings.translation_model or "opus-mt"
        yield f"Answers were machine-translated into English ({model})."


def _words(study: Study) -> Iterator[str]:
    settings = study.settings
    codes = ["en"] if settings.translate else study.manifest.languages
    cleaning = "Words were lower-cased"
    if stemmed := [NAMES[code] for code in codes if code in NAMES]:
        cleaning += f", and those in {listed(stemmed)} were stemmed and stripped of function words"
        cleaning += " other than negations"
    if settings.clean_text or study.manifest.imported:
        cleaning = "The words were cleaned beforehand"
    rare = "" if study.manifest.imported else ", each used in at least two answers"
    yield f"{cleaning}; the model has {sample_facts(study)['words']:,} words{rare}."
    choices = {
        "words dropped": settings.drop_word,
        "words kept": settings.keep_word,
        "words merged": [merge.replace("=", " into ") for merge in settings.merge_word],
        "phrases counted as one word": settings.phrase,
        "answers left out": settings.non_answer,
        "stock answers kept": settings.keep_answer,
    }
    made = [
        f"{what}: {listed(f'“{t}”' for t in texts)}" for what, texts in choices.items() if texts
    ]
    if made:
        yield f"The analyst's own choices were {'; '.join(made)}."


def _meaning(study: Study) -> Iterator[str]:
    if study.settings.read != "meaning":
        yield "Answers were read by their words alone."
        return
    yield (
        f"Answers were read by meaning: each passage was embedded with {encoder.NAME}, and the "
        "clusters that it fell in were counted beside the answer's words."
    )
    balanced = study.settings.engine == "native" and not study.settings.translate
    if balanced and word_languages(study.counts, study.rows["language"]) is not None:
        yield "Every topic gave each language's words the same total probability."


def _models(study: Study) -> Iterator[str]:
    settings, ks = study.settings, format_ks(study.settings.k)
    models = "Structural Topic Models (Roberts, Stewart and Tingley 2019)"
    if study.manifest.imported:
        yield f"{models} at K = {ks} were fitted in R and imported."
        return
    if settings.engine == "lda":
        yield (
            f"Latent Dirichlet allocation (scikit-learn, batch, seed {settings.seed}) was fitted "
            f"at K = {ks}; a topic's share of an answer is its part of the mixture. It takes no "
            "covariates."
        )
    else:
        yield (
            f"{models} were fitted at K = {ks} ({_start(study)}, sigma prior "
            f"{settings.sigma_prior:g}, tolerance {settings.tolerance:g}, at most "
            f"{settings.max_steps} steps, seed {settings.seed})."
        )
        yield _covariates(study)
    lengths = study.lengths[study.kept]
    if study.manifest.format > 1 and settings.engine != "r" and lengths.max() > length_cap(lengths):
        yield f"In the fits, no answer weighed more than one of {length_cap(lengths):,.0f} words."
    if best := study.best_k():
        splits = "one split" if settings.splits == 1 else f"{settings.splits} splits"
        largest = ", the largest fitted" if advice_on_k(study) else ""
        yield f"Held-out likelihood over {splits} was best at K = {best}{largest}."


def _start(study: Study) -> str:
    if study.manifest.continued:
        return "continued from the topics of an earlier version of the file"
    if study.settings.engine == "r":
        return "in R's stm, from its spectral start"
    if study.settings.read == "meaning":
        return "started from a Ward tree of the answers"
    return f"spectral start, anchor floor {study.settings.anchor_floor:g}"


def _covariates(study: Study) -> str:
    modelled = [name for name in study.covariates if name not in study.manifest.groups]
    if not modelled:
        return "There were no covariates."
    formula = f" (as {study.settings.formula})" if study.settings.formula else ""
    covariates = f"{listed(map(study.caption, modelled))}{formula}"
    if study.settings.joint:
        return f"The topics were fitted jointly with the effects of {covariates}."
    engine = "stancetree's own engine fitted" if study.settings.engine == "r" else "we fitted"
    return (
        f"The topics were fitted to the text alone, and then held fixed while {engine} the effects "
        f"of {covariates} on the mixtures."
    )


def _percentages(study: Study) -> Iterator[str]:
    if study.why_not(Analysis.SHARES):
        return
    if study.settings.engine != "lda":
        yield (
            "A topic's share of an answer is the expected part of it that comes from the topic, "
            "under one prior for everybody; shares understate differences between groups."
        )
    if study.has("steadiness"):
        count = study.settings.splits
        refits = "one refit" if count == 1 else f"{count} refits"
        yield f"Intervals on topics allow for sampling and for {refits} on 90% of the rows."
    else:
        yield "Intervals on topics are for sampling alone."
    if study.sided and not study.why_not(Analysis.SIDE_DIFFERENCES):
        yield (
            f"A topic is assigned to a side where p ≤ {LEVEL} after Holm's adjustment and one "
            f"side's share is at least {RATIO} times the other's."
        )


def _verdicts(study: Study) -> Iterator[str]:
    if not (verdicts := verdicts_on(study, ANSWERS)):
        return
    yield "The measures of ideology follow Puelma Touzel and Lachapelle (2024)."
    stance = f"{STANCE_SHUFFLES} shuffles of the stance among answers of similar length"
    answers = f"{study.settings.shuffles} refits on shuffled answers"
    fits = max(verdict.splits for verdict in verdicts)
    if study.manifest.format == 1:
        yield (
            f"A difference is beyond chance only if it passes {answers} and {stance} (max-T, "
            f"p ≤ {LEVEL}), and keeps its sign in at least 90% of {fits} other starts."
        )
        return
    yield (
        f"The difference between the sides' answers is the mean of {fits} fits without covariates, "
        f"from varied starts, at {tested_span(verdicts[0])}. It is beyond chance only if it passes "
        f"{stance} (max-T, p ≤ {LEVEL}) by more than the fits' own error."
    )
    if verdicts_on(study, BACKGROUND):
        yield f"A difference in what their backgrounds predict must also pass {answers}."


def _codebook(study: Study) -> Iterator[str]:
    yield codebook_methods(study)
