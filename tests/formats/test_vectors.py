import gzip
import json
import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolevec import InputError, PhraseModel, RolevecWarning, Space, read_vectors, write_vectors
from rolevec.formats.phrases import read_phrases

VALUES = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
SPACE = Space(["dog", "1987", "café", "10\u00a0km"], VALUES)


def test_awkward_files(shared):
    folder = shared / "inputs/awkward"
    cases = json.loads((folder / "expected.json").read_text("utf-8"))
    cases = [case for case in cases if case["kind"] == "vectors"]
    assert len(cases) == 17
    for case in cases:
        if case["expect"] == "refuse":
            with pytest.raises(
                InputError, match="pickle" if "pickle" in case["file"] else None
            ) as error:
                read_vectors(folder / case["file"])
            assert error.value.line == case["line"], case["file"]
            continue
        with warnings.catch_warnings(record=True, action="always") as caught:
            space = read_vectors(folder / case["file"])
        assert {word: space[word].tolist() for word in case["vectors"]} == case["vectors"]
        assert len(space) == len(case["vectors"]) + case.get("damaged", 0)
        assert len(caught) == case.get("damaged", 0) + case.get("duplicates", 0)


@pytest.mark.filterwarnings("ignore:.*bad bytes")
def test_public_files_read_as_in_gensim(shared):
    from gensim.models import KeyedVectors

    refusals = {"toy-model.bin": "line 1: .*fastText", "pretrained.vec": "line 1: .*promises 3"}
    paths = list((shared / "inputs/public/vectors").iterdir())
    assert len(paths) == 13
    for path in paths:
        if path.name in refusals:
            with pytest.raises(InputError, match=refusals[path.name]):
                read_vectors(path)
            continue
        layout = {"binary": path.suffix == ".bin", "no_header": "glove" in path.name}
        expected = KeyedVectors.load_word2vec_format(path, unicode_errors="ignore", **layout)
        space = read_vectors(path)
        assert space.words == expected.index_to_key
        assert (space.vectors == expected.vectors).all()


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("ex01.sm", {"car": [5, 1, 0], "book": [3, 0, 6]}),
        ("ex01.dm", {"car": [5, 1, 0], "book": [3, 0, 6]}),
        ("ex05.sm", {"sports_car": [5, 0, 0], "history_book": [1, 0, 1]}),
        ("ex10.sm", {"book": [3, 0, 6], "car": [5, 1, 0], "bike": [4, 4, 0], "good": [6, 2, 3]}),
        ("mat1.sm.gz", {"red": [3]}),
        ("mat2.dm.gz", {"car": [3, 4, 5]}),
    ],
)
def test_dissects_examples(shared, name, rows):
    space = read_vectors(shared / "inputs/public/dissect" / name)
    assert [(word, space[word].tolist()) for word in space] == list(rows.items())


def test_dissects_other_examples(shared):
    folder = shared / "inputs/public/dissect"
    for name, shape, total in [("ex19-n.sm", (3, 2), 22), ("ex19-svo.sm", (4, 2), 36)]:
        matrix = read_vectors(folder / name).vectors
        assert (matrix.shape, matrix.sum()) == (shape, total)
    for name, word in [("N_mat.dm", "car"), ("AN_mat.dm", "big_car")]:
        space = read_vectors(folder / name)
        assert (len(space), space[word].tolist()) == (2, [3, 4])
    for name, count, first in [
        ("train_data.txt", 2, "book_function car my_car_book"),
        ("data_to_comp.txt", 3, "book book book__book"),
        ("an_train_data.txt", 2, "big car big_car"),
    ]:
        rows = read_phrases(folder / name)
        assert (len(rows), " ".join(rows[0])) == (count, first)


@pytest.mark.parametrize(
    "suffix", ["txt", "vec.xz", "bin", "bin.gz", "dm", "sm.bz2", "safetensors"]
)
def test_what_is_written_reads_back(tmp_path, suffix):
    write_vectors(SPACE, tmp_path / f"v.{suffix}")
    back = read_vectors(tmp_path / f"v.{suffix}")
    assert back.words == SPACE.words
    assert (back.rows(back.words).astype(np.float32) == VALUES).all()


@pytest.mark.parametrize("name", ["v.txt", "v.bin.gz"])
def test_gensim_reads_what_is_written(tmp_path, name):
    from gensim.models import KeyedVectors

    write_vectors(SPACE, tmp_path / name)
    back = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    assert (back.index_to_key, back.vectors.tolist()) == (SPACE.words, VALUES.tolist())


