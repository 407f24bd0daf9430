"""What the encoders of this package read, made once for all of them."""

from collections.abc import Iterator
from functools import cached_property

from aicd import Rows, arrays
from aicd_plugins.encoders.line_ngrams.comments import Comments
from aicd_plugins.encoders.line_ngrams.layout import Layout


class Page:
    """A run of rows that fits the processor's cache."""

    def __init__(self, rows: Rows) -> None:
        self.row_count = len(rows)
        self.layout = Layout(rows)

    @cached_property
    def comments(self) -> Comments:
        return Comments(self.layout)


def pages_of(rows: Rows) -> Iterator[Page]:
    return arrays.in_runs(rows, Page)
