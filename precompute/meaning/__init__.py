"""Reading answers by meaning: passages, their vectors, and the tokens that join the word counts."""

from collections.abc import Callable

Report = Callable[[str, float], None]  # what is being done, and the fraction of it that is done


def quietly(stage: str, fraction: float) -> None:
    """The `Report` for when nobody is watching."""
