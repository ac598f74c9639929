import math
from itertools import permutations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.datasets import Datasets
from rolevec import InputError, deduplicate
from rolevec.arrays import unit
from rolevec.judging.verdict import Verdict
from rolevec.judging.wording import Rule
from rolevec.search import merging, sweep

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
LOOSE = "substitution,addition"
PAID, PASSIVE = "The bank paid the broker.", "The broker was paid by the bank."
SWAPPED = "The broker paid the bank."
POOL = [PAID, PASSIVE, SWAPPED, "the bank paid the broker", "The bank did not pay the broker."]
POOL += ["The big bank paid the broker.", "The bank paid the dealer.", "The firm paid the dealer."]
POOL += ["Ship 5 boxes.", "Ship five boxes.", "Ship 6 boxes.", "", "?!", "!?"]


def score_if_same(model, a, b, allow, threshold):
    """The rule, as the docs state it."""
    if a == b:
        return 1
    why = model.explain(a, b)
    allowed = all(difference.kind in allow.split(",") for difference in why.differences)
    return why.score if allowed and why.score >= threshold else None


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(POOL), max_size=7),
    st.none() | st.lists(st.sampled_from(POOL), max_size=3),
    st.sampled_from(["", LOOSE, "number", "role-swap,negation"]),
    st.sampled_from([0.2, 0.75]),
)
def test_it_equals_comparing_each_text_with_every_kept_one(model, texts, against, allow, threshold):
    result = deduplicate(texts, against=against, allow=allow, threshold=threshold, near_misses=2)
    assert sorted([*result.kept, *result.duplicates]) == list(range(len(texts)))
    for position, text in enumerate(texts):
        earlier = {i: texts[i] for i in result.kept if i < position}
        others = earlier if against is None else dict(enumerate(against))
        same = {i: score_if_same(model, t, text, allow, threshold) for i, t in others.items()}
        assert (position in result.duplicates) == any(same.values())
        if position in result.duplicates:
            assert result.scores[position] == pytest.approx(
                same[result.duplicates[position]], abs=1e-5
            )
    plain = deduplicate(texts, against=against, allow=allow, threshold=threshold)
    assert plain.duplicates == result.duplicates


def test_a_chain_does_not_drift(model):
    a, b, c = "The bank paid the broker.", "The bank paid the farmer.", "The king paid the farmer."
    threshold = min(model.similarity(a, b), model.similarity(b, c)) - 0.001
    assert model.similarity(a, c) < threshold
    assert deduplicate([a, b, c], allow=LOOSE, threshold=threshold).duplicates == {1: 0}


def test_all_named_columns_must_match():
    columns = {"q": [PAID, PASSIVE, PASSIVE, SWAPPED, PAID], "a": ["Yes", "No", "Yes", "Yes", None]}
    frame = pd.DataFrame(columns, index=[9, 8, 7, 6, 5])
    for table in columns, frame, frame.to_dict("records"), iter(frame.to_dict("records")):
        assert deduplicate(table, columns=["q", "a"]).duplicates == {2: 0}
    assert deduplicate([(PAID, None), (PASSIVE, None)], columns=[0, 1]).duplicates == {1: 0}
    for table in frame, frame.to_numpy(), pa.table(columns), frame.set_axis([1, 0], axis=1):
        assert deduplicate(table, columns=[0, 1]).duplicates == {2: 0}
    assert deduplicate(frame, columns=0).duplicates == {1: 0, 2: 0, 4: 0}
    with pytest.raises(InputError, match="no column 0"):
        deduplicate([PAID, SWAPPED], columns=0)
    with pytest.raises(InputError, match="several columns"):
        deduplicate(frame)
    with pytest.raises(InputError, match="no column 'z'"):
        deduplicate(frame, columns="z")


def test_texts_come_as_people_hold_them(model):
    texts = [PAID, SWAPPED, PASSIVE]
    for held in iter(texts), np.array(texts), pd.DataFrame({"t": texts}), model.parse_all(texts):
        assert deduplicate(held).duplicates == {2: 0}
    assert deduplicate("aaa").kept == [0]


def test_texts_with_other_keys_are_never_merged():
    texts, keys = [PAID, PAID, PASSIVE, PASSIVE, PAID], ["a", math.nan, float("nan"), "b", "a"]
    assert deduplicate(texts, within=keys).duplicates == {2: 1, 4: 0}


def test_the_same_words_need_no_vector(fast):
    texts = ["kubernetes", "Kubernetes", "kubectl", "12+30", "12 + 30", "DON'T GO", "Don't go."]
    assert deduplicate(texts, model=fast).duplicates == {1: 0, 4: 3, 6: 5}


def test_near_misses_list_negations_and_opposites_whatever_their_score(fast):
    pairs = [("It works.", "It doesn't work."), ("Unlock.", "Lock."), ("I agree.", "I disagree.")]
    texts = [text for pair in [*pairs, ("Prices rose.", "Prices fell.")] for text in pair]
    misses = deduplicate(texts, near_misses=10, model=fast).near_misses
    found = {miss.position: (miss.other, miss.differences[0].kind) for miss in misses}
    assert found == {1: (0, "negation"), 3: (2, "opposite"), 5: (4, "opposite"), 7: (6, "opposite")}
    assert min(miss.score for miss in misses) < 0.6


