import math

import numpy as np
import pytest

from rolevec import InputError, PhraseModel, RolevecWarning, Space, cross_validate

SPACE = Space(["red", "car", "bus", "nil"], [[3.0, 0], [0, 4], [4, 3], [0, 0]])
OBSERVED = Space(["red_car", "other"], [[0.0, 1], [1, 1]])


def linear_world():
    """Two functors that are exactly matrices, each seen with twelve nouns."""
    rng = np.random.default_rng(0)
    nouns = Space([f"n{i}" for i in range(12)], rng.normal(size=(12, 3)))
    matrices = {"un": rng.normal(size=(3, 3)), "re": rng.normal(size=(3, 3))}
    rows = [(affix, noun, affix + noun) for affix in matrices for noun in nouns]
    return rows, nouns, Space([w for *_, w in rows], [matrices[a] @ nouns[n] for a, n, _ in rows])


def test_measures_of_a_phrase():
    [row] = PhraseModel("additive").measure([("red", "car")], SPACE, OBSERVED, neighbours=2)
    assert row == pytest.approx(
        {
            **{"part1": "red", "part2": "car", "phrase": "red_car", "reason": None},
            **{"length": 5, "density": (0.96 + 0.8) / 2},
            **{"part1_similarity": 0.6, "part2_similarity": 0.8},
            **{"observed_similarity": 0.8, "observed_rank": 2},
        }
    )


def test_what_cannot_be_measured_is_nan_with_a_reason():
    phrases = [("red", "wug"), ("nil", "nil"), ("red", "bus")]
    rows = PhraseModel("additive").measure(phrases, SPACE, OBSERVED)
    assert [r["reason"] for r in rows] == [
        "unknown: wug",
        "its vector is zero",
        "not observed: red_bus",
    ]
    assert all(math.isnan(row["observed_similarity"]) for row in rows)
    with pytest.warns(RolevecWarning, match="2 of 3 phrases .*unknown: wug"):
        assert PhraseModel("additive").compose(phrases, SPACE).words == ["nil_nil", "red_bus"]


def test_the_last_word_comes_from_the_second_space():
    composed = PhraseModel("multiplicative").compose(
        [("bus", "other")], SPACE, second_space=OBSERVED
    )
    assert composed["bus_other"].tolist() == [4, 3]


def test_folds_hold_each_phrase_out_once_and_spread_each_functor():
    rows, nouns, observed = linear_world()
    observed.vectors[0] *= -1
    records = cross_validate("lexical-function", rows, nouns, observed, folds=4, penalties=0)
    assert [record["phrase"] for record in records] == observed.words
    assert sorted(record["fold"] for record in records[:12]) == sorted([1, 2, 3, 4] * 3)
    # A model that had seen the spoilt phrase would lean towards it.
    assert [record["observed_similarity"] for record in records[::12]] == pytest.approx([-1, 1])


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@pytest.mark.parametrize(
    "name", ["weighted-additive", "dilation", "full-additive", "lexical-function"]
)
def test_a_saved_model_composes_alike(tmp_path, name):
    rows, nouns, observed = linear_world()
    space = nouns.stack(Space(["un", "re"], np.eye(2, 3)))
    model = PhraseModel.fit(name, rows, space, observed)
    model.save(tmp_path / "m")
    back = PhraseModel.load(tmp_path / "m")
    assert (back.compose(rows, space).vectors == model.compose(rows, space).vectors).all()
    assert back.penalties == model.penalties


