"""The bundled parser: spaCy's pipeline on whole batches, with what depends on a word cached."""

import threading
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.attrs import NORM, PREFIX, SHAPE, SUFFIX
from thinc.api import NumpyOps

from rolevec.syntax.layers import ArcEager, Encoder, deprojectivise
from rolevec.syntax.morphology import Lemmatiser, label_class, part_of_speech
from rolevec.syntax.parse import normal_form
from rolevec.syntax.segment import sentences
from rolevec.syntax.tree import Tokens, Tree, form_of, joined

STRAIGHT_QUOTES = str.maketrans("’‘“”ʼ", "''\"\"'")
BATCH_TOKENS = 3_000  # The activations of a batch stay in the processor's cache.
CACHED_TOKENS = 200_000
LONGEST_CHUNK = 100  # A longer run without a space is one token. The tokenizer is slow on those.
LONGEST_SENTENCE = 1_000  # tokens; a longer one is parsed in pieces


class Network:
    def __init__(self, folder: Path) -> None:
        self.nlp = spacy.load(folder)
        # spaCy works out some twenty attributes of each new word, and the network reads four.
        vocab: Any = self.nlp.vocab
        getters = vocab.lex_attr_getters
        vocab.lex_attr_getters = {a: getters[a] for a in (NORM, PREFIX, SUFFIX, SHAPE)}
        pipes: dict[str, Any] = dict(self.nlp.pipeline)
        self._embed, encode = pipes["tok2vec"].model.layers
        for node in self._embed.walk():
            node.ops = NumpyOps(use_blis=False)
        self._encode, self._attach = Encoder(encode), ArcEager(pipes["parser"])
        softmax = pipes["tagger"].model.get_ref("softmax")
        self._tagger = softmax.get_param("W").T, softmax.get_param("b")
        self._tags: tuple[str, ...] = pipes["tagger"].labels
        self._labels = np.array(self._attach.labels, object)
        self._classes, self._class_of = np.unique(
            [label_class(label) for label in self._labels], return_inverse=True
        )
        self._lemmatise = Lemmatiser(folder / "lemmas.json")
        self._lock = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._chunks: dict[str, tuple[int, ...]] = {}  # The rows of each chunk's tokens
        self._texts: list[str] = []
        self._spaces: list[bool] = []
        self._embeddings = np.empty((CACHED_TOKENS, len(self._tagger[0])), np.float32)
        self._readings: dict[int, tuple[str, bool, str, str, str]] = {}

    def trees(self, texts: Sequence[str]) -> list[Tree]:
        cut = [sentences(unicodedata.normalize("NFC", text)) for text in texts]
        with self._lock:
            self._learn(dict.fromkeys(chain.from_iterable(chain.from_iterable(cut))))
            pieces = [list(self._pieces(text)) for text in cut]
            parsed = iter(self._parse_all(list(chain.from_iterable(pieces))))
        return [joined([next(parsed) for _ in text]) for text in pieces]

    def _pieces(self, text: list[list[str]]) -> Iterator[list[int]]:
        for chunks in text:
            rows = list(chain.from_iterable(map(self._chunks.__getitem__, chunks)))
            for start in range(0, len(rows), LONGEST_SENTENCE):
                yield rows[start : start + LONGEST_SENTENCE]

    def _learn(self, chunks: dict[str, None]) -> None:
        """Tokenise and embed the chunks that are new."""
        if len(self._texts) > CACHED_TOKENS:
            self._forget()
        new = [chunk for chunk in chunks if chunk not in self._chunks]
        for start in range(0, len(new), BATCH_TOKENS):
            batch, first = new[start : start + BATCH_TOKENS], len(self._texts)
            with self.nlp.memory_zone():  # Otherwise spaCy keeps every string that it has seen.
                doc = self.nlp.tokenizer(" ".join(map(stand_in, batch)) + " ")
                [embeddings] = self._embed.predict([doc])
                self._cut(batch, doc.to_array(["LENGTH", "SPACY"]).tolist())
            if len(self._texts) > len(self._embeddings):
                spare = np.empty((len(self._texts) // 2, embeddings.shape[1]), np.float32)
                self._embeddings = np.vstack([self._embeddings[:first], embeddings, spare])
            self._embeddings[first : len(self._texts)] = embeddings

    def _cut(self, chunks: list[str], tokens: list[list[int]]) -> None:
        remaining = iter(tokens)
        for chunk in chunks:
            first, start = len(self._texts), 0
            for length, last in remaining:
                self._texts.append(chunk[start:] if last else chunk[start : start + length])
                self._spaces.append(bool(last))
                start += length
                if last:
                    break
            self._chunks[chunk] = tuple(range(first, len(self._texts)))

    def _parse_all(self, pieces: list[list[int]]) -> list[Tree]:
        """A batch takes as many steps as its longest sentence, so like lengths go together."""
        sizes = np.array([len(rows) for rows in pieces], int)
        order = np.argsort(sizes, kind="stable")
        starts = np.flatnonzero(np.diff(np.cumsum(sizes[order]) // BATCH_TOKENS)) + 1
        trees: dict[int, Tree] = {}
        for batch in filter(len, np.split(order, starts)):
            trees.update(zip(batch.tolist(), self._parse([pieces[i] for i in batch]), strict=True))
        return [trees[i] for i in range(len(pieces))]

    def _parse(self, batch: list[list[int]]) -> Iterator[Tree]:
        sizes = np.array([len(rows) for rows in batch])
        rows = np.fromiter(chain.from_iterable(batch), np.int64)
        vectors = self._encode(self._embeddings[rows], sizes)
        tags = (vectors @ self._tagger[0] + self._tagger[1]).argmax(axis=1)
        places, numbers = self._attach(vectors, sizes)
        heads = (places - np.repeat(np.cumsum(sizes) - sizes, sizes)).tolist()
        labels = self._labels[numbers].tolist()
        keys = (rows * len(self._tags) + tags) * len(self._classes) + self._class_of[numbers]
        known = self._readings.get
        read = [known(key) or self._read(key) for key in keys.tolist()]
        texts, spaces, lemmas, pos, forms = (list(map(itemgetter(i), read)) for i in range(5))
        for a, b in pairwise(accumulate(sizes.tolist(), initial=0)):
            tokens = Tokens(texts[a:b], spaces[a:b], lemmas[a:b], pos[a:b])
            tree = Tree(tokens, forms[a:b], heads[a:b], labels[a:b])
            if "||" in "".join(tree.labels):
                deprojectivise(tree.heads, tree.labels)
            yield tree

    def _read(self, key: int) -> tuple[str, bool, str, str, str]:
        tagged, label = divmod(key, len(self._classes))
        row, tag = tagged // len(self._tags), self._tags[tagged % len(self._tags)]
        text = self._texts[row]
        lemma = self._lemmatise(normal_form(text.translate(STRAIGHT_QUOTES)), tag)
        pos = part_of_speech(lemma, tag, self._classes[label])
        self._readings[key] = text, self._spaces[row], lemma, pos, form_of(tag, "")
        return self._readings[key]


def stand_in(chunk: str) -> str:
    """What the network sees of a chunk: the same length, or else one plain word."""
    if len(chunk) > LONGEST_CHUNK:
        return "XXX"
    if chunk.isascii():
        return chunk
    return chunk.translate(STRAIGHT_QUOTES).encode(errors="replace").decode()
