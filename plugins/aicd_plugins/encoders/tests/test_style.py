import numpy as np
import pytest

from aicd import Rows
from aicd_plugins.encoders.style import ABSENT, Style, names

CODE = "// Add them.\nint addUp(int a,int b) {\n    int row_sum = a+b; \n\n    return row_sum; //done\n}\n"


def measures(code):
    return dict(zip(names(), Style().encode(Rows({"code": [code], "language": ["c"]}))[0].tolist(), strict=True))


def test_measures_have_the_values_that_their_names_say():
    expected = {
        "number of lines": 6,
        "share of blank lines": 1 / 6,
        "share of lines that end in white space": 1 / 6,
        "share of lines of code that end in a comment": 1 / 4,
        "mean lines between blank lines": 2.5,
        "share of comments that start with a capital": 1 / 2,
        "share of comments with a space after the mark": 1 / 2,
        "share of = with spaces around": 1,
        "share of + or % with spaces around": 0,
        "share of names in snake_case": 2 / 7,
        "share of names that are not repeats": 4 / 7,
        "share of strings in double quotes": ABSENT,
    }
    assert {name: measures(CODE)[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "variant", [CODE.replace("    ", "\t"), CODE.replace("\n", "\r\n"), "\ufeff" + CODE, CODE[:-1]]
)
def test_an_editors_choices_change_nothing(variant):
    assert measures(variant) == measures(CODE)


@pytest.mark.parametrize("seed", range(5))
def test_a_row_does_not_depend_on_its_batch(seed):
    rng = np.random.default_rng(seed)
    code = ["".join(rng.choice(list("aB_1 \n\n\t#/*\"'é{;=,\0"), size=rng.integers(0, 30))) for _ in range(40)]
    rows = Rows({"code": code, "language": rng.choice(["python", "c", "php"], size=40)})
    together = Style().encode(rows)
    assert np.isfinite(together).all()
    assert np.array_equal(together, np.vstack([Style().encode(row) for row in rows.batches(1)]))
