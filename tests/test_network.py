"""The default model, whose one network gives the tree and the word vectors."""

import json
import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rolevec
from benchmarks.datasets import roles_dev_rows
from rolevec.arrays import unit
from rolevec.syntax.language import ENGLISH
from rolevec.syntax.morphology import Lemmatiser
from rolevec.syntax.tree import InContext, family
from rolevec.syntax.wordpieces import WINDOW
from tests.trees import links

TEXTS = [row["paraphrase"] for row in roles_dev_rows()[::7]]
SWAP = "The bank paid the broker.", "The broker paid the bank."


def test_a_texts_tree_and_vectors_do_not_depend_on_its_batch(model):
    for together, text in zip(model.parse_all(TEXTS), TEXTS, strict=True):
        alone = model.parse(text)
        assert alone.to_bytes() == together.to_bytes()
        assert_array_equal(alone.vectors.rows, together.vectors.rows)


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@pytest.mark.parametrize("changes", [{}, {"link_dim": 64, "seed": 1, "structure": 0.9}])
def test_the_parts_add_up_to_the_vector_of_the_batch(model, changes):
    changed = model.with_settings(roles=changes)
    parses = list(changed.parse_all([*TEXTS, "send 東京 two files. Thanks!", ":-)"]))
    roles = changed.composer("roles")
    one_by_one = [roles.compose(parse) for parse in parses]
    assert_allclose(roles.compose_all(parses).vectors, one_by_one, atol=1e-5)


def test_terms_add_up_and_read_as_words_and_links(model):
    why = model.explain(*SWAP, top=1_000)
    assert sum(term.value for term in why.terms) == pytest.approx(why.score, abs=1e-5)
    assert why.score == pytest.approx(model.similarity(*SWAP), abs=1e-5)
    assert why.score < 0.6
    assert {"bank", "agent of pay: bank"} <= {term.left.label for term in why.terms}


def test_every_english_text_has_a_vector_and_no_warning(model):
    texts = ["kubectl", "OAuth", "nginx", "convert JSON to YAML", "café", "C++", "3.10", "?", "the"]
    with warnings.catch_warnings(action="error"):
        vectors = model.encode(texts)
    assert vectors.shape == (len(texts), 512)
    assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("a", "b"),
    [("Привет, мир!", "Прощай, кот!"), ("東京", "北京"), ("👍", "👎"), ("a" * 300, "b" * 300)],
)
def test_unreadable_texts_are_named_and_differ(model, a, b):
    with pytest.warns(rolevec.RolevecWarning, match="unknown"):
        different, same = model.score([(a, b), (a, a)])
    assert different < 0.4
    assert same == pytest.approx(1)


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_odd_texts_have_finite_vectors(model):
    texts = ["\ud800", "\x00", "a\u200db", "x" * 5_000, "1 " * 3_000, "-" * 99, "e\u0301 " * 200]
    assert_allclose(np.linalg.norm(model.encode(texts), axis=1), 1, atol=1e-5)


def test_empty_texts_have_no_vector(model):
    with pytest.warns(rolevec.RolevecWarning, match="it is empty"):
        assert np.isnan(model.score([("", "a dog"), (" \n", "a dog")])).all()


