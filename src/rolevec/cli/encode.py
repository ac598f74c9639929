"""`rolevec encode`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import Changes, open_model
from rolevec.cli.options import (
    Columns,
    CompositionName,
    Encoding,
    Json,
    ModelFolder,
    ParserName,
    Scheduler,
    Structure,
    Workers,
)
from rolevec.cli.output import destination, progress, to_json
from rolevec.errors import InputError


def encode(
    file: Annotated[Path, Argument(help="One text on each line, a table, or parsed sentences.")],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    parser: ParserName = None,
    changes: Changes = None,
    columns: Columns = None,
    encoding: Encoding = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here. A .npy file gets a NumPy array.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write one vector for each text, in order. A text without one gets zeros."""
    from rolevec.formats.npy import write_rows
    from rolevec.formats.sentences import read_texts

    if out and out.exists() and file.exists() and out.samefile(file):
        raise InputError("The vectors would replace their texts. Choose another --out.", out)
    batches = open_model(model, parser, changes=changes).encode_batches(
        progress(read_texts(file, columns, encoding), "Encoding"),
        composition=composition,
        structure=structure,
        workers=workers,
        scheduler=scheduler,
    )
    if out and out.suffix.lower() == ".npy":
        write_rows(out, batches)
        return
    with destination(out) as stream:
        for batch in batches:
            for row in batch.astype(float).round(7).tolist():
                print(
                    to_json({"vector": row}) if as_json else "\t".join(map(str, row)), file=stream
                )