def test_a_rare_functor_gets_no_function():
    rows, nouns, observed = linear_world()
    model = PhraseModel.fit(
        "lexical-function", rows[:14], nouns, observed, min_examples=3, penalties=1
    )
    assert model.measure(rows[-1:], nouns)[0]["reason"] == "no function for: re"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: PhraseModel("best"), "Choose from"),
        (lambda: PhraseModel("full-additive"), "Fit it first"),
        (lambda: PhraseModel("dilation", {"alpha": 1}), "lambda"),
        (lambda: PhraseModel("dilation").compose([("red", "car", "bus", "x")], SPACE), "two words"),
        (lambda: PhraseModel("additive").compose([("Red", "car")], SPACE), "unknown: Red"),
        (lambda: PhraseModel("additive").compose(["red car"], SPACE), "is not .functor"),
        (
            lambda: PhraseModel("additive").compose(
                [("red", "car", "x"), ("red", "bus", "x")], SPACE
            ),
            "label 'x'",
        ),
        (
            lambda: PhraseModel("full-additive", {"weights": np.eye(3)}).compose(
                [("red", "car")], SPACE
            ),
            "takes 3",
        ),
        (
            lambda: PhraseModel.fit(
                "full-additive", [("red", "car")], SPACE, OBSERVED, penalties=-1
            ),
            "from 0",
        ),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse()


def test_a_matrix_that_dissect_cut_short_is_refused(tmp_path):
    (tmp_path / "m.params").write_text("A\n[[1. ... 2.]]\nB\n[[1. ... 2.]]")
    with pytest.raises(InputError, match=r"line 2: .*lost"):
        PhraseModel.load(tmp_path / "m.params")


def verb_world():
    """A verb that is exactly a subject and an object matrix, with its phrases of every shape."""
    rng = np.random.default_rng(0)
    nouns = [f"n{i}" for i in range(6)]
    space = Space(["eat", *nouns], rng.normal(size=(7, 3)))
    subject, obj = rng.normal(size=(2, 3, 3))
    wholes = {f"{n}_eat": subject @ space[n] for n in nouns}
    wholes |= {f"eat_{n}": obj @ space[n] for n in nouns}
    triples = [(a, "eat", b, f"{a}_eat_{b}") for a in nouns for b in nouns]
    wholes |= {label: subject @ space[a] + obj @ space[b] for a, _, b, label in triples}
    return nouns, triples, space, Space(list(wholes), list(wholes.values()))


@pytest.mark.parametrize("intercept", [False, True])
def test_plf_learns_a_verb_from_two_lists_or_from_triples(tmp_path, intercept):
    nouns, triples, space, observed = verb_world()
    subjects = [("eat", n, f"{n}_eat") for n in nouns]
    objects = [("eat", n, f"eat_{n}") for n in nouns]
    how = {"penalties": 0, "intercept": intercept}
    for phrases, more in [(subjects, objects), (triples[1:], None)]:
        PhraseModel.fit("plf", phrases, space, observed, objects=more, **how).save(tmp_path / "m")
        model = PhraseModel.load(tmp_path / "m")
        assert set(model.parameters) == {"eat_s", "eat_o"}
        for row in (triples[0], subjects[0]):
            composed = model.compose([row], space)[row[-1]]
            assert composed == pytest.approx(space["eat"] + observed[row[-1]])


def test_plf_on_pairs_adds_the_functor_to_the_lexical_function():
    nouns, triples, space, observed = verb_world()
    pairs = [("eat", noun) for noun in nouns]
    plf, lexical = (
        PhraseModel.fit(name, pairs, space, observed, penalties=1)
        for name in ("plf", "lexical-function")
    )
    expected = lexical.compose(pairs, space).vectors + space["eat"]
    assert plf.compose(pairs, space).vectors == pytest.approx(expected)
    assert plf.measure(triples, space)[0]["reason"] == "no function for: eat_s, eat_o"
    with pytest.raises(InputError, match="Only plf"):
        PhraseModel.fit("additive", pairs, space, observed, objects=pairs)
    with pytest.raises(InputError, match="already hold their objects"):
        PhraseModel.fit("plf", triples, space, observed, objects=pairs)


def test_full_additive_learns_three_parts():
    _, triples, space, observed = verb_world()
    model = PhraseModel.fit("full-additive", triples[1:], space, observed, penalties=0)
    assert model.parameters["weights"].shape == (3, 10)
    assert model.compose(triples[:1], space)["n0_eat_n0"] == pytest.approx(observed["n0_eat_n0"])
    with pytest.raises(InputError, match="number of parts"):
        model.compose([("eat", "n0")], space)
