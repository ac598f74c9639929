"""`roles`: a block for the words, and a block for who does what to whom.

It extends Full Additive (CC eq. 13, 14) from slots to links. A link (h, role, d) is the part
(A·h) ⊙ (B·d) ⊙ r, so that two links have a product near ⟨h, h′⟩ · ⟨d, d′⟩ · ⟨r, r′⟩.
A·h is called the *symbol* of the word h, and B is A shifted by one dimension.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rolevec.arrays import Array, inverse, lengths
from rolevec.composition.base import Composed, Composition
from rolevec.composition.lexicon import weighted_sums
from rolevec.composition.parts import Part
from rolevec.composition.role_links import CODES, Products, codes_of, products
from rolevec.composition.role_plan import plan
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.role_words import RoleWords, WordSource
from rolevec.composition.slots import slots_of
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

# The links' share at structure=1. A lone word has no link, and needs the rest.
MOST_STRUCTURE = 0.8
BLOCK = 200  # Links that are multiplied at a time, so that they stay in the processor's cache


class Roles(Composition):
    batch_size = 500

    def __init__(self, source: WordSource, language: Language, settings: RolesSettings) -> None:
        self.source, self.settings = source, settings
        self.space_name = source.name
        self._codes_of = codes_of(language)

    def parts(self, parse: Parse) -> list[Part]:
        """The obvious form: one part for each word and for each link."""
        words = self.source.read([parse])
        vectors = words.vectors[words.rows]
        links = list(self._link_parts(parse, words.symbols[words.rows]))

        no_links = np.zeros(self.settings.link_dim, np.float32)
        no_words = np.zeros(vectors.shape[1], np.float32)
        topic, all_links = words.weights @ vectors, sum((link.vector for link in links), no_links)
        word_scale, link_scale = self._scales(topic[None], all_links[None], words)

        parts = []
        for word, slot in zip(parse.words, slots_of(parse), strict=True):
            if weight := words.weights[word.index]:
                vector = np.append(word_scale * weight * vectors[word.index], no_links)
                parts.append(Part(word.text, (word,), vector, role=slot))
        for link in links:
            if link_scale and link.vector.any():
                vector = np.append(no_words, link_scale * link.vector)
                parts.append(Part(link.label, link.words, vector, role=link.role))
        return parts

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        words = self.source.read(parses)
        topics = weighted_sums(words.vectors, words.rows, words.weights, words.texts, len(parses))
        links = self._link_sums(parses, words)
        word_scale, link_scale = self._scales(topics, links, words)
        blocks = topics * word_scale[:, None], links * link_scale[:, None]
        return Composed(np.hstack(blocks), words.guesses)

    def _link_parts(self, parse: Parse, symbols: Array) -> Iterator[Part]:
        words, found = parse.words, plan(parse, self._codes_of, self.settings)
        lemmas, phrases = parse.tokens.lemmas, symbols.copy()
        for head, modifier in found.modifiers:
            phrases[head] += self.settings.modifier_share * symbols[modifier]

        for (head, role, word), code, weight in found.links:
            denied = "not " if head in found.negated and role != "negation" else ""
            label = f"{role} of {denied}{lemmas[head]}: {lemmas[word]}"
            vector = self._bound(symbols[head] + self.source.any_head, code, phrases[word])
            yield Part(label, (words[head], words[word]), weight * vector, role=role)
        for (_, first_role, first), (_, second_role, second), weight in found.orders:
            label = f"{first_role} {lemmas[first]}, {second_role} {lemmas[second]}"
            forwards = self._bound(phrases[first], "order", phrases[second])
            backwards = self._bound(phrases[second], "order", phrases[first])
            ends = words[first], words[second]
            yield Part(label, ends, weight * (forwards - backwards), role="order")
        for (head, _, word), (other_head, _, other), weight in found.pairings:
            label = f"{lemmas[word]} goes with {lemmas[head]}, "
            label += f"{lemmas[other]} with {lemmas[other_head]}"
            heads, dependents = symbols[head] - symbols[other_head], symbols[word] - symbols[other]
            vector = self._bound(heads, "pairing", dependents)
            four = tuple(words[place] for place in (head, word, other_head, other))
            yield Part(label, four, weight * vector, role="pairing")

    def _bound(self, left: Array, code: str, right: Array) -> Array:
        return self.source.as_block(left * np.roll(right, 1) * self.source.codes[CODES.index(code)])

    def _link_sums(self, parses: Sequence[Parse], words: RoleWords) -> Array:
        """(texts, link_dim)"""
        found = products(parses, self._codes_of, self.settings)
        table, rows = self._factors(words, found)
        shifted = np.roll(table, 1, axis=1)
        lefts, rights = rows[found.lefts], rows[found.rights]
        sums = np.zeros((len(parses), table.shape[1]), table.dtype)
        for start in range(0, len(lefts), BLOCK):
            block = slice(start, start + BLOCK)
            bound = table.take(lefts[block], axis=0)
            bound *= shifted.take(rights[block], axis=0)
            bound *= self.source.codes.take(found.codes[block], axis=0)
            # A block has the terms of a few neighbouring texts. This matrix adds up those of each.
            texts = found.texts[block]
            weights = np.zeros((texts[-1] - texts[0] + 1, len(texts)), table.dtype)
            weights[texts - texts[0], np.arange(len(texts))] = found.weights[block]
            sums[texts[0] : texts[-1] + 1] += weights @ bound
        return self.source.as_block(sums)

    def _factors(self, words: RoleWords, found: Products) -> tuple[Array, Array]:
        """A table of symbols, and its row for each word alone, as a head and as a phrase."""
        symbols, rows = words.symbols, words.rows
        modified, owners = np.unique(found.modified, return_inverse=True)
        shares = np.full(len(owners), self.settings.modifier_share)
        phrases = weighted_sums(symbols, rows[found.modifying], shares, owners, len(modified))
        phrases += symbols[rows[modified]]
        phrase_rows = rows.copy()  # A word without modifiers is its own phrase.
        phrase_rows[modified] = 2 * len(symbols) + np.arange(len(modified))
        table = np.vstack([symbols, symbols + self.source.any_head, phrases])
        return table, np.concatenate([rows, rows + len(symbols), phrase_rows])

    def _scales(self, topics: Array, links: Array, words: RoleWords) -> tuple[Array, Array]:
        """Each block gets the root of its share as its length, but a few weak links stay short."""
        share = MOST_STRUCTURE * self.settings.structure
        damped = np.sqrt(lengths(links) ** 2 + self.settings.damping)
        link_scales = share**0.5 * inverse(damped) * words.strengths
        return (1 - share) ** 0.5 * inverse(lengths(topics)), link_scales
