"""Where results and notes go."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TextIO

from rolevec.formats.targets import check_suffix
from rolevec.formats.text import suffix_of, writing_text
from rolevec.formats.tidy import to_json as to_json

_JSON = (".json", ".jsonl", ".ndjson")


def note(message: str) -> None:
    """Tell the user something on standard error, apart from the result."""
    print(message, file=sys.stderr)


def destination(out: Path | None) -> AbstractContextManager[TextIO]:
    """Standard output, or a UTF-8 file that appears only when it is whole. It is not for tables."""
    check_suffix(out, (".txt", *_JSON, ".html", ".htm"), "This result")
    return writing_text(out)


def wants_json(out: Path | None, as_json: bool) -> bool:
    """For a result that is prose or JSON: whether `--json` or the name of `--out` asks for JSON."""
    check_suffix(out, (".txt", *_JSON), "This result")
    return as_json or suffix_of(out) in _JSON
