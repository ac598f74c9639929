import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array, issparse

from rolevec import InputError, RolevecWarning, Space
from rolevec.spaces.matrices import dense
from rolevec.spaces.measures import MEASURES

WORDS = list("abcde")
COUNTS = arrays(np.int64, (5, 4), elements=st.integers(0, 9), fill=st.nothing())
STEPS = st.lists(
    st.sampled_from(
        [
            *(lambda s, name=name: s.weight(name) for name in ("ppmi", "epmi", "plmi", "plog")),
            lambda s: s.weight(smoothing=0.75),
            lambda s: s.normalise(),
            lambda s: s.normalise("sum"),
            lambda s: s.normalise("sum", whole=True),
        ]
    ),
    max_size=3,
)


def after(steps, space):
    for step in steps:
        space = step(space)
    return space


def random_space(rows=60, columns=40, dtype=np.float64):
    counts = np.random.default_rng(0).poisson(0.8, (rows, columns)).astype(dtype)
    return Space(map(str, range(rows)), csr_array(counts))


@given(COUNTS, STEPS)
def test_sparse_equals_dense_and_the_input_is_untouched(counts, steps):
    sparse, plain = Space(WORDS, csr_array(counts * 1.0)), Space(WORDS, counts * 1.0)
    result = after(steps, sparse)
    assert issparse(result.vectors)
    assert dense(result.vectors) == pytest.approx(after(steps, plain).vectors, abs=1e-9)
    assert (dense(sparse.vectors) == counts).all()
    assert (plain.vectors == counts).all()


@given(COUNTS, STEPS, st.sampled_from([0, 0.5, 1]))
def test_a_core_row_projects_to_its_own_vector(counts, steps, power):
    core = after(steps, Space(WORDS, counts)).select(3).reduce("svd", 2, power=power)
    assert core.project(["new"], counts[2:3])["new"] == pytest.approx(core["c"], abs=1e-6)


def test_smoothing_is_the_exponent_on_column_totals():
    space = Space(["a", "b"], [[1, 0], [0, 16]]).weight(smoothing=0.5)
    assert space.vectors == pytest.approx(np.log([[5, 1], [1, 5 / 4]]))


def test_single_precision_stays_single_and_counts_past_its_limit():
    space = random_space(dtype=np.float32).weight().select(30).normalise(whole=True)
    assert space.reduce("svd", 5, power=0.5).normalise().vectors.dtype == np.float32
    counts = csr_array(np.array([[2.0**24], *[[1.0]] * 99], np.float32))
    [scaling] = Space(map(str, range(100)), counts).normalise("sum", whole=True).operations
    assert 1 / scaling.factor == pytest.approx(2**24 + 99, abs=0.1)


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-8), (False, 0.05)])
def test_svd_gives_u_times_a_power_of_s(exact, tolerance, monkeypatch):
    monkeypatch.setattr("rolevec.spaces.reduction._SMALL", 0)
    space = random_space()
    u, s, _ = np.linalg.svd(dense(space.vectors))
    rows = space.reduce("svd", 3, power=0.5, exact=exact).vectors
    assert np.abs(rows) == pytest.approx(np.abs(u[:, :3] * s[:3] ** 0.5), abs=tolerance)


def test_more_dimensions_than_there_are_is_reported():
    with pytest.warns(RolevecWarning, match="2 dimensions, not 300"):
        assert Space(["a", "b"], np.eye(2, 3)).reduce("svd", 300).dim == 2


@pytest.mark.filterwarnings("ignore:NMF was still improving")
def test_nmf_recovers_a_non_negative_product():
    rng = np.random.default_rng(0)
    counts = rng.random((30, 3)) @ np.kron(np.eye(3), np.ones(4))
    space = Space(map(str, range(30)), counts).reduce("nmf", 3)
    [operation] = space.operations
    assert space.vectors.min() >= 0
    assert space.vectors @ (operation.q @ operation.r).T == pytest.approx(counts, abs=0.05)
    assert space.project(["x"], counts[:1])["x"] == pytest.approx(space["0"])


def test_new_counts_are_matched_to_the_core_by_column_name():
    core = Space(["a"], [[1, 2, 3]], ["x", "y", "z"]).select(2)
    with pytest.warns(RolevecWarning, match="1 columns"):
        new = core.project(["p"], csr_array([[7, 8, 9]]), ["y", "other", "z"])
    assert (new.columns, new["p"].tolist()) == (["z", "y"], [9, 7])


def test_stacking():
    first = Space(["a", "b"], [[1], [2]], ["x"])
    assert first.stack(Space(["c"], csr_array([[3]]))).rows("abc").tolist() == [[1], [2], [3]]
    wide = first.stack(Space(["b", "a"], [[4], [3]], ["y"]), beside=True)
    assert (wide.columns, wide.vectors.tolist()) == (["x", "y"], [[1, 3], [2, 4]])


@given(COUNTS, st.sampled_from(MEASURES), st.sampled_from([np.array, csr_array]))
def test_neighbours_are_the_other_words_by_similarity(counts, measure, layout):
    space = Space(WORDS, layout(counts))
    scores = {word: space.similarity("a", word, measure=measure) for word in "bcde"}
    found = space.neighbours("a", measure=measure)
    assert dict(found) == pytest.approx({w: s for w, s in scores.items() if not np.isnan(s)})
    assert found == sorted(found, key=lambda item: -item[1])


def test_unknown_words_and_zero_vectors_have_no_similarity():
    space = Space(["a", "zero"], [[1, 0], [0, 0]])
    assert np.isnan([space.similarity("a", "wug"), space.similarity("a", "zero")]).all()


def test_from_gensim():
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(2)
    vectors.add_vectors(["a", "b"], np.eye(2))
    assert Space.from_gensim(vectors).rows("ba").tolist() == [[0, 1], [1, 0]]


SIGNED = Space(["a", "b"], [[1, -1], [1, 2]], ["x", "y"])


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Space(["a", "a"], np.eye(2)), "'a' occurs 2 times"),
        (lambda: Space(["a"], np.eye(2)), "1 words, but the matrix needs 2"),
        (lambda: Space(["a"], [1, 2]), "one row for each word"),
        (lambda: SIGNED.weight(), "negative values"),
        (lambda: SIGNED.weight("pmi"), "ppmi, epmi"),
        (lambda: SIGNED.reduce("nmf", 1), "negative values"),
        (lambda: Space(["a"], [[np.nan]]).reduce("svd", 1), "NaN"),
        (lambda: SIGNED.select(0), "1 or more"),
        (lambda: SIGNED.neighbours("wug"), "no word 'wug'"),
        (lambda: SIGNED.project(["p"], [[1, 2, 3]]), "3 columns"),
        (lambda: SIGNED.stack(Space(["c"], [[1, 2]], ["y", "x"])), "different columns"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse()
