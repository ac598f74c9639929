"""The network of the default model: one pass gives a sentence's tree and its words' vectors."""

import json
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from rolevec.arrays import Array
from rolevec.runtime import Session, unpadded_batches
from rolevec.syntax.decoding import best_heads
from rolevec.syntax.morphology import Lemmatiser, part_of_speech
from rolevec.syntax.parse import Parse
from rolevec.syntax.tokeniser import Tokeniser, straight
from rolevec.syntax.tree import InContext, Tokens, Tree, form_of, joined, normal_form
from rolevec.syntax.wordpieces import END, INNER, START, WINDOW, Speller, Spelling

if TYPE_CHECKING:
    from spacy.language import Language

GRAPH = "network.onnx"
BATCH_PIECES = 400  # The activations of a batch stay in the processor's cache.
CACHED_WORDS = 50_000
SHORT_TEXT = 50  # words
_BREAKS = frozenset(",;:—")


class _Reading(NamedTuple):
    """What the network makes of a run of words. The root is its own head."""

    tags: list[str]
    heads: list[int]
    labels: list[str]


class Transformer:
    """Reads the folder that `recipes.network` writes. Each file is opened on first use.

    A sentence's result never depends on its batch. The graph's scales of quantisation are fixed,
    and only sentences with equally many pieces run together, so there is no padding.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._session = folder, Session(folder / GRAPH)
        about = json.loads((folder / "network.json").read_bytes())
        self.name: str = about["name"]  # It tells this network's vectors from any other's.
        self.dim: int = about["dim"]
        self._tags = np.array(about["tags"], object)
        self._labels = np.array(about["labels"], object)
        self._lock = threading.Lock()
        self.spell = lru_cache(CACHED_WORDS)(Speller(folder / "tokenizer.json"))
        self._analyse_word = lru_cache(CACHED_WORDS)(self._morphology)

    @cached_property
    def nlp(self) -> "Language":
        import spacy

        return spacy.blank("en")

    def trees(self, texts: Sequence[str]) -> list[Tree]:
        with self._lock:
            table = self._tokeniser
            cut = table.cut(texts)
            rows = list(chain.from_iterable(cut))
            words = [[table.tokens[token // 2][0] for token in sentence] for sentence in rows]
            spaces = [[token % 2 == 1 for token in sentence] for sentence in rows]
        sizes = [[len(sentence) for sentence in text] for text in cut]
        vectors = [np.empty((sum(text), self.dim), np.float32) for text in sizes]
        targets = chain.from_iterable(map(_split, vectors, sizes))
        trees = map(self._tree, words, spaces, self._read(words, targets))
        whole = [joined([next(trees) for _ in sentences]) for sentences in cut]
        # The vectors that a short text needs come from a second pass, which many jobs never make.
        return [
            tree._replace(vectors=InContext(found, self.name))
            if len(found) and not _is_read_whole(tree.starts, len(found))
            else tree
            for tree, found in zip(whole, vectors, strict=True)
        ]

    def vectors(self, parses: Sequence[Parse]) -> Array:
        """(words, dim), for all the words of the parses. Any that lacks them is read now.

        The result may be a Parse's own array, and must not be changed.
        """
        blocks: list[Array] = []
        unread: list[list[str]] = []
        targets: list[Array] = []
        for parse in parses:
            if parse.vectors and parse.vectors.network == self.name:
                blocks.append(parse.vectors.rows)
            elif words := parse.tokens.texts:
                blocks.append(np.empty((len(words), self.dim), np.float32))
                starts = [0] if _is_read_whole(parse.starts, len(words)) else parse.starts
                for start, stop in pairwise([*starts, len(words)]):
                    unread.append(words[start:stop])
                    targets.append(blocks[-1][start:stop])
        self._read(unread, targets)
        if len(blocks) == 1:
            return blocks[0]
        return np.concatenate([np.empty((0, self.dim), np.float32), *blocks])

    @cached_property
    def _tokeniser(self) -> Tokeniser:
        return Tokeniser(self.nlp)

    @cached_property
    def _lemmatise(self) -> Lemmatiser:
        return Lemmatiser(self._folder / "lemmas.json")

    @cached_property
    def _decoder(self) -> dict[str, Array]:
        return load_file(self._folder / "decoder.safetensors")

    def _tree(self, words: list[str], spaces: list[bool], reading: _Reading) -> Tree:
        analyses = map(self._analyse_word, words, reading.tags, reading.labels)
        lemmas, pos, forms = map(list, zip(*analyses, strict=True))
        return Tree(Tokens(words, spaces, lemmas, pos), forms, reading.heads, reading.labels)

    def _morphology(self, word: str, tag: str, label: str) -> tuple[str, str, str]:
        lemma = self._lemmatise.despite_tag(normal_form(straight(word)), tag)
        return lemma, part_of_speech(lemma, tag, label.partition(":")[0]), form_of(tag, "")

    def _read(self, sentences: Sequence[Sequence[str]], targets: Iterable[Array]) -> list[_Reading]:
        """Each sentence's vectors go straight to its target, which is part of its text's array."""
        windows: list[list[Spelling]] = []
        window_targets: list[Array] = []
        counts = []
        for words, target in zip(sentences, targets, strict=True):
            spellings = list(map(self.spell, words))
            cuts = list(_window_ends(words, spellings))
            for start, stop in pairwise([0, *cuts]):
                windows.append(spellings[start:stop])
                window_targets.append(target[start:stop])
            counts.append(len(cuts))
        sizes = [sum(len(pieces) for pieces, _ in window) for window in windows]
        readings: dict[int, _Reading] = {}
        for batch in unpadded_batches(sizes, BATCH_PIECES):
            for i, (reading, vectors) in zip(
                batch, self._run([windows[i] for i in batch]), strict=True
            ):
                readings[i], window_targets[i][:] = reading, vectors
        spans = pairwise(accumulate(counts, initial=0))
        return [_stitched([readings[i] for i in range(*span)]) for span in spans]

    def _run(self, windows: list[list[Spelling]]) -> Iterator[tuple[_Reading, Array]]:
        """All the windows have equally many pieces."""
        pieces: list[int] = []
        cases: list[int] = []
        for window in windows:
            pieces += START, *chain.from_iterable(word.pieces for word in window), END
            cases += INNER, *chain.from_iterable(word.cases for word in window), INNER
        shape = len(windows), len(pieces) // len(windows)
        inputs = {"pieces": np.array(pieces, np.int64), "cases": np.array(cases, np.int64)}
        vectors, tags, arcs, as_dependent, as_head = self._session.run(
            {name: column.reshape(shape) for name, column in inputs.items()}
        )

        is_first = inputs["cases"].reshape(shape) != INNER  # A word's first piece speaks for it.
        places = is_first.cumsum(axis=1)  # Of each piece's word, from 1
        rows, firsts = np.nonzero(is_first)
        head_pieces = best_heads(arcs, is_first, places, self._decoder["distances"])[rows, firsts]
        arc_features = np.maximum(as_dependent[rows, firsts] + as_head[rows, head_pieces], 0)
        label_scores = arc_features @ self._decoder["labels"] + self._decoder["label_bias"]
        is_root = head_pieces == 0
        labels = np.where(is_root, "root", self._labels[label_scores.argmax(axis=1)]).tolist()
        heads = (places[rows, np.where(is_root, firsts, head_pieces)] - 1).tolist()
        tag_names = self._tags[tags[rows, firsts].argmax(axis=1)].tolist()

        # A word's vector is the sum of its pieces'.
        word_vectors = vectors[rows, firsts]
        later = ~is_first
        later[:, [0, -1]] = False
        owners = is_first.cumsum().reshape(shape)[later] - 1
        for owner, vector in zip(owners.tolist(), vectors[later], strict=True):
            word_vectors[owner] += vector

        for start, stop in pairwise(accumulate(map(len, windows), initial=0)):
            run = slice(start, stop)
            yield _Reading(tag_names[run], heads[run], labels[run]), word_vectors[run]


def _split(rows: Array, sizes: list[int]) -> list[Array]:
    return [rows[start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))]


def _is_read_whole(starts: Sequence[int], words: int) -> bool:
    """Trees come from one sentence at a time. But in "My card is gone. Can you block it?", the
    second sentence means little alone, so the words of a short text get their vectors together.
    """
    return len(starts) > 1 and words <= SHORT_TEXT


def _window_ends(words: Sequence[str], spellings: list[Spelling]) -> Iterator[int]:
    """Cut a sentence that is too long for one pass, at punctuation where there is some."""
    ends = list(accumulate((len(pieces) for pieces, _ in spellings), initial=0))
    start = 0
    while ends[-1] - ends[start] > WINDOW:
        fitting = range(start + 1, bisect_right(ends, ends[start] + WINDOW))
        breaks = [end for end in fitting[len(fitting) // 2 :] if words[end - 1] in _BREAKS]
        start = (breaks or fitting)[-1]
        yield start
    yield len(words)


def _stitched(windows: list[_Reading]) -> _Reading:
    """One tree for a sentence: the roots of its later windows hang from that of the first."""
    if len(windows) == 1:
        return windows[0]
    root = windows[0].labels.index("root")
    tags, heads, labels = windows[0].tags[:], windows[0].heads[:], windows[0].labels[:]
    for window in windows[1:]:
        offset = len(tags)
        tags += window.tags
        for head, label in zip(window.heads, window.labels, strict=True):
            heads.append(root if label == "root" else offset + head)
            labels.append("parataxis" if label == "root" else label)
    return _Reading(tags, heads, labels)
