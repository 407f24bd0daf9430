"""Verdicts on files, classes, terms and changes. `__init__.pyi` names what a program or a plugin may use."""

import lazy_loader

# Names load on first use, so that a scan of one file doesn't wait for the code of courses and histories.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