def test_binary_records_may_cross_blocks_and_need_no_suffix(tmp_path):
    space = Space(map(str, range(3000)), np.random.default_rng(0).random((3000, 100), np.float32))
    write_vectors(space, tmp_path / "v.bin")
    data = (tmp_path / "v.bin").read_bytes()
    (tmp_path / "v").write_bytes(data)
    assert (read_vectors(tmp_path / "v").vectors == space.vectors).all()
    (tmp_path / "v").write_bytes(data[:-9])
    with pytest.raises(InputError, match="Record 3,000"):
        read_vectors(tmp_path / "v")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("gap", [" ", "\t", "  "])
@pytest.mark.parametrize("header", ["", "3 2\r\n"])
def test_quirks_combine(tmp_path, encoding, gap, header):
    rows = {"ice cream": [1.5, 2], "route 66": [0.5, -1], "nan": [0, 3]}
    lines = (gap.join([word, *map(str, values)]) + " \r\n\r\n" for word, values in rows.items())
    (tmp_path / "v").write_bytes(gzip.compress((header + "".join(lines)).encode(encoding)))
    space = read_vectors(tmp_path / "v")
    assert {word: space[word].tolist() for word in space} == rows


def test_a_cut_word_never_takes_the_place_of_a_whole_one(tmp_path):
    (tmp_path / "v").write_bytes(b"caf\xc3 1 2\ncaf 3 4\n")
    with pytest.warns(RolevecWarning, match="bad bytes"):
        assert read_vectors(tmp_path / "v")["caf"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("v", "1000000000 300\na 1 2\n", "line 1: .*limits"),
        ("v", "99000000 2\na 1 2\n", "line 1: .*promises 99,000,000 words, but the file has 1"),
        ("v", "1 2\na 1 2\nb 3 4\n", "line 1: .*has more"),
        ("v", "a 1.0 2.0\nb 1.0 2.0 3.0\n", "line 2: .*3 values"),
        ("v", "a 1 2\nb 1e99 2\n", "line 2: .*infinity"),
        ("v", "a 1 2\nb 0,5 2\n", "line 2: .*'0,5' is no number"),
        ("v", "Just some prose.\n", "line 1: .*file of vectors"),
        ("v", "", "empty"),
        ("v.sm", "a x 1\nb y\n", "line 2: Expected a row"),
    ],
)
def test_faults_name_their_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / name)


def test_rows_and_cols_choose_and_order_the_cells(tmp_path):
    (tmp_path / "m.sm").write_text("a x 1\nb y 2\nb y 3\nc x 9\n")
    (tmp_path / "m.rows.gz").write_bytes(gzip.compress(b"b 17\na 4\n"))
    with pytest.warns(RolevecWarning, match="left out 1 cells"):
        space = read_vectors(tmp_path / "m.sm")
    assert (space.words, space.vectors.toarray().tolist()) == (["b", "a"], [[0, 5], [1, 0]])


def test_writing_spoils_nothing(tmp_path):
    write_vectors(SPACE, tmp_path / "core.sm")
    with pytest.raises(InputError, match=r"\.rows or \.cols of core\.sm"):
        write_vectors(SPACE.reduce("svd", 2), tmp_path / "core.dm")
    with pytest.raises(InputError, match="cannot hold 'ice cream'"):
        write_vectors(Space(["ice cream"], [[1]]), tmp_path / "v.txt")
    assert {path.suffix for path in tmp_path.iterdir()} == {".sm", ".rows", ".cols"}


PIECES = [
    b"2 2\n",
    b"1 1\n",
    b"a",
    b" ",
    b"\t",
    b"\n",
    b"\r",
    b"1",
    b"-.5",
    b"nan",
    b"\xc3",
    b"\xc2\xa0",
    b"A\n",
    b"[",
    b"]",
]


@settings(max_examples=300)
@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@given(
    pieces=st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=20),
    suffix=st.sampled_from([".txt", ".bin", ".sm", ".dm", ".params"]),
)
def test_any_bytes_give_a_result_or_an_input_error(tmp_path_factory, pieces, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes(b"".join(pieces))
    with suppress(InputError):
        if suffix == ".params":
            assert PhraseModel.load(path).parameters
        else:
            space = read_vectors(path)
            assert np.isfinite(space.rows(space.words)).all()
