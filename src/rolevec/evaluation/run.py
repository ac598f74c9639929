"""`rolevec.evaluate`: files and systems in, one tidy table of figures out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath, check_choice
from rolevec.evaluation import measures
from rolevec.evaluation.bootstrap import Bootstrap
from rolevec.evaluation.cues import Parsed
from rolevec.evaluation.figures import Figure, figures
from rolevec.evaluation.layouts import read_set
from rolevec.evaluation.metrics import METRICS
from rolevec.evaluation.published import sts_training
from rolevec.evaluation.sets import AnySet, Foiled, Rated, Scored
from rolevec.evaluation.systems import Lineup
from rolevec.formats.tables import ColumnChoice
from rolevec.formats.tidy import with_new_names

if TYPE_CHECKING:
    from rolevec.model import Model

MAX_RESAMPLES = 1_000_000


def evaluate(
    files: StrPath | Iterable[StrPath],
    *,
    model: "Model | None" = None,
    compositions: Any = None,
    scores: Mapping[str, StrPath | ArrayLike] | None = None,
    metrics: str | Sequence[str] | None = None,
    ratings: StrPath | ArrayLike | None = None,
    train: StrPath | None = None,
    layout: str | None = None,
    columns: ColumnChoice = None,
    encoding: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> list[Figure]:
    """Measure compositions, and other tools' scores, on files of rated pairs or of foils.

    `compositions` is a name or an object, a list of them, or a dict that names them. By default
    it is all of the model's, or none if `scores` is given: a dict from a tool's name to its scores,
    or to a file of them. `metrics` are among spearman, pearson and auc. With `train`, a rated file,
    scores are also measured after PLF's regression on score, word overlap and length.
    A file of CoNLL-U or CCG holds a pair in each two sentences, and `ratings` has one for each.

    There is one row for each set, measure and system, and each system is compared with the first.
    `pandas.DataFrame` takes the result as it is.

    `layout` says what a file holds, where that is not recognised, and `columns` where it is:

    | Layout | It is recognised by | `columns` |
    | --- | --- | --- |
    | `rated` | Being any other table | text, text, rating |
    | `foils`, wide | Columns `target`, `paraphrase`, `foil`, `foil2`… | target, paraphrase, foil |
    | `foils`, long | Labels `paraphrase`, `foil`, or P, S, D, SD | target, sentence, label |
    | `scored` | Columns `gold` and `score`, or `columns` of numbers | gold, score, … |
    | `anvan` | Its header | |
    | `sts` | The name `STS.input.NAME.txt` | |

    A file of scores has a number or `NA` on each line, or is a table with a `score` column. It
    follows the set's order, with a score for each row or for each distinct pair. In a wide file of
    foils, a row's paraphrases come before its foils. The scores of training pairs come last.
    `ratings` is likewise a file of numbers, or a table with a `rating` column.

    By default, `metrics` are the set's own. For your file that is auc if the gold values are 0 and
    1, and otherwise both correlations. `resamples` is at most 1,000,000, and 0 gives no intervals.

    For example:

        for row in evaluate("rated.csv", compositions=["plf", "additive"], metrics="spearman"):
            print(row.system, row.value, row.low, row.high)
    """
    chosen = _listed(metrics)
    for metric in chosen:
        check_choice("metric", metric, METRICS)
    if not 0 <= resamples <= MAX_RESAMPLES or seed < 0:
        raise InputError(f"Give 0 to {MAX_RESAMPLES:,} resamples, and a seed of 0 or more.")
    read = partial(read_set, layout=layout, columns=columns, encoding=encoding)
    sources = _listed(files)
    if (scores or ratings is not None) and len(sources) > 1:
        given = "Scores" if scores else "Ratings"
        raise InputError(f"{given} belong to one set. Evaluate each set with its own.")
    sets = [_read(read, file, ratings, train) for file in sources]

    lineup = Lineup(model, _by_name(compositions), scores or {}, encoding)
    rows: list[Figure] = []
    for data in sets:
        counted = _counted(data)
        systems, parsed = lineup.run(data)
        bootstraps = {
            name: Bootstrap(measure, resamples=resamples, seed=seed)
            for name, measure in _measures(data, chosen, parsed).items()
        }
        rows += figures(data.name, bootstraps, systems, counted)
    return rows


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [] if value is None else [value]
    return list(value)


def _by_name(compositions: Any) -> dict[str, Any]:
    if isinstance(compositions, Mapping):
        return dict(compositions)
    listed = _listed(compositions)
    names = (c if isinstance(c, str) else getattr(c, "name", type(c).__name__) for c in listed)
    return dict(zip(with_new_names([], names), listed, strict=True))


def _read(
    read: Callable[..., AnySet],
    file: StrPath | AnySet,
    ratings: StrPath | ArrayLike | None,
    train: StrPath | None,
) -> AnySet:
    if isinstance(file, AnySet):
        return file
    data = read(file, ratings=ratings)
    train = train or sts_training(file)
    if train is None:
        return data
    training = read(train)
    if not (isinstance(data, Rated) and isinstance(training, Rated)):
        place = train if isinstance(data, Rated) else file
        raise InputError("The regression needs pairs with ratings. Leave out --train.", place)
    return replace(data, regression=True, training=training)


def _counted(data: AnySet) -> Array:
    if isinstance(data, Foiled):
        return np.arange(len(data.pairs))
    rated = np.flatnonzero(~np.isnan(data.gold))
    if not rated.size:
        raise InputError("No pair has a rating. Check that it is the right file.", data.name)
    return rated


def _measures(data: AnySet, chosen: Sequence[str], parsed: Parsed) -> dict[str, measures.Measure]:
    if isinstance(data, Foiled):
        return measures.for_foils(data)
    metrics = chosen or data.metrics
    if isinstance(data, Scored):
        return measures.for_gold(data.gold, metrics)
    fitted = measures.for_regression(data, metrics, parsed) if data.regression else {}
    return fitted | measures.for_ratings(data, metrics)
