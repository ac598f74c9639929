"""What the judge accepts, and how fast, beside its peers. Rewrites the figures in docs/judge.md.

git worktree add RELEASE d748fde
python -m benchmarks.judge SHARED --release RELEASE   # the table of accepted pairs
python -m benchmarks.judge SHARED --cache             # Banking77 as a cache, and its plot
python -m benchmarks.judge SHARED --speed
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

import rolevec
from benchmarks.judge_cache import cache_table
from benchmarks.judge_sets import Labelled, Pair, labelled_sets, rows
from benchmarks.pages import markdown, rewrite
from benchmarks.peers import MiniLM
from rolevec.arrays import Array

PAGE = Path(__file__).parents[1] / "docs" / "judge.md"
PEER_THRESHOLD = 0.9  # SemHash's default
LENIENT = 0.3  # A lower threshold, to show what it trades
BANDS = (0.0, 0.1, 0.5, 0.9, 1.0)

# It runs with the first release on its path, and prints what each of its two rules accepts.
RELEASED_RULES = """
import json, sys, warnings
import rolevec
from rolevec.search.rule import Rule

warnings.simplefilter("ignore")
model = rolevec.load()
strict, loose = Rule.of(model), Rule.of(model, "substitution,addition")
parses = list(model.parse_all(text for pair in json.load(sys.stdin) for text in pair))
pairs = list(zip(parses[::2], parses[1::2]))
accepted = []
for pair, score in zip(pairs, model.score(pairs, workers=1).tolist()):
    close = [score >= rule.floor for rule in (strict, loose)]
    kinds = {found.kind for found in strict.obstacles(*pair)} if any(close) else set()
    accepted.append([close[0] and not kinds, close[1] and kinds <= loose.allow])
json.dump(accepted, sys.stdout)
"""


def released_rules(release: Path, pairs: list[Pair]) -> Array:
    """(2, n): whether the first release accepts each pair, by its default and its loose rule."""
    printed = subprocess.check_output(
        [sys.executable, "-c", RELEASED_RULES],
        input=json.dumps(pairs),
        env=os.environ | {"PYTHONPATH": str(release / "src")},
        text=True,
    )
    return np.array(json.loads(printed)).T


def shares(labelled: Labelled, accepted: Array) -> tuple[float, float]:
    """The accepted % of the pairs that say the same, which come first, and of those that differ."""
    same, different = np.split(accepted, [len(labelled.same)])
    return 100 * same.mean() if len(same) else np.nan, 100 * different.mean()


def cell(same: float, different: float) -> str:
    return f"{same:.1f} / {different:.1f}".replace("nan", "–")


def accepted_tables(shared: Path, release: Path) -> dict[str, str]:
    model, minilm = rolevec.load(), MiniLM()
    accepted, calibration = [], []
    for labelled in labelled_sets(shared):
        pairs = labelled.same + labelled.different
        verdicts = list(model.judge_all(pairs, workers=1))
        same, different = shares(labelled, np.array([verdict.same for verdict in verdicts]))
        missed = different > labelled.most or same < (labelled.least or 0)
        lenient = np.array([verdict.probability >= LENIENT for verdict in verdicts])
        peers = [lenient, minilm.score(pairs) >= PEER_THRESHOLD, *released_rules(release, pairs)]
        accepted.append(
            [
                labelled.name,
                f"{len(labelled.same):,} / {len(labelled.different):,}",
                f"{labelled.least or '–'} / {labelled.most}",
                f"**{cell(same, different)}**" + " (missed)" * bool(missed),
                *(cell(*shares(labelled, peer)) for peer in peers),
            ]
        )
        print(*accepted[-1], sep=" | ", flush=True)
        if len(labelled.same) > 300:
            calibration.append(calibration_row(labelled, verdicts))

    systems = ["The judge", f"At {LENIENT}", f"MiniLM at {PEER_THRESHOLD}"]
    systems += ["First release", "First release, loose"]
    bands = [f"{low:g} to {high:g}" for low, high in pairwise(BANDS)]
    return {
        "accepted": markdown(["Set", "Pairs", "Target", *systems], accepted),
        "calibration": markdown(["Probability", *bands], calibration),
    }


def calibration_row(labelled: Labelled, verdicts: list[rolevec.Verdict]) -> list[str]:
    """In each band of probability, the share of the pairs that are labelled the same."""
    bands = np.digitize([verdict.probability for verdict in verdicts], BANDS[1:-1])
    is_same = np.arange(len(verdicts)) < len(labelled.same)
    return [
        labelled.name,
        *(f"{is_same[bands == band].mean():.0%}" for band in range(len(BANDS) - 1)),
    ]


def speed_table(shared: Path, rounds: int = 5) -> str:
    """CPU time on one thread, from text to result. Each round has new pairs; the first warms up."""
    pairs = [(row["a"], row["b"]) for row in rows(shared / "pairs" / "qqp" / "dev.tsv.xz")]
    default, fast = rolevec.load(), rolevec.load(fast=True)
    jobs: dict[str, Callable[[list[Pair]], object]] = {
        "MiniLM int8, to score": MiniLM().score,
        "`judge_all`": lambda part: list(default.judge_all(part, workers=1)),
        "`judge_all`, with `fast=True`": lambda part: list(fast.judge_all(part, workers=1)),
    }
    times = np.empty((rounds + 1, len(jobs)))  # Milliseconds a pair
    with threadpool_limits(1):
        for number in range(rounds + 1):
            part = pairs[number :: rounds + 1]
            for column, job in enumerate(jobs.values()):
                start = time.process_time()
                job(part)
                times[number, column] = 1000 * (time.process_time() - start) / len(part)
    table = []
    for name, own in zip(jobs, times[1:].T, strict=True):
        ratios = own / times[1:, 0]
        spread = f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
        table.append([name, f"{median(own):.1f}", spread])
    return markdown(["QQP, on one core", "Milliseconds a pair", "Times MiniLM's"], table)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--release", type=Path, help="a checkout of the first release")
    job.add_argument("--cache", action="store_true")
    job.add_argument("--speed", action="store_true")
    args = parser.parse_args()
    if args.release:
        sections = accepted_tables(args.shared, args.release)
    elif args.cache:
        sections = {"cache": cache_table(args.shared, PAGE.parent / "images" / "banking77.png")}
    else:
        sections = {"speed": speed_table(args.shared)}
    print(*sections.values(), sep="\n")
    rewrite(PAGE, sections)


if __name__ == "__main__":
    main()