def test_a_sentence_longer_than_the_window_is_read_to_its_end(model):
    start = "the tenant pays the rent, " * (WINDOW // 2)
    parse = model.parse(start + "and the dog chased the cat")
    assert len(parse.sentences) == 1
    assert parse.source.labels.count("root") == 1
    assert len(family(parse.source.heads)[1]) == len(parse.words) == len(parse.vectors.rows)
    assert "chase patient cat" in links(parse)
    assert parse.vectors.rows.any(axis=1).all()


def test_a_parse_from_elsewhere_keeps_its_own_tree(model):
    def parse(first, second):
        rows = [("dogs", "dog", "NOUN", 2, first), ("chase", "chase", "VERB", 0, "root")]
        return rolevec.Parse.from_rows([*rows, ("cats", "cat", "NOUN", 2, second)])

    assert model.similarity(parse("nsubj", "obj"), "dogs chase cats") == pytest.approx(1)
    assert model.similarity(parse("obj", "nsubj"), "dogs chase cats") < 0.9


def test_the_sentences_of_a_short_text_are_embedded_together_but_parsed_apart(model):
    texts = "The card is gone. Block it.", "The user is rude. Block it."
    parses = list(model.parse_all(texts))
    assert parses[0].excerpt(1, 2).to_bytes() == model.parse("Block it.").to_bytes()
    its = [
        next(p for p in model.composer("roles").parts(each) if p.label == "it") for each in parses
    ]
    assert unit(its[0].vector) @ unit(its[1].vector) < 0.9


def test_a_parse_is_read_anew_if_its_vectors_are_lost_or_another_networks(model):
    parse = model.parse("Dogs bark at the cat.")
    foreign = parse.source._replace(vectors=InContext(-parse.vectors.rows, "another"))
    copies = [
        rolevec.Parse(foreign, parse.language),
        rolevec.Parse.from_bytes(parse.to_bytes(), parse.language),
    ]
    assert_allclose(model.encode(copies), model.encode([parse, parse]), atol=1e-6)


@pytest.mark.parametrize(
    "changes",
    [
        {"structure": 0.9},
        {"link_dim": 128},
        {"seed": 1},
        {"damping": 5},
        {"modifier_share": 0},
        {"weakest": 1},
        {"negated_link": 1},
        {"any_head": 0},
        {"word_weights": {"verb": 3}},
        {"link_weights": {"agent": 3}},
        {"correlations": {"agent patient": 0.9}},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_each_setting_of_roles_moves_the_vector(model, changes):
    text = "It never paid the old broker."
    before, after = (each.encode(text)[0] for each in (model, model.with_settings(roles=changes)))
    assert before.shape != after.shape or abs(before - after).max() > 1e-3


def test_a_saved_copy_and_a_pickle_give_the_same_vectors(model, tmp_path):
    model.save(tmp_path)
    assert json.loads((tmp_path / "model.json").read_text())["format"] == 2
    for copy in (rolevec.load(tmp_path), pickle.loads(pickle.dumps(model))):
        assert copy.fingerprint == model.fingerprint != rolevec.load(fast=True).fingerprint
        assert_array_equal(copy.encode(SWAP), model.encode(SWAP))

    graph = tmp_path / "network" / "network.onnx"
    graph.write_bytes(graph.read_bytes()[::-1])
    with pytest.raises(rolevec.InputError, match=r"network\.onnx has changed"):
        rolevec.load(tmp_path).encode(SWAP)


def test_the_network_can_parse_for_another_model(model):
    other = rolevec.load(fast=True, parser="network")
    assert other.parse(SWAP[0]).to_bytes() == model.parse(SWAP[0]).to_bytes()


def test_fast_with_a_folder_is_refused(tmp_path):
    with pytest.raises(rolevec.InputError, match="bundled model"):
        rolevec.load(tmp_path, fast=True)


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("keyboards", "NN", "keyboard"),
        ("chopping", "VB", "chop"),
        ("physics", "NN", "physics"),
        ("kubernetes", "NN", "kubernetes"),
        ("https", "NN", "https"),
    ],
)
def test_an_ending_that_the_tagger_missed_is_still_taken_off(word, tag, lemma):
    assert Lemmatiser(ENGLISH / "network" / "lemmas.json").despite_tag(word, tag) == lemma


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("singing", "sing"), ("swinging", "swing"), ("singeing", "singe"), ("changing", "change")],
)
def test_a_participle_in_nging_has_its_own_verb(word, lemma):
    assert Lemmatiser(ENGLISH / "network" / "lemmas.json")(word, "VBG") == lemma
