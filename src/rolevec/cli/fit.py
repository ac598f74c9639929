"""`rolevec fit`"""

import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.options import Columns, Encoding, Json
from rolevec.cli.sweeps import (
    ObservedSpaces,
    SecondSpaces,
    Several,
    Spaces,
    matched,
    read_spaces,
    targets,
    values,
    write_records,
)
from rolevec.errors import InputError, RolevecWarning


def fit(
    file: Annotated[
        Path,
        Argument(help="Rows of 'functor argument phrase', or of 'subject verb object phrase'."),
    ],
    space: Spaces,
    observed: ObservedSpaces,
    composition: Annotated[
        list[str],
        Option(
            metavar="NAME",
            help="weighted-additive, dilation, full-additive, lexical-function or plf; "
            "for comparison, additive or multiplicative.",
        ),
    ],
    second_space: SecondSpaces = None,
    second_step: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Rows of 'verb object verb_object', if FILE has 'verb_object subject phrase'.",
        ),
    ] = None,
    objects: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="For plf, rows of 'verb object phrase', if FILE has 'verb subject phrase'.",
        ),
    ] = None,
    penalties: Annotated[
        Several,
        Option(
            metavar="X,Y",
            help="Ridge penalties for cross-validation to choose from; 0 alone is least squares. "
            "Repeat the option to sweep. Default: 0.001 to 30000.",
        ),
    ] = None,
    intercept: Annotated[Several, Option(metavar="yes|no", help="Default: yes.")] = None,
    min_examples: Annotated[
        Several, Option(metavar="N", help="The fewest phrases for a functor. Default: 1.")
    ] = None,
    folds: Annotated[
        int | None, Option(min=2, help="Measure by k-fold cross-validation.", metavar="K")
    ] = None,
    test: Annotated[Path | None, Option(metavar="FILE", help="Measure on these phrases.")] = None,
    seed: Annotated[int, Option(min=0, help="For dealing the folds.")] = 0,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Save the model here. For a sweep, a folder.")
    ] = None,
    details: Annotated[
        Path | None, Option(metavar="FILE", help="Write each phrase's measures here.")
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Fit a composition to observed phrase vectors, and say how near it comes.

    Several values for an option fit every combination, with one row of the table for each.
    """
    from rolevec.experiments.folds import cross_validate
    from rolevec.experiments.phrase_model import PhraseModel
    from rolevec.experiments.phrases import as_phrases, join_steps
    from rolevec.experiments.sweeps import numbers_of, settings, summary
    from rolevec.formats.phrases import read_phrases

    if folds and test:
        raise InputError("Give --folds or --test, not both.")
    sweep = settings(
        values(composition, str),
        [tuple(values([grid], float)) for grid in penalties or []],
        values(intercept, lambda text: bool(("no", "yes").index(text)), [True]),
        values(min_examples, int, [1]),
    )
    phrases = as_phrases(read_phrases(file, columns=columns, encoding=encoding))
    held = as_phrases(read_phrases(test, columns=columns, encoding=encoding)) if test else None
    if second_step:
        phrases = join_steps(phrases, as_phrases(read_phrases(second_step, encoding=encoding)))
    more = read_phrases(objects, columns=columns, encoding=encoding) if objects else None
    files = matched(space, observed, second_space)
    names = [f"{i}.{s.composition}.safetensors" for i, s in enumerate(sweep * len(files), 1)]
    paths = iter(targets(out, names) if out else [])
    split = f"{folds}-fold" if folds else "test" if test else "training"

    rows, measures = [], []
    for group in files:
        words, wholes, second = read_spaces(group, encoding)
        for setting in sweep:
            data = setting.composition, phrases, words, wholes
            options = {**setting.options, "second_space": second, "objects": more}
            model = PhraseModel.fit(*data, **options)
            if path := next(paths, None):
                model.save(path)
            if folds:
                # The fit above has given these warnings already.
                with warnings.catch_warnings(action="ignore", category=RolevecWarning):
                    records = cross_validate(*data, folds=folds, seed=seed, **options)
            else:
                records = model.measure(held or phrases, words, wholes, second_space=second)
            about = {"space": str(group[0]), **setting.record}
            results = {**numbers_of(model), "measured_on": split, **summary(records)}
            rows.append({**about, **results, "file": path and str(path)})
            measures += [about | record for record in records]
    if details:
        write_records(measures, details, as_json)
    write_records(rows, None, as_json)
