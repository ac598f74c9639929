"""A part of a text's vector: a summand, with the words and the matrices that made it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from rolevec.arrays import Array
from rolevec.errors import InputError
from rolevec.syntax.parse import Word

MAX_SIDE = 5_000  # A factor of 5,000 by 5,000 takes 200 MB.


class Operator(Protocol):
    """A linear map that was applied to a word on its way up."""

    @property
    def name(self) -> str: ...

    def __call__(self, rows: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class Part:
    """One of the vectors that add up to a text's vector, and the words that it stands for.

    `label` names it in formulas and explanations, and `role` groups it in `Explanation.by_role`.

    >>> Part("bias", (), np.ones(3), role="constant")
    Part(label='bias', words=(), role='constant')
    """

    label: str
    words: tuple[Word, ...]
    vector: Array = field(repr=False)
    role: str = field(default="", kw_only=True)
    # For a part with matrices: its word's own vector, and what was applied to it, innermost first
    source: Array | None = field(default=None, repr=False, kw_only=True)
    operators: tuple[Operator, ...] = field(default=(), repr=False, kw_only=True)


def whole_text(label: str, words: Iterable[Word], vector: Array | None) -> Part:
    """A text as one part, for a composition that is no sum."""
    in_order = tuple(sorted(set(words), key=lambda word: word.index))
    return Part(label, in_order, np.empty(0) if vector is None else vector, role="text")


def sum_formula(parts: Iterable[Part]) -> str:
    """The simplest parts come first. A label in words, such as a link's, gets brackets."""

    def complexity(part: Part) -> tuple[int, int, list[int]]:
        return len(part.words), len(part.operators), [word.index for word in part.words]

    labels = (
        f"[{part.label}]" if " " in part.label and not part.operators else part.label
        for part in sorted(parts, key=complexity)
    )
    return " + ".join(labels) or "0"


def grouped(formula: str) -> str:
    """
    >>> grouped("dog"), grouped("BIG·dog"), grouped("(A + B)"), grouped("(A + B)·(c + d)")
    ('dog', '(BIG·dog)', '(A + B)', '((A + B)·(c + d))')
    """
    depth = 0
    for letter in formula:
        depth += (letter == "(") - (letter == ")")
        if letter in " ·" and not depth:
            return f"({formula})"
    return formula


def source_of(part: Part) -> Array:
    return np.asarray(part.vector if part.source is None else part.source, np.float64)


def matrix_of(part: Part) -> Array:
    """The product of a part's operators. Without any it is the identity (CC eq. 19)."""
    rows = np.eye(len(small_source(part)))
    for operator in part.operators:
        rows = operator(rows)
    return rows.T


def small_source(part: Part) -> Array:
    source = source_of(part)
    if len(source) > MAX_SIDE:
        raise InputError(
            f"This factor would have {len(source):,} rows, and the limit is {MAX_SIDE:,}. "
            "Use its cosine, a shorter text or a smaller space."
        )
    return source
