"""`rolevec score`"""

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
    Out,
    ParserName,
    Structure,
    Workers,
)
from rolevec.cli.output import destination, progress, to_json
from rolevec.cli.score_words import score_words
from rolevec.cli.sweeps import Measures, Spaces
from rolevec.errors import InputError

ADDED = ("score", "unknown_words", "backed_off", "reason")


def score(
    file: Annotated[
        Path, Argument(help="A table of pairs, or parsed sentences to take two at a time.")
    ],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    parser: ParserName = None,
    changes: Changes = None,
    space: Spaces = None,
    among: Annotated[
        list[Path] | None, Option(metavar="FILE", help="With --space: the second word's space.")
    ] = None,
    measure: Measures = None,
    columns: Columns = None,
    encoding: Encoding = None,
    workers: Workers = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Score each pair in a table. The rows, their order and their columns are kept.

    With --space, the cells are words or labels to look up there, and no model is used.
    """
    from rolevec.formats.sentences import pair_rows
    from rolevec.formats.tables import read_table
    from rolevec.formats.tidy import separator_for, with_new_names, write_table

    if space or among or measure:
        if composition or structure is not None or model or parser or changes:
            raise InputError("--space, --among and --measure use no model. Leave out its options.")
        words = read_table(file, columns=columns, encoding=encoding)
        score_words(words, space, among, measure, encoding=encoding, out=out, as_json=as_json)
        return
    names, cells, pairs = pair_rows(file, columns, encoding)
    opened = open_model(model, parser, changes=changes)
    results = opened.assess(pairs, composition=composition, structure=structure, workers=workers)
    rows = zip(cells, progress(results, "Scoring", len(cells)), strict=True)
    header = with_new_names(names, ADDED)
    with destination(out) as stream:
        if as_json:
            for row, result in rows:
                values = [*row, *(getattr(result, name) for name in ADDED)]
                print(to_json(dict(zip(header, values, strict=True))), file=stream)
        else:
            table = (
                [
                    *row,
                    round(r.score, 6),
                    " ".join(r.unknown_words),
                    " ".join(r.backed_off),
                    r.reason or "",
                ]
                for row, r in rows
            )
            write_table(stream, header, table, separator=separator_for(out or file))
