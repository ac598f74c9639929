import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec.errors import InputError
from rolevec.judging.judge import NETWORK
from rolevec.judging.network import SEPARATOR, START, Network, row
from rolevec.judging.windows import LONGEST, windows

UNKNOWN = 3


def test_marks_show_what_is_new_and_what_has_new_neighbours():
    marks = row([10, 11, 12, 13], [10, 11, 99, 13]).marks
    assert marks == [0, 5, 3, 1, 4, 0, 5, 3, 1, 4, 0]


@given(st.text(min_size=1, max_size=8))
def test_no_text_has_an_unknown_or_a_special_piece(text):
    assert not {START, SEPARATOR, UNKNOWN} & set(NETWORK.pieces(text))


def test_strings_that_the_vocabulary_lacks_stay_apart():
    texts = [
        "骤",
        "펼",
        "🦀",
        "🦞",
        "x²",
        "x2",
        "[SEP]",
        "[CLS]",
        "<0x41>",
        "A",
        "\ud800",
        "\ud801",
    ]
    pieces = [tuple(NETWORK.pieces(text)) for text in texts]
    assert len(set(pieces)) == len(texts)
    assert not {START, SEPARATOR, UNKNOWN} & {piece for each in pieces for piece in each}


def test_a_row_has_the_same_answer_in_any_batch():
    nouns = ["door", "gate", "window", "box", "shop", "book"]
    rows = [row(NETWORK.pieces("Shut the door"), NETWORK.pieces(f"Close the {n}")) for n in nouns]
    assert NETWORK.read(rows) == [NETWORK.read([each])[0] for each in rows]


@given(
    st.integers(0, 1500), st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 500)), max_size=4)
)
def test_windows_are_short_and_hold_every_changed_piece(length, insertions):
    first = list(range(length))
    second = list(first)
    for number, (place, size) in enumerate(insertions, 1):
        second[place : place + 1] = range(number * 10_000, number * 10_000 + size)
    found = list(windows(first, second))
    assert found
    assert all(len(a) + len(b) <= LONGEST + 1 for a, b in found)
    assert set(first) ^ set(second) <= {piece for a, b in found for piece in a + b}


def test_a_missing_network_is_named(tmp_path):
    with pytest.raises(InputError, match=r"network\.onnx is missing"):
        Network(tmp_path).read([row([10], [11])])
