"""A user's text as it can be shown: on one line, and no wider than its place."""

import re

from rich.cells import cell_len, set_cell_size

# Control codes, changes of writing direction and lone surrogates would not stay text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clipped(text: object, width: int = 80) -> str:
    r"""
    >>> print(clipped("two\nlines \x1b[31m in red", 20))
    two lines \x1b[31m …
    """
    line = re.sub(r"\s", " ", str(text)[: 4 * width])
    line = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line)
    return line if cell_len(line) <= width else set_cell_size(line, width - 1) + "…"
