import json
import random
from collections import Counter

import pytest


def test_lines_keep_their_origin_through_moves_renames_and_reformatting(commit, history, code):
    old, assisted, inferred = code.human("old", 20), code.human("helped", 15), code.machine("new")
    commit({"src/a.py": old}, day="2021-03-01")
    commit({"src/a.py": f"{old}\n{assisted}"}, agent=True)
    commit({"src/a.py": f"{inferred}\n{old}\n{assisted}"}, day="2025-07-01")
    commit({"src/a.py": f"{inferred}\n{old}", "lib/deep/er/b.py": assisted.replace("'", '"')}, day="2025-08-01")
    commit({"src/a.py": None, "c.py": f"{old}\n{inferred}".replace("    ", "  ")}, day="2025-08-01")
    lines = history().lines
    assert lines.by_folder == {
        ".": {"older": 20, "inferred": 12},
        "lib": {"assisted": 15},
        "lib/deep": {"assisted": 15},
        "lib/deep/er": {"assisted": 15},
    }
    assert lines.by_month == {"2021-03": {"older": 20}, "2025-06": {"assisted": 15}, "2025-07": {"inferred": 12}}
    assert lines.by_agent == {"claude": {"assisted": 15}}


def test_a_copy_and_a_revert_are_the_first_writers_work(commit, history, code):
    commit({"a.py": code.human()}, day="2020-01-01")
    commit({"a.py": None})
    commit({"a.py": code.human(), "b.py": code.human()}, agent=True)
    assert history().lines.total == {"older": 24}


def test_ignored_revisions_are_passed_over(commit, history, code):
    commit({"a.py": code.human()}, day="2020-01-01")
    renaming = commit({"a.py": code.machine()})
    assert history().lines.total == {"inferred": 12}
    commit({".git-blame-ignore-revs": f"# Renaming\r\n{renaming} # of everything\r\nnot a hash\n"})
    assert (history().lines.total, history().commits[1].verdict) == ({"older": 12}, "skipped")


def test_authors_are_mapped_and_their_inferred_lines_need_an_option(commit, history, code):
    commit({"a.py": code.machine()}, author="Nickname <home@example.org>")
    commit({"b.py": code.human(), ".mailmap": "Developer <developer@example.org> <home@example.org>"}, agent=True)
    name = "Developer <developer@example.org>"
    assert history().lines.by_author == {name: {"assisted": 12, "unknown": 12}}
    assert history(inferred_authors=True).lines.by_author == {name: {"assisted": 12, "inferred": 12}}


def test_random_edits_are_traced_to_their_writers(commit, history):
    rng, files = random.Random(0), {name: [] for name in ("a.py", "b.py", "c.py")}
    for step in range(25):
        lines, other = (files[name] for name in rng.sample(list(files), 2))
        at = rng.randrange(len(lines) + 1)
        removed = lines[at : at + rng.randrange(4)]
        words = ([f"w{rng.getrandbits(40)}" for _ in range(3)] for _ in range(rng.randrange(8)))
        lines[at : at + len(removed)] = [(step, "{} = {}({})\n".format(*it)) for it in words]
        other += removed * (step % 2)
        texts = {name: "".join(text for _, text in lines) for name, lines in files.items()}
        commit(texts, author=f"{step}th <developer@example.org>")
    expected = Counter(f"{step}th <developer@example.org>" for lines in files.values() for step, _ in lines)
    assert {name: counts.total() for name, counts in history().lines.by_author.items()} == expected


def git_ai_note(attestations):
    metadata = {
        "schema_version": "authorship/3.0.0",
        "prompts": {"abcd1234abcd1234": {"agent_id": {"tool": "github-copilot"}}},
        "sessions": {"s_c9883b05a2487d": {"agent_id": {"tool": "cursor"}}},
    }
    return f"{attestations}\n---\n{json.dumps(metadata, indent=2)}"


