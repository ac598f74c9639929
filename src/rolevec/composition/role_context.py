"""The words of `roles` as the network gives them: each in its context, with learnt link ends."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.base import Guesses
from rolevec.composition.lexicon import Entries, Key, Lexicon, Words, hashed
from rolevec.composition.role_codes import correlated, rotation
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.role_words import RoleWords, StaticWords
from rolevec.formats.components import Component
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse
from rolevec.syntax.transformer import Transformer
from rolevec.syntax.wordpieces import is_punctuation

UNREADABLE_LENGTH = 2.0  # About that of a noun's vector


class NetworkWords:
    """The network gives each word its part of the topic, a shift of its symbol, and a vote.

    Words of one sentence are much alike in context, too much so to tell a swap by. So a symbol is
    the static one of the lemma, shifted. The mean of a text's votes sets the strength of its links'
    block: full in "The bank paid the broker", and low where there is little to swap.
    """

    def __init__(
        self,
        network: Transformer,
        learnt: Component,
        lexicon: Lexicon,
        language: Language,
        settings: RolesSettings,
    ) -> None:
        self._network = network
        self.codes = correlated(learnt.floats("codes"), settings.correlations)
        self.any_head = learnt.floats("any_head") * np.float32(settings.any_head)
        about = learnt.value("about")
        self._least_strength: float = about["least_strength"]

        # Links are bound in the space in which they were learnt, and then rotated as asked.
        symbol_dim = len(self.any_head)
        as_learnt = replace(settings, link_dim=symbol_dim, seed=about["seed"])
        self._static = StaticWords(lexicon, language, as_learnt)
        self._rotation = rotation(symbol_dim, settings.link_dim, settings.seed)
        self._topic_dim = network.dim - symbol_dim - 1
        self.name = f"words in context, {self._topic_dim}d"

    def read(self, parses: Sequence[Parse]) -> RoleWords:
        words = Words(parses, Readability(self._network))
        topics, shifts, votes = np.hsplit(self._network.vectors(parses), [self._topic_dim, -1])
        static_symbols, class_weights = self._static.symbols(words.keys)

        def vectors(rows: Array) -> Array:
            """The network sees all unreadable words as one, so their spelling tells them apart."""
            found: Array = topics[rows]
            for place in np.flatnonzero(~words.entries.known[words.ids[rows]]).tolist():
                _, lemma, _ = words.keys[words.ids[rows[place]]]
                found[place] = UNREADABLE_LENGTH * hashed(lemma, self._topic_dim)
            return found

        def symbols(rows: Array) -> Array:
            shifted: Array = static_symbols(words.ids[rows]) + shifts[rows]
            return shifted

        counted = words.weights()
        has_words = np.bincount(words.owners, counted, len(parses)) > 0
        counted[~has_words[words.owners]] = 1  # ":-)" is a text too.
        weights = counted * class_weights[words.ids]
        guesses = [_with_vector(guess) for guess in words.guesses(weights)]

        rows, strengths = np.arange(len(topics)), self._strengths(words, votes[:, 0])
        return RoleWords(words, vectors, symbols, rows, weights, guesses, strengths)

    def as_block(self, links: Array) -> Array:
        block: Array = links @ self._rotation
        return block

    def _strengths(self, words: Words, votes: Array) -> Array:
        sizes = np.diff(words.starts)
        mean_votes = np.bincount(words.owners, votes, len(sizes)) / sizes.clip(1)
        logistic = (1 + np.tanh(mean_votes / 2)) / 2
        strengths: Array = self._least_strength + (1 - self._least_strength) * logistic
        return strengths.astype(np.float32)


class Readability:
    """A lexicon without vectors. It says which words count, and which the network can read."""

    name, guess, dim = "", True, 0

    def __init__(self, network: Transformer) -> None:
        self._spell = network.spell

    def look_up(self, keys: Sequence[Key]) -> Entries:
        silent = np.array([is_punctuation(text) for text, _, _ in keys], bool)
        readable = np.array([self._spell(text).readable for text, _, _ in keys], bool)
        return Entries(np.empty((len(keys), 0)), (~silent).astype(np.float32), readable | silent)


def _with_vector(guess: Guesses) -> Guesses:
    """Unreadable words are named as unknown, but a text of nothing else still has a vector."""
    return guess._replace(reason=None) if guess.reason and guess.words else guess
