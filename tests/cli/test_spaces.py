"""The commands on spaces: space, fit, compose, neighbours and score --space."""

import csv
import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

from rolevec import read_vectors


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "words.dm": "red 3 0\ncar 0 4\nbus 4 3\nžluť 1 1\n",
        "seen.dm": "red_car 3 8\nred_bus 11 6\n",
        "list.txt": "red car red_car\nred bus red_bus\nred wug red_wug\n",
        "pairs.csv": "word1,word2,score\ncar,bus,5\ncar,wug,1\n",
    }.items():
        Path(name).write_text(text, "utf-8")


@pytest.fixture
def table(run):
    def table(command, *more):
        result = run(*command.split(), *more)
        assert result.status == 0, result.err
        return list(csv.DictReader(io.StringIO(result.out)))

    return table


def column(rows, name):
    return [row[name] for row in rows]


def test_an_experiment_from_counts_to_evaluation(shared, table):
    folder = shared / "dissect-reference"
    inputs = folder / "input"
    table("space --weight ppmi --reduce svd --dim 20 --out core.safetensors", inputs / "core.sm")
    table("space --core core.safetensors --out observed.dm.gz", inputs / "phrases.sm")
    [fitted] = table(
        "fit --composition lexical-function --space core.safetensors --observed observed.dm.gz "
        "--penalties 0.01,0.1,0.3,1,3,10,30,100,300,1000 --out lf.safetensors",
        *(inputs / "train_pairs.txt", "--test", inputs / "test_pairs.txt"),
    )
    assert round(float(fitted["mean_similarity"]), 2) == 0.71
    table(
        "fit --composition full-additive --space core.safetensors --observed observed.dm.gz "
        "--penalties 1 --out fa.safetensors",
        inputs / "train_pairs.txt",
    )
    table(
        "compose --fitted fa.safetensors --space core.safetensors --out composed.dm",
        inputs / "test_pairs.txt",
    )
    # Cosines do not depend on the signs that the SVD chose, so they must be DISSECT's.
    theirs = read_vectors(folder / "composition/full_additive.ridge1.intercept.composed.dm")
    seen = read_vectors(folder / "svd/phrases.ppmi_svd20.dm")
    expected = [theirs.similarity(label, label, among=seen) for label in theirs]
    Path("rated.txt").write_text("".join(f"{w} {w} {i % 7}\n" for i, w in enumerate(theirs)))
    table("score rated.txt --space composed.dm --among observed.dm.gz --out scored.csv")
    scores = np.loadtxt("scored.csv", delimiter=",", skiprows=1, usecols=3)
    assert scores == pytest.approx(expected, abs=1e-8)
    [figure] = table("evaluate scored.csv --columns 3,4 --metric spearman --resamples 0 --csv")
    correlation = spearmanr(expected, np.arange(30) % 7).statistic
    assert float(figure["value"]) == pytest.approx(correlation, abs=1e-4)


def test_a_sweep_goes_from_folder_to_folder_into_one_table(table):
    built = table("space words.dm --weight ppmi,none --normalise row --normalise none --out cores")
    assert [Path(file).stem for file in column(built, "file")] == [
        "words.ppmi.row",
        "words.ppmi",
        "words.row",
        "words.counts",
    ]
    table("space seen.dm --core cores --out observed")
    rows = table(
        "fit list.txt --space cores --observed observed --composition weighted-additive,"
        "full-additive --penalties 1 --penalties 2 --intercept yes,no --out models"
    )
    assert len(rows) == len(list(Path("models").iterdir())) == 4 * (1 + 2 * 2)
    assert "counts" in rows[0]["space"]
    assert [float(rows[0][name]) for name in ("alpha", "beta")] == pytest.approx([1, 2])


def test_spaces_are_stacked_and_converted(table):
    table("space words.dm seen.dm --out all.bin")
    assert read_vectors("all.bin").words[3:5] == ["žluť", "red_car"]


def test_folds_give_a_row_for_each_phrase(table):
    [row] = table(
        "fit list.txt --space words.dm --observed seen.dm --composition additive --folds 3 "
        "--details each.csv"
    )
    assert (row["measured_on"], row["phrases"], row["scored"]) == ("3-fold", "3", "2")
    assert Path("each.csv").read_text().splitlines()[-1].endswith("NA,NA,unknown: wug")


