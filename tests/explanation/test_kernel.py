import math

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from rolevec import ConvolutionKernel, InputError
from rolevec.composition.catalogue import NEEDS

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")

PAIRS = [
    ("Big dogs chase cats.", "The cat was chased by a boy."),
    ("tall boy", "cat"),
    ("Men sing and dance.", "She gave him old books."),
    ("dogs bark", ""),
    ("dogs bark", "qzxjvk"),
]
ANIMALS = ["The dog ate meat.", "A cat chased the mouse.", "Horses eat grass.", "The bird sang."]
MONEY = ["The bank raised rates.", "Prices fell.", "Investors sold shares.", "He paid the tax."]


@pytest.mark.parametrize("composition", NEEDS)
def test_a_kernel_is_an_independent_check_on_explain(model, composition):
    kernel = ConvolutionKernel.of(model, composition)
    for a, b in PAIRS[:2]:
        terms = model.explain(a, b, composition=composition).terms
        normalised = kernel(a, b) / math.sqrt(kernel(a, a) * kernel(b, b))
        assert sum(term.value for term in terms) == pytest.approx(normalised, abs=1e-5)
    assert kernel.equals(model, PAIRS[2:], composition=composition)


@pytest.mark.parametrize("composition", NEEDS)
def test_the_fast_gram_matrix_equals_the_obvious_one(model, composition):
    kernel = ConvolutionKernel.of(model, composition)
    rows, columns = ["dogs chase cats", "red car", ""], ["tall boy", "qzxjvk"]
    obvious = np.nan_to_num([[kernel.similarity(a, b) for b in columns] for a in rows])
    assert kernel.gram(rows, columns) == pytest.approx(obvious, abs=1e-5)
    raw = kernel.gram(rows[:1], "tall boy", normalise=False)
    assert raw.tolist() == [[kernel(rows[0], "tall boy")]]


def test_a_users_kernel_can_be_tested_against_a_composition(model):
    def words(text):
        return [(model.space[word.lemma],) for word in model.parse(text).words]

    kernel, pairs = ConvolutionKernel(words, [np.dot], float), [("red car", "dogs chase cats")]
    plain = model.with_settings(words={"sif": 0})
    assert kernel.equals(plain, pairs, composition="additive")
    assert not kernel.equals(plain, pairs, composition="plf")
    with pytest.raises(InputError, match="nothing was tested"):
        kernel.equals(plain, [])


def test_gram_matrices_work_with_scikit_learn(model):
    kernel, texts, labels = ConvolutionKernel.of(model), ANIMALS + MONEY, [0] * 4 + [1] * 4
    known, new = (
        kernel.gram(texts),
        kernel.gram(["The dog chased a cat.", "Banks sold shares."], texts),
    )
    assert SVC(kernel="precomputed").fit(known, labels).predict(new).tolist() == [0, 1]
    animal, money = KernelRidge(kernel="precomputed").fit(known, labels).predict(new)
    assert animal < money


def test_a_kernel_takes_any_objects():
    letters = ConvolutionKernel(lambda word: [(c,) for c in word], [str.__eq__], float)
    assert letters.gram(["noon", "no", ""], normalise=False).tolist() == [
        [8, 4, 0],
        [4, 2, 0],
        [0, 0, 0],
    ]
    assert letters.gram(["noon", "on", ""], ["n"]).ravel() == pytest.approx([0.5**0.5] * 2 + [0])
    assert letters.gram([], ["n"]).shape == (0, 1)
    assert math.isnan(letters.similarity("", "no"))


def test_decompositions_that_do_not_fit_are_refused():
    with pytest.raises(InputError, match="one part for each part kernel"):
        ConvolutionKernel(list, [str.__eq__], float)("no", "on")
    with pytest.raises(InputError, match="identity"):
        ConvolutionKernel(lambda word: [tuple(word)], str.__eq__, max)("no", "noon")


def test_a_composition_without_parts_has_no_kernel(model):
    class Opaque:
        def compose(self, parse):
            return np.ones(2)

    with pytest.raises(InputError, match="no parts"):
        ConvolutionKernel.of(model, Opaque())("dogs", "cats")
