"""The one level of every test and interval."""

from statistics import NormalDist

LEVEL = 0.05
TAILS = LEVEL / 2, 1 - LEVEL / 2
Z = NormalDist().inv_cdf(TAILS[1])
