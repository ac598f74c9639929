import csv
import gzip
import io
import json
import math
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolevec import InputError, RolevecWarning, read_pairs
from rolevec.formats.columns import text_columns
from rolevec.formats.phrases import read_phrases
from rolevec.formats.tables import read_table
from rolevec.formats.tidy import write_table

pytestmark = pytest.mark.filterwarnings("ignore:.*read as cp1252")

PAIRS = [
    ("The café, sadly, is shut.", "It rained; we stayed in."),
    ('She said "no" twice.', "=SUM(A1) is a formula"),
    ("A dog barks at night", "Pay within\nten days."),
]
GOLD = [4.5, 0.0, 2.25]


@pytest.fixture
def save(tmp_path):
    def save(data, name="table.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return save


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_awkward_files(shared):
    folder = shared / "inputs/awkward"
    cases = json.loads((folder / "expected.json").read_text("utf-8"))
    cases = [case for case in cases if case["kind"] == "pairs"]
    assert len(cases) == 14
    for case in cases:
        if case["expect"] == "refuse":
            with pytest.raises(InputError) as error:
                read_pairs(folder / case["file"])
            assert error.value.line == case["line"]
        else:
            read = read_pairs(folder / case["file"])
            assert ([list(pair) for pair in read.pairs], read.gold) == (
                case["pairs"],
                case.get("gold"),
            )


@pytest.mark.parametrize(
    ("name", "count", "start", "gold"),
    [
        ("benchmarks/stsbenchmark/sts-dev.csv", 1500, "A man with a hard hat", 5),
        ("benchmarks/stsbenchmark/sts-test.csv", 1379, "A girl is styling", 2.5),
        ("benchmarks/sick/SICK_trial.txt", 500, "The young boys", 3.6),
        ("benchmarks/sts3k/STS3k_all.txt", 2800, "A predominant concept", 0.021),
        ("benchmarks/paws-wiki/dev.tsv", 8000, "Bradd Crellin", 0),
        ("benchmarks/sts2012-msrvid/train/STS.input.MSRvid.txt", 750, "A man is riding", None),
        ("benchmarks/men/MEN_dataset_lemma_form_full", 3000, "sun-n", 50),
        ("benchmarks/simlex999/SimLex-999.txt", 999, "old", 1.58),
        ("benchmarks/simverb3500/SimVerb-3500.txt", 3500, "take", 6.81),
        ("benchmarks/wordsim353/combined.csv", 353, "love", 6.77),
        ("benchmarks/bird/BiRD.txt", 3345, "access information", 0.617),
        ("inputs/public/dissect/word_pairs1.txt", 3, "book", None),
        ("inputs/public/dissect/word_sims.txt", 3, "book", 7),
    ],
)
def test_public_layouts(shared, name, count, start, gold):
    read = read_pairs(shared / name)
    assert (len(read.pairs), read.gold and read.gold[0]) == (count, gold)
    assert read.pairs[0][0].startswith(start)


@settings(max_examples=150)
@given(
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.sampled_from(
        [None, ["id", "Sentence 1", "Sentence 2", "Score"], ["Nr", "Frage", "Antwort", "Note"]]
    ),
    title=st.sampled_from([[], [["Results, March"], []], [["Results", "", "", ""]]]),
    empty=st.sampled_from([[], [[]], [[""] * 4]]),
    point=st.sampled_from(".,"),
)
def test_any_way_to_save_reads_alike_and_copies_exactly(
    tmp_path_factory, separator, end, encoding, quoting, header, title, empty, point
):
    rows = [
        [i, *pair, str(gold).replace(".", point)]
        for i, pair, gold in zip("123", PAIRS, GOLD, strict=True)
    ]
    top = [*title, header] if header else []

    def saved(rows):
        text = io.StringIO()
        for row in rows:  # The csv module quotes only the line breaks that it ends lines with.
            csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + end)
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes(saved([*top, rows[0], *empty, *rows[1:], *empty]))
    read = read_pairs(path)
    assert (read.pairs, read.gold) == (PAIRS, GOLD)
    assert read.table.copy([0, 2]) == saved([*top, rows[0], rows[2]])


