"""What every command that writes must do. These go through the commands alone."""

import datetime
import errno
import gzip
import io
import os
import signal
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

A = ["The bank paid the broker.", "The dog chased the cat.", "The bank paid the broker."]
B = ["The broker was paid by the bank.", "The cat chased the dog.", "It rained all day."]
FRAME = pd.DataFrame({"id": [7, 8, 9], "a": A, "b": B})
VECTORS = "3 2\ndog 1 0.5\ncat 0.75 1\ncar -1 0\n"
READERS = {
    ".csv": pd.read_csv,
    ".csv.gz": pd.read_csv,
    ".tsv.xz": lambda name: pd.read_csv(name, sep="\t"),
    ".jsonl": lambda name: pd.read_json(name, lines=True),
    ".json": pd.read_json,
    ".XLSX": pd.read_excel,
    ".xlsx.gz": lambda name: pd.read_excel(io.BytesIO(gzip.decompress(Path(name).read_bytes()))),
    ".parquet": pd.read_parquet,
}
ROLEVEC = [sys.executable, "-m", "rolevec"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX's signals and limits.")


@pytest.fixture(autouse=True)
def inputs(in_an_empty_folder, fast):
    FRAME.to_csv("p.csv", index=False)
    Path("t.txt").write_text("\n".join(A) + "\n")
    Path("v.vec").write_text(VECTORS)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("suffix", READERS)
def test_the_suffix_sets_the_format(run, suffix):
    read, out = READERS[suffix], f"out{suffix}"
    assert run("score", "p.csv", "--out", out).status == 0
    assert read(out)["b"].tolist() == B
    assert read(out)["score"][0] > read(out)["score"][1] > read(out)["score"][2]
    assert run("dedupe", "p.csv", "--columns", "a", "--out", out).status == 0
    assert read(out)["b"].tolist() == B[:2]
    assert run("neighbours", "dog", "--space", "v.vec", "--out", out).status == 0
    assert read(out)["neighbour"].tolist()[-2:] == ["cat", "car"]


def test_any_other_name_gets_what_standard_output_gets(run):
    for command in ["score p.csv", "encode t.txt", "dedupe t.txt", "score p.csv --json"]:
        run(*command.split(), "--out", "results.txt")
        run(*command.split(), "--out", "results.txt.gz")
        assert Path("results.txt").read_text("utf-8") == run(*command.split()).out
        assert (
            gzip.decompress(Path("results.txt.gz").read_bytes()) == contents()[Path("results.txt")]
        )


def test_vectors_in_each_format(run):
    for name in ["v.npy", "v.csv", "v.tsv.gz", "v.jsonl", "v.json", "v.parquet"]:
        assert run("encode", "p.csv", "--columns", "b", "--out", name).status == 0
    for found in [
        np.loadtxt("v.csv", delimiter=","),
        np.loadtxt("v.tsv.gz"),
        pd.read_json("v.jsonl", lines=True)["vector"].tolist(),
        pd.read_json("v.json")["vector"].tolist(),
        pd.read_parquet("v.parquet")["vector"].tolist(),
    ]:
        np.testing.assert_allclose(found, np.load("v.npy"), atol=1e-6)
    assert pd.read_parquet("v.parquet")["b"].tolist() == B


@pytest.mark.parametrize(
    "command",
    [
        "score p.csv --out out.xls",
        "score p.csv --out out.npy",
        "score p.csv --json --out out.xlsx",
        "encode t.txt --out out.xlsx",
        "encode t.txt --out out.npy.gz",
        "dedupe t.txt --out out.zip",
        "dedupe t.txt --report out.pdf",
        "parse dogs --out out.csv",
        "compare dogs cats --out out.xlsx",
        "compare dogs cats --html out.pdf",
        "space v.vec --out out.parquet",
    ],
)
def test_a_format_that_cannot_be_written_is_refused(run, command):
    before, result = contents(), run(*command.split())
    assert (result.status, result.err.count("\n"), contents()) == (2, 1, before)


@pytest.mark.parametrize(
    "command",
    [
        "score p.xlsx --out p.xlsx",
        "score title.csv --out title.csv",
        "score p.txt --json --out p.txt",
        "score words.csv --space v.vec --out v.vec",
        "encode t.txt --out link.txt",
        "parse --file t.txt --out t.txt",
        "calibrate p.csv --out p.csv",
        "evaluate p.csv --out p.csv",
        "neighbours --words t.txt --out t.txt",
        "neighbours dog --space v.vec --out v.vec",
        "space v.vec --reduce svd --dim 1 --out v.vec",
    ],
)
def test_no_input_is_replaced_by_less(run, command):
    FRAME.to_excel("p.xlsx", index=False)
    FRAME.to_csv("p.txt", index=False)
    pd.concat([FRAME.assign(label=[1, 0, 0])] * 4).to_csv("p.csv", index=False)
    Path("title.csv").write_text("Pilot study\n\n" + FRAME.to_csv(index=False))
    Path("words.csv").write_text("word1,word2\ndog,cat\n")
    Path("t.txt").write_text("dog\n")
    Path("link.txt").hardlink_to("t.txt")
    before, result = contents(), run(*command.split())
    assert (result.status, "would replace" in result.err, contents()) == (2, True, before)


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_score_may_add_its_columns_in_place(run, suffix):
    FRAME.to_json("p.jsonl", orient="records", lines=True)
    FRAME.to_parquet("p.parquet")
    assert run("score", f"p{suffix}", "--out", f"p{suffix}").status == 0
    scored = READERS[suffix](f"p{suffix}")
    pd.testing.assert_frame_equal(scored.iloc[:, :3], FRAME)
    assert scored["score"].notna().all()


@pytest.mark.parametrize("command", ["score", "dedupe --columns a"])
def test_a_workbook_keeps_its_values_and_number_formats(run, command):
    row = [A[0], "=B_x000B_", 0.125, datetime.datetime(2024, 1, 15), 42]
    formats = ["General", "General", "0.0%", "dd/mm/yyyy", "00000"]
    book = openpyxl.Workbook()
    book.active.append(["a", "b", "share", "day", "zip"])
    book.active.append(row)
    book.active["B2"].data_type = "s"
    for cell, number_format in zip(book.active[2], formats, strict=True):
        cell.number_format = number_format
    book.save("p.xlsx")
    assert run(*command.split(), "p.xlsx", "--out", "out.xlsx").status == 0
    cells = openpyxl.load_workbook("out.xlsx").active[2][:5]
    assert [cell.value for cell in cells] == row
    assert [cell.number_format for cell in cells] == formats
    assert cells[1].data_type == "s"


def test_parquet_keeps_its_types(run):
    others = {
        "id": pa.array([7, None, 9], pa.int16()),
        "at": pa.array([1, 2, 3], pa.timestamp("ns", "UTC")),
        "price": pa.array([Decimal("1.10"), None, Decimal("3.00")]),
        "tags": pa.array([["x"], [], None]),
        "raw": pa.array([b"\xff", b"", None]),
    }
    table = pa.table({"a": A, "b": B} | others).replace_schema_metadata({"owner": "me"})
    pq.write_table(table, "p.parquet", row_group_size=2)
    run("score", "p.parquet", "--out", "scored.parquet")
    scored = pq.read_table("scored.parquet")
    assert scored.select(table.column_names) == pq.read_table("p.parquet")
    assert scored.schema.metadata[b"owner"] == b"me"
    run("dedupe", "p.parquet", "--columns", "a", "--out", "kept.parquet")
    assert pq.read_table("kept.parquet") == pq.read_table("p.parquet").slice(0, 2)
    for out in ("out.csv", "out.jsonl", "out.xlsx"):
        assert run("score", "p.parquet", "--out", out).status == 0


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl"])
def test_embeddings_are_neither_texts_nor_differences(run, suffix):
    frame = pd.DataFrame({"said": [A[0], B[0]], "vector": [[0.5] * 20, [0.25] * 20]})
    frame.to_parquet("t.parquet")
    frame.to_json("t.jsonl", orient="records", lines=True)
    assert run("dedupe", f"t{suffix}", "--out", "kept.json").status == 0
    assert pd.read_json("kept.json").to_dict("records") == frame[:1].to_dict("records")


def test_json_of_mixed_types_becomes_parquet(run):
    lines = ['{"text": "It leaks a lot.", "n": 1, "x": 1}'] * 1500
    lines += ['{"text": "It rained all day.", "n": 1.5, "x": "one", "late": {}}']
    Path("t.jsonl").write_text("\n".join(lines))
    assert run("encode", "t.jsonl", "--out", "v.parquet").status == 0
    written = pq.read_table("v.parquet").drop_columns(["text", "vector"]).to_pylist()
    assert written[::1500] == [
        {"n": 1, "x": "1", "late": None},
        {"n": 1.5, "x": "one", "late": "{}"},
    ]


def test_parquet_names_its_extra_and_its_faults(run, monkeypatch):
    FRAME.to_parquet("p.parquet")
    Path("cut.parquet").write_bytes(Path("p.parquet").read_bytes()[:-20])
    assert "cut.parquet: This is no sound Parquet file" in run("score", "cut.parquet").err
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "rolevec[parquet]" in run("score", "p.parquet").err
    assert "rolevec[parquet]" in run("score", "p.csv", "--out", "out.parquet").err


def with_little_room():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))


