"""rolevec and its peers in turns, on the same sentences and cores. Rewrites docs/performance.md.

python -m benchmarks.speed SHARED [--rounds 5]

It needs Linux, for pinning to cores and for peak memory.
"""

import argparse
import os
import platform
import subprocess
import sys
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

import rolevec
from benchmarks import explain, ridge, vectors
from benchmarks.datasets import Datasets
from benchmarks.pages import markdown, rewrite
from benchmarks.peers import MiniLM, Static
from benchmarks.release import SOURCE, encoders
from recipes.sentences import paragraphs

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
MINILM = "MiniLM int8"
LONG_TEXT = 990_000  # characters
Pair = tuple[str, str]
ROLEVEC = [sys.executable, "-m", "rolevec"]


def timed(job: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


def spread(values: list[float], form: str) -> str:
    if min(values) == max(values):
        return f"{values[0]:{form}}"
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def throughput(pairs: list[Pair], rounds: int) -> dict[str, list[float]]:
    """Microseconds a sentence. Each round has new sentences, and the first only warms up."""
    # Each has a model of its own, so that none finds its words in another's cache.
    default, fast, plf, judge = (rolevec.load(fast=fast) for fast in (False, True, True, False))
    jobs = {
        MINILM: MiniLM().encode,
        "Static model": Static().encode,
        "rolevec": partial(default.encode, workers=1),
        "rolevec, `fast=True`": partial(fast.encode, workers=1),
        "rolevec, `fast=True`, `plf`": partial(plf.encode, composition="plf", workers=1),
    }
    times = defaultdict(list)
    for turn in range(rounds + 1):
        part = pairs[turn :: rounds + 1]
        texts = [text for pair in part for text in pair]
        for name, job in jobs.items():
            times[name].append(1e6 * timed(job, texts) / len(texts))
        seconds = timed(list, judge.judge_all(part, workers=1))
        times["The judge, for each text of a pair"].append(1e6 * seconds / len(texts))
    return {name: values[1:] for name, values in times.items()}


def distinct(pairs: list[Pair]) -> list[Pair]:
    """rolevec parses a repeated text once, which would flatter it."""
    counts = Counter(text for pair in pairs for text in pair)
    return [pair for pair in pairs if counts[pair[0]] == counts[pair[1]] == 1]


def throughput_table(samples: dict[str, list[Pair]], rounds: int) -> str:
    results = [throughput(pairs, rounds) for pairs in samples.values()]
    header = ["One core"]
    for name, pairs in samples.items():
        words = sum(len(f"{a} {b}".split()) for a, b in pairs) / len(pairs) / 2
        header += [f"{name} ({words:.0f} words): µs a sentence", "Times as fast as MiniLM"]
    rows = [[name] for name in results[0]]
    for times in results:
        for row in rows:
            ratios = [peer / own for peer, own in zip(times[MINILM], times[row[0]], strict=True)]
            row += [f"{median(times[row[0]]):,.0f}", spread(ratios, ".2f")]
    return markdown(header, rows)


def workers_table(texts: list[str], cores: list[int]) -> str:
    """Each run has a new model, and the time includes starting the workers."""
    os.sched_setaffinity(0, cores[:2])
    rows = []
    for name, fast, count in ("rolevec", False, 10_000), ("`fast=True`", True, 60_000):
        sample = texts[:count]
        one, two = (timed(rolevec.load(fast=fast).encode, sample, workers=n) for n in (1, 2))
        rows.append([name, f"{len(sample):,}", f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}"])
    return markdown(["", "Sentences", "One core: seconds", "Two cores", "Speed-up"], rows)


def long_text_table(text: str) -> str:
    """A text near the limit, beside the same text in ten parts. Each has a process of its own."""
    rows, size = [], LONG_TEXT // 10
    for name, fast in ("rolevec", False), ("`fast=True`", True):
        with encoders(SOURCE, SOURCE, fast=fast) as (whole, parts):
            for encoder in whole, parts:
                encoder.seconds([text[-20_000:]])  # This loads the model.
            in_parts = sum(
                parts.seconds([text[at : at + size]]) for at in range(0, LONG_TEXT, size)
            )
            seconds = whole.seconds([text[:LONG_TEXT]])
        rows.append([name, f"{seconds:.1f}", f"{seconds / in_parts:.2f}", f"{whole.peak:.0f}"])
    header = [
        f"One text of {LONG_TEXT:,} characters",
        "CPU seconds",
        "Over its ten parts'",
        "Peak MB",
    ]
    return markdown(header, rows)


def process(*command: object) -> tuple[float, float]:
    """Seconds, and peak megabytes. A shell starts it, or it would inherit this process's peak."""
    report = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, "
    report += "capture_output=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-S", "-c", report, *map(str, command)])
    return time.perf_counter() - start, int(peak) / 1024


def cold_table(rounds: int) -> str:
    commands = {
        "`import spacy`": [sys.executable, "-c", "import spacy"],
        "`rolevec compare`": [*ROLEVEC, "compare", "Dogs chase cats.", "Cats chase dogs."],
    }
    commands["`rolevec compare --fast`"] = [*commands["`rolevec compare`"], "--fast"]
    commands["`rolevec judge`"] = [*ROLEVEC, "judge", "Shut the door.", "Close the door."]
    runs = [[process(*command) for command in commands.values()] for _ in range(rounds)]
    rows = [
        [
            name,
            spread([run[i][0] for run in runs], ".2f"),
            spread([run[i][0] / run[0][0] for run in runs], ".2f"),
            f"{max(run[i][1] for run in runs):.0f}",
        ]
        for i, name in enumerate(commands)
    ]
    return markdown(["From a cold start", "Seconds", "Ratio", "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="*", help="the tables to measure; default: all")
    args = parser.parse_args()
    warnings.simplefilter("ignore", rolevec.RolevecWarning)

    data = Datasets(args.shared)
    short = list(
        dict.fromkeys(t for s in ("train", "dev") for pair in data.stsb(s).pairs for t in pair)
    )
    files = sorted((args.shared / "corpus" / "text").glob("enwiki-*"))[:2]
    wiki = list(dict.fromkeys(s for f in files for line in paragraphs(f) for s in line if s))
    long = [sentence for sentence in wiki if len(sentence.split()) >= 15][:2_400]
    samples = {
        "STS Benchmark": distinct(data.stsb("train").pairs)[::2],
        "Wikipedia": list(zip(long[::2], long[1::2], strict=True)),
    }
    cores = sorted(os.sched_getaffinity(0))
    tables = {
        "throughput": lambda: throughput_table(samples, args.rounds),
        "workers": lambda: workers_table(wiki, cores),
        "long": lambda: long_text_table(" ".join(wiki[:12_000])),
        "cold": lambda: cold_table(args.rounds),
        "explain": lambda: explain.table(short),
        "ridge": ridge.table,
        "vectors": vectors.table,
    }
    print(f"{platform.platform()}, Python {platform.python_version()}")
    for name in args.only or tables:
        os.sched_setaffinity(0, cores[:1])
        with threadpool_limits(1):
            print(table := tables[name](), flush=True)
        rewrite(PAGE, {name: table})


if __name__ == "__main__":
    main()
