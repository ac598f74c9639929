"""The words of `roles` as the network gives them: each in its context, with learnt link ends."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rolevec.arrays import Array, inverse, lengths
from rolevec.composition.base import Guesses
from rolevec.composition.lexicon import Entries, Key, Words, hashed
from rolevec.composition.role_codes import correlated, rotation
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.role_words import RoleWords, classify
from rolevec.formats.components import Component
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse
from rolevec.syntax.transformer import Transformer
from rolevec.syntax.wordpieces import is_punctuation

UNREADABLE_LENGTH = 2.0  # About that of a noun's vector


class NetworkWords:
    """The network's vector of a word has two halves: its part of the topic, and its symbol."""

    def __init__(
        self, network: Transformer, learnt: Component, language: Language, settings: RolesSettings
    ) -> None:
        self._network, self._language, self._settings = network, language, settings
        self.codes = correlated(learnt.floats("codes"), settings.correlations)
        self.any_head = learnt.floats("any_head") * np.float32(settings.any_head)
        self._symbol_dim = len(self.any_head)
        self._rotation = rotation(self._symbol_dim, settings.link_dim, settings.seed)
        self.name = f"words in context, {network.dim - self._symbol_dim}d"

    def read(self, parses: Sequence[Parse]) -> RoleWords:
        words, settings = Words(parses, Readability(self._network)), self._settings
        both = self._in_context(parses)
        vectors, symbols = both[:, : -self._symbol_dim], both[:, -self._symbol_dim :]
        sizes = lengths(symbols)
        symbols = symbols * (sizes.clip(settings.weakest, 1) * inverse(sizes))[:, None]

        # The network sees all unreadable words as one, so their spelling has to tell them apart.
        for word in np.flatnonzero(~words.entries.known[words.ids]).tolist():
            spelling = words.keys[words.ids[word]][1]
            vectors[word] = UNREADABLE_LENGTH * hashed(spelling, vectors.shape[1])
            symbols[word] = hashed(spelling, self._symbol_dim)

        classes = classify(words.keys, self._language, settings, self._symbol_dim)
        closed, symbol_rows = classes.closed[words.ids], classes.closed.cumsum() - 1
        symbols[closed] = classes.symbols[symbol_rows[words.ids[closed]]]

        counted = words.weights()
        has_words = np.bincount(words.owners, counted, len(parses)) > 0
        counted[~has_words[words.owners]] = 1  # ":-)" is a text too.
        weights = counted * classes.weights[words.ids]
        guesses = [_with_vector(guess) for guess in words.guesses(weights)]
        return RoleWords(vectors, symbols, np.arange(len(both)), weights, words.owners, guesses)

    def as_block(self, links: Array) -> Array:
        block: Array = links @ self._rotation
        return block

    def _in_context(self, parses: Sequence[Parse]) -> Array:
        """(words, dim). A Parse that this network did not make keeps its tree, and is read anew."""
        network = self._network
        ready = [
            p.vectors if p.vectors and p.vectors.network == network.name else None for p in parses
        ]
        unread = [_sentences(p) for p, found in zip(parses, ready, strict=True) if found is None]
        fresh = iter(network.vectors([words for text in unread for words in text]))
        counts = iter(map(len, unread))
        blocks = [np.empty((0, network.dim), np.float32)]
        for found in ready:
            blocks += [found.rows] if found else [next(fresh) for _ in range(next(counts))]
        return np.concatenate(blocks)


class Readability:
    """A lexicon without vectors. It says which words count, and which the network can read."""

    name, guess, dim = "", True, 0

    def __init__(self, network: Transformer) -> None:
        self._spell = network.spell

    def look_up(self, keys: Sequence[Key]) -> Entries:
        silent = np.array([is_punctuation(text) for text, _, _ in keys], bool)
        readable = np.array([self._spell(text).readable for text, _, _ in keys], bool)
        return Entries(np.empty((len(keys), 0)), (~silent).astype(np.float32), readable | silent)


def _sentences(parse: Parse) -> list[list[str]]:
    words = parse.tokens.texts
    return [words[a:b] for a, b in pairwise([*parse.starts, len(words)]) if a < b]


def _with_vector(guess: Guesses) -> Guesses:
    """Unreadable words are named as unknown, but a text of nothing else still has a vector."""
    return guess._replace(reason=None) if guess.reason and guess.words else guess
