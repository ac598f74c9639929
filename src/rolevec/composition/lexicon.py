"""From the words of a batch of texts to their vectors."""

import hashlib
import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.base import Guesses
from rolevec.composition.settings import WordSettings
from rolevec.formats.components import Component
from rolevec.spaces.matrices import dense
from rolevec.spaces.space import Space
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "X"})
_MEANINGFUL = CONTENT | {"ADV", "NUM", "SYM"}
_TAGS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "j", "ADV": "r"}
Key = tuple[str, str, str]  # text, lemma, part of speech


class Entries(NamedTuple):
    vectors: Array  # (words, dim)
    weights: Array  # How much each word counts. 0 for one that is left out.
    known: Array


class Lexicon(Protocol):
    name: str
    guess: bool

    @property
    def dim(self) -> int: ...

    def look_up(self, keys: Sequence[Key]) -> Entries: ...


class SpaceLexicon:
    """The rows of a space. An unknown content word is guessed; any other is left out."""

    def __init__(self, component: Component, settings: WordSettings, language: Language) -> None:
        self.name: str = component.value("name")
        self.guess, self._settings, self._component = settings.guess, settings, component
        self._language = language

    @cached_property
    def space(self) -> Space:
        component = self._component
        if "vectors" in component.names:
            return Space(component.value("words"), component.floats("vectors"))
        from scipy.sparse import csr_array

        *parts, shape = (
            component.raw(f"vectors.{k}") for k in ("data", "indices", "indptr", "shape")
        )
        matrix = csr_array(tuple(parts), tuple(shape))
        matrix.check_format()  # SciPy's routines trust the indices.
        return Space(component.value("words"), matrix)

    @property
    def dim(self) -> int:
        return self.space.dim

    @cached_property
    def _weights(self) -> Array:
        sif, frequencies = self._settings.sif, self._component.raw("frequencies")
        return sif / (sif + frequencies) if sif else np.ones_like(frequencies)

    def look_up(self, keys: Sequence[Key]) -> Entries:
        index, form_first = self.space.index, self._settings.lookup == "form"
        rows = np.array(
            [find_word(index, lemma, text, pos, form_first) for text, lemma, pos in keys], np.intp
        )
        vectors, weights = dense(self.space.vectors[rows]), self._weights[rows]
        for i in np.flatnonzero(rows < 0).tolist():
            _, lemma, pos = keys[i]
            vectors[i], weights[i] = hashed(lemma, self.dim), pos in _MEANINGFUL
        language, settings = self._language, self._settings
        for i, (_, lemma, pos) in enumerate(keys):
            if pos == "PUNCT":
                weights[i] = 0
            elif lemma in language.negations:
                weights[i] = max(weights[i], settings.negation_floor)
            elif lemma in language.quantifier_class and pos in ("PRON", "NOUN"):
                weights[i] *= settings.indefinite_weight
        return Entries(vectors, weights, rows >= 0)


def find_word(
    index: Mapping[str, int], lemma: str, text: str = "", pos: str = "", form_first: bool = False
) -> int:
    """The row of the first spelling that a space has, or -1.

    >>> find_word({"dog-v": 0, "dog-n": 1}, "dog", "Dogs", "NOUN")
    1
    >>> find_word({"is": 0}, "be", "is", "AUX")
    -1
    """
    if not form_first and lemma in index:
        return index[lemma]
    if not form_first and pos and pos not in _MEANINGFUL:
        return -1  # Among lemmas, "is" is a tagger's slip, and would count as a rare word.
    composed = unicodedata.normalize("NFC", text)
    spellings = [composed, composed.lower(), lemma, lemma.title()]
    for tag in [pos] if pos else _TAGS:
        spellings += f"{lemma}-{_TAGS.get(tag)}", f"{lemma}_{tag}"
    for spelling in spellings:
        if spelling in index:
            return index[spelling]
        if not spelling.isascii() and (split := unicodedata.normalize("NFD", spelling)) in index:
            return index[split]
    return -1


