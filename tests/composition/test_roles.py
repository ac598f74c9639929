import numpy as np
import pytest

import rolevec
from rolevec.composition.role_codes import role_codes
from rolevec.composition.role_links import CODES

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")


@pytest.fixture(scope="module", params=[False, True], ids=["network", "fast"])
def model(request):
    return rolevec.load(fast=request.param)


@pytest.mark.parametrize(
    ("target", "paraphrase", "foil"),
    [
        (
            "The bank paid the broker.",
            "The broker was paid by the bank.",
            "The broker paid the bank.",
        ),
        ("Ana gave Bo the book.", "Ana gave the book to Bo.", "Bo gave Ana the book."),
        ("a red car and a blue bus", "a blue bus and a red car", "a blue car and a red bus"),
        ("fly from Oslo to Rome", "fly to Rome from Oslo", "fly from Rome to Oslo"),
        ("Flooding is covered.", "Floods are covered.", "Flooding is not covered."),
        ("Zorbu called Quixa.", "Quixa was called by Zorbu.", "Quixa called Zorbu."),
        ("Five dogs are barking.", "5 dogs are barking.", "Two dogs are barking."),
    ],
)
def test_a_paraphrase_is_nearer_than_a_foil(model, target, paraphrase, foil):
    assert model.similarity(target, paraphrase) > model.similarity(target, foil)


def test_the_dial_goes_from_topic_to_roles(model):
    pair = "The bank paid the broker.", "The broker paid the bank."
    scores = [model.similarity(*pair, structure=value) for value in (0, 0.3, 0.6, 1)]
    # In context, the same words have nearly the same vectors, and out of it the very same.
    assert scores[0] == pytest.approx(1, abs=0.02 if model.has_network else 1e-5)
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] < 0.5


def test_parts_read_as_words_and_links(model):
    parts = model.composer("roles").parts(model.parse("The bank paid the broker."))
    assert {"bank", "paid", "agent of pay: bank", "patient of pay: broker"} <= {
        p.label for p in parts
    }


def test_role_codes_have_the_wanted_correlations():
    codes = role_codes({"agent patient": -0.8, "modifier of": 0.5}, 8000)
    found = codes @ codes.T / 8000**2
    wanted = np.eye(len(CODES))
    for a, b, value in (("agent", "patient", -0.8), ("modifier", "of", 0.5)):
        wanted[CODES.index(a), CODES.index(b)] = wanted[CODES.index(b), CODES.index(a)] = value
    assert found == pytest.approx(wanted, abs=0.05)


def test_different_unknown_words_never_share_a_vector(model):
    assert model.similarity("send 東京 the file", "send 北京 the file") < 0.95
    assert model.similarity("ship order 48213", "ship order 48312") < 0.95
