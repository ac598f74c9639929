"""The fast model's encoding beside that of an earlier release, in turns, in CPU time.

python -m benchmarks.release SHARED OLD_SRC

OLD_SRC is the `src` folder of a checkout of that release. It needs Linux, for peak memory.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.datasets import Datasets
from benchmarks.pages import markdown
from recipes.sentences import paragraphs
from rolevec.parallel import ONE_THREAD

SOURCE = Path(__file__).parents[1] / "src"
TURN = 500  # sentences
WARM_UP = 2  # turns
# It encodes each list of texts that it is sent, and answers with CPU seconds and peak megabytes.
ENCODER = """
import inspect, json, re, sys, time, warnings
import rolevec

warnings.simplefilter("ignore")
has_choice = "fast" in inspect.signature(rolevec.load).parameters
model = rolevec.load(fast=sys.argv[1] == "True") if has_choice else rolevec.load()
for line in sys.stdin:
    texts, start = json.loads(line), time.process_time()
    model.encode(texts, workers=1)
    peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
    print(time.process_time() - start, int(peak) / 1024, flush=True)
"""


class Encoder:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process, self.peak = process, 0.0

    def seconds(self, texts: list[str]) -> float:
        print(json.dumps(texts), file=self.process.stdin, flush=True)
        seconds, self.peak = map(float, self.process.stdout.readline().split())
        return seconds


@contextmanager
def encoders(*sources: Path, fast: bool = True) -> Iterator[list[Encoder]]:
    with ExitStack() as stack:
        found = []
        for source in sources:
            environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(source)}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            command = [sys.executable, "-c", ENCODER, str(fast)]
            process = subprocess.Popen(command, env=environment, **pipes)
            found.append(Encoder(stack.enter_context(process)))
        yield found


def sentences_row(name: str, texts: list[str], sources: list[Path]) -> list[str]:
    turns = [texts[start : start + TURN] for start in range(0, len(texts), TURN)]
    with encoders(*sources) as both:
        times = [[encoder.seconds(turn) for encoder in both] for turn in turns][WARM_UP:]
    old, new = (
        1e6 * sum(column) / (len(texts) - WARM_UP * TURN) for column in zip(*times, strict=True)
    )
    return [f"{name}, µs a sentence", f"{old:.0f}", f"{new:.0f}", f"{old / new:.2f}"]


def long_text_rows(text: str, sources: list[Path]) -> Iterator[list[str]]:
    for size in (99_000, 990_000):
        with encoders(*sources) as both:
            for encoder in both:
                encoder.seconds([text[-20_000:]])
            old, new = (encoder.seconds([text[:size]]) for encoder in both)
        yield [f"{size:,} characters, seconds", f"{old:.2f}", f"{new:.2f}", f"{old / new:.2f}"]
        old, new = (encoder.peak for encoder in both)
        yield [f"{size:,} characters, peak MB", f"{old:.0f}", f"{new:.0f}", f"{old / new:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("old_src", type=Path)
    parser.add_argument("--only", choices=["sentences", "long"])
    args = parser.parse_args()
    sources = [args.old_src.resolve(), SOURCE]

    data = Datasets(args.shared)
    pairs = [pair for split in ("train", "dev") for pair in data.stsb(split).pairs]
    short = list(dict.fromkeys(text for pair in pairs for text in pair))
    file = min((args.shared / "corpus" / "text").glob("enwiki-*"))
    wiki = (s for line in paragraphs(file) for s in line if len(s.split()) >= 15)
    long = list(dict.fromkeys(islice(wiki, 7_000)))
    rows = []
    if args.only != "long":
        rows += [sentences_row("STS Benchmark", short, sources)]
        rows += [sentences_row("Wikipedia", long[:6_000], sources)]
    if args.only != "sentences":
        rows += long_text_rows(" ".join(long), sources)
    print(markdown(["Text to vector", "Earlier release", "Now", "Ratio"], rows))


if __name__ == "__main__":
    main()
