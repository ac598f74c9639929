"""A text under the lexical function, as matrices times vectors (CC eq. 16, 18, 19)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, inverse, lengths
from rolevec.composition.matrices import BuiltTensor, Function, Matrix, Tensor
from rolevec.composition.parts import Part, grouped, source_of
from rolevec.syntax.derivation import Leaf
from rolevec.syntax.parse import Parse


class Call(NamedTuple):
    """A functor with the nodes of its arguments, the subject first."""

    word: int
    function: Function
    arguments: tuple[int, ...]


class Plan(NamedTuple):
    calls: dict[int, list[Call]]  # By the node at which a functor gets its last argument
    consumed: set[int]  # Nodes that are arguments, and so are not added
    backed_off: tuple[str, ...]
    asked: int  # How many functors the text has

    @property
    def functors(self) -> set[int]:
        return {call.word for calls in self.calls.values() for call in calls}


@dataclass(frozen=True, eq=False)
class Unfolded:
    """A verb's tensor as a matrix on subject ⊗ object, in the few dimensions that it reads.

    Eq. 18's fourth-order tensor then has far fewer than dim⁴ cells, and the same product.
    """

    name: str
    tensor: Tensor | BuiltTensor

    def __call__(self, rows: Array) -> Array:
        return self.tensor.unfolded(rows)


@dataclass(frozen=True, eq=False)
class Blocks:
    """Matrices side by side, for their vectors end to end: A x + B y = [A, B]·[x; y]."""

    name: str
    parts: Sequence[Part]

    def __call__(self, rows: Array) -> Array:
        ends = np.cumsum([len(source_of(part)) for part in self.parts])
        pieces = zip(self.parts, np.split(rows, ends[:-1], axis=-1), strict=True)
        return sum(part.operators[0](x) if part.operators else x for part, x in pieces)  # type: ignore[return-value]


def outer_calls(parse: Parse, plan: Plan, vectors: list[Array]) -> tuple[list[Part], Array]:
    """The calls and lone words that add up to a text's vector, and the sum of what they act on.

    `vectors` are those of the derivation's nodes.
    """
    words = parse.words
    summands: list[list[tuple[Part, Array]]] = []
    for i, node in enumerate(parse.derivation.nodes):
        if isinstance(node, Leaf):
            part = Part(words[node.word].lemma, (words[node.word],), vectors[i])
            summands.append([(part, vectors[i])] if vectors[i].any() else [])
            continue
        summands.append(summands[node.left])
        if node.right not in plan.consumed:
            summands[i] += summands[node.right]
        for call in plan.calls.get(i, []):
            inner = [[part for part, _ in summands[n]] for n in call.arguments]
            arguments = [vectors[n] for n in call.arguments]
            part = _called(call.function, inner, arguments)
            covered = words[call.word], *(w for parts in inner for p in parts for w in p.words)
            summands[i].append((replace(part, words=covered), np.sum(arguments, axis=0)))
    outer = summands[-1] if summands else []
    return [part for part, _ in outer], np.sum([plain for _, plain in outer], axis=0)


def as_one(parts: Sequence[Part]) -> Part:
    """A sum of calls as a single matrix times a single vector."""
    if len(parts) == 1:
        return parts[0]
    names = [part.operators[0].name if part.operators else "I" for part in parts]
    sources = (p.label.removeprefix(f"{name}·") for p, name in zip(parts, names, strict=True))
    blocks = Blocks(f"[{', '.join(names)}]", parts)
    return Part(
        f"{blocks.name}·({'; '.join(sources)})",
        tuple(word for part in parts for word in part.words),
        np.sum([part.vector for part in parts], axis=0),
        source=np.concatenate([source_of(part) for part in parts]),
        operators=(blocks,),
    )


def _called(function: Function, inner: list[list[Part]], arguments: list[Array]) -> Part:
    operator = function if isinstance(function, Matrix) else Unfolded(function.name, function)
    source = arguments[0] if isinstance(function, Matrix) else function.source(*arguments)
    product = operator(source)
    shrink = inverse(lengths(product[None]))
    names = (grouped(" + ".join(part.label for part in parts) or "0") for parts in inner)
    label = f"{function.name}·{grouped(' ⊗ '.join(names))}"
    return Part(label, (), product * shrink, source=source * shrink, operators=(operator,))
