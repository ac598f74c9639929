"""Recognise and read the files that `evaluate` takes."""

import os
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath, check_choice
from rolevec.evaluation import parsed, published
from rolevec.evaluation.sets import AnySet, Foiled, Pair, Rated, Scored
from rolevec.formats.cells import is_numeric, name_parts, number
from rolevec.formats.columns import rating_column, text_columns
from rolevec.formats.pairs import pairs_in
from rolevec.formats.parsed import PARSED
from rolevec.formats.tables import ColumnChoice, Table, read_table
from rolevec.formats.text import suffix_of

LAYOUTS = ("rated", "foils", "scored", "anvan", "sts")
SUMMARIES = (["total"], ["sum"], ["mean"], ["average"])
IS_PARAPHRASE = {"paraphrase": True, "p": True, "foil": False, "s": False, "d": False, "sd": False}


def read_set(
    path: StrPath,
    *,
    layout: str | None = None,
    columns: ColumnChoice = None,
    encoding: str | None = None,
    ratings: StrPath | ArrayLike | None = None,
) -> AnySet:
    if layout is not None:
        check_choice("layout", layout, LAYOUTS)
    if ratings is not None and suffix_of(path) not in PARSED:
        raise InputError("--ratings is for CoNLL-U and CCG. A table holds its own ratings.", path)
    if layout == "sts" or (layout is None and published.is_sts(path)):
        return published.read_sts(path, encoding)
    table = read_table(path, columns=columns, encoding=encoding)
    if not table.rows:
        raise InputError("The table has no rows of data. Check that it is the right file.", path)
    if table.layout == "parsed":
        return _parsed(table, ratings, encoding)
    last = table.rows[-1]
    if [cell.strip().lower() for cell in last.cells if number(cell) is None] in SUMMARIES:
        raise InputError("This row sums up the others. Remove it.", table.path, last.line)
    match layout or _recognise(table):
        case "anvan":
            return published.anvan_in(table)
        case "foils":
            return _foils(table)
        case "scored":
            return _scored(table)
    return _rated(table)


def read_numbers(source: StrPath | ArrayLike, name: str, encoding: str | None) -> Array:
    """Scores or ratings: given as numbers, one on each line, or a table's last column `name`."""
    if not isinstance(source, str | os.PathLike):
        return np.ravel(np.asarray(source, dtype=float))
    table = read_table(source, encoding=encoding)
    places = _named(table, name) or [
        place for place in range(table.width) if is_numeric(table.texts(place))
    ]
    if not places or (len(places) > 1 and not _named(table, name)):
        raise InputError(
            f"Found no single column of {name}s. Put one number on each line, with a decimal "
            f"point, or name the column {name!r}.",
            source,
        )
    return np.array(table.numbers(places[-1]))


def _parsed(table: Table, ratings: StrPath | ArrayLike | None, encoding: str | None) -> Rated:
    pairs = parsed.parsed_pairs(table)
    if ratings is None:
        gold = parsed.commented_ratings(table)
    else:
        gold = read_numbers(ratings, "rating", encoding)
    if len(gold) != len(pairs):
        message = f"It has {len(pairs):,} pairs, but there are {len(gold):,} ratings."
        raise InputError(f"{message} Give one for each pair, in order, or NA.", table.path)
    return replace(Rated.from_gold(table.path, pairs, gold), metrics=_usual_metrics(gold))


def _recognise(table: Table) -> str:
    has_foils = set(_named(table, "foil")) & set(table.chosen or range(table.width))
    if has_foils or _label_column(table) is not None:
        return "foils"
    places = table.chosen or range(table.width)
    if all(is_numeric(table.texts(place), truth=True) for place in places):
        return "scored"
    if table.chosen:
        return "rated"
    if set(published.ANVAN) <= {name.lower() for name in table.names}:
        return "anvan"
    return "scored" if _named(table, "gold") and _named(table, "score") else "rated"


