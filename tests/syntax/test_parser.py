import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

import rolevec
from benchmarks.datasets import roles_dev_rows
from rolevec.syntax import tokeniser
from rolevec.syntax.parser import BUNDLED, load_parser
from rolevec.syntax.segment import sentences
from tests.trees import links


@pytest.fixture(scope="module")
def parser():
    return load_parser(BUNDLED)


def test_the_batched_parser_gives_spacys_own_trees(parser):
    texts = [row[key] for row in roles_dev_rows() for key in ("target", "paraphrase", "foil")]
    texts = [text for text in texts if len(sentences(text)) == 1] + ["Who did you give it to?"]
    nlp, different = spacy.load(BUNDLED), 0
    words = [[token.text for token in nlp.tokenizer(tokeniser.stand_in(text))] for text in texts]
    docs = (Doc(nlp.vocab, w, sent_starts=[True] + [False] * (len(w) - 1)) for w in words)
    for tree, doc in zip(parser.trees(texts), nlp.pipe(docs), strict=True):
        assert [tokeniser.stand_in(text) for text in tree.tokens.texts] == [t.text for t in doc]
        ours = list(zip(tree.heads, tree.labels, strict=True))
        different += ours != [(token.head.i, token.dep_) for token in doc] and "'" not in doc.text
    assert different <= len(texts) / 1000


CHUNKS = st.text("aeidmnostDMUS.,'’-(1é", min_size=1, max_size=6) | st.sampled_from(
    ["cannot,", "cannot.", "Mr.", "etc.,", "a.", "US.", "USa.", "dont", "ID", "id,", "X", "vs."]
)


@pytest.fixture(scope="module")
def plain_spacy():
    return spacy.load(BUNDLED)


@given(chunk=CHUNKS)
def test_the_shortcuts_give_spacys_own_tokens_and_parse(parser, plain_spacy, chunk):
    [tree] = parser.trees([chunk])
    doc = plain_spacy.tokenizer(tokeniser.stand_in(chunk))
    assert list(map(tokeniser.stand_in, tree.tokens.texts)) == [token.text for token in doc]
    for token in doc[1:]:
        token.is_sent_start = False
    assert tree.labels == [token.dep_ for token in plain_spacy(doc)]


def test_trees_do_not_depend_on_the_batch_or_on_the_cache(parser, monkeypatch):
    texts = [row["target"] for row in roles_dev_rows()[:60]]
    together = parser.trees(texts)
    monkeypatch.setattr(tokeniser, "CACHED_TOKENS", 30)
    assert [parser.trees([text])[0] for text in texts] == together


def test_new_words_leave_nothing_in_spacys_string_store(parser):
    before = len(parser.nlp.vocab.strings)
    parser.trees([f"order a{number}x was sent" for number in range(500)])
    assert len(parser.nlp.vocab.strings) - before < 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dog chased the cat.", {"chase agent dog", "chase patient cat"}),
        ("Cats are chased by dogs", {"chase agent dog", "chase patient cat"}),
        ("dogs chase cats", {"chase agent dog", "chase patient cat"}),
        ("Ana blicked Bo", {"blick agent ana", "blick patient bo"}),
        ("convert json to yaml", {"convert patient json", "convert to yaml"}),
        ("Did the bank pay the broker?", {"pay agent bank", "pay patient broker"}),
        ("She didn’t send him the files.", {"send negation not", "send recipient he"}),
        ("Dogs bark. Cats sleep.", {"bark agent dog", "sleep agent cat"}),
        ("She eats in the cafe\u0301.", {"eat in café"}),
        ("The children were running", {"run agent child"}),
    ],
)
def test_what_people_type(model, text, expected):
    assert links(model.parse(text)) >= expected


def test_an_emoji_made_of_several_is_one_word(model):
    emoji = ["👨\u200d👩\u200d👧", "👍🏽", "🇫🇷", "🇩🇪", "❤\ufe0f"]
    assert [word.text for word in model.parse("See " + "".join(emoji)).words] == ["See", *emoji]


def test_words_keep_their_spelling(model):
    text = "“It’s 3.10” \ud800 " + "x" * 500
    assert "".join(word.text for word in model.parse(text).words) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("it works. does it", 2),
        ("See J. Smith, e.g. on p. 5 or in the U.S. Army.", 1),
        ('He said "stop." Then he left.', 2),
        ("- eggs\n- milk\r\n\r\nbread", 3),
        ("a line that was\nwrapped", 1),
        (" \n ", 0),
    ],
)
def test_sentence_boundaries(text, count):
    assert len(sentences(text)) == count


def test_another_pipeline_and_its_docs_give_the_same_roles():
    nlp = spacy.load(BUNDLED)
    model, text = rolevec.load(parser=nlp), "Cats  are chased\nby dogs"
    for source in (text, nlp("Cats are chased by dogs"), nlp("Cats are chased by dogs")[:]):
        assert links(model.parse(source)) == {"chased agent dogs", "chased patient cats"}
    assert model.fingerprint != rolevec.load().fingerprint


def test_unusable_pipelines_are_refused():
    german = spacy.blank("en")
    attach = german.add_pipe("parser")
    for label in ("sb", "oa", "nk"):
        attach.add_label(label)
    for pipeline, cause in (
        (german, "CoNLL-U"),
        (spacy.blank("en"), "no dependencies"),
        ("nope", "cannot load"),
    ):
        with pytest.raises(rolevec.InputError, match=cause):
            rolevec.load(parser=pipeline).parse("Dogs bark.")
