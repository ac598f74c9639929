"""Make the judge's network in data/judge. After an interruption, it carries on where it was.

    python -m recipes.judge SHARED WORK --wordnet /usr/share/wordnet

WordNet's folder is that of Debian's wordnet-base, or `dict` in Princeton's own release.
"""

import argparse
import random
import zlib
from pathlib import Path

from recipes.judge.calibrate import calibration, print_threshold
from recipes.judge.examples import Example, banned_keys, stage, taught
from recipes.judge.export import export
from recipes.judge.generated import generated, typed
from recipes.judge.natural import natural
from recipes.judge.student import Student
from recipes.judge.train import train
from recipes.judge.written import NEARLY, blocks, written
from recipes.sentences import key
from rolevec.judging.network import BUNDLED, Network

SEED = 0
ONE_HELD_OUT_IN = 60  # Of texts. A pair is held out with either of its two.
ONE_BLOCK_HELD_OUT_IN = 20
FIRST_COURSE = {0: 0.0, 210: 1.0, 2750: 0.496, 4001: 0.0}  # The loss has all but levelled by then.
SECOND_COURSE = {0: 0.0, 120: 0.8, 3001: 0.0}
THIRD_COURSE = {0: 0.0, 50: 0.4, 801: 0.0}
REVISED = 16_000  # Pairs of the first course that a later one repeats, lest they be forgotten
CAUTIOUS = -1.1  # In the third course, an added or dropped detail leans towards a difference.


def is_held_out(text: str, one_in: int) -> bool:
    return zlib.crc32(key(text).encode()) % one_in == 0


def split(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Pairs to train on and pairs to calibrate on, as people type them."""
    rng = random.Random(SEED)
    training, held_out = [], []
    for example in examples:
        is_held = any(is_held_out(text, ONE_HELD_OUT_IN) for text in example[1:3])
        (held_out if is_held else training).append(typed(example, rng))
    return training, held_out


def split_written(banned: set[str], seed: int) -> tuple[list[Example], list[Example]]:
    """The same for the written pairs, by whole blocks."""
    rng = random.Random(seed)
    training, held_out = [], []
    for block in blocks():
        pairs = held_out if is_held_out(block.anchor, ONE_BLOCK_HELD_OUT_IN) else training
        pairs += [typed(example, rng) for example in written(block, banned, rng)]
    return training, held_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    shared, work = args.shared, args.work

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
    first, held_out = split(found + made)
    second, more_held_out = split_written(banned, SEED)
    second += random.Random(SEED).sample(first, REVISED)
    third, _ = split_written(banned, SEED + 1)
    third = [e._replace(evidence=CAUTIOUS) if e.evidence == NEARLY else e for e in third]
    third += random.Random(SEED + 1).sample(first, REVISED)
    train(student, first, FIRST_COURSE, teacher, work / "first.pt", SEED)
    train(student, second, SECOND_COURSE, teacher, work / "second.pt", SEED)
    train(student, third, THIRD_COURSE, teacher, work / "third.pt", SEED)

    export(student, BUNDLED)
    export(student, BUNDLED, *calibration(held_out + more_held_out))
    print_threshold(held_out)


if __name__ == "__main__":
    main()
