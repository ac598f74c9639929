"""A file of parsed sentences as a table of one column, whose values are the parses."""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice

from rolevec.errors import InputError, RolevecWarning
from rolevec.formats.ccg import read_ccg
from rolevec.formats.conllu import read_conllu
from rolevec.formats.records import SAMPLE, Content, Reread, Row
from rolevec.formats.source import Source
from rolevec.formats.text import suffix_of
from rolevec.syntax.parse import Parse

PARSED: dict[str, Callable[..., Iterator[Parse]]] = {
    ".conllu": read_conllu,
    ".conll": read_conllu,
    ".auto": read_ccg,
    ".xml": read_ccg,
}


def read_parsed(source: Source, *, lenient: bool) -> Content:
    """With `lenient` the rows stream, and a faulty sentence is skipped with a warning.

    Otherwise it is an error, since it would shift every later pair or be lost from a copy.
    """
    suffix = suffix_of(source.path)

    def rows() -> Iterator[Row]:
        parses = PARSED[suffix](source.path, encoding=source.encoding)
        for number, parse in enumerate(parses, 1):
            yield Row(number, [str(parse)], f"{parse}\n", [parse])

    if lenient:
        with warnings.catch_warnings(action="ignore", category=RolevecWarning):
            return Content("parsed", ["text"], Reread(rows), list(islice(rows(), 1)))
    _ = source.encoding  # A guess is named here, and is no fault.
    with warnings.catch_warnings(action="error", category=RolevecWarning):
        try:
            records = list(rows())
        except RolevecWarning as warning:
            raise InputError(f"{warning} This needs every sentence: mend it.") from warning
    if suffix != ".xml":
        passages = zip(records, _passages(source, suffix == ".auto"), strict=True)
        records = [row._replace(line=line, source=text) for row, (line, text) in passages]
    return Content("parsed", ["text"], records, records[:SAMPLE], len(records))


def _passages(source: Source, one_line_each: bool) -> Iterator[tuple[int, str]]:
    """Where each sentence starts, and its lines with the comments above and blank lines below."""
    start, taken = 1, list[str]()
    has_words = is_complete = False
    for number, line in enumerate(source.lines(), 1):
        text = line.strip()
        if text and is_complete:
            yield start, "".join(taken)
            start, taken = number, []
            has_words = is_complete = False
        taken.append(line)
        has_words = has_words or bool(text and not text.startswith(("#", "ID=")))
        is_complete = has_words and (one_line_each or not text)
    if has_words:
        yield start, "".join(taken)
