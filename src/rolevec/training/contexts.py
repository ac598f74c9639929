"""Count the contexts of words: a window for PLF 3.2, and two more kinds for the dual space."""

from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array

from rolevec.arrays import Array, unpack
from rolevec.training import phrases
from rolevec.training.vocabulary import (
    PATTERN_PREPOSITIONS,
    PATTERN_VERBS,
    Vocabulary,
    read_vocabulary,
)
from rolevec.training.work import Arrays, read

PATTERN_REACH = 6  # A verb further away than this many tokens says little of a word's function.
SPACES = ("window", "domain", "function")


class Text:
    """A resolved shard, with each token as its row of the vocabulary, or -1."""

    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        shard = read(path)
        index = {word: row for row, word in enumerate(vocabulary.words)}
        rows = np.array([index.get(lemma, -1) for lemma in unpack(shard["lemmas"])], np.int32)
        self.vocabulary, self.classes, self.phrases = vocabulary, shard["classes"], shard["phrases"]
        self.rows = np.where(self.classes == phrases.IGNORED, -1, rows[shard["words"]])
        self.sentences = np.searchsorted(shard["starts"], np.arange(len(self.rows)), "right")
        is_column = (self.rows >= 0) & (self.rows < vocabulary.content)
        self.is_context = is_column & (self.classes <= phrases.ADJECTIVE)

    def around(self, tokens: Array, among: Array, reach: int) -> Array:
        """The places of the `reach` nearest tokens `among` a mask, on the left and on the right.

        The shape is (tokens, 2 * reach), with -1 where the sentence has ended.
        """
        places = np.flatnonzero(among)
        before = np.cumsum(among)[tokens] - among[tokens]
        steps = np.arange(reach)
        ranks = np.hstack([before[:, None] - 1 - steps, (before + among[tokens])[:, None] + steps])
        found = np.append(places, -1)[np.clip(ranks, -1, len(places))]
        return np.where(self.sentences[found] == self.sentences[tokens, None], found, -1)

    def rows_at(self, places: Array) -> Array:
        return np.where(places < 0, -1, self.rows[places])

    def patterns(self, tokens: Array) -> Array:
        """The nearest verb on each side, with the last preposition between it and the word."""
        verb_ranks = np.append(self.vocabulary.verb_ranks, -1)[self.rows]
        verbs = self.around(tokens, (self.classes == phrases.VERB) & (verb_ranks >= 0), 1)
        left, right = self.around(tokens, self.classes == phrases.PREPOSITION, 1).T
        between = np.column_stack(
            [np.where(left > verbs[:, 0], left, -1), np.where(right < verbs[:, 1], right, -1)]
        )
        prepositions = np.append(self.vocabulary.preposition_ranks, 0)[self.rows_at(between)]
        columns = (verb_ranks[verbs] * 2 + [0, 1]) * (PATTERN_PREPOSITIONS + 1) + prepositions
        near = (verbs >= 0) & (np.abs(verbs - tokens[:, None]) <= PATTERN_REACH)
        return np.where(near, columns, -1)


def count_contexts(shards: list[Path], vocabulary_path: Path, window: int) -> Arrays:
    vocabulary = read_vocabulary(vocabulary_path)
    widths = vocabulary.content, vocabulary.content, PATTERN_VERBS * 2 * (PATTERN_PREPOSITIONS + 1)
    totals = [csr_array((len(vocabulary.words), width), dtype=np.int64) for width in widths]
    for path in shards:
        text = Text(path, vocabulary)
        tokens = np.flatnonzero(text.rows >= 0)
        columns = (
            text.rows_at(text.around(tokens, text.is_context, window)),
            text.rows_at(text.around(tokens, text.is_context & (text.classes == phrases.NOUN), 1)),
            text.patterns(tokens),
        )
        for i, found in enumerate(columns):
            totals[i] += tally(text.rows[tokens], found, totals[i].shape)
    return {
        k: v for name, t in zip(SPACES, totals, strict=True) for k, v in as_arrays(name, t).items()
    }


def add_counts(shards: list[Path]) -> Arrays:
    return {k: v for name in SPACES for k, v in as_arrays(name, summed(shards, name)).items()}


def tally(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """Count each row with each of its columns, (n, k), in which -1 is none."""
    which, _ = where = np.nonzero(columns >= 0)
    cells = rows[which].astype(np.int32), columns[where].astype(np.int32)
    return coo_array((np.ones(len(which), np.int32), cells), shape).tocsr()


def as_arrays(name: str, matrix: csr_array) -> Arrays:
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    small = {
        k: v if v.dtype.kind == "f" else v.astype(np.min_scalar_type(v.max(initial=0)))
        for k, v in parts.items()
    }
    return {f"{name}.{k}": v for k, v in {**small, "shape": np.array(matrix.shape)}.items()}


def summed(shards: list[Path], name: str) -> csr_array:
    """The sum of the matrices called `name`, which are read one at a time."""
    total = None
    for path in shards:
        keys = (f"{name}.{part}" for part in ("data", "indices", "indptr", "shape"))
        data, indices, indptr, shape = read(path, *keys).values()
        matrix = csr_array((data.astype(np.int64), indices, indptr), tuple(shape))
        total = matrix if total is None else total + matrix
    return total
