"""A student's timeline, as a piece of a page."""

import io

from markupsafe import Markup

from aicd.output.pages import render_page
from aicd.output.text import printable
from aicd.scan.history.timeline import Timeline


def timeline_html(timeline: Timeline) -> Markup:
    """A section that holds its own styles, needs no script, and escapes all that the student wrote."""
    render_page(out := io.StringIO(), "aicd.scan.history.reports", "timeline.html", it=timeline, printable=printable)
    return Markup(out.getvalue())
