from aicd import Rows
from aicd_plugins.sources.demo.source import DemoSource


def test_both_classes_are_short_functions():
    rows = Rows.concat(list(DemoSource().read("train")))
    assert min((rows.labels == 0).sum(), (rows.labels == 1).sum()) >= 40
    assert all(code.startswith("def ") and 6 <= code.count("\n") <= 25 for code in rows.code)
