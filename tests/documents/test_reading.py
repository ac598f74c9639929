"""Cutting documents into units, and pairing them. No model is needed."""

import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec.documents.document import LONGEST_SENTENCE, Document
from rolevec.documents.pairing import pair_units

CLAUSES = [
    "1. The Seller delivers the non-exclusive goods under Sec. 4.2, e.g. by rail. It pays freight.",
    "The Buyer may: (a) inspect them within five (5) days; (b) return them - at its cost - to "
    "Acme Inc. under Section 7. That ends it. A. Keep a copy. B. Sign it.",
    "(c) Fees of 1.5 GB plans rise 2.5% in 2020. * marks a note > 3 + 4 lines. 2. Notices are due.",
]
FRAGMENTS = [
    *["# ", "## 4.", "- ", "1. ", "(a) ", "> ", "    ", "\t", "```", "|", "| - |", "---", "* "],
    *["**", "*", "_", "`", "\\", "\n", "\n\n", "\r\n", "\r", "\ufeff", "\x0c", "\x00", ":", ". "],
    *["Pay", "the fee", "Section 4", "é", "non-", " "],
]
markup = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


def texts(source):
    return [unit.excerpt.text for unit in Document(source).units]


def kinds(source):
    return [unit.kind for unit in Document(source).units]


def unpaired(old, new):
    pairs = pair_units(Document(old), Document(new), lambda found: np.zeros((len(found), 1)))
    return [pair for pair in pairs if pair.moved or not pair.verbatim]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("See Sec. 4.2, e.g.\nthe fee. Then pay.", ["See Sec. 4.2, e.g. the fee.", "Then pay."]),
        ("Payment\nThe Buyer pays within a month.", ["Payment", "The Buyer pays within a month."]),
        ("4.1 Pay it.\n4.2 Keep it.", ["Pay it.", "Keep it."]),
        ("4.2 The fee is due.\n\n7.Pay it.", ["The fee is due.", "Pay it."]),
        ("You may:\n(a) copy;\n(b) sell", ["You may:", "copy;", "sell"]),
        ("- one\n  more\n* two\n• three", ["one more", "two", "three"]),
        ("ARTICLE IV\n\nTerm\n\nSection 2. It ends.", ["Term", "It ends."]),
        ("> **Note.** Pay\n> _now_.", ["Note.", "Pay now."]),
        ("*******\n*  No  *\n* fee. *\n*******", ["No fee."]),
        ("---\ntitle: Lease\nversion: 2\n---", ["title: Lease", "version: 2"]),
        ("Pay Acme Inc. Fees are due.", ["Pay Acme Inc.", "Fees are due."]),
        ("AT&amp;T pays $2&nbsp;million &c.", ["AT&T pays $2 million &c."]),
        ("Name: Ana\nRole: admin", ["Name: Ana", "Role: admin"]),
        ("\ufeff# Fees #\r\n\r\nPay\rup.", ["Fees", "Pay up."]),
        # What looks like markup or a number is text here.
        ("1.5 GB is enough.", ["1.5 GB is enough."]),
        ("## 4.1 Fees\n\n## 4.3 Term", ["Fees", "Term"]),
        ("## 2.5 Inch Drives\n\n## 3.5 Inch Drives", ["2.5 Inch Drives", "3.5 Inch Drives"]),
        ("# 30 Day Returns", ["30 Day Returns"]),
        ("A. Smith signed.", ["A. Smith signed."]),
        ("42.", ["42."]),
        ("Section 4", ["Section 4"]),
        ("Call __init__ first.", ["Call __init__ first."]),
        ("> 5 mg is too much.", ["> 5 mg is too much."]),
        ("Pay within five\n(5) days.", ["Pay within five (5) days."]),
        ("Take 2*3*4 of a_b_c.", ["Take 2*3*4 of a_b_c."]),
        ("Run `rm *. X *`. See [it](a.md).", ["Run `rm *. X *`.", "See [it](a.md)."]),
    ],
)
def test_units(source, expected):
    assert texts(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Run:\n\n```sh\nls\n\nls. Now\n```", ["prose", "code"]),
        ("1. Run:\n\n   ```\n   ls\n   ```", ["prose", "code"]),
        ("Run:\n\n    x = f(1)\n    print(x)", ["prose", "code"]),
        ("# A\n\n    SELECT name FROM users", ["heading", "code"]),
        ("db:\n  host: a\n  port: 1", ["code"]),
        ("Note:\n\n    The Buyer shall pay\n    each month.", ["prose", "prose"]),
        ("| a | b |\n| - | - |\n| 1. X | 2 |", ["row", "row"]),
        ("1. Grant of License.\n\nYou may copy it.", ["heading", "prose"]),
        ("1. Drain it\n2. Fill it\n\nDone.", ["prose", "prose", "prose"]),
    ],
)
def test_kinds(source, expected):
    assert kinds(source) == expected


def test_a_passage_knows_its_section_and_clause():
    document = Document("FEES\n\n6. Pay us:\n\n(b) now.\n\nOr later.\n\n7. Sign it.\n\nThanks.")
    passages = [document.passage([position]) for position in range(1, 6)]
    assert [passage.clause for passage in passages] == ["6", "6(b)", "6", "7", None]
    assert {passage.section for passage in passages} == {"FEES"}


@given(markup)
def test_every_unit_lies_where_it_says(source):
    document, done = Document(source), 0
    for position, unit in enumerate(document.units):
        passage = document.passage([position])
        assert passage.text == source[passage.start : passage.end]
        assert passage.line == len(source[: passage.start + 1].encode().splitlines())
        assert unit.excerpt.span()[0] >= done
        done = unit.excerpt.span()[1]
        for character, place in zip(unit.excerpt.text, unit.excerpt.places, strict=True):
            assert character.isspace() or source[place] in (character, "\0")


@given(markup)
def test_no_word_is_lost(source):
    source = source.replace("```", "```\n")  # The name of a code block's language is dropped.
    assert "".join(texts(source)).count("fee") == source.count("fee")


@pytest.mark.parametrize("width", range(24, 100, 3))
def test_another_wrap_changes_nothing(width):
    wrapped = "\r\n\r\n".join(textwrap.fill(clause, width) for clause in CLAUSES)
    assert unpaired("\n\n".join(CLAUSES), wrapped) == []


def test_a_year_that_a_wrap_puts_first_numbers_no_clause():
    text = "The old city stood here until a.d. 400. Scholars found it."
    assert unpaired(text, text.replace(" 400", "\n400")) == []


def test_a_list_may_be_run_into_a_sentence():
    assert (
        unpaired("You may:\n(a) copy it;\n(b) sell it.", "You may: (a) copy it; (b) sell it.") == []
    )


def test_other_numbers_bullets_quotes_and_padding_change_nothing():
    old = '## 1. Fees\n\n1. Pay "now".\n2. Wait.\n\n|a|b|\n|-|-|\n|1|2|'
    new = "Section 3: Fees\n====\n\n- Pay **“now”**.\n- Wait.\n\n| a | b |\n|:--|--:|\n| 1   | 2 |"
    assert unpaired(old, new) == []


def test_an_endless_sentence_is_cut_where_an_edit_moves_no_other_cut():
    words = [f"w{number}" for number in range(5_000)]
    old, new = " ".join(words), " ".join([*words[:9], "more", *words[9:]])
    assert max(map(len, texts(old))) <= LONGEST_SENTENCE
    assert len(unpaired(old, new)) == 1
