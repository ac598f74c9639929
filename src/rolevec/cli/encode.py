"""`rolevec encode`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import Changes, open_model
from rolevec.cli.options import (
    Columns,
    CompositionName,
    Encoding,
    Fast,
    Json,
    ModelFolder,
    ParserName,
    Scheduler,
    Structure,
    Workers,
)
from rolevec.progress import progress


def encode(
    file: Annotated[Path, Argument(help="One text on each line, a table, or parsed sentences.")],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    changes: Changes = None,
    columns: Columns = None,
    encoding: Encoding = None,
    skip_blank: Annotated[
        bool, Option("--skip-blank", help="Give blank lines no vector, where they would get zeros.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write here, as .npy, .parquet, .csv, .tsv or .jsonl."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write one vector for each text, in order. A text without one gets zeros."""
    from rolevec.formats.matrices import write_matrix
    from rolevec.formats.texts import TextFile

    source = TextFile(file, columns, encoding, streamed=True)
    if not skip_blank:
        source.keep_blank_lines()
    batches = open_model(model, parser, changes=changes, fast=fast).encode_batches(
        progress(source.texts(), "Encoding", source.table.size),
        composition=composition,
        structure=structure,
        workers=workers,
        scheduler=scheduler,
    )
    write_matrix(source.table, batches, out, as_json=as_json)
