import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec.differences.sentences import align_sentences

sentence = st.lists(
    st.sampled_from(["bank", "paid", "broker", "not", "loan", "a", "!"]), max_size=5
)
texts = st.lists(sentence.map(" ".join), max_size=7)


def aligned(left, right, **options):
    groups = align_sentences(left.split("|"), right.split("|"), **options)
    return [(group.left, group.right) for group in groups]


@given(texts, texts)
def test_every_sentence_is_in_one_group_and_unmoved_groups_keep_their_order(left, right):
    groups = align_sentences(left, right)
    assert sorted(i for group in groups for i in group.left) == list(range(len(left)))
    assert [j for group in groups for j in group.right] == list(range(len(right)))
    steady = [i for group in groups if group.right and not group.moved for i in group.left]
    assert steady == sorted(steady)


@given(texts)
def test_a_text_pairs_with_itself_in_order(text):
    assert align_sentences(text, text) == [((i,), (i,), False) for i in range(len(text))]


@pytest.mark.parametrize(
    ("left", "right", "groups"),
    [
        (
            "I eat fish.|I do not eat meat.",
            "I do not eat fish.|I eat meat.",
            [((0,), (0,)), ((1,), (1,))],
        ),
        (
            "Cats fear dogs.|Dogs fear cats.",
            "Dogs fear cats too.|Cats fear dogs now.",
            [((1,), (0,)), ((0,), (1,))],
        ),
        (
            "Hello.|The tenant pays rent, waters the garden and locks the door.",
            "Hello.|The tenant pays rent.|He waters the garden.|He locks the door.",
            [((0,), (0,)), ((1,), (1, 2, 3))],
        ),
        (
            "Rent is due monthly.|Pets are welcome.",
            "Rent is due monthly.|Parking costs extra.",
            [((0,), (0,)), ((1,), ()), ((), (1,))],
        ),
    ],
)
def test_sentences_find_their_counterparts(left, right, groups):
    assert aligned(left, right) == groups
    assert sorted(aligned(right, left)) == sorted((b, a) for a, b in groups)


def test_vectors_pair_a_rewording_that_shares_no_word():
    texts = "Hello.|Pets are welcome.", "Hello.|Bring your animals."
    east, north = np.eye(2)[:, None]
    assert ((1,), (1,)) in aligned(*texts, vectors=lambda left, right: (east, east))
    assert ((1,), (1,)) not in aligned(*texts, vectors=lambda left, right: (east, north))


def test_edited_sentences_are_found_wherever_they_have_moved():
    rng = random.Random(0)
    left = [" ".join(f"w{rng.randrange(2000)}" for _ in range(10)) for _ in range(300)]
    order = rng.sample(range(300), 300)
    right = [left[i].partition(" ")[2] + " indeed" for i in order]
    assert [group.left for group in align_sentences(left, right)] == [(i,) for i in order]
