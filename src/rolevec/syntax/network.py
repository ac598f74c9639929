"""Run the bundled spaCy pipeline on whole batches, without a Doc for each text.

The weights, the tokenizer and the transition parser are spaCy's, and a test holds the trees equal
to those of `nlp(doc)`. What this saves is the work that depends on a word alone, which is cached.
"""

import threading
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from rolevec.arrays import Array
from rolevec.syntax.morphology import Lemmatiser, part_of_speech
from rolevec.syntax.parse import normal_form
from rolevec.syntax.segment import sentences
from rolevec.syntax.tree import Tokens, Tree, form_of

STRAIGHT_QUOTES = str.maketrans("’‘“”ʼ", "''\"\"'")
BATCH_TOKENS = 1_500  # The network's activations stay in the processor's cache.
CACHED_TOKENS = 150_000
LONGEST_CHUNK = 100  # A longer run without a space is one token. The tokenizer is slow on those.


class Network:
    def __init__(self, folder: Path) -> None:
        self.nlp = spacy.load(folder)
        self._lemmatise = Lemmatiser(folder / "lemmas.json")
        self._lock = threading.Lock()
        tok2vec, tagger, parser = (self.nlp.get_pipe(n) for n in ("tok2vec", "tagger", "parser"))
        self._read_layers(tok2vec, tagger, parser)
        self._blanks: dict[int, Doc] = {}
        self._forget()

    def _read_layers(self, tok2vec: Any, tagger: Any, parser: Any) -> None:
        ops = NumpyOps(use_blis=False)  # NumPy's BLAS is several times as fast as BLIS here.
        for node in (*tok2vec.model.walk(), *parser.model.walk()):
            node.ops = ops
        self._embed, encode = tok2vec.model.layers
        self._gap = encode.attrs["pad"]
        self._encoder = [_WindowLayer(residual) for residual in encode.layers[0].layers]
        softmax = tagger.model.get_ref("softmax")
        self._tagger = softmax.get_param("W").T, softmax.get_param("b")
        self._tags: tuple[str, ...] = tagger.labels
        self._parser = parser
        # The parser reads its token vectors from here, not from the Docs.
        self._vectors = np.empty(0)
        given: Any = Model("given", lambda *_, is_train: (self._vectors, None))
        parser.model.layers[0].layers[:2] = [given]

    def _forget(self) -> None:
        self._chunks: dict[str, range] = {}  # The rows of each chunk's tokens
        self._texts: list[str] = []
        self._spaces: list[bool] = []
        self._embeddings = np.empty((CACHED_TOKENS, self._tagger[0].shape[0]), np.float32)
        self._readings: dict[tuple[int, int, str], tuple[str, str, str]] = {}

    def trees(self, texts: Sequence[str]) -> list[Tree]:
        cut = [sentences(text) for text in texts]
        with self._lock:
            self._learn({chunk: None for text in cut for chunks in text for chunk in chunks})
            known = self._chunks
            rows = [[row for c in chunks for row in known[c]] for text in cut for chunks in text]
            parsed = iter([tree for batch in _batches(rows) for tree in self._parse(batch)])
        return [next(parsed) if len(text) == 1 else _forest([next(parsed) for _ in text]) for text in cut]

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
                spare = np.empty((len(self._texts), embeddings.shape[1]), np.float32)
                self._embeddings = np.vstack([self._embeddings, spare])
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
            self._chunks[chunk] = range(first, len(self._texts))

    def _parse(self, batch: list[list[int]]) -> list[Tree]:
        sizes = [len(rows) for rows in batch]
        rows = [row for sentence in batch for row in sentence]
        # Rows of zeros keep the sentences out of each other's windows.
        places = np.arange(len(rows)) + self._gap * np.repeat(np.arange(len(batch)) + 1, sizes)
        vectors = np.zeros((places[-1] + 1 + self._gap, self._embeddings.shape[1]), np.float32)
        vectors[places] = self._embeddings[rows]
        for layer in self._encoder:
            vectors = layer(vectors)
        self._vectors = vectors[places]
        tags = (self._vectors @ self._tagger[0] + self._tagger[1]).argmax(axis=1).tolist()
        states = self._parser.predict([self._blank(size) for size in sizes])
        bounds = pairwise(accumulate(sizes, initial=0))
        return [
            self._tree(sentence, tags[start:end], state.arcs)
            for sentence, (start, end), state in zip(batch, bounds, states, strict=True)
        ]

    def _blank(self, size: int) -> Doc:
        """All that the parser still needs of a Doc: its length, and that it is one sentence."""
        if size in self._blanks:
            return self._blanks[size]
        doc = Doc(self.nlp.vocab, ["x"] * size, sent_starts=[True] + [False] * (size - 1))
        if size < 200:
            self._blanks[size] = doc
        return doc

    def _tree(self, rows: list[int], tags: list[int], arcs: list[dict[str, int]]) -> Tree:
        heads, labels = list(range(len(rows))), ["ROOT"] * len(rows)
        names = self.nlp.vocab.strings
        for arc in arcs:
            heads[arc["child"]], labels[arc["child"]] = arc["head"], names[arc["label"]]
        if "||" in "".join(labels):
            _deprojectivise(heads, labels)
        readings = self._readings
        keys = zip(rows, tags, labels, strict=True)
        read = [readings.get(key) or self._read(key) for key in keys]
        lemmas, pos, forms = map(list, zip(*read, strict=True))
        texts, spaces = [self._texts[r] for r in rows], [self._spaces[r] for r in rows]
        return Tree(Tokens(texts, spaces, lemmas, pos), forms, heads, labels)

    def _read(self, key: tuple[int, int, str]) -> tuple[str, str, str]:
        row, tag, label = key[0], self._tags[key[1]], key[2]
        word = normal_form(self._texts[row].translate(STRAIGHT_QUOTES))
        lemma = self._lemmatise(word, tag)
        reading = lemma, part_of_speech(lemma, tag, label), form_of(tag, "")
        self._readings[key] = reading
        return reading


