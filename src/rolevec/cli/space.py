"""`rolevec space`"""

from collections.abc import Iterator
from functools import reduce as fold
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rolevec.cli.options import Encoding, Json
from rolevec.cli.sweeps import Several, or_none, stem, stored_files, targets, values, write_records
from rolevec.errors import InputError

if TYPE_CHECKING:
    from rolevec.spaces.space import Space


def space(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Counts or vectors. Several are stacked.")
    ],
    out: Annotated[
        Path,
        Option(
            metavar="FILE",
            help="Its suffix sets the format: .safetensors (needed for a core), .sm, .dm, .bin or "
            ".txt, and then perhaps .gz. For a sweep, a folder.",
        ),
    ],
    weight: Annotated[Several, Option(metavar="NAME", help="ppmi, epmi, plmi or plog.")] = None,
    smoothing: Annotated[
        Several, Option(metavar="X", help="The exponent on column totals. Default: 1.")
    ] = None,
    select: Annotated[Several, Option(metavar="N", help="Keep the N largest columns.")] = None,
    select_by: Annotated[Several, Option(metavar="NAME", help="sum (default) or length.")] = None,
    reduce: Annotated[Several, Option(metavar="NAME", help="svd or nmf.")] = None,
    dim: Annotated[Several, Option(metavar="N", help="Dimensions to keep. Default: 300.")] = None,
    power: Annotated[
        Several, Option(metavar="X", help="The exponent on singular values. Default: 1.")
    ] = None,
    normalise: Annotated[
        Several,
        Option(metavar="NAME", help="row (to length 1), row-sum, all (to sum 1) or all-length."),
    ] = None,
    core: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Replay this space's operations. A folder is a sweep."),
    ] = None,
    beside: Annotated[bool, Option("--beside", help="Stack columns, not rows.")] = False,
    exact: Annotated[bool, Option("--exact/--randomised", help="Which SVD solver.")] = True,
    seed: Annotated[int, Option(min=0, max=2**32 - 1)] = 0,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Weight, select, reduce, normalise, stack or convert a space.

    The steps run in that order. Several values, as in --weight ppmi,plog,none, build every
    combination.
    """
    from rolevec.experiments.building import build, recipes
    from rolevec.formats.vectors import STORED, read_vectors, write_vectors

    if core and (weight or select or reduce or normalise):
        raise InputError("--core brings its own operations. Leave out the others.")
    for setting, step, fault in [
        (smoothing, weight, "--smoothing needs --weight"),
        (select_by, select, "--select-by needs --select"),
        (dim or power, reduce, "--dim and --power need --reduce"),
    ]:
        if setting and not step:
            raise InputError(f"{fault}. Add it.")
    sweep = recipes(
        weight=values(weight, or_none(str), [None]),
        smoothing=values(smoothing, float, [1.0]),
        select=values(select, or_none(int), [None]),
        select_by=values(select_by, str, ["sum"]),
        reduce=values(reduce, or_none(str), [None]),
        dim=values(dim, int, [300]),
        power=values(power, float, [1.0]),
        normalise=values(normalise, or_none(str), [None]),
    )
    cores = stored_files(core)
    inputs = [read_vectors(file, encoding=encoding) for file in files]
    if cores:
        names, rows = [stem(path) for path in cores], [{"core": str(path)} for path in cores]
        built = _peripheral(inputs, cores, beside)
    else:
        names, rows = [recipe.name for recipe in sweep], [recipe._asdict() for recipe in sweep]
        built = build(_stacked(inputs, beside), sweep, seed=seed, exact=exact)
    paths = targets(out, [f"{stem(files[0])}.{name}{STORED}" for name in names])
    records = []
    for path, row, result in zip(paths, rows, built, strict=True):
        write_vectors(result, path)
        records.append({"file": str(path), **row, "words": len(result), "columns": result.dim})
    write_records(records, None, as_json)


def _stacked(spaces: list["Space"], beside: bool) -> "Space":
    return fold(lambda first, second: first.stack(second, beside=beside), spaces)


def _peripheral(inputs: list["Space"], cores: list[Path], beside: bool) -> Iterator["Space"]:
    from rolevec.formats.vectors import STORED, is_stored, read_vectors

    for path in cores:
        if not is_stored(path):
            message = f"Only a {STORED} file keeps a core's operations. Build the core as one."
            raise InputError(message, path)
        core = read_vectors(path)
        yield _stacked(
            [core.project(new.words, new.vectors, new.columns) for new in inputs], beside
        )