def test_git_ai_notes_declare_single_lines(git, commit, history, code):
    noted = commit({"my file.py": code.human("a", 20), "b.py": code.human("b")})
    commit({"my file.py": "first = 1\n" + code.human("a", 20)})
    keys = '"my file.py"\n  s_c9883b05a2487d::t_9f8e7d6c5b4a32 1-5,9\n  h_31dce776f88375 10-12\nb.py\n  abcd123 2-3'
    history()
    git("notes", "--ref=ai", "add", "--message", git_ai_note(keys), noted)
    found = history()
    record = found.commits[1].record()
    assert (record["declared"], record["role"], record["declared_lines"]) == ("cursor", "assisted", 8)
    assert found.lines.total == {"agent": 8, "person": 3, "unknown": 22}
    assert found.lines.by_agent == {"cursor": {"agent": 6}, "copilot": {"agent": 2}}


@pytest.mark.parametrize(
    ("note", "role"),
    [
        (git_ai_note("a.py\n  abcd1234abcd1234 1-999999999"), "assisted"),
        (git_ai_note("a.py\n  h_31dce776f88375 1-12"), None),
        (git_ai_note(""), None),
        ("a.py\n  abcd1234abcd1234 1-12\n---\n{damaged", None),
    ],
)
def test_a_note_declares_only_what_it_says(note, role, git, commit, records, code):
    noted = commit({"a.py": code.human()})
    git("notes", "--ref=ai", "add", "--message", note)
    assert records()[noted]["role"] == role


def trace(revision, timestamp, ranges):
    conversation = {"contributor": {"type": "ai", "model_id": "anthropic/claude-opus-4-5"}, "ranges": ranges}
    record = {"version": "0.1.0", "timestamp": timestamp, "files": [{"path": "a.py", "conversations": [conversation]}]}
    return record | ({"vcs": {"type": "git", "revision": revision}} if revision else {})


@pytest.mark.parametrize("place", ["committed", "work tree", "note"])
def test_agent_trace_records_declare_single_lines(place, git, commit, write, history, code):
    traced = commit({"a.py": code.human()})
    kinds = {"human": (5, 6), "mixed": (7, 9), "unknown": (10, 10)}
    ranges = [{"start_line": a, "end_line": b, "contributor": {"type": kind}} for kind, (a, b) in kinds.items()]
    record = trace(traced, "2026-01-01T00:00:00Z", [{"start_line": 1, "end_line": 4}, *ranges])
    record["tool"] = {"name": "claude-code"}
    if place == "note":
        git("notes", "--ref=agent-trace", "add", "--message", json.dumps(record))
    elif place == "committed":
        commit({".agent-trace/one.json": json.dumps(record, indent=1)})
    else:
        write({".agent-trace/traces.jsonl": f'{{"cut off\n{json.dumps(record)}\n'})
    found = history()
    assert found.lines.total == {"agent": 4, "person": 2, "assisted": 3, "unknown": 3}
    assert found.commits[-1].declaration.evidence == ("Agent Trace: 7 lines by claude",)


@pytest.mark.parametrize(
    "changes",
    [
        {"vcs": None},
        {"metadata": {"generation_id": "1"}},
        {"files": trace(None, "", [{"start_line": 13, "end_line": 24}])["files"]},
        {"files": [trace(None, "", [{"start_line": 1, "end_line": 1}])["files"][0] | {"path": ".sessions"}]},
    ],
    ids=["no revision", "an uncommitted edit", "lines of another commit", "an opened session"],
)
def test_a_trace_declares_only_lines_that_its_own_commit_added(changes, commit, write, records, code):
    commit({"a.py": code.human("a")})
    named = commit({"a.py": code.human("b") + code.human("a")})
    commit({"a.py": code.human("c") + code.human("b") + code.human("a")}, day="2025-06-03")
    record = trace(named, "2025-06-02T10:00:00Z", [{"start_line": 1, "end_line": 12}])
    write({".agent-trace/traces.jsonl": json.dumps(record)})
    assert [it["declared_lines"] for it in records().values()] == [None, 12, None]
    write({".agent-trace/traces.jsonl": json.dumps(record | changes)})
    assert [it["declared"] for it in records().values()] == [None] * 3
