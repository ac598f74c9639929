"""What the commands on spaces share: options with several values, and one table of results."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from rolevec.cli.output import note
from rolevec.errors import InputError
from rolevec.formats.targets import check_suffix
from rolevec.formats.text import plain_name

if TYPE_CHECKING:
    from rolevec.spaces.space import Space

T = TypeVar("T")
Several = list[str] | None  # The option may be repeated, or take values separated by commas.

Spaces = Annotated[
    list[Path] | None,
    Option("--space", metavar="FILE", help="A file of vectors, or a folder of spaces to sweep."),
]
SecondSpaces = Annotated[
    list[Path] | None,
    Option("--second-space", metavar="FILE", help="Where to look up each phrase's last word."),
]
ObservedSpaces = Annotated[
    list[Path] | None,
    Option("--observed", metavar="FILE", help="The phrases' observed vectors, by label."),
]
Measures = Annotated[
    Several, Option("--measure", metavar="NAME", help="cosine (default), dot, euclidean or lin.")
]


def values(given: Several, kind: Callable[[str], T], default: Sequence[T] = ()) -> list[T]:
    """
    >>> values(["1,2", "3"], int), values(None, int, [300])
    ([1, 2, 3], [300])
    """
    found = []
    for text in (text.strip() for item in given or [] for text in item.split(",")):
        try:
            found.append(kind(text))
        except ValueError as error:
            raise InputError(
                f"{text!r} is not a value that its option takes. See --help."
            ) from error
    return list(dict.fromkeys(found or default))


def or_none(kind: Callable[[str], T]) -> Callable[[str], T | None]:
    """A converter like `kind`, which also reads "none"."""
    return lambda text: None if text == "none" else kind(text)


def stored_files(paths: Sequence[Path] | None) -> list[Path]:
    """The files given, with each folder replaced by the .safetensors files in it."""
    files = []
    for path in paths or []:
        found = sorted(path.glob("*.safetensors")) if path.is_dir() else [path]
        if not found:
            raise InputError("This folder holds no .safetensors file. Name a file instead.", path)
        files += found
    return files


def matched(spaces: Sequence[Path] | None, *others: Sequence[Path] | None) -> list[Any]:
    """Each --space, with the file at the same place in each other option, or its only one."""
    columns: list[Sequence[Path | None]] = [stored_files(spaces)]
    count = len(columns[0])
    if not count:
        raise InputError("Name the words' vectors with --space.")
    for other in map(stored_files, others):
        if len(other) not in (0, 1, count):
            message = f"There are {count} files for --space, but {len(other)} to go with them."
            raise InputError(f"{message} Give one for each, in the same order, or one for all.")
        columns.append(other if len(other) == count else [other[0] if other else None] * count)
    return list(zip(*columns, strict=True))


def read_spaces(paths: Iterable[Path | None], encoding: str | None) -> list[Any]:
    """A Space for each path, and None for None. A file given twice is read once."""
    from rolevec.formats.vectors import read_vectors

    spaces: dict[Path | None, Space | None] = {None: None}
    for path in (paths := list(paths)):
        if path is not None and path not in spaces:
            spaces[path] = read_vectors(path, encoding=encoding)
    return [spaces[path] for path in paths]


def stem(path: Path) -> str:
    """A file's name without the suffixes of its format and compression."""
    return plain_name(path).stem


def targets(out: Path, names: Sequence[str]) -> list[Path]:
    """`out` for one result. For several, files of these names in the folder `out`."""
    if len(names) == 1 and not out.is_dir():
        check_suffix(out, (".safetensors", ".vec", ".bin", ".sm", ".dm"), "This result")
        return [out]
    if out.is_file() or (out.suffix and not out.is_dir()):
        raise InputError(f"This sweep writes {len(names)} files. Give --out a folder.", out)
    if len(set(names)) < len(names):
        raise InputError("Two inputs have the same name, so their results would too. Rename one.")
    out.mkdir(parents=True, exist_ok=True)
    return [out / name for name in names]


def write_records(records: Sequence[dict[str, Any]], out: Path | None, as_json: bool) -> None:
    """One tidy table, or a line of JSON for each row."""
    from rolevec.formats.results import write_rows

    header = list({name: 0 for record in records for name in record})
    rows = ([record.get(name) for name in header] for record in records)
    write_rows(out, header, rows, as_json=as_json)


def note_coverage(covered: int, total: int, what: str) -> None:
    """Say how many of the items had a result."""
    note(f"Coverage: {covered:,} of {total:,} {what} ({covered / max(total, 1):.1%}).")
