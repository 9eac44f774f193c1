"""Verify, solve, grade and generate Black Box and Nucleus puzzles.

The names in `__all__`, which `__init__.pyi` lists, are the public API. Every submodule is internal
and may change. Each name is imported when first used, so that `import boxsolve` loads no solver.
"""

import lazy_loader as _lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
