"""Load a large text file of vectors beside gensim: processor time and peak memory."""

import importlib
import multiprocessing
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown


def write_sample(path: Path, words: int, dim: int) -> None:
    """Five decimals, as GloVe has. Formatting is slow, so a block of rows is repeated."""
    block = np.random.default_rng(0).normal(0, 0.4, (1009, dim))
    rows = [" ".join(f"{value:.5f}" for value in row) for row in block]
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{words} {dim}\n")
        file.writelines(f"word{i} {rows[i % len(rows)]}\n" for i in range(words))


def peak_memory() -> int:
    """Unlike getrusage's figure, this one is not inherited from the parent process."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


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


def table(words: int = 400_000, dim: int = 300) -> str:
    runs = {}
    with tempfile.TemporaryDirectory() as folder:
        write_sample(path := Path(folder, "vectors.txt"), words, dim)
        for library in ("gensim", "rolevec"):
            with multiprocessing.get_context("spawn").Pool(1) as fresh:
                runs[library] = fresh.apply(load, (library, path))
    if runs["gensim"][2] != runs["rolevec"][2]:
        sys.exit("The two libraries read different values.")
    rows = [
        [library, f"{seconds:.1f}", f"{runs['gensim'][0] / seconds:.1f}", f"{memory:.2f}"]
        for library, (seconds, memory, _) in runs.items()
    ]
    return markdown(
        [f"{words:,} by {dim}", "Seconds", "Ratio", "Memory over the array's size"], rows
    )
