"""A model folder whose matrices have a shared basis must open in every later release.

`python -m tests.composition.test_stored_bases` wrote it. Once released, it stays as it is.
"""

import json
import tempfile
from pathlib import Path

import pytest

import rolevec
from rolevec.folder import Folder, writing_folder
from tests.corpora import sentences, write_conllu
from tests.trees import tree

STORED = Path(__file__).parents[1] / "stored" / "model-1-bases"
FACTS = STORED.with_suffix(".json")
CLAUSES = [
    tree("big/J/dog/amod dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj"),
    tree("boy/N/park/nsubj park/V/0/root car/N/park/obj"),
    tree("girl/N/sleep/nsubj sleep/V/0/root"),
]


def vectors(model):
    return {
        name: model.composer(name).encode(CLAUSES).vectors.ravel().tolist()
        for name in ("plf", "lexical-function")
    }


def test_it_gives_the_vectors_and_phrases_that_it_gave():
    model, facts = rolevec.load(STORED), json.loads(FACTS.read_bytes())
    assert model.fingerprint == facts["fingerprint"]
    for name, found in vectors(model).items():
        assert found == pytest.approx(facts[name], abs=1e-5)
    red = model.functor("red")
    assert red.phrase_counts == {"n": len(red.observed("n"))} == {"n": 4}


def write():
    options = {"dim": 6, "rank": 2, "tensor_rank": 2, "min_phrases": 3, "max_phrases": 4}
    with tempfile.TemporaryDirectory() as folder:
        corpus, out = write_conllu(Path(folder, "toy.conllu"), sentences()), Path(folder, "model")
        model = rolevec.train(corpus, out, keep_phrases=True, **options)
        with writing_folder(STORED, 'code = "en"\n', None, settings=model.settings) as draft:
            Folder(out).copy_components(draft)
            for name in ("domain", "function", "full-additive"):
                (draft / f"{name}.safetensors").unlink()
    model = rolevec.load(STORED)
    FACTS.write_text(json.dumps({"fingerprint": model.fingerprint, **vectors(model)}) + "\n")


if __name__ == "__main__":
    write()
