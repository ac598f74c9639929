import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rolevec.syntax.decoding import best_heads

NO_BIAS = np.zeros(5, np.float32)


def decoded(arcs, is_first):
    return best_heads(arcs, is_first, is_first.cumsum(axis=1), NO_BIAS)


@given(st.integers(0, 10_000), st.integers(1, 25))
def test_any_scores_give_one_tree_over_the_first_pieces(seed, size):
    rng = np.random.default_rng(seed)
    arcs = rng.standard_normal((4, size + 2, size + 2)).astype(np.float32)
    is_first = rng.random((4, size + 2)) < 0.8
    is_first[:, 1], is_first[:, [0, -1]] = True, False
    for heads, words in zip(decoded(arcs, is_first), map(np.flatnonzero, is_first), strict=True):
        reached = [word for word in words if heads[word] == 0]
        assert len(reached) == 1
        for head in reached:
            reached += [word for word in words if heads[word] == head]
        assert sorted(reached) == words.tolist()


def test_a_cycle_is_broken_where_that_costs_least():
    arcs = np.zeros((1, 5, 5), np.float32)
    arcs[0, 1, 0] = arcs[0, 2, 3] = arcs[0, 3, 2] = 9
    arcs[0, 2, 1], arcs[0, 3, 1] = 2, 8
    is_first = np.array([[False, True, True, True, False]])
    assert decoded(arcs, is_first).tolist() == [[0, 0, 3, 1, 0]]
