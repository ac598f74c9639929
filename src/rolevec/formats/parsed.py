"""A file of parsed sentences as a table of one column, whose values are the parses."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import islice

from rolevec.errors import InputError, RolevecWarning
from rolevec.formats.ccg import parse_ccg
from rolevec.formats.conllu import looks_like_conllu, parse_conllu
from rolevec.formats.records import SAMPLE, Content, Reread, Row
from rolevec.formats.source import Source
from rolevec.formats.text import numbered, suffix_of

PARSED = {".conllu": "conllu", ".conll": "conllu", ".auto": "auto", ".xml": "xml"}


def dialect_of(source: Source, head: Sequence[str]) -> str | None:
    """The format of a file of parsed sentences, by its name or else by its first lines."""
    if named := PARSED.get(suffix_of(source.path)):
        return named
    if any(line.startswith("(<T ") for line in head[:2]):
        return "auto"
    words = [line for line in head if not line.startswith("#")]
    # A table of ten columns may look so too, but it has a header or no underscores.
    return "conllu" if looks_like_conllu(words[:2]) and "\t_" in "".join(words[:1]) else None


def read_parsed(source: Source, dialect: str, *, lenient: bool) -> Content:
    """With `lenient` the rows stream, and a faulty sentence is skipped with a warning.

    Otherwise it is an error, since it would shift every later pair or be lost from a copy.
    """
    read = parse_conllu if dialect == "conllu" else parse_ccg

    def rows() -> Iterator[Row]:
        parses = read(numbered(source.lines()), source.path)
        for number, parse in enumerate(parses, 1):
            yield Row(number, [str(parse)], f"{parse}\n", [parse])

    if lenient:
        with warnings.catch_warnings(action="ignore", category=RolevecWarning):
            return Content(
                "parsed", ["text"], Reread(rows), list(islice(rows(), 1)), dialect=dialect
            )
    with warnings.catch_warnings(action="error", category=RolevecWarning):
        try:
            records = list(rows())
        except RolevecWarning as warning:
            raise InputError(f"{warning} This needs every sentence: mend it.") from warning
    if dialect != "xml":
        passages = zip(records, _passages(source, dialect == "auto"), strict=True)
        records = [row._replace(line=line, source=text) for row, (line, text) in passages]
    return Content("parsed", ["text"], records, records[:SAMPLE], len(records), dialect=dialect)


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
