"""The time and memory of deduplication. It rewrites those tables in docs/dedupe.md.

    python -m benchmarks.dedupe_scale SHARED [--size 300000]   # by wording, with the fast model
    python -m benchmarks.dedupe_scale SHARED --meaning         # by meaning, with the default one

Each part runs in a fresh process. It exits with status 1 if a target is missed.
"""

import argparse
import lzma
import random
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import rolevec
from benchmarks.pages import markdown, rewrite
from benchmarks.search import SHARES, fresh, machine, measured
from recipes.sentences import sample

PAGE = Path(__file__).parents[1] / "docs" / "dedupe.md"
LOOSE = "substitution,addition"
PLANTED = 100
MEANING_SIZE = 10_000

Targets = dict[str, bool]


class Cost(NamedTuple):
    rows: int
    duplicates: dict[int, int]
    seconds: float  # Of the processor, with one worker
    memory: float  # GB, with the model

    def cells(self, name: str) -> list[str]:
        counts = f"{self.rows:,}", f"{len(self.duplicates):,}"
        return [name, *counts, f"{self.seconds:.1f} s", f"{self.memory:.2f} GB"]


def dedupe(texts: list[str], fast: bool, options: dict[str, Any]) -> Cost:
    model = rolevec.load(fast=fast)
    rolevec.deduplicate(
        ["Dogs bark.", "Dogs yap."], model=model, **options
    )  # Loading is not timed.
    start = time.process_time()
    with measured() as cost:
        result = rolevec.deduplicate(texts, model=model, workers=1, **options)
    return Cost(len(texts), result.duplicates, time.process_time() - start, cost["memory"])


def orders(count: int) -> tuple[list[str], dict[int, int]]:
    """Texts that differ only in a number, and then some of them again in other capitals."""
    texts = [f"Please cancel my order {100_000 + i} and refund the payment." for i in range(count)]
    originals = random.Random(0).sample(range(count), PLANTED)
    planted = [texts[i].lower().rstrip(".") for i in originals]
    return texts + planted, dict(enumerate(originals, count))


def answers(count: int) -> list[str]:
    """Texts that have the same few digits in other orders."""
    choose = random.Random(0).choices
    return [f"The customer answered {' '.join(choose('12345', k=8))}" for _ in range(count)]


def table(costs: list[tuple[str, Cost]]) -> str:
    header = ["Texts", "Count", "Dropped", "CPU time", "Peak memory"]
    return markdown(header, [cost.cells(name) for name, cost in costs])


def by_wording(shared: Path, size: int) -> tuple[str, Targets]:
    texts = sample(shared, {name: share * size for name, share in SHARES.items()}, longest=30)
    if len(texts) < size:
        sys.exit(f"The sample has only {len(texts):,} sentences. Give a smaller --size.")
    tenth = size // 10
    numbered, planted = orders(tenth)
    runs = [
        ("Corpus sentences", texts[:tenth], ""),
        ("Corpus sentences", texts[:size], ""),
        (f"The same, with `--allow {LOOSE}`", texts[:tenth], LOOSE),
        ("Copies of one text", texts[:1] * tenth, ""),
        (f"Order numbers, with {PLANTED} near copies planted", numbered, ""),
        ("Rows of eight digits", answers(tenth), ""),
    ]
    costs = [
        (name, fresh(size, dedupe, rows, True, {"allow": allow})) for name, rows, allow in runs
    ]
    small, large, _, copies, numbers, digits = (cost for _, cost in costs)
    growth = large.seconds / small.seconds
    minutes = large.seconds / size * 1e6 / 60
    memory = (large.memory - small.memory) * 1e6 / (size - tenth)
    summary = (
        f"\nTen times the sentences take {growth:.1f} times as long. In proportion, each million "
        f"rows take\n{minutes:.1f} minutes of one core, and {memory:.1f} GB beyond the model's own "
        f"memory.\n{machine()}\n"
    )
    slowest = max(copies.seconds, numbers.seconds, digits.seconds)
    return table(costs) + summary, {
        "dedupe stays under 3 GB": large.memory < 3,
        "dedupe time grows at most 15 times": growth <= 15,
        "repetitive rows take at most twice as long as sentences": slowest <= 2 * small.seconds,
        "the planted copies, and no others, are dropped": numbers.duplicates == planted,
    }


def by_meaning(shared: Path) -> tuple[str, Targets]:
    """Banking77 is a hard case: with 130 rows for each intent, nearly every row has candidates."""
    with lzma.open(shared / "pairs/banking77/train.tsv.xz", "rt", encoding="utf-8") as file:
        texts = [line.partition("\t")[0] for line in file][1:]
    random.Random(0).shuffle(texts)
    small, large = (
        fresh(MEANING_SIZE * 10, dedupe, texts[:size], False, {"same": "meaning"})
        for size in (MEANING_SIZE // 10, MEANING_SIZE)
    )
    growth, hours = large.seconds / small.seconds, large.seconds / large.rows * 1e6 / 3600
    summary = (
        f"\nTen times the rows take {growth:.1f} times as long. In proportion, each million rows "
        f"take\n{hours:.1f} hours of one core.\n{machine()}\n"
    )
    return table([("Banking77's questions", cost) for cost in (small, large)]) + summary, {
        "dedupe by meaning stays under 1.5 GB": large.memory < 1.5,
        "its time grows at most 12 times": growth <= 12,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--size", type=int, default=300_000)
    parser.add_argument("--meaning", action="store_true")
    options = parser.parse_args()
    if options.meaning:
        section, (text, targets) = "meaning-scale", by_meaning(options.shared)
    else:
        section, (text, targets) = "scale", by_wording(options.shared, options.size)
    print(text)
    rewrite(PAGE, {section: text})
    if missed := [target for target, met in targets.items() if not met]:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