@on_posix
@pytest.mark.parametrize(("unbuffered", "out"), [("1", "-"), ("", "kept.txt")])
def test_a_write_that_runs_out_of_room_is_an_error(unbuffered, out):
    Path("t.txt").write_text("".join(f"Order {number} is late.\n" for number in range(300)))
    with Path("stdout.txt").open("wb") as stdout:
        result = subprocess.run(
            [*ROLEVEC, "dedupe", "t.txt", "--fast", "--out", out],
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=with_little_room,
        )
    name = "standard output" if out == "-" else out
    assert result.returncode == 2
    assert result.stderr.endswith(f"Error: {name}: {os.strerror(errno.EFBIG)}.\n")
    assert not [*Path().glob("kept*"), *Path().glob(".*")]


@on_posix
def test_a_pipe_streams_and_sigterm_leaves_no_partial_file():
    command = [*ROLEVEC, "encode", "-", "--fast", "--workers", "1", "--out", "v.npy"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"The dog chased the cat.\n" * 4000)
        process.stdin.flush()
        for _ in range(3000):
            if written := [draft for draft in Path().glob(".*") if draft.stat().st_size]:
                break
            time.sleep(0.1)
        process.terminate()
        assert process.wait() in (-signal.SIGTERM, 128 + signal.SIGTERM)
    assert written
    assert not [*Path().glob(".*"), *Path().glob("v.npy")]
