import csv
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest

PAIRS = 'id;left;right\n7;The dog chased the cat.;The cat was chased by the dog.\n3;wugzes;"a; b"\n'


def test_compare_gives_the_similarity(run, model):
    result = run("compare", "a red car", "a blue bus", "--json", "--composition", "plf")
    expected = model.similarity("a red car", "a blue bus", composition="plf")
    assert json.loads(result.out)["score"] == pytest.approx(expected)


def test_score_keeps_rows_and_columns_and_gives_reasons(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    first, second = csv.DictReader(io.StringIO(run("score", tmp_path / "pairs.csv", "--fast").out))
    assert list(first) == ["id", "left", "right", "score", "unknown_words", "backed_off", "reason"]
    assert (first["id"], second["id"], second["right"]) == ("7", "3", "a; b")
    assert float(first["score"]) > 0.9
    assert (second["score"], second["unknown_words"]) == ("NA", "wugzes")
    assert "no known word" in second["reason"]
    lines = run("score", tmp_path / "pairs.csv", "--fast", "--json").out.splitlines()
    assert json.loads(lines[1])["score"] is None


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_encode_writes_one_row_for_each_line(run, model, tmp_path):
    texts = ["a dog, barking", "", "two cats"] * 500
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    run("encode", tmp_path / "texts.txt", "--out", tmp_path / "vectors.npy")
    np.testing.assert_allclose(np.load(tmp_path / "vectors.npy"), model.encode(texts), atol=1e-6)
    printed = np.loadtxt(io.StringIO(run("encode", tmp_path / "texts.txt").out), max_rows=3)
    np.testing.assert_allclose(printed, model.encode(texts[:3]), atol=1e-6)


def test_parse_shows_the_roles(run):
    assert "agent of chase: dogs" in run("parse", "Cats are chased by dogs").out
    parse = json.loads(run("parse", "dogs bark", "--json").out)
    assert parse["links"] == [{"head": 1, "role": "agent", "dependent": 0}]


def test_neighbours_in_the_bundled_space(run):
    assert "cat" in run("neighbours", "dog").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "absent.csv"], "absent.csv"),
        (["encode", "absent.txt"], "absent.txt"),
        (["compare", "a", "b", "--model", "absent"], "no such folder"),
        (["compare", "a", "b", "--composition", "best"], "Choose from"),
        (["compare", "a", "b", "--set", "plf"], "--set"),
        (["parse"], "either"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(run, arguments, cause):
    result = run(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_standard_streams_are_utf8_under_another_locale():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "rolevec", "parse", "-"]
    output = subprocess.check_output(command, input="Łukasz met Zoë".encode(), env=environment)
    assert "Łukasz met Zoë" in output.decode()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rolevec", "--help"]
    imported = {
        line.split()[-1]
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "typer" in imported
    assert imported.isdisjoint({"spacy", "numpy", "scipy", "sklearn"})
