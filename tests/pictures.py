"""Retake the manual's pictures by following its guides: python tests/pictures.py. It needs Chromium."""

import html
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
# The plugin is found through this record, so that nothing is installed.
PLUGIN_RECORD = {
    "METADATA": "Name: aicd-line-lengths\nVersion: 0.1.0\n",
    "entry_points.txt": "[aicd.encoders]\nline_lengths = aicd_line_lengths:LineLengths\n",
}


def blocks(guide, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / guide).read_text(encoding="utf-8"), re.DOTALL)


def shell(script):
    return subprocess.run(["bash", "-ec", script], check=True, stdout=subprocess.PIPE, text=True).stdout


def save(page, name, height):
    page.set_viewport_size({"width": 900, "height": height})
    page.screenshot(path=DOCS / name)


def app(page):
    shell(blocks("teachers.md", "sh")[0])
    with subprocess.Popen(["aicd", "serve", "my-course", "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().strip())
            page.get_by_role("button", name="Check the course").click()
            page.get_by_text("Download the sheet").wait_for()
            save(page, "app.png", 585)
        finally:
            server.terminate()


def history(page):
    shell("".join(blocks("maintainers.md", "sh")))
    page.goto(Path("practice/history.html").resolve().as_uri())
    save(page, "history.png", 308)


def run(page):
    shell(blocks("researchers.md", "sh")[0])
    page.goto(Path("runs/quickstart/report.html").resolve().as_uri())
    save(page, "run.png", 560)


def comparison(page):
    Path("plugin/aicd_line_lengths-0.1.0.dist-info").mkdir(parents=True)
    Path("plugin/aicd_line_lengths.py").write_text(blocks("plugins.md", "python")[0])
    for name, text in PLUGIN_RECORD.items():
        Path("plugin/aicd_line_lengths-0.1.0.dist-info", name).write_text(text)
    steps = [it for it in blocks("plugins.md", "sh")[1].splitlines() if it.startswith(("aicd run", "aicd compare"))]
    start = "aicd new-plugin encoder line_lengths; export PYTHONPATH=$PWD/plugin:$PYTHONPATH; cd aicd-line-lengths"
    scores = re.search(r"(?ms)^score .*?\n\n", shell("\n".join([start, *steps])))[0]
    page.set_content(f"<pre style='width: fit-content; padding: 16px; font-size: 15px'>{html.escape(scores.strip())}")
    page.locator("pre").screenshot(path=DOCS / "compare.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
        shutil.copytree(ROOT / "examples", "examples")
        Path("gitconfig").write_text("[user]\nname = Maintainer\nemail = maintainer@example.org\n")
        os.environ |= {"GIT_CONFIG_GLOBAL": f"{folder}/gitconfig", "XDG_CACHE_HOME": f"{folder}/cache"}
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking", "--disable-lcd-text"]
        )
        for take in (app, history, run, comparison):
            take(browser.new_page())
