"""The tokenized text that the encoders of this package share."""

from collections.abc import Iterator
from functools import cached_property

from aicd import Rows, arrays
from aicd_plugins.encoders.line_ngrams.comments import Comments
from aicd_plugins.encoders.line_ngrams.layout import Layout


class Page:
    """Consecutive rows, tokenized together. They are few enough to fit the processor's cache."""

    def __init__(self, rows: Rows) -> None:
        self.row_count = len(rows)
        self.layout = Layout(rows)

    @cached_property
    def comments(self) -> Comments:
        return Comments(self.layout)


def pages_of(rows: Rows) -> Iterator[Page]:
    return arrays.in_runs(rows, Page)
