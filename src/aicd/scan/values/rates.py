"""What a report may say about how often human code is flagged."""

from aicd.detector.saved import Measured
from aicd.output.text import counted

# A test with no false flag supports a limit at 95% confidence only if the limit predicts this many.
_MIN_EXPECTED_FLAGS = 3
MIN_ROWS_FOR_RECALL = 30


def measured_rate(measured: Measured | None, limit: float) -> float | None:
    """Return the false-positive rate in the detector's test, or None if that had too few human rows to measure it."""
    return measured.false_positive_rate if measured and measured.human_rows * limit >= _MIN_EXPECTED_FLAGS else None


def flags_in_words(expected: float) -> str:
    """Return an expected number of false flags, which is above zero, in words."""
    if expected < 0.5:
        return f"one false flag in {1 / expected:,.0f} such scans"
    return f"about {counted(round(expected + 1e-9), 'false flag')}"
