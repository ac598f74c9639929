"""`roles`: a block for the words, and a block for who does what to whom.

It extends Full Additive (CC eq. 13, 14) from slots to links. A link (h, role, d) is the part
(A·h) ⊙ (B·d) ⊙ r, so that two links have a product near ⟨h, h′⟩ · ⟨d, d′⟩ · ⟨r, r′⟩.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, inverse, lengths, unit
from rolevec.composition.base import Composed, Composition
from rolevec.composition.lexicon import Key, Lexicon, Words, hashed, weighted_sums
from rolevec.composition.parts import Part
from rolevec.composition.role_codes import role_codes, rotation
from rolevec.composition.role_links import CODES, codes_of, plan
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.slots import slots_of
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

MOST_STRUCTURE = (
    0.8  # The links' share at structure=1. A lone word has no link, and needs the rest.
)
BLOCK = 100  # Links that are multiplied at a time, so that they stay in the processor's cache
_CLASSES = {"NOUN": "noun", "X": "noun", "SYM": "noun", "PROPN": "name", "VERB": "verb"}
_CLASSES |= {"ADJ": "adjective", "ADV": "adjective", "NUM": "number", "PRON": "pronoun"}
_CLASSES |= {"ADP": "preposition", "SCONJ": "preposition"}
_ORDER, _PAIRING = CODES.index("order"), CODES.index("pairing")


class Roles(Composition):
    batch_size = 250

    def __init__(self, lexicon: Lexicon, language: Language, settings: RolesSettings) -> None:
        self.lexicon, self.language, self.settings = lexicon, language, settings
        self.space_name = lexicon.name
        self._codes_of = codes_of(language)
        self._rotation = rotation(lexicon.dim, settings.link_dim, settings.seed)
        self._codes = role_codes(settings.correlations, settings.link_dim)
        self._any = hashed("any head", settings.link_dim) * np.float32(settings.any_head)

    def parts(self, parse: Parse) -> list[Part]:
        """The obvious form: one part for each word and for each link."""
        words, found = Words([parse], self.lexicon), plan(parse, self._codes_of, self.settings)
        vectors, weights, symbols = (array[words.ids] for array in self._entries(words))
        phrases = symbols.copy()
        for head, modifier in found.modifiers:
            phrases[head] += self.settings.modifier_share * symbols[modifier]
        w, slots = parse.words, slots_of(parse)

        def bound(head: Array, code: str, dependent: Array) -> Array:
            return head * np.roll(dependent, 1) * self._codes[CODES.index(code)]  # type: ignore[no-any-return]

        links = []
        for (h, role, d), code, weight in found.links:
            denied = "not " if h in found.negated and role != "negation" else ""
            label = f"{role} of {denied}{w[h].lemma}: {w[d].lemma}"
            vector = weight * bound(symbols[h] + self._any, code, phrases[d])
            links.append(Part(label, (w[h], w[d]), vector, role=role))
        for (_, first, a), (_, second, b), weight in found.orders:
            vector = bound(phrases[a], "order", phrases[b]) - bound(phrases[b], "order", phrases[a])
            label = f"{first} {w[a].lemma}, {second} {w[b].lemma}"
            links.append(Part(label, (w[a], w[b]), weight * vector, role="order"))
        for (h, _, a), (g, _, b), weight in found.pairings:
            vector = bound(symbols[h] - symbols[g], "pairing", symbols[a] - symbols[b])
            label = f"{w[a].lemma} goes with {w[h].lemma}, {w[b].lemma} with {w[g].lemma}"
            links.append(Part(label, (w[h], w[a], w[g], w[b]), weight * vector, role="pairing"))

        gap = np.zeros(self.settings.link_dim, np.float32)
        topic, total = weights @ vectors, sum((link.vector for link in links), gap)
        word_scale, link_scale = self._scales(topic[None], total[None])
        return [
            Part(word.text, (word,), np.append(word_scale * weight * vector, gap), role=slot)
            for word, weight, vector, slot in zip(w, weights, vectors, slots, strict=True)
            if weight
        ] + [
            Part(p.label, p.words, np.append(0 * topic, link_scale * p.vector), role=p.role)
            for p in links
            if link_scale and p.vector.any()
        ]

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        words, settings = Words(parses, self.lexicon), self.settings
        vectors, weights, symbols = self._entries(words)
        weights, found = weights[words.ids], self._products(words)
        topics = weighted_sums(vectors, words.ids, weights, words.owners, len(parses))

        # Rows: each token's symbol, then its symbol as a head, then its phrase
        count, tokens = len(words.ids), np.arange(len(words.ids))
        heads, modifiers = found.modifiers.T
        shares = np.repeat([1, settings.modifier_share], [count, len(heads)])
        members = words.ids[np.append(tokens, modifiers)]
        phrases = weighted_sums(symbols, members, shares, np.append(tokens, heads), count)
        table = np.vstack([symbols, symbols + self._any, phrases])
        rows = np.concatenate([words.ids, words.ids + len(symbols), tokens + 2 * len(symbols)])
        left, right, codes, owners = found.products.T
        left, right = rows[left], rows[right]
        bound = self._codes[codes]
        for start in range(0, len(bound), BLOCK):
            block = slice(start, start + BLOCK)
            bound[block] *= table[left[block]] * np.roll(table[right[block]], 1, axis=1)
        links = weighted_sums(bound, np.arange(len(bound)), found.weights, owners, len(parses))

        word_scale, link_scale = self._scales(topics, links)
        blocks = topics * word_scale[:, None], links * link_scale[:, None]
        return Composed(np.hstack(blocks), words.guesses(weights))

    def _products(self, words: Words) -> "_Products":
        products: list[int] = []
        weights: list[float] = []
        modifiers: list[int] = []
        for text, (parse, at) in enumerate(zip(words.parses, words.starts, strict=False)):
            found = plan(parse, self._codes_of, self.settings)
            as_head, phrase = at + len(words.ids), at + 2 * len(words.ids)
            for (h, _, d), code, weight in found.links:
                products += as_head + h, phrase + d, CODES.index(code), text
                weights.append(weight)
            for (_, _, a), (_, _, b), weight in found.orders:
                products += phrase + a, phrase + b, _ORDER, text
                products += phrase + b, phrase + a, _ORDER, text
                weights += weight, -weight
            for (h, _, a), (g, _, b), weight in found.pairings:
                for head, word in ((h, a), (g, b), (h, b), (g, a)):
                    products += at + head, at + word, _PAIRING, text
                weights += weight, weight, -weight, -weight
            for head, word in found.modifiers:
                modifiers += at + head, at + word
        return _Products(
            np.array(products, np.intp).reshape(-1, 4),
            np.array(weights),
            np.array(modifiers, np.intp).reshape(-1, 2),
        )

    def _entries(self, words: Words) -> tuple[Array, Array, Array]:
        """For each distinct word: its vector and weight as a word, and its symbol in links."""
        settings = self.settings
        vectors, weights, _ = words.entries
        lemmas = self.lexicon.look_up([(lemma, lemma, pos) for _, lemma, pos in words.keys])
        sizes = np.where(lemmas.weights > 0, lemmas.weights.clip(settings.weakest, 1), 0)
        symbols = unit(lemmas.vectors @ self._rotation) * sizes[:, None]
        classes = []
        for i, key in enumerate(words.keys):
            name, symbol = self._class_of(key)
            classes.append(settings.word_weights[name])
            if symbol is not None:
                symbols[i] = 0 if not symbol else hashed(symbol, settings.link_dim)
        return vectors, weights * np.array(classes, np.float32), symbols

    def _class_of(self, key: Key) -> tuple[str, str | None]:
        """A word's class of weight, and the name that stands for it in links, if not its vector."""
        (_, lemma, pos), language = key, self.language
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

    def _scales(self, topics: Array, links: Array) -> tuple[Array, Array]:
        """Each block gets the root of its share as its length, but a few weak links stay short."""
        share = MOST_STRUCTURE * self.settings.structure
        damped = np.sqrt(lengths(links) ** 2 + self.settings.damping)
        return (1 - share) ** 0.5 * inverse(lengths(topics)), share**0.5 * inverse(damped)


class _Products(NamedTuple):
    products: Array  # (n, 4): the two rows, the code and the text
    weights: Array
    modifiers: Array
