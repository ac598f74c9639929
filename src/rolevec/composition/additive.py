"""Additive: the sum of the words' vectors (CC eq. 6)."""

from collections.abc import Sequence

from rolevec.composition.base import Composed, Composition
from rolevec.composition.lexicon import Lexicon, Words, weighted_sums
from rolevec.composition.parts import Part
from rolevec.composition.slots import slots_of
from rolevec.syntax.parse import Parse


class Additive(Composition):
    def __init__(self, lexicon: Lexicon, *, content_only: bool = False) -> None:
        self.lexicon, self.space_name, self.content_only = lexicon, lexicon.name, content_only

    def parts(self, parse: Parse) -> list[Part]:
        words = Words([parse], self.lexicon)
        weights = words.weights(content_only=self.content_only)
        rows = zip(parse.words, weights, words.vectors(), slots_of(parse), strict=True)
        return [
            Part(word.lemma, (word,), weight * vector, role=slot)
            for word, weight, vector, slot in rows
            if weight
        ]

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        words = Words(parses, self.lexicon)
        weights = words.weights(content_only=self.content_only)
        sums = weighted_sums(words.entries.vectors, words.ids, weights, words.owners, len(parses))
        return Composed(sums, words.guesses(weights))
