"""Each scaling model from a table to its result tables."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute import limits
from precompute.errors import UserError, nearest
from precompute.scaling import counts as matrices
from precompute.scaling.counts import Counts, amounts, check_connected, one_each
from precompute.scaling.follow import fit_following
from precompute.scaling.news import audience_positions, fit_sharing
from precompute.scaling.settings import Follow, News, Scaling, TextScaling, Wordscores
from precompute.scaling.wordfish import wordfish
from precompute.scaling.wordscores import text_scores, with_rescalings, word_scores
from precompute.survey.table import Table
from precompute.survey.values import key, levels
from precompute.text.corpus import presence


@dataclass
class Result:
    counts: Counts
    rows: pd.DataFrame  # a line for each row of the counts, with `kind`, `position` and `se`
    columns: pd.DataFrame  # and for each column
    direction: str
    notices: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def _frame(kind: str, size: int, fitted: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
    """Blank for those that were not fitted."""
    return pd.DataFrame(columns, fitted).reindex(range(size)).assign(kind=kind)


def orient(positions: pd.Series, settings: Scaling, otherwise: str) -> tuple[int, str]:
    """The sign that suits the user's anchors, or puts `otherwise` on the left, and a sentence."""
    known = {key(str(name)): (name, place) for name, place in positions.dropna().items()}
    for anchor in filter(None, [settings.left, settings.right]):
        if key(anchor) not in known:
            raise UserError(
                f"Nothing named {anchor!r} has a position. The nearest are "
                f"{nearest(anchor, [n for n, _ in known.values()][:5000])}."
            )
    left, right = (
        known[key(name)] if name else ("", 0.0) for name in (settings.left, settings.right)
    )
    if not (settings.left or settings.right):
        left = otherwise, known[key(otherwise)][1]
    if left[0] == right[0]:
        raise UserError(f"--left and --right are both {left[0]!r}. Name two.")
    sentence = (
        f"“{left[0]}” lies left of “{right[0]}”"
        if left[0] and right[0]
        else f"“{left[0] or right[0]}” lies {'left' if left[0] else 'right'} of zero"
    )
    chosen = (
        "as you asked"
        if settings.left or settings.right
        else "by convention; --left and --right change that"
    )
    return (
        1 if left[1] <= right[1] else -1
    ), f"The data do not say which end is which: {sentence}, {chosen}."


def fit_wordfish(counts: Counts, settings: Scaling) -> Result:
    """On the words that at least two texts use. A text with none of them is unscored."""
    words = np.flatnonzero(presence(counts.matrix) >= 2)
    texts = np.flatnonzero(counts.matrix[:, words].sum(axis=1))
    matrix = csr_array(counts.matrix[texts][:, words])
    if min(matrix.shape):
        check_connected(csr_array(matrix.T), counts.rows[texts], "texts")
    found = wordfish(matrix, settings.max_steps)
    sign, direction = orient(
        pd.Series(found.positions, counts.rows[texts]), settings, counts.rows[texts[0]]
    )
    rows = _frame("text", len(counts.rows), texts, position=sign * found.positions, se=found.se)
    columns = _frame(
        "word",
        len(counts.columns),
        words,
        position=sign * found.weights,
        se=found.weight_se,
        frequency=found.frequency,
    )
    return Result(counts, rows, columns, direction)


def scale_wordfish(table: Table, settings: TextScaling) -> Result:
    return fit_wordfish(matrices.text_counts(table, settings, None), settings)


def scale_wordscores(table: Table, settings: Wordscores) -> Result:
    counts = matrices.text_counts(table, settings, settings.reference)
    reference = one_each(amounts(table, str(settings.reference)), counts.row_of, counts.rows)
    known = ~np.isnan(reference)
    scores = word_scores(csr_array(counts.matrix[known]), reference[known])
    rows = with_rescalings(text_scores(counts.matrix, scores), reference).assign(kind="text")
    columns = pd.DataFrame({"position": scores, "se": np.nan, "kind": "word"})
    return Result(
        counts,
        rows,
        columns,
        "The reference scores fix the direction: higher is toward the higher references.",
    )


def scale_follow(table: Table, settings: Follow) -> Result:
    counts = matrices.long_counts(table, settings.user, settings.account, None)[0]
    counts.matrix = counts.matrix.sign()
    users, accounts, follows = _active(counts, "accounts")
    found = fit_following(follows, settings.max_steps)
    names = np.r_[counts.rows[users], counts.columns[accounts]]
    largest = counts.columns[counts.matrix.sum(axis=0).argmax()]
    sign, direction = orient(
        pd.Series(np.r_[found.users[0], found.accounts[0]], names), settings, largest
    )
    rows = _frame(
        "user",
        len(counts.rows),
        users,
        position=sign * found.users[0],
        se=found.users[1],
        interest=found.users[2],
    )
    place, se, popularity = found.accounts
    columns = _frame(
        "account",
        len(counts.columns),
        accounts,
        position=sign * place,
        se=se,
        popularity=popularity,
    )
    return Result(
        counts, rows, columns, direction, [f"The weight of distance is {found.weight:.2f}."]
    )


