import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rolevec
from rolevec.syntax.ccg.categories import Atom, Functor, parse_category
from rolevec.syntax.derivation import BARE, Join, Leaf
from tests.ccg import auto, xml
from tests.trees import links, tree

CHASE = "dog/N/chase/nsubj chase/V/0/root cat/N/chase/obj"
GIVE = "boy/N/give/nsubj give/V/0/root dog/N/give/iobj meat/N/give/obj"
OBJECT_GAP = "cat/N/0/root that/PR/chase/obj dog/N/chase/nsubj chase/V/cat/acl:relcl"
DOGS = r"{S/(S\NP) dogs:NP}"

# Each construction as a CCG derivation, and as a dependency tree
CASES = {
    "intransitive": ("{DCL {NP dogs:N} run:VP}", "dog/N/run/nsubj run/V/0/root"),
    "adjective": ("{N big:N/N house:N}", "big/J/house/amod house/N/0/root"),
    "transitive": ("{DCL dogs:NP {VP chased:TV cats:NP}}", CHASE),
    "preposition before a clause": (
        "{DCL dogs:NP {VP run:VP {ADV after:ADV/DCL {DCL cats:NP eat:VP}}}}",
        "dog/N/run/nsubj run/V/0/root after/S/eat/mark cat/N/eat/nsubj eat/V/run/advcl",
    ),
    "compound": ("{N rice:N/N cake:N}", "rice/N/cake/compound cake/N/0/root"),
    "two verbs": (
        r"{DCL boys:NP {VP sing:VP {VP\VP and:conj dance:VP}}}",
        "boy/N/sing/nsubj sing/V/0/root and/C/dance/cc dance/V/sing/conj",
    ),
    "two verbs alone": (
        r"{VP sing:VP {VP[conj] and:conj dance:VP}}",
        "sing/V/0/root and/C/dance/cc dance/V/sing/conj",
    ),
    "two nouns": (
        r"{DCL {NP dogs:NP {NP\NP ,:, cats:NP}} run:VP}",
        "dog/N/run/nsubj ,/./cat/punct cat/N/dog/conj run/V/0/root",
    ),
    "copula": (
        "{DCL cars:NP {VP are:VP/AP red:AP}}",
        "car/N/red/nsubj be/A/red/cop red/J/0/root",
    ),
    "passive": (
        "{DCL meat:NP {VP is:VP/PSS eaten:PSS}}",
        "meat/N/eat/nsubj:pass be/A/eat/aux:pass eat/VBN/0/root",
    ),
    "passive with its agent": (
        "{DCL cats:NP {VP are:VP/PSS {PSS chased:PSS {ADV by:ADV/NP dogs:NP}}}}",
        CHASE,
    ),
    "agent as an argument": (
        "{DCL cats:NP {VP were:VP/PSS {PSS chased:PSS/PP {PP by:PP/NP dogs:NP}}}}",
        CHASE,
    ),
    "reduced relative": (
        r"{NP cats:NP {NP\NP {PSS chased:PSS {ADV by:ADV/NP dogs:NP}}}}",
        "cat/N/0/root chase/VBN/cat/acl by/P/dog/case dog/N/chase/obl:agent",
    ),
    "ditransitive": ("{DCL boys:NP {VP {TV gave:TV/NP dogs:NP} meat:NP}}", GIVE),
    "dative": (
        "{DCL boys:NP {VP {VP/PP give:(VP/PP)/NP meat:NP} {PP to:PP/NP dogs:NP}}}",
        GIVE,
    ),
    "determiners and a full stop": (
        "{DCL {DCL {NP The:NP[nb]/N {N big:N/N dog:N}} {VP eats:TV {NP the:NP/N meat:N}}} .:.}",
        "the/D/dog/det big/J/dog/amod dog/N/eat/nsubj eat/V/0/root the/D/meat/det meat/N/eat/obj",
    ),
    "adverb": (
        "{DCL dogs:NP {VP {VP chase:TV cats:NP} quickly:ADV}}",
        f"{CHASE} quickly/R/chase/advmod",
    ),
    "sentential adverb": (
        "{DCL quickly:S/S {DCL ,:, {DCL dogs:NP run:VP}}}",
        "quickly/R/run/advmod dog/N/run/nsubj run/V/0/root",
    ),
    "degree": (
        "{N {N/N very:(N/N)/(N/N) big:N/N} house:N}",
        "very/R/big/advmod big/J/house/amod house/N/0/root",
    ),
    "negation, by crossed composition": (
        "{DCL dogs:NP {VP {VP/BASE do:VP/BASE n't:ADV} {BASE chase:BASE/NP cats:NP}}}",
        "dog/N/chase/nsubj do/A/chase/aux not/R/chase/advmod chase/V/0/root cat/N/chase/obj",
    ),
    "negated adjective": (
        "{DCL cars:NP {VP {VP/AP are:VP/AP not:ADV} red:AP}}",
        "car/N/red/nsubj be/A/red/cop not/R/red/advmod red/J/0/root",
    ),
    "negative determiner": (
        "{DCL {NP no:NP/N dog:N} {VP can:VP/BASE run:BASE}}",
        "no/D/dog/det dog/N/run/nsubj can/A/run/aux run/V/0/root",
    ),
    "subject relative": (
        r"{NP cars:NP {NP\NP that:(NP\NP)/VP run:VP}}",
        "car/N/0/root that/PR/run/nsubj run/V/car/acl:relcl",
    ),
    "object relative": (
        rf"{{NP cats:NP {{NP\NP that:(NP\NP)/(DCL/NP) {{DCL/NP {DOGS} chase:TV}}}}}}",
        OBJECT_GAP,
    ),
    "object relative with an auxiliary": (
        rf"{{NP cats:NP {{NP\NP that:(NP\NP)/(DCL/NP) {{DCL/NP {DOGS}"
        r" {TV have:VP/(S[pt]\NP) chased:(S[pt]\NP)/NP}}}}",
        OBJECT_GAP,
    ),
    "type-raised subject": (f"{{DCL {{DCL/NP {DOGS} chase:TV}} cats:NP}}", CHASE),
    "question": (
        "{S[q] {S[q]/BASE do:(S[q]/BASE)/NP dogs:NP} {BASE chase:BASE/NP cats:NP}}",
        CHASE,
    ),
    "preposition on a verb": (
        "{DCL dogs:NP {VP run:VP {ADV in:ADV/NP {NP the:NP/N house:N}}}}",
        "dog/N/run/nsubj run/V/0/root in/P/house/case the/D/house/det house/N/run/obl",
    ),
    "preposition on a noun": (
        r"{NP {NP the:NP/N dog:N} {NP\NP in:(NP\NP)/NP cars:NP}}",
        "the/D/dog/det dog/N/0/root in/P/car/case car/N/dog/nmod",
    ),
    "subject control": (
        "{DCL boys:NP {VP want:VP/TO {TO to:TO/BASE {BASE eat:BASE/NP meat:NP}}}}",
        "boy/N/want/nsubj want/V/0/root to/T/eat/mark eat/V/want/xcomp meat/N/eat/obj",
    ),
    "object control": (
        "{DCL boys:NP {VP {VP/TO ask:(VP/TO)/NP dogs:NP} {TO to:TO/BASE run:BASE}}}",
        "boy/N/ask/nsubj ask/V/0/root dog/N/ask/obj to/T/run/mark run/V/ask/xcomp",
    ),
    "raising": (
        "{DCL dogs:NP {VP seem:VP/TO {TO to:TO/BASE run:BASE}}}",
        "dog/N/seem/nsubj seem/V/0/root to/T/run/mark run/V/seem/xcomp",
    ),
    "reported clause": (
        "{DCL boys:NP {VP say:VP/S[em] {S[em] that:S[em]/DCL {DCL dogs:NP run:VP}}}}",
        "boy/N/say/nsubj say/V/0/root that/S/run/mark dog/N/run/nsubj run/V/say/ccomp",
    ),
    "condition": (
        "{DCL {S/S if:(S/S)/DCL {DCL dogs:NP run:VP}} {DCL boys:NP sing:VP}}",
        "if/S/run/mark dog/N/run/nsubj run/V/sing/advcl boy/N/sing/nsubj sing/V/0/root",
    ),
    "condition with a copula": (
        "{DCL {S/S if:(S/S)/DCL {DCL cars:NP {VP are:VP/AP red:AP}}} {DCL boys:NP sing:VP}}",
        "if/S/red/mark car/N/red/nsubj be/A/red/cop red/J/sing/advcl boy/N/6/nsubj sing/V/0/root",
    ),
    "possessive": (
        r"{NP {NP/N boys:NP ':(NP/N)\NP} {N two:N/N dogs:N}}",
        "boy/N/dog/nmod:poss 's/T/boy/case two/#/dog/nummod dog/N/0/root",
    ),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("ccg") / "derivation"

    def read(notation, written=auto):
        path.write_text(written(notation), encoding="utf-8")
        [parse] = rolevec.read_ccg(path)
        return parse

    return read


@pytest.fixture(scope="module")
def models(model):
    """The bundled model as it is, and with the two rules as published."""
    published = {"functor_weight": 1, "keep": 0, "gain": 1, "unit_products": False}
    return model, model.with_settings(plf=published)


def slots(parse):
    leaves = (node for node in parse.derivation.nodes if isinstance(node, Leaf))
    return {parse.tokens.lemmas[leaf.word]: leaf.slots for leaf in leaves}


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@pytest.mark.parametrize("written", [auto, xml])
@pytest.mark.parametrize("name", CASES)
def test_a_derivation_and_a_dependency_tree_agree(read, models, name, written):
    derived, dependencies = read(CASES[name][0], written), tree(CASES[name][1])
    assert links(derived) == links(dependencies)
    for model in models:
        first, second = model.encode([derived, dependencies], composition="plf")
        assert first.any()
        np.testing.assert_allclose(first, second, atol=1e-6)


def test_categories_give_the_slots_and_grammatical_words_are_empty(read):
    assert slots(read(CASES["ditransitive"][0]))["give"] == ("s", "o", "io")
    assert slots(read(CASES["degree"][0])) == {"very": ("an", "a"), "big": ("n",), "house": ()}
    assert slots(read(CASES["passive"][0])) == {"meat": (), "eat": ("o",)}
    assert slots(read(CASES["subject relative"][0])) == {"car": (), "run": ("s",)}
    assert slots(read(CASES["type-raised subject"][0]))["chase"] == ("o", "s")


def test_the_tree_gives_the_scope(read, model):
    wide = read(r"{N big:N/N {N dogs:N {N\N and:conj cats:N}}}")
    narrow = read(r"{N {N big:N/N dogs:N} {N\N and:conj cats:N}}")
    assert links(wide) - links(narrow) == {"cat modifier big"}
    assert model.similarity(wide, narrow, composition="plf") < 0.9999


def test_two_clauses_share_an_object(read):
    parse = read(
        rf"{{DCL {{DCL/NP {{DCL/NP {DOGS} chase:TV}} {{(DCL/NP)[conj] and:conj"
        r" {DCL/NP {S/(S\NP) boys:NP} eat:TV}}} cats:NP}"
    )
    assert {"chase patient cat", "eat patient cat", "eat agent boy"} < links(parse)
    uses = parse.derivation.nodes[-1].uses
    assert {(parse.tokens.lemmas[word], slot) for word, slot in uses} == {
        ("chase", "o"),
        ("eat", "o"),
    }


def test_an_adverb_keeps_the_place_of_an_object_that_comes_later(read):
    parse = read("{DCL dogs:NP {VP {TV chase:TV quickly:ADV} cats:NP}}")
    assert slots(parse)["quickly"] == ("vs", BARE, "v")


@pytest.mark.parametrize(
    ("leaf", "lemma", "pos"),
    [
        ("children:N", "child", "NOUN"),
        ("glass:N", "glass", "NOUN"),
        ("gas:N", "gas", "NOUN"),
        ("Dogs:N", "dog", "NOUN"),
        ("Quillan:N", "quillan", "PROPN"),
        ("them:NP", "they", "PRON"),
        ("his:NP/N", "he", "PRON"),
        ("1945?:N", "1945", "NUM"),
        ("saw:TV", "see", "VERB"),
        ("need:TV", "need", "VERB"),
        ("has:TV", "have", "VERB"),
        (r"has:VP/(S[pt]\NP)", "have", "AUX"),
        (r"running:S[ng]\NP", "run", "VERB"),
        ("bigger:N/N", "big", "ADJ"),
        ("computer:N/N", "computer", "NOUN"),
        ("-LRB-:LRB", "(", "PUNCT"),
    ],
)
def test_a_word_is_tagged_by_its_category(read, leaf, lemma, pos):
    [word] = read(leaf).words
    assert (word.lemma, word.pos) == (lemma, pos)


def test_categories_are_read_as_ccgbank_writes_them():
    phrase = Functor(Atom("S", "dcl"), "\\", Atom("NP"))
    assert parse_category(r"(S[dcl]\NP[nb])/PP") == Functor(phrase, "/", Atom("PP"))
    assert parse_category(r"S[dcl]\NP[conj]") == Functor(phrase, "\\", phrase)


@pytest.mark.parametrize("text", ["", "S/", "/S", "(S", "S)", "()", "S//N", "S[", "(S)(N)", "<S>"])
def test_what_is_no_category_is_refused(text):
    with pytest.raises(rolevec.InputError, match="no category"):
        parse_category(text)


ARGUMENTS = ["NP", "NP", "N", "PP", "VP", "AP", "PSS", "TO", "DCL", "(DCL/NP)"]
WORDS = ["dog", "cat", "big", "chase", "is", "not", "by", "to", "that", "the", "very", "can", "'s"]


def grown(rng, category, depth):
    """Any tree that CCG's rules allow, with words that need not suit their categories."""
    if not depth or rng.random() < 0.15:
        return f"{rng.choice(WORDS)}:{category}"
    other = rng.choice([*ARGUMENTS, category, category])
    options = [
        (f"({category}/{other})", other),
        (other, f"({category}\\{other})"),
        (category, ","),
        (other,),
    ]
    functor = parse_category(auto(f"x:{category}").split()[1])
    if isinstance(functor, Functor):
        result, argument = map(_text, (functor.result, functor.argument))
        options += [
            (f"({result}/{other})", f"({other}{functor.slash}{argument})"),
            (f"({other}{functor.slash}{argument})", f"({result}\\{other})"),
            ("conj", argument),
        ]
    children = [
        grown(rng, child, depth - 1 if len(child) < 40 else 0) for child in rng.choice(options)
    ]
    return f"{{{category} {' '.join(children)}}}"


def _text(category):
    if isinstance(category, Atom):
        return category.name + f"[{category.feature}]" * bool(category.feature)
    return f"({_text(category.result)}{category.slash}{_text(category.argument)})"


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_any_derivation_has_each_word_once_and_one_plf_vector(read, model, rng):
    parse = read(grown(rng, "DCL", 4))
    nodes = parse.derivation.nodes
    words = [node.word for node in nodes if isinstance(node, Leaf)]
    below = [child for node in nodes if isinstance(node, Join) for child in node[:2]]
    assert len(set(words)) == len(words)
    assert sorted(below) == list(range(len(nodes) - 1))
    filled = [use for node in nodes if isinstance(node, Join) for use in node.uses]
    wanted = [(n.word, s) for n in nodes if isinstance(n, Leaf) for s in n.slots if s != BARE]
    assert sorted(filled) == sorted(wanted)
    plf = model.composer("plf")
    if nodes:
        np.testing.assert_allclose(plf.compose(parse), plf.compose_all([parse])[0][0], atol=1e-4)
    assert np.isfinite(model.encode([parse])).all()
