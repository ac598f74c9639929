"""Search at scale, with the fast model. It rewrites a table in docs/search.md.

    python -m benchmarks.search SHARED [--size 300000]

Each part runs in a fresh process. It exits with status 1 if a target is missed.
"""

import argparse
import multiprocessing
import platform
import sqlite3
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
import psutil

import rolevec
from benchmarks.pages import markdown, rewrite
from recipes.sentences import sample
from rolevec.parallel import cores
from rolevec.search import nearest
from rolevec.search.database import FILE, as_arrays
from rolevec.search.roles import links_of

DOCS = Path(__file__).parents[1] / "docs"
QUERIES, TENANTS = 200, 100
SHARES = {"enwiki": 12, "fiction-clic": 4, "oanc": 2, "tatoeba": 1}  # Words for each text wanted


@contextmanager
def measured() -> Iterator[dict[str, float]]:
    """Seconds on the clock, and the peak of memory in GB over this process and its workers."""
    result, done, process = {"memory": 0.0}, threading.Event(), psutil.Process()

    def watch() -> None:
        while True:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                used = sum(each.memory_info().rss for each in family) / 1e9
                result["memory"] = max(result["memory"], used)
            if done.wait(0.5):
                return

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    start = time.perf_counter()
    yield result
    result["seconds"] = time.perf_counter() - start
    done.set()
    watcher.join()


def timed(function: Callable[[Any], Any], arguments: list[Any]) -> tuple[float, list[Any]]:
    """The median in milliseconds, and the results."""
    times, results = [], []
    for argument in arguments:
        start = time.perf_counter()
        results.append(function(argument))
        times.append(1000 * (time.perf_counter() - start))
    return median(times), results


def build(folder: Path, texts: list[str]) -> dict[str, float]:
    index = rolevec.Index(folder, model=rolevec.load(fast=True))
    with measured() as cost:
        index.add(texts, metadata=[{"tenant": n % TENANTS} for n in range(len(texts))])
    return cost | {"disk": sum(file.stat().st_size for file in folder.iterdir()) / 1e9}


def use(folder: Path, queries: list[str]) -> dict[str, float]:
    index = rolevec.Index(folder)
    index.model.encode(queries[:1])
    with measured() as cost:
        first, _ = timed(index.search, queries[:1])
        search, hits = timed(index.search, queries)
        match, _ = timed(index.match, queries)
    filtered, _ = timed(partial(index.search, where={"tenant": 7}), queries)
    meaning, _ = timed(partial(index.match, same="meaning"), queries)
    clauses = [
        {"agent": word, "verb": verb}
        for parse in index.model.parse_all(queries)
        for _, role, word, verb in links_of(parse)
        if role == "agent"
    ]
    first_roles, _ = timed(lambda words: index.search(**words), clauses[:1])
    roles, _ = timed(lambda words: index.search(**words), clauses)
    common, _ = timed(partial(index.search, agent="he"), queries)

    with closing(sqlite3.connect(folder / FILE)) as db:
        vectors = index.model.encode(queries)
        _, stored = as_arrays(db.execute("SELECT * FROM vectors"), vectors.shape[1])
    exact, tenths = timed(lambda vector: np.partition(stored @ vector, -10)[-10], list(vectors))
    recall = mean(
        sum(hit.score >= tenth - 1e-6 for hit in found) / 10
        for found, tenth, vector in zip(hits, tenths, vectors, strict=True)
        if vector.any()
    )
    add, _ = timed(index.add, queries[:50])
    times = {"first": first, "search": search, "match": match, "roles": roles, "add": add}
    times |= {
        "filtered": filtered,
        "meaning": meaning,
        "first roles": first_roles,
        "common": common,
    }
    return times | {"exact": exact, "recall": recall, "memory": cost["memory"]}


def _start(size: int) -> None:
    warnings.simplefilter("ignore", rolevec.RolevecWarning)
    nearest.LARGE = min(nearest.LARGE, size // 2)  # A small trial takes the same path.


def fresh(size: int, function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (size,)) as pool:
        return pool.submit(function, *arguments).result()


def search_table(texts: list[str], queries: list[str]) -> tuple[str, dict[str, bool]]:
    size, scale = len(texts), 1e6 / len(texts)
    with tempfile.TemporaryDirectory() as folder:
        built = fresh(size, build, Path(folder), texts)
        used = fresh(size, use, Path(folder), queries)
    rows = [
        ["`search`, from text to hits", f"{used['search']:.1f} ms"],
        ["Its recall@10", f"{used['recall']:.3f}"],
        ["For comparison, an exact NumPy scan of vectors in memory", f"{used['exact']:.1f} ms"],
        ["The first search of a process, once the model is loaded", f"{used['first']:,.0f} ms"],
        [f"`search` within one of {TENANTS} tenants", f"{used['filtered']:.1f} ms"],
        ["`match`", f"{used['match']:.1f} ms"],
        ['`match` with `same="meaning"`', f"{used['meaning']:.1f} ms"],
        ["A search by agent and verb", f"{used['roles']:.1f} ms"],
        ["By text, with *he* as the agent", f"{used['common']:.1f} ms"],
        ["The first search by role in a process", f"{used['first roles']:,.0f} ms"],
        ["`add` of one text", f"{used['add']:.1f} ms"],
        ["Memory while searching, with the model", f"{used['memory']:.2f} GB"],
        ["Building", f"{built['seconds']:.0f} s, {built['memory']:.2f} GB"],
    ]
    table = markdown([f"{size:,} corpus sentences", "Measured"], rows) + (
        f"\nIn proportion, each million rows take {scale * built['seconds'] / 60:.1f} minutes to "
        f"add, and {scale * built['disk']:.1f} GB of disk.\n{machine()}\n"
    )
    return table, {
        "a search takes under 20 ms": used["search"] < 20,
        "a search by role takes under 50 ms": max(used["roles"], used["common"]) < 50,
        "recall@10 is at least 0.95": used["recall"] >= 0.95,
        "adding one text takes under 50 ms": used["add"] < 50,
    }


def machine() -> str:
    count = "one core" if cores() == 1 else f"{cores()} cores"
    return f"Measured on {count} ({platform.machine()}, {platform.system()})."


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--size", type=int, default=300_000)
    options = parser.parse_args()
    wanted = options.size + QUERIES
    texts = sample(options.shared, {name: n * wanted for name, n in SHARES.items()}, longest=30)
    if len(texts) < wanted:
        sys.exit(f"The sample has only {len(texts):,} sentences. Give a smaller --size.")
    queries, texts = texts[:QUERIES], texts[QUERIES:wanted]
    table, targets = search_table(texts, queries)
    print(table, flush=True)
    rewrite(DOCS / "search.md", {"scale": table})
    if missed := [target for target, met in targets.items() if not met]:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
