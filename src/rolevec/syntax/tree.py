"""A parser's output as plain columns, before any construction is resolved."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from rolevec.arrays import Array
from rolevec.errors import InputError

Arc = tuple[int, str, int]  # A link, by the positions of its words: head, role, dependent

# The few morphological facts that matter. A word's form holds those that are true of it, with
# spaces between them, so ask for one with `in`.
PAST_PARTICIPLE = "past-participle"
PRESENT_PARTICIPLE = "present-participle"
RELATIVE = "relative"
NEGATIVE = "negative"  # It denies another word, as "not" and "nobody" do.
DENIED = "denied"  # It carries its own negation, as the Czech verb "nepřišel" does.
DATIVE = "dative"
OBLIQUE = "oblique"  # A case such as the genitive or the instrumental

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "X", "SYM"})
_BY_TAG = {"VBN": PAST_PARTICIPLE, "VBG": PRESENT_PARTICIPLE}
_OBLIQUE_CASES = ("Case=Gen", "Case=Ins", "Case=Abl", "Case=Loc", "Case=Par")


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


@lru_cache(maxsize=4096)
def form_of(tag: str, features: str = "", pos: str = "") -> str:
    """What a Penn tag, or features in the notation of Universal Dependencies, say of a word.

    >>> form_of("VBN"), form_of("NN"), form_of("PR", "PronType=Int,Rel", "PRON")
    ('past-participle', '', 'relative')
    >>> form_of("V", "Polarity=Neg|Tense=Pres|VerbForm=Part", "VERB")
    'present-participle denied'
    """
    named = (feature.partition("=") for feature in features.split("|"))
    facts = {f"{name}={value}" for name, _, values in named for value in values.split(",")}
    found = [_BY_TAG.get(tag) or _participle(facts)]
    if "PronType=Rel" in facts:
        found.append(RELATIVE)
    if "Polarity=Neg" in facts and pos in ("VERB", "ADJ"):
        found.append(DENIED)
    elif "PronType=Neg" in facts or ("Polarity=Neg" in facts and pos != "NOUN"):
        found.append(NEGATIVE)
    if pos in NOMINAL and "Case=Dat" in facts:
        found.append(DATIVE)
    elif pos in NOMINAL and not facts.isdisjoint(_OBLIQUE_CASES):
        found.append(OBLIQUE)
    return " ".join(filter(None, found))


def _participle(facts: set[str]) -> str:
    if "VerbForm=Part" not in facts:
        return ""
    if "Voice=Pass" in facts:
        return PAST_PARTICIPLE
    if "Tense=Pres" in facts:
        return PRESENT_PARTICIPLE
    return "" if "Voice=Act" in facts else PAST_PARTICIPLE  # Slavic past tenses are participles.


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
    columns = (_chained(tree.tokens[column] for tree in trees) for column in range(4))
    forms, labels = _chained(t.forms for t in trees), _chained(t.labels for t in trees)
    return Tree(Tokens._make(columns), forms, heads, labels, tuple(starts))


def _chained(lists: Iterable[list[Any]]) -> list[Any]:
    return list(chain.from_iterable(lists))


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