def test_a_guessed_encoding_is_named_and_can_be_overridden(save):
    path = save("a,b\nThe café is shut,Il caffè è chiuso\n".encode("cp1252"))
    with pytest.warns(RolevecWarning, match="read as cp1252"):
        assert read_pairs(path).pairs[0][0] == "The café is shut"
    assert read_pairs(path, encoding="cp1251").pairs[0][0] == "The cafй is shut"


def test_json_lines(save):
    lines = [
        json.dumps({"id": i, "q": a, "r": b, "label": i == 1}) + "\n"
        for i, (a, b) in enumerate(PAIRS)
    ]
    read = read_pairs(save(gzip.compress("\n".join(lines).encode()), "unnamed"))
    assert (read.pairs, read.gold) == (PAIRS, [0, 1, 0])
    assert read.table.copy([1]) == lines[1].encode()


def test_workbooks(save):
    rows = [["My pairs"], [], ["a", "b", "gold"], ["One text", "Two texts", 1.5], ["Red", "Blue"]]
    with pytest.warns(RolevecWarning, match="first of 2 sheets"):
        read = read_pairs(save(workbook(rows, [["notes"]]), "t.xlsx"))
    assert read.pairs == [("One text", "Two texts"), ("Red", "Blue")]
    assert read.gold == pytest.approx([1.5, math.nan], nan_ok=True)
    copy = openpyxl.load_workbook(io.BytesIO(read.table.copy([0]))).active
    assert list(copy.values)[2:] == [("a", "b", "gold"), ("One text", "Two texts", 1.5)]


def test_entities_in_a_workbook_are_not_expanded(save):
    source, changed = zipfile.ZipFile(io.BytesIO(workbook([["x y", "z"]]))), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as archive:
        for name in source.namelist():
            data = source.read(name)
            if b"x y" in data:
                data = b'<!DOCTYPE d [<!ENTITY e "x y">]>' + data.replace(b"x y", b"&e;")
            archive.writestr(name, data)
    with pytest.raises(InputError, match="no sound"):
        read_table(save(changed.getvalue(), "t.xlsx"))


@pytest.mark.parametrize(
    ("name", "text", "texts"),
    [
        ("t.txt", 'Yes, "it" is.\n\nNo, it is not.\n', ['Yes, "it" is.', "No, it is not."]),
        ("t.txt", "text\nword\n", ["text", "word"]),
        ("t.txt", "id,text\n1,A cat\n2,A dog\n", ["A cat", "A dog"]),
        ("t.txt", "d1\tA cat sat\nd2\tA dog ran\n", ["A cat sat", "A dog ran"]),
        ("t.csv", 'text\n"Yes, it is"\nIt is not\n', ["Yes, it is", "It is not"]),
        (
            "t.csv",
            "One is red; two are not\nIt is so\nNot at all\n",
            ["One is red; two are not", "It is so", "Not at all"],
        ),
        ("t.csv", "title,kind\nThe red car,a\nA long book,b\n", ["The red car", "A long book"]),
        ("t.jsonl", '"A cat"\n"A dog"\n', ["A cat", "A dog"]),
    ],
)
def test_one_column_of_texts(save, name, text, texts):
    table = read_table(save(text, name), plain=True)
    assert table.texts(*text_columns(table, 1)) == texts


@pytest.mark.parametrize(
    "first", ["question answer", "line-n number-n", "word text", "dog-a dog-b", "a b"]
)
def test_words_that_could_name_columns_are_not_lost(save, first):
    read = read_pairs(save(f"{first}\ncat dog\n", "t.txt"))
    assert len(read.pairs) == 2


def test_a_list_of_phrases_may_have_a_header_and_counts(save):
    rows = [("question", "answer", "question_answer"), ("red", "car", "red_car")]
    assert read_phrases(save("\n".join(map(" ".join, rows)))) == rows
    text = "modifier,head,compound,frequency\n" + "".join(",".join(row) + ",7\n" for row in rows)
    assert read_phrases(save(text)) == rows


