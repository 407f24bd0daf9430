import csv
import os
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

SAMPLE = Path(__file__).parents[4] / "examples" / "course"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def url(home):
    """Runs `aicd serve` as a user would."""
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    arguments = [sys.executable, "-m", "aicd", "serve", "--no-browser"]
    with subprocess.Popen(arguments, env=environment, cwd=home, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        (None, {}, 200),
        ("/", {}, 403),
        ("/wrong-token/", {}, 403),
        (None, {"Host": "elsewhere.invalid"}, 400),
        (None, {"Origin": "http://elsewhere.invalid"}, 403),
        (None, {"Origin": "null"}, 403),
    ],
)
def test_a_request_needs_the_token_the_host_and_the_origin(url, path, headers, status):
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    connection = HTTPConnection(parts.netloc)
    connection.request("GET", path or parts.path, headers=headers)
    response = connection.getresponse()
    assert response.status == status
    assert status == 200 or parts.path.encode() not in response.read()
    connection.close()


class Keyboard:
    """Reaches each control with the Tab key alone."""

    def __init__(self, page):
        self._page = page

    def reach(self, control):
        control = control.element_handle()
        for _ in range(60):
            if control.evaluate("it => it === document.activeElement"):
                return
            self._page.keyboard.press("Tab")
        pytest.fail(f"The Tab key doesn't reach {control}.")

    def press(self, name, role="button"):
        self.reach(self._page.get_by_role(role, name=name).first)
        self._page.keyboard.press("Enter")

    def type(self, label, text):
        self.reach(self._page.get_by_label(label).first)
        self._page.keyboard.insert_text(text)

    def choose(self, label, path):
        self.reach(self._page.get_by_label(label).first)
        with self._page.expect_file_chooser() as chooser:
            self._page.keyboard.press("Space")
        chooser.value.set_files(path)


def test_a_teacher_goes_from_an_export_to_a_case_file_by_keyboard(browser, url, home):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(url) or problems.append(request.url))
    page.on("filechooser", lambda _: None)
    keys, main = Keyboard(page), page.locator("main")
    expect.set_options(timeout=30_000)
    page.goto(url)
    keys.type("Name of a new course", "Intro")
    keys.press("Make the course")
    Path("class.csv").write_text("name\n" + "".join(f"student-{it:02}\n" for it in range(1, 10)))
    keys.choose("Class list", "class.csv")
    keys.press("Add the roster")
    expect(main).to_contain_text("The roster lists 9 students")
    keys.type("Assignments are put in order", "04-grades")
    keys.choose("Submissions", shutil.make_archive("04-grades", "zip", SAMPLE / "04-grades/submissions"))
    keys.press("Add the assignment")
    expect(page.locator("#found")).to_contain_text("student-04")

    keys.press("Get AI answers", "link")
    keys.type("The task", task := (SAMPLE / "04-grades/task.md").read_text())
    keys.press("Save the task")
    keys.press("Copy the prompt")
    expect(page.locator("#reply")).to_be_focused()
    assert task.strip() in page.evaluate("navigator.clipboard.readText()")
    page.keyboard.insert_text(f"Sure!\n```js\n{(SAMPLE / '04-grades/submissions/student-04/grades.js').read_text()}```")
    keys.press("Add the answer")
    expect(main).to_contain_text("You have 1.")
    keys.press("Check the course")
    expect(page.locator(".lead").first).to_contain_text("student-04")

    keys.press("student-04", "link")
    keys.reach(page.get_by_label("To talk to"))
    page.keyboard.press("ArrowDown")
    keys.type("Note", "Explained every line.")
    keys.type("Your name", "reviewer-1")
    keys.press("Save the decision")
    expect(page.locator("#history")).to_contain_text("Cleared by reviewer-1")
    keys.press("Make the case file")
    keys.press("Open the case file", "link")
    expect(page.locator("body")).to_contain_text("Case file: student-04")
    expect(page.locator("#history")).to_contain_text("Explained every line.")
    page.go_back()
    keys.press("Short list", "link")
    with page.expect_download() as download:
        keys.press("Download the sheet", "link")
    rows = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    assert {it["student"]: it["decision_status"] for it in rows if it["decision_by"]} == {"student-04": "cleared"}

    keys.press("Assignments", "link")
    keys.press("Delete the course", "link")
    keys.type("To confirm", "Intro")
    keys.press("Delete the course")
    expect(main).to_contain_text("The course is deleted")
    context.close()
    assert (problems, list(home.glob("aicd-courses/*")), list(home.glob("cache/aicd/courses/*"))) == ([], [], [])
