import csv
import json

import pytest

SCORED = "gold,score,score_2\n1,0.1,0.3\n2,0.2,NA\n3,0.4,0.2\n4,0.3,0.1\n"


def test_table_csv_and_json_hold_the_same_figures(run, write, tmp_path):
    path = write("scored.csv", SCORED)
    rows = json.loads(run("evaluate", path, "--metric", "spearman", "--json").out)
    assert [(row["system"], row["value"], row["coverage"], row["space"]) for row in rows] == [
        ("score", pytest.approx(0.8), 1, None),
        ("score_2", pytest.approx(-1), 0.75, None),
    ]
    run("evaluate", path, "--metric", "spearman", "--out", tmp_path / "figures.csv")
    saved = list(csv.DictReader((tmp_path / "figures.csv").read_text().splitlines()))
    assert [list(row) for row in saved] == [list(row) for row in rows]
    assert [float(row["low"]) for row in saved] == [row["low"] for row in rows]
    assert (saved[0]["p"], rows[0]["p"]) == ("NA", None)
    title, _, first, second = run("evaluate", path, "--metric", "spearman").out.splitlines()
    assert title == f"{path}: spearman"
    assert (first.split()[:2], second.split()[:2]) == (["score", "0.800"], ["score_2", "-1.000"])


def test_several_files_and_metrics_make_one_table(run, write):
    paths = [write(name, SCORED) for name in ("a.csv", "b.csv")]
    result = run("evaluate", *paths, "--metric", "pearson, spearman", "--csv", "--resamples", 0)
    assert len({tuple(row[:3]) for row in csv.reader(result.out.splitlines()[1:])}) == 8


def test_a_plot_shows_names_as_text(run, write, tmp_path):
    path = write("scored.csv", SCORED.replace("score_2", r"$\bad{$"))
    result = run("evaluate", path, "--columns", "1,2,3", "--plot", tmp_path / "plot.svg")
    assert result.status == 0
    assert r"$\bad{$ (75.0% scored)" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"), [(["--plot", "p.doc"], ".png"), (["--csv", "--json"], "not both")]
)
def test_bad_options_stop_before_any_output(run, write, options, message):
    result = run("evaluate", write("scored.csv", SCORED), *options)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