def test_compose_sweeps_weights_and_reports_coverage(run, table):
    command = "compose list.txt --space words.dm --composition weighted-additive --beta 0"
    assert column(table(command, "--alpha", "1,2"), "length") == [
        "3.0",
        "3.0",
        "NA",
        "6.0",
        "6.0",
        "NA",
    ]
    assert "Coverage: 2 of 3 phrases" in run(*command.split()).err


def test_score_keeps_the_table_and_gives_reasons(table):
    assert table("score pairs.csv --space words.dm") == [
        {"word1": "car", "word2": "bus", "score": "5", "score_2": "0.6", "reason": "NA"},
        {"word1": "car", "word2": "wug", "score": "1", "score_2": "NA", "reason": "unknown: wug"},
    ]
    first, _ = table("score pairs.csv --space words.dm --measure cosine,dot")
    assert (first["score_cosine"], first["score_dot"]) == ("0.6", "12.0")


def test_neighbours_in_a_file(run, table):
    Path("queries.txt").write_text("red\nwug\n")
    rows = table("neighbours --words queries.txt --space words.dm -k 2")
    assert column(rows, "neighbour") == ["bus", "žluť", "NA"]
    command = "neighbours car --space words.dm --among seen.dm --measure dot -k 1 --json"
    out = run(*command.split()).out
    assert json.loads(out) == {
        "word": "car",
        "rank": 1,
        "neighbour": "red_car",
        "score": 32,
        "reason": None,
    }


def test_neighbours_in_the_bundled_model(table, model):
    expected = [word for word, _ in model.space.neighbours("dog")]
    assert column(table("neighbours Dog"), "neighbour") == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("space words.dm --dim 2 --out x.dm", "need --reduce"),
        ("space words.dm --weight pmi --out x.dm", "Choose from: ppmi"),
        ("space words.dm --select many --out x.dm", "'many' is not a value"),
        ("space words.dm --weight ppmi,plog --out x.dm", "Give --out a folder"),
        ("space words.dm --out -", "written to a file"),
        ("space seen.dm --core words.dm --out x.dm", "keeps a core's operations"),
        ("compose list.txt --space words.dm", "Name a --composition"),
        ("compose list.txt --space words.dm --composition dilation --alpha 1", "takes --alpha"),
        ("compose list.txt --space words.dm --fitted words.dm", "no phrase model"),
        ("neighbours wug --space words.dm", "unknown: wug"),
        ("neighbours car --space words.dm --measure cos", "Choose from: cosine"),
        ("score pairs.csv --measure dot", "--space"),
    ],
)
def test_bad_requests_get_one_message_and_write_nothing(run, command, message):
    result = run(*command.split())
    assert (result.status, result.out, len(list(Path().iterdir()))) == (2, "", 4)
    assert message in result.err


def test_a_windows_code_page_changes_nothing():
    locale = {
        "PYTHONIOENCODING": "cp1252",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    for command in ["space words.dm --out copy.sm", "neighbours bus -k 1 --space copy.sm"]:
        arguments = [sys.executable, "-m", "rolevec", *command.split()]
        result = subprocess.run(arguments, env=os.environ | locale, capture_output=True, check=True)
    assert "bus,1,žluť," in result.stdout.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux.")
@pytest.mark.parametrize(
    ("start", "command"),
    [
        (b"1000000000 300\n", "space huge.gz --out x.dm"),
        (b"99000000 300\n", "space huge.gz --out x.dm"),
        (b"", "compose huge.gz --space words.dm --composition additive"),
    ],
)
def test_huge_claims_are_refused_under_a_memory_cap(start, command):
    Path("huge.gz").write_bytes(gzip.compress(start) + gzip.compress(b"a" * 10**7) * 1000)
    capped = "import resource as r; r.setrlimit(r.RLIMIT_AS, (2 << 30,) * 2)\n"
    capped += "from rolevec.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", capped, *command.split()],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr[:20]) == (2, "Error: huge.gz, line")
