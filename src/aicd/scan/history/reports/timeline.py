"""Render a student's commit timeline as a section of a page."""

import io

from markupsafe import Markup

from aicd.output.pages import render_page
from aicd.output.text import printable
from aicd.scan.history.timeline import Timeline


def timeline_html(timeline: Timeline) -> Markup:
    """Return a self-contained HTML section, with no script and with all of the student's text escaped."""
    render_page(out := io.StringIO(), "aicd.scan.history.reports", "timeline.html", it=timeline, printable=printable)
    return Markup(out.getvalue())
