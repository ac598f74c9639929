"""A six-dimensional model with random vectors and matrices."""

from itertools import product

import numpy as np
import pytest

import rolevec
from rolevec.arrays import pack, unit
from rolevec.composition.settings import PRESETS
from rolevec.composition.slots import SLOTS
from rolevec.folder import writing_folder
from rolevec.formats.components import write_component
from rolevec.syntax.derivation import TRAINED
from rolevec.syntax.language import english

DIM = 6
WORDS = [
    *("dog", "cat", "house", "boy", "meat", "rice", "cake", "car", "chase", "run", "give", "eat"),
    *("sing", "dance", "big", "red", "quickly", "very", "not", "the", "in", "it", "two"),
]


@pytest.fixture(scope="session")
def arrays():
    rng = np.random.default_rng(0)

    def random(*shape):
        return (rng.standard_normal(shape) / DIM**0.5).astype(np.float32)

    def space():
        frequencies = rng.uniform(0, 0.002, len(WORDS)).astype(np.float32)
        vectors = unit(random(len(WORDS), DIM) + 0.3)
        return {
            "name": pack("toy"),
            "words": pack(WORDS),
            "frequencies": frequencies,
            "vectors": vectors,
        }

    plf = {f"{slot} {word}": random(DIM, DIM) for slot, word in product(TRAINED, ["", *WORDS])}
    plf["s give"] = random(2, 2, DIM)  # in factors
    del plf["o run"]
    tensors = {
        "svo chase": random(3, 4, DIM),
        "svo chase\tcore": random(4, 16),
        "i run": random(DIM, DIM),
    }
    spaces = {name: space() for name in ("space", "domain", "function")}
    return spaces | {
        "plf": plf,
        "lexical-function": tensors,
        "full-additive": {"slots": random(len(SLOTS), DIM, DIM)},
    }


@pytest.fixture(scope="session")
def toys(arrays, tmp_path_factory):
    """One model for each preset."""
    models = {}
    for preset, settings in PRESETS.items():
        folder = tmp_path_factory.mktemp(preset)
        with writing_folder(folder, english().source, None, settings=settings.to_dict()) as draft:
            for name, component in arrays.items():
                write_component(draft / f"{name}.safetensors", component.items())
        models[preset] = rolevec.load(folder)
    return models
