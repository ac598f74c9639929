"""`rolevec calibrate`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.dedupe import Allow, Same
from rolevec.cli.models import open_model
from rolevec.cli.options import Columns, Encoding, Fast, Json, ModelFolder, Out, ParserName
from rolevec.cli.output import destination, to_json, wants_json
from rolevec.errors import InputError


def calibrate(
    pairs: Annotated[Path, Argument(help="Pairs of texts, labelled 1 for the same and else 0.")],
    precision: Annotated[float, Option(help="The share of merges that must be right.")] = 0.95,
    same_from: Annotated[
        float | None, Option(metavar="RATING", help="For ratings: the least that means the same.")
    ] = None,
    same: Same = "wording",
    allow: Allow = None,
    seed: Annotated[int, Option(min=0, help="Chooses the held-out third.")] = 0,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    columns: Columns = None,
    encoding: Encoding = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Choose a --threshold for a wanted precision, and measure it on held-out pairs."""
    import numpy as np

    from rolevec.formats.pairs import read_pairs
    from rolevec.search import calibration

    as_json = wants_json(out, as_json)
    read = read_pairs(pairs, columns=columns, encoding=encoding)
    if read.gold is None:
        raise InputError("Found no labels. Name their column third in --columns.", pairs)
    labels = np.array(read.gold)
    if same_from is not None:
        labels = np.where(np.isnan(labels), np.nan, labels >= same_from)
    opened = open_model(model, parser, fast=fast)
    try:
        found = calibration.calibrate(
            read.pairs,
            labels,
            precision=precision,
            same=same.strip().lower(),
            allow=allow,
            model=opened,
            seed=seed,
        )
    except InputError as error:
        raise InputError(error.message, error.path or pairs) from error
    lines = (
        f"threshold  {found.threshold:.3f}  chosen on {found.fitted:,} pairs",
        f"precision  {found.precision:.3f}  of {found.merged:,} merges",
        f"recall     {found.recall:.3f}  on {found.held_out:,} held-out pairs",
    )
    with destination(out) as stream:
        print(to_json(vars(found)) if as_json else "\n".join(lines), file=stream)
