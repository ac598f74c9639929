"""Rewrite parsed sentences: into foils, which keep the words, and paraphrases, which need not."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import numpy as np

import rolevec
from rolevec.differences.opposites import bundled
from rolevec.syntax.parse import Parse
from rolevec.syntax.tree import PAST_PARTICIPLE

NEAR = {"VERB": 0.45, "ADJ": 0.55, "NOUN": 0.62}  # The least cosine of a word and its stand-in
_CLASSES = "all some most few", "two three five ten", "must may should will"
_NOT_ARGUMENTS = frozenset({"conjunct", "modifier", "name", "other", "clause"})


def foil(parse: Parse, rng: random.Random) -> str | None:
    """Nearly the same words in another meaning, or None if the sentence offers no way."""
    ways = {_swapped: 8.0, _adjectives_swapped: 1.5, _reclassed: 1.5, _denied: 0.5}
    found = {text: weight for way, weight in ways.items() if (text := way(parse, rng))}
    if not found or rng.random() > sum(found.values()) / 2:
        return None
    return rng.choices(list(found), list(found.values()))[0]


class Paraphraser:
    """It takes its participles and its near words from the sentences that it will rewrite."""

    def __init__(self, parses: list[Parse], rng: random.Random) -> None:
        self.rng, self.participles = rng, {}
        spellings = defaultdict(dict)
        for parse in parses:
            for word, form in zip(parse.words, parse.source.forms, strict=True):
                if form == PAST_PARTICIPLE:
                    self.participles[word.lemma] = word.text.lower()
                if word.pos in NEAR and word.text.isalpha() and word.text.islower():
                    inflection = _inflection(word.text, word.lemma, form)
                    spellings[word.pos, inflection][word.lemma] = word.text
        self.near = {}
        for (pos, inflection), spelt in spellings.items():
            for lemma, others in _neighbours(list(spelt), pos).items():
                self.near[pos, inflection, lemma] = [spelt[other] for other in others]

    def __call__(self, parse: Parse) -> str:
        words = [word.text for word in parse.words]
        for word, form in zip(parse.words, parse.source.forms, strict=True):
            near = self.near.get((word.pos, _inflection(word.text, word.lemma, form), word.lemma))
            if near and self.rng.random() < (0.6 if word.pos == "VERB" else 0.2):
                words[word.index] = self.rng.choice(near)
        orders = [way(parse) for way in (self._passive, self._passive, _fronted, _cleft)]
        order = self.rng.choice([order for order in orders if order] or [range(len(words))])
        return _written(words[item] if isinstance(item, int) else item for item in order)

    def _passive(self, parse: Parse) -> list[int | str] | None:
        subject, verb, object_ = _clause(parse)
        participle = self.participles.get(parse.tokens.lemmas[verb])
        if not (subject and object_ and participle and object_[0] == verb + 1):
            return None
        between = range(subject[-1] + 1, verb)
        if any(parse.tokens.lemmas[word] not in parse.language.modal_class for word in between):
            return None
        copula = [*between, "be"] if between else [self.rng.choice(["is", "was"])]
        rest = range(object_[-1] + 1, len(parse.words))
        return [*range(subject[0]), *object_, *copula, participle, "by", *subject, *rest]


def _inflection(text: str, lemma: str, form: str) -> str:
    return form or ("" if text == lemma else "s" if text.endswith("s") else "other")


def _neighbours(lemmas: list[str], pos: str) -> dict[str, list[str]]:
    vectors, opposites = rolevec.load(fast=True).word_vectors(lemmas, pos).vectors, bundled("en")
    found = {}
    for lemma, cosines in zip(lemmas, vectors @ vectors.T, strict=True):
        nearest = [lemmas[i] for i in np.argsort(-cosines)[1:4] if cosines[i] > NEAR[pos]]
        found[lemma] = [other for other in nearest if other not in opposites.get(lemma, ())]
    return found


def _phrase(parse: Parse, top: int, *, bare: bool = False) -> list[int]:
    """The words below `top`, if they stand together. `bare` leaves out its preposition."""
    heads, labels, found = parse.source.heads, parse.source.labels, [top]
    for head in found:
        below = [word for word, its in enumerate(heads) if its == head != word]
        outer = bare and head == top
        found += [word for word in below if not (outer and labels[word] in ("case", "punct"))]
    return sorted(found) if max(found) - min(found) < len(found) else []


def _clause(parse: Parse) -> tuple[list[int], int, list[int]]:
    """The subject, verb and object of the main clause. A pronoun, which inflects, is none."""
    heads, labels = parse.source.heads, parse.source.labels
    verb = labels.index("root")
    nouns = [i for i, head in enumerate(heads) if head == verb and parse.tokens.pos[i] != "PRON"]
    phrases = {labels[noun]: _phrase(parse, noun) for noun in nouns}
    subject = phrases.get("nsubj", [])
    return subject if subject and subject[-1] < verb else [], verb, phrases.get("obj", [])


def _fronted(parse: Parse) -> list[int | str] | None:
    labels, (subject, verb, _) = parse.source.labels, _clause(parse)
    for word in reversed(range(verb + 1, len(labels))):
        movable = parse.source.heads[word] == verb and labels[word] in ("obl", "advcl")
        if subject and movable and (moved := _phrase(parse, word)):
            return [*moved, ",", *(i for i in range(len(labels)) if i not in moved)]
    return None


def _cleft(parse: Parse) -> list[int | str] | None:
    subject, _, object_ = _clause(parse)
    if not (subject and object_ and subject[0] == 0):
        return None
    focus = subject if len(parse.words) % 2 else object_
    return ["it", "is", *focus, "that", *(i for i in range(len(parse.words)) if i not in focus)]


def _swapped(parse: Parse, rng: random.Random) -> str | None:
    _, _, lemmas, pos = parse.tokens
    arguments = [
        arc
        for arc in parse.arcs
        if pos[arc[2]] in ("NOUN", "PROPN") and arc[1] not in _NOT_ARGUMENTS
    ]
    pairs = [
        ((first, second), 4 if {role, other_role} == {"agent", "patient"} else 1)
        for (head, role, first), (other_head, other_role, second) in combinations(arguments, 2)
        if head == other_head and role != other_role and lemmas[first] != lemmas[second]
    ]
    if not pairs:
        return None
    [nouns] = rng.choices(*zip(*pairs, strict=True))
    first, second = (_phrase(parse, noun, bare=True) for noun in sorted(nouns))
    if not (first and second and first[-1] < second[0]) or rng.random() < 0.2:
        first, second = ([noun] for noun in sorted(nouns))
    return _exchanged(parse, first, second)


def _adjectives_swapped(parse: Parse, rng: random.Random) -> str | None:
    labels, heads, lemmas = parse.source.labels, parse.source.heads, parse.tokens.lemmas
    adjectives = [word for word, label in enumerate(labels) if label == "amod"]
    pairs = [
        (a, b)
        for a, b in combinations(adjectives, 2)
        if heads[a] != heads[b] and lemmas[a] != lemmas[b]
    ]
    return _exchanged(parse, *([word] for word in rng.choice(pairs))) if pairs else None


def _reclassed(parse: Parse, rng: random.Random) -> str | None:
    words = list(parse.tokens.texts)
    for place, word in enumerate(words):
        for members in map(str.split, _CLASSES):
            if word.lower() in members:
                words[place] = rng.choice([other for other in members if other != word.lower()])
                return _written(words)
    return None


def _denied(parse: Parse, _: random.Random) -> str | None:
    words, verb = list(parse.tokens.texts), parse.source.labels.index("root")
    if parse.negated or not verb or parse.tokens.pos[verb] not in ("VERB", "ADJ"):
        return None
    words.insert(verb, "not" if parse.tokens.pos[verb - 1] == "AUX" else "never")
    return _written(words)


def _exchanged(parse: Parse, first: list[int], second: list[int]) -> str:
    before, between = range(first[0]), range(first[-1] + 1, second[0])
    order = *before, *second, *between, *first, *range(second[-1] + 1, len(parse.words))
    return _written(parse.tokens.texts[word] for word in order)


def _written(words: Iterable[str]) -> str:
    """In lower case, since a word that has moved would have the wrong capital."""
    return re.sub(r" (?=[,.?!]|n't|'\w)", "", " ".join(words)).lower()
