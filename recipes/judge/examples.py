"""Training pairs, and how the teacher's judgement and a pair's source make its target."""

import csv
import json
import lzma
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recipes.sentences import OUR_BENCHMARKS, held_out, key
from rolevec.judging.network import Network, row

SAME, DIFFERENT = math.inf, -math.inf
MEASURING = ("qqp", "banking77", "condaqa_sentence", "condaqa_passage", "summedits", "nan_nli")
HOPELESS = -5.0  # Log odds below which the other direction cannot matter


class Example(NamedTuple):
    """`evidence` is the log odds that the pair says the same, by its source alone.

    It is added to the teacher's log odds, unless it is SAME or DIFFERENT, which need no teacher.
    """

    source: str
    a: str
    b: str
    evidence: float
    teacher: float = 0.0
    culprits: str = ""  # The words of either text that an edit made the meaning turn on

    @property
    def target(self) -> float:
        """The probability to learn. The teacher is overconfident, so its log odds are tempered."""
        return 1 / (1 + math.exp(-(0.8 * self.teacher + self.evidence)))


def table(shared: Path, name: str, split: str = "*") -> list[dict[str, str]]:
    """The rows of a set in `pairs/`."""
    rows = []
    for path in sorted((shared / "pairs" / name).glob(f"{split}.tsv.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            rows += csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows


def banned_keys(shared: Path) -> set[str]:
    """The keys of the texts of every set that anything is measured on."""
    texts = [text for name in MEASURING for line in table(shared, name) for text in line.values()]
    for path in OUR_BENCHMARKS.glob("*.tsv"):
        texts += path.read_text(encoding="utf-8").replace("\n", "\t").split("\t")
    for path in [shared / "inputs" / "wording" / "pairs.jsonl", *OUR_BENCHMARKS.glob("*.jsonl")]:
        for line in path.read_text("utf-8").splitlines():
            texts += [json.loads(line)[side] for side in "ab"]
    return held_out(shared) | {key(text) for text in texts}


def taught(examples: list[Example], teacher: Network) -> list[Example]:
    """With the lesser of the teacher's log odds that each text entails the other."""
    asked = [n for n, example in enumerate(examples) if math.isfinite(example.evidence)]
    pairs = [sorted(map(teacher.pieces, examples[n][1:3]), key=len) for n in asked]
    logits = np.array([x.logit for x in teacher.read([row(short, long) for short, long in pairs])])
    hopeful = np.flatnonzero(logits > HOPELESS)
    backward = [x.logit for x in teacher.read([row(*reversed(pairs[n])) for n in hopeful])]
    logits[hopeful] = np.minimum(logits[hopeful], backward)
    answers = dict(zip(asked, logits.tolist(), strict=True))
    return [example._replace(teacher=answers.get(n, 0.0)) for n, example in enumerate(examples)]


def stage(path: Path, make: Callable[[], Iterable[Example]]) -> list[Example]:
    """The examples in a file, which is written first if an earlier run has not left it."""
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.write_text("".join(json.dumps(example) + "\n" for example in make()), "utf-8")
        partial.replace(path)
    return [Example(*json.loads(line)) for line in path.read_text("utf-8").splitlines()]
