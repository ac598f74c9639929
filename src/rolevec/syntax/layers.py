"""The layers of the bundled spaCy pipeline, applied to a whole batch of sentences at once.

spaCy trains these weights, and a test holds the results equal to its own. Its parser visits each
sentence in turn with a slow matrix library, which took over half of the time.
"""

from typing import Any

import numpy as np

from rolevec.arrays import Array

SHIFT, REDUCE, LEFT, RIGHT = range(4)  # spaCy's fifth move, which ends a sentence, is barred.


class Encoder:
    """spacy.MaxoutWindowEncoder: layers of x + LayerNorm(Maxout(the three tokens around x))."""

    def __init__(self, model: Any) -> None:
        self._gap = model.attrs["pad"]
        self._layers = []
        for residual in model.layers[0].layers:
            nodes = {node.name: node for node in residual.walk()}
            weights, bias = (nodes["maxout"].get_param(name) for name in "Wb")
            matrix = np.ascontiguousarray(weights.T.reshape(weights.shape[2], -1))
            norm = nodes["layernorm"]
            self._layers.append((matrix, bias.T.ravel(), norm.get_param("G"), norm.get_param("b")))

    def __call__(self, embeddings: Array, sizes: Array) -> Array:
        count, width = embeddings.shape
        # Rows of zeros keep the sentences out of each other's windows.
        places = np.arange(count) + self._gap * np.repeat(np.arange(len(sizes)) + 1, sizes)
        rows: Array = np.zeros((places[-1] + 1 + self._gap, width), np.float32)
        rows[places] = embeddings
        windows = np.zeros((len(rows), 3, width), np.float32)
        for matrix, bias, gain, shift in self._layers:
            windows[1:, 0], windows[:, 1], windows[:-1, 2] = rows[:-1], rows, rows[1:]
            out = _maxout(windows.reshape(len(rows), -1) @ matrix, bias, width)
            out -= np.einsum("ij->i", out)[:, None] / width
            out /= np.sqrt(np.einsum("ij,ij->i", out, out) / width + 1e-8)[:, None]
            out *= gain
            out += shift
            rows += out
        tokens: Array = rows[places]
        return tokens


class ArcEager:
    """spaCy's greedy transition parser, with one move in every sentence at each step."""

    def __init__(self, parser: Any) -> None:
        before, lower, upper = parser.model.layers
        self._narrow = before.layers[-1].get_param("W").T, before.layers[-1].get_param("b")
        weights = lower.get_param("W")  # (features, hidden, pieces, inputs)
        self._width = weights.shape[1]
        self._features = weights.transpose(0, 3, 2, 1).reshape(len(weights), weights.shape[3], -1)
        self._absent = lower.get_param("pad")[0].transpose(0, 2, 1).reshape(len(weights), -1)
        self._bias = lower.get_param("b").T.ravel()
        self._upper = np.ascontiguousarray(upper.get_param("W").T)

        names = [parser.moves.class_name(i) for i in range(parser.moves.n_moves)]
        self.labels = [*(name[2:] for name in names), "ROOT"]
        self._moves = np.array(["SDLRB".index(name[0]) for name in names])
        # Row s + 2r + 4a bars the moves that are invalid, given those of shift, reduce and arcs.
        flag = np.array([1, 2, 4, 4, 0])[self._moves]
        valid = np.arange(8)[:, None] & flag > 0
        self._barred = np.where(valid, upper.get_param("b"), -np.inf).astype(np.float32)

    def __call__(self, vectors: Array, sizes: Array) -> tuple[Array, Array]:
        """Each token's head, as a place in the batch, and the number of its label."""
        none, ends = len(vectors), np.cumsum(sizes)
        table: Array = np.empty((len(self._features), none + 1, len(self._bias)), np.float32)
        np.matmul(vectors @ self._narrow[0] + self._narrow[1], self._features, out=table[:, :-1])
        table[:, -1] = self._absent
        offsets = np.arange(len(table))[:, None] * (none + 1)
        table = table.reshape(-1, len(self._bias))

        # Stack and buffer are linked lists: the token under each one, and the token after it.
        under, left, right, earlier_right, heads = np.full((5, none + 1), none)
        after = np.minimum(np.arange(none + 1) + 1, none)
        after[ends - 1] = none
        labels = np.full(none + 1, len(self.labels) - 1)
        unshifted = np.zeros(none + 1, bool)
        top = ends - sizes
        front = after[top]
        while (busy := (front != none) | (under[top] != none)).any():
            top, front = top[busy], front[busy]
            below, second = under[top], after[front]
            tokens = front, second, top, below, under[below], left[front], left[top], right[top]
            summed = table.take(np.array(tokens) + offsets, axis=0).sum(axis=0)
            scores = _maxout(summed, self._bias, self._width) @ self._upper
            can_shift = (second != none) & ~unshifted[front]
            scores += self._barred[can_shift + 2 * (below != none) + 4 * (front != none)]
            choices = scores.argmax(axis=1)
            moves = self._moves[choices]

            at = (moves == LEFT).nonzero()[0]
            child, head = top[at], front[at]
            right[heads[child]] = earlier_right[child]  # A new head replaces the old one.
            heads[child], labels[child], left[head], unshifted[head] = (
                head,
                choices[at],
                child,
                False,
            )
            at = (moves == RIGHT).nonzero()[0]
            child, head = front[at], top[at]
            earlier_right[child] = right[head]
            heads[child], labels[child], right[head] = head, choices[at], child

            pushed = (moves == SHIFT) | (moves == RIGHT)
            returned = (moves == REDUCE) & (heads[top] == none)  # No head yet: back to the buffer
            under[front[pushed]] = top[pushed]
            after[top[returned]], unshifted[top[returned]] = front[returned], True
            top, front = (
                np.where(pushed, front, below),
                np.where(pushed, second, np.where(returned, top, front)),
            )
            # The stack may be empty after a left arc, and then the only move is a shift.
            at = (top == none).nonzero()[0]
            top[at] = front[at]
            under[top[at]], front[at] = none, after[front[at]]
        return np.where(heads == none, np.arange(none + 1), heads)[:-1], labels[:-1]


def _maxout(pieces: Array, bias: Array, width: int) -> Array:
    pieces += bias
    out = pieces[:, :width]
    for start in range(width, len(bias), width):
        out = np.maximum(out, pieces[:, start : start + width])
    return out


def deprojectivise(heads: list[int], labels: list[str]) -> None:
    """spaCy labels a lifted arc `own||head's`. Its true head is the nearest such word below."""
    for word, label in enumerate(labels):
        if "||" in label:
            labels[word], wanted = label.split("||")
            level = {heads[word]}
            while level := {w for w, h in enumerate(heads) if h in level and w not in (h, word)}:
                if found := [w for w in level if labels[w] == wanted]:
                    heads[word] = min(found)
                    break
