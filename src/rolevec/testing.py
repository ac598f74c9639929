"""An assertion for tests of texts that may be worded in more than one way."""

from rolevec.documents.compare import diff
from rolevec.errors import StrPath
from rolevec.model import Model

__all__ = ["assert_same_meaning"]


def assert_same_meaning(
    actual: str,
    expected: str,
    *,
    model: Model | StrPath | None = None,
    threshold: float | None = None,
) -> None:
    """Fail, with the marked changes, unless `actual` says what `expected` says.

    The two may be sentences or whole documents. `model` and `threshold` are as in `rolevec.diff`.

    >>> assert_same_meaning("The broker was paid by the bank.", "The bank paid the broker.")
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    report = diff(expected, actual, model=model, threshold=threshold, names=("expected", "actual"))
    if not report.same:
        heading = "The actual text (+) does not say what the expected one (-) says."
        raise AssertionError(f"{heading}\n\n{report}")
