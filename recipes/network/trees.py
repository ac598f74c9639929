"""The trees that the network learns from: gold ones, parts of them, and generated ones."""

import lzma
import random
from pathlib import Path

from recipes.parser import grammar
from recipes.parser.augment import Lexicon, Token, Tree, keep, subtree
from rolevec.syntax import tree as syntax
from rolevec.syntax.labels import content_heads

# From the grammar's labels, once its content words are heads, to Universal Dependencies'
_UNIVERSAL = {"nsubjpass": "nsubj:pass", "auxpass": "aux:pass", "agent": "obl:agent"}
_UNIVERSAL |= {"relcl": "acl:relcl", "poss": "nmod:poss"}
_FOR_LEXICON = {"obj": "dobj", "nsubj:pass": "nsubjpass", "iobj": "dative"}
# The treebanks analyse "what the bank bought" otherwise than this grammar does.
_PATTERNS = {pattern: n for pattern, n in grammar.PATTERNS.items() if "WHAT/" not in pattern}
_OPTIONAL = {"det", "amod", "advmod", "nmod", "advcl", "appos", "acl:relcl", "punct", "parataxis"}


def treebank(path: Path) -> list[Tree]:
    trees = []
    for block in lzma.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        words = [row for row in rows if row[0].isdigit()]
        # A word inside a range, such as "do" in "don't", has no space after it.
        ranges = [row[0].split("-") for row in rows if len(row) == 10 and "-" in row[0]]
        glued = {place for first, last in ranges for place in range(int(first), int(last))}
        trees.append(
            [
                Token(
                    text,
                    "SpaceAfter=No" not in notes and int(place) not in glued,
                    tag,
                    (int(head) or int(place)) - 1,
                    label,
                    pos,
                    lemma.lower(),
                )
                for place, text, lemma, pos, tag, _, head, label, _, notes in words
            ]
        )
    return trees


def text_of(tree: Tree) -> str:
    return "".join(token.text + " " * token.space for token in tree).strip()


def fragment(tree: Tree, rng: random.Random) -> Tree:
    """A noun phrase alone, an infinitive as a command, or the sentence as terse as a headline."""
    verbs = [i for i, t in enumerate(tree) if t.tag == "VB" and t.pos == "VERB" and t.head != i]
    nouns = [i for i, t in enumerate(tree) if t.pos == "NOUN" and t.head != i]
    draw = rng.random()
    if verbs and draw < 0.45:
        top = rng.choice(verbs)
        dropped = [i for i in range(top) if tree[i].head == top]
    elif nouns and draw < 0.65:
        top = rng.choice(nouns)
        outer = ("case", "cc", "punct", "cop", "nsubj", "mark", "aux")
        dropped = [i for i, t in enumerate(tree) if t.head == top and t.label in outer]
    else:
        top = next(i for i, token in enumerate(tree) if token.head == i)
        optional = [i for i, t in enumerate(tree) if t.label in _OPTIONAL and t.tag[0] not in "WH"]
        dropped = [i for i in optional if rng.random() < 0.7]
    return keep(tree, subtree(tree, top).difference(*(subtree(tree, i) for i in dropped)))


def lexicon_of(trees: list[Tree], rng: random.Random) -> Lexicon:
    relabelled = [[t._replace(label=_FOR_LEXICON.get(t.label, "")) for t in tree] for tree in trees]
    return Lexicon(relabelled, rng)


def generated(lexicon: Lexicon) -> Tree:
    """A sentence of random words, in which only the syntax tells who does what."""
    tree = grammar.sentence(lexicon, _PATTERNS)
    texts, spaces, tags, heads, labels, _, _ = map(list, zip(*tree, strict=True))
    lemmas = ["be" if text in ("is", "are", "was", "were") else text for text in texts]
    tokens = syntax.Tokens(texts, spaces, lemmas, tags)
    shape = content_heads(syntax.Tree(tokens, tags, heads, labels), frozenset({"be"}))
    heads, labels = shape.heads, shape.labels
    for i, label in enumerate(labels):
        if label == "cc":
            heads[i] = next(j for j in range(i, len(tree)) if labels[j] == "conj")
        elif tags[i] == "TO":
            labels[i] = "mark"
    return [
        token._replace(head=head, label=_UNIVERSAL.get(label, label))
        for token, head, label in zip(tree, heads, labels, strict=True)
    ]