def _rated(table: Table) -> Rated:
    pairs = pairs_in(table)
    place = rating_column(table, text_columns(table, 2))
    if place is None:
        raise InputError(
            "Found no column of ratings. Name it after the two texts, as in --columns 1,2,3.",
            table.path,
        )
    ratings, counts = table.numbers(place), Counter(pairs)
    # A few repeats are an accident. If most pairs repeat, each row is one annotator's.
    if 2 * sum(count > 1 for count in counts.values()) > len(counts):
        data = Rated.from_ratings(table.path, pairs, ratings, lambda pair: pair)
    else:
        data = Rated.from_gold(table.path, pairs, ratings)
    return replace(data, metrics=_usual_metrics(data.ratings))


def _scored(table: Table) -> Scored:
    places = table.chosen or (*_named(table, "gold")[:1], *_named(table, "score"))
    if len(places) < 2 or not (table.chosen or _named(table, "gold")):
        raise InputError(
            "Name the gold column and then each column of scores, as in --columns 3,4.", table.path
        )
    gold = np.array(table.numbers(places[0]))
    scores = {table.names[place]: np.array(table.numbers(place)) for place in places[1:]}
    return Scored(table.path, gold, scores, _usual_metrics(gold))


def _usual_metrics(gold: Array) -> list[str]:
    return ["auc"] if set(gold[~np.isnan(gold)]) == {0, 1} else ["spearman", "pearson"]


def _foils(table: Table) -> Foiled:
    if table.chosen and len(table.chosen) != 3:
        raise InputError(
            "--columns takes target,paraphrase,foil or target,sentence,label.", table.path
        )
    label = _label_column(table)
    items = _wide(table) if label is None else _long(table, label)
    sides = np.array([side for _, side in items], dtype=bool)
    if sides.all() or not sides.any():
        lacking = "foil" if sides.all() else "paraphrase"
        raise InputError(f"Found no {lacking}. Give each target at least one.", table.path)
    return Foiled(table.path, [pair for pair, _ in items], sides)


def _wide(table: Table) -> list[tuple[Pair, bool]]:
    """A target, its paraphrases and its foils on one row. Cells may be empty."""
    groups = [_named(table, name) for name in ("target", "paraphrase", "foil")]
    if table.chosen or (not all(groups) and not table.header):
        groups = [[place] for place in text_columns(table, 3)]
    if not all(groups):
        raise InputError(
            "Name the columns target, paraphrase and foil, or give --columns in that order.",
            table.path,
        )
    (target, *_), paraphrases, foils = groups
    others = [(table.texts(place), place in paraphrases) for place in paraphrases + foils]
    return [
        ((text, texts[row]), side)
        for row, text in enumerate(_targets(table, target))
        for texts, side in others
        if texts[row]
    ]


def _long(table: Table, label: int) -> list[tuple[Pair, bool]]:
    """A target, one sentence and its label on each row."""
    target, other = text_columns(table, 2)
    if not table.chosen and other in _named(table, "target"):
        target, other = other, target
    sides = []
    for row, text in zip(table.rows, table.texts(label), strict=True):
        if text.lower() not in IS_PARAPHRASE:
            message = f"The label {text[:40]!r} is unknown. Write paraphrase or foil."
            raise InputError(message, table.path, row.line)
        sides.append(IS_PARAPHRASE[text.lower()])
    pairs = zip(_targets(table, target), table.texts(other), strict=True)
    return list(zip(pairs, sides, strict=True))


def _targets(table: Table, place: int) -> list[str]:
    targets = table.texts(place)
    if "" in targets:
        line = table.rows[targets.index("")].line
        raise InputError("The target is empty. Repeat it on each of its rows.", table.path, line)
    return targets


def _label_column(table: Table) -> int | None:
    for place in table.chosen[2:] if table.chosen else range(table.width):
        labels = [text.lower() for text in table.texts(place)]
        if 2 * sum(label in IS_PARAPHRASE for label in labels) > len(labels):
            return place
    return None


def _named(table: Table, name: str) -> list[int]:
    """The columns called `name`, with or without a number or a plural: foil, Foils, foil_2."""
    stems = ([part for part in name_parts(given) if not part.isdecimal()] for given in table.names)
    return [place for place, stem in enumerate(stems) if stem in ([name], [f"{name}s"])]
