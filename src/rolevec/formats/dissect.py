"""DISSECT's files: `sm` and `dm` matrices, their `rows` and `cols`, and exported parameters."""

import math
import re
import warnings
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats import word2vec
from rolevec.formats.text import COMPRESSIONS, fields, plain_name, read_lines, writing_bytes
from rolevec.spaces.matrices import as_float
from rolevec.spaces.space import Space


def read_sparse(path: StrPath, encoding: str | None) -> Space:
    """Lines of `row column value`. A cell that is given twice is added up."""
    from scipy.sparse import csr_array

    listed_words = _labels(path, ".rows", encoding) or []
    listed_contexts = _labels(path, ".cols", encoding) or []
    words = {word: row for row, word in enumerate(listed_words)}
    contexts = {context: column for column, context in enumerate(listed_contexts)}
    rows, columns, values, skipped = array("i"), array("i"), array("d"), 0
    for word, context, value in _cells(path, encoding):
        if (listed_words and word not in words) or (listed_contexts and context not in contexts):
            skipped += 1
            continue
        rows.append(words.setdefault(word, len(words)))
        columns.append(contexts.setdefault(context, len(contexts)))
        values.append(value)
    if not values:
        cause = "No cell is in its .rows and .cols files" if skipped else "The file is empty"
        raise InputError(f"{cause}. Check that it is the right one.", path, 1)
    if skipped:
        _warn(f"{path}: left out {skipped:,} cells that its .rows or .cols file does not list.")
    matrix = csr_array((values, (rows, columns)), shape=(len(words), len(contexts)))
    return Space(words, matrix, contexts)


def read_dense(path: StrPath, encoding: str | None) -> Space:
    """Lines of a word and its values, in the order of any `.rows` file."""
    space = word2vec.read_text(read_lines(path, encoding), path, np.float64, header=False)
    words = _labels(path, ".rows", encoding) or space.words
    columns = _labels(path, ".cols", encoding)
    if columns and len(columns) != space.dim:
        message = f"It has {space.dim} columns, but its .cols file lists {len(columns)}."
        raise InputError(f"{message} Correct that file, or rename one of the two.", path)
    known = [word for word in words if word in space]
    if not len(words) == len(known) == len(space):
        _warn(f"{path}: kept the {len(known):,} rows that are in both it and its .rows file.")
    return Space(known, space.vectors if known == space.words else space.rows(known), columns)


def write_matrix(space: Space, path: StrPath) -> None:
    """Write a `.sm` or `.dm` file at full precision, with its `.rows` and `.cols`."""
    name = plain_name(path)
    sparse = name.suffix.lower() == ".sm"
    columns = space.columns or ([str(i + 1) for i in range(space.dim)] if sparse else [])
    lists = {".rows": space.words, ".cols": columns or None}
    twin = _beside(path, ".dm" if sparse else ".sm")
    if twin and any(_labels(path, suffix, None) not in (None, lists[suffix]) for suffix in lists):
        message = f"This would change the .rows or .cols of {twin.name}. Choose another name."
        raise InputError(message, path)
    with writing_bytes(path) as file:
        if sparse:
            for word in space:
                row = as_float(space[word])
                cells = (f"{word}\t{columns[i]}\t{row[i]!s}\n" for i in row.nonzero()[0])
                file.write("".join(cells).encode())
        else:
            word2vec.write_text(space, file, header=False, separator="\t")
    for suffix, labels in lists.items():
        target = _beside(path, suffix) or name.with_suffix(suffix)
        if labels is None:
            target.unlink(missing_ok=True)  # It named the columns of the matrix just replaced.
        else:
            with writing_bytes(target) as file:
                file.write("".join(f"{label}\n" for label in labels).encode())


def read_parameters(path: StrPath) -> dict[str, Array]:
    """The named numbers, or matrices as NumPy prints them, of an exported `.params` file."""
    text = "\n".join(line for _, line in read_lines(path))
    if "..." in text:
        message = "DISSECT wrote '...' for most of this matrix, so it is lost. Fit the model again."
        raise InputError(message, path, text[: text.index("...")].count("\n") + 1)
    _, *pieces = re.split(r"^([A-Za-z]+)\b", text, flags=re.MULTILINE)
    parameters = {}
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        rows = [row.split() for row in body.replace("[", " ").split("]") if row.strip()]
        try:
            parameters[name] = np.array(rows, np.float64, ndmin=2)
        except ValueError as error:
            message = f"{name} is neither a number nor a matrix. Export the model again."
            raise InputError(message, path) from error
    return parameters


def _cells(path: StrPath, encoding: str | None) -> Iterator[tuple[str, str, float]]:
    for number, line in read_lines(path, encoding):
        if not (parts := fields(line)):
            continue
        try:
            word, context, text = parts
            value = float(text)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            message = f"Expected a row, a column and a number, but found {line[:60]!r}."
            raise InputError(f"{message} Correct the line or remove it.", path, number)
        yield word, context, value


def _beside(path: StrPath, suffix: str) -> Path | None:
    name = plain_name(path).with_suffix(suffix)
    return next(filter(Path.is_file, (Path(f"{name}{end}") for end in ["", *COMPRESSIONS])), None)


def _labels(matrix: StrPath, suffix: str, encoding: str | None) -> list[str] | None:
    """The first field of each line in the file beside `matrix`, if there is such a file."""
    path = _beside(matrix, suffix)
    labels: dict[str, int] = {}
    for number, line in read_lines(path, encoding) if path else []:
        for label in fields(line)[:1]:
            if labels.setdefault(label, number) != number:
                raise InputError(
                    f"{label!r} is also on line {labels[label]}. Remove one.", path, number
                )
    return list(labels) or None


def _warn(message: str) -> None:
    warnings.warn(message, RolevecWarning, stacklevel=2)