def _active(
    counts: Counts, what: str, wanted: np.ndarray | bool = True
) -> tuple[np.ndarray, np.ndarray, csr_array]:
    """The wanted rows that have a count, their columns, and the matrix of those."""
    rows = np.flatnonzero((counts.matrix.sum(axis=1) > 0) & wanted)
    columns = np.flatnonzero(counts.matrix[rows].sum(axis=0))
    if len(rows) < limits.FEWEST_ANSWERS or len(columns) < 3:
        raise UserError(
            f"There are {len(rows)} users and {len(columns)} {what} to place. It takes "
            f"{limits.FEWEST_ANSWERS} and 3."
        )
    limits.check(what, len(columns), limits.ACCOUNTS, f"Keep the commonest {what}.")
    matrix = csr_array(counts.matrix[rows][:, columns])
    check_connected(matrix, counts.columns[columns], what)
    return rows, columns, matrix


def scale_news(table: Table, settings: News) -> Result:
    if settings.outlet:
        counts, outlet_of = matrices.long_counts(
            table, str(settings.user), settings.outlet, settings.count
        )
    else:
        counts = matrices.wide_counts(
            table, settings.user, None, [settings.group, settings.position, *settings.ignore]
        )
    given = (
        one_each(amounts(table, settings.position), counts.row_of, counts.rows)
        if settings.position
        else None
    )
    if given is not None and len(np.unique(given[~np.isnan(given)])) < 2:
        raise UserError(
            f"--position {settings.position!r} has fewer than two distinct values. Name "
            "another column."
        )
    users, outlets, matrix = _active(counts, "outlets", True if given is None else ~np.isnan(given))
    known = None
    if settings.outlet_position:
        known = one_each(amounts(table, settings.outlet_position), outlet_of, counts.columns)[
            outlets
        ]
        if np.isnan(known).any():
            raise UserError(
                f"The outlet {counts.columns[outlets][np.isnan(known)][0]!r} has no "
                f"{settings.outlet_position!r}. Give every outlet one."
            )
    if given is not None:
        place, se, direction = (
            given[users],
            np.full(len(users), np.nan),
            f"The direction is that of {settings.position!r}.",
        )
    elif known is not None:  # each user is the mean of what they share, so both are on one scale
        place, se = audience_positions(csr_array(matrix.T), known)
        direction = f"The direction is that of {settings.outlet_position!r}."
    else:
        found = wordfish(matrix, settings.max_steps, overdispersed=True)
        everyone = np.r_[found.positions, audience_positions(matrix, found.positions)[0]]
        largest = counts.columns[counts.matrix.sum(axis=0).argmax()]
        sign, direction = orient(
            pd.Series(everyone, np.r_[counts.rows[users], counts.columns[outlets]]),
            settings,
            largest,
        )
        place, se = sign * found.positions, found.se
    stands = (
        audience_positions(matrix, place)
        if known is None
        else np.array([known, np.full(len(known), np.nan)])
    )
    fit = fit_sharing(matrix, place, stands[0], settings.quantiles, settings.max_steps)
    rows = _frame("user", len(counts.rows), users, position=place, se=se, quantile=fit.quantile + 1)
    columns = _frame(
        "outlet",
        len(counts.columns),
        outlets,
        position=stands[0],
        se=stands[1],
        reputation=fit.reputation[0],
        reputation_se=fit.reputation[1],
    )
    quantiles = (
        pd.Series(place)
        .groupby(fit.quantile + 1)
        .agg(users="size", lowest="min", highest="max")
        .rename_axis("quantile")
        .reset_index()
    )
    quantiles[["weight", "weight_se", "attention", "attention_se"]] = np.r_[
        fit.weight, fit.attention
    ].T
    quantiles["descriptive"] = given is None or known is None
    notices = [f"The overdispersion is {fit.dispersion:.2f} (0 would be Poisson)."]
    notices += ["An outlet's position is the mean position of those who share it."] * (
        known is None
    )
    return Result(counts, rows, columns, direction, notices, {"quantiles": quantiles})


def groups_of(table: Table, column: str, counts: Counts) -> np.ndarray:
    """Each row's group: the first that the file gives it."""
    values = levels(table[column]).replace("", None)[counts.row_of >= 0]
    return np.asarray(
        values.groupby(counts.row_of[counts.row_of >= 0])
        .first()
        .reindex(range(len(counts.rows)))
        .fillna("")
    )
