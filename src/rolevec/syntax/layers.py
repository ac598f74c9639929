"""The layers of the bundled spaCy pipeline, applied to a whole batch of sentences at once.

spaCy trains these weights, and a test holds the results equal to its own. Its parser visits each
sentence in turn with a slow matrix library, which took over half of the time.
"""

from typing import Any, NamedTuple

import numpy as np

from rolevec.arrays import Array

SHIFT, REDUCE, LEFT, RIGHT = range(4)  # spaCy's fifth move, which ends a sentence, is barred.
BLOCK = 256  # Rows that pass a layer at a time, so that they stay in the processor's cache


class _Layer(NamedTuple):
    """LayerNorm(Maxout(x)), with the pieces of the maxout side by side in `matrix`."""

    matrix: Array  # (3 · width, pieces · width)
    bias: Array
    gain: Array  # (width,)
    shift: Array

    def residual(self, rows: Array, places: Array) -> Array:
        """The rows at `places`, each plus what the layer makes of it and its two neighbours."""
        width = len(self.gain)
        result: Array = np.empty((len(places), width), np.float32)
        neighbours: Array = places[:, None] + np.arange(-1, 2)
        for start in range(0, len(places), BLOCK):
            block = slice(start, start + BLOCK)
            windows = rows.take(neighbours[block], axis=0)
            np.add(windows[:, 1], self(windows.reshape(-1, 3 * width)), out=result[block])
        return result

    def __call__(self, windows: Array) -> Array:
        width = len(self.gain)
        out = _maxout(windows @ self.matrix, self.bias, width)
        out -= np.einsum("ij->i", out)[:, None] / width
        out /= np.sqrt(np.einsum("ij,ij->i", out, out) / width + 1e-8)[:, None]
        out *= self.gain
        out += self.shift
        return out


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
            gain, shift = norm.get_param("G"), norm.get_param("b")
            self._layers.append(_Layer(matrix, bias.T.ravel(), gain, shift))

    def __call__(self, embeddings: Array, sizes: Array) -> Array:
        count, width = embeddings.shape
        # Rows of zeros keep the sentences out of each other's windows.
        places = np.arange(count) + self._gap * np.repeat(np.arange(len(sizes)) + 1, sizes)
        rows: Array = np.zeros((places[-1] + 1 + self._gap, width), np.float32)
        rows[places] = embeddings
        for layer in self._layers[:-1]:
            rows[1:-1] = layer.residual(rows, np.arange(1, len(rows) - 1))
        return self._layers[-1].residual(rows, places)  # No later window looks at the gaps.


class ArcEager:
    """spaCy's greedy transition parser, with one move in every sentence at each step."""

    def __init__(self, parser: Any) -> None:
        before, lower, upper = parser.model.layers
        self._narrow = before.layers[-1].get_param("W").T, before.layers[-1].get_param("b")
        weights = lower.get_param("W")  # (features, hidden, pieces, inputs)
        self._width = weights.shape[1]
        self._features = weights.transpose(3, 0, 2, 1).reshape(weights.shape[3], -1)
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
        table = self._feature_table(vectors)
        state = _State(sizes, root_label=len(self.labels) - 1)
        features = np.arange(len(self._absent))[:, None]
        while state.drop_finished():
            summed = table.take(state.context() * len(features) + features, axis=0).sum(axis=0)
            scores = _maxout(summed, self._bias, self._width) @ self._upper
            scores += self._barred.take(state.valid_moves(), axis=0)
            choices = scores.argmax(axis=1)
            state.advance(self._moves[choices], choices)
        heads = state.heads[:-1]
        return np.where(heads == state.none, np.arange(state.none), heads), state.labels[:-1]

    def _feature_table(self, vectors: Array) -> Array:
        """What each token adds to the hidden layer as each feature. The last token is none."""
        table: Array = np.empty((len(vectors) + 1, self._features.shape[1]), np.float32)
        narrow = vectors @ self._narrow[0] + self._narrow[1]
        for start in range(0, len(narrow), BLOCK):
            block = slice(start, start + BLOCK)
            np.matmul(narrow[block], self._features, out=table[:-1][block])
        table[-1] = self._absent.ravel()
        return table.reshape(-1, len(self._bias))


class _State:
    """The stacks, buffers and arcs of a batch. Tokens are places in it, and `none` is one past.

    `top` and `front` have an item for each unfinished sentence: the top of its stack and the front
    of its buffer. The other arrays have one for each token.
    """

    def __init__(self, sizes: Array, root_label: int) -> None:
        ends = np.cumsum(sizes)
        self.none = none = int(ends[-1])
        self.heads, self.labels = np.full(none + 1, none), np.full(none + 1, root_label)
        # Stack and buffer are linked lists: the token under each one, and the token after it.
        self.under = np.full(none + 1, none)
        self.after = np.minimum(np.arange(none + 1) + 1, none)
        self.after[ends - 1] = none
        # A token's outermost children, and for such a right child, the one that came before it
        self.left, self.right, self.earlier_right = np.full((3, none + 1), none)
        self.unshifted = np.zeros(none + 1, bool)  # It has come back from the stack.
        self.top = ends - sizes
        self.front = self.after[self.top]

    def drop_finished(self) -> bool:
        """Whether any sentence is left."""
        busy = (self.front != self.none) | (self.under[self.top] != self.none)
        self.top, self.front = self.top[busy], self.front[busy]
        self.below, self.second = self.under[self.top], self.after[self.front]
        return len(self.top) > 0

    def context(self) -> Array:
        """(8, sentences): the tokens that the network looks at."""
        stack = self.top, self.below, self.under[self.below]
        children = self.left[self.front], self.left[self.top], self.right[self.top]
        return np.array((self.front, self.second, *stack, *children))

    def valid_moves(self) -> Array:
        """1 if it can shift, plus 2 if it can reduce, plus 4 if it can make an arc."""
        can_shift = (self.second != self.none) & ~self.unshifted[self.front]
        valid: Array = can_shift + 2 * (self.below != self.none) + 4 * (self.front != self.none)
        return valid

    def advance(self, moves: Array, labels: Array) -> None:
        top, front, none = self.top, self.front, self.none
        at = (moves == LEFT).nonzero()[0]
        self._attach_left(top[at], front[at], labels[at])
        at = (moves == RIGHT).nonzero()[0]
        self._attach_right(front[at], top[at], labels[at])

        pushed = (moves == SHIFT) | (moves == RIGHT)
        returned = (moves == REDUCE) & (self.heads[top] == none)  # No head yet: back to the buffer
        self.under[front[pushed]] = top[pushed]
        self.after[top[returned]], self.unshifted[top[returned]] = front[returned], True
        self.top = np.where(pushed, front, self.below)
        self.front = np.where(pushed, self.second, np.where(returned, top, front))

        # The stack may be empty after a left arc, and then the only move is a shift.
        at = (self.top == none).nonzero()[0]
        shifted = self.front[at]
        self.top[at], self.under[shifted], self.front[at] = shifted, none, self.after[shifted]

    def _attach_left(self, children: Array, heads: Array, labels: Array) -> None:
        self.right[self.heads[children]] = self.earlier_right[children]  # The old head loses it.
        self.heads[children], self.labels[children] = heads, labels
        self.left[heads], self.unshifted[heads] = children, False

    def _attach_right(self, children: Array, heads: Array, labels: Array) -> None:
        self.earlier_right[children] = self.right[heads]
        self.heads[children], self.labels[children] = heads, labels
        self.right[heads] = children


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
