"""Tell who wrote source code. `__init__.pyi` lists the public API for programs and plugins."""

import lazy_loader

# Names load on first use, so that importing aicd is fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
