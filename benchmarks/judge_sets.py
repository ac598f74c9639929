"""The sets of pairs that the judge is measured on, each with its target."""

import csv
import json
import lzma
from pathlib import Path
from typing import NamedTuple

from benchmarks.datasets import DATA, Datasets

Pair = tuple[str, str]


class Labelled(NamedTuple):
    """At least `least` % of `same` should be accepted, and at most `most` % of `different`."""

    name: str
    same: list[Pair]
    different: list[Pair]
    least: int | None
    most: int


def rows(path: Path) -> list[dict[str, str]]:
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in lines]
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _parted(path: Path, column: str = "label", same: object = "1") -> tuple[list[Pair], list[Pair]]:
    parts: tuple[list[Pair], list[Pair]] = [], []
    for row in rows(path):
        parts[row.get(column) != same].append((row["a"], row["b"]))
    return parts


def labelled_sets(shared: Path) -> list[Labelled]:
    data, pairs = Datasets(shared), shared / "pairs"
    paws, stsb = (
        list(zip(x.pairs, x.gold, strict=True)) for x in (data.paws_dev(), data.stsb("test"))
    )
    wording = shared / "inputs" / "wording" / "pairs.jsonl"
    roles = rows(DATA / "roles-test.tsv")
    return [
        Labelled("QQP", *_parted(pairs / "qqp" / "dev.tsv.xz"), 40, 4),
        Labelled(
            "PAWS-Wiki dev",
            [pair for pair, same in paws if same],
            [pair for pair, same in paws if not same],
            75,
            12,
        ),
        Labelled(
            "STS-B test, 4.5 or more against under 3",
            [pair for pair, rating in stsb if rating >= 4.5],
            [pair for pair, rating in stsb if rating < 3],
            60,
            1,
        ),
        Labelled(
            "`roles-test`, paraphrases against foils",
            [(row["target"], row["paraphrase"]) for row in roles],
            [(row["target"], row["foil"]) for row in roles],
            88,
            1,
        ),
        Labelled("One word changed", *_parted(DATA / "one-word-changes.tsv"), None, 5),
        Labelled("One word changed, fresh", *_parted(DATA / "one-word-changes-fresh.tsv"), None, 5),
        Labelled("CondaQA sentences", *_parted(pairs / "condaqa_sentence" / "dev.tsv.xz"), 75, 10),
        Labelled("SummEdits", *_parted(pairs / "summedits" / "dev.tsv.xz"), 85, 15),
        Labelled("Known faults of wording", *_parted(wording, "same", True), 85, 3),
        Labelled("Wording, fresh", *_parted(DATA / "wording-fresh.jsonl", "same", True), 85, 3),
    ]
