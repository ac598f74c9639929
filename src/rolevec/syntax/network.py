"""The bundled parser: spaCy's pipeline on whole batches, with what depends on a word cached."""

import threading
from collections.abc import Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.attrs import NORM, PREFIX, SHAPE, SUFFIX
from spacy.strings import get_string_id
from thinc.api import NumpyOps

from rolevec.arrays import Array
from rolevec.syntax.layers import ArcEager, Encoder, deprojectivise
from rolevec.syntax.morphology import Lemmatiser, label_class, part_of_speech
from rolevec.syntax.tokeniser import CACHED_TOKENS, Token, Tokeniser, stand_in, straight
from rolevec.syntax.tree import Tokens, Tree, form_of, joined, normal_form

BATCH_TOKENS = 4_500  # Fewer take more steps in all, and more outgrow the processor's cache.


class Network:
    def __init__(self, folder: Path) -> None:
        self.nlp = spacy.load(folder)
        vocab: Any = self.nlp.vocab
        self._getters = [vocab.lex_attr_getters[name] for name in (NORM, PREFIX, SUFFIX, SHAPE)]
        pipes: dict[str, Any] = dict(self.nlp.pipeline)
        embed, encode = pipes["tok2vec"].model.layers
        _, _, look_up, mix, _ = embed.layers
        self._embed = look_up.layers[0], mix.layers[0]
        for node in embed.walk():
            node.ops = NumpyOps(use_blis=False)
        self._encode, self._attach = Encoder(encode), ArcEager(pipes["parser"])
        softmax = pipes["tagger"].model.get_ref("softmax")
        self._tagger = softmax.get_param("W").T, softmax.get_param("b")
        self._tags: tuple[str, ...] = pipes["tagger"].labels
        self._labels = np.array(self._attach.labels, object)
        self._is_lifted = np.array(["||" in label for label in self._labels])
        classes, self._class_of = np.unique(
            list(map(label_class, self._labels)), return_inverse=True
        )
        self._kinds = list(product(self._tags, classes.tolist()))  # What a word may be read as
        self._lemmatise = Lemmatiser(folder / "lemmas.json")
        self._lock = threading.Lock()
        self._tokeniser = Tokeniser(self.nlp, self._embed_new)
        # One embedding for each row of the tokeniser, and room for more
        self._embeddings = np.empty((CACHED_TOKENS, len(self._tagger[0])), np.float32)
        self._readings: dict[int, tuple[str, str, str, str]] = {}

    def trees(self, texts: Sequence[str]) -> list[Tree]:
        with self._lock:
            cut = self._tokeniser.cut(texts)
            parsed = iter(self._parse_all(list(chain.from_iterable(cut))))
        return [joined([next(parsed) for _ in sentences]) for sentences in cut]

    def _embed_new(self, tokens: list[Token], first_row: int) -> None:
        if first_row == 0:
            self._readings = {}
        words = [stand_in(text) for text, _ in tokens]
        columns = [list(map(get_string_id, map(getter, words))) for getter in self._getters]
        columns[0] = [norm or usual for (_, norm), usual in zip(tokens, columns[0], strict=True)]
        features = np.array(columns, np.uint64).T
        look_up, mix = self._embed
        embeddings = mix.predict(look_up.predict(features))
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
        stops = np.cumsum(sizes)
        starts = stops - sizes
        rows, has_space = np.divmod(np.fromiter(chain.from_iterable(batch), np.int64), 2)
        vectors = self._encode(self._embeddings[rows], sizes)
        tags = (vectors @ self._tagger[0] + self._tagger[1]).argmax(axis=1)
        places, numbers = self._attach(vectors, sizes)

        heads, spaces = (places - np.repeat(starts, sizes)).tolist(), (has_space == 1).tolist()
        labels = self._labels[numbers].tolist()
        kinds = tags * (len(self._kinds) // len(self._tags)) + self._class_of[numbers]
        texts, lemmas, pos, forms = self._columns(rows * len(self._kinds) + kinds)
        have_lifted = np.logical_or.reduceat(self._is_lifted[numbers], starts).tolist()
        for start, stop, has_lifted in zip(
            starts.tolist(), stops.tolist(), have_lifted, strict=True
        ):
            words = slice(start, stop)
            tokens = Tokens(texts[words], spaces[words], lemmas[words], pos[words])
            tree = Tree(tokens, forms[words], heads[words], labels[words])
            if has_lifted:
                deprojectivise(tree.heads, tree.labels)
            yield tree

    def _columns(self, keys: Array) -> list[list[str]]:
        """The texts, lemmas, parts of speech and forms of tokens. A key is a row and a kind."""
        distinct, places = np.unique(keys, return_inverse=True)
        known = self._readings.get
        readings = [known(key) or self._read(key) for key in distinct.tolist()]
        table = np.fromiter(chain.from_iterable(readings), object).reshape(len(readings), -1)
        columns: list[list[str]] = table.T.take(places, axis=1).tolist()
        return columns

    def _read(self, key: int) -> tuple[str, str, str, str]:
        row, kind = divmod(key, len(self._kinds))
        (text, _), (tag, label) = self._tokeniser.tokens[row], self._kinds[kind]
        lemma = self._lemmatise(normal_form(straight(text)), tag)
        self._readings[key] = text, lemma, part_of_speech(lemma, tag, label), form_of(tag, "")
        return self._readings[key]
