import json
from pathlib import Path

import pytest

from aicd.scan import scan_diff

TERMS = """
trusted = ["@Lead", "lead@example.org"]
label = "by hand"
trailer = "Written-by-hand"
agents = ["Newtool"]
exclude = ["made/"]
"""


@pytest.fixture
def propose(git, commit, write, scan_command):
    """Commits a change under a policy, and runs the gate on it. Other keywords are those of a pull request."""

    def run(allow, files, message="Change", author="Developer <developer@example.org>", options=(), **request):
        commit({".aicd-policy.toml": f'allow = "{allow}"{TERMS}'})
        commit(files, message, author=author)
        if request:
            write({"event.json": json.dumps({"pull_request": {"body": "", "user": {"login": "someone"}} | request})})
            options = (*options, "--pull-request", "event.json")
        return scan_command("--diff", "HEAD~1", "--fail-on", "policy", *options)

    return run


@pytest.mark.parametrize(
    ("style", "message", "statuses"),
    [
        ("human", "Change", [0, 0, 0]),
        ("machine", "Change", [0, 1, 1]),
        ("machine", "Change\n\nAI-assisted: not used", [0, 1, 1]),
        ("machine", "Codex fixed these errors.", [0, 0, 1]),
        ("human", "Change\n\nAssisted-by: Newtool", [0, 0, 1]),
        ("machine", "Change\n\nWritten-by-hand: yes", [0, 0, 0]),
        ("machine", "Change\n\nWritten-by-hand: no", [0, 1, 1]),
        ("machine", "Change\n\nWritten-by-hand: yes/no", [0, 1, 1]),
        ("human", "Change\n\nWritten-by-hand: yes\nAssisted-by: Codex", [0, 0, 1]),
    ],
)
def test_what_each_policy_allows(style, message, statuses, propose, code):
    found = [
        propose(allow, {f"{allow}.py": getattr(code, style)(allow)}, message).status
        for allow in ("anything", "disclosed", "none")
    ]
    assert found == statuses


@pytest.mark.parametrize(
    ("details", "status"),
    [
        ({"author": "Lead <LEAD@example.org>"}, 0),
        ({"user": {"login": "lead"}}, 0),
        ({"author": "Lead <lead@example.org>", "user": {"login": "someone"}}, 1),
        ({"labels": [{"name": "By hand"}]}, 0),
        ({"labels": [{"name": "bug"}], "body": "Written-by-hand: yes"}, 1),
        ({"body": "- [x] I used AI to write this"}, 0),
        ({"user": {"login": "app/amazon-q-developer"}}, 0),
        ({"body": "- [ ] Generated with Claude Code\n<!--\nAssisted-by: Claude\n-->"}, 1),
    ],
)
def test_who_and_what_settles_a_flag(details, status, propose, code):
    assert propose("disclosed", {"a.py": code.machine()}, **details).status == status


def test_a_description_cant_give_itself_a_label(propose, write, code):
    write({"description.md": json.dumps({"body": "", "labels": ["by hand"]})})
    assert propose("none", {"a.py": code.machine()}, options=["--pull-request", "description.md"]).status == 1


def test_a_change_cant_loosen_its_own_gate(git, commit, scan_command, code):
    start = commit({})
    commit({".aicd-policy.toml": 'allow = "none"'})
    git("checkout", "-b", "older-than-the-policy", start)
    commit({".aicd-policy.toml": 'allow = "anything"\nexclude = ["*"]', "a.py": code.machine()})
    assert scan_command("--diff", "main", "--fail-on", "policy").status == 1
    unchecked = scan_command("--diff", start, "--fail-on", "policy")
    assert (unchecked.status, "has no .aicd-policy.toml" in unchecked.err) == (0, True)


def test_a_changes_own_mailmap_makes_nobody_trusted(propose, code):
    mailmap = "Lead <lead@example.org> <developer@example.org>\n"
    assert propose("none", {"a.py": code.machine(), ".mailmap": mailmap}).status == 1


