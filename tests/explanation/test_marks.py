from hypothesis import given
from hypothesis import strategies as st

from rolevec.explanation.marks import Mark, mark_pair, pieces

FAMILY, COUPLE = "👨‍👩‍👧", "👨‍👩‍👦"


def marked(found, mark=Mark.DIFFERS):
    return [piece.text for piece in found if piece.mark == mark]


@given(st.text(), st.text())
def test_the_pieces_are_the_text(old, new):
    for text, found in zip((old, new), mark_pair(old, new, [(1, 3)], [(0, 2)]), strict=True):
        assert "".join(piece.text for piece in found) == text


def test_only_whole_words_and_numbers_that_differ_are_marked():
    old, new = mark_pair("Pay “them”\n1,500.00 in 30 days.", 'Repay "them" 1,600.00 in 30 days.')
    assert (marked(old), marked(new)) == (["Pay", "1,500.00"], ["Repay", "1,600.00"])


def test_neighbouring_words_that_decided_share_a_mark():
    found = pieces("shall not pay or owe", [(0, 13)], [(0, 5), (6, 9), (17, 20)])
    assert marked(found, Mark.DECIDES) == ["shall not", "owe"]


def test_a_stray_word_does_not_chop_up_a_rewritten_stretch():
    new = mark_pair("We avoid all the great dangers.", "We make sure the shop is safe.")[1]
    assert marked(new) == ["make sure the shop is safe"]


def test_a_compound_emoji_stays_whole():
    assert marked(mark_pair(f"we {FAMILY} left", f"we {COUPLE} left")[1]) == [COUPLE]
    assert marked(pieces(f"a {FAMILY} b", deciding=[(2, 3)]), Mark.DECIDES) == [FAMILY]
