"""Load a large text file of vectors beside gensim: processor time and peak memory.

python -m benchmarks.vectors [--words 400000] [--dim 300] [--rounds 3]
"""

import argparse
import importlib
import multiprocessing
import resource
import sys
import tempfile
import time
import zlib
from pathlib import Path
from statistics import median

import numpy as np


def write_sample(path: Path, words: int, dim: int) -> None:
    """Five decimals, as GloVe has. Formatting is slow, so a block of rows is repeated."""
    block = np.random.default_rng(0).normal(0, 0.4, (1009, dim))
    rows = [" ".join(f"{value:.5f}" for value in row) for row in block]
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{words} {dim}\n")
        file.writelines(f"word{i} {rows[i % len(rows)]}\n" for i in range(words))


def peak_memory() -> int:
    scale = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * scale


def load(library: str, path: Path) -> tuple[float, float, int]:
    """Seconds, the growth of peak memory over the array's size, and a checksum of the array."""
    if library == "gensim":
        read = importlib.import_module("gensim.models").KeyedVectors.load_word2vec_format
    else:
        read = importlib.import_module("rolevec").read_vectors
    memory, start = peak_memory(), time.process_time()
    vectors = read(path).vectors
    seconds = time.process_time() - start
    return seconds, (peak_memory() - memory) / vectors.nbytes, zlib.crc32(vectors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in [("words", 400_000), ("dim", 300), ("rounds", 3)]:
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    runs: dict[str, list[tuple[float, float, int]]] = {"rolevec": [], "gensim": []}
    with tempfile.TemporaryDirectory() as folder:
        write_sample(path := Path(folder, "vectors.txt"), options.words, options.dim)
        for library in [*runs] * options.rounds:
            with multiprocessing.get_context("spawn").Pool(1) as fresh:
                runs[library].append(fresh.apply(load, (library, path)))
    if len({checksum for results in runs.values() for *_, checksum in results}) > 1:
        sys.exit("The two libraries read different values.")
    seconds = {library: median(run[0] for run in results) for library, results in runs.items()}
    print(f"{options.words:,} by {options.dim}, median of {options.rounds}")
    for library, results in runs.items():
        memory = max(run[1] for run in results)
        print(f"{library:8} {seconds[library]:6.1f} s   {memory:.2f} times the array's size")
    print(f"rolevec is {seconds['gensim'] / seconds['rolevec']:.1f} times as fast")


if __name__ == "__main__":
    main()
