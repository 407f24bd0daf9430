from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicd.cli import options
from aicd.core.errors import InputError


def audit(
    target: Annotated[
        str, Argument(metavar="DATA|RECIPE", help="Labelled data for --detector, or a recipe to retrain.")
    ],
    overlays: options.Overlays = None,
    detector: Annotated[
        str | None, Option("--detector", "-d", help="The detector to audit on DATA. Default: fast.")
    ] = None,
    settings: options.Settings = None,
    by: Annotated[
        list[str] | None, Option(help="A column whose values to hold out, such as language or owner.")
    ] = None,
    folds: Annotated[int | None, Option(min=2, help="Hold out a column's values in this many folds.")] = None,
    rewritten_rows: Annotated[int, Option(min=0, help="How many rows to reformat, strip and rename.")] = 1000,
    as_json: options.AsJson = False,
    html: Annotated[Path | None, Option(help="Also write the audit as a page.")] = None,
    overwrite: options.Overwrite = False,
    columns: options.Columns = None,
    labels: options.Labels = None,
    keep: options.Keep = None,
    split: options.Split = None,
    subset: options.Subset = None,
    encoding: options.Encoding = None,
) -> None:
    """Measure how well a detector or a recipe generalises to new code."""
    from aicd.evaluation.audit.audits import audit_detector, audit_recipe
    from aicd.evaluation.audit.tables import LEGEND, audit_tables
    from aicd.output.pages import render_page
    from aicd.output.progress import showing_progress
    from aicd.output.targets import check_target, writing_result
    from aicd.output.terminal import print_json, print_table, say
    from aicd.recipe.merging import is_recipe

    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html takes a file that ends in .html, not {html}.")
    if html:
        check_target(html, overwrite=overwrite)
    with showing_progress():
        if is_recipe(target):
            if detector or columns or labels or keep or split or subset or encoding:
                raise InputError(f"{target} is a recipe, which names its own data. Change that with --set.")
            result = audit_recipe(
                target,
                *overlays or (),
                settings=settings or (),
                by=by or (),
                folds=folds,
                rewritten_rows=rewritten_rows,
            )
        else:
            if overlays or settings or folds:
                raise InputError(f"{target} is not a recipe. To audit a detector: aicd audit DATA --detector FOLDER")
            result = audit_detector(
                target,
                options.open_detector(detector or "fast"),
                by=by or (),
                rewritten_rows=rewritten_rows,
                split=split,
                **options.table_settings(subset, columns, labels, keep, encoding),
            )
    if html:
        with writing_result(html, overwrite=overwrite) as file:
            tables = list(audit_tables(result))
            render_page(file, "aicd.evaluation.audit", "audit.html", audit=result, tables=tables, legend=LEGEND)
    if as_json:
        print_json(result)
    else:
        for table in audit_tables(result):
            say(table.title, "bold")
            marks = [f" (too small: {doubt})" if doubt else "" for doubt in table.doubts] or [""] * len(table.rows)
            print_table(table.headers, [[row[0] + mark, *row[1:]] for row, mark in zip(table.rows, marks, strict=True)])
        say(LEGEND)
