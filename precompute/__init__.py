"""stancetree's Python API. docs/python.md describes it.

Names load when first used, which keeps the command line quick. They are listed in __init__.pyi.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
