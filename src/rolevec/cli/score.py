"""`rolevec score`"""

from operator import attrgetter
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
    Out,
    ParserName,
    Structure,
    Workers,
)
from rolevec.cli.score_words import score_words
from rolevec.cli.sweeps import Measures, Spaces
from rolevec.errors import InputError
from rolevec.progress import progress

ADDED = {"score": float, "unknown_words": list, "backed_off": list, "reason": str}


def score(
    file: Annotated[
        Path, Argument(help="A table of pairs, or parsed sentences to take two at a time.")
    ],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    fast: Fast = False,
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
    from rolevec.formats.results import write_results
    from rolevec.formats.tables import read_table
    from rolevec.formats.texts import PairFile

    if space or among or measure:
        if composition or structure is not None or model or fast or parser or changes:
            raise InputError("--space, --among and --measure use no model. Leave out its options.")
        words = read_table(file, columns=columns, encoding=encoding)
        score_words(words, space, among, measure, encoding=encoding, out=out, as_json=as_json)
        return
    pairs = PairFile(file, columns, encoding)
    opened = open_model(model, parser, changes=changes, fast=fast)
    found = opened.assess(pairs, composition=composition, structure=structure, workers=workers)
    results = map(attrgetter(*ADDED), progress(found, "Scoring", len(pairs)))
    write_results(pairs.table, ADDED, results, out, as_json=as_json)
