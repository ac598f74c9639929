"""What the name of an output asks for, and whether it is safe to write."""

import os
from pathlib import Path

from rolevec.errors import InputError
from rolevec.formats.text import suffix_of

TABLE_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".pq": "parquet",
}
# A file with one of these names that held anything else would fail in the program that opens it.
KNOWN_SUFFIXES = {
    *TABLE_FORMATS,
    *(".xls", ".xlsm", ".xlsb", ".ods", ".feather", ".arrow", ".orc", ".avro", ".sqlite", ".db"),
    *(".npy", ".npz", ".h5", ".hdf5", ".pkl", ".pickle", ".safetensors"),
    *(".zip", ".tar", ".tgz", ".7z", ".zst", ".lz4"),
    *(".html", ".htm", ".xml", ".yaml", ".yml", ".pdf", ".docx", ".png", ".svg"),
    *(".conllu", ".conll", ".auto"),
}


def check_suffix(out: Path | None, allowed: tuple[str, ...], what: str) -> None:
    """Refuse a name that promises a format other than the `allowed` ones.

    >>> check_suffix(Path("notes.txt"), (".html",), "A page")
    >>> check_suffix(Path("page.pdf"), (".html",), "A page")
    Traceback (most recent call last):
    rolevec.errors.InputError: page.pdf: A page cannot be written as .pdf. End the name in .html.
    """
    suffix = suffix_of(out)
    if suffix in KNOWN_SUFFIXES and suffix not in allowed:
        choices = " or ".join(filter(None, [", ".join(allowed[:-1]), allowed[-1]]))
        raise InputError(f"{what} cannot be written as {suffix}. End the name in {choices}.", out)


def table_format(out: Path | None, as_json: bool) -> str | None:
    """The format that `--json` or the suffix names, if either does.

    >>> table_format(Path("a.tsv.gz"), False), table_format(Path("a.json"), True)
    ('tsv', 'jsonl')
    """
    if as_json:
        check_suffix(out, (".jsonl", ".ndjson", ".json"), "The output of --json")
        return "jsonl"
    check_suffix(out, tuple(TABLE_FORMATS), "A table")
    return TABLE_FORMATS.get(suffix_of(out))


def is_same_file(output: Path, other: Path) -> bool:
    """Whether writing `output` would replace `other`, which may be `-`, for standard input."""
    if str(output) == "-" or (output.exists() and not output.is_file()):
        return False
    try:
        return os.path.samestat(output.stat(), os.fstat(0) if str(other) == "-" else other.stat())
    except OSError:
        return output.resolve() == other.resolve()
