import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = "</script><!--<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def report(browser, scan_command):
    """Scans, and opens the report, which must raise no error and request nothing."""
    page, problems, url = browser.new_page(), [], Path("report.html").resolve().as_uri()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url == url or problems.append(request.url))

    def open_report(*arguments):
        assert scan_command(*arguments, "-o", "report.html").status == 0
        page.goto(url)
        return page

    yield open_report
    page.close()
    assert problems == []


def names(page):
    return page.locator("#overview tbody td:first-child").all_inner_texts()


def test_a_teacher_goes_from_the_class_to_a_students_lines(report, write, code):
    starter = code.human("given", 4)
    work = "\n".join([starter, code.human("own", 30), code.machine()])
    write({"starter.py": starter, "class/s1/a.py": code.human(), "class/s2/a.py": work, "class/s3/": ""})
    page = report("class", "--template", "starter.py")
    assert names(page) == ["s2", "s1", "s3"]
    assert "0.80%" in page.inner_text("#false-flags")
    assert "about 0.016 false flags in 2 judged files" in page.inner_text("#false-flags")
    page.get_by_role("button", name="s2").click()
    assert names(page) == ["class/s2/a.py"]
    assert page.locator("#code .line").all_text_contents() == work.splitlines()
    assert page.locator("#code .flagged").all_text_contents() == code.machine().splitlines()
    assert page.locator("#code .unjudged").all_text_contents() == [*starter.splitlines(), ""]
    assert page.locator("#code .keyword").all_text_contents() == ["def"] * 3
    assert page.locator("#evidence li").all_inner_texts() == ["a name with <polished> line 37", "terse line 6"]
    page.get_by_role("button", name="line 37").click()
    assert page.text_content(".pointed") == code.machine().splitlines()[0]


def test_code_and_names_stay_text(report, write, code, notebook):
    name, text = "<img src=x onerror=alert(1)>.ipynb", f"{code.machine()}# {MARKUP} \u202e"
    write({name: notebook(text)})
    page = report(name)
    assert page.inner_text("#file h2") == name
    assert page.locator("#code .flagged").last.text_content() == f"# {MARKUP} \\u202e"
    assert page.locator(".cell").all_inner_texts() == ["Cell 2"]
    assert page.locator("img").count() == 0


def test_five_thousand_files_can_be_searched_sorted_and_paged(report, write, code, monkeypatch):
    monkeypatch.setattr("aicd.scan.judging.workers.MIN_PARALLEL_BYTES", float("inf"))
    write({f"src/{number // 100}/f{number}.py": code.human() for number in range(4999)} | {"z.py": code.machine()})
    page = report(".")
    assert (names(page)[0], len(names(page)), page.inner_text("#range")) == ("z.py", 25, "1\u201325 of 5,000")
    page.get_by_role("button", name="File", exact=True).click()
    page.click("#next")
    assert names(page)[0] == "src/0/f25.py"
    page.fill("#search", "F4321")
    assert names(page) == ["src/43/f4321.py"]
    page.click("#overview tbody button")
    assert page.locator("#code .line").count() == 12
    page.get_by_role("button", name="Folders").click()
    assert names(page)[:3] == [".", "src", "src/0"]


def test_a_report_of_nothing_opens(report):
    assert report(".").inner_text("#range") == "Nothing to show."
