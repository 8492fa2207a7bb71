"""How many topics the answers support, and how steady they are, in plain words."""

from precompute import limits
from precompute.analysis.sample import COMBINED
from precompute.prose.findings import STEADY
from precompute.prose.sentences import Finding
from precompute.study.reader import Study
from precompute.withheld import Analysis


def advice_on_k(study: Study, family: str = COMBINED) -> str:
    """Where the best K is the largest fitted, a larger one may be better still."""
    best = study.best_k(family)
    most = min(limits.TOPICS, len(study.kept) - 1, len(study.corpus.stems) - 1)
    if best != study.settings.k[-1] or len(study.ks) == 1 or best >= most:
        return ""
    return (
        f"The best number of topics, {best}, is the largest that was fitted, so more may be better "
        f"still. Fit again up to {min(best + max(best // 2, 3), most)}: the fits so far are reused."
    )


def headline(study: Study, k: int, family: str = COMBINED) -> Finding:
    """One line that answers "how many topics?", and then how steady those at K are."""
    whose = "The answers"
    if family != COMBINED:
        whose = f"The answers of {study.settings.side_names[family]} alone"
    detail = " ".join(filter(None, [advice_on_k(study, family), _steadiness(study, k, family)]))
    if not (best := study.best_k(family)) or len(study.ks) == 1:
        return Finding("The numbers of topics have not been compared.", detail)
    as_good = study.table("heldout", family=family, near_best=True)["k"]
    if len(as_good) == 1:
        return Finding(f"{whose} are best described by {best} topics.", detail)
    return Finding(
        f"{whose} support about {as_good.min()} to {as_good.max()} topics, and {best} does best.",
        detail,
    )


def _steadiness(study: Study, k: int, family: str) -> str:
    overlaps = study.topics(k, family)["steadiness"]
    if overlaps.notna().any():
        steady = int((overlaps >= STEADY).sum())
        return (
            f"Of the present {k} topics, {steady or 'none'} come{'s' if steady <= 1 else ''} back "
            "with mostly the same answers when the model is fitted again."
        )
    if study.manifest.complete or study.why_not(Analysis.HELDOUT):
        return "No refits were kept, so a topic's interval is for sampling alone."
    return ""
