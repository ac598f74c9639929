"""`roles`: a block for the words, and a block for who does what to whom.

It extends Full Additive (CC eq. 13, 14) from slots to links. A link (h, role, d) is the part
(A·h) ⊙ (B·d) ⊙ r, so that two links have a product near ⟨h, h′⟩ · ⟨d, d′⟩ · ⟨r, r′⟩.
A·h is called the *symbol* of the word h, and B is A shifted by one dimension.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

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
SECTION = 20 * BLOCK  # Links whose factors are in memory at a time
MOST_WORDS = 30_000  # Words whose vectors are. A longer text goes alone, and is summed in parts.


class Roles(Composition):
    batch_size = 500

    def __init__(self, source: WordSource, language: Language, settings: RolesSettings) -> None:
        self.source, self.settings = source, settings
        self.space_name = source.name
        self._codes_of = codes_of(language)

    def parts(self, parse: Parse) -> list[Part]:
        """The obvious form: one part for each word and for each link."""
        words = self.source.read([parse])
        vectors = words.vectors(words.rows)
        links = list(self._link_parts(parse, words.symbols(words.rows)))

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
        if len(parses) > 1 and sum(len(parse.tokens.texts) for parse in parses) > MOST_WORDS:
            half = len(parses) // 2
            first, second = self.compose_all(parses[:half]), self.compose_all(parses[half:])
            vectors = np.vstack([first.vectors, second.vectors])
            return Composed(vectors, first.guesses + second.guesses)
        words = self.source.read(parses)
        topics, links = _topics(words), self._link_sums(words)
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

    def _link_sums(self, words: RoleWords) -> Array:
        """(texts, link_dim)"""
        found = products(words.words, self._codes_of, self.settings)
        factors = _Factors(words, found, self.source.any_head, self.settings.modifier_share)
        sums = np.zeros((len(words.guesses), len(self.source.any_head)), factors.phrases.dtype)
        for section in _runs(len(found.texts), SECTION):
            table, lefts, rights = factors.table(found.lefts[section], found.rights[section])
            shifted = np.roll(table, 1, axis=1)
            codes, texts, weights = (
                found.codes[section],
                found.texts[section],
                found.weights[section],
            )
            for block in _runs(len(texts), BLOCK):
                bound = table.take(lefts[block], axis=0)
                bound *= shifted.take(rights[block], axis=0)
                bound *= self.source.codes.take(codes[block], axis=0)
                _add_by_text(sums, bound, texts[block], weights[block])
        return self.source.as_block(sums)

    def _scales(self, topics: Array, links: Array, words: RoleWords) -> tuple[Array, Array]:
        """Each block gets the root of its share as its length, but a few weak links stay short."""
        share = MOST_STRUCTURE * self.settings.structure
        damped = np.sqrt(lengths(links) ** 2 + self.settings.damping)
        link_scales = share**0.5 * inverse(damped) * words.strengths
        return (1 - share) ** 0.5 * inverse(lengths(topics)), link_scales


class _Factors:
    """The symbol of each word of a batch alone, as a head and as a phrase."""

    def __init__(self, words: RoleWords, found: Products, any_head: Array, share: float) -> None:
        self._symbols, self._any_head, rows = words.symbols, any_head, words.rows
        modified, owners = np.unique(found.modified, return_inverse=True)
        modifiers, ids = np.unique(rows[found.modifying], return_inverse=True)
        shares = np.full(len(owners), share)
        self.phrases = weighted_sums(words.symbols(modifiers), ids, shares, owners, len(modified))
        self.phrases += words.symbols(rows[modified])

        # Equal factors share a number: first the words alone, then the heads, then the phrases.
        self._count = count = len(rows)
        as_phrases = rows.copy()  # A word without modifiers is its own phrase.
        as_phrases[modified] = 2 * count + np.arange(len(modified))
        self._numbers = np.concatenate([rows, count + rows, as_phrases])

    def table(self, lefts: Array, rights: Array) -> tuple[Array, Array, Array]:
        """The distinct factors of some products, and the row of each left and right one."""
        numbers, rows = np.unique(self._numbers[np.append(lefts, rights)], return_inverse=True)
        kinds, places = np.divmod(numbers, self._count)
        alone, heads, phrases = (places[kinds == kind] for kind in range(3))
        parts = self._symbols(alone), self._symbols(heads) + self._any_head, self.phrases[phrases]
        return np.vstack(parts), rows[: len(lefts)], rows[len(lefts) :]


def _topics(words: RoleWords) -> Array:
    """(texts, dim): the weighted sum of each text's word vectors."""
    sums = []
    for section in _runs(
        len(words.rows) or 1, MOST_WORDS
    ):  # Even no words have sums of some width.
        rows, ids = np.unique(words.rows[section], return_inverse=True)
        weights, texts = words.weights[section], words.words.owners[section]
        sums.append(weighted_sums(words.vectors(rows), ids, weights, texts, len(words.guesses)))
    return reduce(np.add, sums)


def _add_by_text(sums: Array, terms: Array, texts: Array, weights: Array) -> None:
    """The terms are those of a few neighbouring texts, so a small matrix adds up those of each."""
    matrix = np.zeros((texts[-1] - texts[0] + 1, len(texts)), terms.dtype)
    matrix[texts - texts[0], np.arange(len(texts))] = weights
    sums[texts[0] : texts[-1] + 1] += matrix @ terms


def _runs(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
