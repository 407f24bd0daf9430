from typing import Annotated

from typer import Option

from aicd.cli import options


def evaluate(
    data: options.Data,
    detector: options.DetectorName = "fast",
    spans: Annotated[
        bool, Option("--spans", help="Score a scan's spans against line labels, from a table or git-ai notes.")
    ] = False,
    as_json: options.AsJson = False,
    int8: options.Int8 = False,
    fp32: options.Fp32 = False,
    columns: options.Columns = None,
    labels: options.Labels = None,
    keep: options.Keep = None,
    split: options.Split = None,
    subset: options.Subset = None,
    encoding: options.Encoding = None,
) -> None:
    """Score a detector on labelled data: macro-F1, and scores by class and by slice."""
    import aicd
    from aicd.output.progress import showing_progress
    from aicd.output.scores import print_scores, print_span_scores
    from aicd.output.terminal import print_json

    with showing_progress():
        result = (aicd.evaluate_spans if spans else aicd.evaluate)(
            data,
            options.open_detector(detector, int8=int8, fp32=fp32),
            split=split,
            **options.table_settings(subset, columns, labels, keep, encoding),
        )
    if as_json:
        print_json(result)
    elif spans:
        print_span_scores(result)
    else:
        print_scores(result, slices=True)
