"""Word counts, with what every fit to them can share."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from precompute.models.stm.blocks import Blocks
from precompute.models.stm.spectral import Profiles


class Documents:
    def __init__(self, counts: csr_array, groups: np.ndarray | None = None) -> None:
        """`groups` numbers each word's group, such as its language. No topic may favour a group."""
        self.counts, self.groups = counts, groups

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks.of(self.counts)

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles(self.counts)
