"""Choose the rows and columns of the spaces."""

from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, pack, unpack
from rolevec.training.phrases import ADJECTIVE, IGNORED, PREPOSITION, VERB
from rolevec.training.work import Arrays, read

PATTERN_VERBS = 3_000
PATTERN_PREPOSITIONS = 9


class Vocabulary(NamedTuple):
    words: list[str]  # The rows. Content words come first, and are the columns too.
    content: int
    frequencies: Array  # Each word's share of the corpus
    verb_ranks: Array  # For the verbs that make patterns, a number from 0; else -1
    preposition_ranks: Array  # For the prepositions in patterns, a number from 1; else 0


def count_lemmas(shards: list[Path]) -> Arrays:
    """How often each lemma is in each class of word, in resolved shards or earlier counts."""
    totals: Counter[tuple[str, int]] = Counter()
    for path in shards:
        shard = read(path)
        lemmas = unpack(shard["lemmas"])
        if "counts" in shard:
            words, classes, counts = shard["counts"].T
        else:
            codes, counts = np.unique(shard["words"] * 8 + shard["classes"], return_counts=True)
            words, classes = np.divmod(codes, 8)
        keys = zip((lemmas[word] for word in words.tolist()), classes.tolist(), strict=True)
        totals.update(dict(zip(keys, counts.tolist(), strict=True)))
    numbers: dict[str, int] = {}
    rows = [(numbers.setdefault(lemma, len(numbers)), c, n) for (lemma, c), n in totals.items()]
    return {"lemmas": pack(list(numbers)), "counts": np.array(rows, np.int64).reshape(-1, 3)}


def choose(counts: Path, content_words: int, function_words: int) -> Arrays:
    shard = read(counts)
    lemmas = unpack(shard["lemmas"])
    table = np.zeros((len(lemmas), IGNORED + 1), np.int64)
    words, classes, numbers = shard["counts"].T
    table[words, classes] = numbers
    table[[not any(map(str.isalnum, lemma)) for lemma in lemmas]] = 0
    as_content = table[:, : ADJECTIVE + 1].sum(axis=1)
    as_function = table[:, ADJECTIVE + 1 : IGNORED].sum(axis=1)
    # A function word that the tagger now and then takes for a noun is still no context.
    is_content = as_content * 10 > table.sum(axis=1)

    def most_frequent(counts: Array, limit: int) -> list[int]:
        seen: list[int] = np.flatnonzero(counts).tolist()
        frequency = counts.tolist()
        return sorted(seen, key=lambda word: (-frequency[word], lemmas[word]))[:limit]

    content = most_frequent(as_content * is_content, content_words)
    as_function[content] = 0
    rows = content + most_frequent(as_function, function_words)
    verb_ranks, preposition_ranks = np.full(len(lemmas), -1), np.zeros(len(lemmas), int)
    verbs = most_frequent(table[:, VERB], PATTERN_VERBS)
    prepositions = most_frequent(table[:, PREPOSITION], PATTERN_PREPOSITIONS)
    verb_ranks[verbs] = np.arange(len(verbs))
    preposition_ranks[prepositions] = np.arange(len(prepositions)) + 1
    return {
        "words": pack([lemmas[row] for row in rows]),
        "content": np.array(len(content)),
        "frequencies": table[rows].sum(axis=1) / max(table.sum(), 1),
        "verb_ranks": verb_ranks[rows],
        "preposition_ranks": preposition_ranks[rows],
    }


@lru_cache(maxsize=1)
def read_vocabulary(path: Path) -> Vocabulary:
    shard = read(path)
    return Vocabulary(unpack(shard.pop("words")), int(shard.pop("content")), **shard)
