"""How much of its author's code a skipped file holds, so that a verdict can own up to what it never saw."""

import math
import re

from aicd.code.exclusions import exclusion_reason
from aicd.scan.read.entries import UNSUPPORTED, Entry, is_code

_BYTES_PER_LINE = 35
# Programming languages that aicd doesn't read. Markup, styles, data and shell scripts don't count as code.
_OTHER_SOURCE = re.compile(
    r"\.(?:asm|clj|dart|elm|erl|ex|f90|fs|groovy|hs|jl|lisp|lua|m|ml|mm|pas|pl|rkt|s|scala|scm|sol|sv|v|vb|vhdl?|zig)$",
    re.IGNORECASE,
)


def unread_lines(entry: Entry, *, unjudged: bool) -> float:
    """An estimate from the size of a file that wasn't read. An archive or a folder could hold any amount."""
    if unjudged:
        return math.ceil(entry.size / _BYTES_PER_LINE) if entry.size and is_code(entry.path) else math.inf
    is_other_source = entry.reason == UNSUPPORTED and _OTHER_SOURCE.search(entry.path)
    return math.ceil(entry.size / _BYTES_PER_LINE) if is_other_source and not exclusion_reason(entry.inner_path) else 0