def test_a_file_that_is_added_in_several_places_counts_once(commit, code, records, detector):
    commit({})
    once, text = commit({"first.py": code.machine("first")}), code.machine("other")
    copied = commit({f"{folder}/a.py": text for folder in ("excluded", "one", "two", "vendor")})
    assert records(exclude=["excluded/"])[copied]["lines"] == records()[once]["lines"]
    files = scan_diff("HEAD~1", detector, exclude=["excluded/"]).files
    assert [it.path for it in files if it.verdict == "likely-machine"] == ["one/a.py"]


def test_text_that_moves_between_files_fails_nobody(propose, commit):
    passage = "Sure! Here is the updated script:\n"
    commit({"a.md": f"One\n{passage}", "b.md": "Two\n"})
    assert propose("none", {"a.md": "One\n", "b.md": f"Two\n{passage}"}).status == 0
    assert propose("none", {"c.md": passage}).status == 1


@pytest.mark.parametrize(
    ("sendings", "paths"),
    [
        (["-v2 --cover-letter --interdiff=HEAD~1 -2"], "ab"),
        (["-2", "-v2 -n --start-number=2 -1"], "ab"),
        (["-1 HEAD~1", "-v2 -1"], "ab"),
        (["-2", "-v2 -1 HEAD~1"], "a"),
    ],
)
def test_only_what_a_later_version_replaces_is_left_out(sendings, paths, git, commit, write, code, detector):
    for files in ({}, {"a.py": code.human("a")}, {"b.py": code.human("b")}):
        commit(files, f"Add {list(files)}")
    write({"all.mbox": "".join(git("format-patch", "--stdout", *it.split()).stdout for it in sendings)})
    assert sorted(it.path for it in scan_diff("all.mbox", detector).files) == [f"{it}.py" for it in paths]


def test_a_failure_says_what_to_do_and_thanks_nobody(propose, code):
    files = {"a.py": code.machine(), "b.py": "# Generated by ChatGPT\n", "c.py": "\0"}
    done = propose("none", files, "Assisted-by: Codex", options=["--format", "markdown"], body="")
    assert done.out.count("What you can do") == 4
    assert all(it in done.out and it in done.err for it in ("`by hand`", "Written-by-hand: yes", "b.py, line 1"))
    assert not any(it in done.out for it in ("Thank", "not evidence against"))


def test_a_clean_change_gets_one_line(propose, code, scan_command):
    middling = code.human("one", 6) + code.machine("other", 6)
    short = {f"{name}.py": code.human(name, 9) for name in "bcd"}
    done = propose("none", {"a.py": middling, "made/a.py": code.machine(), **short})
    line = "aicd: nothing to report. The change's 12 lines of new code are likely-human.\n"
    assert (done.status, done.out, done.err) == (0, line, "")
    assert scan_command("--diff", "HEAD~1", "--format", "markdown").out == line


def test_damage_that_the_base_has_fails_nobody_and_hides_no_code(commit, scan_command, code, detector):
    old = {"nul.py": "mark = '\0'\n", "large.py": "x = 1\n" * 2**18, "cut.ipynb": "{"}
    commit(old)
    commit({name: text + code.human() for name, text in old.items()})
    assert scan_command("--diff", "HEAD~1", "--fail-on", "uncertain").status == 0
    commit({"nul.py": old["nul.py"] + code.machine()})
    assert scan_diff("HEAD~1", detector).files[0].verdict == "likely-machine"


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("Add\n\nAssisted-by: Claude\n", 0),
        ("Add\n# Generated with Claude Code\n", 1),
        (f"Add\n# {'-' * 24} >8 {'-' * 24}\n+ Generated with Claude Code\n", 1),
    ],
)
def test_the_hook_reads_the_commits_message(message, status, git, commit, write, scan_command, code):
    commit({".aicd-policy.toml": 'allow = "disclosed"'})
    write({"a.py": code.machine(), ".git/COMMIT_EDITMSG": message})
    git("add", "a.py")
    assert scan_command("--pre-commit", "--fail-on", "policy", "--", ".git/COMMIT_EDITMSG").status == status


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("policy.toml", 'allow = "some"', "unknown choice 'some'"),
        ("policy.toml", 'allow = "none"\ntrustd = []', "trusted"),
        ("policy.toml", 'allow = "none"\ntrusted = ["Aa Bb"]', "takes accounts"),
        ("policy.toml", "allow = none", "line 1"),
        ("request.json", "[]", "as a pull request"),
        ("request.json", "{}", "no field `body`"),
    ],
)
def test_a_faulty_file_is_explained(name, text, message, commit, write, scan_command):
    commit({})
    write({"policy.toml": '\ufeffallow = "none"\r\n', "request.json": '{"body": null}', name: text})
    done = scan_command("--diff", "HEAD", "--policy", "policy.toml", "--pull-request", "request.json")
    assert (done.status, message in done.err) == (2, True), done.err


