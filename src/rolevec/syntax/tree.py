"""A parser's output as plain columns, before any construction is resolved."""

import unicodedata
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError

Arc = tuple[int, str, int]  # A link, by the positions of its words: head, role, dependent

# The few morphological facts that matter. A word has at most one.
PAST_PARTICIPLE = "past-participle"
PRESENT_PARTICIPLE = "present-participle"
RELATIVE = "relative"
NEGATIVE = "negative"

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "X", "SYM"})
_BY_TAG = {"VBN": PAST_PARTICIPLE, "VBG": PRESENT_PARTICIPLE}


class Tokens(NamedTuple):
    texts: list[str]
    spaces: list[bool]  # Whether a space follows
    lemmas: list[str]  # Lower case, NFC
    pos: list[str]  # Universal Dependencies' parts of speech

    @property
    def text(self) -> str:
        return "".join(t + " " * s for t, s in zip(self.texts, self.spaces, strict=True)).strip()


class InContext(NamedTuple):
    """Each word's vector in its sentence. A Parse may reach a model with another network."""

    rows: Array  # (n_words, dim) float32
    network: str


class Tree(NamedTuple):
    """One or more sentences. A root is its own head."""

    tokens: Tokens
    forms: list[str]
    heads: list[int]
    labels: list[str]
    starts: tuple[int, ...] = (0,)  # The first word of each sentence
    # Only where a token holds several words: "della" and "" for the words "di" and "la"
    written: list[str] | None = None
    vectors: InContext | None = None


def form_of(tag: str, features: str) -> str:
    """What a Penn tag, or features in the notation of Universal Dependencies, say of a word.

    >>> form_of("VBN", ""), form_of("V", "Tense=Past|VerbForm=Part"), form_of("NN", "")
    ('past-participle', 'past-participle', '')
    """
    if tag in _BY_TAG:
        return _BY_TAG[tag]
    if "VerbForm=Part" in features:
        return PRESENT_PARTICIPLE if "Tense=Pres" in features else PAST_PARTICIPLE
    if "PronType=Rel" in features:
        return RELATIVE
    return NEGATIVE if "Polarity=Neg" in features or "PronType=Neg" in features else ""


def family(heads: list[int]) -> tuple[list[list[int]], list[int]]:
    """Each word's children, and the words in an order that puts heads first.

    Words in a cycle are missing from the order.
    """
    children: list[list[int]] = [[] for _ in heads]
    order: list[int] = []
    for word, head in enumerate(heads):
        (order if head == word else children[head]).append(word)
    for word in order:
        order += children[word]
    return children, order


def sentence_starts(heads: list[int]) -> tuple[int, ...]:
    """The words that no dependency passes over on its way to an earlier word.

    >>> sentence_starts([1, 1, 1, 4, 4])
    (0, 3)
    """
    reach = list(range(len(heads)))  # The last word that each word is tied to
    for word, head in enumerate(heads):
        first, last = sorted((word, head))
        reach[first] = max(reach[first], last)
    farthest = accumulate(reach, max, initial=-1)
    return tuple(word for word, last in enumerate(islice(farthest, len(heads))) if last < word)


def joined(trees: list[Tree]) -> Tree:
    """The sentences of one text, as a parser gave them one by one, in one forest."""
    if len(trees) == 1:
        return trees[0]
    heads: list[int] = []
    starts = []
    for tree in trees:
        offset = len(heads)
        starts.append(offset)
        heads += [head + offset for head in tree.heads]
    columns = ([item for tree in trees for item in tree.tokens[i]] for i in range(4))
    forms = [form for tree in trees for form in tree.forms]
    labels = [label for tree in trees for label in tree.labels]
    blocks = [tree.vectors for tree in trees if tree.vectors is not None]
    vectors = InContext(np.vstack([b.rows for b in blocks]), blocks[0].network) if blocks else None
    return Tree(Tokens._make(columns), forms, heads, labels, tuple(starts), vectors=vectors)


def sliced(tree: Tree, first: int, stop: int) -> Tree:
    """The sentences from `first` up to `stop`, of which there is at least one."""
    start = tree.starts[first]
    words = slice(start, tree.starts[stop] if stop < len(tree.starts) else None)
    return Tree(
        Tokens._make(column[words] for column in tree.tokens),
        tree.forms[words],
        [head - start for head in tree.heads[words]],
        tree.labels[words],
        tuple(word - start for word in tree.starts[first:stop]),
        tree.written and tree.written[words],
        tree.vectors and tree.vectors._replace(rows=tree.vectors.rows[words]),
    )


def normal_form(word: str) -> str:
    """How a lemma is spelt everywhere: in lower case, and composed (NFC)."""
    return unicodedata.normalize("NFC", word.lower())


def checked_tree(
    texts: list[str],
    lemmas: list[str],
    pos: list[str],
    heads: list[int],
    labels: list[str],
    forms: list[str] | None = None,
    spaces: list[bool] | None = None,
) -> Tree:
    """A tree from columns whose heads count from 1, with 0 for a root."""
    count = len(texts)
    if not all(0 <= head <= count and head != place for place, head in enumerate(heads, 1)):
        raise InputError("A word's head is itself, or is outside the sentence.")
    positions = [head - 1 if head else word for word, head in enumerate(heads)]
    if len(family(positions)[1]) < count:
        raise InputError("The heads form a cycle.")
    lemmas = [normal_form(lemma) for lemma in lemmas]
    tokens = Tokens(texts, spaces or [True] * count, lemmas, [tag.upper() for tag in pos])
    starts = (0,) if heads.count(0) == 1 else sentence_starts(positions)
    return Tree(tokens, forms or [""] * count, positions, labels, starts)
