"""The docs stay true. Run this file to rewrite the command reference."""

import re
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from aicd.cli.main import app
from aicd.core import registry

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])
REFERENCE = ROOT / "docs" / "commands.md"
INTRODUCTION = """# Commands

Results go to standard output, and progress to standard error. The exit status is 0 for success, 1 for a gate that you
asked for, and 2 for bad input. `python -m aicd` is the same command.
"""


def reference():
    sections = [INTRODUCTION]
    for name in get_command(app).commands:
        text = CliRunner().invoke(app, [name, "--help"], prog_name="aicd", terminal_width=110).output
        sections.append(f"## aicd {name}\n\n```text\n{text}```\n")
    return "\n".join(sections)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_command_reference_matches_the_help():
    # Line breaks and type names differ between releases of typer.
    def options(text):
        return re.findall(r"## aicd \S+|(?<= )--[a-z][\w-]*(?=[ ,])", re.sub(r"-\n +", "-", text).replace("\n", " "))

    written = REFERENCE.read_text(encoding="utf-8")
    assert options(written) == options(reference()), "Run: python tests/test_reference.py"
    for command in get_command(app).commands.values():
        for text in (command.help, *(getattr(parameter, "help", None) or "" for parameter in command.params)):
            assert "".join(text.split()) in "".join(written.split()), "Run: python tests/test_reference.py"


def test_the_recipes_page_names_every_component():
    page = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
    assert not [it.name for kind in registry.KINDS for it in registry.entry_points(kind) if f"`{it.name}`" not in page]


def test_the_api_example_runs():
    names = {}
    exec(blocks("runs.md", "python")[0], names)
    assert names["detector"].classes == ("human", "machine")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_and_pictures_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', page.read_text(encoding="utf-8"))
    for target, anchor in links:
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            prose = re.sub(r"(?s)```.*?```", "", path.read_text(encoding="utf-8"))
            headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme]


def test_every_command_in_the_manual_has_the_options_that_it_is_given():
    commands = get_command(app).commands
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, rest in re.findall(r"(?:`|^)aicd ([a-z-]+) (-[^`#\n]*|[^`#\n]* -[^`#\n]*)", text, re.MULTILINE):
        known = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"(?<!\S)--?[a-z][\w-]*", rest)) <= known, f"aicd {name} {rest}"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
