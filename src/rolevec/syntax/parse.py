"""`Parse`: the sentences and words of a text, and two views of how the words hang together."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from rolevec.syntax.binarise import binarise
from rolevec.syntax.clauses import Clauses
from rolevec.syntax.derivation import Derivation
from rolevec.syntax.labels import is_auxiliary
from rolevec.syntax.language import Language, english
from rolevec.syntax.links import links
from rolevec.syntax.negation import negated
from rolevec.syntax.offsets import token_spans
from rolevec.syntax.tree import (
    Arc,
    InContext,
    Tokens,
    Tree,
    checked_tree,
    joined,
    sentence_starts,
    sliced,
)

# A long text is resolved in parts that stay in the processor's cache. That changes the order of its
# links, and `roles` pairs the first few of each kind, so the first part is long.
FIRST_PART, LATER_PART = 1_000, 100  # sentences


@dataclass(frozen=True, slots=True)
class Word:
    """One of `parse.words`. `parse.text[word.start:word.end]` is the word as it was written."""

    index: int
    text: str
    lemma: str
    pos: str
    start: int = field(compare=False)
    end: int = field(compare=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Sentence:
    """One of `parse.sentences`. Its `text` is `parse.text[start:end]`."""

    text: str
    start: int
    end: int
    words: tuple[Word, ...] = field(repr=False)

    def __str__(self) -> str:
        return self.text


class Link(NamedTuple):
    """One of `parse.links`: the role that the word `dependent` has for the word `head`."""

    head: Word
    role: str
    dependent: Word

    def __str__(self) -> str:
        return f"{self.role} of {self.head.lemma}: {self.dependent}"


class Resolved(NamedTuple):
    """A sentence that came with its views ready-made, as a CCG derivation does."""

    tokens: Tokens
    arcs: list[Arc]
    passives: tuple[int, ...]
    derivation: Derivation


class Parse:
    """A text with its `sentences`, `words` and `links`. It is accepted wherever a text is.

    Its other attributes serve the rest of rolevec, and may change. They give words by position.

    >>> rows = [("dogs", "dog", "NOUN", 2, "nsubj"), ("bark", "bark", "VERB", 0, "root")]
    >>> parse = Parse.from_rows(rows)
    >>> [str(link) for link in parse.links]
    ['agent of bark: dogs']
    >>> [(word.start, word.end) for word in parse.sentences[0].words]
    [(0, 4), (5, 9)]
    """

    __slots__ = (
        "_arcs",
        "_derivation",
        "_passives",
        "_text",
        "_words",
        "language",
        "source",
        "tokens",
    )

    def __init__(
        self, source: Tree | Resolved, language: Language, text: str | None = None
    ) -> None:
        self.source, self.language, self._text = source, language, text
        self.tokens = source.tokens
        # Each view is worked out when it is first asked for.
        self._words: tuple[Word, ...] | None = None
        self._arcs: list[Arc] | None = None
        self._passives: tuple[int, ...] = ()
        self._derivation: Derivation | None = None
        if isinstance(source, Resolved):
            _, self._arcs, self._passives, self._derivation = source

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[str, str, str, int, str]]) -> "Parse":
        """A Parse of your own tree, as in the example above.

        Each row is a word's text, lemma, part of speech, head and label, as in CoNLL-U: heads
        count from 1, and a root has 0.
        """
        table = list(rows)
        columns: list[list[Any]] = [[row[i] for row in table] for i in range(5)]
        texts, lemmas, pos, heads, labels = columns
        return cls(checked_tree(texts, lemmas, pos, heads, labels), english())

    @property
    def text(self) -> str:
        """The text as it was given, or else the words with spaces between them."""
        return self.tokens.text if self._text is None else self._text

    @property
    def words(self) -> tuple[Word, ...]:
        """Every token, punctuation included, in order."""
        if self._words is None:
            texts, spaces, lemmas, pos = self.tokens
            written = self.source.written if isinstance(self.source, Tree) else None
            spans = token_spans(self.text, written or texts, spaces)
            self._words = tuple(
                Word(at, texts[at], lemmas[at], pos[at], start, end)
                for at, (start, end) in enumerate(spans)
            )
        return self._words

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """Each has `text`, `start`, `end` and `words`. Every word is in exactly one."""
        text, words = self.text, self.words
        runs = [words[first:stop] for first, stop in pairwise([*self.starts, len(words)])]
        return tuple(
            Sentence(text[run[0].start : run[-1].end], run[0].start, run[-1].end, run)
            for run in runs
        )

    @property
    def links(self) -> tuple[Link, ...]:
        """Who does what to whom, in the order of the heads."""
        words = self.words
        arcs = sorted(self.arcs, key=lambda arc: (arc[0], arc[2]))
        return tuple(Link(words[head], role, words[dependent]) for head, role, dependent in arcs)

    def to_dict(self) -> dict[str, Any]:
        """The `text`, `sentences`, `words` and `links` as plain values, for a report in JSON."""
        return {
            "text": self.text,
            "sentences": [{"start": each.start, "end": each.end} for each in self.sentences],
            "words": [
                {"text": w.text, "lemma": w.lemma, "pos": w.pos, "start": w.start, "end": w.end}
                for w in self.words
            ],
            "links": [
                {"head": head.index, "role": role, "dependent": dependent.index}
                for head, role, dependent in self.links
            ],
        }

    @property
    def starts(self) -> tuple[int, ...]:
        """The first word of each sentence."""
        if not self.tokens.texts:
            return ()
        return self.source.starts if isinstance(self.source, Tree) else (0,)

    @property
    def arcs(self) -> list[Arc]:
        """The links."""
        return self._resolve() if self._arcs is None else self._arcs

    @property
    def passives(self) -> tuple[int, ...]:
        """The verbs in the passive voice."""
        if self._arcs is None:
            self._resolve()
        return self._passives

    @property
    def negated(self) -> frozenset[int]:
        """The predicates that are denied: directly, by "no" on an argument, or by "fail to"."""
        return negated(self.tokens, self.forms, self.arcs, self.language)

    @property
    def forms(self) -> list[str]:
        """For each word, the facts in tree.py that hold: ask `PRESENT_PARTICIPLE in form`."""
        return self.source.forms if isinstance(self.source, Tree) else [""] * len(self.tokens.texts)

    @property
    def roots(self) -> list[int]:
        """The words that depend on no other. A CCG derivation shows none."""
        heads = self.source.heads if isinstance(self.source, Tree) else []
        return [word for word, head in enumerate(heads) if word == head]

    @property
    def auxiliaries(self) -> dict[int, int]:
        """Each auxiliary, with the verb that it serves. A CCG derivation shows none."""
        if not isinstance(self.source, Tree):
            return {}
        heads, labels = self.source.heads, self.source.labels
        return {word: heads[word] for word, label in enumerate(labels) if is_auxiliary(label)}

    @property
    def vectors(self) -> InContext | None:
        """Each word's vector in its context, if the front end gave that."""
        return self.source.vectors if isinstance(self.source, Tree) else None

    @property
    def derivation(self) -> Derivation:
        if self._derivation is None:
            self._derivation = binarise(self._clauses())
        return self._derivation

    def excerpt(self, first: int, stop: int) -> "Parse":
        """`sentences[first:stop]` as a Parse of its own, whose positions and offsets start at 0."""
        starts = self.starts
        first, stop, _ = slice(first, stop).indices(len(starts))
        if first >= stop:
            return Parse(joined([]), self.language, "")
        if not isinstance(self.source, Tree):
            return self
        tree = sliced(self.source, first, stop)
        words = self.words[starts[first] : starts[first] + len(tree.heads)]
        return Parse(tree, self.language, self.text[words[0].start : words[-1].end])

    def in_language(self, language: Language) -> "Parse":
        """The same tree, resolved with the word lists of a model's language."""
        if language is self.language or language.source == self.language.source:
            return self
        return Parse(self.source, language, self._text)

    def to_bytes(self) -> bytes:
        """All but the language and the vectors, in a tenth of the memory. Indexes store it."""
        source = self.source
        fields: list[Any]
        if isinstance(source, Tree):
            kind, fields = "tree", list(source._replace(vectors=None))
        else:
            kind, fields = "resolved", [*source[:-1], source.derivation.nodes]
        return json.dumps([self._text, kind, *fields], separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes | str, language: Language, text: str | None = None) -> "Parse":
        """The Parse that `to_bytes` packed. An index of format 1 has bare trees, and the `text`."""
        packed = json.loads(data)
        if isinstance(packed[0], list):
            columns, forms, heads, labels, *_ = packed
            tree = Tree(Tokens(*columns), forms, heads, labels, sentence_starts(heads))
            return cls(tree, language, text)
        text, kind, columns, *fields = packed
        tokens = Tokens(*columns)
        if kind == "tree":
            forms, heads, labels, starts, written, _ = fields
            return cls(Tree(tokens, forms, heads, labels, tuple(starts), written), language, text)
        arcs, passives, nodes = fields
        derivation = Derivation.from_lists(nodes)
        resolved = Resolved(tokens, list(map(tuple, arcs)), tuple(passives), derivation)
        return cls(resolved, language, text)

    def _resolve(self) -> list[Arc]:
        if len(self.starts) <= FIRST_PART:
            clauses = self._clauses()
            self._passives, self._arcs = clauses.passives, links(clauses)
            return self._arcs
        assert isinstance(self.source, Tree)
        arcs: list[Arc] = []
        passives: list[int] = []
        cuts = range(FIRST_PART, len(self.starts), LATER_PART)
        for first, stop in pairwise([0, *cuts, len(self.starts)]):
            part = Parse(sliced(self.source, first, stop), self.language)
            start = self.starts[first]
            arcs += [(start + head, role, start + word) for head, role, word in part.arcs]
            passives += [start + verb for verb in part.passives]
        self._passives, self._arcs = tuple(passives), arcs
        return arcs

    def _clauses(self) -> Clauses:
        """Not kept: its many small lists would slow the garbage collector in a large batch."""
        assert isinstance(self.source, Tree)
        return Clauses(self.source, self.language)

    def _repr_html_(self) -> str:
        from rolevec.syntax.drawing import draw

        return draw(self.tokens.texts, [arc for arc in self.arcs if arc[0] != arc[2]])

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Parse of {self.text!r}>"
