"""The researcher's codes: drafted, taught to a classifier, and checked on a random sample.

docs/codebook.md describes it. Its public names load when first used; __init__.pyi lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
