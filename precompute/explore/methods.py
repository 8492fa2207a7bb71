"""The methods paragraph, from a study's own settings."""

import shlex
from collections.abc import Callable

from precompute.errors import listed
from precompute.explore.responses import sample_facts
from precompute.settings import Settings, format_ks
from precompute.study.reader import Study
from precompute.text.languages import NAMES

CITATIONS = (
    "Puelma Touzel and Lachapelle (2024). Ideology from topic mixture statistics: inference method "
    "and example application to carbon tax public opinion.",
    "Roberts, Stewart and Tingley (2019). stm: An R Package for Structural Topic Models. Journal of "
    "Statistical Software 91(2).",
)


def command(
    settings: Settings, file: str, out: str = "my-study", quote: Callable[[str], str] = shlex.quote
) -> str:
    file = f"./{file}" if file.startswith("-") else file
    return " ".join(
        ["stancetree fit", quote(file), *settings.arguments(quote), "--out", quote(out)]
    )


def methods(study: Study) -> str:
    settings, facts = study.settings, sample_facts(study)
    languages = listed(NAMES.get(code, "another language") for code in study.manifest.languages)
    cleaning = (
        "The words were cleaned beforehand"
        if settings.clean_text
        else f"Answers in {languages} were lower-cased, stemmed and stripped of function words other than negations"
    )
    covariates = list(study.covariates)
    sentences = [
        f"Of {facts['rows']:,} rows, {facts['answers']:,} had an answer that could be used.",
        f"{cleaning}; words in fewer than two answers were dropped, leaving {facts['words']:,}.",
        f"Structural Topic Models (Roberts, Stewart and Tingley 2019) were fitted at K = "
        f"{format_ks(settings.k)}, with {'the covariates ' + listed(covariates) if covariates else 'no covariates'} "
        f"(spectral start, anchor floor {settings.anchor_floor:g}, sigma prior "
        f"{settings.sigma_prior:g}, tolerance {settings.tolerance:g}, at most "
        f"{settings.max_steps} steps, seed {settings.seed}).",
        "A topic's share of an answer is the expected part of its words, under one prior for "
        "everybody; shares understate differences between groups.",
    ]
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
            "The measures of ideology follow Puelma Touzel and Lachapelle (2024). A difference is "
            f"beyond chance only if it passes {settings.shuffles} refits on shuffled answers and 999 "
            "shuffles of the stance among answers of similar length (max-T, p ≤ 0.05), and keeps "
            "its sign in nine of ten other starts."
        )
    return " ".join(sentences)
