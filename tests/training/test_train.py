import gzip
import io
import json
import re
import sys
from itertools import pairwise

import numpy as np
import pytest

import rolevec
from rolevec import InputError, RolevecWarning
from rolevec.composition.catalogue import NEEDS
from rolevec.formats.text import MAX_LINE
from tests.corpora import FLAGS, NOUNS, SMALL, contents, sentences, write_conllu, write_text
from tests.trees import tree

pytestmark = pytest.mark.filterwarnings("ignore:.*(back off|guess|unknown):rolevec.RolevecWarning")
CHASE = tree("dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj")
SWAPPED = tree("cat/N/chase/nsubj chase/V/0/root dog/N/chase/obj")
WUG = tree("dog/N/chase/nsubj chase/V/0/root wug/N/chase/obj")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


@pytest.fixture(scope="module")
def vectors():
    words = [*NOUNS[:-1], "chase", "eat", "big", "red", "the", "Zebra"]
    return rolevec.Space(words, np.random.default_rng(0).standard_normal((len(words), 5)))


@pytest.mark.filterwarnings("ignore:NMF")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "paper", "rank": 0},
        {"multiplicative_space": "nmf", "precision": "float32"},
        {"multiplicative_space": "ppmi", "weighting": "plmi", "unit_length": False},
        {"function_words": 0, "tensors": 0, "window": np.int64(1), "penalties": np.array([1.0])},
    ],
    ids=str,
)
def test_every_composition_scores_with_the_result(corpus, work, out, options):
    model = rolevec.train(corpus, out, **SMALL | options)
    assert set(model.compositions) == set(NEEDS)
    for name in model.compositions:
        assert -1 <= model.similarity(CHASE, SWAPPED, composition=name) <= 1.00001, name
        assert model.similarity(CHASE, CHASE, composition=name) == pytest.approx(1, abs=1e-5)
    assert model.similarity(CHASE, SWAPPED, composition="plf") < 0.9999
    if "multiplicative_space" in options:
        assert model.encode([CHASE], composition="multiplicative").min() >= 0
        assert "SVD" not in model.space_of("multiplicative")


def test_the_presets_store_factors_or_dense_matrices(corpus, reference, work, out):
    paper = rolevec.train(corpus, out, preset="paper", dim=16, min_phrases=3, shard_words=200)
    assert paper.settings["default"] == "plf"
    assert paper._folder["plf"].raw("n red").shape == (16, 16)
    assert rolevec.load(reference)._folder["plf"].raw("n red").shape == (2, 1, 16)


def test_the_size_of_shards_and_the_layout_of_files_change_nothing(reference, tmp_path, out):
    (tmp_path / "inner").mkdir()
    write_conllu(tmp_path / "a.conllu", sentences()[100:])
    second = write_conllu(tmp_path / ".hidden", sentences()[:100]).read_text(encoding="utf-8")
    saved = second.replace("\n", "\r\n").encode("utf-16")
    (tmp_path / "inner" / "b.gz").write_bytes(gzip.compress(saved))
    for _ in range(2):  # The second time, the model and its work folder lie in the corpus's folder.
        rolevec.train(tmp_path, out, **SMALL | {"shard_words": 900})
        assert contents(out) == contents(reference)


def test_plain_text_from_standard_input(tmp_path, out, run, monkeypatch):
    text = write_text(tmp_path / "toy.txt", sentences(60)).read_text(encoding="utf-8")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("cp1252"))))
    result = run("train", "-", "--out", out, "--encoding", "cp1252", *FLAGS, "--set", "default=plf")
    assert (result.status, result.out) == (0, "")
    assert re.search(r"^parse: (\d)/\1 in 0:00:", result.err, re.MULTILINE)
    model = rolevec.load(out)
    assert "café" in model.space
    assert model.similarity("The dog chased the cat.", "The cat was chased by the dog.") > 0.99


