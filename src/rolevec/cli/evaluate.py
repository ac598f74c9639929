"""`rolevec evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.guards import check_writable
from rolevec.cli.options import Columns, Encoding, Fast, Json, ModelFolder, Out, ParserName
from rolevec.cli.output import destination, to_json
from rolevec.errors import InputError


def evaluate(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...",
            help="Rated pairs, as a table or parsed; targets, paraphrases and foils; "
            "or gold values beside scores.",
        ),
    ],
    compositions: Annotated[
        list[str] | None,
        Option(
            "--composition",
            metavar="NAME,...",
            help="Compositions or module:object. The others are compared with the first. "
            "Default: all of the model's.",
        ),
    ] = None,
    scores: Annotated[
        list[Path] | None,
        Option("--scores", metavar="FILE", help="Another tool's score for each pair. Repeatable."),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        Option(
            "--metric", metavar="NAME,...", help="spearman, pearson or auc. Default: the set's."
        ),
    ] = None,
    ratings: Annotated[
        Path | None,
        Option("--ratings", metavar="FILE", help="For CoNLL-U or CCG, a rating for each pair."),
    ] = None,
    train: Annotated[
        Path | None,
        Option("--train", metavar="FILE", help="Fit PLF's regression on these rated pairs."),
    ] = None,
    layout: Annotated[
        str | None,
        Option(
            "--layout",
            metavar="NAME",
            help="rated, foils, scored, anvan or sts. Default: recognised.",
        ),
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
    folder: ModelFolder = None,
    parser: ParserName = None,
    fast: Fast = False,
    resamples: Annotated[int, Option("--resamples", help="Bootstrap resamples.")] = 1000,
    seed: Annotated[int, Option("--seed", help="The bootstrap's seed.")] = 0,
    csv: Annotated[bool, Option("--csv", help="Write CSV.")] = False,
    json: Json = False,
    plot: Annotated[
        Path | None, Option("--plot", metavar="FILE", help="Also draw a .png, .svg or .pdf.")
    ] = None,
    out: Out = None,
) -> None:
    """Measure compositions against ratings or foils, with intervals and paired tests."""
    import rolevec
    from rolevec.evaluation import report
    from rolevec.formats.results import write_rows
    from rolevec.formats.targets import table_format

    if csv and json:
        raise InputError("Give --csv or --json, not both.")
    if plot:
        report.check_plot(plot)
    named_format = None if json else table_format(out, False)
    check_writable(out)
    chosen = folder or parser or fast  # Otherwise a model is loaded only if a set needs one.
    figures = rolevec.evaluate(
        files,
        model=rolevec.load(folder, parser=parser, fast=fast) if chosen else None,
        compositions=_split(compositions),
        scores=_by_name(scores or []),
        metrics=_split(metrics),
        ratings=ratings,
        train=train,
        layout=layout,
        columns=columns,
        encoding=encoding,
        resamples=resamples,
        seed=seed,
    )
    rows = [asdict(figure) for figure in figures]
    as_json = json or named_format == "json"
    if not as_json and (csv or named_format):
        write_rows(out, list(rows[0]), (list(row.values()) for row in rows))
    else:
        with destination(out) as file:
            file.write(f"{to_json(rows)}\n" if as_json else report.as_text(figures))
    if plot:
        report.plot(figures, plot)


def _split(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or [] for name in value.split(",")]


def _by_name(paths: list[Path]) -> dict[str, Path]:
    short = {path.name: path for path in paths}
    return short if len(short) == len(paths) else {str(path): path for path in paths}
