"""Multiplicative: the component-wise product of the content words' vectors (CC eq. 7)."""

from collections.abc import Sequence

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.base import Composed, Composition
from rolevec.composition.lexicon import Lexicon, Words, weighted_sums
from rolevec.syntax.parse import Parse, Word


class Multiplicative(Composition):
    """An unknown word is left out, since a guessed factor would scramble all of the others."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.space_name = lexicon, lexicon.name
        self.batch_size = int(np.clip(300_000 // lexicon.dim, 1, 1_000))

    def factors(self, parse: Parse) -> list[tuple[Word, Array]]:
        words = Words([parse], self.lexicon)
        rows = zip(parse.words, words.vectors(), _is_factor(words), strict=True)
        return [(word, vector) for word, vector, counts in rows if counts]

    def compose(self, parse: Parse) -> Array | None:
        product = None
        for _, vector in self.factors(parse):
            product = unit(vector.astype(np.float64) * (1 if product is None else product))
        return product

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        """Adds logarithms, so that long texts do not underflow."""
        words = Words(parses, self.lexicon)
        vectors, tokens = words.entries.vectors.astype(np.float64), _is_factor(words)
        how = words.ids[tokens], np.ones(tokens.sum()), words.owners[tokens], len(parses)
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = weighted_sums(np.log(np.abs(vectors)), *how)
            sizes = np.nan_to_num(np.exp(logs - logs.max(axis=1, keepdims=True)))
        signs = 1 - 2 * (weighted_sums((vectors < 0).astype(np.float32), *how) % 2)
        return Composed(signs * sizes, words.guesses(words.weights(content_only=True)))


def _is_factor(words: Words) -> Array:
    return (words.weights(content_only=True) > 0) & words.entries.known[words.ids]
