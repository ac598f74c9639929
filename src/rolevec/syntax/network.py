"""The bundled parser: spaCy's pipeline on whole batches, with what depends on a word cached."""

import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, starmap
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.attrs import NORM, PREFIX, SHAPE, SUFFIX
from spacy.tokens import Doc
from thinc.api import NumpyOps

from rolevec.syntax.layers import ArcEager, Encoder, deprojectivise
from rolevec.syntax.morphology import Lemmatiser, label_class, part_of_speech
from rolevec.syntax.tokeniser import CACHED_TOKENS, STRAIGHT_QUOTES, Tokeniser
from rolevec.syntax.tree import Tokens, Tree, form_of, joined, normal_form

BATCH_TOKENS = 6_000  # Fewer take more steps in all, and more outgrow the processor's cache.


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
        self._tokeniser = Tokeniser(self.nlp, self._embed_new)
        # One embedding for each row of the tokeniser, and room for more
        self._embeddings = np.empty((CACHED_TOKENS, len(self._tagger[0])), np.float32)
        self._readings: dict[int, tuple[str, bool, str, str, str]] = {}

    def trees(self, texts: Sequence[str]) -> list[Tree]:
        with self._lock:
            cut = self._tokeniser.cut(texts)
            parsed = iter(self._parse_all(list(chain.from_iterable(cut))))
        return [joined([next(parsed) for _ in sentences]) for sentences in cut]

    def _embed_new(self, doc: Doc, first_row: int) -> None:
        if first_row == 0:
            self._readings = {}
        [embeddings] = self._embed.predict([doc])
        end = first_row + len(embeddings)
        if end > len(self._embeddings):
            spare = np.empty((end // 2, embeddings.shape[1]), np.float32)
            self._embeddings = np.vstack([self._embeddings[:first_row], embeddings, spare])
        self._embeddings[first_row:end] = embeddings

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
        texts, spaces, lemmas, pos, forms = map(list, zip(*read, strict=True))
        for words in starmap(slice, pairwise(accumulate(sizes.tolist(), initial=0))):
            tokens = Tokens(texts[words], spaces[words], lemmas[words], pos[words])
            tree = Tree(tokens, forms[words], heads[words], labels[words])
            if "||" in "".join(tree.labels):
                deprojectivise(tree.heads, tree.labels)
            yield tree

    def _read(self, key: int) -> tuple[str, bool, str, str, str]:
        tagged, label = divmod(key, len(self._classes))
        row, tag = tagged // len(self._tags), self._tags[tagged % len(self._tags)]
        text = self._tokeniser.texts[row]
        lemma = self._lemmatise(normal_form(text.translate(STRAIGHT_QUOTES)), tag)
        pos = part_of_speech(lemma, tag, self._classes[label])
        self._readings[key] = text, self._tokeniser.spaces[row], lemma, pos, form_of(tag, "")
        return self._readings[key]
