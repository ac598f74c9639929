"""Write the vectors of a file's texts from a stream of batches, in the format that a name sets."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from rolevec.arrays import Array
from rolevec.atomic import replacing
from rolevec.errors import InputError
from rolevec.formats import parquet
from rolevec.formats.results import table_batches
from rolevec.formats.tables import Table
from rolevec.formats.targets import TABLE_FORMATS, check_suffix, table_format
from rolevec.formats.text import suffix_of, writing_bytes, writing_text
from rolevec.formats.tidy import with_new_names, write_json

_SUFFIXES = (".npy", *(suffix for suffix in TABLE_FORMATS if suffix != ".xlsx"))


def write_matrix(
    table: Table, batches: Iterable[Array], out: Path | None, *, as_json: bool = False
) -> None:
    """Write one vector for each row of `table`. Parquet holds the table's columns beside them.

    Standard output, and a name with no known suffix, get the values with tabs between them.
    """
    check_suffix(out, _SUFFIXES, "Vectors")
    if out and suffix_of(out) == ".npy":
        _write_npy(out, _of_one_width(batches))
        return
    chosen = table_format(out, as_json)
    if chosen == "parquet":
        with writing_bytes(out) as file:
            parquet.write_batches(file, _beside(table, _of_one_width(batches)))
        return
    rows = (row.astype(float).round(7).tolist() for batch in batches for row in batch)
    with writing_text(out) as text:
        if chosen in ("json", "jsonl"):
            write_json(text, ({"vector": row} for row in rows), array=chosen == "json")
        else:
            separator = "," if chosen == "csv" else "\t"
            text.writelines(separator.join(map(str, row)) + "\n" for row in rows)


def _of_one_width(batches: Iterable[Array]) -> Iterator[Array]:
    """A user's composition shows no size in a batch where no text has a vector."""
    dim, waiting = 0, 0
    for batch in batches:
        dim = dim or batch.shape[1]
        if not batch.shape[1]:
            waiting += len(batch)
            continue
        if waiting:
            yield np.zeros((waiting, dim), np.float32)
        waiting = 0
        yield batch
    yield np.zeros((waiting, dim), np.float32)


def _write_npy(path: Path, batches: Iterable[Array]) -> None:
    if path.suffix.lower() != ".npy":
        raise InputError("An .npy file cannot be compressed. Drop the last suffix.", path)
    # NumPy pads the header so that the number of rows can be rewritten in place.
    header: dict[str, Any] = {"descr": "<f4", "fortran_order": False}
    with replacing(path) as draft, draft.open("wb") as file:
        rows, dim = 0, 0
        for batch in batches:
            if not file.tell():
                dim = batch.shape[1]
                npy.write_array_header_1_0(file, header | {"shape": (0, dim)})
            file.write(batch.astype("<f4").tobytes())
            rows += len(batch)
        file.seek(0)
        npy.write_array_header_1_0(file, header | {"shape": (rows, dim)})


def _beside(table: Table, batches: Iterator[Array]) -> Iterator[Any]:
    """The table's record batches, each with a column of its rows' vectors."""
    arrow, first = parquet.arrow(), next(batches)
    dim, name = first.shape[1], with_new_names(table.names, ["vector"])[-1]
    vectors = chain.from_iterable(chain([first], batches))
    for batch in table_batches(table):
        values = np.array(list(islice(vectors, len(batch))), np.float32).ravel()
        column = arrow.FixedSizeListArray.from_arrays(values, max(dim, 1))
        yield parquet.with_columns(batch, {name: column})
    next(vectors, None)  # Their source gives its warnings at its end.
