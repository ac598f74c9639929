"""`rolevec dedupe`"""

import sys
from itertools import combinations
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import Encoding, ModelFolder, Out, ParserName, Workers
from rolevec.cli.output import destination, note, to_json
from rolevec.errors import InputError

Allow = Annotated[
    str | None,
    Option(metavar="KINDS", help="Differences to let through, as in substitution,addition."),
]
Threshold = Annotated[
    float | None, Option(help="The least score of the same. Default: a calibrated one.")
]


def dedupe(
    file: Annotated[Path, Argument(help="One text on each line, or a table.")],
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Drop only the rows that this file has too.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The columns that must all match.")
    ] = None,
    allow: Allow = None,
    threshold: Threshold = None,
    model: ModelFolder = None,
    parser: ParserName = None,
    encoding: Encoding = None,
    workers: Workers = None,
    out: Out = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write each drop, its match and their score.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page of the groups and near misses.")
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print the result as JSON, in place of the rows.")
    ] = False,
) -> None:
    """Drop each row that says the same as one that is kept. Kept rows are copied unchanged."""
    from rolevec.formats.text import writing_bytes
    from rolevec.formats.tidy import separator_for, write_table
    from rolevec.search.dedupe import deduplicate
    from rolevec.search.files import TextFile
    from rolevec.search.report import HEADER, MOST_NEAR_MISSES, drops, page

    out = None if str(out) == "-" else out
    json_out = out if as_json and out and out.suffix.lower() == ".json" else None
    _check_paths([file, against], {"--out": out, "--report": report, "--html": html})
    source = TextFile(file, columns, encoding)
    matches = TextFile(against, columns, encoding) if against else source
    width = max(len(source.columns), len(matches.columns), 1)
    result = deduplicate(
        source.by_number(width),
        against=matches.by_number(width) if against else None,
        columns=list(source.by_number(width)),
        allow=allow,
        threshold=threshold,
        near_misses=MOST_NEAR_MISSES if html else 0,
        model=open_model(model, parser),
        workers=workers,
    )
    if report:
        with destination(report) as stream:
            rows = drops(result, source, matches)
            write_table(stream, HEADER, rows, separator=separator_for(report))
    if html:
        with destination(html) as stream:
            stream.write(page(result, source, matches))
    if as_json:
        with destination(json_out) as stream:
            print(to_json(result.to_dict()), file=stream)
    if out and not json_out:
        with writing_bytes(out) as copy:
            copy.write(source.table.copy(result.kept))
    elif not as_json and "-" not in (str(report), str(html)):
        sys.stdout.buffer.write(source.table.copy(result.kept))
        sys.stdout.flush()
    by = f", by {' and '.join(source.names)}" * (source.table.width > 1)
    hint = " --report FILE lists them." * bool(result.duplicates and not (report or as_json))
    note(f"Kept {len(result.kept):,} and dropped {len(result.duplicates):,}{by}.{hint}")


def _check_paths(inputs: list[Path | None], outputs: dict[str, Path | None]) -> None:
    """Before the work, not after it."""
    written = {option: path for option, path in outputs.items() if path and str(path) != "-"}
    for option, path in written.items():
        if any(given and _same_file(path, given) for given in inputs):
            raise InputError(f"{option} would replace an input. Choose another name.", path)
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"{option} needs the name of a file, in a folder that exists.", path)
    for (first, a), (second, b) in combinations(written.items(), 2):
        if _same_file(a, b):
            raise InputError(f"{first} and {second} name one file. Give each its own.", a)


def _same_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()
