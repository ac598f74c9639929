"""Make the judge's network in data/judge. After an interruption, it carries on where it was.

    python -m recipes.judge SHARED WORK --wordnet /usr/share/wordnet

WordNet's folder is that of Debian's wordnet-base, or `dict` in Princeton's own release.
"""

import argparse
import random
import zlib
from pathlib import Path

import torch

from recipes.judge.calibrate import calibration
from recipes.judge.examples import Example, banned_keys, stage, taught
from recipes.judge.export import export
from recipes.judge.generated import generated, typed
from recipes.judge.natural import natural
from recipes.judge.student import Student
from recipes.judge.train import train
from recipes.sentences import key
from rolevec.judging.network import BUNDLED, Network

SEED = 0
ONE_HELD_OUT_IN = 60


def split(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Pairs to train on and pairs to calibrate on, as people type them."""
    rng = random.Random(SEED)
    training, held_out = [], []
    for example in examples:
        is_held = any(
            zlib.crc32(key(text).encode()) % ONE_HELD_OUT_IN == 0 for text in example[1:3]
        )
        (held_out if is_held else training).append(typed(example, rng))
    return training, held_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    shared, work = args.shared, args.work
    torch.set_num_threads(1)

    student = Student()
    export(student, work / "teacher")
    teacher, banned = Network(work / "teacher"), banned_keys(shared)
    found = stage(
        work / "natural.jsonl",
        lambda: taught([*natural(shared, banned, random.Random(SEED))], teacher),
    )
    made = stage(
        work / "generated.jsonl",
        lambda: taught(
            [*generated(shared, args.wordnet, found, banned, random.Random(SEED + 1))], teacher
        ),
    )
    training, held_out = split(found + made)
    print(f"{len(training):,} pairs to train on, and {len(held_out):,} held out.", flush=True)
    train(student, training, teacher, work / "checkpoint.pt", SEED)

    export(student, BUNDLED)
    export(student, BUNDLED, *calibration(held_out))


if __name__ == "__main__":
    main()
