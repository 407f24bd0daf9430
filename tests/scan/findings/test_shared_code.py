import pytest

FIZZ = """import java.util.Scanner;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        System.out.println(n * %d);
    }
}
"""
STUBS = '''def load(path):
    """Read the table of stations at this path, and return one row for each station that is open.

    Rows keep the order of the file. A station that has no name is left out, with a warning.
    """
%s

def nearest(stations, place):
    # Return the station that is nearest to the place.
%s
'''


@pytest.mark.parametrize(("size", "holders"), [(3, 3), (4, 4), (8, 8), (8, 5), (30, 16)])
def test_a_file_that_most_hold_is_left_out_and_shown(find, honest, program, size, holders):
    teachers = program("teacher")
    findings = find(honest(size) | {f"s{n}/helpers.py": teachers for n in range(holders)})
    (shared,) = findings.shared
    assert shared.lines == teachers.splitlines()
    assert shared.description.startswith(f"{holders} of {size} submissions contain this code")
    assert findings.shared_in("s0/helpers.py") == [shared]
    assert findings.shared_in("s0/main.py") == findings.matches == []
    assert len(findings.known.find(shared.lines)) == len(shared.lines)


@pytest.mark.parametrize(("size", "holders"), [(2, 2), (4, 3), (5, 3), (10, 4)])
def test_a_few_who_share_a_file_dont_make_it_starter_code(find, honest, program, size, holders):
    findings = find(honest(size) | {f"s{n}/helpers.py": program("copied", 40) for n in range(holders)})
    assert not findings.shared
    assert {match.place.document.submission for match in findings.matches} == {f"s{n}" for n in range(holders)}


def test_one_answer_that_everybody_pasted_is_matched_and_not_left_out(find, program):
    findings = find({f"s{n}/main.py": f"# Student {n}\n" + program("pasted") for n in range(8)})
    assert not findings.shared
    assert all(findings.of_submission(f"s{n}")[0].share == 1 for n in range(8))


def test_untouched_starter_code_is_no_match(find, program):
    starter = program("teacher", 40)
    files = {f"s{n}/main.py": starter + program(n) * (n < 3) for n in range(9)}
    assert not find(files).matches


def test_stubs_are_left_out_and_their_bodies_kept(find):
    files = {f"s{n}/main.py": STUBS % (f"    return rows{n}", f"    return best{n}") for n in range(6)}
    lines = files["s0/main.py"].splitlines()
    known = find(files).known.find(lines)
    assert [line for at, line in enumerate(lines) if line and at not in known] == [
        "    return rows0",
        "    return best0",
    ]


def test_the_common_lines_of_a_short_task_stay_in(find):
    findings = find({f"s{n}/Main.java": FIZZ % n for n in range(20)})
    assert not (findings.shared or findings.known or findings.matches)


def test_named_starter_code_is_not_shown_again(find, honest, program):
    files = honest(6) | {f"s{n}/helpers.py": program("teacher") for n in range(6)}
    assert not find(files, template=program("teacher")).shared


@pytest.mark.parametrize("top", ["", "my course/"])
def test_a_task_that_few_have_done_has_starter_code_of_its_own(find, program, top):
    files = {f"s{n}/{top}first/main.py": program(n) for n in range(16)}
    files |= {f"s{n}/{top}last/main.py": program("starter", 100) + program(f"last {n}") for n in range(6)}
    findings = find(files | {f"s{n}/{top}last/given.py": program("given") for n in range(6)})
    assert [it.description[:26] for it in findings.shared] == ["6 of 6 submissions contain"] * 2
    assert not findings.matches
