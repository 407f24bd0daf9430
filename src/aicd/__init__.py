"""Tell who wrote source code. `__init__.pyi` names everything that a program or a plugin may use."""

import lazy_loader

# Names load on first use, so that importing aicd costs nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
