"""The derivations of a batch as one list of array operations, run level by level."""

from collections import defaultdict

import numpy as np

from rolevec.arrays import Array, inverse, lengths, unit
from rolevec.composition.lexicon import weighted_sums
from rolevec.composition.matrices import Function, Matrix


class Program:
    """A node is left + keep · right + Σ gain · M(inputs). Node 0 is the zero vector."""

    def __init__(self) -> None:
        self._heights = [0]
        self._leaves: list[tuple[int, int, float]] = []
        self._joins: dict[int, list[tuple[int, int, int, float]]] = defaultdict(list)
        self._products: dict[int, dict[Function, list[tuple[float, ...]]]] = {}

    def leaf(self, entry: int, weight: float) -> int:
        self._leaves.append((len(self._heights), entry, weight))
        self._heights.append(0)
        return len(self._heights) - 1

    def join(self, left: int, right: int, keep: float) -> int:
        node, height = len(self._heights), 1 + max(self._heights[left], self._heights[right])
        self._heights.append(height)
        self._joins[height].append((node, left, right, keep))
        return node

    def product(self, node: int, matrix: Function, gain: float, *inputs: int) -> None:
        """Add to a join. The inputs must be among the nodes below it."""
        level = self._products.setdefault(self._heights[node], {})
        level.setdefault(matrix, []).append((gain, node, *inputs))

    def run(
        self, entries: Array, *, unit_products: bool, follow_arguments: bool = False, rescale: bool
    ) -> Array:
        """Each node's vector. `unit_products` first scales each M(inputs) to length 1.

        With `follow_arguments` too, it is never longer than its first input.
        """
        nodes = np.zeros((len(self._heights), entries.shape[1]), np.float32)
        if self._leaves:
            places, ids, weights = zip(*self._leaves, strict=True)
            nodes[list(places)] = entries[list(ids)] * np.array(weights, np.float32)[:, None]
        for height in sorted(self._joins):
            joined, left, right, keep = map(np.array, zip(*self._joins[height], strict=True))
            nodes[joined] = nodes[left] + keep.astype(np.float32)[:, None] * nodes[right]
            if height in self._products:
                self._multiply(nodes, self._products[height], unit_products, follow_arguments)
            if rescale:
                nodes[joined] = unit(nodes[joined])
        return nodes

    @staticmethod
    def _multiply(
        nodes: Array,
        level: dict[Function, list[tuple[float, ...]]],
        unit_products: bool,
        follow_arguments: bool,
    ) -> None:
        """Each matrix is applied once, to all of its arguments at this height."""
        uses = [use for group in level.values() for use in group]
        first, last = (nodes[[int(use[i]) for use in uses]] for i in (2, -1))
        products, start = np.empty_like(first), 0
        for matrix, group in level.items():
            rows = slice(start, start + len(group))
            start = rows.stop
            products[rows] = (
                matrix(first[rows])
                if isinstance(matrix, Matrix)
                else matrix(first[rows], last[rows])
            )
        gains = np.array([use[0] for use in uses], np.float32)
        if unit_products:
            gains *= inverse(lengths(products))
            if follow_arguments:
                gains *= np.minimum(lengths(first), 1)
        products *= gains[:, None]
        targets, places = np.unique([use[1] for use in uses], return_inverse=True)
        nodes[targets] += weighted_sums(
            products, np.arange(len(uses)), np.ones(len(uses)), places, len(targets)
        )
