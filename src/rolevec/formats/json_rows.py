"""Tables in JSON: a record on each line, or one array of records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from rolevec.errors import InputError
from rolevec.formats.grids import MAX_COLUMNS
from rolevec.formats.records import Content, Reread, Row, as_cell, plain_rows, survey
from rolevec.formats.source import MAX_BYTES, Source
from rolevec.formats.text import suffix_of

_RECORDS = 'Give an array of objects, or one on each line: in pandas, to_json(orient="records").'
_OPENS_ARRAY = re.compile(r'\[\s*(\{\s*"|\[\s*"|"([^"\\]|\\.)*"\s*[,\]])')
_SPACE = re.compile(r"[ \t\r\n]*")
Record = tuple[int, Any, str]  # Its line, its value and its text as written


def is_json(source: Source, head: Sequence[str]) -> bool:
    """Whether the name says so, or the first lines that are not blank do."""
    if suffix_of(source.path) in (".jsonl", ".ndjson", ".json"):
        return True
    first = head[0].strip() if head else ""
    if first.startswith(('{"', '["', "{ ", "[{")) and _is_whole(first):
        return all(line.lstrip().startswith(("{", "[")) for line in head[1:2])
    return first in ("[", "[{") and bool(_OPENS_ARRAY.match("".join(head[:3]).lstrip()))


def read_json(source: Source, head: Sequence[str], *, plain: bool) -> Content:
    """JSON Lines stream, and an array is held in memory.

    With `plain`, a lone array of strings is a column of texts, and else it is one row.
    """
    if _is_document(source, head, plain):
        records = list(_document(source))
        return _content("json", lambda: records, source.path)
    return _content("jsonl", lambda: _lines(source), source.path)


def joined(rows: Iterable[Row]) -> str:
    """An array of these records, each as it was written, with the space around it."""
    sources = [row.source for row in rows]
    broken = bool(sources) and "\n" in sources[0][: -len(sources[0].lstrip())]
    end = ("\r\n" if "\r\n" in sources[0] else "\n") if broken else ""
    return f"[{','.join(sources)}{end}]{end}"


def _is_whole(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return True
    return False


def _is_document(source: Source, head: Sequence[str], plain: bool) -> bool:
    first = head[0].strip() if head else ""
    if not first.startswith(("[", "{")):
        return False
    if not _is_whole(first):  # It goes on, or else it is a faulty first line of JSON Lines.
        return first in ("[", "{", "[{") or suffix_of(source.path) == ".json"
    if len(head) > 1 or first.startswith("{"):
        return False
    return plain or any(isinstance(item, dict | list) for item in json.loads(first))


def _lines(source: Source) -> Iterator[Record]:
    remedy = "JSON Lines has one whole object on each line."
    for row in plain_rows(source.lines()):
        try:
            value = json.loads(row.source)
        except (ValueError, RecursionError) as error:
            message = f"This line is not JSON ({_cause(error)}). {remedy}"
            raise InputError(message, source.path, row.line) from error
        if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            raise InputError(f"This line holds a list of records. {remedy}", source.path, row.line)
        yield row.line, value, row.source


def _document(source: Source) -> Iterator[Record]:
    lines, size = [], 0
    for line in source.lines():
        lines.append(line)
        if (size := size + len(line)) > MAX_BYTES:
            message = f"An array may have {MAX_BYTES // 10**6} MB. Save it as JSON Lines."
            raise InputError(message, source.path)
    text = "".join(lines)
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        message = f"This is not JSON ({_cause(error)}). Correct it, or save it again."
        raise InputError(message, source.path, getattr(error, "lineno", 1)) from error
    if not isinstance(values, list):
        raise InputError(f"It holds one object, not a list of rows. {_RECORDS}", source.path, 1)
    # Walk the array again for the place of each record.
    decoder, start = json.JSONDecoder(), text.index("[") + 1
    number, counted = 1, 0
    for value in values:
        begin = _after_space(text, start)
        end = decoder.raw_decode(text, begin)[1]
        number, counted = number + text.count("\n", counted, begin), begin
        yield number, value, text[start:end]
        start = _after_space(text, end) + 1


def _after_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _cause(error: Exception) -> str:
    return str(getattr(error, "msg", "too large or too deeply nested"))


def _content(layout: str, records: Callable[[], Iterable[Record]], path: str) -> Content:
    """The columns are the keys of all the records, in the order in which they first appear."""
    keys: dict[str, Any] = {}
    for _, value, _ in records():
        if isinstance(value, dict):
            keys |= value
        if len(keys) > MAX_COLUMNS:
            raise InputError(f"Its records may have {MAX_COLUMNS:,} keys. Remove some.", path)

    def rows() -> Iterator[Row]:
        width = None
        for line, value, text in records():
            if keys and not isinstance(value, dict):
                raise InputError("Other rows hold a JSON object. Make this one too.", path, line)
            values = _values(value, keys)
            width = len(values) if width is None else width
            if len(values) != width:
                message = f"This row has {len(values)} cells, but the first has {width}."
                raise InputError(f"{message} Give all rows the same.", path, line)
            yield Row(line, [as_cell(item) for item in values], text, values)

    sample, size = survey(rows())
    is_lone_object = size == 1 and keys and suffix_of(path) not in (".jsonl", ".ndjson")
    if is_lone_object and _holds_a_table(list(keys.values())):
        raise InputError(f"It holds one object, not a list of rows. {_RECORDS}", path, 1)
    header = [as_cell(key) for key in keys] or None
    return Content(layout, header, Reread(lambda: islice(rows(), size)), sample, size)


def _values(record: Any, keys: Iterable[str]) -> list[Any]:
    if isinstance(record, dict):
        return [record.get(key) for key in keys]
    return record if isinstance(record, list) else [record]


def _holds_a_table(values: list[Any]) -> bool:
    """Whether a lone object is a table by columns, or a wrapper around one."""
    if all(isinstance(value, dict | list) for value in values):
        return True
    lists = (value for value in values if isinstance(value, list) and value)
    return any(isinstance(items[0], dict | list) for items in lists)
