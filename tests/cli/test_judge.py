import csv
import io
import json

PAIRS = "id,old,new\n7,Shut the door.,Close the door.\n3,Pay within 30 days.,Pay within 60 days.\n"


def test_two_texts_exit_as_diff_does(run):
    same = run("judge", "Shut the door.", "Close the door.")
    different = run("judge", "Pay within 30 days.", "Pay within 60 days.")
    assert (same.status, different.status) == (0, 1)
    assert same.out.startswith("Same")
    assert different.out == 'Different (by rule): another number: "30 days" became "60 days"\n'
    assert run("judge", "Shut the door.", "Close the door.", "--threshold", "1").status == 1


def test_json_is_the_verdict(run, model, tmp_path):
    texts = "Pay within 30 days.", "Pay within 60 days."
    assert json.loads(run("judge", *texts, "--json").out) == model.judge(*texts).to_dict()
    run("judge", *texts, "--out", tmp_path / "verdict.json")
    assert json.loads((tmp_path / "verdict.json").read_text()) == model.judge(*texts).to_dict()


def test_a_table_keeps_its_rows_and_columns(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    result = run("judge", tmp_path / "pairs.csv")
    first, second = csv.DictReader(io.StringIO(result.out))
    assert list(first) == ["id", "old", "new", "same", "probability", "reason"]
    assert [(row["id"], row["same"].lower()) for row in (first, second)] == [
        ("7", "true"),
        ("3", "false"),
    ]
    assert (result.status, result.err) == (1, "Same: 1. Different: 1.\n")
    lines = run("judge", tmp_path / "pairs.csv", "--json").out.splitlines()
    assert [json.loads(line)["same"] for line in lines] == [True, False]


def test_a_table_of_pairs_that_all_agree_exits_with_0(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS.replace("60", "thirty"))
    assert run("judge", tmp_path / "pairs.csv").status == 0


def test_trouble_exits_with_2(run):
    for arguments, cause in [
        (["Shut the door. " * 50], "Give a table of pairs, or two texts"),
        (["a", "b", "--threshold", "2"], "from 0 to 1"),
        (["a", "b", "--columns", "1,2"], "for a table"),
    ]:
        result = run("judge", *arguments)
        assert (result.status, result.out) == (2, "")
        assert cause in result.err
