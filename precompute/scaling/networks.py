"""The following and news-sharing models, from a table to their results."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute import limits
from precompute.errors import UserError
from precompute.scaling import counts as matrices
from precompute.scaling.counts import Counts, amounts, check_connected, one_each
from precompute.scaling.follow import fit_following
from precompute.scaling.news import Sharing, audience_positions, fit_sharing
from precompute.scaling.results import Result, frame, orient
from precompute.scaling.settings import Follow, News, Scaling
from precompute.scaling.wordfish import wordfish
from precompute.survey.table import Table


def scale_follow(table: Table, settings: Follow) -> Result:
    counts = matrices.long_counts(table, settings.user, settings.account, None)[0]
    counts.matrix = counts.matrix.sign()
    users, accounts, follows = _active(counts, "accounts")
    fit = fit_following(follows, settings.max_steps)
    everyone = np.r_[fit.users[0], fit.accounts[0]]
    sign, direction = _orient_network(counts, users, accounts, everyone, settings)
    rows = frame(
        "user",
        len(counts.rows),
        users,
        position=sign * fit.users[0],
        se=fit.users[1],
        interest=fit.users[2],
    )
    place, se, popularity = fit.accounts
    columns = frame(
        "account",
        len(counts.columns),
        accounts,
        position=sign * place,
        se=se,
        popularity=popularity,
    )
    return Result(
        counts, rows, columns, direction, [f"The weight of distance is {fit.weight:.2f}."]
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
    counts, given, known = _read_news(table, settings)
    users, outlets, matrix = _active(counts, "outlets", True if given is None else ~np.isnan(given))
    if known is not None and np.isnan(known := known[outlets]).any():
        raise UserError(
            f"The outlet {counts.columns[outlets][np.isnan(known)][0]!r} has no "
            f"{settings.outlet_position!r}. Give every outlet one."
        )
    direction = f"The direction is that of {settings.position or settings.outlet_position!r}."
    if given is not None:
        place, se = _without_errors(given[users])
    elif known is not None:  # each user is the mean of what they share, so both are on one scale
        place, se = audience_positions(csr_array(matrix.T), known)
    else:
        placed = wordfish(matrix, settings.max_steps, overdispersed=True)
        everyone = np.r_[placed.positions, audience_positions(matrix, placed.positions)[0]]
        sign, direction = _orient_network(counts, users, outlets, everyone, settings)
        place, se = sign * placed.positions, placed.se
    stands = audience_positions(matrix, place) if known is None else _without_errors(known)
    fit = fit_sharing(matrix, place, stands[0], settings.quantiles, settings.max_steps)
    rows = frame("user", len(counts.rows), users, position=place, se=se, quantile=fit.quantile + 1)
    columns = frame(
        "outlet",
        len(counts.columns),
        outlets,
        position=stands[0],
        se=stands[1],
        reputation=fit.reputation[0],
        reputation_se=fit.reputation[1],
    )
    quantiles = _quantiles(fit, place).assign(descriptive=given is None or known is None)
    notices = [f"The overdispersion is {fit.dispersion:.2f} (0 would be Poisson)."]
    if known is None:
        notices.append("An outlet's position is the mean position of those who share it.")
    return Result(counts, rows, columns, direction, notices, {"quantiles": quantiles})


def _read_news(table: Table, settings: News) -> tuple[Counts, np.ndarray | None, np.ndarray | None]:
    """The counts, and the users' and the outlets' positions where the file gives them."""
    given = known = None
    if settings.outlet:
        counts, outlet_of = matrices.long_counts(
            table, str(settings.user), settings.outlet, settings.count
        )
        if settings.outlet_position:
            known = one_each(amounts(table, settings.outlet_position), outlet_of, counts.columns)
    else:
        others = [settings.group, settings.position, *settings.ignore]
        counts = matrices.wide_counts(table, settings.user, None, others)
    if settings.position:
        given = one_each(amounts(table, settings.position), counts.row_of, counts.rows)
        if pd.Series(given).nunique() < 2:
            raise UserError(
                f"--position {settings.position!r} has fewer than two distinct values. Name "
                "another column."
            )
    return counts, given, known


def _without_errors(positions: np.ndarray) -> np.ndarray:
    return np.array([positions, np.full(len(positions), np.nan)])


def _quantiles(fit: Sharing, positions: np.ndarray) -> pd.DataFrame:
    bands = pd.Series(positions).groupby(pd.Series(fit.quantile + 1, name="quantile"))
    table = bands.agg(users="size", lowest="min", highest="max").reset_index()
    table[["weight", "weight_se"]] = fit.weight.T
    table[["attention", "attention_se"]] = fit.attention.T
    return table


def _orient_network(
    counts: Counts, rows: np.ndarray, columns: np.ndarray, positions: np.ndarray, settings: Scaling
) -> tuple[int, str]:
    """`positions` are those of the rows and then the columns. The commonest column lies left."""
    names = np.r_[counts.rows[rows], counts.columns[columns]]
    commonest = counts.columns[counts.matrix.sum(axis=0).argmax()]
    return orient(pd.Series(positions, names), settings, commonest)
