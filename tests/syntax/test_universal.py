"""Trees of other languages, read by their labels and features alone."""

import pytest

import rolevec
from rolevec.formats.conllu import parse_conllu
from rolevec.syntax.language import parse_language
from tests.trees import links

ITALIAN = 'code = "it"\ncopulas = ["essere"]\nnegations = ["mai"]'


def read(notation, language='code = "xx"'):
    """Words as lemma/part of speech/head/label/features."""
    lines = []
    for place, word in enumerate(notation.split(), 1):
        lemma, pos, head, label, features, *_ = *word.split("/"), "_"
        lines.append((place, f"{place} {lemma} {lemma} {pos} _ {features} {head} {label} _ _"))
    [parse] = parse_conllu(lines, "test.conllu")
    return parse.in_language(parse_language(language))


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        (
            "přijít/VERB/0/root/Polarity=Neg|Tense=Past|VerbForm=Part|Voice=Act on/PRON/1/nsubj",
            {"přijít agent on", "přijít negation přijít"},
        ),
        (
            "vědět/VERB/0/root spát/VERB/1/parataxis/Polarity=Neg",
            {"vědět other spát", "spát negation spát"},
        ),
        (
            "dom/NOUN/2/nsubj:pass stroit/VERB/0/root/Voice=Pass otec/NOUN/2/obl:agent/Case=Ins",
            {"stroit patient dom", "stroit agent otec"},
        ),
        (
            "er/PRON/2/nsubj geben/VERB/0/root kind/NOUN/2/obl:arg/Case=Dat buch/NOUN/2/obj",
            {"geben agent er", "geben recipient kind", "geben patient buch"},
        ),
        ("helfen/VERB/0/root kind/NOUN/1/obl:arg", {"helfen recipient kind"}),
        ("helfen/VERB/0/root kind/NOUN/1/iobj/Case=Dat", {"helfen recipient kind"}),
        ("hýbat/VERB/0/root ruka/NOUN/1/obl:arg/Case=Ins", {"hýbat modifier ruka"}),
        ("warten/VERB/0/root auf/ADP/3/case bus/NOUN/1/obl:arg", {"warten auf bus"}),
        (
            "pes/NOUN/0/root který/DET/3/nsubj/PronType=Int,Rel štěkat/VERB/1/acl:relcl",
            {"štěkat agent pes"},
        ),
        (
            "pes/NOUN/0/root který/DET/3/obj/PronType=Int,Rel vidět/VERB/1/acl",
            {"vidět patient pes"},
        ),
    ],
)
def test_labels_and_features_give_the_roles(notation, expected):
    assert links(read(notation)) == expected


@pytest.mark.parametrize(
    ("notation", "verb"),
    [
        ("non/ADV/2/advmod/PronType=Neg dormire/VERB/0/root", 1),
        ("nessuno/PRON/2/nsubj/PronType=Neg dormire/VERB/0/root", 1),
        ("spát/VERB/0/root/Polarity=Neg", 0),
    ],
)
def test_features_deny_a_verb_whatever_the_word_lists_hold(notation, verb):
    assert read(notation).negated == read(notation, ITALIAN).negated == {verb}
    assert "<svg" in read(notation)._repr_html_()


def test_a_perfect_with_be_is_no_passive():
    arrived = "ana/PROPN/3/nsubj essere/AUX/3/aux arrivare/VERB/0/root/Tense=Past|VerbForm=Part"
    assert links(read(arrived, ITALIAN)) == {"arrivare agent ana"}


@pytest.mark.parametrize(
    ("notation", "label"),
    [
        ("baker/NOUN/2/SBJ pay/VERB/0/ROOT the/DET/4/NMOD miller/NOUN/2/OBJ", "SBJ"),
        ("pay/VERB/0/ROOT the/DET/3/NMOD miller/NOUN/1/OBJ", "NMOD"),
        ("er/PRON/2/sb schlafen/VERB/0/ROOT", "sb"),
    ],
)
def test_one_sentence_with_foreign_labels_is_refused(notation, label):
    with pytest.raises(rolevec.InputError, match=label):
        read(notation)


def test_capitals_and_one_stray_label_are_no_other_scheme():
    found = links(read("dog/NOUN/2/NSUBJ chase/VERB/0/ROOT cat/NOUN/2/OBJ rat/NOUN/3/NMOD"))
    assert "chase agent dog" in found
    assert links(read("bark/VERB/0/root now/ADV/1/odd")) == {"bark other now"}
