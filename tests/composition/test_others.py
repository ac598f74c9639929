import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rolevec
from rolevec.arrays import unit
from rolevec.composition.slots import SLOTS
from tests.trees import any_parse, tree

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
BATCHES = st.lists(any_parse(), min_size=1, max_size=4)
DOGS_CHASE_CATS = tree("dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj")
BOYS_EAT_MEAT = tree("boy/N/eat/nsubj eat/V/0/root meat/N/eat/obj")


@pytest.mark.parametrize("preset", ["paper", "default"])
@pytest.mark.parametrize(
    "name", ["additive", "multiplicative", "full-additive", "blocks", "lexical-function", "roles"]
)
@given(parses=BATCHES)
def test_fast_form_equals_obvious_form(toys, preset, name, parses):
    model = toys[preset].with_settings(full_additive={"blocks": name == "blocks"})
    composition = model.composer("full-additive" if name == "blocks" else name)
    for parse, fast, guesses in zip(parses, *composition.encode(parses), strict=True):
        if guesses.reason:
            assert not fast.any()
        else:
            assert_allclose(fast, unit(composition.compose(parse)), atol=1e-5)


@given(a=any_parse(), b=any_parse())
def test_dual_space_fast_form_equals_obvious_form(toys, a, b):
    [fast] = toys["default"].assess([(a, b)], composition="dual-space")
    if not fast.reason:
        obvious = toys["default"].composer("dual-space").as_kernel().similarity(a, b)
        assert fast.score == pytest.approx(obvious, abs=1e-5)
    assert np.isnan(fast.score) == bool(fast.reason)


@pytest.mark.parametrize("name", ["roles", "plf", "additive", "full-additive", "lexical-function"])
@given(parses=BATCHES)
def test_a_vector_does_not_depend_on_its_batch(toys, name, parses):
    alone = [toys["default"].encode([parse], composition=name)[0] for parse in parses]
    assert_allclose(toys["default"].encode(parses, composition=name), alone, atol=1e-6)


def test_a_long_product_does_not_underflow(toys):
    parse, dog = tree("dog/N/0/root " + "dog/N/1/conj " * 2001), toys["paper"].space["dog"]
    [vector] = toys["paper"].encode([parse], composition="multiplicative")
    assert vector[np.abs(dog).argmax()] == pytest.approx(1)


def test_full_additive_multiplies_each_word_by_its_slots_matrix(toys, arrays):
    space, matrices = (
        toys["paper"].space,
        dict(zip(SLOTS, arrays["full-additive"]["slots"], strict=True)),
    )
    words = {"subject": "dog", "verb": "chase", "object": "cat"}
    expected = sum(matrices[slot] @ space[word] for slot, word in words.items())
    [vector] = toys["paper"].encode([DOGS_CHASE_CATS], composition="full-additive")
    assert_allclose(vector, unit(expected), atol=1e-6)


def test_a_transitive_verb_is_a_tensor_in_either_voice(toys):
    space, lf = toys["paper"].space, toys["paper"].composer("lexical-function")
    subject = unit(lf.functors.get("big", "n").dense() @ space["dog"])
    expected = np.einsum("ijk,j,k", lf.functors.get("chase", "svo").dense(), subject, space["cat"])
    parses = [
        tree("big/J/dog/amod dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj"),
        tree("cat/N/0/root big/J/dog/amod dog/N/chase/nsubj chase/V/cat/acl:relcl"),
    ]
    assert_allclose(lf.encode(parses).vectors, [unit(expected)] * 2, atol=1e-5)


def test_a_verb_without_a_tensor_backs_off_to_addition_and_is_reported(toys):
    model = toys["paper"]
    [result] = model.assess([(BOYS_EAT_MEAT, DOGS_CHASE_CATS)], composition="lexical-function")
    added, composed = (
        model.encode([BOYS_EAT_MEAT], composition=c) for c in ("additive", "lexical-function")
    )
    assert result.backed_off == ("EAT",)
    assert_allclose(composed, added, atol=1e-6)


def test_dual_space_is_zero_with_a_negative_factor_and_has_no_vector(toys, arrays):
    words, domain = toys["paper"].space.words, arrays["domain"]["vectors"]
    a, b = np.unravel_index((domain @ domain.T).argmin(), (len(words),) * 2)
    assert domain[a] @ domain[b] < 0
    pair = tree(f"{words[a]}/N/0/root"), tree(f"{words[b]}/N/0/root")
    assert toys["paper"].similarity(*pair, composition="dual-space") == 0
    with pytest.raises(rolevec.InputError, match="no sentence vector"):
        toys["paper"].encode([pair[0]], composition="dual-space")


def test_negations_count_fully_and_indefinite_pronouns_hardly(model):
    def lengths(model):
        parts = model.composer("additive").parts(model.parse("He did not break something."))
        return {part.label: np.linalg.norm(part.vector) for part in parts}

    now = lengths(model)
    plain = lengths(model.with_settings(words={"negation_floor": 0, "indefinite_weight": 1}))
    assert plain["not"] < 0.2 < 0.99 < now["not"]
    assert now["something"] < 0.05 < 0.3 < plain["something"]
    assert (now["he"], now["break"]) == (plain["he"], plain["break"])
