"""Files that are easily misread. These go through the commands and the public functions alone."""

import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolevec import InputError, RolevecWarning, read_pairs, read_vectors

TEXTS = ["The kettle is broken.", "My parcel never came.", "Please close my account."]
pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "fast")


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def texts_in(run, name, *options):
    result = run("parse", "--file", name, "--json", *options)
    assert result.status == 0, result.err
    return [json.loads(line)["text"] for line in result.out.splitlines()]


@pytest.mark.parametrize("text", ["The fee is €5.", "Acme™", "a — b", "naïve", "½", "Ελλάδα"])
@pytest.mark.filterwarnings("error")
def test_valid_utf8_is_utf8(text):
    assert read_pairs(write("t.csv", f"a,b\n{text},It is free.\n")).pairs == [(text, "It is free.")]


def test_the_encoding_may_show_late():
    data = b"a,b\n" + b"It is free.,It is not.\n" * 9000 + b"It is \x805.,It is not.\n"
    with pytest.warns(RolevecWarning, match="read as cp1252") as caught:
        assert read_pairs(write("t.csv", data)).pairs[-1][0] == "It is €5."
    assert len(caught) == 1


@pytest.mark.parametrize(
    "content",
    [
        pd.DataFrame({"text": TEXTS}).to_csv(),
        pd.DataFrame({"what was said": TEXTS}).to_csv(),
        pd.DataFrame({"Bemerkung": TEXTS}, index=["x", "y", "z"]).to_csv(),
        pd.Series(TEXTS).to_csv(),
        pd.Series(TEXTS).to_csv(index=False),
        "Export of May\n\n" + pd.DataFrame({"text": TEXTS}).to_csv(),
        '"","x"\n' + "".join(f'"{i}","{text}"\n' for i, text in enumerate(TEXTS, 1)),
    ],
)
def test_the_header_of_a_frame_is_no_row(run, content):
    assert texts_in(run, write("t.csv", content)) == TEXTS


def test_a_missing_text_keeps_its_row(run):
    pd.DataFrame({"text": [TEXTS[0], None, TEXTS[1]]}).to_csv("t.csv", index=False)
    assert texts_in(run, "t.csv") == [TEXTS[0], "", TEXTS[1]]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("Yes, it leaks.\nNo, it leaks.\n", ["Yes, it leaks.", "No, it leaks."]),
        ("text\nYes, it leaks.\nNo, 1,000 leak.\n", ["Yes, it leaks.", "No, 1,000 leak."]),
        ("created,error\n15 Jan 2024,KeyError\n16 Jan 2024,OSError\n", ["KeyError", "OSError"]),
        ("id,customer,feedback\n1,Ann Lee,Good\n2,Bob Ray,Bad\n", ["Good", "Bad"]),
    ],
)
@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_dates_names_and_commas_do_not_mislead(run, content, texts):
    assert texts_in(run, write("t.csv", content)) == texts


def test_a_choice_between_columns_is_named(run):
    write("t.csv", f"who,what\nAnn Lee,{TEXTS[0]}\nBob Ray,{TEXTS[1]}\n")
    assert "taken from column what, not who" in run("parse", "--file", "t.csv").err


@pytest.mark.parametrize(
    "content",
    [
        "Yes, it leaks.\nNo, it leaks.\nWell, it rained.\n",
        "id,customer,feedback\n1,Ann Lee,Good\n2,Bob Ray,Bad\n3,Ann Lee,Awful\n4,Cy Young,Fine\n",
        "created,error\n15 Jan 2024,NullPointerException\n15 Jan 2024,TimeoutError\n",
        "id,customer,verdict\n1,Ann Lee,Good\n2,Ann Lee,Awful\n",
        "text,label\nIt leaks a lot.,bug\nIt leaks a lot.,feature\n",
        "description,amount\nRent for the flat,900\nRent for the flat,950\n",
        "customer_id,text\n1,It leaks a lot.\n2,It leaks a lot.\n2,It rained all day.\n",
    ],
)
def test_dedupe_drops_no_distinct_row_on_a_guess(run, content):
    result = run("dedupe", write("t.csv", content))
    assert result.out == content or (result.status == 2 and "--columns" in result.err)


