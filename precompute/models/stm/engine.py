"""The native engine: the spectral start, then EM."""

import numpy as np

from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.em import first_guess, run_em
from precompute.models.stm.spectral import Start
from precompute.settings import Settings


def fit(
    documents: Documents,
    design: np.ndarray,
    k: int,
    start: Start,
    settings: Settings,
    threads: int = 1,
) -> Fit:
    return run_em(
        documents.blocks,
        design,
        first_guess(documents.profiles.topics(k, start, threads), design),
        max_steps=settings.max_steps,
        tolerance=settings.tolerance,
        sigma_prior=settings.sigma_prior,
        threads=threads,
    )
