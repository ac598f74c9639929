"""The benchmark readers, against the counts that the sets' makers and copiers give."""

from collections import Counter

import numpy as np
import pytest

from benchmarks import datasets, determiners_and_order
from benchmarks.datasets import Datasets, MultipleChoice, Ranking


@pytest.fixture(scope="module")
def data(shared):
    return Datasets(shared)


@pytest.mark.parametrize(
    ("reader", "arguments", "pairs", "ratings"),
    [
        ("anvan1", [], 194, 8322),
        ("anvan2", [], 194, 9700),
        ("msrvid", [], 750, 750),
        ("onwn", [], 561, 561),
        ("stsb", ["train"], 5749, 5749),
        ("stsb", ["test"], 1379, 1379),
        ("sick", ["test"], 4927, 4927),
        ("sts3k_test", [], 1398, 1398),
        ("sts3k_tuning", [], 1402, 1402),
        ("paws_dev", [], 8000, 8000),
        ("gs", [2011], 199, 2500),
        ("gs", [2013], 199, 9950),
        ("ks2014_tuning", [], 108, 2603),
        ("ml2008_tuning", [], 120, 3600),
        ("ml2010_tuning", ["verbobjects"], 108, 1944),
        ("bird", [], 3345, 3345),
        ("men", ["dev"], 2000, 2000),
        ("simlex", [], 999, 999),
        ("simverb", ["dev"], 500, 500),
        ("wordsim", [], 353, 353),
    ],
)
def test_counts(data, reader, arguments, pairs, ratings):
    rated = getattr(data, reader)(*arguments)
    assert (len(rated.pairs), np.isfinite(rated.ratings).sum()) == (pairs, ratings)


def test_tuning_sets_hold_no_test_pair(data):
    def keys(*sets):
        return {frozenset(t.lower().strip(" .") for t in pair) for s in sets for pair in s.pairs}

    tests = keys(data.stsb("test"), data.sick("test"), data.msrvid(), data.sts3k_test())
    stsb = keys(data.stsb_tuning("train"), data.stsb_tuning("dev"))
    others = keys(data.sick_tuning("train"), data.msrvid_tuning(), data.sts3k_tuning())
    assert tests & keys(data.sick("train"))
    assert not tests & (stsb | others)
    assert not stsb & keys(data.msrvid().training)


def test_fixed_structures_have_the_right_roles(data):
    def roles(parse):
        return {(link.head.lemma, link.role, link.dependent.lemma) for link in parse.links}

    assert ("use", "patient", "knowledge") in roles(data.ml2010_tuning("verbobjects").pairs[0][0])
    assert ("stray", "agent", "thought") in roles(data.ml2008_tuning().pairs[0][0])
    relpron = data.relpron_tuning()
    assert relpron.correct.shape == (65, 518)
    found = set().union(*(roles(parse) for _, parse in relpron.pairs[:518]))
    assert {("install", "patient", "organization"), ("defend", "agent", "organization")} <= found


def test_eventsadapt_pairs_a_sentence_with_its_passive_and_its_reversal(data):
    items = data.eventsadapt_items()
    assert len(items) == 391
    assert all(" by " in passive for _, passive, _ in items)


def test_ties_and_missing_scores_do_not_go_to_the_right_answer():
    correct = np.array([[True, False, False], [True, False, True]])
    scores = np.array([0.5, 0.5, 0.1, 0.9, 0.2, np.nan])
    assert MultipleChoice("", [], correct).figure(scores) == 0.5
    assert Ranking("", [], correct).figure(scores) == pytest.approx((1 / 2 + (1 + 2 / 3) / 2) / 2)


def test_our_own_sets_are_whole():
    rows = datasets.roles_dev_rows()
    assert len({row["target"] for row in rows}) == len(rows) >= 420
    assert min(Counter(row["construction"] for row in rows).values()) >= 30
    saved = datasets.DATA / "determiners-and-order.tsv"
    assert saved.read_text(encoding="utf-8") == determiners_and_order.table()
    assert len(set(datasets.determiners_and_order().target_of)) == 110
