"""Train on a sample of the corpus and on ten times as much, and project to 2.8 billion words."""

import argparse
import math
import os
import platform
import subprocess
import sys
import tempfile
import tracemalloc
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.pages import markdown, rewrite
from rolevec.formats.text import read_lines
from rolevec.training import contexts
from rolevec.training.settings import TrainingSettings

PAGE = Path(__file__).parents[1] / "docs" / "training.md"
PAPER_WORDS = 2_800_000_000
# The vocabulary and the phrase list limit the work of every other stage.
READ_THE_CORPUS = ("cut", "parse", "resolve", "lemmas", "counts", "phrases", "phrase-contexts")


class Run(NamedTuple):
    words: int
    seconds: Counter[str]  # Processor time, by stage
    memory: int
    disk: int  # Of the stages that read the corpus
    counts: Path

    @property
    def reading(self) -> float:
        return sum(self.seconds[stage] for stage in READ_THE_CORPUS)

    @property
    def cells(self) -> int:
        return contexts.summed([self.counts], "window").nnz


def write_sample(files: list[Path], words: int, path: Path) -> int:
    """The start of each file in turn, so that no text is repeated."""
    written = 0
    with path.open("w", encoding="utf-8") as sample:
        for number, file in enumerate(files, 1):
            for _, line in read_lines(file):
                if written >= words * number / len(files):
                    break
                written += len(line.split())
                print(line, file=sample)
    return written


def measure(files: list[Path], words: int, folder: Path, options: list[str]) -> Run:
    """The command's own progress lines say which stage has used the time."""
    folder.mkdir()
    words = write_sample(files, words, folder / "corpus.txt")
    command = [sys.executable, "-m", "rolevec", "train", "corpus.txt", "--out", "model"]
    seconds, stage = Counter[str](), "start"
    with subprocess.Popen(
        [*command, "--workers", "1", *options], cwd=folder, stderr=subprocess.PIPE, text=True
    ) as process:
        for line in process.stderr:
            print(line, end="", file=sys.stderr)
            seconds[stage] += sum(psutil.Process(process.pid).cpu_times()[:2]) - seconds.total()
            stage = line.partition(":")[0] if ": 0/" in line else stage
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("Training failed.")
    work = folder / "model.work"
    shards = [
        file for name in ("text", "trees", *READ_THE_CORPUS) for file in work.glob(f"{name}/*")
    ]
    counts = max(work.glob("counts/*"), key=lambda file: file.stat().st_mtime)  # The sum is last.
    disk = sum(file.stat().st_size for file in shards)
    return Run(words, seconds, 1024 * usage.ru_maxrss, disk, counts)


def bytes_per_cell(run: Run) -> float:
    """While counts are added up, which is when the largest corpora need the most memory."""
    tracemalloc.start()
    contexts.add_counts([run.counts] * 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / run.cells


def tables(small: Run, large: Run) -> str:
    def row(name: str, first: float, second: float) -> list[str]:
        return [name, f"{first:,.0f}", f"{second:,.0f}", f"{second / first:.1f}"]

    def projected(first: float, second: float) -> float:
        return second + (second - first) * (PAPER_WORDS - large.words) / (large.words - small.words)

    measures = {
        "Words": lambda run: run.words,
        "Processor seconds in all": lambda run: run.seconds.total(),
        "… in the stages that read the corpus": lambda run: run.reading,
        "… in parsing alone": lambda run: run.seconds["parse"],
        "Peak memory, MB": lambda run: run.memory / 1e6,
        "Cells of the count matrix that are not 0": lambda run: run.cells,
    }
    measured = [row(name, of(small), of(large)) for name, of in measures.items()]
    settings = TrainingSettings()
    power = math.log(large.cells / small.cells, large.words / small.words)
    full = settings.vocabulary * (settings.vocabulary + settings.function_words)
    cells = min(large.cells * (PAPER_WORDS / large.words) ** power, full)
    hours = projected(small.reading, large.reading) / 3600
    memory = large.memory + cells * bytes_per_cell(large)
    projection = [
        ["Core-hours in the stages that read the corpus", f"{hours:,.0f}", "In a straight line"],
        [
            "Their shards, GB",
            f"{projected(small.disk, large.disk) / 1e9:,.0f}",
            "In a straight line",
        ],
        [
            "Memory of the worker that sums the counts, GB",
            f"at most {memory / 1e9:,.0f}",
            f"Cells grow as words^{power:.2f} until the matrix is full; real growth slows sooner",
        ],
    ]
    return "\n".join(
        [
            markdown(["Measured", "Sample", "Ten times as much", "Ratio"], measured),
            markdown(["Projected for 2.8 billion words", "Figure", "How"], projection),
            f"On {platform.system()} {platform.machine()}, Python {platform.python_version()}.\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `train`.")
    parser.add_argument("shared", type=Path)
    parser.add_argument("--words", type=int, default=300_000, help="in the smaller sample")
    parser.add_argument("--page", type=Path, default=PAGE)
    args, options = parser.parse_known_args()
    files = sorted((args.shared / "corpus" / "text").iterdir())
    with tempfile.TemporaryDirectory() as folder:
        runs = [measure(files, args.words * n, Path(folder, str(n)), options) for n in (1, 10)]
        print(text := tables(*runs))
    rewrite(args.page, {"training": text})


if __name__ == "__main__":
    main()
