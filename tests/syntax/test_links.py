import pytest
from hypothesis import given, settings

import rolevec
from rolevec.syntax.derivation import Join, Leaf
from rolevec.syntax.labels import check_labels
from tests.trees import any_parse, links, tree

CHASE = {"chase agent dog", "chase patient cat"}
GIVE = {"give agent ana", "give patient book", "give recipient bo"}
SUE = {"sue agent bank", "sue patient broker"}

# Each construction with Universal Dependencies' labels, and with spaCy's where they differ
CASES = {
    "active": (
        CHASE,
        "dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj",
        "dog/N/chase/nsubj chase/V/0/ROOT cat/N/chase/dobj",
    ),
    "passive": (
        CHASE,
        "cat/N/chase/nsubj:pass be/A/chase/aux:pass chase/VBN/0/root by/P/dog/case dog/N/chase/obl:agent",
        "cat/N/chase/nsubj:pass be/A/chase/aux:pass chase/VBN/0/root by/P/dog/case dog/N/chase/obl",
        "cat/N/chase/nsubjpass be/A/chase/auxpass chase/VBN/0/ROOT by/P/chase/agent dog/N/by/pobj",
    ),
    "passive with the tag of an adjective": (
        CHASE,
        "cat/N/chase/nsubj be/A/chase/cop chase/J/0/root by/P/dog/case dog/N/chase/obl:agent",
    ),
    "a deadline is no agent": (
        {"pay patient bill", "pay by friday"},
        "bill/N/pay/nsubjpass be/A/pay/auxpass pay/VBN/0/ROOT by/P/pay/agent friday/PN/by/pobj",
    ),
    "ditransitive": (
        GIVE,
        "ana/PN/give/nsubj give/V/0/root bo/PN/give/iobj book/N/give/obj",
        "ana/PN/give/nsubj give/V/0/ROOT bo/PN/give/dative book/N/give/dobj",
        "ana/PN/give/nsubj give/V/0/root book/N/give/obj to/P/bo/case bo/PN/give/obl",
        "bo/PN/0/root ana/PN/give/nsubj give/V/bo/acl:relcl book/N/give/obj to/P/give/obl",
        "it/PR/4/expl be/A/4/cop to/P/4/case bo/PN/0/root that/S/7/mark ana/PN/7/nsubj give/V/4/advcl:relcl book/N/7/obj",
        "ana/PN/give/nsubj give/V/0/ROOT book/N/give/dobj to/P/give/dative bo/PN/to/pobj",
        "bo/PN/3/nsubjpass be/A/3/auxpass give/VBN/0/ROOT book/N/3/dobj by/P/3/agent ana/PN/by/pobj",
    ),
    "relative clause": (
        CHASE,
        "dog/N/0/root that/PR/chase/nsubj chase/V/dog/acl:relcl cat/N/chase/obj",
        "cat/N/0/ROOT that/PR/chase/dobj dog/N/chase/nsubj chase/V/cat/relcl",
        "cat/N/0/root dog/N/chase/nsubj chase/V/cat/acl:relcl",
        "dog/N/0/root cat/N/4/nsubj:pass be/A/4/aux:pass chase/VBN/dog/acl:relcl by/P/4/obl",
        "dog/N/0/root that/PR/5/obl cat/N/5/nsubj:pass be/A/5/aux:pass chase/VBN/1/acl:relcl by/P/5/obl",
        "dog/N/0/root by/P/3/case which/PR/6/obl:agent cat/N/6/nsubj:pass be/A/6/aux:pass chase/VBN/1/acl:relcl",
    ),
    "question": (
        {"chase agent who", "chase patient cat"},
        "who/PR/chase/nsubj chase/V/0/root cat/N/chase/obj",
        "who/PR/4/obl:agent be/A/4/aux:pass cat/N/4/nsubj:pass chase/VBN/0/root by/P/who/case",
    ),
    "participle": (
        CHASE,
        "dog/N/0/root chase/VBG/dog/acl cat/N/chase/obj",
        "cat/N/0/ROOT chase/VBN/cat/acl by/P/chase/agent dog/N/by/pobj",
    ),
    "cleft": (
        SUE,
        "it/PR/be/nsubj be/A/0/ROOT bank/N/be/attr that/PR/sue/nsubj sue/V/be/ccomp broker/N/sue/dobj",
        "it/PR/3/expl be/A/3/cop broker/N/0/root that/PR/sue/obj bank/N/sue/nsubj sue/V/3/advcl:relcl",
        "what/PR/sue/dobj bank/N/sue/nsubj sue/V/be/csubj be/A/0/ROOT broker/N/be/attr",
        "it/PR/3/expl be/A/3/cop bank/N/0/root who/PR/sue/nsubj sue/V/3/advcl:relcl broker/N/sue/obj",
        "what/PR/5/nsubj bank/N/sue/nsubj sue/V/what/acl:relcl be/A/5/cop broker/N/0/root",
        "what/PR/5/nsubj sue/V/what/acl:relcl broker/N/sue/obj be/A/5/cop bank/N/0/root",
        "broker/N/what/nsubj be/A/what/cop what/PR/0/root bank/N/sue/nsubj sue/V/what/acl:relcl",
        "bank/N/one/nsubj be/A/one/cop one/N/0/root who/PR/sue/nsubj sue/V/one/acl:relcl broker/N/sue/obj",
        "what/PR/5/nsubj:outer bank/N/do/nsubj do/V/what/acl:relcl be/A/5/cop sue/V/0/root broker/N/5/obj",
    ),
    "a clause after the copula": (
        CHASE | {"problem clause chase"},
        "problem/N/5/nsubj:outer be/A/5/cop that/S/5/mark dog/N/5/nsubj chase/V/0/root cat/N/5/obj",
    ),
    "subject control": (
        CHASE | {"want agent dog", "want clause chase"},
        "dog/N/want/nsubj want/V/0/root to/T/chase/mark chase/V/want/xcomp cat/N/chase/obj",
    ),
    "object control": (
        {"ask agent ana", "ask patient bo", "ask clause pay", "pay agent bo"},
        "ana/PN/ask/nsubj ask/V/0/ROOT bo/PN/ask/dobj to/T/pay/aux pay/V/ask/xcomp",
        "ana/PN/ask/nsubj ask/V/0/root bo/PN/ask/iobj to/T/pay/mark pay/V/ask/xcomp",
        "ana/PN/ask/nsubj ask/V/0/root bo/PN/ask/iobj to/T/pay/mark pay/V/ask/advcl",
    ),
    "raising": (
        {"seem clause run", "run agent dog"},
        "dog/N/seem/nsubj seem/V/0/root to/T/run/mark run/V/seem/xcomp",
    ),
    "coordinated nouns": (
        CHASE | {"chase patient rat", "cat conjunct rat"},
        "dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj and/C/rat/cc rat/N/cat/conj",
    ),
    "coordinated verbs": (
        CHASE | {"bite agent dog", "bite patient cat", "chase conjunct bite"},
        "dog/N/chase/nsubj chase/V/0/root and/C/bite/cc bite/V/chase/conj cat/N/chase/obj",
        "dog/N/chase/nsubj chase/V/0/ROOT and/C/chase/cc bite/V/chase/conj cat/N/bite/dobj",
        "cat/N/3/nsubj:pass be/A/3/aux:pass chase/VBN/0/root and/C/5/cc bite/VBN/3/conj by/P/7/case dog/N/5/obl:agent",
    ),
    "copula": (
        {"car modifier red"},
        "red/J/car/amod car/N/0/root",
        "car/N/red/nsubj be/A/red/cop red/J/0/root",
        "car/N/be/nsubj be/A/0/ROOT red/J/be/acomp",
    ),
    "place": (
        {"cat on mat"},
        "cat/N/0/ROOT on/P/cat/prep mat/N/on/pobj",
        "cat/N/be/nsubj be/A/0/ROOT on/P/be/prep mat/N/on/pobj",
        "cat/N/mat/nsubj be/A/mat/cop on/P/mat/case mat/N/0/root",
    ),
    "from and to": (
        {"fly from oslo", "fly to rome"},
        "fly/V/0/ROOT from/P/fly/prep oslo/PN/from/pobj to/P/from/prep rome/PN/to/pobj",
        "fly/V/0/root from/P/oslo/case oslo/PN/fly/obl to/P/rome/case rome/PN/fly/obl",
    ),
    "phrases hung too low": (
        GIVE,
        "ana/PN/give/nsubj give/V/0/ROOT book/N/give/dobj to/P/book/prep bo/PN/to/pobj",
        "bo/PN/3/nsubjpass be/A/3/auxpass give/VBN/0/ROOT book/N/3/dobj by/P/4/prep ana/PN/5/pobj",
    ),
    "stranded preposition": (
        {"laugh agent ana", "laugh at bo"},
        "ana/PN/laugh/nsubj laugh/V/0/ROOT at/P/laugh/prep bo/PN/at/pobj",
        "bo/PN/3/nsubjpass be/A/3/auxpass laugh/VBN/0/ROOT at/P/3/prep by/P/3/agent ana/PN/5/pobj",
        "bo/PN/0/root ana/PN/laugh/nsubj laugh/V/bo/acl:relcl at/P/laugh/obl",
    ),
    "partitive": (
        {"delete patient file", "file determiner some"},
        "delete/V/0/ROOT some/D/file/det file/N/delete/dobj",
        "delete/V/0/ROOT some/PR/delete/dobj of/P/some/prep file/N/of/pobj",
    ),
    "inversion": (
        {"stand agent museum", "stand behind church"},
        "behind/P/church/case church/N/stand/obl stand/V/0/root museum/N/stand/nsubj",
        "behind/P/church/case church/N/stand/nsubj stand/V/0/root museum/N/stand/obj",
    ),
    "fronted object": (CHASE, "cat/N/chase/nsubj dog/N/chase/nsubj chase/V/0/ROOT"),
    "two prepositions": (
        {"run out of house"},
        "run/V/0/ROOT out/P/run/prep of/P/out/prep house/N/of/pobj",
        "run/V/0/root out/P/house/case of/P/out/fixed house/N/run/obl",
    ),
    "small words are kept": (
        {"turn modal must", "turn negation not", "turn particle off", "turn patient lamp"}
        | {"lamp determiner the", "lamp number two"},
        "must/A/3/aux not/R/3/neg turn/V/0/ROOT off/P/3/prt the/D/7/det two/#/7/nummod lamp/N/3/dobj",
    ),
    "nominalisation": (
        {"purchase agent bank", "purchase patient broker"},
        "bank/N/3/poss 's/T/1/case purchase/N/0/ROOT of/P/3/prep broker/N/of/pobj",
        "purchase/N/0/root of/P/3/case broker/N/1/nmod by/P/5/case bank/N/1/nmod",
        "purchase/N/0/root of/P/3/case broker/N/1/nmod by/P/5/case bank/N/3/nmod",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_form_of_a_construction_has_the_same_links(name):
    expected, *forms = CASES[name]
    assert [links(tree(form)) for form in forms] == [expected] * len(forms)


@settings(max_examples=600)
@given(any_parse())
def test_any_tree_gives_links_and_one_derivation_with_each_word_once(parse):
    assert all(0 <= i < len(parse.words) for head, _, word in parse.arcs for i in (head, word))
    nodes = parse.derivation.nodes
    leaves = [node.word for node in nodes if isinstance(node, Leaf)]
    below = [i for node in nodes if isinstance(node, Join) for i in (node.left, node.right)]
    assert len(set(leaves)) == len(leaves)
    assert sorted(below) == list(range(len(nodes) - 1))


def test_long_lists_give_a_linear_number_of_links():
    nouns = ["dog/N/1001/nsubj"] + [f"dog/N/{i}/conj" for i in range(1, 1000)]
    verbs = ["run/V/0/root"] + [f"run/V/{i}/conj" for i in range(1001, 2000)]
    parse = tree(" ".join(nouns + verbs))
    assert len(parse.arcs) < 25 * len(parse.words)
    assert len(parse.derivation.nodes) == 2 * len(parse.words) - 1


def test_german_labels_are_refused_with_a_pointer_to_conllu():
    with pytest.raises(rolevec.InputError, match="CoNLL-U"):
        check_labels(["sb", "ROOT", "nk", "oa", "punct", "cc"])


def test_a_cycle_is_refused():
    with pytest.raises(rolevec.InputError, match="cycle"):
        tree("a/N/2/obj b/N/1/obj c/V/0/root")


@pytest.mark.parametrize(
    ("notation", "kept"),
    [
        ("leave/V/0/root without/S/pay/mark pay/VBG/leave/advcl", ["leave", "without", "pay"]),
        ("leave/V/0/ROOT after/P/leave/prep pay/VBG/after/pcomp", ["leave", "after", "pay"]),
        ("leave/V/0/root if/S/pay/mark pay/V/leave/advcl", ["leave", "pay"]),
        ("say/V/0/root that/S/pay/mark bo/PN/pay/nsubj pay/V/say/ccomp", ["say", "bo", "pay"]),
    ],
)
def test_the_derivation_keeps_a_preposition_before_a_clause(notation, kept):
    parse = tree(notation)
    leaves = sorted(node.word for node in parse.derivation.nodes if isinstance(node, Leaf))
    assert [parse.words[word].lemma for word in leaves] == kept
