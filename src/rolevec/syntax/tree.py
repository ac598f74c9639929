"""A parser's output as plain columns, before any construction is resolved."""

from typing import NamedTuple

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


class Tree(NamedTuple):
    """One or more sentences. A root is its own head."""

    tokens: Tokens
    forms: list[str]
    heads: list[int]
    labels: list[str]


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


def joined(trees: list[Tree]) -> Tree:
    """The sentences of one text as one forest."""
    if len(trees) == 1:
        return trees[0]
    heads: list[int] = []
    for tree in trees:
        heads += [head + len(heads) for head in tree.heads]
    columns = ([item for tree in trees for item in tree.tokens[i]] for i in range(4))
    forms = [form for tree in trees for form in tree.forms]
    labels = [label for tree in trees for label in tree.labels]
    return Tree(Tokens._make(columns), forms, heads, labels)
