from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from rolevec import InputError, PhraseModel, Space
from rolevec.spaces import storage
from rolevec.spaces.operations import replay

STORED = Path(__file__).parents[1] / "stored"
COUNTS = np.array([[5.0, 1, 0], [3, 0, 6], [1, 4, 2]])
CORE = Space(["car", "book", "café"], csr_array(COUNTS), ["red", "blue", "long"])


def every_operation():
    weighted = CORE.weight("epmi").normalise().normalise("sum", whole=True).select(2)
    return weighted.reduce("nmf", 1).reduce("svd", 1)


def test_a_sparse_space_comes_back(tmp_path):
    storage.save_space(tmp_path / "s", CORE)
    back = storage.load_space(tmp_path / "s")
    assert (back.words, back.columns) == (CORE.words, CORE.columns)
    assert (back.vectors.toarray() == COUNTS).all()


@pytest.mark.filterwarnings("ignore:NMF was still improving")
def test_operations_replay_without_their_space(tmp_path):
    space = every_operation()
    storage.save_operations(tmp_path / "o", space.operations)
    assert replay(storage.load_operations(tmp_path / "o"), COUNTS) == pytest.approx(space.vectors)


def test_format_1_still_loads():
    space = storage.load_space(STORED / "space-1.safetensors")
    again = space.project(CORE.words, COUNTS[:, ::-1], CORE.columns[::-1])
    assert len(space.operations) == 6
    assert again.vectors == pytest.approx(space.vectors)
    model = PhraseModel.load(STORED / "phrase-model-1.safetensors")
    assert model.compose([("big", "car")], CORE)["big_car"].tolist() == [11, 3]


def test_a_later_format_and_another_kind_are_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds a phrase model, but a space"):
        storage.load_space(STORED / "phrase-model-1.safetensors")
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT", 2)
        storage.save_space(tmp_path / "s", CORE)
    with pytest.raises(InputError, match="format 2"):
        storage.load_space(tmp_path / "s")


@given(data=st.data())
def test_a_damaged_file_gives_a_space_or_an_input_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "damaged.safetensors"
    storage.save_space(path, CORE.weight())
    damaged = bytearray(path.read_bytes())
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    path.write_bytes(damaged)
    with suppress(InputError):
        assert len(storage.load_space(path)) == 3
