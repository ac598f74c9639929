"""What must hold whatever the text, and however wrong its parse."""

import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.datasets import roles_dev_rows
from rolevec.differences import cutting
from rolevec.differences.alignment import align
from rolevec.differences.find import KINDS, differences, signature
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

WORDS = (
    "the a A few bank banks broker paid pays was is has by to from it that who what not no never "
    "without with fail all some may must and or one first last second 5 five kg $ 3.10 x_y Ana Bo "
    "enable disable he him my 's , . ? ( ) - 👍 hundreds "
    "used over least within after if unless you why when & ** DON'T \" ! > yes/no vitamin plan"
)
words = st.lists(st.sampled_from(WORDS.split()), max_size=8)


def assert_signatures_agree(a, b, also=()):
    allow = {difference.kind for difference in differences(a, b)}.union(also)
    assert signature(a, allow) == signature(b, allow)


@settings(max_examples=600)
@given(words, words, words, st.sets(st.sampled_from(KINDS), max_size=2), st.randoms())
def test_texts_within_the_allowed_kinds_share_a_signature(model, shared, left, right, also, rng):
    ours, theirs = shared + left[:1], shared + right[:2]
    if rng.random() < 0.5:
        rng.shuffle(theirs)
    assert_signatures_agree(*model.parse_all([" ".join(ours), " ".join(theirs)]), also)


def test_so_do_real_paraphrases_and_foils(model):
    for row in roles_dev_rows():
        parses = model.parse_all([row["target"], row["paraphrase"], row["foil"]])
        for a, b in combinations(parses, 2):
            assert_signatures_agree(a, b)


@pytest.mark.parametrize("allow", [(), ("substitution", "addition"), ("name", "negation")])
def test_order_numbers_have_signatures_of_their_own(model, allow):
    texts = [f"Where is order {prefix}{n}?" for n in range(100, 150) for prefix in ("", "#", "AB-")]
    assert len({signature(parse, allow) for parse in model.parse_all(texts)}) == len(texts)


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_can_be_compared_and_is_the_same_as_itself(model, a, b):
    first, again, second = model.parse_all([a, a, b])
    assert differences(first, again) == ()
    assert_signatures_agree(first, second)


def test_the_short_way_through_plain_words_gives_the_same_items(model, monkeypatch):
    parses = list(model.parse_all([WORDS, "getUser Dont CANNOT iPhone 猫 café US I'M *so* late"]))
    quick = list(map(cutting.cut, parses))
    monkeypatch.setattr(cutting, "plain_word", lambda *_: [])
    assert list(map(cutting.cut, parses)) == quick


def flat(words, label, pos="NOUN"):
    """A failed parse, which hangs every word from "root" in one way."""
    head = words.index("root") + 1
    return Parse.from_rows(
        (w, w, pos, *((0, "root") if w == "root" else (head, label))) for w in words
    )


@pytest.mark.parametrize("label", ["dep", "obj", "nsubj", "compound", "amod", "conj", "punct"])
@pytest.mark.parametrize("pos", ["NOUN", "VERB", "X"])
def test_a_failed_parse_never_hides_another_order(label, pos):
    rng, words = random.Random(0), ["root", "bank", "broker", "loan"]
    for _ in range(50):
        ours, theirs = rng.sample(words, 4), rng.sample(words, 4)
        assert bool(differences(flat(ours, label, pos), flat(theirs, label, pos))) == (
            ours != theirs
        )


def test_a_slip_of_the_parser_is_no_swap():
    def passive(subject, oblique):
        return Parse.from_rows(
            [
                ("cats", "cat", "NOUN", 3, subject),
                ("were", "be", "AUX", 3, "aux"),
                ("chased", "chase", "VERB", 0, "root"),
                ("by", "by", "ADP", 5, "case"),
                ("dogs", "dog", "NOUN", 3, oblique),
                ("today", "today", "ADV", 3, "advmod"),
            ]
        )

    rows = [("dogs", "dog", "NOUN", 2, "nsubj"), ("chased", "chase", "VERB", 0, "root")]
    rows += [("cats", "cat", "NOUN", 2, "obj"), ("today", "today", "ADV", 2, "advmod")]
    active, right, wrong = (
        Parse.from_rows(rows),
        passive("nsubj:pass", "obl:agent"),
        passive("nsubj", "obj"),
    )
    assert differences(active, right) == differences(right, wrong) == ()
    assert "role-swap" not in {difference.kind for difference in differences(active, wrong)}


def test_a_language_with_no_lists_gets_nothing_english():
    def parse(text):
        labels = [(2, "nsubj"), (0, "root"), (2, "obj")]
        rows = [
            (w, w, "VERB" if h == 0 else "NOUN", h, label)
            for w, (h, label) in zip(text.split(), labels, strict=True)
        ]
        return Parse(Parse.from_rows(rows).source, Language("ru"))

    def kinds(a, b):
        return [difference.kind for difference in differences(parse(a), parse(b))]

    assert kinds("банк платит брокеру", "Банк платит брокеру") == []
    assert kinds("банк платит брокеру", "брокеру платит банк") == ["role-swap"]
    assert kinds("банк платит брокеру", "банк платит врачу") == ["substitution"]
    assert kinds("банк enable 5", "банк disable 6") == ["number", "substitution"]


@given(st.lists(st.sampled_from("abcd")), st.lists(st.sampled_from("abcd")))
def test_alignment_pairs_as_many_equal_keys_as_there_are(left, right):
    pairs = align(left, right)
    assert all(left[x] == right[y] for x, y in pairs.items())
    most = sum(min(left.count(key), right.count(key)) for key in "abcd")
    assert len(pairs) == len(set(pairs.values())) == most
