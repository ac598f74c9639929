"""A model folder of format 1 must open in every later release.

`python -m tests.test_stored_model` writes it again: `train` on the toy corpus of tests/corpora.py,
with random vectors as word pieces. Once format 1 is released, the folder must stay as it is.
"""

import tempfile
from pathlib import Path

import numpy as np
import pytest

import rolevec
from rolevec.arrays import pack
from rolevec.composition.settings import Settings
from rolevec.folder import Folder, writing_folder
from rolevec.formats.components import stored, write_component
from tests.corpora import sentences, write_conllu
from tests.trees import tree

STORED = Path(__file__).parent / "stored" / "model-1"
COMPONENTS = ("space", "domain", "function", "multiplicative", "pieces")
COMPONENTS += ("plf", "lexical-function", "full-additive")
COMPOSITIONS = ("roles", "plf", "additive", "multiplicative")
COMPOSITIONS += ("full-additive", "lexical-function", "dual-space")


def test_it_has_every_component():
    folder = Folder(STORED)
    assert folder.manifest["format"] == 1
    assert set(folder.components) == {f"{name}.safetensors" for name in COMPONENTS}
    assert "pieces" in rolevec.load(STORED).space_of("roles")


@pytest.mark.parametrize("name", COMPOSITIONS)
def test_it_scores_with_each_composition(name):
    first = tree("big/J/dog/amod dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj")
    second = tree("old/J/boy/amod boy/N/eat/nsubj eat/V/0/root rice/N/eat/obj")
    same, other = rolevec.load(STORED).assess([(first, first), (first, second)], composition=name)
    assert same.score == pytest.approx(1, abs=1e-5)
    assert -1 <= other.score < 0.999
    assert not other.unknown_words
    assert not other.backed_off


def write():
    options = {"dim": 8, "dual_dim": 4, "rank": 2, "tensor_rank": 2, "min_phrases": 3}
    options |= {"multiplicative_space": "ppmi", "weighting": "epmi"}  # Sparse, but with few zeros
    with tempfile.TemporaryDirectory() as folder:
        corpus, out = write_conllu(Path(folder, "toy.conllu"), sentences()), Path(folder, "model")
        words = rolevec.train(corpus, out, **options).space.words
        pieces = [*words, "##s", "##ed"]
        vectors = np.random.default_rng(0).normal(0, 8**-0.5, (len(pieces), 8))
        with writing_folder(STORED, 'code = "en"\n', None, settings=Settings().to_dict()) as draft:
            Folder(out).copy_components(draft)
            arrays = {"pieces": pack(pieces), **stored("vectors", vectors, "int8")}
            write_component(draft / "pieces.safetensors", arrays.items())


if __name__ == "__main__":
    write()
