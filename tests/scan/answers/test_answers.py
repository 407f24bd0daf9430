import json
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

TASK = "Write a function that counts the vowels in a word, such as café."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((self.headers, body))
        self.server.last_path = self.path
        status, reply = self.server.respond(len(self.server.calls), body)
        if status == 200 and isinstance(reply, str):
            reply = {"choices": [{"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}]}
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Location": "/moved", "Retry-After-Ms": "1"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, code):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    Path("task.md").write_text(TASK, encoding="utf-16")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.calls, mock.url = [], f"http://127.0.0.1:{mock.server_port}/v1"
        mock.respond = lambda number, _: (200, f"Sure!\n```python\n{code.machine(f'f{number}')}```\nGood luck.")
        Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


@pytest.fixture
def ask(command, server):
    def run(*options, task="task.md"):
        return command("answers", task, "-o", "out", "--model", "lab/Small:1b", "--base-url", server.url, *options)

    return run


def test_each_answer_is_one_submission_of_code_alone(ask, server, scan, code):
    assert ask("--model", "large", "-n", "3").status == 0
    judged = [file for file in scan("out", handed_in=True).values() if file.lines]
    assert sorted(file.submission for file in judged) == [
        f"{model}-{style}" for model in ("lab-small-1b", "large") for style in ("beginner-02", "plain-01", "terse-03")
    ]
    assert {Path(file.path).read_text() for file in judged} == {code.machine(f"f{n}") for n in range(1, 7)}


def test_only_the_task_and_the_starter_code_are_sent(ask, server, write):
    write({"starter/vowels.py": "def count(word): ...\n", "starter/.env": "PRIVATE=1", "solution.py": "PRIVATE = 1\n"})
    assert ask("--template", "starter").status == 0
    prompts = {body["messages"][0]["content"] for _, body in server.calls}
    assert len(prompts) == len(server.calls) == 12
    assert all(TASK in it and "def count(word)" in it and "PRIVATE" not in it for it in prompts)
    assert {tuple(sorted(body)) for _, body in server.calls} == {("messages", "model")}


def test_a_failure_loses_nothing_and_the_next_run_asks_only_for_the_rest(ask, server):
    working = server.respond
    server.respond = lambda number, body: (500, {}) if "first-year" in str(body) else working(number, body)
    failed = ask("-n", "3")
    assert (failed.status, len(list(Path("out").iterdir()))) == (2, 2)
    assert "2 new, 1 missing" in failed.err
    server.respond, server.calls = working, []
    assert (ask("-n", "3").status, len(server.calls), len(list(Path("out").iterdir()))) == (0, 1, 3)


def test_answers_to_two_tasks_are_not_mixed(ask, write):
    ask("-n", "1")
    write({"other.md": "Sort a list."})
    assert "another task" in ask(task="other.md").err


@pytest.mark.parametrize(
    ("status", "reply", "message"),
    [
        (307, {}, "doesn't follow redirects"),
        (401, {"error": {"message": "Wrong key sk-secret"}}, "Check the key"),
        (404, {}, "model's name"),
        (200, {"choices": []}, "no chat completion"),
        (402, {}, "credit"),
        (200, {"error": {"code": 502, "message": "The provider is down"}}, "provider is down"),
        (200, {"choices": [{"message": {"content": "x = 1"}, "finish_reason": "content_filter"}]}, "stopped the reply"),
        (200, {"choices": [{"message": {"content": "Okay.\n```py\nx = 1"}, "finish_reason": "length"}]}, "cut off"),
        (200, {"choices": [{"message": {"content": None, "reasoning": "```py\nx = 1\n```"}}]}, "no code"),
        (200, b"<html>", "no chat completion"),
        (200, "I can't help with that.", "no code"),
    ],
)
def test_a_bad_reply_is_explained(ask, server, monkeypatch, status, reply, message):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server.respond = lambda *_: (status, reply)
    result = ask("-n", "2", "--jobs", "1")
    assert (result.status, len(server.calls), list(Path("out").iterdir())) == (2, 2 if status == 200 else 1, [])
    assert message in result.err
    assert "sk-secret" not in result.err


def test_content_may_be_a_list_of_parts(ask, server, code):
    thoughts = {"type": "thinking", "thinking": [{"type": "text", "text": f"```python\n{code.human()}```"}]}
    parts = [thoughts, {"type": "text", "text": "```python\n"}, {"type": "text", "text": f"{code.machine()}```"}]
    server.respond = lambda *_: (200, {"choices": [{"message": {"content": parts}}]})
    assert ask("-n", "1").status == 0
    assert [it.read_text() for it in Path("out").glob("*/*.py")] == [code.machine()]


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
def test_the_query_of_a_base_url_is_sent(ask, server, monkeypatch, path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server.url += f"{path}?api-version=2024-10-21"
    assert ask("-n", "1").status == 0
    assert server.last_path == "/v1/chat/completions?api-version=2024-10-21"
    assert server.calls[0][0]["api-key"] == "sk-secret"


def test_the_limit_takes_the_name_that_the_server_asks_for(ask, server):
    working, refusal = server.respond, {"error": {"message": "Use 'max_completion_tokens' instead."}}
    server.respond = lambda number, body: (400, refusal) if "max_tokens" in body else working(number, body)
    assert ask("-n", "2", "--jobs", "1", "--max-tokens", "900").status == 0
    assert [body.get("max_completion_tokens") for _, body in server.calls] == [None, 900, 900]


def test_a_course_gets_answers_for_each_assignment_with_a_task(command, server, write):
    files = {"1/task.md": "First task.", "1/starter/a.py": "def given(): ...\n", "2/Task.md": "Second task."}
    write(files | {"1/submissions/s1/a.py": "PRIVATE = 1\n", "3/s1/a.py": "PRIVATE = 1\n"}, "term")
    arguments = ("answers", "term", "--model", "m", "--base-url", server.url, "-n", "2")
    result = command(*arguments)
    assert (result.status, "no task.md in 3" in result.err) == (0, True)
    assert sorted(it.parts[1] for it in Path("term").glob("*/answers/*/main.py")) == ["1", "1", "2", "2"]
    first, _, second, _ = (body["messages"][0]["content"] for _, body in server.calls)
    assert all(it in first for it in ("First task.", "def given()", "The language is python."))
    assert ("Second task." in second, "given" in second, "PRIVATE" in str(server.calls)) == (True, False, False)
    write({"2/submissions/s1/a.py": "x = 1\n"}, "term")
    assert (command(*arguments).status, len(server.calls)) == (0, 4)
    assert "Leave out -o" in command(*arguments, "-o", "out").err


def test_no_endpoint_is_chosen_for_the_user(server, monkeypatch):
    from aicd.scan.answers.endpoint import Endpoint

    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    for url in (None, "", "localhost:8000", "http://"):
        with pytest.raises(ValueError, match="http://localhost"):
            Endpoint(url, None, 1)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert server.url.startswith(Endpoint(None, None, 1).origin)


def test_another_service_sees_only_the_key_that_was_named_for_it(ask, server, monkeypatch):
    monkeypatch.setattr("aicd.scan.answers.endpoint._is_this_machine", lambda _: False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: secret")
    monkeypatch.setenv("LAB_KEY", "for-the-lab")
    ask("-n", "1")
    ask("-n", "2", "--api-key-env", "LAB_KEY")
    assert [headers["Authorization"] for headers, _ in server.calls] == ["Bearer none", "Bearer for-the-lab"]
    assert not any("secret" in str(headers) for headers, _ in server.calls)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b" \n", "empty"), (b"%PDF-1.7", "not a text"), (b"a " * 300_000, "too much")],
    ids=range(3),
)
def test_a_bad_task_is_refused_before_any_call(ask, server, write, content, message):
    write({"bad.md": content})
    result = ask(task="bad.md")
    assert (result.status, message in result.err, server.calls) == (2, True, [])


def test_the_missing_extra_is_named(ask, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    for name in ("collecting", "endpoint"):
        monkeypatch.delitem(sys.modules, f"aicd.scan.answers.{name}", raising=False)
    assert "extra `answers`" in ask().err
