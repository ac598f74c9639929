import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec.composition.regression import Moments, ridge, two_step, with_ones

GRID = [0.01, 0.3, 2, 50]


def obvious(X, Y, penalty, intercept):
    """The matrix and its GCV, straight from the normal equations and the hat matrix."""
    weights = np.diag([penalty] * X.shape[1] + [0] * intercept)
    X = with_ones(X) if intercept else X
    solver = np.linalg.inv(X.T @ X + weights) @ X.T
    rss = ((X @ solver @ Y - Y) ** 2).sum()
    return (solver @ Y).T, rss / (len(X) * (1 - np.trace(X @ solver) / len(X)) ** 2)


@given(st.integers(3, 14), st.integers(2, 9), st.booleans(), st.integers(0, 99))
def test_ridge_equals_its_obvious_form(n, dim, intercept, seed):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(size=(n, dim)), rng.normal(size=(n, 3))
    matrices, scores = zip(*(obvious(X, Y, penalty, intercept) for penalty in GRID), strict=True)
    fit = ridge(X, Y, GRID, intercept=intercept)
    assert fit.scores == pytest.approx(scores)
    assert fit.penalty == GRID[np.argmin(scores)]
    assert fit.matrix == pytest.approx(matrices[np.argmin(scores)], abs=1e-8)


@pytest.mark.parametrize("n", [2, 9])
def test_no_penalty_is_least_squares_of_least_norm(n):
    X, Y = np.random.default_rng(0).normal(size=(2, n, 4))
    expected = (np.linalg.pinv(with_ones(X)) @ Y).T
    assert ridge(X, Y, 0, intercept=True).matrix == pytest.approx(expected)


def test_the_prior_stands_where_the_examples_say_nothing():
    fit = ridge(np.array([[1.0, 0]]), np.array([[3.0, 2]]), 1, prior=np.eye(2))
    assert fit.matrix == pytest.approx(np.array([[2, 0], [1, 1]]))


@pytest.mark.parametrize(("n", "intercept"), [(1, False), (1, True), (2, True)])
def test_too_few_examples_leave_the_penalty_undetermined(n, intercept):
    X, Y = np.random.default_rng(0).normal(size=(2, n, 4)).astype(np.float32)
    fit = ridge(X, Y, [0, 1, 2], intercept=intercept)
    assert (fit.undetermined, fit.penalty, fit.matrix.dtype) == (True, 1, np.float32)


def test_two_steps_recover_a_tensor():
    rng = np.random.default_rng(0)
    tensor, objects = rng.normal(size=(2, 3, 4)), rng.normal(size=(9, 4))
    ids, subjects = rng.permutation(np.repeat([0, 2, 3, 5, 8], 4)), rng.normal(size=(20, 3))
    sentences = np.einsum("ijl,nj,nl->ni", tensor, subjects, objects[ids])
    assert two_step(subjects, sentences, ids, objects, 0) == pytest.approx(tensor)


@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize("penalties", [0, 2, (0.01, 1, 100)])
def test_moments_give_the_ridge_of_all_their_blocks(count, penalties):
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(count, 6)), rng.normal(size=(count, 2))
    X[:2, :2] = X[2:, 2:4] = X[:, 5] = 0
    moments = Moments(6, 2)
    for rows, columns in (slice(2), np.array([4, 2, 3])), (slice(2, None), np.array([0, 1, 4])):
        moments.add(X[rows, columns], Y[rows], columns)
    np.testing.assert_allclose(moments.ridge(penalties), ridge(X, Y, penalties).matrix, atol=1e-9)
