import json
import math
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rolevec
from benchmarks.datasets import Datasets
from recipes.network.settings import TUNED
from rolevec.composition.catalogue import NEEDS
from rolevec.composition.settings import DEFAULT

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
TEXTS = ["The dog chased the cat.", "The bank paid the broker.", "red cars"]
ODD = ["", " \n", "?!", "😀😀", "東京に行く", "\0", "\ud800", "!" * 50_000]
LONG = ["the dog that chased " * 500, ", ".join(["apples"] * 500), "\n".join(["- buy milk"] * 500)]


def test_vectors_are_unit_float32_rows_whose_products_are_the_scores(model):
    vectors = model.encode(TEXTS)
    assert vectors.dtype == np.float32
    assert vectors.shape[1] <= 1024
    assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert model.score([TEXTS[:2]])[0] == pytest.approx(vectors[0] @ vectors[1], abs=1e-6)
    assert model.encode([]).shape == (0, vectors.shape[1])
    assert model.score([]).shape == (0,)


def test_plf_from_raw_text(model):
    def plf(a, b):
        return model.similarity(a, b, composition="plf")

    assert plf("cars are red", "red cars") >= 0.99
    assert plf(TEXTS[0], "The cat was chased by the dog.") >= 0.99
    assert plf(TEXTS[1], "The broker paid the bank.") < 0.999
    assert plf("Zorbu called Quixa", "Quixa called Zorbu") < 0.999


def test_plf_keeps_passives_near_and_reversals_apart(fast, shared):
    items = Datasets(shared).eventsadapt_items()
    passives, reversals = (
        fast.score([(item[0], item[i]) for item in items], composition="plf") for i in (1, 2)
    )
    assert np.mean(passives >= 0.99) >= 0.85
    assert np.mean(reversals <= passives - 0.01) >= 0.9


@pytest.mark.parametrize("composition", NEEDS)
def test_odd_texts_have_a_reason_and_long_ones_a_score(fast, composition):
    for result in fast.assess([(text, TEXTS[0]) for text in ODD], composition=composition):
        assert math.isnan(result.score)
        assert "first text" in result.reason
    assert np.isfinite(
        fast.score([(text, TEXTS[0]) for text in LONG], composition=composition)
    ).all()


def test_a_text_past_the_limit_is_refused(model):
    with pytest.raises(rolevec.InputError, match="limit"):
        model.encode(["a " * 600_000])


def test_a_batch_warns_once_with_the_share_guessed(fast):
    with pytest.warns(rolevec.RolevecWarning) as caught:
        vectors = fast.encode(["wugzes chase cats", ""] * 1500)
    [warning] = caught
    assert "33.3% of the words are unknown" in str(warning.message)
    assert warning.filename == __file__
    assert not vectors[1].any()


@pytest.mark.parametrize(
    "wrap", [iter, tuple, np.array, pd.Series, lambda t: pd.DataFrame({"a": t})]
)
def test_any_collection_serves_as_texts(model, wrap):
    assert_allclose(model.encode(wrap(TEXTS)), model.encode(TEXTS))


def test_missing_values_give_nan_and_one_string_is_one_text(model):
    frame = pd.DataFrame({"a": ["a dog", None, np.nan, pd.NA], "b": "a cat"})
    assert np.isnan(model.score(frame)).tolist() == [False, True, True, True]
    assert len(model.encode("a dog")) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.score(("ab", "cd")),
        lambda model: model.score([("a", "b", "c")]),
        lambda model: model.encode(pd.DataFrame({"a": ["x"], "b": ["y"]})),
        lambda model: model.encode([b"bytes"]),
        lambda model: model.encode(["a"], structure=1.5),
        lambda model: model.encode(["a"], structure=0.5, composition="plf"),
        lambda model: model.encode(["a"], composition="nowhere:thing"),
        lambda model: model.encode(["a"], composition=object()),
        lambda model: model.with_settings(plf={"gain": "much"}),
        lambda model: model.with_settings(plf={"nothing": 1}),
    ],
)
def test_mistaken_arguments_are_input_errors(model, call):
    with pytest.raises(rolevec.InputError):
        call(model)


def test_an_unknown_composition_lists_the_choices(model):
    with pytest.raises(rolevec.InputError, match="roles, plf, additive"):
        model.similarity("a", "b", composition="plff")


class Lengths:
    def __init__(self, model=None):
        pass

    def compose(self, parse):
        return [len(parse.words), 1] if parse.words else None


@pytest.mark.parametrize("composition", [Lengths, Lengths(), "tests.test_model:Lengths"])
def test_a_users_own_composition(model, composition):
    scores = model.score([("a", "a b"), ("", "a")], composition=composition)
    assert_allclose(scores, [3 / 10**0.5, np.nan], atol=1e-6)


def test_a_saved_model_keeps_its_fingerprint_and_settings(model, tmp_path):
    changed = model.with_settings(roles={"structure": 0.9})
    changed.save(tmp_path / "modèle")
    opened = rolevec.load(tmp_path / "modèle")
    assert opened.fingerprint == changed.fingerprint != model.fingerprint
    assert_allclose(opened.encode(TEXTS), model.encode(TEXTS, structure=0.9), atol=1e-6)
    assert pickle.loads(pickle.dumps(opened)).fingerprint == opened.fingerprint


def test_saving_never_replaces_other_files(model, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(rolevec.InputError, match=r"thesis\.txt"):
        model.save(tmp_path)
    assert (tmp_path / "thesis.txt").read_text() == "years of work"


@pytest.fixture(scope="module")
def saved(fast, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    fast.save(folder)
    return folder


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("model.json", lambda data: data[:50], "cannot be read"),
        ("model.json", lambda data: data.replace(b'"format": 1', b'"format": 99'), "newer"),
        ("model.json", lambda data: data.replace(b'"space.', b'"../space.'), "cannot be read"),
        ("pieces.safetensors", lambda data: data[:-1], "wrong size"),
        ("pieces.safetensors", lambda data: data[::-1], "has changed"),
        ("parser/tagger/model", lambda data: data[::-1], "has changed"),
        ("language.toml", lambda data: b"negations = 3", "language file"),
    ],
)
def test_a_damaged_folder_gives_one_clear_message(saved, tmp_path, name, change, cause):
    folder = shutil.copytree(saved, tmp_path / "copy", copy_function=os.link)
    data = change((folder / name).read_bytes())
    (folder / name).unlink()
    (folder / name).write_bytes(data)
    with pytest.raises(rolevec.InputError, match=cause):
        rolevec.load(folder).encode(TEXTS)


def test_unused_components_are_not_opened():
    model = rolevec.load()
    model.encode(TEXTS)
    assert list(model._folder._components) == ["network/links", "pieces"]


def test_one_model_serves_several_threads():
    model, batches = rolevec.load(), [[f"{text} {i}" for text in TEXTS] for i in range(24)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(model.encode, batches))
    assert_allclose(together, [model.encode(batch) for batch in batches], atol=1e-6)


def test_vectors_do_not_depend_on_workers_or_the_hash_seed(model):
    texts = [*TEXTS, "Zorbu sent 48213 wugzes"]
    code = f"import rolevec; print(rolevec.load().encode({texts}, workers=2).tolist())"
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    output = subprocess.check_output([sys.executable, "-W", "ignore", "-c", code], env=environment)
    assert_allclose(json.loads(output), model.encode(texts), atol=1e-6)


def test_the_bundled_manifests_have_the_settings_of_their_recipes(model, fast):
    assert fast.settings == DEFAULT.to_dict()
    assert model.settings == DEFAULT.changed({"roles": TUNED}).to_dict()