@pytest.mark.parametrize(
    "text",
    [
        "phrase,argument,functor\nred_car,car,red\nred_bus,bus,red\n",
        "Functor,Argument,Phrase,Remarks\nred,car,red_car,checked\nred,bus,red_bus,checked\n",
        "functor argument phrase\nred car red_car\nred bus red_bus\n",
    ],
)
def test_a_header_names_the_parts_of_phrases(save, text):
    assert read_phrases(save(text)) == [("red", "car", "red_car"), ("red", "bus", "red_bus")]


def test_columns_settle_what_is_ambiguous(save):
    path = save("x,y,z,p,q\nA b c,D e f,G h i,1.5,2.5\nJ k l,M n o,P q r,3.5,4.5\n")
    with pytest.raises(InputError, match=r"3 columns of text \(x, y, z\).*--columns 1,2"):
        read_pairs(path)
    with pytest.warns(RolevecWarning, match="any of p, q"):
        assert read_pairs(path, columns="1,2").gold is None
    read = read_pairs(path, columns=["Z", 1, "q"])
    assert (read.pairs[0], read.gold) == (("G h i", "A b c"), [2.5, 4.5])
    with pytest.raises(InputError, match="no column 'w'"):
        read_pairs(path, columns="x,w")


@pytest.mark.parametrize(
    "top", ["Good answer,Nice question", "Hello,Hi", "It is red,It is blue\ntext a,text b"]
)
def test_a_row_that_may_be_data_is_not_dropped_in_silence(save, top):
    with pytest.warns(RolevecWarning, match="was taken for a"):
        assert len(read_pairs(save(f"{top}\nThe kettle is on,Water is heating\n")).pairs) == 1


def test_a_row_of_totals_is_reported(save):
    with pytest.warns(RolevecWarning, match="from line 3, have no text"):
        assert len(read_pairs(save("a,b,score\nx,y,1\n,,1\n")).pairs) == 2


def test_a_row_may_lack_notes_after_its_rating(save):
    assert read_pairs(save("a,b,score,note\nx,y,1,hm\nz,w,2\n")).gold == [1, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no rows"),
        ("The dog barks\nThe cat meows\n", "3 columns of text"),
        ("A man runs,A man walks,x\nA b c,D e f,3\nG h i,J k l,2\n", "line 1: 'x'"),
        ("sentence1,sentence2\n", "no rows"),
        ("a,b\nx,y\nlonely\nz,w\n", "line 3: This row has 1 cell,"),
        ("a\tb\nx\ty\tz\nv\tw\n", "line 2: This row has 3 cells"),
        ("a,b,score\nx,y,1\nx,y,2\nx,y,high\n", "line 4: 'high' in 'score'"),
        (
            "One sentence only.\nAnd another longer one is here\nAnd no more\nNone\n",
            "1 column of text",
        ),
        ('{"a": "x", "b": "y"}\n{"a": \n', "line 2: This line is not JSON"),
        ('{"a": "x", "b": "y"}\n' + "[" * 100_000, "line 2: .*too deeply nested"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted Excel"),
        (b"a,b\nx,\x81\x8d\n", "line 2: .*--encoding"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_faults_are_named(save, data, message):
    with pytest.raises(InputError, match=message):
        read_pairs(save(data))


PIECES = [
    *(bytes([byte]) for byte in b',;\t|" \n\r1.a{}[]:'),
    b"score",
    b"text1",
    b"\xff\xfe",
    b"PK\x03\x04",
]


@settings(max_examples=400)
@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@given(
    pieces=st.lists(st.sampled_from(PIECES) | st.binary(max_size=2), max_size=30),
    suffix=st.sampled_from([".txt", ".csv", ".jsonl"]),
    plain=st.booleans(),
)
def test_any_bytes_give_a_table_or_an_input_error(tmp_path_factory, pieces, suffix, plain):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes(b"".join(pieces))
    with suppress(InputError):
        table = read_table(path, plain=plain)
        assert all(len(row.cells) == table.width for row in table.rows)
        assert len(read_pairs(path).pairs) > 0


def test_text_in_a_report_stays_text():
    write_table(file := io.StringIO(), ["=a"], [["@x"], [" +y"], ["-1.5"], [math.nan], ["a\rb"]])
    assert file.getvalue() == "'=a\n'@x\n' +y\n-1.5\nNA\n\"a\nb\"\n"
