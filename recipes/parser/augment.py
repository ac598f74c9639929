"""Bend labelled sentences towards what people type, in ways that keep their trees right."""

import random
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Token(NamedTuple):
    text: str
    space: bool
    tag: str
    head: int
    label: str
    pos: str = ""
    lemma: str = ""


Tree = list[Token]
OPTIONAL = {"det", "amod", "advmod", "prep", "advcl", "appos", "relcl", "acl", "punct", "npadvmod"}
USES = {"dobj": "object", "nsubjpass": "object", "dative": "dative"}


def inflect(verb: str, forms: dict[tuple[str, str], Counter[str]]) -> dict[str, str]:
    """The forms that the corpus has, and regular ones for those that it lacks."""
    seen = {
        tag: max(found, key=found.get)
        for tag in ("VBZ", "VBD", "VBN", "VBG")
        if (found := forms[verb, tag])
    }
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
    past = seen.get("VBD") or seen.get("VBN") or f"{stem.removesuffix('e')}ed"
    third = stem + ("es" if re.search(r"(s|x|z|sh|ch|o)$", stem) else "s")
    regular = {"VBZ": third, "VBD": past, "VBN": past, "VBG": f"{verb.removesuffix('e')}ing"}
    return {"VB": verb, "VBP": verb} | regular | seen


class Lexicon:
    """Words by tag, drawn by the square root of their frequency so that rare ones are met too."""

    def __init__(self, trees: Iterable[Tree], rng: random.Random) -> None:
        self.rng = rng
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for tree in trees:
            for token in tree:
                word = token.text if token.tag == "NNP" else token.text.lower()
                if word.isalpha() and len(word) > 1:
                    counts["LY" if token.tag == "RB" and word[-2:] == "ly" else token.tag][
                        word
                    ] += 1
                    forms[token.lemma, token.tag][word] += 1
                if tree[token.head].pos == "VERB" and token.label in USES:
                    uses[USES[token.label]][tree[token.head].lemma] += 1
        for use, least in (("object", 1), ("dative", 8)):
            for verb, count in uses[use].items():
                if count >= least and verb.isalpha() and forms[verb, "VB"] + forms[verb, "VBN"]:
                    # Verbs that are nouns too are the hard ones, so they come more often.
                    weight = count**0.6 * (4 if counts["NN"][verb] > 2 else 1)
                    for tag, word in inflect(verb, forms).items():
                        counts[f"{tag}:{use}"][word] += weight
        self.words = {
            tag: (list(words), list(accumulate(count**0.5 for count in words.values())))
            for tag, words in counts.items()
        }

    def word(self, tag: str) -> str:
        if tag in ("NN", "NNP") and self.rng.random() < (0.25 if tag == "NNP" else 0.04):
            letters = "".join(self.rng.choices(string.ascii_lowercase, k=self.rng.randint(2, 6)))
            return self.rng.choice([letters, letters.upper(), letters.title(), letters.title()])
        words, weights = self.words[tag]
        return self.rng.choices(words, cum_weights=weights)[0]


def subtree(tree: Tree, top: int) -> set[int]:
    found = {top}
    while more := {i for i, token in enumerate(tree) if token.head in found} - found:
        found |= more
    return found


def keep(tree: Tree, kept: set[int]) -> Tree:
    """The chosen tokens; one that lost its head becomes a root."""
    place = {old: new for new, old in enumerate(sorted(kept))}
    return [
        tree[old]._replace(head=place[tree[old].head])
        if tree[old].head in place
        else tree[old]._replace(head=new, label="ROOT")
        for old, new in place.items()
    ]


def fragment(tree: Tree, rng: random.Random) -> Tree:
    """A noun phrase alone, or an infinitive as a command."""
    tops = [
        i
        for i, token in enumerate(tree)
        if (token.tag == "VB" and token.label != "aux")
        or (token.tag.startswith("NN") and token.label in ("dobj", "pobj", "attr", "nsubj"))
    ]
    if not tops:
        return tree
    top = rng.choices(tops, [3 if tree[i].tag == "VB" else 1 for i in tops])[0]
    kept = subtree(tree, top)
    if tree[top].tag == "VB":
        for i in range(top):
            if tree[i].head == top:
                kept -= subtree(tree, i)
    return keep(tree, kept)


def prune(tree: Tree, rng: random.Random) -> Tree:
    """A shorter sentence, as in a headline or a query."""
    kept = set(range(len(tree)))
    for i, token in enumerate(tree):
        needed = token.tag in ("HYPH", "WDT", "WRB") or tree[token.head].lemma == "be"
        if token.label in OPTIONAL and not needed and rng.random() < 0.6:
            kept -= subtree(tree, i)
    return keep(tree, kept)


def rename(tree: Tree, lexicon: Lexicon) -> Tree:
    """Other nouns in the same places, so that roles are learnt from the syntax."""
    return [
        token._replace(text=lexicon.word(token.tag))
        if token.tag in ("NN", "NNS", "NNP") and lexicon.rng.random() < 0.5
        else token
        for token in tree
    ]


def join(first: Tree, second: Tree) -> Tree:
    return first + [token._replace(head=token.head + len(first)) for token in second]


def retype(tree: Tree, rng: random.Random) -> Tree:
    """Vary the capitals and the final stop."""
    if len(tree) > 1 and tree[-1].text in ".?!" and rng.random() < 0.25:
        tree = keep(tree, set(range(len(tree) - 1)))
    if rng.random() < 0.22:
        return [token._replace(text=token.text.lower()) for token in tree]
    if rng.random() < 0.85:
        return [tree[0]._replace(text=tree[0].text[:1].upper() + tree[0].text[1:]), *tree[1:]]
    return tree


def augment(tree: Tree, lexicon: Lexicon) -> Tree:
    rng = lexicon.rng
    if (draw := rng.random()) < 0.12:
        tree = fragment(tree, rng)
    elif draw < 0.22:
        tree = prune(tree, rng)
    return rename(tree, lexicon) if rng.random() < 0.12 else tree
