import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.trees import any_parse, tree

ACTIVE = "dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj"
PASSIVE = "cat/N/3/nsubj:pass be/A/3/aux:pass chase/VBN/0/root by/P/dog/case dog/N/3/obl:agent"
WEIGH_BY = ("functor", "argument")


@pytest.fixture
def holds(toys, arrays):
    """Check a tree against a formula in which dog is a vector and CHASE_s a matrix."""
    paper = toys["paper"]
    names = {word: paper.space[word] for word in paper.space}
    for name, matrix in arrays["plf"].items():
        slot, word = name.split(" ")
        names[f"{word.upper()}_{slot}"] = matrix if matrix.ndim == 2 else matrix[0].T @ matrix[1]

    def holds(notation, formula):
        plf = paper.composer("plf")
        expected = eval(formula, {"in_": names["in"]}, names)
        assert_allclose(plf.compose(tree(notation)), expected, atol=1e-5)
        assert_allclose(plf.compose_all([tree(notation)]).vectors[0], expected, atol=1e-5)

    return holds


def test_table_2_function_application(holds):
    holds("dog/N/run/nsubj run/V/0/root", "run + RUN_s @ dog")
    holds("big/J/house/amod house/N/0/root", "big + BIG_n @ house")
    holds(ACTIVE, "chase + CHASE_s @ dog + CHASE_o @ cat")


def test_table_3_symmetric_composition(holds):
    holds("rice/N/cake/compound cake/N/0/root", "rice + cake")
    holds(
        "boy/N/sing/nsubj sing/V/0/root and/C/dance/cc dance/V/sing/conj",
        "sing + dance + (SING_s + DANCE_s) @ boy",
    )


def test_table_4_alternations(holds):
    holds("boy/N/eat/nsubj eat/V/0/root", "EAT_s @ boy + eat")
    holds("boy/N/eat/nsubj eat/V/0/root meat/N/eat/obj", "EAT_s @ boy + eat + EAT_o @ meat")
    holds("meat/N/eat/nsubj:pass be/A/eat/aux:pass eat/VBN/0/root", "eat + EAT_o @ meat")


def test_a_ditransitive_has_three_matrices_in_both_forms(holds):
    formula = "give + GIVE_s @ boy + GIVE_o @ meat + GIVE_io @ dog"
    holds("boy/N/give/nsubj give/V/0/root dog/N/give/iobj meat/N/give/obj", formula)
    holds("boy/N/2/nsubj give/V/0/root meat/N/2/obj to/P/dog/case dog/N/2/obl", formula)


def test_the_copula_and_the_relative_pronoun_are_empty(holds):
    holds("car/N/red/nsubj be/A/red/cop red/J/0/root", "red + RED_n @ car")
    holds("car/N/0/root that/PR/run/nsubj run/V/car/acl:relcl", "run + RUN_s @ car")


def test_unsaturated_matrices_add_across_sisters(holds):
    holds(
        "dog/N/run/nsubj run/V/0/root quickly/R/run/advmod",
        "quickly + QUICKLY_v @ run + (QUICKLY_vs + RUN_s) @ dog",
    )
    holds(
        "very/R/big/advmod big/J/dog/amod dog/N/0/root",
        "very + VERY_a @ big + (VERY_an + BIG_n) @ dog",
    )


def test_a_modified_adverb_keeps_its_matrices(holds):
    holds(
        "dog/N/run/nsubj run/V/0/root very/R/quickly/advmod quickly/R/run/advmod",
        "very + VERY_a @ quickly + QUICKLY_v @ run + (QUICKLY_vs + RUN_s) @ dog",
    )


def test_a_copulas_subject_stays_outside_its_predicates_phrase(holds):
    holds(
        "cat/N/house/nsubj be/A/house/cop in/P/house/case house/N/0/root",
        "cat + in_ + IN_p @ house",
    )


def test_a_sentential_adverb_has_one_matrix(holds):
    holds(
        "quickly/R/run/advmod dog/N/run/nsubj run/V/0/root",
        "quickly + QUICKLY_v @ (run + RUN_s @ dog)",
    )


def test_prepositions_and_determiners_apply_to_their_nouns(holds):
    holds(
        "dog/N/0/root in/P/house/case the/D/house/det house/N/dog/nmod",
        "dog + in_ + IN_p @ (the + THE_d @ house)",
    )


def test_an_unseen_use_backs_off_to_the_identity_and_is_reported(holds, toys):
    notation = "boy/N/run/nsubj run/V/0/root car/N/run/obj"
    holds(notation, "run + RUN_s @ boy + car")
    [result] = toys["paper"].assess([(tree(notation), tree(ACTIVE))])
    assert (result.backed_off, result.functors, result.own_functors) == (("RUN_o",), 4, 3)


def test_only_shared_matrices_tell_the_roles_of_an_unknown_verb_apart(toys):
    pair = [
        tree(f"{a}/N/2/nsubj blick/V/0/root {b}/N/2/obj")
        for a, b in [("dog", "cat"), ("cat", "dog")]
    ]
    [paper], [default] = (
        toys[name].assess([pair], composition="plf") for name in ("paper", "default")
    )
    assert paper.score == pytest.approx(1, abs=1e-6)
    assert default.score < 0.99
    assert (default.unknown_words, default.backed_off) == (("blick",), ("BLICK_o", "BLICK_s"))


def test_a_frequent_verb_does_not_mute_its_argument(toys, arrays):
    changes = {"weigh_by": "argument", "functor_weight": 0, "keep": 0, "gain": 1}
    vector = (
        toys["default"]
        .with_settings(plf=changes)
        .composer("plf")
        .compose(tree("dog/N/run/nsubj run/V/0/root"))
    )
    sif, frequency = toys["default"].settings["words"]["sif"], arrays["space"]["frequencies"][0]
    assert np.linalg.norm(vector) == pytest.approx(sif / (sif + frequency))  # The weight of dog


@pytest.mark.parametrize("rescale", [False, True])
@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_passive_equals_its_active(toys, preset, rescale):
    model = toys[preset].with_settings(plf={"rescale": rescale})
    assert_allclose(*model.encode([tree(ACTIVE), tree(PASSIVE)], composition="plf"), atol=1e-6)


@pytest.mark.parametrize("rescale", [False, True])
@pytest.mark.parametrize("preset", ["paper", "default"])
@given(parses=st.lists(any_parse(), min_size=1, max_size=4), weigh_by=st.sampled_from(WEIGH_BY))
def test_fast_form_equals_obvious_form(toys, preset, rescale, parses, weigh_by):
    changes = {"rescale": rescale, "weigh_by": weigh_by}
    plf = toys[preset].with_settings(plf=changes).composer("plf")
    for parse, fast in zip(parses, plf.compose_all(parses).vectors, strict=True):
        obvious = plf.compose(parse)
        assert_allclose(fast, 0 if obvious is None else obvious, atol=1e-4)
        assert_allclose(fast, np.sum([part.vector for part in plf.parts(parse)], axis=0), atol=1e-4)
