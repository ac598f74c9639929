"""Time explanations of two sentences and of two documents. `benchmarks.speed` runs this."""

import math
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import rolevec
from benchmarks.pages import markdown

SENTENCE_WORDS, PAIRS, DOCUMENT_WORDS = 30, 20, 10_000


def seconds(job: Callable[[], object], runs: int = 5) -> float:
    """The best of some runs, since the first reads matrices from the model's files."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def on_sentences(model: rolevec.Model, name: str, parses: list[rolevec.Parse]) -> list[str]:
    pairs = list(zip(parses[::2], parses[1::2], strict=True))
    explain, similarity = (
        statistics.median(seconds(partial(job, a, b, composition=name)) for a, b in pairs)
        for job in (model.explain, model.similarity)
    )
    return [f"{explain * 1000:.1f}", f"{explain / similarity:.1f}"]


def on_documents(model: rolevec.Model, name: str, parses: list[rolevec.Parse]) -> list[str]:
    explain = partial(model.explain, *parses, composition=name)
    elapsed = seconds(explain, runs=1)
    tracemalloc.start()
    why = explain()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # The totals count every term, listed or not, and do not come from the score.
    unlisted = sum(why.by_role.values()) - math.fsum(term.value for term in why.terms)
    if abs(unlisted - why.remainder) > 1e-5:
        sys.exit(f"The remainder of {name} is not exact.")
    return [f"{elapsed:.1f}", f"{peak / 1e6:.0f}"]


def table(texts: list[str]) -> str:
    model = rolevec.load()
    nearest = sorted(texts, key=lambda text: (abs(len(text.split()) - SENTENCE_WORDS), text))
    short = list(model.parse_all(nearest[: 2 * PAIRS]))
    halves = (cycle(" ".join(texts[side::2]).split()) for side in (0, 1))
    long = [model.parse(" ".join(islice(words, DOCUMENT_WORDS))) for words in halves]
    header = ["", f"{SENTENCE_WORDS} words: ms", "Over `similarity`'s time"]
    header += [f"{DOCUMENT_WORDS:,} words: seconds", "Peak MB"]
    rows = [
        [f"`{name}`", *on_sentences(model, name, short), *on_documents(model, name, long)]
        for name in model.compositions
    ]
    return markdown(header, rows)
