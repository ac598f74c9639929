import zlib
from types import SimpleNamespace

import numpy as np
import pytest

from rolevec.arrays import unit
from rolevec.evaluation.sets import fixed

TAGS = {"the": "DET", "a": "DET", "no": "DET", ".": "PUNCT"}


class ToyModel:
    """Random word vectors, added up. "ordered" also weights each word by its place."""

    compositions = ("ordered", "additive")

    def parse_all(self, texts):
        return [self.parse(text.split()) for text in texts]

    def parse(self, words):
        shape = [
            (TAGS.get(w, "NOUN"), min(i, 1), "dep" if i else "root") for i, w in enumerate(words)
        ]
        return fixed(words, shape)

    def space_of(self, composition):
        return "toy space"

    def assess(self, pairs, composition):
        for pair in pairs:
            a, b = ([word.lemma for word in parse.words] for parse in pair)
            score = self.vector(a, composition) @ self.vector(b, composition)
            yield SimpleNamespace(
                score=np.nan if "void" in a + b else score,
                backed_off=["rare"] if "rare" in a + b else [],
                unknown_words=[],
            )

    def vector(self, words, composition):
        rows = [np.random.default_rng(zlib.crc32(w.encode())).normal(size=32) for w in words]
        weights = np.arange(1, len(rows) + 1) ** (composition == "ordered")
        return unit(weights @ np.array(rows))


@pytest.fixture
def toy():
    return ToyModel()


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write
