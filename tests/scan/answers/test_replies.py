import pytest

from aicd.code.replies.files import source_files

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
        f"Here it is: ```python\n{CODE.rstrip()}```\nGood luck with it.",
        f"```\n{CODE}```\nUse it like this:\n```python\nprint(area(2))\n```",
        f"```text\n{CODE}```\nAinsi :\n```python\nprint(area(2))\n```\n```\n[16]\n```",
        f"```python\n{CODE}```\n### Example usage\n```python\n" + "size = area(1)\nprint(size)\n" * 9 + "```",
        f"```python\n{CODE}```\n```python\n>>> area(2)\n16\n```",
        f"```python\n{CODE}```\nAlternatively:\n```python\ndef area(radius):\n    return 4 * radius * radius\n```",
        f"```python\ndef area(r):\n    wrong = r + r + r\n    return wrong * wrong\n```\nOops:\n```python\n{CODE}```",
        f"```python\n{CODE}```\nThis line doubles it:\n```python\nside = 2 * r\n```",
        f"Sure! Here is the code:\n\npython\nCopy code\n{CODE}\nThis sets side = 2 * r (twice r).\nGood luck!",
        f"Solution\n\n{CODE}\nKey points\n\nUses math (fast)\narea(r) returns the area of the square.\n",
        f"**Solution**\n\n{CODE}\n🔍 How it works:\n- `area` doubles `r`.\n",
        f"下面是代码\n\npython\n复制代码\n{CODE}\nÉtapes : on calcule.\n",
        f"```python\n{CODE}```\nSave it as area.py and run:\n```\npython area.py\n```",
        f"```python\n{CODE}```".replace("    ", "\xa0" * 4),
        f"Option 1\n```python\n{CODE}```\nOption 2\n```python\nclass Square:\n    side = 2\n```",
        f"<details><summary>Thought for 3s</summary>\n\n```py\ndef draft(): pass\n```\n</details>\n\n```py\n{CODE}```",
        f"*Thinking...*\n\n> ```python\n> def draft(): pass\n> ```\n\n```python\n{CODE}```",
    ],
)
def test_only_the_code_is_kept(reply):
    assert source_files(reply) == {"main.py": CODE}


def test_code_without_a_fence_is_not_taken_for_prose():
    code = f"import math\n\nROWS, COLUMNS, MINES = 8, 8, 10\n\n{CODE}"
    assert source_files(f"Here it is:\n{code}") == {"main.py": code}


def test_files_keep_their_names_and_stay_within_their_answer():
    reply = f"**shapes.py**\n```python\n{CODE}```\n```python\n# ../../run.py\nrun()\n```\n```cpp:/x/a.h\nint f();\n```"
    assert list(source_files(reply)) == ["shapes.py", "run.py", "a.h"]


THOUGHTS = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<Thought>", "</Thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("<think>", "</think><answer>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought", "<channel|>"),
    ("Here is my thought process:", "Here is my response:"),
    ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
    ("Thinking...", "...done thinking."),
]


@pytest.mark.parametrize(("start", "end"), THOUGHTS)
def test_a_draft_in_the_thoughts_is_never_kept(start, end):
    draft = "\nA draft:\n```python\ndef first_try(radius, unused_argument):\n    return radius * radius * 4 + 0\n"
    for opening in (start, ""):
        for closing in ("```\nNo.", "No.\n"):
            for answer in (f"```python\n{CODE}```<|return|>", f"\n\n{CODE}"):
                assert source_files(f"{opening}{draft}{closing}{end}{answer}") == {"main.py": CODE}
    assert source_files(f"{start}{draft}```\nBut wait") == {}


@pytest.mark.parametrize(("start", "end"), THOUGHTS)
def test_a_program_may_mention_the_markers_of_thoughts(start, end):
    code = f'SAMPLE = """\n{start}\nhidden\n{end}\n"""\nprint(SAMPLE)\n'
    for thoughts in ("", "<think>Easy.</think>\n"):
        assert source_files(f"{thoughts}It strips `{end}`:\n```python\n{code}```") == {"main.py": code}


def test_files_of_one_name_in_two_folders_stay_apart():
    blocks = {"shop/models.py": CODE, "cart/models.py": CODE.replace("2", "3"), "shop/views.py": "show(1)\n"}
    reply = "".join(f"### {path}\nThis is next.\n```python\n{code}```\n" for path, code in blocks.items())
    assert source_files(reply) == {path.replace("shop/v", "v"): code for path, code in blocks.items()}


def test_a_program_in_steps_is_kept_whole():
    steps = ["import sys\n", CODE, "def main():\n    print(area(int(sys.argv[1])))\n"]
    assert source_files("".join(f"Next:\n```python\n{it}```\n" for it in steps)) == {"main.py": "\n".join(steps)}


def test_each_public_java_class_is_a_file():
    reply = "".join(f"```java\npublic class {it} {{\n    int size;\n}}\n```\n" for it in ("Shop", "Cart"))
    assert list(source_files(reply)) == ["Shop.java", "Cart.java"]


@pytest.mark.parametrize("reply", ["", "I can't do your homework for you.", "```haskell\nmain = pure ()\n```"])
def test_a_reply_without_readable_code_gives_no_file(reply):
    assert source_files(reply) == {}
