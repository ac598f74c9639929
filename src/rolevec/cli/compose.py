"""`rolevec compose`"""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rolevec.cli.options import Columns, Encoding, Json
from rolevec.cli.sweeps import (
    ObservedSpaces,
    SecondSpaces,
    Several,
    Spaces,
    matched,
    note_coverage,
    read_spaces,
    stored_files,
    targets,
    values,
    write_records,
)
from rolevec.errors import InputError


def compose(
    file: Annotated[
        Path, Argument(help="Rows of 'first second label', or of 'subject verb object label'.")
    ],
    space: Spaces,
    composition: Annotated[
        Several,
        Option(metavar="NAME", help="additive, multiplicative, weighted-additive or dilation."),
    ] = None,
    alpha: Annotated[Several, Option(metavar="X", help="The first weight. Default: 0.5.")] = None,
    beta: Annotated[Several, Option(metavar="X", help="The second weight. Default: 0.5.")] = None,
    stretch: Annotated[
        Several, Option("--lambda", metavar="X", help="The dilation. Default: 2.")
    ] = None,
    fitted: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A model from `fit`, a folder of them, or DISSECT's .params."),
    ] = None,
    second_space: SecondSpaces = None,
    observed: ObservedSpaces = None,
    neighbours: Annotated[int, Option(min=1, help="How many make the density.")] = 10,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the vectors, as `space` does. For a sweep, a folder."),
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Compose listed phrases from a space's words, and print a table of measures for each.

    Several values for an option compose with every combination.
    """
    from rolevec.experiments.phrase_model import PhraseModel
    from rolevec.experiments.sweeps import numbers_of, unfitted
    from rolevec.formats.phrases import read_phrases
    from rolevec.formats.vectors import write_vectors

    numbers = {"alpha": alpha, "beta": beta, "lambda": stretch}
    given = unfitted(values(composition, str), {k: values(v, float) for k, v in numbers.items()})
    models: list[tuple[str | None, PhraseModel]] = [(None, model) for model in given]
    models += [(str(path), PhraseModel.load(path)) for path in stored_files(fitted)]
    if not models:
        raise InputError("Name a --composition, or a model from `rolevec fit` with --fitted.")
    phrases = read_phrases(file, columns=columns, encoding=encoding)
    files = matched(space, observed, second_space)
    names = [f"{i}.{m.composition}.safetensors" for i, (_, m) in enumerate(models * len(files), 1)]
    paths = iter(targets(out, names) if out else [])

    rows = []
    for group in files:
        words, wholes, second = read_spaces(group, encoding)
        for source, model in models:
            if path := next(paths, None):
                write_vectors(model.compose(phrases, words, second_space=second), path)
            about: dict[str, Any] = {
                "space": str(group[0]),
                "composition": model.composition,
                "fitted": source,
            }
            about |= numbers_of(model) | {"file": path and str(path)}
            records = model.measure(
                phrases, words, wholes, second_space=second, neighbours=neighbours
            )
            rows += [about | record if len(names) > 1 else record for record in records]
    write_records(rows, None, as_json)
    note_coverage(sum(not math.isnan(row["length"]) for row in rows), len(rows), "phrases")
