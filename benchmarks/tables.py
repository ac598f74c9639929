"""The peak memory of `encode` and `score` as a table grows tenfold. Rewrites docs/files.md.

python -m benchmarks.tables SHARED

It needs Linux, for peak memory.
"""

import argparse
import csv
import tempfile
from itertools import islice, product
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.pages import markdown, rewrite
from benchmarks.speed import ROLEVEC, process
from recipes.sentences import paragraphs

PAGE = Path(__file__).parents[1] / "docs" / "files.md"
SIZES = (20_000, 200_000)
OUTPUTS = {("encode", "csv"): "npy", ("score", "csv"): "csv"}  # Parquet is written as Parquet.


def sentences(shared: Path, count: int) -> list[str]:
    """Wikipedia's, whose vocabulary keeps growing and so fills the model's caches."""
    files = sorted((shared / "corpus" / "text").glob("enwiki-*"))
    found = (text for file in files for paragraph in paragraphs(file) for text in paragraph)
    return list(islice(filter(None, found), count))


def write_table(path: Path, texts: list[str]) -> None:
    """Each sentence with the next. Parquet gets one group of rows, as pandas would give it."""
    columns = {"id": list(range(len(texts) - 1)), "a": texts[:-1], "b": texts[1:]}
    if path.suffix == ".parquet":
        pq.write_table(pa.table(columns), path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    texts, rows = sentences(parser.parse_args().shared, max(SIZES) + 1), []
    with tempfile.TemporaryDirectory() as folder:
        for command, layout in product(("encode", "score"), ("csv", "parquet")):
            written, peaks = OUTPUTS.get((command, layout), layout), []
            table, out = Path(folder, f"in.{layout}"), Path(folder, f"out.{written}")
            columns = "a" if command == "encode" else "a,b"
            options = ["--columns", columns, "--fast", "--workers", 1, "--out", out]
            for size in SIZES:
                write_table(table, texts[: size + 1])
                peaks.append(process(*ROLEVEC, command, table, *options)[1])
            job = f"`{command}`, from .{layout} to .{written}"
            rows.append([job, *(f"{peak:.0f}" for peak in peaks), f"{peaks[1] / peaks[0]:.2f}"])
            print(*rows[-1], flush=True)
    header = ["Peak memory", *(f"MB for {size:,} rows" for size in SIZES), "Ratio"]
    rewrite(PAGE, {"memory": markdown(header, rows)})


if __name__ == "__main__":
    main()
