"""Time `aicd scan`, `aicd course` and `aicd history`, and measure their memory, workers included.

    python benchmarks/scan_speed.py [--table TABLE.parquet] [--only CASE ...] [--sizes N ...] [--repository CLONE]

Files are drawn from a table of the git source's rows, or else are pieces of Python's standard library.
"""

import argparse
import shlex
import shutil
from functools import partial
from pathlib import Path

from measuring import Case, add_options, print_table
from scan_inputs import Inputs, library_pieces, table_files

from aicd.code.git import Repository

FILES, PAGES, STUDENTS, COMMITS = (1000, 10_000), (400, 4000), (100, 1000), (1000, 10_000)
COMPARED = "--roster roster.csv --reference reference --model-answers answers"
COMPARED_IN_API = "roster='roster.csv', reference='reference', model_answers='answers'"


def scan_cases(inputs: Inputs) -> list[Case]:
    flagged = partial(inputs.project, flagged=True)

    def case(name, sizes, write, path, *, page=False, options="", arguments=""):
        command = f"scan {path} -o results.{'html' if page else 'jsonl'} {options}"
        return Case(name, sizes, write, command, f"scan.scan_paths({path!r}, listings={page}, {arguments})")

    compared = partial(case, sizes=STUDENTS, write=inputs.course, path="class")
    return [
        case("one_file", [1], inputs.project, "project"),
        case("project", FILES, inputs.project, "project"),
        case("rules", FILES, inputs.project_with_rules, "project"),
        case("archive", PAGES, inputs.archive, "project.zip", options="--group none", arguments="group='none'"),
        case("notebooks", (100, 1000), inputs.notebooks, "project"),
        case("flagged", PAGES, flagged, "project"),
        case("flagged_page", PAGES, flagged, "project", page=True),
        Case("diff", (100, 1000), inputs.change, "scan --diff main~1 -o results.jsonl", "scan.scan_diff('main~1')"),
        compared("class", options="--sheet sheet.csv", arguments="handed_in=True"),
        compared("class_page", page=True, options="--sheet sheet.csv", arguments="handed_in=True"),
        compared("compared", page=True, options=f"{COMPARED} --sheet sheet.csv", arguments=COMPARED_IN_API),
        compared("case_file", page=True, options="--submission s7", arguments="submission='s7'"),
    ]


def term_cases(inputs: Inputs) -> list[Case]:
    job = ((300, 3000), inputs.term, "course term -o term.html --sheet term.csv", "scan.open_course('term').judge()")
    return [
        Case("term", *job, prepare=partial(shutil.rmtree, "cache", ignore_errors=True)),
        Case("term_late", *job, is_repeated=True, prepare=inputs.late_hand_in),
    ]


def history_cases(repository: str, sizes, write) -> list[Case]:
    command, call = f"history {shlex.quote(repository)} -o history.html", f"scan.read_history({repository!r}"
    return [
        Case("history", sizes, write, f"{command} --no-cache", f"{call}, cache=False)"),
        Case("history_again", sizes, write, command, f"{call})", is_repeated=True),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--table", type=Path)
    parser.add_argument("--repository", type=Path, help="time only the history of this clone")
    add_options(parser)
    options = parser.parse_args()
    if options.repository:
        with Repository(options.repository) as clone:
            count = int(clone.output("rev-list", "--count", "HEAD"))
        cases = history_cases(str(clone.top), [count], lambda _: None)
    else:
        sides = (table_files(options.table, it) if options.table else library_pieces() for it in ("human", "machine"))
        inputs = Inputs(*sides)
        cases = scan_cases(inputs) + term_cases(inputs) + history_cases(".", COMMITS, inputs.history)
    print_table(cases, options)


if __name__ == "__main__":
    main()
