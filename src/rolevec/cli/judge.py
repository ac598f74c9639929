"""`rolevec judge`"""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import (
    Columns,
    Encoding,
    Fast,
    Json,
    ModelFolder,
    Out,
    ParserName,
    Scheduler,
    Workers,
)
from rolevec.cli.output import destination, note, to_json, wants_json
from rolevec.errors import InputError
from rolevec.progress import progress

if TYPE_CHECKING:
    from rolevec.formats.texts import PairFile
    from rolevec.judging.verdict import Verdict

ADDED = {"same": bool, "probability": float, "reason": str}


def judge(
    a: Annotated[str, Argument(metavar="A", help="A text, or on its own, a table of pairs.")],
    b: Annotated[str | None, Argument(metavar="B", help="The text to judge it against.")] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="P", help="The least probability that counts as the same, from 0 to 1."),
    ] = None,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    columns: Columns = None,
    encoding: Encoding = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Say whether two texts, or the pairs in a table, say the same, and why.

    The exit status is 0 if all do, 1 if any differ, and 2 for trouble.
    """
    from rolevec.formats.texts import PairFile

    if b is None:
        if a != "-" and not os.path.exists(a):  # noqa: PTH110 - Path's would raise for a long text.
            raise InputError(f"There is no file {a!r:.60}. Give a table of pairs, or two texts.")
        pairs = PairFile(a, columns, encoding)
        opened = open_model(model, parser, fast=fast)
        verdicts = opened.judge_all(
            pairs, threshold=threshold, workers=workers, scheduler=scheduler
        )
        raise Exit(1 if _write_table(pairs, verdicts, out, as_json) else 0)

    if columns or encoding:
        raise InputError("--columns and --encoding are for a table. Give one file, not two texts.")
    if os.path.isfile(a) and os.path.isfile(b):  # noqa: PTH113
        note("The two names are judged as texts. To compare the files, use `rolevec diff`.")
    as_json = wants_json(out, as_json)
    verdict = open_model(model, parser, fast=fast).judge(a, b, threshold=threshold)
    with destination(out) as file:
        print(to_json(verdict.to_dict()) if as_json else verdict, file=file)
    raise Exit(0 if verdict else 1)


def _write_table(
    pairs: "PairFile", verdicts: Iterator["Verdict"], out: Path | None, as_json: bool
) -> int:
    """Write each row with its verdict, and return how many differ."""
    from rolevec.formats.results import write_results

    counts: Counter[bool] = Counter()

    def cells() -> Iterator[tuple[Any, ...]]:
        for verdict in progress(verdicts, "Judging", len(pairs)):
            counts[verdict.same] += 1
            yield verdict.same, verdict.probability, verdict.reason

    write_results(pairs.table, ADDED, cells(), out, as_json=as_json)
    note(f"Same: {counts[True]:,}. Different: {counts[False]:,}.")
    return counts[False]
