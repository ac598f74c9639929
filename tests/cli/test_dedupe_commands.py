"""`dedupe` and `calibrate`."""

import csv
import json
from pathlib import Path

import numpy as np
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


def test_an_empty_file_is_named(run):
    result = run("dedupe", write("a.txt"), "--same", "meaning", "--html", "r.html")
    assert (result.status, result.out) == (0, "")
    assert "a.txt has no texts" in result.err
    assert "has no texts" in Path("r.html").read_text(encoding="utf-8")


def test_rows_that_differ_in_another_column_are_kept(run):
    write("a.csv", "id,text,stars\n", f"1,{PAID},5\n", f"2,{PAID},1\n", f"3,{PASSIVE},5\n")
    result = run("dedupe", "a.csv")
    assert result.out == f"id,text,stars\n1,{PAID},5\n2,{PAID},1\n"
    assert "by text and stars. --columns text compares" in result.err


def test_meaning_is_offered_and_then_merges_a_paraphrase(run):
    write("a.txt", "Shut the door.\nOpen the door.\nClose the door.\n")
    assert "dropped 0. --same meaning" in run("dedupe", "a.txt").err
    np.save("v.npy", [[1, 0], [0, 1], [1, 0.1]])
    for options in [], ["--vectors", "v.npy"]:
        result = run("dedupe", "a.txt", "--same", "meaning", "--report", "r.csv", *options)
        assert result.out == "Shut the door.\nOpen the door.\n"
        (drop,) = csv.DictReader(Path("r.csv").read_text().splitlines())
        assert (drop["match_line"], '"Shut"' in drop["reason"]) == ("1", True)


def test_vectors_that_do_not_fit_are_refused(run):
    write("a.txt", f"{PAID}\n{SWAPPED}\n")
    np.save("short.npy", np.ones((1, 4)))
    np.save("objects.npy", np.array([{}, {}]))
    for name in "short.npy", "objects.npy", "absent.npy", write("text.npy", "1 2"):
        result = run("dedupe", "a.txt", "--same", "meaning", "--vectors", name)
        assert (result.status, name in result.err) == (2, True)


def test_calibrate_gives_a_threshold_that_dedupe_takes(run):
    write("p.csv", "a,b,score\n", f"{PAID},{PASSIVE},5\n{PAID},{SWAPPED},2\n" * 6)
    assert "p.csv: Found the label 5" in run("calibrate", "p.csv").err
    found = json.loads(run("calibrate", "p.csv", "--same-from", 4, "--json").out)
    assert (found["precision"], found["recall"], found["held_out"]) == (1, 1, 4)
    write("a.txt", f"{PAID}\n{PASSIVE}\n")
    assert run("dedupe", "a.txt", "--threshold", found["threshold"]).out == f"{PAID}\n"
