"""Time explanations, on one core: of two sentences, of two documents, and from a cold start.

    python -m benchmarks.explain SHARED [--words 20000]

SHARED is the folder of public data. The texts come from STS Benchmark's training set.
"""

import argparse
import math
import resource
import statistics
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from threadpoolctl import threadpool_limits

import rolevec

SENTENCE_WORDS, PAIRS = 30, 20
MOST_SECONDS, MOST_START = 0.010, 2


def seconds(job: Callable[[], object], runs: int = 5) -> float:
    """The best of some runs, since the first reads matrices from the model's files."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def sentences(model: rolevec.Model, texts: list[str]) -> bool:
    nearest = sorted(set(texts), key=lambda text: (abs(len(text.split()) - SENTENCE_WORDS), text))
    parses = list(model.parse_all(nearest[: 2 * PAIRS]))
    pairs = list(zip(parses[::2], parses[1::2], strict=True))
    words = statistics.mean(len(parse.text.split()) for parse in parses)
    print(f"Median of {PAIRS} pairs of parsed sentences, of {words:.0f} words on average")
    slowest = 0.0
    for name in model.compositions:
        explain, similarity = (
            statistics.median(seconds(partial(job, a, b, composition=name)) for a, b in pairs)
            for job in (model.explain, model.similarity)
        )
        print(f"  {name:17}{explain * 1000:5.1f} ms, {explain / similarity:.1f} times similarity")
        slowest = max(slowest, explain)
    return slowest < MOST_SECONDS


def documents(model: rolevec.Model, texts: list[str], size: int) -> bool:
    a, b = (
        model.parse(" ".join(islice(cycle(" ".join(texts[side::2]).split()), size)))
        for side in (0, 1)
    )
    print(f"Two parsed documents of {size:,} words")
    exact = True
    for name in model.compositions:
        explain = partial(model.explain, a, b, composition=name)
        elapsed = seconds(explain, runs=1)
        tracemalloc.start()
        why = explain()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        # The totals count every term, listed or not, and do not come from the score.
        unlisted = sum(why.by_role.values()) - math.fsum(term.value for term in why.terms)
        gap = abs(unlisted - why.remainder)
        result = why.reason or f"{len(why.terms):,} listed, and a remainder off by {gap:.0e}"
        print(f"  {name:17}{elapsed:5.1f} s, {peak / 1e6:5.0f} MB at most, {result}")
        exact &= gap < 1e-5 or math.isnan(why.score)
    return exact


def cold_start() -> bool:
    def cost(*arguments: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    compare = "-m", "rolevec", "compare", "The bank paid the broker.", "The broker paid the bank."
    runs = [(cost(*compare), cost("-c", "import spacy")) for _ in range(3)]
    ours, spacy = map(min, zip(*runs, strict=True))
    print(f"rolevec compare takes {ours:.2f} s from cold: {ours / spacy:.2f} times import spacy")
    return ours < MOST_START * spacy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--words", type=int, default=20_000, help="of each document")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rolevec.RolevecWarning)
    pairs = rolevec.read_pairs(options.shared / "benchmarks/stsbenchmark/sts-train.csv").pairs
    model, texts = rolevec.load(), [text for pair in pairs for text in pair]
    if not all([sentences(model, texts), documents(model, texts, options.words), cold_start()]):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
