"""Tools for source text that any component can use, and the reader of git repositories."""

import lazy_loader

# These modules are public as a whole, and load on first use like every other public name.
__getattr__, _, _ = lazy_loader.attach(__name__, ["arrays", "signatures"])
