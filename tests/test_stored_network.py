"""A model folder of format 2, which has a network, must open in every later release.

`python -m tests.test_stored_network` writes it again, with a network of a few random numbers. Once
format 2 is released, the folder must stay as it is.
"""

import json
import shutil
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

import rolevec
from rolevec.arrays import pack
from rolevec.composition.settings import Settings
from rolevec.folder import writing_folder
from rolevec.formats.components import write_component

STORED = Path(__file__).parent / "stored"
FACTS = STORED / "model-2.json"
TEXTS = ["Dogs chase cats", "cats chase a dog"]


def facts():
    model = rolevec.load(STORED / "model-2")
    return {
        "fingerprint": model.fingerprint,
        "links": [str(link) for text in TEXTS for link in model.parse(text).links],
        "vectors": model.encode(TEXTS).astype(float).round(6).tolist(),
    }


def test_it_gives_what_it_gave():
    found, expected = facts(), json.loads(FACTS.read_text())
    assert_allclose(found.pop("vectors"), expected.pop("vectors"), atol=1e-5)
    assert found == expected


def write_graph(path, pieces, random):
    from onnx import TensorProto, helper, numpy_helper

    sizes = {"vectors": 21, "tags": 2, "ends": 3, "as_dependent": 3, "as_head": 3}
    tables = [numpy_helper.from_array(random(pieces, n), f"{k}.table") for k, n in sizes.items()]
    nodes = [helper.make_node("Gather", [f"{name}.table", "pieces"], [name]) for name in sizes]
    nodes.append(helper.make_node("Einsum", ["ends", "ends"], ["arcs"], equation="bik,bjk->bij"))
    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, None) for n in ("pieces", "cases")
    ]
    names = "vectors", "tags", "arcs", "as_dependent", "as_head"
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
    graph = helper.make_graph(nodes, "toy", inputs, outputs, tables)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    path.write_bytes(model.SerializeToString())


def write():
    from tokenizers import Tokenizer, models, normalizers

    rng = np.random.default_rng(0)

    def random(*shape):
        return rng.standard_normal(shape, np.float32)

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", "dog", "cat", "chase", "##s"]
    tokenizer = Tokenizer(models.WordPiece({p: i for i, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    settings = Settings().changed({"roles": {"link_dim": 16}}).to_dict()
    with writing_folder(STORED / "model-2", 'code = "en"\n', None, settings=settings) as draft:
        shutil.copyfile(STORED / "model-1" / "space.safetensors", draft / "space.safetensors")
        (network := draft / "network").mkdir()
        tokenizer.save(str(network / "tokenizer.json"), pretty=False)
        write_graph(network / "network.onnx", len(pieces), random)
        decoder = {"distances": random(5), "labels": random(3, 2), "label_bias": random(2)}
        write_component(network / "decoder.safetensors", decoder.items())
        learnt = {"codes": random(12, 16), "any_head": random(16)}
        learnt["about"] = pack({"seed": 7, "least_strength": 0.2})
        write_component(network / "links.safetensors", learnt.items())
        about = {"name": "toy", "dim": 21, "tags": ["NNS", "VBP"], "labels": ["nsubj", "obj"]}
        (network / "network.json").write_text(json.dumps(about))
        lemmas = {"irregular": {"noun": {}, "verb": {}}, "lemmas": {"noun": "dog", "verb": "chase"}}
        (network / "lemmas.json").write_text(json.dumps(lemmas))
    FACTS.write_text(json.dumps(facts()) + "\n")


if __name__ == "__main__":
    write()