class _WindowLayer:
    """x + LayerNorm(Maxout(the window of three around x)), as in spacy.MaxoutWindowEncoder."""

    def __init__(self, residual: Any) -> None:
        maxout, norm = (next(n for n in residual.walk() if n.name == k) for k in ("maxout", "layernorm"))
        weights = maxout.get_param("W")  # (width, pieces, 3 * width)
        self.width = len(weights)
        self.weights = np.ascontiguousarray(weights.T.reshape(3 * self.width, -1))
        self.bias = maxout.get_param("b").T.ravel()
        self.gain, self.shift = norm.get_param("G"), norm.get_param("b")

    def __call__(self, rows: Array) -> Array:
        windows = np.zeros((len(rows), 3, self.width), np.float32)
        windows[1:, 0], windows[:, 1], windows[:-1, 2] = rows[:-1], rows, rows[1:]
        pieces = windows.reshape(len(rows), -1) @ self.weights
        pieces += self.bias
        out: Array = np.maximum.reduce(np.hsplit(pieces, pieces.shape[1] // self.width))
        out -= np.einsum("ij->i", out)[:, None] / self.width
        out /= np.sqrt(np.einsum("ij,ij->i", out, out) / self.width + 1e-8)[:, None]
        out *= self.gain
        out += self.shift
        out += rows
        return out


def stand_in(chunk: str) -> str:
    """What the network sees of a chunk: the same length, or else one plain word."""
    if len(chunk) > LONGEST_CHUNK:
        return "XXX"
    return chunk if chunk.isascii() else chunk.translate(STRAIGHT_QUOTES).encode(errors="replace").decode()


def _batches(sentences: list[list[int]]) -> list[list[list[int]]]:
    batches: list[list[list[int]]] = []
    size = BATCH_TOKENS
    for sentence in sentences:
        if size >= BATCH_TOKENS:
            batches.append([])
            size = 0
        batches[-1].append(sentence)
        size += len(sentence)
    return batches


def _deprojectivise(heads: list[int], labels: list[str]) -> None:
    """spaCy labels a lifted arc `own||head's`. Its true head is the nearest such word below."""
    for word, label in enumerate(labels):
        if "||" in label:
            labels[word], wanted = label.split("||")
            level = [heads[word]]
            while level := [w for w, h in enumerate(heads) if h in level and w not in (h, word)]:
                if found := [w for w in level if labels[w] == wanted]:
                    heads[word] = found[0]
                    break


def _forest(trees: list[Tree]) -> Tree:
    whole = Tree(Tokens([], [], [], []), [], [], [])
    for tree in trees:
        start = len(whole.heads)
        whole.heads.extend(head + start for head in tree.heads)
        columns = zip((*whole.tokens, whole.forms, whole.labels), (*tree.tokens, tree.forms, tree.labels), strict=True)
        for column, more in columns:
            column.extend(more)  # type: ignore[attr-defined]
    return whole
