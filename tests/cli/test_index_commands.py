"""`index` and `search`."""

import json
from pathlib import Path

import pytest

PAID, PASSIVE = "The bank paid the broker.", "The broker was paid by the bank."
SWAPPED = "The broker paid the bank."


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, *lines):
    Path(name).write_text("".join(lines), encoding="utf-8")


def found(run, *arguments):
    result = run("search", "index", *arguments, "--json")
    assert result.status == 0, result.err
    return [json.loads(line)["id"] for line in result.out.splitlines()]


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


def test_match_by_meaning(run):
    write("a.txt", "Can I get a refund for my order?\n")
    run("index", "index", "a.txt", "--fast")
    paraphrase = "Can I get my money back for my order?"
    assert found(run, paraphrase, "--match") == []
    assert found(run, paraphrase, "--match", "--same", "meaning") == [0]
    assert "go with --match" in run("search", "index", paraphrase, "--same", "meaning").err


def test_filters_expiry_and_clearing(run):
    Path("a.csv").write_text(f"id,text,tenant\na,{PAID},7\nb,{PAID},acme\n")
    Path("b.jsonl").write_text(json.dumps({"id": "c", "text": PAID, "tenant": 7}))
    run("index", "index", "a.csv", "--id", "id", "--fast", "--ttl", 999)
    run("index", "index", "b.jsonl", "--id", "id")
    assert (
        "Added 2 and removed 0. The index holds 3" in run("index", "index", "a.csv", "--ttl", 0).out
    )
    assert found(run, PASSIVE, "--where", "tenant=7") == ["c", "a"]
    assert found(run, PASSIVE, "--match", "--where", "tenant=acme") == ["b"]
    assert "removed 2" in run("index", "index", "--clear", "--where", "tenant=7").out
    assert found(run, "--verb", "pay") == ["b"]
    for arguments, cause in [
        (["--where", "tenant=acme"], "goes with --clear"),
        (["--clear", "--where", "acme"], "tenant=acme"),
        (["--clear", "a.csv"], "without a file"),
        (["--ttl", 5], "Give a file"),
    ]:
        result = run("index", "index", *arguments)
        assert (result.status, cause in result.err) == (2, True)
    assert "removed 1. The index holds 0" in run("index", "index", "--clear").out
