"""rolevec and its peers in turns, on the same sentences and cores. Rewrites docs/performance.md.

python -m benchmarks.speed SHARED [--rounds 5]

It needs Linux, for pinning to cores and for peak memory.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

import rolevec
from benchmarks import explain, ridge, vectors
from benchmarks.datasets import Datasets
from benchmarks.pages import markdown, rewrite
from benchmarks.peers import MiniLM, Static
from recipes.sentences import paragraphs

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
MINILM, STATIC = "Text to vector: MiniLM int8", "Text to vector: static model"
ROLEVEC = [sys.executable, "-m", "rolevec"]


def timed(job: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


def spread(values: list[float], form: str) -> str:
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def throughput(texts: list[str], rounds: int) -> dict[str, list[float]]:
    """Microseconds a sentence. Each round has new sentences, and the first only warms up."""
    roles, plf, staged = rolevec.load(), rolevec.load(), rolevec.load()
    peers = {MINILM: MiniLM(), STATIC: Static()}
    times = defaultdict(list)
    for part in (texts[i :: rounds + 1] for i in range(rounds + 1)):
        found = {name: timed(peer.encode, part) for name, peer in peers.items()}
        found["Text to vector: `roles`"] = timed(roles.encode, part, workers=1)
        found["Text to vector: `plf`"] = timed(plf.encode, part, composition="plf", workers=1)
        parses: list[rolevec.Parse] = []
        found["Text to tree"] = timed(parses.extend, staged.parse_all(part))
        found["Tree to links"] = timed(list, (parse.arcs for parse in parses))
        found["Tree to derivation"] = timed(list, (parse.derivation for parse in parses))
        for name in ("roles", "plf"):
            found[f"Parse to vector: `{name}`"] = timed(
                staged.encode, parses, composition=name, workers=1
            )
        for name, seconds in found.items():
            times[name].append(1e6 * seconds / len(part))
    return {name: values[1:] for name, values in times.items()}


def throughput_table(samples: dict[str, list[str]], rounds: int) -> str:
    results = [throughput(texts, rounds) for texts in samples.values()]
    header = ["One core"]
    for name, texts in samples.items():
        words = sum(len(text.split()) for text in texts) / len(texts)
        header += [f"{name} ({words:.0f} words): µs a sentence", "Times as fast as MiniLM"]
    rows = [[name] for name in results[0]]
    for times in results:
        for row in rows:
            ratios = [peer / own for peer, own in zip(times[MINILM], times[row[0]], strict=True)]
            row += [
                spread(times[row[0]], ",.0f"),
                spread(ratios, ".1f") if "Text to vector" in row[0] else "",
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
    commands["`rolevec compare --composition plf`"] = [
        *commands["`rolevec compare`"],
        "--composition",
        "plf",
    ]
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


def growth_table(texts: list[str], cores: list[int]) -> str:
    """`rolevec encode --out` on sentences that each hold an id of their own."""
    rows, size = [], len(texts) // 10
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder) / "texts.txt", Path(folder) / "vectors.npy"
        for count, workers in ((size, 1), (10 * size, 1), (10 * size, 2)):
            source.write_text(
                "".join(f"{t} id{i:x}z\n" for i, t in enumerate(texts[:count])), "utf-8"
            )
            os.sched_setaffinity(0, cores[:workers])
            seconds, peak = process(*ROLEVEC, "encode", source, "--out", out, "--workers", workers)
            rows.append([f"{count:,}", str(workers), f"{seconds:.1f}", f"{peak:.0f}"])
    return markdown(["Sentences", "Cores", "Seconds", "Peak MB in one process"], rows)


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
    long = [sentence for sentence in wiki if len(sentence.split()) >= 15][:6_000]
    cores = sorted(os.sched_getaffinity(0))
    tables = {
        "throughput": lambda: throughput_table(
            {"STS Benchmark": short, "Wikipedia": long}, args.rounds
        ),
        "cold": lambda: cold_table(args.rounds),
        "explain": lambda: explain.table(short),
        "ridge": ridge.table,
        "vectors": vectors.table,
        "growth": lambda: growth_table(wiki[:200_000], cores),
    }
    print(f"{platform.platform()}, Python {platform.python_version()}")
    for name in args.only or tables:
        os.sched_setaffinity(0, cores[:1])
        with threadpool_limits(1):
            print(table := tables[name](), flush=True)
        rewrite(PAGE, {name: table})


if __name__ == "__main__":
    main()
