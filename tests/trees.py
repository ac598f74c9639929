"""Trees written by hand or drawn at random, for tests that must not depend on the parser."""

from hypothesis import strategies as st

from rolevec.syntax.language import english
from rolevec.syntax.parse import Parse
from rolevec.syntax.tree import checked_tree, form_of

POS = {"N": "NOUN", "V": "VERB", "J": "ADJ", "R": "ADV", "D": "DET", "P": "ADP", "A": "AUX"}
POS |= {"PN": "PROPN", "PR": "PRON", "C": "CCONJ", "S": "SCONJ", "T": "PART", "#": "NUM"}
POS |= {"VBN": "VERB", "VBG": "VERB", ".": "PUNCT"}


def tree(notation):
    """Words as lemma/tag/head/label. A head is a word's lemma, its place from 1, or 0."""
    lemmas, tags, heads, labels = map(
        list, zip(*(w.split("/") for w in notation.split()), strict=True)
    )
    places = [int(head) if head.isdecimal() else lemmas.index(head) + 1 for head in heads]
    pos, forms = [POS[tag] for tag in tags], [form_of(tag, "") for tag in tags]
    return Parse(checked_tree(lemmas, lemmas, pos, places, labels, forms), english())


def links(parse):
    return {f"{link.head.lemma} {link.role} {link.dependent.lemma}" for link in parse.links}


WORDS = {
    "N": ["dog", "cat", "house", "wug"],
    "V": ["chase", "run", "give", "fail", "do"],
    "VBN": ["chase", "blick"],
    "J": ["big", "red"],
    "R": ["quickly", "very", "not"],
    "D": ["the", "no", "every"],
    "P": ["in", "by", "to", "of", "from"],
    "A": ["be", "must"],
    "PR": ["it", "that", "what"],
    "#": ["two", "1984"],
    ".": [","],
}
LABELS = [
    *("nsubj", "nsubj", "obj", "obj", "iobj", "nsubj:pass", "aux:pass", "obl:agent", "obl", "case"),
    *("det", "amod", "advmod", "conj", "cc", "cop", "acl", "acl:relcl", "xcomp", "ccomp", "csubj"),
    *("advcl", "mark", "compound", "nummod", "nmod:poss", "punct", "aux", "fixed", "expl", "odd"),
    *("prep", "pobj", "pcomp", "attr", "acomp", "agent", "dative", "prt"),
    *("nsubj:outer", "obl:arg", "acl:relcl", "cop"),
]


@st.composite
def any_parse(draw, longest=12):
    """Any forest at all, with labels of both schemes in places where no parser would put them."""
    rng = draw(st.randoms(use_true_random=True))
    count = rng.randint(1, longest)
    order = rng.sample(range(count), count)
    words = [""] * count
    for rank, word in enumerate(order):
        tag = rng.choice(["N", "N", "V", *WORDS])
        head = order[rng.randrange(rank)] + 1 if rank and rng.random() < 0.97 else 0
        words[word] = (
            f"{rng.choice(WORDS[tag])}/{tag}/{head}/{rng.choice(LABELS) if head else 'root'}"
        )
    return tree(" ".join(words))
