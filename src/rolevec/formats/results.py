"""The one writer of tables. The suffix of the file's name sets its format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rolevec.errors import InputError
from rolevec.formats import parquet, workbooks
from rolevec.formats.parsed import PARSED
from rolevec.formats.records import Reread, Row
from rolevec.formats.tables import Table
from rolevec.formats.targets import is_same_file, table_format
from rolevec.formats.text import suffix_of, writing_bytes, writing_text
from rolevec.formats.tidy import with_new_names, write_json, write_table

Added = Mapping[str, type]  # New columns, each of float, int, bool, str or list (of str)


def write_rows(
    out: Path | None, header: Sequence[str], rows: Iterable[Sequence[Any]], *, as_json: bool = False
) -> None:
    """Write a new table. Standard output, and a name with no known suffix, get CSV."""
    chosen = table_format(out, as_json) or "csv"
    if chosen == "parquet":
        with writing_bytes(out) as file:
            parquet.write_batches(file, parquet.as_batches(header, list(rows)))
    else:
        _write(out, chosen, header, ((row, None) for row in rows))


def write_results(
    table: Table,
    added: Added,
    results: Iterable[Sequence[Any]],
    out: Path | None,
    *,
    as_json: bool = False,
    exact: bool = False,
) -> None:
    """Write a table's rows and columns, each row followed by its values from `results`.

    `out` may be the table's own file, if it will then hold all that it held. In CSV and
    workbooks, numbers are rounded and missing texts are empty, unless the table is to be `exact`.
    """
    default = "tsv" if out is None and not exact and suffix_of(table.path) == ".tsv" else "csv"
    chosen = table_format(out, as_json) or default
    in_place = _check_in_place(table, out, chosen)
    header = with_new_names(table.names, added)
    if chosen == "parquet":
        columns = dict(zip(header[table.width :], added.values(), strict=True))
        with writing_bytes(out) as file:
            parquet.write_batches(file, _extended(table, columns, iter(results)))
        return
    is_text = chosen in ("csv", "tsv")
    typed = not is_text and (in_place or not as_json)

    def rows() -> Iterator[workbooks.Formatted]:
        for row, result in zip(table.records, results, strict=True):
            if not exact and (is_text or chosen == "xlsx"):
                result = [_flat(*pair) for pair in zip(result, added.values(), strict=True)]
            yield [*(values_of(table, row) if typed else row.cells), *result], row.formats

    _write(out, chosen, header, rows())


def copy_rows(table: Table, places: Sequence[int], out: Path | None) -> None:
    """Write these rows (from 0): byte for byte, unless `out` names another format."""
    chosen = copy_format(table, out)
    if chosen is None:
        with writing_bytes(out) as file:
            file.write(table.copy(places))
        return
    header = table.names if table.header or table.width > 1 else ["text"]
    wanted = set(places)
    rows = parquet.read_rows(table.source) if table.layout == "parquet" else table.rows
    kept = (row for place, row in enumerate(rows) if place in wanted)
    if chosen in ("csv", "tsv"):
        write_rows(out, header, (row.cells for row in kept))
    elif chosen == "parquet":
        write_rows(out, header, (values_of(table, row) for row in kept))
    else:
        _write(out, chosen, header, ((values_of(table, row), row.formats) for row in kept))


def copy_format(table: Table, out: Path | None) -> str | None:
    """The format to which `copy_rows` converts, or None for a plain copy. It may refuse `out`."""
    suffix = suffix_of(out)
    if table.dialect in ("conllu", "auto") and PARSED.get(suffix) == table.dialect:
        return None
    if suffix == suffix_of(table.path) and table.layout not in ("xlsx", "parquet", "parsed"):
        return None
    chosen = table_format(out, as_json=False)
    return None if chosen == _own_format(table) else chosen


def _check_in_place(table: Table, out: Path | None, chosen: str) -> bool:
    """Whether `out` is the table's own file. It is refused if rewriting it would lose anything."""
    if out is None or not is_same_file(out, Path(table.path)):
        return False
    is_separated = table.layout == "separated" and chosen in ("csv", "tsv")
    if table.layout == "xlsx":
        lost = "the workbook's other sheets, formulas and styles"
    elif len(table.above) > bool(table.header):
        lost = "the title above the table"
    elif not is_separated and chosen != table.layout:
        lost = "its format"
    else:
        return True
    raise InputError(f"--out would replace the input, and lose {lost}. Choose another name.", out)


def values_of(table: Table, row: Row) -> Sequence[Any]:
    """A row's cells, with their types where the file has any."""
    return row.cells if row.values is None or table.layout == "parsed" else row.values


def table_batches(table: Table) -> Iterator[Any]:
    """A table as Arrow's record batches. Parquet keeps its own schema."""
    if table.layout == "parquet":
        return parquet.read_batches(table.source)
    rows = Reread(lambda: (values_of(table, row) for row in table.records))
    return parquet.as_batches(table.names, rows)


def _own_format(table: Table) -> str:
    if table.layout == "separated":
        return {",": "csv", ";": "csv", "\t": "tsv"}.get(table.separator or "", "")
    return table.layout


def _write(
    out: Path | None, chosen: str, header: Sequence[str], rows: Iterable[workbooks.Formatted]
) -> None:
    if chosen == "xlsx":
        with writing_bytes(out) as file:
            workbooks.write_workbook(file, chain([(header, None)], rows))
        return
    values = (row for row, _ in rows)
    with writing_text(out) as text:
        if chosen in ("json", "jsonl"):
            names = with_new_names([], header)  # A repeated key would hide a column.
            records = (dict(zip(names, row, strict=True)) for row in values)
            write_json(text, records, array=chosen == "json")
        else:
            write_table(text, header, values, separator="\t" if chosen == "tsv" else ",")


def _flat(value: Any, kind: type) -> Any:
    """A result as it stands in one cell."""
    if kind is list:
        return " ".join(value)
    if value is None:
        return "" if kind is str else None
    return round(value, 6) if kind is float else value


def _extended(table: Table, added: Added, results: Iterator[Sequence[Any]]) -> Iterator[Any]:
    arrow = parquet.arrow()
    types = {float: arrow.float64(), int: arrow.int64(), bool: arrow.bool_(), str: arrow.string()}
    types[list] = arrow.list_(arrow.string())
    for batch in table_batches(table):
        rows = list(islice(results, len(batch)))
        columns = {
            name: arrow.array([row[place] for row in rows], types[kind], from_pandas=True)
            for place, (name, kind) in enumerate(added.items())
        }
        yield parquet.with_columns(batch, columns)
    next(results, None)  # Their source gives its warnings at its end.
