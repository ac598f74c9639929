import unicodedata
from unittest import mock

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import rolevec
from rolevec.syntax.parse import Parse
from rolevec.syntax.parser import BUNDLED
from rolevec.syntax.segment import sentence_spans
from rolevec.syntax.tree import InContext, joined
from tests.trees import any_parse, links, tree

# Accents, Hangul and a letter that NFC takes apart, among spaces of every kind
MESSY = st.lists(
    st.sampled_from(
        [
            *("cafe\u0301", "café", "\u1112\u1161\u11ab", "\u0958", "\u212b", "a\u0307\u0323"),
            *("Dogs", "don’t", "bark", "e.g.", "3.10", "\ud800", "x" * 120, "😀"),
            *(" ", " ", "  ", "\t", "\n", "\r\n", "\xa0", "\u2000", "\x1c", ".", "?", '"', "-"),
        ]
    ),
    max_size=20,
).map("".join)


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(BUNDLED)


@pytest.fixture(scope="module")
def piped(nlp):
    return rolevec.load(parser=nlp)


def plain(text):
    return unicodedata.normalize("NFC", text).encode(errors="replace")


def written(parse):
    return [parse.text[word.start : word.end] for word in parse.words]


def assert_placed(parse):
    assert list(map(plain, written(parse))) == [plain(word.text) for word in parse.words]
    assert "".join("".join(written(parse)).split()) == "".join(parse.text.split())
    assert tuple(word for each in parse.sentences for word in each.words) == parse.words
    assert all(each.text == parse.text[each.start : each.end] for each in parse.sentences)


@given(MESSY)
def test_every_front_end_places_its_words_in_the_text_as_written(model, piped, text):
    assert_placed(model.parse(text))
    assert_placed(piped.parse(text))


def test_a_doc_and_a_span_keep_spacys_offsets_and_sentences(model, nlp):
    doc = nlp("Dogs  bark.\n\nThe cafe\u0301   opens at  nine.")
    for source in (doc, doc[3:]):
        parse = model.parse(source)
        assert [word.start for word in parse.words] == [t.idx - source[0].idx for t in source]
    assert [each.text for each in model.parse(doc).sentences] == [each.text for each in doc.sents]


def test_the_words_of_a_multiword_token_share_its_place(tmp_path):
    rows = ["1 Va _ VERB _ _ 0 root", "2-3 al _ _ _ _ _ _", "2 a _ ADP _ _ 4 case"]
    rows += ["3 il _ DET _ _ 4 det", "4 mare _ NOUN _ _ 1 obl", "5 '' _ PUNCT _ _ 1 punct"]
    path = tmp_path / "it.conllu"
    path.write_text('# text = Va al  mare"\n' + "".join(f"{row} _ _\n" for row in rows))
    [parse] = rolevec.read_conllu(path)
    assert written(parse) == ["Va", "al", "al", "mare", '"']
    assert written(Parse.from_bytes(parse.to_bytes(), parse.language)) == written(parse)


@pytest.mark.parametrize(
    "marked",
    [
        "See Sec. 4.2, e.g. The Act, i.e. No. 5 in Art. IV, para. 3 and Fig. 2.",
        "The U.S. Government pays Acme Inc. (the Seller) approx. five dollars at 9 a.m. on Monday.",
        "See Section 4. |The fee rose in 2020. |30 days later it fell.",
        "See Exhibit A. |The tools, parts, etc. |The rest is J. A. Smith's. |He left.",
        "I don't. |Why? |it works. |does it",
        '1. Open the door.\n|2. Say "stop." |Then wait... and go.',
        "Ask Dr. Lee et al. about Tab. 3, which is\nwrapped.",
    ],
)
def test_the_rules_and_the_parse_cut_at_the_same_places(model, marked):
    text = marked.replace("|", "")
    spans = sentence_spans(text)
    assert [text[start:end] for start, end in spans] == [s.strip() for s in marked.split("|")]
    assert [(each.start, each.end) for each in model.parse(text).sentences] == spans


def test_an_excerpt_is_the_parse_of_its_sentences(model):
    parse = model.parse(" Dogs bark.\tCats were not fed. Birds sing. ")
    excerpt, alone = parse.excerpt(1, 3), model.parse("Cats were not fed. Birds sing.")
    assert excerpt.to_dict() == alone.to_dict()
    assert parse.excerpt(2, 2).sentences == model.parse(" ").sentences == ()


@given(any_parse())
def test_no_link_leaves_its_sentence(parse):
    assert_placed(parse)
    excerpts = [parse.excerpt(at, at + 1) for at in range(len(parse.sentences))]
    assert set().union(*map(links, excerpts)) == links(parse)


@given(st.lists(any_parse(), min_size=1, max_size=7))
def test_a_long_text_has_the_links_of_its_sentences(parses):
    forest, language = joined([parse.source for parse in parses]), parses[0].language
    whole, in_parts = Parse(forest, language), Parse(forest, language)
    with mock.patch.multiple("rolevec.syntax.parse", FIRST_PART=3, LATER_PART=2):
        found = sorted(in_parts.arcs), sorted(in_parts.passives)
    assert found == (sorted(whole.arcs), sorted(whole.passives))


def test_vectors_follow_their_words():
    one = tree("dog/N/bark/nsubj bark/V/0/root")
    vectors = InContext(np.array([[1], [1], [2], [2]]), "n")
    parse = Parse(joined([one.source] * 2)._replace(vectors=vectors), one.language)
    assert parse.excerpt(1, 2).vectors.rows[:, 0].tolist() == [2, 2]


def test_voice_and_negation(model):
    parse = model.parse("No cat was chased. Dogs did not bark. Birds sing.")
    assert [parse.words[at].text for at in parse.passives] == ["chased"]
    assert {parse.words[at].text for at in parse.negated} == {"chased", "bark"}
    assert parse.auxiliaries == {2: 3, 6: 8}


def test_bytes_give_back_the_parse(model, tmp_path):
    path = tmp_path / "one.auto"
    path.write_text(
        r"(<T S[dcl] 1 2> (<L NP NNS NNS dogs NP>) (<L S[dcl]\NP VBP VBP bark S[dcl]\NP>) )"
    )
    for parse in (model.parse("Cats  were fed \ud800. They ran."), *rolevec.read_ccg(path)):
        assert_placed(parse)
        back = Parse.from_bytes(parse.to_bytes(), parse.language)
        assert (back.to_dict(), back.passives) == (parse.to_dict(), parse.passives)
        assert back.derivation.nodes == parse.derivation.nodes
