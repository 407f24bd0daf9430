"""Rows to check components on."""

import numpy as np

from aicd.core.component import Component
from aicd.core.errors import SettingError
from aicd.core.identity import keys_of
from aicd.core.rows import Classes, Rows

_TASKS = (Classes(), Classes(("human", "machine", "hybrid", "adversarial")))
_FORMS = {
    "python": ("def {name}({a}):\n", "    {a} = {a} + {n}{note}\n", "    return {a}\n", "  # "),
    "java": ("int {name}(int {a}) {{\n", "    {a} = {a} + {n};{note}\n", "    return {a};\n}}\n", " // "),
}
_ODD = (
    "",
    " \n\t",
    "x",
    "\0",
    "\ufeffa = 1\r\n",
    "def (((",
    "<s> <pad> </s>",
    "'\u6f22\U0001f600\u202e",
    "x" * 20_000,
    "\n" * 3000,
)


def sample_rows(count: int = 48, classes: Classes = _TASKS[0]) -> Rows:
    """Return labelled functions of varied length in two languages. Human ones have short names and no comments."""
    rng, code = np.random.default_rng(0), []
    labels, languages = np.arange(count) % len(classes), [list(_FORMS)[index // 4 % 2] for index in range(count)]
    for index, (label, language) in enumerate(zip(labels, languages, strict=True)):
        opening, line, closing, mark = _FORMS[language]
        words = {"name": f"f{index}", "a": "x", "note": ""}
        if label != classes.human_id:
            words = {"name": f"compute_{index}", "a": f"total_{classes.names[label]}", "note": f"{mark}Add a step."}
        lines = [line.format(n=n, **words) for n in rng.integers(100, size=rng.choice([1, 12, 20, 70]))]
        code.append(opening.format(**words) + "".join(lines) + closing.format(**words))
    return _labelled(Rows({"code": code, "label": labels, "language": languages}, classes))


def odd_rows(classes: Classes) -> Rows:
    """Return rows of empty, huge, binary and broken code, with and without a known language."""
    languages = np.resize(["python", "", "cobol"], len(_ODD))
    return _labelled(Rows({"code": _ODD, "label": np.arange(len(_ODD)) % len(classes), "language": languages}, classes))


def task_for(component: Component) -> Classes:
    """Return two classes if the component's settings allow that, or else four."""
    try:
        component.check(_TASKS[0])
    except SettingError:
        return _TASKS[1]
    return _TASKS[0]


def _labelled(rows: Rows) -> Rows:
    return rows.with_columns(key=keys_of(rows.code), group=[f"group {index // 2}" for index in range(len(rows))])
