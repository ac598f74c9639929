"""`Parse`: the words of a text, and two views of how they hang together."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from rolevec.errors import InputError
from rolevec.syntax.binarise import binarise
from rolevec.syntax.clauses import Clauses
from rolevec.syntax.derivation import Derivation
from rolevec.syntax.language import Language, english
from rolevec.syntax.links import Arc, links
from rolevec.syntax.tree import Tokens, Tree, family


@dataclass(frozen=True, slots=True)
class Word:
    index: int
    text: str
    lemma: str
    pos: str

    def __str__(self) -> str:
        return self.text


class Link(NamedTuple):
    head: Word
    role: str
    dependent: Word

    def __str__(self) -> str:
        return f"{self.role} of {self.head.lemma}: {self.dependent}"


class Analysis(NamedTuple):
    """The views of a text that came with them ready-made, as a CCG derivation does."""

    tokens: Tokens
    arcs: list[Arc]
    derivation: Derivation


class Parse:
    """A text with its `words` and `links`. It is accepted wherever a text is.

    Its other attributes serve the compositions, and may change.

    >>> rows = [("dogs", "dog", "NOUN", 2, "nsubj"), ("bark", "bark", "VERB", 0, "root")]
    >>> [str(link) for link in Parse.from_rows(rows).links]
    ['agent of bark: dogs']
    """

    __slots__ = ("_arcs", "_derivation", "_text", "language", "source", "tokens")

    def __init__(
        self, source: Tree | Analysis, language: Language, text: str | None = None
    ) -> None:
        self.source, self.language, self._text = source, language, text
        self.tokens = source.tokens
        self._arcs = source.arcs if isinstance(source, Analysis) else None
        self._derivation = source.derivation if isinstance(source, Analysis) else None

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[str, str, str, int, str]]) -> "Parse":
        """From (text, lemma, part of speech, head, label), as in CoNLL-U: the root's head is 0."""
        table = list(rows)
        texts, lemmas, pos, heads, labels = ([row[i] for row in table] for i in range(5))
        return cls(checked_tree(texts, lemmas, pos, heads, labels), english())

    @property
    def text(self) -> str:
        return self.tokens.text if self._text is None else self._text

    @property
    def words(self) -> tuple[Word, ...]:
        texts, _, lemmas, pos = self.tokens
        return tuple(map(Word, range(len(texts)), texts, lemmas, pos))

    @property
    def links(self) -> tuple[Link, ...]:
        words = self.words
        arcs = sorted(self.arcs, key=lambda arc: (arc[0], arc[2]))
        return tuple(Link(words[head], role, words[dependent]) for head, role, dependent in arcs)

    @property
    def arcs(self) -> list[Arc]:
        """The links, as positions."""
        if self._arcs is None:
            self._arcs = links(self._resolved())
        return self._arcs

    @property
    def derivation(self) -> Derivation:
        if self._derivation is None:
            self._derivation = binarise(self._resolved())
        return self._derivation

    def in_language(self, language: Language) -> "Parse":
        """The same tree, resolved with the word lists of a model's language."""
        if language is self.language or language.source == self.language.source:
            return self
        return Parse(self.source, language, self._text)

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "words": [{"text": w.text, "lemma": w.lemma, "pos": w.pos} for w in self.words],
            "links": [
                {"head": head.index, "role": role, "dependent": dependent.index}
                for head, role, dependent in self.links
            ],
        }

    def _resolved(self) -> Clauses:
        """Not kept: its many small lists would slow the garbage collector in a large batch."""
        assert isinstance(self.source, Tree)
        return Clauses(self.source, self.language)

    def _repr_html_(self) -> str:
        from rolevec.syntax.drawing import draw

        return draw(self.tokens.texts, self.arcs)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Parse of {self.text!r}>"


def normal_form(word: str) -> str:
    """How a lemma is spelt everywhere: in lower case, and composed (NFC)."""
    return unicodedata.normalize("NFC", word.lower())


def checked_tree(
    texts: list[Any],
    lemmas: list[Any],
    pos: list[Any],
    heads: list[Any],
    labels: list[Any],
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
    return Tree(tokens, forms or [""] * count, positions, labels)