def hashed(spelling: str, dim: int) -> Array:
    """A unit vector of signs that depends on the spelling alone, on any machine."""
    signs: Array = all_hashed([spelling], dim)[0]
    return signs


def all_hashed(spellings: Sequence[str], dim: int) -> Array:
    """(spellings, dim): what `hashed` gives for each."""
    encoded = (spelling.encode(errors="surrogatepass") for spelling in spellings)
    digests = b"".join(hashlib.shake_128(spelling).digest(dim) for spelling in encoded)
    signs: Array = np.copysign(np.float32(dim**-0.5), np.frombuffer(digests, np.int8))
    return signs.reshape(len(spellings), dim)


class Words:
    """The tokens of a batch of parses in one row, with one entry for each distinct word."""

    def __init__(self, parses: Sequence[Parse], lexicon: Lexicon) -> None:
        self.parses, self.lexicon = parses, lexicon
        tokens = [parse.tokens for parse in parses]
        self.starts = list(itertools.accumulate((len(t.texts) for t in tokens), initial=0))
        columns = [t.texts for t in tokens], [t.lemmas for t in tokens], [t.pos for t in tokens]
        keys = zip(*map(itertools.chain.from_iterable, columns), strict=True)
        numbers: dict[Key, int] = defaultdict(itertools.count().__next__)
        self.ids = np.fromiter(map(numbers.__getitem__, keys), np.intp, self.starts[-1])
        self.keys = list(numbers)

    @cached_property
    def entries(self) -> Entries:
        """For each distinct word."""
        return self.lexicon.look_up(self.keys)

    @cached_property
    def owners(self) -> Array:
        """For each token, the number of its text."""
        return np.repeat(np.arange(len(self.parses)), np.diff(self.starts))

    def weights(self, *, content_only: bool = False) -> Array:
        """For each token."""
        weights = self.entries.weights
        if content_only:
            weights = weights * np.array([pos in CONTENT for _, _, pos in self.keys], bool)
        return weights[self.ids]

    def vectors(self) -> Array:
        """For each token."""
        return self.entries.vectors[self.ids]

    def guesses(self, weights: Array, known: Array | None = None) -> list[Guesses]:
        """For each text, given how much each token counts. `known` stands in for the entries'."""
        counted = weights != 0
        is_unknown = counted & ~(self.entries.known if known is None else known)[self.ids]
        unknown: dict[int, list[str]] = {}
        owners, ids = self.owners[is_unknown].tolist(), self.ids[is_unknown].tolist()
        for text, word in zip(owners, ids, strict=True):
            unknown.setdefault(text, []).append(self.keys[word][0])
        counts = np.bincount(self.owners[counted], minlength=len(self.parses)).tolist()
        return [
            Guesses(count)
            if count and text not in unknown
            else self._doubt(text, count, tuple(unknown.get(text, ())))
            for text, count in enumerate(counts)
        ]

    def _doubt(self, text: int, count: int, unknown: tuple[str, ...]) -> Guesses:
        reason = None
        if self.starts[text] == self.starts[text + 1]:
            reason = "it is empty"
        elif count == len(unknown):
            reason = "it has no known word" if count else "it has no word that counts"
        elif not self.lexicon.guess:
            reason = f"the vectors lack {', '.join(dict.fromkeys(unknown))}"
        return Guesses(count, unknown, reason=reason)


def weighted_sums(rows: Array, ids: Array, weights: Array, groups: Array, count: int) -> Array:
    """Row g of the result is Σ weights[i] · rows[ids[i]], over the i with groups[i] = g."""
    if len(ids) < 200:  # One comparison is done before SciPy would have been imported.
        sums = np.zeros((count, rows.shape[1]), rows.dtype)
        np.add.at(sums, groups, weights.astype(rows.dtype)[:, None] * rows[ids])
        return sums
    from scipy.sparse import csr_array

    order = np.argsort(groups, kind="stable")
    starts = np.searchsorted(groups[order], np.arange(count + 1))
    parts = weights[order].astype(rows.dtype), ids[order], starts
    result: Array = csr_array(parts, (count, len(rows))) @ rows
    return result
