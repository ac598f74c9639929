"""Each kind of wording that has been merged or kept apart wrongly, under every bundled parser."""

import json
from pathlib import Path

import pytest

import rolevec
from rolevec.differences.find import compare_sentences, differences, signature

HERE = Path(__file__).parent
REPORTED = [json.loads(line) for line in (HERE / "reported.jsonl").read_text("utf-8").splitlines()]
# These have no differences. The other kinds of paraphrase are the judge's to forgive.
FORM = {
    "operator-spacing",
    "capital-contraction",
    "name-case",
    "unknown-words",
    "markdown",
    "amount-spelling",
}
LOOSE = {"substitution", "addition"}


def labelled(mark):
    lines = (HERE / "kinds.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    cells = [row[1:] for row in rows if row[0] == mark]
    return [[cell.replace("\\n", "\n").replace("\\t", "\t") for cell in row] for row in cells]


@pytest.fixture(scope="module", params=["default", "fast"])
def parser(request, model):
    return model if request.param == "default" else rolevec.load(fast=True)


def compared(model, pairs):
    """Each pair with its differences, in both directions."""
    parses = list(model.parse_all(text for pair in pairs for text in pair))
    for a, b in zip(parses[::2], parses[1::2], strict=True):
        for first, second in (a, b), (b, a):
            found = differences(first, second)
            allow = {each.kind for each in found}
            assert signature(first, allow) == signature(second, allow), (a, b)
            yield (first.text, second.text), found


def bearings(found):
    return {each.bearing for each in found}


def test_form_alone_is_no_difference(parser):
    pairs = labelled("=") + [(row["a"], row["b"]) for row in REPORTED if row["kind"] in FORM]
    assert [pair for pair, found in compared(parser, pairs) if found] == []


def test_a_change_of_meaning_is_decisive_and_passes_no_loose_rule(parser):
    changes = [row for row in REPORTED if not row["same"] and row["kind"] != "shared-preamble"]
    pairs = labelled("x") + [(row["a"], row["b"]) for row in changes]
    missed = [
        pair
        for pair, found in compared(parser, pairs)
        if "decisive" not in bearings(found) or LOOSE.issuperset(each.kind for each in found)
    ]
    assert missed == []


def test_only_the_judge_forgives_a_polite_modal_or_statements_in_another_order(parser):
    results = compared(parser, labelled("~"))
    assert [pair for pair, found in results if bearings(found) != {"harmless"}] == []


def test_no_reported_paraphrase_is_vetoed(parser):
    pairs = [(row["a"], row["b"]) for row in REPORTED if row["same"]]
    assert [pair for pair, found in compared(parser, pairs) if "decisive" in bearings(found)] == []


def test_a_long_shared_prompt_leaves_only_the_sentence_that_differs(parser):
    for row in REPORTED:
        if row["kind"] == "shared-preamble":
            (group,) = compare_sentences(*parser.parse_all([row["a"], row["b"]]))
            assert row["a"].endswith(group.left)
            assert len(group.left) < 60


@pytest.mark.parametrize(
    ("a", "b", "bearing"),
    [
        ("The printer is broken.", "The printer doesn't work.", "open"),
        ("I have a headache.", "My head hurts.", "open"),
        ("How do I reset my password?", "How do you reset your password?", "open"),
        ("A man is near a car.", "A man is close to a car.", "open"),
        ("He rarely comes.", "He hardly comes.", "open"),
        ("He seldom comes here.", "He does not often come here.", "open"),
        ("We play unless it rains.", "We play if it does not rain.", "open"),
        ("Staff may not smoke.", "Staff must not smoke.", "open"),
        ("Staff may smoke.", "Staff must smoke.", "decisive"),
        ("Choose the easiest route.", "Choose the least difficult route.", "open"),
        ("Why did you come here?", "What did you come here for?", "open"),
        ("Is it possible to pay later?", "Am I able to pay later?", "open"),
        ("It stood for thirty years.", "It stood for three decades.", "open"),
        ("Reply within two days.", "Reply within 48 hours.", "open"),
        ("Reply within two days.", "Reply within 24 hours.", "decisive"),
        ("Will the pass cover it?", "Does the pass cover it?", "open"),
        ("Will the pass cover it?", "Did the pass cover it?", "decisive"),
        ("What is the cause of the fault?", "What are the causes of the fault?", "open"),
        ("Where is my parcel?", "Where are my parcels?", "decisive"),
        ("Drop the old indexes.", "Drop the old indices.", "open"),
        ("Keep it __really__ short.", "Keep it really short.", "open"),
        ("She was born in 1950 in Peru.", "She was born in Peru in 1950.", "open"),
        ("Women were not admitted to the guild.", "Women were excluded from the guild.", "open"),
        ("What is a tariff?", "What is a tariff? What does the word mean?", "open"),
        ("Where is my order?", "Where is my order? It is number 5512.", "decisive"),
        ("Reset my password.", "Hello. Reset my password. Thank you.", "harmless"),
        ("Reset my password.", "Reset my password. Close the account.", "decisive"),
    ],
)
def test_a_rule_decides_only_where_nothing_can_make_up_for_the_change(parser, a, b, bearing):
    for _, found in compared(parser, [(a, b)]):
        assert bearings(found) - {"open"} == {bearing} - {"open"}
        assert found