@pytest.mark.parametrize("header", ["id,text", ",text", "ticket_id,text", "n,text"])
def test_dedupe_still_passes_over_ids(run, header):
    write("t.csv", f"{header}\n1,It leaks a lot.\n2,It leaks a lot.\n")
    assert run("dedupe", "t.csv").out == f"{header}\n1,It leaks a lot.\n"


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_has_a_row_for_each_record(run, indent):
    records = [{"text": text} for text in TEXTS]
    write("t.json", json.dumps([*records, records[0]], indent=indent))
    assert texts_in(run, "t.json") == [*TEXTS, TEXTS[0]]
    assert run("dedupe", "t.json").out.strip() == json.dumps(records, indent=indent)


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_json_that_is_no_list_of_rows_is_refused(run, orient):
    pd.DataFrame({"text": TEXTS}).to_json("t.json", orient=orient)
    result = run("encode", "t.json")
    assert (result.status, 'orient="records"' in result.err) == (2, True)


def test_excels_spelling_of_control_characters_is_undone():
    book = openpyxl.Workbook()
    for row in [["a", "b"], ["One_x000D_\nline", "Two_x000B_lines"], ["MARK", "An _x0041_ stays"]]:
        book.active.append(row)
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as source, zipfile.ZipFile("t.xlsx", "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"MARK", b"Ends_x000D_"))
    assert read_pairs("t.xlsx").pairs == [("One\nline", "Two\vlines"), ("Ends", "An _x0041_ stays")]


def binary(words, vectors, end):
    rows = (w.encode() + b" " + v.tobytes() + end for w, v in zip(words, vectors, strict=True))
    return b"%d %d\n" % vectors.shape + b"".join(rows)


@settings(max_examples=100)
@given(
    spaced=st.sampled_from(["hot dog", "New York City", "a b", "route 66", "café au lait"]),
    place=st.integers(0, 3),
    dim=st.sampled_from([3, 10, 50]),
    end=st.sampled_from([b"", b"\n"]),
    seed=st.integers(0, 1000),
)
def test_a_binary_word_may_hold_spaces(tmp_path_factory, spaced, place, dim, end, seed):
    words = ["tea", "bread", "jam"]
    words.insert(place, spaced)
    vectors = np.random.default_rng(seed).normal(size=(4, dim)).astype("<f4")
    path = write(tmp_path_factory.getbasetemp() / "v.bin", binary(words, vectors, end))
    space = read_vectors(path)
    assert (space.words, space.vectors.tolist()) == (words, vectors.tolist())


@pytest.mark.parametrize("name", ["v.bin", "vectors"])
@pytest.mark.parametrize("start", [b"7\n\x10", b"1 \x20", b"a b", b"42\n", b" 5\n"])
def test_values_that_look_like_text_are_values(name, start):
    vectors = np.array([[struct.unpack("<f", start + b"?")[0], 2, 3], [1, -2, 0.5]], "<f4")
    space = read_vectors(write(name, binary(["tea", "jam"], vectors, b"\n")))
    assert (space.words, space.vectors.tolist()) == (["tea", "jam"], vectors.tolist())


GAPPED = [TEXTS[0], None, TEXTS[1]]


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_arrow_and_polars_columns_are_texts(fast):
    for column in [
        pa.array(GAPPED),
        pa.array(GAPPED, pa.large_string()).dictionary_encode(),
        pa.chunked_array([GAPPED[:1], GAPPED[1:]]),
        pa.table({"text": GAPPED}),
        list(pa.array(GAPPED)),
        pl.Series(GAPPED),
        pl.Series(GAPPED, dtype=pl.Categorical),
        pl.DataFrame({"text": GAPPED}),
    ]:
        np.testing.assert_array_equal(fast.encode(column), fast.encode(GAPPED))
    columns = {"a": GAPPED, "b": TEXTS}
    expected = fast.score(zip(GAPPED, TEXTS, strict=True))
    for table in [pa.table(columns), pa.record_batch(columns), pl.DataFrame(columns)]:
        np.testing.assert_array_equal(fast.score(table), expected)
    with pytest.raises(InputError, match="collect"):
        fast.encode(pl.LazyFrame(columns))
