"""What any part needs to know about source text, and the reader of git repositories."""

import lazy_loader

# These modules are public as a whole, and load on first use like every other public name.
__getattr__, _, _ = lazy_loader.attach(__name__, ["arrays", "signatures"])
