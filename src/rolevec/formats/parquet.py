"""Parquet files, read and written a batch at a time through PyArrow."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from rolevec.errors import InputError, require
from rolevec.formats.records import SAMPLE, Content, Reread, Row, as_cell
from rolevec.formats.source import MAX_LINES, Source
from rolevec.formats.text import suffix_of

SUFFIXES = (".parquet", ".pq")
BATCH = 2 * SAMPLE  # rows
_GROUP = 8_000_000  # bytes, after which a group of rows is written out


def arrow() -> Any:
    """PyArrow, with its module for Parquet."""
    pyarrow = require("pyarrow", "parquet")
    require("pyarrow.parquet", "parquet")
    return pyarrow


def is_parquet(source: Source) -> bool:
    """By its name, or by its signature and the start of a page, which no text has."""
    return suffix_of(source.path) in SUFFIXES or source.start.startswith((b"PAR1\x15", b"PAR1\x19"))


def read_parquet(source: Source) -> Content:
    """The file's first rows are the sample. Rows that are held in memory leave out embeddings."""
    with _opened(source) as file:
        schema, size = file.schema_arrow, file.metadata.num_rows
    if size > MAX_LINES and not source.streamed:
        message = f"It must fit in memory, and so may have {MAX_LINES:,} rows. Split it."
        raise InputError(message, source.path)
    # As text, embeddings would take many times the memory of all the rest.
    light = [place for place, kind in enumerate(schema.types) if not _holds_vectors(kind)]
    rows = Reread(lambda: read_rows(source, None if source.streamed else light))
    sample = list(islice(read_rows(source, light), BATCH))
    return Content("parquet", schema.names, rows, sample, size)


def read_rows(source: Source, places: Sequence[int] | None = None) -> Iterator[Row]:
    """The rows. Given `places`, the other cells are left empty."""
    number = 0
    for batch in read_batches(source):
        columns = [
            _python_values(column) if places is None or place in places else [None] * len(column)
            for place, column in enumerate(batch.columns)
        ]
        for values in zip(*columns, strict=True):
            number += 1
            yield Row(number, [as_cell(value) for value in values], "", values)


def read_batches(source: Source) -> Iterator[Any]:
    """Arrow's record batches. A file without rows gives one that is empty."""
    with _opened(source) as file:
        if not file.metadata.num_rows:
            yield arrow().RecordBatch.from_pylist([], file.schema_arrow)
        yield from file.iter_batches(BATCH, use_threads=False)


def copy_rows(source: Source, places: Iterable[int]) -> bytes:
    """The file with only these rows, in their order in it, and with its own schema."""
    pyarrow, wanted = arrow(), set(places)

    def kept() -> Iterator[Any]:
        start = 0
        for batch in read_batches(source):
            mask = [place in wanted for place in range(start, start + len(batch))]
            start += len(batch)
            yield batch.filter(pyarrow.array(mask, pyarrow.bool_()))

    write_batches(copy := io.BytesIO(), kept())
    return copy.getvalue()


def as_batches(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[Any]:
    """Record batches of one schema. `rows` is gone through twice, first to find their types."""
    pyarrow = arrow()
    types = [pyarrow.null()] * len(names)
    for columns in _in_columns(rows):
        types = [_common_type(*pair) for pair in zip(types, columns, strict=True)]
    types = [pyarrow.string() if kind == pyarrow.null() else kind for kind in types]
    yield pyarrow.record_batch([pyarrow.array([], kind) for kind in types], names)
    for columns in _in_columns(rows):
        arrays = [_array(*pair) for pair in zip(columns, types, strict=True)]
        yield pyarrow.record_batch(arrays, names)


def write_batches(file: BinaryIO, batches: Iterator[Any]) -> None:
    """Write one or more record batches, gathered into groups of a size that reads well."""
    pyarrow, first = arrow(), next(batches)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        group, size = [first], first.nbytes
        for batch in batches:
            if size > _GROUP:
                writer.write_table(pyarrow.Table.from_batches(group))
                group, size = [], 0
            group.append(batch)
            size += batch.nbytes
        writer.write_table(pyarrow.Table.from_batches(group))


def with_columns(batch: Any, columns: dict[str, Any]) -> Any:
    """A record batch with more arrays, and with the notes that pandas and others left in it."""
    metadata = batch.schema.metadata
    for name, array in columns.items():
        batch = batch.append_column(name, array)
    return batch.replace_schema_metadata(metadata)


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    pyarrow = arrow()
    with source.open_seekable() as file:
        try:
            # With a buffer, a column is read page by page, however large its group of rows.
            yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        except (pyarrow.ArrowException, OSError) as error:
            cause = str(error).partition("\n")[0].rstrip(". ")
            message = f"This is no sound Parquet file ({cause}). Copy or save it again."
            raise InputError(message, source.path) from error


def _holds_vectors(kind: Any) -> bool:
    types = arrow().types
    return bool(types.is_nested(kind) and types.is_floating(getattr(kind, "value_type", kind)))


def _python_values(column: Any) -> list[Any]:
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError):  # Python's times have no nanoseconds, and no year 10000.
        return list(column.cast(arrow().string()).to_pylist())


def _in_columns(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        yield list(zip(*batch, strict=True))


def _common_type(known: Any, values: Sequence[Any]) -> Any:
    """The type that holds these values and the earlier ones. A mixture becomes text."""
    pyarrow = arrow()
    try:
        found = pyarrow.array(values).type
        if "struct<>" in str(found):  # Parquet cannot hold an empty object.
            return pyarrow.string()
        schemas = [pyarrow.schema([("column", kind)]) for kind in (known, found)]
        return pyarrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return pyarrow.string()


def _array(values: Sequence[Any], kind: Any) -> Any:
    pyarrow = arrow()
    if kind == pyarrow.string():
        values = [None if value is None else as_cell(value) for value in values]
    return pyarrow.array(values, kind, from_pandas=True)
