"""Multiplicative: the component-wise product of the content words' vectors (CC eq. 7)."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import zip_longest

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.composition.base import Composed, Composition
from rolevec.composition.kernel import ConvolutionKernel, Decompositions
from rolevec.composition.lexicon import Lexicon, Words, weighted_sums
from rolevec.composition.parts import Part, whole_text
from rolevec.composition.slots import SLOTS, slots_of
from rolevec.composition.terms import Factor, JointTerm, cosine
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
        ids, owners = words.ids[tokens], words.owners[tokens]

        def by_text(rows: Array) -> Array:
            return weighted_sums(rows, ids, np.ones(len(ids)), owners, len(parses))

        with np.errstate(divide="ignore", invalid="ignore"):
            logs = by_text(np.log(np.abs(vectors)))
            sizes = np.nan_to_num(np.exp(logs - logs.max(axis=1, keepdims=True)))
        negatives = by_text((vectors < 0).astype(np.float32))
        signs = 1 - 2 * (negatives % 2)
        return Composed(signs * sizes, words.guesses(words.weights(content_only=True)))

    def joint_term(self, a: Parse, b: Parse, score: float) -> JointTerm:
        """Any pairing of the words gives the same product. That by slot is the one to read."""
        left, right = self._by_slot(a), self._by_slot(b)
        factors = []
        for slot in SLOTS:
            pairs = zip_longest(left[slot], right[slot], fillvalue=("1", np.ones(())))
            for (first, x), (second, y) in pairs:
                build = partial(np.multiply, x, y, dtype=np.float64)
                factors.append(Factor("lexical", f"{first} ⊙ {second}", cosine(x, y), build))
        return JointTerm(score, self._whole(a), self._whole(b), tuple(factors))

    def as_formula(self, parse: Parse) -> str:
        return " ⊙ ".join(word.lemma for word, _ in self.factors(parse)) or "0"

    def as_kernel(self) -> ConvolutionKernel:
        """Eq. 10: one decomposition, into all of the words."""

        def decompose(parse: Parse) -> Decompositions:
            vectors = tuple(vector.astype(np.float64) for _, vector in self.factors(parse))
            return [vectors] if vectors else []

        def combine(*products: Array) -> float:
            return float(reduce(np.multiply, products).sum())

        return ConvolutionKernel(decompose, np.multiply, combine, identity=1.0)

    def _by_slot(self, parse: Parse) -> dict[str, list[tuple[str, Array]]]:
        found: dict[str, list[tuple[str, Array]]] = {slot: [] for slot in SLOTS}
        slots = slots_of(parse)
        for word, vector in self.factors(parse):
            found[slots[word.index]].append((word.lemma, vector))
        return found

    def _whole(self, parse: Parse) -> Part:
        words = [word for word, _ in self.factors(parse)]
        return whole_text(self.as_formula(parse), words, self.compose(parse))


def _is_factor(words: Words) -> Array:
    return (words.weights(content_only=True) > 0) & words.entries.known[words.ids]
