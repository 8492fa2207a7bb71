"""The letters that mark which columns of a crosstab differ by more than chance."""

import numpy as np
from scipy.special import stdtr
from xlsxwriter.utility import xl_col_to_name

from precompute import limits
from precompute.analysis.effects import holm
from precompute.level import LEVEL


def pair_tests(value: np.ndarray, se: np.ndarray, effective: np.ndarray) -> np.ndarray:
    """p for each pair of groups in each row, as (pairs, rows), pairs as `np.triu_indices` has them.

    `value` and `se` are (groups, rows), and nobody is in two groups. A difference gets the larger
    of its pooled and unpooled variance: unpooled alone, a small group that happens never to give a
    rare reason would look certain not to. Groups with a small base are not tested.
    """
    one, other = np.triu_indices(len(value), 1)
    n, m = effective[one, None], effective[other, None]
    unpooled = se[one] ** 2 + se[other] ** 2
    pooled = ((n * se[one]) ** 2 + (m * se[other]) ** 2) / (n * m)
    t = np.abs(value[one] - value[other]) / np.sqrt(np.maximum(unpooled, pooled).clip(1e-24))
    return np.where(np.minimum(n, m) < limits.THIN, np.nan, 2 * stdtr(n + m - 2, -t))


def letters(value: np.ndarray, se: np.ndarray, effective: np.ndarray) -> np.ndarray:
    """(groups, rows): the letters of the groups that each cell is significantly higher than.

    Holm's adjustment covers every pair in every row, so among these groups there is at most a 5%
    chance of even one false letter.
    """
    lower_groups: list[list[list[int]]] = [[[] for _ in row] for row in value]
    one, other = np.triu_indices(len(value), 1)
    if len(one):
        significant = holm(pair_tests(value, se, effective)) <= LEVEL
        for pair, row in np.argwhere(significant):
            lower, higher = sorted((one[pair], other[pair]), key=lambda group: value[group, row])
            lower_groups[higher][row].append(lower)
    marks = [[" ".join(map(xl_col_to_name, sorted(cell))) for cell in row] for row in lower_groups]
    return np.array(marks, object)
