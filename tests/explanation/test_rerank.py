import math

import numpy as np
import pytest

from rolevec import InputError

QUERY = "The bank paid the broker."
CANDIDATES = [
    "The broker paid the bank.",
    "The bank did not pay the broker.",
    "The broker was paid by the bank.",
]


@pytest.mark.parametrize("scores", [[0.99, 0.96, 0.95], np.array([[-1.0, -1.05, -1.1]])])
def test_structural_differences_demote_and_are_named(model, scores):
    best, *demoted = model.rerank(QUERY, iter(CANDIDATES), scores)
    assert (best.text, best.score, best.differences) == (CANDIDATES[2], np.ravel(scores)[2], ())
    assert all(each.score < each.original_score for each in demoted)
    kinds = {each.position: [d.kind for d in each.differences] for each in demoted}
    assert kinds == {0: ["role-swap"], 1: ["negation"]}


def test_other_words_cost_nothing(model):
    assert model.rerank(QUERY, "The big bank paid the dealer.", [0.8])[0].score == 0.8


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_without_scores_it_uses_its_own_and_a_missing_text_comes_last(model):
    first, *_, last = model.rerank(QUERY, [None, *CANDIDATES])
    assert first.score == pytest.approx(model.similarity(QUERY, CANDIDATES[2]), abs=1e-5)
    assert last.position == 0
    assert math.isnan(last.score)
    assert model.rerank(QUERY, []) == []


def test_scores_must_match_the_candidates(model):
    with pytest.raises(InputError, match="3 candidates, but 1 scores"):
        model.rerank(QUERY, CANDIDATES, [1])
