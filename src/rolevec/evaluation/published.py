"""The sets of PLF's Table 5, in the layouts in which they were published."""

import math
from dataclasses import replace
from pathlib import Path

from rolevec.errors import InputError, StrPath
from rolevec.evaluation.sets import Pair, Rated, fixed
from rolevec.formats.cells import number
from rolevec.formats.tables import Table
from rolevec.formats.text import read_lines
from rolevec.syntax.parse import Parse

ANVAN = ("adj_subj", "subj", "landmark", "verb", "adj_obj", "obj", "annotator_score")


def anvan_in(table: Table) -> Rated:
    """One row for each rating of `adj_subj subj X adj_obj obj`, with X the landmark or the verb."""
    names = [name.lower() for name in table.names]
    if set(ANVAN) <= set(names):
        *words, rating = map(names.index, ANVAN)
    elif table.width == 2 + len(ANVAN):
        *words, rating = range(2, table.width)
    else:
        raise InputError(f"An anvan file needs the columns {', '.join(ANVAN)}.", table.path)
    items = list(zip(*map(table.texts, words), strict=True))
    for row, item in zip(table.rows, items, strict=True):
        if not all(item):
            raise InputError("A word is missing. Add it, or remove the row.", table.path, row.line)
    data = Rated.from_ratings(table.path, items, table.numbers(rating), _sentences)
    verbs = [(_verb(item[2]), _verb(item[3])) for item in dict.fromkeys(items)]
    return replace(data, metrics=["spearman"], verbs=verbs)


def _sentences(item: tuple[str, ...]) -> Pair:
    return _sentence(*item[:3], *item[4:]), _sentence(*item[:2], *item[3:])


def _sentence(*lemmas: str) -> Parse:
    verb, *particles = _split(lemmas[2])
    patient = 5 + len(particles)
    shape = [("ADJ", 2, "amod"), ("NOUN", 3, "nsubj"), ("VERB", 0, "root")]
    shape += [("ADP", 3, "compound:prt")] * len(particles)
    shape += [("ADJ", patient, "amod"), ("NOUN", 3, "obj")]
    return fixed([*lemmas[:2], verb, *particles, *lemmas[3:]], shape)


def _verb(lemma: str) -> Parse:
    return fixed(_split(lemma)[:1], [("VERB", 0, "root")])


def _split(verb: str) -> list[str]:
    """The layout has one column for the verb, so it joins a particle on with a hyphen."""
    return verb.replace("-", " ").split() or [verb]


def is_sts(path: StrPath) -> bool:
    name = Path(path).name
    return name.upper().startswith("STS") and ".input." in name


def read_sts(path: StrPath, encoding: str | None = None) -> Rated:
    """`STS.input.NAME.txt` holds the pairs, and the same lines of `STS.gs.NAME.txt` the ratings."""
    file = Path(path)
    pairs = {
        line: _sts_pair(text, path, line)
        for line, text in read_lines(path, encoding)
        if text.strip()
    }
    gold_file = file.with_name(file.name.replace("input", "gs", 1))
    if gold_file == file or not gold_file.is_file():
        raise InputError(
            "Its ratings were not found. Keep them beside it, in a file with 'gs' for 'input' in "
            "its name, as in STS.input.OnWN.txt and STS.gs.OnWN.txt.",
            path,
        )
    gold = {
        line: rating_in(text, gold_file, line) for line, text in read_lines(gold_file, encoding)
    }
    rated = {line for line, rating in gold.items() if not math.isnan(rating)}
    if len(rated) == len(pairs):  # No pair is unrated, so blank lines mean nothing.
        gold = dict(zip(pairs, (gold[line] for line in sorted(rated)), strict=True))
    elif unmatched := (pairs.keys() - gold.keys()) | (rated - pairs.keys()):
        message = f"Only one of this file and {gold_file.name} has this line. Make them match."
        raise InputError(message, path, min(unmatched))
    data = Rated.from_gold(str(path), list(pairs.values()), (gold[line] for line in pairs))
    return replace(data, metrics=["pearson"], regression=True)


def sts_training(path: StrPath) -> Path | None:
    """SemEval 2012 keeps `train` beside `test-gold`, with files of the same names."""
    file = Path(path).absolute()
    training = file.parent.parent / "train" / file.name
    return training if is_sts(file) and training != file and training.is_file() else None


def _sts_pair(text: str, path: StrPath, line: int) -> Pair:
    cells = text.split("\t")
    if len(cells) < 2:
        raise InputError("Found one text, but a pair needs two, with a tab between.", path, line)
    return cells[0].strip(), cells[1].strip()


def rating_in(text: str, path: StrPath, line: int) -> float:
    rating = number(text)
    if rating is None:
        raise InputError(
            f"{text[:40]!r} is not a number. Correct it, or leave it blank.", path, line
        )
    return rating
