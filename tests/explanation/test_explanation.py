import json
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import rolevec
from rolevec.composition.catalogue import NEEDS
from rolevec.explanation import pairs

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")

SUMS = ["roles", "plf", "additive", "full-additive"]
A, B = "The big dog did not chase a cat in the park.", "Tall boys give girls red apples."


def listed(why):
    return math.fsum(term.value for term in why.terms)


def rows(*words):
    return rolevec.Parse.from_rows(words)


DOGS_CHASE_CATS = rows(
    ("dogs", "dog", "NOUN", 2, "nsubj"),
    ("chase", "chase", "VERB", 0, "root"),
    ("cats", "cat", "NOUN", 2, "obj"),
)


class Logistic:
    def __init__(self, model):
        self.space = model.space

    def compose(self, parse):
        return expit(sum(self.space[word.lemma] for word in parse.words))


@pytest.fixture(scope="module")
def development_set(shared, model):
    texts = rolevec.read_pairs(shared / "benchmarks/stsbenchmark/sts-dev.csv").pairs
    parses = list(model.parse_all(text for pair in texts for text in pair))
    return list(zip(parses[::2], parses[1::2], strict=True))


@pytest.mark.parametrize("composition", NEEDS)
def test_terms_add_up_on_sts_benchmark(model, development_set, composition):
    scores = model.score(development_set, composition=composition, workers=1)
    assert len(scores) == 1500
    assert np.isfinite(scores).mean() > 0.95
    for (a, b), score in zip(development_set, scores, strict=True):
        why = model.explain(a, b, composition=composition)
        assert why.score == pytest.approx(score, abs=1e-5, nan_ok=True)
        if not math.isnan(score):
            assert abs(listed(why) - why.score) < 1e-5
            assert (why.remainder, why.reason) == (0, None)


@pytest.mark.parametrize("composition", NEEDS)
@pytest.mark.parametrize("other", [A, B])
def test_the_score_is_the_similarity_and_the_totals_add_up(model, composition, other):
    why = model.explain(A, other, composition=composition, top=3)
    assert why.score == model.similarity(A, other, composition=composition)
    assert listed(why) + why.remainder == pytest.approx(why.score, abs=1e-12)
    for totals in (*why.by_word, why.by_role):
        assert sum(totals.values()) == pytest.approx(why.score, abs=1e-5)


@pytest.mark.parametrize("composition", SUMS)
def test_totals_are_the_terms_shared_out(model, composition):
    why = model.explain(A, B, composition=composition)
    by_word, by_role = dict.fromkeys(why.by_word[1], 0), dict.fromkeys(why.by_role, 0)
    for term in why.terms:
        by_role[term.left.role, term.right.role] += term.value
        for word in term.right.words:
            by_word[word] += term.value / len(term.right.words)
    assert why.by_word[1] == pytest.approx(by_word)
    assert why.by_role == pytest.approx(by_role)


@pytest.mark.parametrize("composition", ["plf", "full-additive", "lexical-function"])
@pytest.mark.parametrize("rescale", [False, True])
def test_a_term_is_the_product_of_its_factors(model, composition, rescale):
    why = model.with_settings(plf={"rescale": rescale}).explain(A, B, composition=composition)
    terms = [term for term in why.terms if term.factors][:10]
    assert terms
    for term in terms:
        structural, lexical = term.factors
        assert np.vdot(structural.tensor, lexical.tensor) == pytest.approx(term.value, abs=1e-5)


def test_a_term_shows_the_plain_cosine_of_its_words(model):
    why = model.explain(DOGS_CHASE_CATS, DOGS_CHASE_CATS, composition="plf")
    [term] = [t for t in why.terms if (t.left.role, t.right.role) == ("subject", "object")]
    dog, cat = model.space["dog"], model.space["cat"]
    assert [factor.label for factor in term.factors] == ["CHASE_sᵀ·CHASE_o", "dog ⊗ cat"]
    plain = dog @ cat / np.linalg.norm(dog) / np.linalg.norm(cat)
    assert term.factors[1].cosine == pytest.approx(plain, abs=1e-5)


def test_the_structure_dial_is_passed_on(model):
    why = model.explain(A, B, structure=0.9)
    assert why.score == model.similarity(A, B, structure=0.9) != model.similarity(A, B)


@pytest.mark.parametrize("composition", NEEDS)
@pytest.mark.parametrize("text", ["", "...", "qzxjvk", None])
def test_a_text_without_a_vector_has_a_reason(fast, composition, text):
    why = fast.explain(A, text, composition=composition)
    assert math.isnan(why.score)
    assert why.reason.startswith("The second text has no vector")
    assert (why.terms, why.by_word, why.by_role) == ((), ({}, {}), {})
    assert why.reason[:40] in str(why)
    assert why.reason in why.to_html()


