import pytest

from aicd.scan.answers.replies import source_files

CODE = "def area(r):\n    side = 2 * r\n    return side * side\n"


@pytest.mark.parametrize(
    "reply",
    [
        CODE,
        f"Sure!\n```python\n{CODE}```\nRun it:\n```bash\npython main.py\n```\nOutput:\n```\n4\n```",
        f"```\n{CODE}```\nIt prints:\n```\nThe area is 4\n```",
        f"```Python3\n{CODE}",
        f"<think>\n```python\ndraft = 1\n```\n</think>\n~~~py\n{CODE}~~~",
        f"First:\n```python\nside = 2 * r\n```\nIn full:\n```python\n{CODE}```",
        "1. Write this:\n   ```python\n" + "".join(f"   {line}\n" for line in CODE.splitlines()) + "   ```",
        f"```python\n{CODE}```".replace("\n", "\r\n"),
    ],
)
def test_only_the_code_is_kept(reply):
    assert source_files(reply) == {"main.py": CODE}


def test_files_keep_their_names_but_no_folders():
    reply = f"**shapes.py**\n```python\n{CODE}```\n```python\n# ../../run.py\nrun()\n```\n```cpp:/x/a.h\nint f();\n```"
    assert list(source_files(reply)) == ["shapes.py", "run.py", "a.h"]


@pytest.mark.parametrize("reply", ["", "I can't do your homework for you.", "```haskell\nmain = pure ()\n```"])
def test_a_reply_without_readable_code_gives_no_file(reply):
    assert source_files(reply) == {}
