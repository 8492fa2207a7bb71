"""How much each answer belongs to each category, and the percentages that follow from it.

Topics at one K, their themes and a codebook each supply a `Coding`. Every percentage, interval and
test about categories comes from `estimator.estimate`, whichever of them it is.
"""

from precompute.coding.types import Category, Check, Coding, Refits

__all__ = ["Category", "Check", "Coding", "Refits"]
