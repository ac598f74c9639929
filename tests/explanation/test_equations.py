"""The equalities of the Convolution Conjecture paper. Each test computes its two sides apart."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy.special import expit

from rolevec import ConvolutionKernel, Explanation, Parse, Part
from rolevec.arrays import unit
from rolevec.composition.additive import Additive
from rolevec.composition.dual_space import DualSpace
from rolevec.composition.full_additive import FullAdditive
from rolevec.composition.lexical_function import LexicalFunction
from rolevec.composition.lexicon import Entries
from rolevec.composition.matrices import Matrix, Tensor, symbol
from rolevec.composition.multiplicative import Multiplicative
from rolevec.composition.plf import PLF
from rolevec.composition.settings import PAPER
from rolevec.composition.slots import SLOTS
from rolevec.composition.terms import Term
from rolevec.syntax import derivation as slot

DIM, RANK = 5, 3


class World:
    """Random vectors, matrices and tensors for any word: both a lexicon and its functors."""

    name, guess, dim = "random", True, DIM

    def __init__(self, seed, *, positive=False):
        self.rng, self.positive = np.random.default_rng(seed), positive
        self.vector, self.get = cache(self._vector), cache(self._functor)

    def __getitem__(self, words):
        return [self.vector(word) for word in words.split()]

    def __repr__(self):
        return "World"

    def random(self, *shape):
        return self.rng.normal(size=shape)

    def look_up(self, keys):
        vectors = np.array([self.vector(lemma) for _, lemma, _ in keys])
        return Entries(vectors, np.ones(len(keys)), np.ones(len(keys), bool))

    def _vector(self, word):
        return unit(np.abs(self.random(DIM))) if self.positive else self.random(DIM)

    def _functor(self, lemma, kind):
        if kind == slot.TRIPLE:
            bases, core = self.random(3, RANK, DIM), self.random(RANK, RANK, RANK)
            return Tensor(symbol(lemma, kind), bases, core)
        return Matrix(symbol(lemma, kind), self.random(DIM, DIM))


seeds = st.integers(0, 2**32)
worlds = seeds.map(World)


def phrase(text):
    shapes = {
        1: [("NOUN", 0, "root")],
        2: [("ADJ", 2, "amod"), ("NOUN", 0, "root")],
        3: [("NOUN", 2, "nsubj"), ("VERB", 0, "root"), ("NOUN", 2, "obj")],
        4: [("ADJ", 2, "amod"), ("NOUN", 3, "nsubj"), ("VERB", 0, "root"), ("NOUN", 3, "obj")],
    }
    words = text.split()
    return Parse.from_rows((w, w, *row) for w, row in zip(words, shapes[len(words)], strict=True))


TALL_BOY, RED_CAT = phrase("tall boy"), phrase("red cat")
GOATS, COWS = phrase("goats eat grass"), phrase("cows drink water")


def frobenius(a, b):
    """Eq. 1"""
    assert a.shape == b.shape
    return (a * b).sum()


def composed(composition, a, b):
    return composition.compose(a) @ composition.compose(b)


def cosine(x, y):
    return unit(x) @ unit(y)


def explained(composition, a, b):
    return Explanation(composition, a, b, 100, ())


def tensors(term):
    return [factor.tensor for factor in term.factors]


@given(worlds)
def test_eq_2_dot_product(world):
    a, b = world["a b"]
    assert a @ b == approx(frobenius(np.eye(DIM), np.outer(a, b)))


@given(worlds)
def test_eq_3_matrices(world):
    (x, y), (A, B) = world["x y"], world.random(2, DIM + 2, DIM)
    left = Part("A·x", (), A @ x, source=x, operators=(Matrix("A", A),))
    right = Part("B·y", (), B @ y, source=y, operators=(Matrix("B", B),))
    structural, lexical = tensors(Term(0, left, right, 1))
    assert structural == approx(A.T @ B)
    assert lexical == approx(np.outer(x, y))
    assert (A @ x) @ (B @ y) == approx(frobenius(structural, lexical))


@given(worlds)
def test_eq_4_tensors(world):
    (x, y, a, c), (A, B) = world["x y a c"], world.random(2, DIM, DIM, DIM)
    left = np.einsum("i,ijk,k", x, A, y) @ np.einsum("i,ijk,k", a, B, c)
    contracted = np.einsum("ijk,ljm->iklm", A, B)
    assert left == approx(frobenius(contracted, np.einsum("i,k,l,m", x, y, a, c)))


@given(worlds)
def test_eq_9_additive(world):
    additive = Additive(world)
    products = [x @ y for x, y in product(world["tall boy"], world["red cat"])]
    assert composed(additive, TALL_BOY, RED_CAT) == approx(sum(products))
    assert additive.as_kernel()(TALL_BOY, RED_CAT) == approx(sum(products))
    size = np.linalg.norm(sum(world["tall boy"])) * np.linalg.norm(sum(world["red cat"]))
    terms = explained(additive, TALL_BOY, RED_CAT).terms
    assert [term.value * size for term in terms] == approx(sorted(products, key=abs)[::-1])


@given(worlds)
def test_eq_10_multiplicative(world):
    tall, boy, red, cat = world["tall boy red cat"]
    whole, composition = (tall * boy) @ (red * cat), Multiplicative(world)
    assert whole == approx((tall * red * boy * cat) @ np.ones(DIM))
    assert whole == approx(composition.as_kernel()(TALL_BOY, RED_CAT))
    [term] = explained(composition, TALL_BOY, RED_CAT).terms
    assert [factor.label for factor in term.factors] == ["tall ⊙ red", "boy ⊙ cat"]
    assert whole == approx(np.dot(*tensors(term)))
    assert term.value == approx(cosine(tall * boy, red * cat), abs=1e-6)


def check_full_additive(world, a, b, slots):
    matrices = world.random(len(SLOTS), DIM, DIM)
    composition = FullAdditive(world, matrices, content_only=False)
    labels = [matrices[SLOTS.index(name)] for name in slots]
    left, right = (list(zip(labels, world[parse.text], strict=True)) for parse in (a, b))
    factored = sum(frobenius(X.T @ Y, np.outer(x, y)) for (X, x), (Y, y) in product(left, right))
    assert composed(composition, a, b) == approx(factored)
    assert composition.as_kernel()(a, b) == approx(factored)
    terms = explained(composition, a, b).terms
    assert len(terms) == len(slots) ** 2
    assert [term.value for term in terms] == approx([frobenius(*tensors(t)) for t in terms])


@given(worlds)
def test_eq_12_full_additive_of_two_words(world):
    check_full_additive(world, TALL_BOY, RED_CAT, ["modifier", "noun"])


@given(worlds)
def test_eq_13_full_additive_of_three_words(world):
    check_full_additive(world, GOATS, COWS, ["subject", "verb", "object"])


@given(worlds)
def test_additive_is_the_limit_of_full_additive(world):
    rotation, _ = np.linalg.qr(world.random(DIM, DIM))  # With it in each slot, XᵀY = I.
    noise, limit = world.random(len(SLOTS), DIM, DIM), composed(Additive(world), GOATS, COWS)
    for distance in 1e-3, 1e-6, 0:
        near = FullAdditive(world, rotation + distance * noise, content_only=False)
        assert composed(near, GOATS, COWS) == approx(limit, abs=300 * distance + 1e-9)


@given(worlds)
def test_eq_14_tall_blocks_compare_only_words_in_the_same_slot(world):
    blocks = FullAdditive(world, None, content_only=False)
    same_slot = sum(map(np.dot, world["goats eat grass"], world["cows drink water"]))
    assert composed(blocks, GOATS, COWS) == approx(same_slot)


@given(worlds)
def test_eq_14_is_out_of_reach_for_square_matrices(world):
    (X, _), (Y, _) = map(np.linalg.qr, world.random(2, DIM, DIM))
    assert np.allclose(X.T @ X, np.eye(DIM))
    assert np.linalg.svd(X.T @ Y, compute_uv=False) == approx(np.ones(DIM))  # And not 0


def check_lexical_function(world, a, b, left, right):
    """The joint term, its factors and the kernel all give the cosine of `left` and `right`."""
    composition, expected = LexicalFunction(world, world), approx(cosine(left, right), abs=1e-6)
    [term] = explained(composition, a, b).terms
    assert term.value == expected
    assert frobenius(*tensors(term)) == expected
    assert composition.as_kernel().similarity(a, b) == expected
    return term


@given(worlds)
def test_eq_16_lexical_function(world):
    (boy, cat), (TALL, RED) = world["boy cat"], (world.get(w, "n").values for w in ("tall", "red"))
    assert (TALL @ boy) @ (RED @ cat) == approx(frobenius(TALL.T @ RED, np.outer(boy, cat)))
    term = check_lexical_function(world, TALL_BOY, RED_CAT, TALL @ boy, RED @ cat)
    assert tensors(term)[0] == approx(TALL.T @ RED)
    assert [factor.label for factor in term.factors] == ["TALLᵀ·RED", "boy ⊗ cat"]
    assert term.factors[1].cosine == approx(cosine(boy, cat))


@given(worlds)
def test_eq_18_transitive_verbs(world):
    goats, grass, cows, water = world["goats grass cows water"]
    EAT, DRINK = (world.get(verb, slot.TRIPLE).dense() for verb in ("eat", "drink"))
    left, right = EAT @ grass @ goats, DRINK @ water @ cows
    verbs = np.einsum("jik,jlm->iklm", EAT, DRINK)
    assert left @ right == approx(frobenius(verbs, np.einsum("i,k,l,m", goats, grass, cows, water)))
    # The equation's last line, K₂ ⊗ K₃, has its two middle axes the other way round.
    paired = np.multiply.outer(np.outer(goats, cows), np.outer(grass, water))
    assert left @ right != approx(frobenius(verbs, paired))
    assert left @ right == approx(frobenius(verbs, paired.swapaxes(1, 2)))
    term = check_lexical_function(world, GOATS, COWS, left, right)
    assert [tensor.size for tensor in tensors(term)] == [RANK**4] * 2


@given(worlds)
def test_eq_19_the_identity_stands_for_a_missing_part(world):
    (boy, cat), TALL = world["boy cat"], world.get("tall", "n").values
    assert (TALL @ boy) @ cat == approx(frobenius(TALL.T @ np.eye(DIM), np.outer(boy, cat)))
    term = check_lexical_function(world, TALL_BOY, phrase("cat"), TALL @ boy, cat)
    assert tensors(term)[0] == approx(TALL.T)


@given(seeds)
def test_eq_20_dual_space(seed):
    domain, function = World(seed, positive=True), World(seed + 1, positive=True)

    def f(word):
        return np.outer(domain.vector(word), function.vector(word))

    K1, K2 = (frobenius(f(x), f(y)) ** 0.5 for x, y in [("tall", "red"), ("boy", "cat")])
    composition, expected = DualSpace(domain, function), approx((K1 * K2) ** 0.5, abs=1e-6)
    [term] = explained(composition, TALL_BOY, RED_CAT).terms
    assert term.value == expected
    assert np.prod(tensors(term)) ** (1 / 4) == expected
    assert composition.as_kernel()(TALL_BOY, RED_CAT) == expected


def test_eq_20_fails_on_negative_cosines():
    domain, function = World(0, positive=True), World(1, positive=True)
    for space in domain, function:
        space.vector("red")[:] = -space.vector("tall")
    [term] = explained(DualSpace(domain, function), TALL_BOY, RED_CAT).terms
    assert np.prod(tensors(term)) > 0  # The fourth root would call opposites similar.
    assert term.value == 0


@given(worlds)
def test_eq_21_logistic(world):
    a, b, c, d = world["a b c d"]
    expanded = 1 / (1 + np.exp(-a - b) + np.exp(-c - d) + np.exp(-a - b - c - d))
    assert expit(a + b) @ expit(c + d) == approx(expanded.sum())


@pytest.mark.parametrize(("squash", "rank"), [(expit, 4), (np.positive, 3)])
def test_eq_21_is_no_sum_of_word_pair_terms(squash, rank):
    """Any sum has K(ab, y) + K(cd, y) = K(ad, y) + K(cb, y), so these scores would be dependent."""
    a, b, c, d = np.array([[2, 0, 1, 0], [1, 2, 0, 0], [0, 1, 0, 2], [0, 0, 2, -1]])
    vectors = unit(squash(np.array([a + b, c + d, a + d, c + b])))
    assert np.linalg.matrix_rank(vectors @ vectors.T, tol=1e-9) == rank


def test_eq_21_counter_example_in_one_dimension():
    def K(first, second):
        return expit(first + second) * expit(0)

    assert K(0, 0) + K(2, 2) == approx(0.741, abs=1e-3)
    assert K(0, 2) + K(2, 0) == approx(0.881, abs=1e-3)


@given(worlds)
def test_eq_22_holds_if_part_kernels_may_return_vectors(world):
    a, b, c, d = world["a b c d"]
    kernel = ConvolutionKernel(
        lambda words: [words],
        [np.append, np.append],
        lambda first, second: np.dot(*np.split(expit(first + second), 2)),
    )
    assert kernel((a, b), (c, d)) == approx(expit(a + b) @ expit(c + d))


@given(worlds)
def test_plf_is_a_convolution_kernel(world):
    def M(word, kind):
        return world.get(word, kind).values

    identity = np.eye(DIM)
    left = [identity, M("eat", "s"), M("eat", "s") @ M("big", "n"), M("eat", "o")]
    right = [identity, M("drink", "s"), M("drink", "o")]
    pairs = product(
        zip(left, world["eat big goats grass"], strict=True),
        zip(right, world["drink cows water"], strict=True),
    )
    factored = sum(frobenius(A.T @ B, np.outer(x, y)) for (A, x), (B, y) in pairs)
    plf, big_goats = PLF(world, world, PAPER.plf), phrase("big goats eat grass")
    assert composed(plf, big_goats, COWS) == approx(factored)
    assert plf.as_kernel()(big_goats, COWS) == approx(factored)
    terms = [term for term in explained(plf, big_goats, COWS).terms if term.factors]
    assert len(terms) == 4 * 3 - 1  # All but that of the two verbs' own vectors
    assert [term.value for term in terms] == approx([frobenius(*tensors(t)) for t in terms])
