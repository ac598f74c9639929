"""`index` and `search`."""

import json
from pathlib import Path

import pytest

PAID, PASSIVE = "The bank paid the broker.", "The broker was paid by the bank."


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def found(run, *arguments):
    result = run("search", "index", *arguments, "--json")
    assert result.status == 0, result.err
    return [json.loads(line)["id"] for line in result.out.splitlines()]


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
