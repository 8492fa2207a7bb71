"""Answers as rows of numbers, and the products of them that the coder and the queue need."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Features:
    """A row for each answer. Runs of letters stay implicit, since they are many."""

    terms: sparse.csr_array
    expansion: sparse.csr_array  # terms @ expansion is the whole sparse part
    dense: np.ndarray

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: np.ndarray) -> "Features":
        return Features(self.terms[rows], self.expansion, self.dense[rows])

    def similarities(self) -> np.ndarray:
        """The inner products of all pairs of rows."""
        whole = sparse.csc_array(self.terms @ self.expansion)
        common = np.diff(whole.indptr) > len(self) / 25  # these multiply faster when dense
        dense, rare = np.c_[whole[:, common].toarray(), self.dense], whole[:, ~common]
        return np.asarray(dense @ dense.T + (rare @ rare.T).toarray())

    def combined(self, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Sums of the rows, one for each column of `amounts`, in the form that `times` takes."""
        terms = self.expansion @ ((self.terms @ self.expansion).T @ amounts)
        return terms, self.dense.T @ amounts

    def times(self, sums: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Each row's inner product with each sum."""
        return np.asarray(self.terms @ sums[0] + self.dense @ sums[1])
