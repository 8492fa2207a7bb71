"""What the machine proposes: answers for a new code, parts for a split, and codes for the rest."""

from dataclasses import dataclass

import numpy as np

from precompute.codebook.features import Features
from precompute.codebook.names import free_names
from precompute.codebook.workspace import Workspace, workspace
from precompute.coding import Coding
from precompute.coding.topics import topic_coding
from precompute.sharing import shared_passage
from precompute.study.meaning import can_search, embed
from precompute.study.reader import Study, StudyOrPath

SHORT = 70  # characters, in an answer that can serve as a name
SMALLEST = 3  # distinct answers in a proposal
SAME_AS_TOPIC = 0.4  # the least overlap at which a code is still taken for a topic
SURE = 0.8  # answers less likely than this to have a code are listed after the rest
CLUSTERED = 3000  # answers that clusters are learnt from


@dataclass(frozen=True)
class Proposal:
    """A possible code."""

    name: str
    positions: np.ndarray  # of its answers in the file, the most typical first


def likeness(space: Workspace, query: Features) -> np.ndarray:
    """How like the query's rows each answer is, on average."""
    mean = np.full((len(query), 1), 1 / max(len(query), 1), np.float32)
    return space.describer.features.times(query.combined(mean))[:, 0]


def resembling(space: Workspace, text: str, examples: np.ndarray | None = None) -> np.ndarray:
    """The answers that stand out as like some example answers or, without any, like the text."""
    if examples is not None and len(examples):
        query = space.describer.features[examples]
    else:
        vectors = embed(space.study, [text]) if can_search(space.study) else None
        query = space.describer.describe([text], vectors)
    return standing_out(space, likeness(space, query))


def standing_out(space: Workspace, likeness: np.ndarray) -> np.ndarray:
    distinct = np.sort(likeness[np.unique(space.answers.wordings, return_index=True)[1]])
    least = max(distinct.mean() + 2 * distinct.std(), 0.5 * distinct[-10:].mean(), 1e-6)
    return np.flatnonzero(likeness >= least)


def typical(space: Workspace, numbers: np.ndarray) -> np.ndarray:
    """These answers, with short ones that are like the others first, and repeated wordings last."""
    if not len(numbers):
        return numbers
    gists = space.describer.gists(numbers)
    brevity = (SHORT / space.answers.lengths[numbers].clip(SHORT)) ** 0.3
    order = numbers[np.argsort(-gists @ gists.mean(axis=0) * brevity, kind="stable")]
    repeated = np.ones(len(order), bool)
    repeated[np.unique(space.answers.wordings[order], return_index=True)[1]] = False
    return np.asarray(order[np.argsort(repeated, kind="stable")])


def typical_first(study: Study, coding: Coding, column: int | None) -> np.ndarray:
    """The positions of the answers that have a code or theme, or with None that have none."""
    space = workspace(study)
    members = ~coding.members.any(axis=1) if column is None else coding.members[:, column]
    sure = members if column is None else members & (coding.values[:, column] >= SURE)
    parts = (space.answers.at(coding.rows[part]) for part in (sure, members & ~sure))
    return np.asarray(space.answers.positions[np.concatenate([typical(space, p) for p in parts])])


def suggested_codes(study: StudyOrPath, count: int = 5) -> list[Proposal]:
    """Groups of like answers among those that no code covers, the largest first."""
    space = workspace(study)
    return _proposals(space, _clusters(space, np.flatnonzero(space.coded().uncovered), count))


def split_options(study: StudyOrPath, code: str) -> dict[str, list[Proposal]]:
    """Ways to split a code, by their descriptions: as the topic tree does, or into like answers."""
    space = workspace(study)
    coded = space.coded()
    members = np.flatnonzero(coded.members[:, coded.book.column(code)])
    ways = {"As the topic tree does": _by_children(space, members)}
    for count in 2, 3, 4:
        groups = _clusters(space, members, count)
        ways[f"Into {len(groups)} groups of like answers"] = groups
    options = {way: _proposals(space, parts) for way, parts in ways.items()}
    return {way: parts for way, parts in options.items() if len(parts) == len(ways[way]) > 1}


def _clusters(space: Workspace, numbers: np.ndarray, count: int) -> list[np.ndarray]:
    from sklearn.cluster import KMeans  # slow to import

    gists = space.describer.gists(numbers)
    distinct = np.unique(space.answers.lots[numbers], return_index=True)[1][:CLUSTERED]
    learnt = np.unique(gists[distinct], axis=0)
    count = min(count, len(learnt) // SMALLEST)
    if count < 2:
        return [numbers]
    cluster = KMeans(count, n_init=2, random_state=0).fit(learnt).predict(gists)
    return [numbers[cluster == number] for number in range(count)]


def _by_children(space: Workspace, members: np.ndarray) -> list[np.ndarray]:
    """The code's answers among the first branches below the topic that it most resembles."""
    study, positions = space.study, space.answers.positions[members]
    overlaps: dict[str, float] = {}
    for k in study.ks:
        topics = topic_coding(study, k)
        inside = np.isin(topics.rows, positions)[:, None]
        shared = (topics.members & inside).sum(axis=0) / (topics.members | inside).sum(0).clip(1)
        overlaps |= dict(zip((topic.topic for topic in topics.categories), shared, strict=True))
    line, tree = [max(overlaps, key=overlaps.__getitem__)], study.topics()
    if overlaps[line[0]] < SAME_AS_TOPIC:
        return []
    while len(line) == 1:
        children = tree[tree["parent"] == line[0]]
        line = children["topic"].tolist()
    if not line:
        return []
    topics = topic_coding(study, int(children["k"].iloc[0]))
    shares = topics.values[np.searchsorted(topics.rows, positions)][
        :, list(map(topics.place, line))
    ]
    nearest = np.nan_to_num(shares).argmax(axis=1)
    return [members[nearest == number] for number in range(len(line))]


def _proposals(space: Workspace, groups: list[np.ndarray]) -> list[Proposal]:
    large = [group for group in groups if len(np.unique(space.answers.wordings[group])) >= SMALLEST]
    ordered = [typical(space, group) for group in sorted(large, key=len, reverse=True)]
    names = free_names([_name(space, group) for group in ordered], space.book.names)
    return [
        Proposal(name, space.answers.positions[group])
        for name, group in zip(names, ordered, strict=True)
    ]


def _name(space: Workspace, ordered: np.ndarray) -> str:
    """A typical short answer. Names are shown to others, so it must be one that may be shared."""
    texts, positions = space.answers.texts, space.answers.positions
    for number in sorted(ordered[:15], key=lambda number: max(len(texts[number]), SHORT)):
        if text := shared_passage(space.study, positions[number], texts[number]):
            return text if len(text) <= SHORT else text[:SHORT].rsplit(" ", 1)[0] + "…"
    return "New code"