REQUESTS = ["Shut the door.", "Open the door.", "Close the door.", "shut the door", "Buy a car."]
REQUESTS += ["Purchase a car.", "Buy 2 cars.", "Purchase two cars.", "Purchase 3 cars."]


def test_by_meaning_paraphrases_merge_and_opposites_do_not(model):
    result = deduplicate(REQUESTS, same="meaning", near_misses=5)
    assert result.duplicates == {2: 0, 3: 0, 5: 4, 7: 6}
    assert result.probabilities[2] == model.judge(REQUESTS[0], REQUESTS[2]).probability
    assert (result.near_misses[0].other, result.near_misses[0].position) == (0, 1)
    leaks = deduplicate(REQUESTS[1:4], against=REQUESTS[:1], same="meaning")
    assert leaks.duplicates == {1: 0, 2: 0}


def test_own_vectors_choose_the_candidates():
    texts = ["Shut the door.", "It rained.", "Buy a car.", "Close the door."]
    near, far = np.eye(3)[[0, 1, 2, 0]], [[1, 0], [0, 1], [0, 1], [0, 1]]
    assert deduplicate(texts, same="meaning", vectors=near).duplicates == {3: 0}
    assert deduplicate(texts, same="meaning", vectors=far).duplicates == {}
    split = {"against": texts[:3], "vectors": near[3:], "against_vectors": near[:3]}
    assert deduplicate(texts[3:], same="meaning", **split).duplicates == {0: 0}


@pytest.mark.parametrize("seed", range(5))
def test_judging_many_rows_at_once_equals_taking_them_in_turn(monkeypatch, fast, seed):
    rng = np.random.default_rng(seed)
    texts = [f"Call {a}{b}." for a in "bcdfg" for b in ("ax", "ex", "ix", "ox", "ux", "yx")]
    vectors = unit(rng.normal(size=(len(texts), 2)))
    agree = rng.random((len(texts), len(texts))) < 0.5

    def judged(pairs, *_):
        places = ((texts.index(a.text), texts.index(b.text)) for a, b in pairs)
        return [Verdict(bool(agree[place]), 0.5, "") for place in places]

    monkeypatch.setattr(merging, "judge_pairs", judged)
    at_once = deduplicate(texts, same="meaning", vectors=vectors, model=fast)
    monkeypatch.setattr(sweep, "STEP", 1)
    assert deduplicate(texts, same="meaning", vectors=vectors, model=fast) == at_once
    assert all(agree[kept, dropped] for dropped, kept in at_once.duplicates.items())
    assert set() < set(at_once.duplicates.values()) <= set(at_once.kept)


def test_near_misses_give_the_reason():
    result = deduplicate([PAID, "It rained.", SWAPPED, PASSIVE], near_misses=5)
    (miss,) = result.near_misses
    assert (miss.position, miss.other, miss.differences[0].kind) == (2, 0, "role-swap")
    (leak,) = deduplicate([SWAPPED], against=["It rained.", PAID], near_misses=5).near_misses
    assert (leak.position, leak.other) == (0, 1)


@pytest.mark.parametrize("allow", ["", LOOSE])
def test_copies_and_order_numbers_need_one_comparison_for_each_near_copy(monkeypatch, allow):
    calls, decide = [], Rule.decide
    monkeypatch.setattr(Rule, "decide", lambda *args: calls.append(args) or decide(*args))
    orders = [f"Cancel order {1000 + i} today." for i in range(180)]
    orders += [f"They answered {' '.join(order)}." for order in permutations("12345")]
    result = deduplicate([*orders, "cancel order 1007 today", *[PAID] * 5_000], allow=allow)
    assert result.duplicates == {300: 7} | dict.fromkeys(range(302, 5_301), 301)
    assert len(calls) == 1


def test_faiss_finds_the_copies_that_exact_search_does(sentences, request):
    texts = sentences + [text.lower() for text in sentences[::50]]
    planted = dict(enumerate(range(0, len(sentences), 50), len(sentences)))
    assert deduplicate(texts, allow=LOOSE, threshold=0.99).duplicates == planted
    request.getfixturevalue("small_is_large")
    assert deduplicate(texts, allow=LOOSE, threshold=0.99).duplicates == planted


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"allow": "typos"}, "Choose from"),
        ({"threshold": 90}, "0 to 1"),
        ({"same": "gist"}, "Choose from"),
        ({"same": "meaning", "allow": "name"}, "Leave out"),
        ({"vectors": [[1]]}, "same meaning"),
        ({"same": "meaning", "vectors": [[1], [2]]}, "one row for each"),
        ({"same": "meaning", "vectors": [[math.nan]]}, "NaN"),
        ({"same": "meaning", "vectors": [[1]], "against": [PAID]}, "against_vectors"),
        ({"within": [1, 2]}, "2 keys"),
    ],
)
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        deduplicate([PAID], **options)


def test_eventsadapt_passives_merge_and_reversals_do_not(shared):
    actives, passives, reversals = zip(*Datasets(shared).eventsadapt_items(), strict=True)

    def share_merged(others):
        # The item's number keeps each pair to itself.
        rows = [(text, str(i)) for side in (actives, others) for i, text in enumerate(side)]
        return len(deduplicate(rows, columns=[0, 1]).duplicates) / len(actives)

    assert share_merged(passives) >= 0.85
    assert share_merged(reversals) <= 0.02
