"""What `roles` takes from each word: a vector for the words' block, and a symbol for links."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.base import Guesses
from rolevec.composition.lexicon import Entries, Key, Lexicon, Words, hashed
from rolevec.composition.role_codes import role_codes, rotation
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.row_cache import RowCache
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

_CLASSES = {"NOUN": "noun", "X": "noun", "SYM": "noun", "PROPN": "name", "VERB": "verb"}
_CLASSES |= {"ADJ": "adjective", "ADV": "adjective", "NUM": "number", "PRON": "pronoun"}
_CLASSES |= {"ADP": "preposition", "SCONJ": "preposition"}


class RoleWords(NamedTuple):
    """The words of a batch. Words that are alike in every context may share a row."""

    vectors: Array  # (rows, dim)
    symbols: Array  # (rows, symbol's dim)
    rows: Array  # For each word, its row
    weights: Array  # For each word, how much its vector counts
    texts: Array  # For each word, the number of its text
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
        self._lexicon, self._language, self._settings = _CachedLexicon(lexicon), language, settings
        self.symbols = RowCache(self._symbols, settings.link_dim)
        self._rotation = rotation(lexicon.dim, settings.link_dim, settings.seed)
        self.name = lexicon.name
        self.codes = role_codes(settings.correlations, settings.link_dim)
        self.any_head = hashed("any head", settings.link_dim) * np.float32(settings.any_head)

    def read(self, parses: Sequence[Parse]) -> RoleWords:
        words = Words(parses, self._lexicon)
        symbols, class_weights = self.symbols(words.keys)
        weights = (words.entries.weights * class_weights)[words.ids]
        guesses = words.guesses(weights)
        return RoleWords(words.entries.vectors, symbols, words.ids, weights, words.owners, guesses)

    def as_block(self, links: Array) -> Array:
        return links

    def _symbols(self, keys: Sequence[Key]) -> tuple[Array, Array]:
        """Each word's symbol, and the weight of its class."""
        settings = self._settings
        lemmas = self._lexicon.look_up([(lemma, lemma, pos) for _, lemma, pos in keys])
        sizes = np.where(lemmas.weights > 0, lemmas.weights.clip(settings.weakest, 1), 0)
        # In float32, a cached row's last digit would depend on the words that first came with it.
        rotated = lemmas.vectors.astype(np.float64) @ self._rotation
        symbols = (unit(rotated) * sizes[:, None]).astype(np.float32)
        weights = np.empty(len(keys), np.float32)
        for row, (_, lemma, pos) in enumerate(keys):
            word_class, stand_in = _class_of(lemma, pos, self._language)
            weights[row] = settings.word_weights[word_class]
            if stand_in is not None:
                symbols[row] = hashed(stand_in, settings.link_dim) if stand_in else 0
        return symbols, weights


class _CachedLexicon:
    def __init__(self, lexicon: Lexicon) -> None:
        self.name, self.guess, self.dim = lexicon.name, lexicon.guess, lexicon.dim
        self._entries = RowCache(lexicon.look_up, lexicon.dim)

    def look_up(self, keys: Sequence[Key]) -> Entries:
        return Entries(*self._entries(keys))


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
