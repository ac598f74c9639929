"""`dedupe`, `index`, `search` and `calibrate`."""

import csv
import json
from pathlib import Path

import pytest

PAID, PASSIVE = "The bank paid the broker.", "The broker was paid by the bank."
SWAPPED = "The broker paid the bank."


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, *lines, encoding="utf-8"):
    Path(name).write_bytes("".join(lines).encode(encoding))
    return name


@pytest.mark.parametrize(
    ("name", "header", "row", "encoding"),
    [
        ("a.txt", "", "{}\n", "utf-8"),
        ("a.csv", "id;text;label\r\n", '007;"{}";café\r\n', "utf-16"),
        ("a.tsv", "n\tsentence\n", "1.50\t {} \n", "utf-8-sig"),
        ("a.jsonl", "", '{{"n": 1e3,  "text": "{}"}}\n', "utf-8"),
    ],
)
def test_kept_rows_are_copied_unchanged(run, name, header, row, encoding):
    write(name, header, *map(row.format, [PAID, PASSIVE, SWAPPED, PAID]), encoding=encoding)
    result = run("dedupe", name, "--out", "out")
    assert "Kept 2 and dropped 2" in result.err
    kept = header + row.format(PAID) + row.format(SWAPPED)
    assert Path("out").read_bytes() == kept.encode(encoding)


def test_several_text_columns_need_a_choice(run):
    write("a.csv", "question,answer\n", f"{PAID},yes\n", f"{PASSIVE},no\n")
    refused = run("dedupe", "a.csv")
    assert (refused.status, "--columns" in refused.err) == (2, True)
    assert run("dedupe", "a.csv", "--columns", "question").out == f"question,answer\n{PAID},yes\n"
    assert run("dedupe", "a.csv", "--columns", "question,answer").out == Path("a.csv").read_text()


def test_labels_are_not_taken_for_the_texts(run):
    result = run("dedupe", write("a.csv", "id,text,label\n1,,spam\n2,,spam\n"))
    assert (result.status, "--columns" in result.err) == (2, True)


def test_against_drops_only_leaks(run):
    write("train.txt", f"{SWAPPED}\n{SWAPPED}\n\n{PASSIVE}\n")
    write("test.csv", "id,text\n", "1,It rained.\n", f"2,{PAID}\n")
    result = run("dedupe", "train.txt", "--against", "test.csv", "--report", "r.tsv")
    assert result.out == f"{SWAPPED}\n{SWAPPED}\n"
    assert f"\n4\t{PASSIVE}\t3\t{PAID}\t" in Path("r.tsv").read_text()
    found = json.loads(run("dedupe", "train.txt", "--against", "test.csv", "--json").out)
    assert (found["kept"], found["duplicates"]) == ([0, 1], {"2": 1})


def test_reports_account_for_drops_and_keep_text_as_text(run):
    write("a.txt", "=SUM(A1)\n" * 2, "<script>alert(1)</script>\n" * 2, f"{PAID}\n{SWAPPED}\n")
    assert run("dedupe", "a.txt", "--report", "r.csv", "--html", "r.html").status == 0
    _, formula, script = csv.reader(Path("r.csv").read_text().splitlines())
    assert formula == ["2", "'=SUM(A1)", "1", "'=SUM(A1)", "1.0"]
    assert script[::2] == ["4", "3", "1.0"]
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "swapped roles" in page.partition("Near misses</h2>")[2]


@pytest.mark.parametrize(
    "options",
    [
        ["--out", "./a.txt"],
        ["--out", "link.txt"],
        ["--html", "a.txt"],
        ["--against", "b.txt", "--report", "b.txt"],
        ["--out", "b.txt", "--report", "b.txt"],
        ["--report", "b.txt", "--out", "absent/c.txt"],
    ],
)
def test_no_output_replaces_what_is_needed(run, options):
    files = [Path(write(name, f"{PAID}\n" * 2)) for name in ("a.txt", "b.txt")]
    Path("link.txt").hardlink_to("a.txt")
    assert run("dedupe", "a.txt", *options).status == 2
    assert {file.read_text() for file in files} == {f"{PAID}\n" * 2}


def test_an_empty_file_has_no_duplicates(run):
    assert run("dedupe", write("a.csv", "text\n"))[:2] == (0, "text\n")
    assert run("dedupe", write("b.txt", f"{PAID}\n"), "--against", "a.csv").out == f"{PAID}\n"


def test_index_then_search(run):
    write("a.csv", "ID,text,year\n", f"=1+1,{PAID},2020\n", f"b,{SWAPPED},2021\n")
    for _ in range(2):
        assert "holds 2" in run("index", "índice", "a.csv", "--id", "id").out
    first, _, why = run("search", "índice", PASSIVE, "--explain").out.splitlines()
    assert first.endswith(f"  =1+1  {PAID}")
    assert "swapped roles" in why
    run("search", "índice", PASSIVE, "-k", 1, "--out", "hits.csv")
    assert Path("hits.csv").read_text().endswith(f",'=1+1,{PAID}\n")
    hit = json.loads(run("search", "índice", "--agent", "broker", "--verb", "pay", "--json").out)
    assert hit == {"id": "b", "text": SWAPPED, "score": 1, "metadata": {"ID": "b", "year": "2021"}}
    assert json.loads(run("search", "índice", PASSIVE, "--match", "--json").out)["id"] == "=1+1"
    assert json.loads(run("index", "índice", "--remove", "=1+1", "--json").out)["size"] == 1
    assert run("search", "índice", PASSIVE, "--match", "--json")[:2] == (0, "")


def test_a_failed_command_creates_no_folder(run):
    write("a.csv", "id,text\n", f"1,{PAID}\n", f"1,{SWAPPED}\n")
    for arguments, cause in [
        (["search", "new", PAID], "no index here"),
        (["index", "new", "--remove", "1"], "no index here"),
        (["index", "new", "a.csv", "--id", "id"], "line 3: The id '1' is on line 2"),
        (["index", "new", "a.csv", "--id", "key"], "no column 'key'"),
        (["index", "a.csv", "new"], "folder comes first"),
    ]:
        result = run(*arguments)
        assert (result.status, cause in result.err, Path("new").exists()) == (2, True, False)


def test_calibrate_gives_a_threshold_that_dedupe_takes(run):
    write("p.csv", "a,b,score\n", f"{PAID},{PASSIVE},5\n{PAID},{SWAPPED},2\n" * 6)
    assert "p.csv: Found the label 5" in run("calibrate", "p.csv").err
    found = json.loads(run("calibrate", "p.csv", "--same-from", 4, "--json").out)
    assert (found["precision"], found["recall"], found["held_out"]) == (1, 1, 4)
    write("a.txt", f"{PAID}\n{PASSIVE}\n")
    assert run("dedupe", "a.txt", "--threshold", found["threshold"]).out == f"{PAID}\n"
