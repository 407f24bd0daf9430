import ast
from typing import get_args

import numpy as np
import pytest

from aicd import Rows
from aicd_plugins.augmenters.harmless_edits import Edit, HarmlessEdits

CODE = (
    '#!/usr/bin/env python\ndef f(a):\n    # Keep It\n    text = """One\n    # Two\n    """\n\n    return a  # Done\n'
)


def edited(edit, code=CODE, language="python", seed=0):
    rows = Rows({"code": [code], "language": [language]})
    return HarmlessEdits(edits=(edit,)).rewrite(rows, np.random.default_rng(seed))[0]


@pytest.mark.parametrize("edit", get_args(Edit))
def test_an_edit_changes_the_text_and_not_the_program(edit):
    for seed in range(25):
        result = edited(edit, seed=seed)
        assert result != CODE
        assert result.startswith("#!")
        assert ast.dump(ast.parse(result)) == ast.dump(ast.parse(CODE))


def test_one_comment_is_one_line_in_the_languages_own_form():
    code = "class A {\n    int a;\n}\n"
    (added,) = set(edited("comment", code, "java").splitlines()) - set(code.splitlines())
    assert added.lstrip().startswith("// ")


def test_only_a_comments_first_letter_is_lowered():
    assert edited("comment_case") == CODE.replace("# Keep", "# keep").replace("# Done", "# done")
