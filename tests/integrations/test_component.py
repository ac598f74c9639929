import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from rolevec import InputError, Parse


def parsed(nlp, subject_label, object_label):
    return Doc(
        nlp.vocab,
        words=["dogs", "chase", "cats"],
        lemmas=["dog", "chase", "cat"],
        pos=["NOUN", "VERB", "NOUN"],
        heads=[1, 1, 1],
        deps=[subject_label, "ROOT", object_label],
    )


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("rolevec", config={"structure": 0.9})
    return nlp


def test_it_composes_along_the_pipelines_own_parse(nlp, model):
    plain, reversed_ = nlp.pipe([parsed(nlp, "nsubj", "dobj"), parsed(nlp, "dobj", "nsubj")])
    rows = [("dogs", "dog", "NOUN", 2, "obj"), ("chase", "chase", "VERB", 0, "root")]
    expected = Parse.from_rows([*rows, ("cats", "cat", "NOUN", 2, "nsubj")])
    assert np.allclose(reversed_.vector, model.encode([expected], structure=0.9)[0], atol=1e-6)
    assert plain.similarity(reversed_) == pytest.approx(plain.vector @ reversed_.vector, abs=1e-5)
    assert plain.similarity(reversed_) < 0.9


def test_spans_have_vectors_too(nlp):
    doc = nlp(parsed(nlp, "nsubj", "dobj"))
    assert np.allclose(doc[:].vector, doc.vector, atol=1e-6)
    assert doc[:2].has_vector
    assert (doc.vector_norm, doc[:2].vector_norm) == pytest.approx((1, 1), abs=1e-5)
    assert doc[:1].similarity(doc[0]) == pytest.approx(1, abs=1e-5)


@pytest.mark.filterwarnings("ignore:.*W109")
def test_the_pipeline_and_its_docs_can_be_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(parsed(nlp, "nsubj", "dobj"))
    restored = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert np.allclose(restored._.rolevec, nlp(parsed(nlp, "nsubj", "dobj")).vector)


def test_it_needs_a_parser_and_its_own_language(nlp):
    with pytest.raises(InputError, match="no dependencies"):
        nlp("dogs chase cats")
    with pytest.raises(InputError, match="for 'de'"):
        spacy.blank("de").add_pipe("rolevec")


def test_the_entry_point_costs_other_pipelines_nothing():
    code = (
        "import spacy, sys; spacy.blank('en'); print(*[m for m in sys.modules if 'rolevec' in m])"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.rpartition(".")[2] for name in loaded} == {
        "rolevec",
        "errors",
        "integrations",
        "factory",
    }
