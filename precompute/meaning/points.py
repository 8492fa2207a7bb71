"""Texts as points of length one, so that a product of two is their likeness."""

import numpy as np
import scipy
from scipy.sparse import csc_array, csr_array, diags_array

from precompute.text.corpus import presence


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one. A row of zeros stays so."""
    vectors = vectors.astype(np.float32)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-12)[:, None]
    return vectors


def unit_sparse(matrix: csr_array) -> csr_array:
    return csr_array(diags_array(1 / scipy.sparse.linalg.norm(matrix, axis=1).clip(1e-12)) @ matrix)


def word_points(counts: csr_array, survey: csr_array) -> csr_array:
    """TF-IDF: each word counts by its rarity among the answers of `survey`."""
    return unit_sparse(counts @ diags_array(np.log1p(survey.shape[0] / presence(survey).clip(1))))


def membership(groups: np.ndarray, count: int) -> csr_array:
    """(groups, members), whose product with the members' rows sums them by group."""
    ones, starts = np.ones(len(groups), np.float32), np.arange(len(groups) + 1, dtype=np.int32)
    return csc_array((ones, groups.astype(np.int32), starts), (count, len(groups))).tocsr()