def test_guesses_are_named(model):
    why = model.explain("Dogs chase qzxjvk.", "The dog quickly blorfed the cat.", composition="plf")
    assert "qzxjvk" in why.unknown_words
    assert any(name.startswith("BLORF") for name in why.backed_off)


def test_a_composition_without_parts_is_all_remainder(model):
    why = model.explain("red car", "old bus", composition=Logistic)
    assert (
        why.remainder == why.score == model.similarity("red car", "old bus", composition=Logistic)
    )
    assert why.terms == ()
    assert "offers no parts" in why.reason
    assert "offers no parts" in str(why)
    assert "offers no parts" in why.to_html()


def test_parts_that_do_not_add_up_are_not_passed_off_as_exact(model):
    class Misleading(Logistic):
        def parts(self, parse):
            return [rolevec.Part(w.text, (w,), self.space[w.lemma]) for w in parse.words]

    why = model.explain("red car", "old bus", composition=Misleading)
    assert abs(why.remainder) > 0.01
    assert listed(why) + why.remainder == pytest.approx(why.score)
    assert "do not add up" in why.reason


def test_a_users_parts_may_be_lists_and_cover_no_word(model):
    class Counting:
        def parts(self, parse):
            words = [rolevec.Part(w.text, (w,), [len(w.text), 0]) for w in parse.words]
            return [*words, rolevec.Part("bias", (), [0, 4])]

    why = model.explain("dog", "cat", composition=Counting())
    assert [term.value for term in why.terms] == pytest.approx([16 / 25, 9 / 25, 0, 0])
    assert json.dumps(why.to_dict())
    assert "bias" in why.to_html()


@pytest.mark.parametrize("top", [-1, 2.5, "3", None])
def test_a_bad_top_is_refused(model, top):
    with pytest.raises(rolevec.InputError, match="top is"):
        model.explain(A, B, top=top)


@given(st.integers(0, 2**32), st.integers(0, 200), st.integers(1, 20))
def test_largest_products_equal_those_of_the_whole_table(seed, count, tile):
    rng = np.random.default_rng(seed)
    left, right = (rng.integers(-3, 4, (n, 3)) * rng.integers(0, 9, (n, 1)) for n in (17, 9))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "TILE", tile)
        values, i, j = pairs.largest_products(pairs.Side([], left), pairs.Side([], right), count)
    table = left @ right.T
    assert np.abs(values).tolist() == sorted(np.abs(table).flat, reverse=True)[:count]
    assert (values == table[i, j]).all()
    assert len(set(zip(i, j, strict=True))) == len(values)


def test_long_documents_never_hold_all_of_their_pairs(model):
    a, b = model.parse(f"{A} " * 600), model.parse(f"{B} " * 1000)
    model.explain(A, B, composition="additive")
    tracemalloc.start()
    why = model.explain(a, b, composition="additive", top=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(why.by_word[0]) * len(why.by_word[1]) * 8 / 2
    assert len(why.terms) == 100
    assert sum(why.by_role.values()) == pytest.approx(why.score, abs=1e-5)
    assert listed(why) + why.remainder == pytest.approx(why.score, abs=1e-12)


@pytest.mark.parametrize(
    ("composition", "formula"),
    [
        ("plf", "chase + CHASE_s·dog + CHASE_o·cat"),
        ("additive", "dog + chase + cat"),
        ("multiplicative", "dog ⊙ chase ⊙ cat"),
        ("full-additive", "SUBJECT·dog + VERB·chase + OBJECT·cat"),
    ],
)
def test_derive(model, composition, formula):
    assert model.derive(DOGS_CHASE_CATS, composition=composition) == formula
    assert model.derive("", composition=composition) == "0"


def test_derive_brackets_links_and_nests_calls(model):
    assert "[agent of chase: dog]" in model.derive(DOGS_CHASE_CATS)
    parse = rows(
        ("big", "big", "ADJ", 2, "amod"),
        ("dogs", "dog", "NOUN", 3, "nsubj"),
        ("eat", "eat", "VERB", 0, "root"),
        ("meat", "meat", "NOUN", 3, "obj"),
    )
    assert model.derive(parse, composition="lexical-function") == "EAT·((BIG·dog) ⊗ meat)"


@pytest.mark.parametrize("composition", ["dual-space", Logistic])
def test_derive_says_when_there_is_no_formula(model, composition):
    with pytest.raises(rolevec.InputError, match="no formula"):
        model.derive("red car", composition=composition)
