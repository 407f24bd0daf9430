import html
import io
import re
from pathlib import Path
from urllib.parse import quote

import pytest

from aicd.app.server import make_app
from aicd.app.workspace import Workspace


class Teacher:
    """Uses the app on the folder `course` as a browser would, and waits for its jobs."""

    def __init__(self, detector):
        self._client = make_app(Workspace(Path("course"), detector), "token").test_client()

    def open(self, path="", method="GET", **options):
        options |= {"base_url": "http://localhost/token/", "follow_redirects": True}
        page = self._client.open(f"/courses/course/{path}", method=method, **options)
        return self.open(page.request.path.partition("/course/")[2]) if "Refresh" in page.headers else page

    def read(self, path=""):
        return text_of(self.open(path))

    def send(self, path, files=None, **form):
        files = [(io.BytesIO(it.encode() if isinstance(it, str) else it), name) for name, it in (files or {}).items()]
        return text_of(self.open(path, "POST", data=form | {"files": files}))

    def form_about(self, student):
        page = self.open(f"student?name={quote(student)}").text
        return dict(re.findall(r'name="(seen|after)" value="(\w+)"', page))

    def decide(self, student, status, note="", reviewer="Rr", form=None):
        form = form or self.form_about(student)
        return self.send(f"student?name={quote(student)}", status=status, note=note, reviewer=reviewer, **form)

    def delete(self, student, **form):
        return self.send(f"student/delete?name={quote(student)}", confirm=student, **form)


def text_of(page):
    text = re.sub(r"(?s)<(style|script)>.*?</\1>|</(?:p|li)>|<textarea[^>]*>", " ", page.text)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", text)).split())


@pytest.fixture
def start(detector, judge):
    return lambda: Teacher(detector)


@pytest.fixture
def teacher(start):
    return start()


@pytest.fixture
def export(zipped, program):
    """Makes a zip with a folder for each of these students."""
    return lambda names, seed=0: zipped({f"{it}/main.js": program(it, seed) for it in names})
