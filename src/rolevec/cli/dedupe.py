"""`rolevec dedupe`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from rolevec.cli.guards import check_writable
from rolevec.cli.models import open_model
from rolevec.cli.options import Encoding, Fast, ModelFolder, Out, ParserName, Scheduler, Workers
from rolevec.cli.output import destination, note, to_json
from rolevec.errors import InputError

if TYPE_CHECKING:
    from rolevec.formats.texts import TextFile
    from rolevec.search.dedupe import Deduplicated

Same = Annotated[
    str,
    Option(
        metavar="RULE",
        help="wording forgives only form, such as the passive. meaning asks the judge.",
    ),
]
Allow = Annotated[
    str | None,
    Option(metavar="KINDS", help="Differences to let through, as in substitution,addition."),
]
Threshold = Annotated[
    float | None,
    Option(
        help="The least score of the same, or by meaning probability. Default: a calibrated one."
    ),
]


def dedupe(
    file: Annotated[Path, Argument(help="One text on each line, or a table.")],
    same: Same = "wording",
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Drop only the rows that this file has too.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The columns that must all match.")
    ] = None,
    allow: Allow = None,
    threshold: Threshold = None,
    vectors: Annotated[
        Path | None,
        Option(
            metavar="FILE.npy", help="Your embedding of each row, to find the judge's candidates."
        ),
    ] = None,
    against_vectors: Annotated[
        Path | None, Option(metavar="FILE.npy", help="The same for the rows of --against.")
    ] = None,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    encoding: Encoding = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write each drop, its match and their score.")
    ] = None,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a page to review the merges and near misses."),
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print the result as JSON, in place of the rows.")
    ] = False,
) -> None:
    """Drop each row that says the same as one that is kept. Kept rows are copied unchanged."""
    from rolevec.formats.results import copy_format, copy_rows, write_rows
    from rolevec.formats.targets import table_format
    from rolevec.formats.texts import TextFile
    from rolevec.search.dedupe import deduplicate
    from rolevec.search.report import MOST_NEAR_MISSES, drops, header, page

    out = None if str(out) == "-" else out
    json_out = out if as_json and out and out.suffix.lower() == ".json" else None
    source = TextFile(file, columns, encoding, certain=True)
    matches = TextFile(against, columns, encoding, certain=True) if against else source
    # A name that cannot be written is refused before the work, not after it.
    check_writable(out, report, html)
    table_format(report, as_json=False)
    if not json_out:
        copy_format(source.table, out)

    width = max(len(source.columns), len(matches.columns), 1)
    result = deduplicate(
        source.by_number(width),
        same=same.strip().lower(),
        against=matches.by_number(width) if against else None,
        columns=list(source.by_number(width)),
        within=None if against else source.keys(),
        allow=allow,
        threshold=threshold,
        vectors=_read_vectors(vectors, source),
        against_vectors=_read_vectors(against_vectors, matches),
        near_misses=MOST_NEAR_MISSES if html else 0,
        model=open_model(model, parser, fast=fast),
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    if report:
        write_rows(report, header(result), drops(result, source, matches))
    if html:
        with destination(html) as stream:
            stream.write(page(result, source, matches))
    if as_json:
        with destination(json_out) as stream:
            print(to_json(result.to_dict()), file=stream)
    is_printed = not as_json and "-" not in (str(report), str(html))
    if (out and not json_out) or is_printed:
        copy_rows(source.table, result.kept, out)
    note(_closing_line(result, source, has_keys=not against, is_listed=bool(report or as_json)))


def _read_vectors(path: Path | None, texts: "TextFile") -> Any:
    import numpy as np

    from rolevec.search.given import as_vectors

    if path is None:
        return None
    try:
        matrix = np.lib.format.open_memmap(path, "r")
    except (OSError, ValueError) as error:
        message = f"It cannot be read as an array of numbers. Save it with numpy.save. ({error})"
        raise InputError(message, path) from error
    try:
        return as_vectors(matrix, len(texts.table.rows))
    except InputError as error:
        raise InputError(error.message, path) from error


def _closing_line(
    result: "Deduplicated", source: "TextFile", *, has_keys: bool, is_listed: bool
) -> str:
    if not (result.kept or result.duplicates):
        return f"{source.table.path} has no texts, so nothing was kept or dropped."
    keys = [source.table.names[place] for place in source.key_places if has_keys]
    by = f", by {' and '.join([*source.names, *keys])}" if source.table.width > 1 else ""
    sentences = [f"Kept {len(result.kept):,} and dropped {len(result.duplicates):,}{by}."]
    if keys:
        sentences.append(f"--columns {source.names[0]} compares the text alone.")
    if result.duplicates and not is_listed:
        sentences.append("--report FILE lists the drops.")
    if result.same == "wording":
        sentences.append("--same meaning finds paraphrases too.")
    return " ".join(sentences)
