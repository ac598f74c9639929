"""Word vectors as sums of word pieces, distilled from a sentence transformer."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from rolevec.arrays import lengths, unit
from rolevec.composition.lexicon import Entries, Key, all_hashed, weighted_sums
from rolevec.formats.components import Component

LONGEST_WORD = 60  # A longer one is an identifier, whose pieces mean nothing.
_RUNS = re.compile(r"[a-z0-9]+|[^a-z0-9\s]")
_QUOTES = str.maketrans("’‘“”–—", "''\"\"--")


def cut(word: str, index: Mapping[str, int]) -> list[int]:
    """WordPiece: the longest known piece, again and again. Empty, if some letter has none.

    >>> cut("Wugs", {"wug": 0, "w": 1, "##s": 2})
    [0, 2]
    """
    plain = word.lower()
    if plain in index:
        return [index[plain]]
    if not plain.isascii():
        plain = unicodedata.normalize("NFKD", plain.translate(_QUOTES))
        plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    pieces = []
    for run in _RUNS.findall(plain) if len(plain) <= LONGEST_WORD else []:
        prefix = ""
        while run:
            piece = prefix + run
            while piece not in index:
                piece = piece[:-1]
                if piece == prefix:
                    return []
            pieces.append(index[piece])
            prefix, run = "##", run[len(piece) - len(prefix) :]
    return pieces


class PieceLexicon:
    """A word's weight is the length of its pieces' sum. A word that needs many is a guess."""

    guess = True

    def __init__(self, component: Component) -> None:
        self._pieces: list[str] = component.value("pieces")
        self._index = {piece: row for row, piece in enumerate(self._pieces)}
        self._table = component.floats("vectors")
        self.dim = self._table.shape[1]
        self.name = f"word pieces, {self.dim}d"

    def _read(self, text: str, lemma: str, pos: str) -> tuple[list[int], bool, bool]:
        """A word's pieces, whether it is known, and whether its exact spelling matters."""
        pieces = cut(text, self._index)
        if pos == "PUNCT" and text.isascii():
            return [], True, False
        known = len(pieces) == 1 or lemma in self._index
        if pieces and not known:
            derived = len(pieces) == 2 and len(self._pieces[pieces[0]]) > 4
            known = derived or not any(map(str.isalpha, text))
        exact = len(pieces) != 1 and not (text.isalpha() and pos != "PROPN" and pieces)
        return pieces, known, exact and (pos != "PUNCT" or unicodedata.category(text[0]) == "So")

    def look_up(self, keys: Sequence[Key]) -> Entries:
        read = [self._read(*key) for key in keys]
        sizes = [len(pieces) for pieces, _, _ in read]
        ids = np.fromiter(chain.from_iterable(pieces for pieces, _, _ in read), np.intp)
        owners = np.repeat(np.arange(len(keys)), sizes)
        sums = weighted_sums(self._table, ids, np.ones(len(ids)), owners, len(keys))
        vectors, weights = unit(sums), lengths(sums)
        # Names and numbers share pieces by chance, so half of each comes from its spelling.
        if exact := [i for i, (_, _, is_exact) in enumerate(read) if is_exact]:
            spellings = all_hashed([keys[i][0].lower() for i in exact], self.dim)
            vectors[exact] = unit(vectors[exact] + spellings)
            weights[exact] = np.where(weights[exact] > 0, weights[exact], 1)
        return Entries(vectors, weights, np.array([known for _, known, _ in read], bool))