def test_a_policy_is_never_lost_to_a_fault_or_to_a_partial_clone(git, commit, scan_command, history, monkeypatch):
    commit({".aicd-policy.toml": 'allow = "none"'})
    commit({".aicd-policy.toml": 'allow = "anything"'}, agent=True)
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", Path.cwd().as_uri(), ".git/copy")
    commit({".aicd-policy.toml": "allow ="})
    assert "Can't read the policy" in scan_command("--diff", "HEAD~1").err
    assert len(history().commits) == 3
    monkeypatch.chdir(".git/copy")
    assert "lacks the policy" in scan_command("--diff", "HEAD~1", "--fail-on", "policy").err


def test_a_patch_needs_its_policy_named(git, commit, scan_command):
    commit({".aicd-policy.toml": 'allow = "none"'}, agent=True)
    Path("change.patch").write_text(git("show").stdout)
    gated = ("--diff", "change.patch", "--fail-on", "policy")
    assert (scan_command(*gated).status, scan_command(*gated, "--policy", ".aicd-policy.toml").status) == (2, 1)


def test_a_history_counts_the_policys_agents(commit, history):
    commit({".aicd-policy.toml": f'allow = "none"{TERMS}'}, "Assisted-by: Newtool")
    assert history().commits[0].declaration.agent == "newtool"


@pytest.mark.parametrize(
    ("name", "text", "kinds"),
    [
        (
            "README.md",
            "Sure! Here is one.\n\nIt runs. :contentReference[oaicite:0]{index=0}",
            "chat-phrase citation",
        ),
        ("run.sh", "#!/bin/sh\nset -e\n# Generated by ChatGPT\necho done", "notice"),
        ("page.html", "<!-- This file was written by GitHub Copilot. -->", "notice"),
        ("notes.txt", "Certainly! Here is the list.".encode("utf-16"), "chat-phrase"),
        ("RULES.md", "## AI-generated code\n\nWe reject code that is\ngenerated by ChatGPT.\n", ""),
        (
            "RULES.md",
            "```\nAssisted-by: ChatGPT\n```\n\n    Generated by ChatGPT\n\nDelete `[oaicite:0]`.",
            "",
        ),
        ("replies.json", '{"reply": "Sure! Here is one. [oaicite:0]"}', ""),
        ("run.sh", "# None of this was\n# generated by ChatGPT.", ""),
        ("vendor/README.md", "Generated by ChatGPT", ""),
    ],
)
def test_residue_is_sought_in_every_changed_text_file(name, text, kinds, commit, detector):
    commit({"old.md": "Generated by ChatGPT\n"})
    commit({name: text, "old.md": "Generated by ChatGPT\n\nMore words.\n", "logo.png": b"\x89PNG\0\0"})
    assert [it.kind for file in scan_diff("HEAD~1", detector).files for it in file.findings] == kinds.split()


def test_residue_fails_every_gate_on_how_a_change_was_made(commit, scan_command):
    commit({})
    commit({"README.md": "Sure! Here is the manual.", "run.sh": "# Generated by ChatGPT"})
    gates = ("undisclosed", "declared", "uncertain", "likely-machine")
    assert [scan_command("--diff", "HEAD~1", "--fail-on", it).status for it in gates] == [1, 1, 1, 0]
