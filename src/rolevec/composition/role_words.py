"""What `roles` takes from each word: a vector for the words' block, and a symbol for links."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from rolevec.arrays import Array, inverse, lengths
from rolevec.composition.base import Guesses
from rolevec.composition.lexicon import Key, Lexicon, Words, hashed
from rolevec.composition.role_codes import role_codes, rotation
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.row_cache import RowCache
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

_CLASSES = {"NOUN": "noun", "X": "noun", "SYM": "noun", "PROPN": "name", "VERB": "verb"}
_CLASSES |= {"ADJ": "adjective", "ADV": "adjective", "NUM": "number", "PRON": "pronoun"}
_CLASSES |= {"ADP": "preposition", "SCONJ": "preposition"}


class RoleWords(NamedTuple):
    """The words of a batch. Words that are alike in every context may share a row.

    `vectors` and `symbols` give new arrays of the rows that they are asked for. For a long text,
    all the rows at once would take hundreds of megabytes.
    """

    words: Words
    vectors: Callable[[Array], Array]
    symbols: Callable[[Array], Array]
    rows: Array  # For each word, its row
    weights: Array  # For each word, how much its vector counts
    guesses: list[Guesses]  # For each text
    strengths: Array | float = 1.0  # For each text, the length that its links' block may reach


class WordSource(Protocol):
    """The part of `roles` in which the static model and the network differ."""

    name: str
    codes: Array  # r: a row for each of role_links.CODES
    any_head: Array  # What all heads have in common

    def read(self, parses: Sequence[Parse]) -> RoleWords: ...

    def as_block(self, links: Array) -> Array:
        """Rows of bound symbols in the `link_dim` dimensions of the links' block. It is linear."""


class StaticWords:
    """A word has one vector. Its symbol is that of its lemma, under a fixed random rotation."""

    def __init__(self, lexicon: Lexicon, language: Language, settings: RolesSettings) -> None:
        self._lexicon, self._language, self._settings = lexicon, language, settings
        self._entries = RowCache(lexicon.look_up, lexicon.dim)
        self._symbols = RowCache(self._new_symbols, settings.link_dim)
        self._rotation = rotation(lexicon.dim, settings.link_dim, settings.seed).astype(np.float64)
        self.name = lexicon.name
        self.codes = role_codes(settings.correlations, settings.link_dim)
        self.any_head = hashed("any head", settings.link_dim) * np.float32(settings.any_head)

    def read(self, parses: Sequence[Parse]) -> RoleWords:
        words = Words(parses, self._lexicon)
        (table, own_weights, known), places = self._entries(words.keys)
        symbols, class_weights = self.symbols(words.keys)
        weights = (own_weights[places] * class_weights)[words.ids]
        guesses = words.guesses(weights, known[places])
        return RoleWords(words, _rows_at(table, places), symbols, words.ids, weights, guesses)

    def as_block(self, links: Array) -> Array:
        return links

    def symbols(self, keys: Sequence[Key]) -> tuple[Callable[[Array], Array], Array]:
        """The symbols of some of the keys, by their places, and the weight of each key's class."""
        (table, class_weights), places = self._symbols([key[1:] for key in keys])
        return _rows_at(table, places), class_weights[places]

    def _new_symbols(self, lemmas: Sequence[tuple[str, str]]) -> tuple[Array, Array]:
        settings = self._settings
        tables, places = self._entries([(lemma, lemma, pos) for lemma, pos in lemmas])
        vectors, own_weights, _ = (table[places] for table in tables)
        sizes = np.where(own_weights > 0, own_weights.clip(settings.weakest, 1), 0)
        # In float32, a cached row's last digit would depend on the words that first came with it.
        rotated = vectors.astype(np.float64) @ self._rotation
        rotated *= inverse(lengths(rotated))[:, None]
        rotated *= sizes[:, None]
        symbols, class_weights = rotated.astype(np.float32), []
        for row, (lemma, pos) in enumerate(lemmas):
            word_class, stand_in = _class_of(lemma, pos, self._language)
            class_weights.append(settings.word_weights[word_class])
            if stand_in is not None:
                symbols[row] = hashed(stand_in, settings.link_dim) if stand_in else 0
        return symbols, np.array(class_weights, np.float32)


def _rows_at(table: Array, places: Array) -> Callable[[Array], Array]:
    return lambda rows: table.take(places[rows], axis=0)


def _class_of(lemma: str, pos: str, language: Language) -> tuple[str, str | None]:
    """A word's class of weight, and the name that stands for it in links. "" is for nothing."""
    name = _CLASSES.get(pos, "other")
    if lemma in language.negations:
        return "negation", None if pos in ("NOUN", "PRON") else "negation"
    if pos == "NUM":
        return name, f"number {language.numbers.get(lemma, lemma)}"
    if pos == "AUX" and lemma in language.modal_class:
        return name, f"modal {language.modal_class[lemma]}"
    if pos == "DET" and lemma in language.quantifier_class:
        return name, f"quantifier {language.quantifier_class[lemma]}"
    return name, "" if lemma in language.copulas else None
