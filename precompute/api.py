"""The functions of the Python API that read results, which take a study's own K and topic codes.

docs/python.md introduces them, and docs/exports.md explains the columns of their tables.
"""

import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.edits import topics as edits
from precompute.errors import UserError
from precompute.explore import correlations as topic_correlations
from precompute.explore import effects as group_effects
from precompute.explore import quotes, sides
from precompute.explore import trends as time_trends
from precompute.explore.codings import coding_of, codings
from precompute.explore.lineage import topic_index
from precompute.prose.summary import findings_table
from precompute.study.reader import Study, StudyOrPath
from precompute.survey.respondents import NEITHER, SIDES


def findings(study: StudyOrPath, k: int, *, kind: str | None = None) -> pd.DataFrame:
    """The study's findings, as sentences.

    Parameters
    ----------
    study : Study or path
    k : int
        The number of topics.
    kind : {"topics", "themes", "codes"}, optional
        What the reasons are. By default, the codes if there is a codebook, or else the topics.

    Returns
    -------
    DataFrame
        A row for each sentence: `k`, what it is `about`, the `finding` and its `detail`.
    """
    study = Study.of(study)
    return findings_table(study, coding_of(study, k, kind))


def reasons(study: StudyOrPath, k: int, *, kind: str = "topics") -> pd.DataFrame:
    """How common each topic, theme or code is on each side.

    Parameters
    ----------
    study : Study or path
    k : int
        The number of topics.
    kind : {"topics", "themes", "codes"}, default "topics"

    Returns
    -------
    DataFrame
        A row for each category and `side`, with its `share`, the 95% interval from `low` to
        `high`, and the side that it `leans` to. Without a stance, a row for each category.
    """
    study = Study.of(study)
    table = sides.sides if study.sided else sides.prevalence
    return table(study, coding_of(study, k, kind)).copy()


def effects(
    study: StudyOrPath,
    k: int,
    by: str,
    *,
    adjusted: bool = False,
    among: str | None = None,
    kind: str = "topics",
) -> pd.DataFrame:
    """How common each topic, theme or code is in each group.

    Parameters
    ----------
    study : Study or path
    k : int
        The number of topics.
    by : str
        A covariate, or ``"(stance)"``.
    adjusted : bool, default False
        Hold the other covariates equal.
    among : {"support", "oppose", "neither"}, optional
        Count only this side. By default, everyone.
    kind : {"topics", "themes", "codes"}, default "topics"

    Returns
    -------
    DataFrame
        A row for each category and `level`, with its `share`, the 95% interval from `low` to
        `high`, its `difference` from the largest level, and whether that is `clear`.
    """
    study = Study.of(study)
    return group_effects.effects(study, coding_of(study, k, kind), by, adjusted, among or "").copy()


def trends(study: StudyOrPath, k: int) -> pd.DataFrame:
    """How common each topic, theme and code is in each period.

    Parameters
    ----------
    study : Study or path
        One that was fitted with `time`.
    k : int
        The number of topics.

    Returns
    -------
    DataFrame
        A row for each category and `period`. `kind` is "topic", "theme" or "code".
    """
    study = Study.of(study)
    tables = [time_trends.trends(study, coding) for coding in codings(study, k).values()]
    return pd.concat(tables, ignore_index=True)


def correlations(study: StudyOrPath, k: int) -> pd.DataFrame:
    """Which topics the same people use.

    Parameters
    ----------
    study : Study or path
    k : int
        The number of topics.

    Returns
    -------
    DataFrame
        The `correlation` of each pair of topics' mixtures, for `all` answers and for each `side`.
    """
    return topic_correlations.correlations(Study.of(study), k)


def responses(
    study: StudyOrPath,
    k: int,
    index: int | str,
    *,
    side: str | None = None,
    count: int = 5,
    typical: bool = False,
) -> list[quotes.Quote]:
    """The answers that are most about a topic.

    Parameters
    ----------
    study : Study or path
    k : int
        The number of topics.
    index : str or int
        The topic's code, such as ``"7a"``, or its `index` in ``study.topics(k)``.
    side : {"support", "oppose", "neither"}, optional
        By default, both sides.
    count : int, default 5
        The most answers to return.
    typical : bool, default False
        Draw at random from the answers whose main topic it is, instead of ranking them.

    Returns
    -------
    list of Quote
        Each has the answer's `text`, its `side`, and its `position` in the file.
    """
    study = Study.of(study)
    if side not in (None, *SIDES, NEITHER):
        raise UserError(f"There is no side {side!r}. Use 'support', 'oppose' or 'neither'.")
    return quotes.responses(study, k, topic_index(study, k, index), side, count, typical=typical)


def label_topic(
    study: StudyOrPath,
    code: str,
    name: str | None = None,
    theme: str | None = None,
    *,
    family: str = COMBINED,
) -> None:
    """Name a topic or give it a theme, and save that in the study.

    Parameters
    ----------
    study : Study or path
    code : str
        The topic's code, such as ``"7a"``.
    name, theme : str, optional
        A blank removes it, and None leaves it as it is.
    family : {"combined", "support", "oppose"}, default "combined"
        The model of both sides, or of one alone.
    """
    edits.label_topic(Study.of(study), code, name, theme, family)
