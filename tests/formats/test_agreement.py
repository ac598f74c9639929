"""One set of texts, saved in every way, gives the same rows in every command."""

import csv
import gzip
import io
import json
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import rolevec

TEXTS = [
    "Yes, the café charges €5.",
    "The bank paid the broker.",
    'She said "no" to Acme™.',
    "The broker paid the bank.",
]
FRAME = pd.DataFrame({"id": [7, 8, 9, 10], "created": "15 Jan 2024", "text": TEXTS})
PAIRS = FRAME.rename(columns={"text": "left"}).assign(right=TEXTS[::-1])


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def separated(frame, **options):
    return frame.to_csv(**{"index": False} | options)


def only_texts(frame):
    return frame.drop(columns=["id", "created"])


def titled_workbook(frame):
    book = openpyxl.Workbook()
    for row in [["Tickets"], [], list(frame), *frame.itertuples(index=False)]:
        book.active.append(list(row))
    return saved(book.save)


WAYS = {
    "plain.csv": separated,
    "pandas.csv": lambda frame: only_texts(frame).to_csv(),
    "pandas-unnamed.csv": lambda frame: pd.DataFrame(only_texts(frame).to_numpy()).to_csv(),
    "pandas-filtered.csv": lambda frame: only_texts(frame).set_axis([40, 3, 17, 9]).to_csv(),
    "no-header.csv": lambda frame: separated(frame, header=False),
    "only-texts.csv": lambda frame: separated(only_texts(frame)),
    "quoted.CSV": lambda frame: separated(frame, quoting=csv.QUOTE_ALL),
    "title.csv": lambda frame: "Tickets of January\n\n" + separated(frame),
    "blank-lines.csv": lambda frame: separated(frame, lineterminator="\n\n") + ",,\n",
    "excel.csv": lambda frame: separated(frame, sep=";", lineterminator="\r\n").encode("cp1252"),
    "marked.csv": lambda frame: separated(frame).encode("utf-8-sig"),
    "unicode.txt": lambda frame: separated(frame, sep="\t").encode("utf-16"),
    "tabs.tsv": lambda frame: separated(frame, sep="\t", quoting=csv.QUOTE_NONE),
    "header.txt": lambda frame: separated(frame.rename(columns={"left": "text"})),
    "packed.csv.gz": lambda frame: gzip.compress(separated(frame).encode()),
    "lines.jsonl": lambda frame: frame.to_json(orient="records", lines=True),
    "records.json": lambda frame: frame.to_json(orient="records"),
    "indented.json": lambda frame: frame.to_json(orient="records", indent=2),
    "lists.json": lambda frame: frame.to_json(orient="values"),
    "pandas.xlsx": lambda frame: saved(only_texts(frame).to_excel),
    "title.xlsx": titled_workbook,
    "pandas.parquet": lambda frame: saved(frame.set_axis([40, 3, 17, 9]).to_parquet),
    "polars.parquet": lambda frame: saved(pl.from_pandas(frame).write_parquet),
}
LINES = {
    "lines.txt": "\n".join(TEXTS),
    "windows.txt": "\r\n".join(TEXTS).encode("cp1252"),
    "lines.csv": "\n".join(TEXTS),
    "strings.json": json.dumps(TEXTS),
}
pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")


@pytest.fixture
def give(run, fast, monkeypatch, in_an_empty_folder):
    """Run a command on some content, as a file or as standard input."""

    def give(command, name, content, *options):
        data = content.encode() if isinstance(content, str) else content
        if name == "-":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        else:
            Path(name).write_bytes(data)
        result = run(*command.split(), name, "--fast", *options)
        assert result.status < 2, result.err
        return result.out

    return give


def check_single_texts(give, fast, name, content, texts=TEXTS):
    give("encode", name, content, "--skip-blank", "--out", "vectors.npy")
    np.testing.assert_allclose(np.load("vectors.npy"), fast.encode(texts), atol=1e-6)
    give("dedupe", name, content, "--out", "kept.jsonl")
    kept = [json.loads(line).values() for line in Path("kept.jsonl").read_bytes().splitlines()]
    assert [text for row in kept for text in row if text in TEXTS] == TEXTS
    assert len(kept) == len(TEXTS)
    give("index folder", name, content)
    hits = rolevec.Index("folder", model=fast).search(TEXTS[0], 10)
    assert [hit.text for hit in sorted(hits, key=lambda hit: hit.id)] == TEXTS


def check_pairs(give, fast, name, content, pairs):
    for command in ("score", "judge"):
        rows = [json.loads(line) for line in give(command, name, content, "--json").splitlines()]
        found = [[cell for cell in row.values() if cell in TEXTS] for row in rows]
        assert found == [list(map(str, pair)) for pair in pairs]
        if command == "score":
            assert [row["score"] for row in rows] == pytest.approx(fast.score(pairs), abs=1e-6)


PIPED = [
    "pandas.csv",
    "excel.csv",
    "packed.csv.gz",
    "indented.json",
    "title.xlsx",
    "polars.parquet",
]


@pytest.mark.parametrize(
    ("way", "name"), [(way, way) for way in WAYS] + [(way, "-") for way in PIPED]
)
def test_five_commands_agree_on_a_table(give, fast, way, name):
    check_single_texts(give, fast, name, WAYS[way](FRAME))
    check_pairs(give, fast, name, WAYS[way](PAIRS), list(zip(TEXTS, TEXTS[::-1], strict=True)))


@pytest.mark.parametrize("name", LINES)
def test_they_agree_on_a_list(give, fast, name):
    check_single_texts(give, fast, name, LINES[name])


def test_a_blank_line_is_no_text_but_can_keep_its_place_among_vectors(give, fast):
    content = "\n\n".join(TEXTS) + "\n"
    check_single_texts(give, fast, "spaced.txt", content)
    give("encode", "spaced.txt", content, "--out", "vectors.npy")
    np.testing.assert_allclose(np.load("vectors.npy"), fast.encode(content.splitlines()), atol=1e-6)


def conllu(text, subject, verb, patient):
    words = [(subject, "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root"), (patient, "NOUN", 2, "obj")]
    rows = (
        f"{i}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
        for i, (word, tag, head, label) in enumerate(words, 1)
    )
    return f"# text = {text}\n{''.join(rows)}\n"


@pytest.mark.parametrize("name", ["a.conllu", "-"])
def test_they_agree_on_parsed_sentences(give, fast, name):
    words = ["café charge fee", "bank pay broker", "she say no", "broker pay bank"]
    blocks = [conllu(text, *three.split()) for text, three in zip(TEXTS, words, strict=True)]
    Path("a.conllu").write_text(content := "".join(blocks), encoding="utf-8")
    parses = list(rolevec.read_conllu("a.conllu"))
    check_single_texts(give, fast, name, content, parses)
    check_pairs(give, fast, name, content, [parses[:2], parses[2:]])
    assert give("dedupe", name, content + blocks[1]) == content