def test_a_terminal_gets_bars(corpus, out, work, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    rolevec.train(corpus, out, **SMALL)
    shown = capsys.readouterr().err
    assert "━" in shown
    assert "1/1" in shown


def test_faulty_sentences_are_counted_with_their_line(tmp_path, out):
    corpus = write_conllu(tmp_path / "toy.conllu", [*sentences(), [("dog", "NOUN", 7, "root")]])
    line = len(corpus.read_bytes().splitlines()) - 1
    with pytest.warns(RolevecWarning, match=f"Skipped 1 .*toy.conllu, line {line}:"):
        rolevec.train(corpus, out, **SMALL)


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize(
    "rows",
    [
        sentences(3),
        [[("dog", "NOUN", 0, "root")], [("cat", "NOUN", 0, "root")]],
        [[("big", "ADJ", 2, "amod"), ("chase", "VERB", 0, "root")]],
    ],
    ids=["three sentences", "no contexts", "no nouns"],
)
def test_a_corpus_too_small_for_matrices_gives_the_other_compositions(tmp_path, out, rows, preset):
    with pytest.warns(RolevecWarning, match="no matrices"):
        model = rolevec.train(write_conllu(tmp_path / "toy.conllu", rows), out, preset=preset)
    assert model.settings["default"] in model.compositions
    with pytest.raises(InputError, match="not trained for 'plf'"):
        model.similarity(CHASE, CHASE, composition="plf")
    for name in model.compositions:
        [result] = model.assess([(CHASE, CHASE)], composition=name)
        assert result.reason or result.score == pytest.approx(1, abs=1e-5), name


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "corpus is empty"),
        ("a.txt", b"\n \n... !\n", "corpus is empty"),
        ("a.txt", None, "a.txt: There is no such file"),
        ("a.txt", b"Dogs bark.\ncaf\xe9\n", "a.txt, line 2: .*--encoding"),
        ("a.gz", gzip.compress(b"a" * (MAX_LINE + 1), 1) * 500, "line 1: The line is longer"),
        ("a.gz", gzip.compress(b"Dogs bark.\n" * 99)[:-9], "cut short"),
        ("a.conllu", b"Dogs bark.\n", "line 1: This is not CoNLL-U"),
        ("a.conllu", b"1\tdog\tdog\tNOUN\t_\t_\t_\t_\t_\t_\n", "line 1: The file has no parse"),
        ("a.auto", b"ID=1\n", "reads no CCG"),
    ],
    ids=range(9),
)
def test_a_bad_corpus_gives_one_message(tmp_path, out, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        rolevec.train(tmp_path / name, out)
    assert not out.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "best"}, "default, paper"),
        ({"dims": 3}, "no option 'dims'"),
        ({"dim": 0}, "dim is 0. Give a whole number from 1."),
        ({"dim": 2.5}, "whole number"),
        ({"window": "3"}, "whole number from 1 to 50"),
        ({"smoothing": float("nan")}, "smoothing"),
        ({"penalties": [1, -1]}, "penalties is -1"),
        ({"penalties": []}, "one or more"),
        ({"workers": 0}, "workers is 0"),
        ({"language": "italian"}, "neither a code"),
        ({"settings": {"default": "best"}}, "no composition 'best'"),
        ({"vectors": rolevec.Space(["dog"], [[np.nan]])}, "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_option_is_refused_before_any_work(corpus, tmp_path, out, options, cause):
    with pytest.raises(InputError, match=cause):
        rolevec.train(corpus, out, **options)
    assert not list(tmp_path.iterdir())


def test_a_folder_of_other_files_is_never_replaced(corpus, tmp_path, run):
    (tmp_path / "thesis.txt").write_text("Mine")
    result = run("train", corpus, "--out", tmp_path)
    assert result.status == 2
    assert "thesis.txt" in result.err


def test_there_must_be_something_to_train_on(out, run):
    assert "nothing to train on" in run("train", "--out", out).err


def test_workers_need_no_dask(corpus, reference, work, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    rolevec.train(corpus, out, workers=2, **SMALL)
    assert contents(out) == contents(reference)


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_vectors_alone_give_the_compositions_that_need_no_fitting(vectors, out, preset):
    model = rolevec.train([], out, vectors=vectors, preset=preset)
    assert set(model.compositions) == {"roles", "additive", "multiplicative"}
    assert model.similarity(
        tree("dog/N/0/root"), tree("zebra/N/0/root"), composition="additive"
    ) == (pytest.approx(vectors.similarity("dog", "Zebra"), abs=1e-6))
    [result] = model.assess([(CHASE, WUG)])
    assert np.isnan(result.score)
    assert "wug" in result.reason
    assert np.isfinite(model.with_settings(words={"guess": True}).similarity(CHASE, WUG))


def test_vectors_with_a_corpus_give_a_whole_model(corpus, vectors, tmp_path, work, out, run):
    rolevec.write_vectors(vectors, tmp_path / "own.vec")
    result = run("train", corpus, "--vectors", tmp_path / "own.vec", "--out", out, *FLAGS)
    assert "The vectors cover 55% of the corpus's 29 commonest lemmas" in result.err
    model = rolevec.load(out)
    assert set(model.compositions) == set(NEEDS)
    assert model.space.similarity("dog", "cat") == pytest.approx(
        vectors.similarity("dog", "cat"), abs=1e-5
    )
    assert model.encode([CHASE], composition="plf").shape == (1, 5)
    assert model.similarity(CHASE, SWAPPED, composition="plf") < 0.9999

    pairs = write_conllu(
        tmp_path / "pairs.conllu",
        [[(w, "NOUN", 0, "root"), ("cat", "NOUN", 1, "conj")] for w in ("dog", "wug")],
    )
    for name in model.compositions:
        score = ("score", pairs, "--model", out, "--composition", name)
        assert ",NA," in run(*score).out, name
        assert (
            json.loads(run(*score, "--json", "--set", "words.guess=true").out)["score"] is not None
        )


def test_vectors_of_other_words_are_refused(corpus, work, out):
    with pytest.raises(InputError, match="no words of the corpus"):
        rolevec.train(corpus, out, vectors=rolevec.Space(["cane", "gatto"], np.eye(2)), **SMALL)


def test_italian(shared, tmp_path, out):
    treebank = shared / "inputs/public/conllu/it_markit-ud-test.conllu"
    options = SMALL | {"min_phrase_count": 1, "shard_words": 10_000, "vocabulary": 400}
    with pytest.raises(InputError, match=r"does not look English.*--language"):
        rolevec.train(treebank, out, **options)

    (tmp_path / "it.toml").write_text(
        'code = "it"\nagent_markers = ["da"]\nnegations = ["non"]\ncopulas = ["essere"]\n'
    )
    model = rolevec.train(treebank, out, language=tmp_path / "it.toml", **options)
    assert (model.language, set(model.compositions)) == ("it", set(NEEDS))
    assert not (out / "parser").exists()
    with pytest.raises(InputError, match="'it' and has no parser"):
        model.similarity("il cane", "il gatto")
    active = tree("autore/N/fare/nsubj fare/V/0/root libro/N/fare/obj")
    passive = tree(
        "libro/N/3/nsubj:pass essere/A/3/aux:pass fare/VBN/0/root da/P/5/case autore/N/3/obl"
    )
    assert model.similarity(active, passive, composition="plf") == pytest.approx(1, abs=1e-5)
    pairs = list(pairwise(rolevec.read_conllu(treebank)))[:50]
    for name in model.compositions:
        assert np.isfinite(model.score(pairs, composition=name)).mean() > 0.9, name


def test_plain_text_of_another_language_needs_a_parser(tmp_path, out):
    (tmp_path / "it.txt").write_text("Il cane insegue il gatto.")
    with pytest.raises(InputError, match=r"it\.txt: .*--parser"):
        rolevec.train(tmp_path / "it.txt", out, language="it")


def test_an_empty_corpus_is_refused_before_any_stage(run, tmp_path):
    (tmp_path / "a.txt").write_text("\n")
    result = run("train", tmp_path / "a.txt", "--out", tmp_path / "model")
    assert (result.status, result.err.count("\n")) == (2, 1)
