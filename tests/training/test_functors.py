"""Matrices with a shared basis, and what `Model.functor` shows of them."""

import shutil
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rolevec
from rolevec import InputError, RolevecWarning
from rolevec.arrays import unit
from rolevec.composition.regression import ridge
from rolevec.composition.settings import PAPER
from rolevec.training.shared import fit_basis
from tests.corpora import SMALL, sentences
from tests.trees import any_parse, tree

pytestmark = pytest.mark.filterwarnings("ignore:.*(back off|guess|unknown):rolevec.RolevecWarning")


def clause(subject, verb, obj):
    return tree(f"{subject}/N/2/nsubj {verb}/V/0/root {obj}/N/2/obj")


@pytest.fixture(scope="module")
def kept(corpus, reference, tmp_path_factory):
    """With nothing lost in storage, and its phrases."""
    options = SMALL | {"keep_phrases": True, "rank": 0, "precision": "float32"}
    out = tmp_path_factory.mktemp("kept") / "model"
    shutil.copytree(reference.with_suffix(".work"), out.with_suffix(".work"))
    return rolevec.train(corpus, out, **options)


@pytest.fixture(scope="module")
def trained(reference):
    return rolevec.load(reference)


def test_a_basis_recovers_phrases_that_are_linear_in_both_words():
    rng = np.random.default_rng(0)
    functors, arguments = rng.normal(size=(2, 200, 4))
    arguments[:, 0] = 20
    of_argument, of_functor = rng.normal(size=(2, 4, 4))
    phrases = arguments @ of_argument.T + functors @ of_functor.T
    basis = fit_basis(functors, arguments, phrases, (0,))
    assert_allclose(basis.matrix("new", functors[0])(arguments[0]), phrases[0], atol=0.01)


def test_a_matrix_is_the_ridge_regression_around_its_prediction(kept):
    whole = kept.with_settings(plf={"shared_weight": 1.0})
    observed = whole.functor("chase").observed("o")
    nouns = whole.space.rows(label.removeprefix("chase ") for label in observed)
    predicted = whole.composer("plf").functors.back_off("chase", "o").dense()
    expected = ridge(nouns, observed.vectors, 5, prior=predicted).matrix
    assert_allclose(whole.functor("chase").matrix("o"), expected, atol=1e-4)


def test_the_phrases_are_counted(kept):
    chase = kept.functor("chase")
    found = Counter(
        " ".join(row[0] for row in rows if row[3] in ("nsubj", "root", "obj"))
        for rows in sentences()
        if any(row[0] == "chase" for row in rows)
    )
    # A phrase that is a whole sentence has no contexts, and so no vector.
    assert chase.occurrences("svo").items() <= found.items()
    assert len(chase.occurrences("svo")) > len(found) * 2 / 3
    assert chase.phrase_counts == {slot: len(chase.observed(slot)) for slot in ("s", "o", "svo")}
    assert all(label.endswith(" chase") for label in chase.observed("s"))


def test_what_is_shown_is_what_composes(trained):
    plain = trained.with_settings(words={"sif": 0}, plf=vars(PAPER.plf))
    chase, dog, cat = plain.functor("chase"), plain.space["dog"], plain.space["cat"]
    by_hand = {
        "plf": chase.vector + chase.matrix("s") @ dog + chase.matrix("o") @ cat,
        "lexical-function": chase.tensor() @ cat @ dog,
    }
    for name, vector in by_hand.items():
        [composed] = plain.encode([clause("dog", "chase", "cat")], composition=name)
        assert_allclose(composed, unit(vector), atol=1e-5)


@pytest.mark.parametrize("name", ["plf", "lexical-function"])
def test_a_word_without_phrases_gets_a_function_from_its_vector(trained, name):
    assert not trained.functor("park").phrase_counts
    assert not np.allclose(trained.functor("park").matrix("o"), trained.functor("book").matrix("o"))
    pair = clause("dog", "park", "car"), clause("car", "park", "dog")
    [result] = trained.assess([pair], composition=name)
    assert result.score < 1 - 1e-5
    assert (result.own_functors, result.backed_off[0][:4]) == (0, "PARK")


@pytest.mark.parametrize("name", ["plf", "lexical-function"])
def test_the_kernel_and_the_terms_give_the_score(trained, name):
    pair = clause("dog", "chase", "cat"), clause("boy", "park", "car")
    assert rolevec.ConvolutionKernel.of(trained, name).equals(trained, [pair], composition=name)
    for term in trained.explain(*pair, composition=name).terms[:2]:
        structural, lexical = term.factors
        assert np.vdot(structural.tensor, lexical.tensor) == pytest.approx(term.value, abs=1e-5)


@pytest.mark.parametrize("name", ["plf", "lexical-function"])
@given(parses=st.lists(any_parse(), min_size=1, max_size=3))
def test_fast_form_equals_obvious_form(trained, name, parses):
    composition = trained.composer(name)
    for parse, fast in zip(parses, composition.compose_all(parses).vectors, strict=True):
        obvious = composition.compose(parse)
        assert_allclose(fast, 0 if obvious is None else obvious, atol=1e-3)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda kept, _: kept.functor("wug"), "lacks 'wug'"),
        (lambda kept, _: kept.functor("chase").matrix("object"), "Choose from: s, o"),
        (lambda kept, _: kept.functor("red").observed("o"), "Its slots are: n"),
        (lambda _, trained: trained.functor("red").observed("n"), "--keep-phrases"),
    ],
)
def test_misuse_is_explained(kept, trained, misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse(kept, trained)


def test_a_handful_of_matrices_gives_a_warning(corpus, work, tmp_path):
    with pytest.warns(RolevecWarning, match="Only 25 matrices had 3 distinct phrases"):
        rolevec.train(corpus, tmp_path / "model", **SMALL | {"matrices": 7000})
