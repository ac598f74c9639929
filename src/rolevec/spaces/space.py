"""Words with their vectors."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from rolevec.arrays import Array, inverse
from rolevec.errors import InputError, RolevecWarning, check_choice
from rolevec.spaces import reduction
from rolevec.spaces.matrices import SIZES, Matrix, as_float, cells, dense, is_sparse, sizes
from rolevec.spaces.measures import similarity, similarity_to_rows
from rolevec.spaces.operations import (
    WEIGHTINGS,
    Operation,
    RowNormalisation,
    Scaling,
    Selection,
    Weighting,
    replay,
)


class Space:
    """One row for each word, in a dense or sparse matrix that keeps its dtype.

    Each operation returns a new space and is remembered, so `project` can replay it on new rows.

    >>> space = Space(["car", "bus", "book"], [[3, 4, 0], [4, 3, 0], [0, 0, 2]]).normalise()
    >>> [(word, round(score, 2)) for word, score in space.neighbours("car")]
    [('bus', 0.96), ('book', 0.0)]
    >>> space.project(["red_car"], [[0, 5, 0]])["red_car"].tolist()
    [0.0, 1.0, 0.0]
    """

    def __init__(
        self, words: Iterable[str], vectors: Any, columns: Iterable[str] | None = None
    ) -> None:
        self.words = list(words)
        self.vectors: Matrix = _as_matrix(vectors)
        self.columns = None if columns is None else list(columns)
        self.index = _positions(self.words, "word", self.vectors.shape[0])
        if self.columns is not None:
            _positions(self.columns, "column", self.dim)
        self.operations: tuple[Operation, ...] = ()
        # The columns before any operation, which are those that `project` needs.
        self._contexts, self._context_count = self.columns, self.dim

    @classmethod
    def from_gensim(cls, vectors: Any) -> "Space":
        """A space that shares the array of a gensim `KeyedVectors`.

        space = Space.from_gensim(word2vec.wv)
        """
        # gensim may have reserved rows for words that were never added.
        words = [str(key) for key in vectors.index_to_key if key is not None]
        return cls(words, vectors.vectors[: len(words)])

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __getitem__(self, word: str) -> Array:
        row: Array = self.rows([word])[0]
        return row

    def __repr__(self) -> str:
        kind = "sparse" if is_sparse(self.vectors) else "dense"
        return f"<Space of {len(self):,} words by {self.dim:,}, {kind} {self.vectors.dtype}>"

    def rows(self, words: Iterable[str]) -> Array:
        """The vectors of these words, as a dense array.

        >>> Space(["car", "bus"], [[1, 2], [3, 4]]).rows(["bus"]).tolist()
        [[3, 4]]
        """
        return dense(self.vectors[np.array([self.index[word] for word in words], dtype=np.intp)])

    def weight(self, scheme: str = "ppmi", *, smoothing: float = 1.0) -> "Space":
        """Weight counts by ppmi, epmi, plmi or plog. Column totals are raised to `smoothing`.

        epmi is P(context | word) / P(context), and ppmi is ln max(epmi, 1). plmi is count · ppmi,
        and plog is ln max(count, 1).

        >>> Space(["car", "bus"], [[2, 0], [0, 2]]).weight("epmi")["car"].tolist()
        [2.0, 0.0]
        """
        check_choice("weighting", scheme, WEIGHTINGS)
        if not 0 < smoothing <= 1:
            raise InputError(f"The smoothing is {smoothing}. Give a number above 0, up to 1.")
        totals = np.abs(sizes(self.vectors, "sum", axis=0)) ** smoothing
        return self._after(Weighting(scheme, totals.sum() * inverse(totals)), self.columns)

    def normalise(self, by: str = "length", *, whole: bool = False) -> "Space":
        """Divide each row, or else the whole matrix, by its Euclidean length or by its sum.

        >>> Space(["car"], [[1, 3]]).normalise("sum")["car"].tolist()
        [0.25, 0.75]
        """
        check_choice("normalisation", by, SIZES)
        if not whole:
            return self._after(RowNormalisation(by), self.columns)
        of_rows = sizes(as_float(self.vectors), by, axis=1)
        size = float(of_rows.sum() if by == "sum" else np.linalg.norm(of_rows))
        return self._after(Scaling(1 / size if size else 0.0), self.columns)

    def select(self, count: int, *, by: str = "sum") -> "Space":
        """Keep the `count` columns with the largest sum or length, largest first.

        >>> Space(["car"], [[1, 5, 3]], columns=["eat", "drive", "stop"]).select(2).columns
        ['drive', 'stop']
        """
        check_choice("criterion", by, SIZES)
        _check_positive("columns to keep", count)
        kept = np.argsort(-sizes(as_float(self.vectors), by, axis=0), kind="stable")[:count]
        return self._after(Selection(kept), self.columns and [self.columns[i] for i in kept])

    def reduce(
        self, method: str, dim: int, *, power: float = 1.0, seed: int = 0, exact: bool = True
    ) -> "Space":
        """Reduce to `dim` dimensions by "svd", which gives rows of U·S^power, or by "nmf".

        `exact=False` takes a randomised SVD, which is much quicker on a large matrix.

        SVD is uncentred. NMF gives each row's non-negative least-squares weights on its components.

        >>> Space(["car", "bus", "book"], [[3, 4, 0], [4, 3, 0], [0, 0, 2]]).reduce("svd", 2).dim
        2
        """
        check_choice("reduction", method, ("svd", "nmf"))
        _check_positive("dimensions", dim)
        matrix = as_float(self.vectors)
        most = min(matrix.shape)
        if not most:
            raise InputError("The space is empty, so there is nothing to reduce.")
        if not np.isfinite(cells(matrix)).all():
            raise InputError("The vectors hold NaN or infinity. Replace those values first.")
        if dim > most:
            message = f"{len(self)} words by {self.dim} columns give {most} dimensions, not {dim}."
            warnings.warn(message, RolevecWarning, stacklevel=2)
            dim = most
        if method == "nmf":
            return self._after(reduction.nmf(matrix, dim, seed), None)
        return self._after(reduction.svd(matrix, dim, power, seed, exact), None)

    def project(
        self, words: Iterable[str], counts: Any, columns: Sequence[str] | None = None
    ) -> "Space":
        """A peripheral space: new rows of counts, put through the operations of this one.

        With `columns`, the counts are matched to the original columns by name.

        >>> core = Space(["car"], [[3, 4]], columns=["drive", "stop"]).normalise()
        >>> core.project(["red_car"], [[2, 0]], columns=["stop", "drive"])["red_car"].tolist()
        [0.0, 1.0]
        """
        new = Space(words, counts, columns)
        matrix = new.vectors
        if new.columns is not None and self._contexts not in (None, new.columns):
            matrix = _aligned(matrix, new.columns, self._contexts or [])
        if matrix.shape[1] != self._context_count:
            raise InputError(
                f"The new rows have {matrix.shape[1]} columns, but the core space was built from "
                f"{self._context_count}. Count them over the same contexts."
            )
        return self._derived(new.words, replay(self.operations, matrix), self.columns)

    def stack(self, other: "Space", *, beside: bool = False) -> "Space":
        """Add the words of another space below these, or its columns `beside` these.

        >>> Space(["car"], [[1, 2]]).stack(Space(["bus"], [[3, 4]])).words
        ['car', 'bus']
        """
        if beside:
            if self.index.keys() != other.index.keys():
                word = min(self.index.keys() ^ other.index.keys())
                raise InputError(f"Only one space has {word!r}. Side by side, both need each word.")
            right = other.vectors[[other.index[word] for word in self.words]]
            names = [*(self.columns or []), *(other.columns or [])]
            named = len(set(names)) == self.dim + other.dim
            return Space(self.words, _joined([[self.vectors, right]]), names if named else None)
        check_comparable(self, other)
        vectors = _joined([[self.vectors], [other.vectors]])
        return self._derived(self.words + other.words, vectors, self.columns)

    def similarity(
        self, a: str, b: str, *, measure: str = "cosine", among: "Space | None" = None
    ) -> float:
        """By cosine, dot, euclidean or lin, with `b` from `among` if given. NaN if unknown.

        euclidean is 1 / (1 + ‖u - v‖). lin is the sum of u + v where both are positive, over its
        sum everywhere, and is refused on negative values. A vector of zeros has no cosine.

        >>> Space(["car", "bus"], [[1, 2], [3, 4]]).similarity("car", "bus", measure="dot")
        11.0
        """
        other = self if among is None else among
        check_comparable(self, other)
        if a not in self or b not in other:
            return np.nan
        return float(similarity(as_float(self[a]), as_float(other[b]), measure))

    def neighbours(
        self,
        query: str | Array,
        k: int = 10,
        *,
        measure: str = "cosine",
        among: "Space | None" = None,
    ) -> list[tuple[str, float]]:
        """The `k` words nearest to a word or a vector, nearest first, with their similarities.

        A word is not its own neighbour, but every word of `among` is a candidate.

        >>> Space(["car", "bus", "book"], [[1, 0], [2, 0], [0, 1]]).neighbours("car", 1)
        [('bus', 1.0)]
        """
        _check_positive("neighbours", k)
        if isinstance(query, str) and query not in self:
            raise InputError(f"The space has no word {query!r}. Check its case and any tag.")
        vector = self[query] if isinstance(query, str) else np.asarray(query)
        if vector.shape != (self.dim,):
            raise InputError(f"The vector has shape {vector.shape}, but needs ({self.dim},).")
        candidates = self if among is None else among
        check_comparable(self, candidates)
        scores = similarity_to_rows(vector, candidates.vectors, measure)
        if among is None and isinstance(query, str):
            scores[self.index[query]] = np.nan
        best = np.argsort(-scores, kind="stable")[:k]
        return [(candidates.words[i], float(scores[i])) for i in best if not np.isnan(scores[i])]

    def _after(self, operation: Operation, columns: list[str] | None) -> "Space":
        result = self._derived(self.words, operation(as_float(self.vectors)), columns)
        result.operations += (operation,)
        return result

    def _derived(self, words: list[str], vectors: Matrix, columns: list[str] | None) -> "Space":
        result = Space(words, vectors, columns)
        result.operations = self.operations
        result._contexts, result._context_count = self._contexts, self._context_count
        return result


def check_comparable(first: Space, second: Space) -> None:
    """Refuse two spaces whose columns plainly do not mean the same."""
    remedy = "Build one as a peripheral space of the other, with --core or Space.project."
    if first.dim != second.dim:
        raise InputError(f"One space has {first.dim} dimensions and one {second.dim}. {remedy}")
    if first.columns and second.columns and first.columns != second.columns:
        raise InputError(f"The two spaces have different columns, or another order. {remedy}")


def _as_matrix(vectors: Any) -> Matrix:
    if is_sparse(vectors):
        from scipy.sparse import csr_array

        matrix = csr_array(vectors)
    else:
        matrix = np.asarray(vectors)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"The vectors have shape {matrix.shape} and type {matrix.dtype}. "
            "Give a matrix of numbers, with one row for each word."
        )
    return matrix


def _positions(labels: list[str], kind: str, expected: int) -> dict[str, int]:
    if len(labels) != expected:
        raise InputError(f"There are {len(labels)} {kind}s, but the matrix needs {expected}.")
    positions = {label: position for position, label in enumerate(labels)}
    if len(positions) < len(labels):
        [(label, count)] = Counter(labels).most_common(1)
        raise InputError(f"The {kind} {label!r} occurs {count} times. Each may occur only once.")
    return positions


def _check_positive(what: str, count: int) -> None:
    if count < 1:
        raise InputError(f"The number of {what} is {count}. Give 1 or more.")


def _aligned(counts: Matrix, columns: list[str], contexts: list[str]) -> Matrix:
    from scipy.sparse import csr_array

    position = {context: i for i, context in enumerate(contexts)}
    moves = [(i, position[column]) for i, column in enumerate(columns) if column in position]
    if not moves:
        raise InputError("No column is one of the core space's. Count over the same contexts.")
    if len(moves) < len(columns):
        message = f"Left out {len(columns) - len(moves):,} columns that the core space lacks."
        warnings.warn(message, RolevecWarning, stacklevel=3)
    ones = np.ones(len(moves), counts.dtype)
    return counts @ csr_array((ones, np.transpose(moves)), shape=(len(columns), len(contexts)))


def _joined(grid: list[list[Matrix]]) -> Matrix:
    if not any(is_sparse(matrix) for row in grid for matrix in row):
        return np.block(grid)
    from scipy.sparse import block_array, csr_array

    return block_array([[csr_array(matrix) for matrix in row] for row in grid], format="csr")
