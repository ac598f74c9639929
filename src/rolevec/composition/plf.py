"""The Practical Lexical Function model: a word is a vector and one matrix for each argument."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from rolevec.arrays import Array, inverse, lengths, unit
from rolevec.composition.base import Composed, Composition
from rolevec.composition.functors import Functors
from rolevec.composition.kernel import ConvolutionKernel, matrix_kernel
from rolevec.composition.lexicon import Lexicon, Words
from rolevec.composition.matrices import Matrix, symbol
from rolevec.composition.parts import Part
from rolevec.composition.program import Program
from rolevec.composition.settings import PLFSettings
from rolevec.composition.slots import slots_of
from rolevec.syntax.derivation import ADJECTIVE, BARE, VERB_SLOTS, Leaf, Use
from rolevec.syntax.parse import Parse


class Meaning(NamedTuple):
    vector: Array  # (dim,)
    matrices: tuple[Any, ...] = ()  # One for each open argument, innermost last


def apply(functor: Meaning, argument: Meaning) -> Meaning:
    """Function application (PLF Figure 1).

    >>> big = Meaning(np.array([1, 0]), (np.array([[0, 1], [1, 0]]),))
    >>> apply(big, Meaning(np.array([2, 3]))).vector  # big + BIG·house
    array([4, 2])
    """
    *unsaturated, last = functor.matrices
    carried = _summed(unsaturated, argument.matrices[: len(unsaturated)])
    return Meaning(functor.vector + last @ argument.vector, carried)


def symmetric(left: Meaning, right: Meaning) -> Meaning:
    """Symmetric composition (PLF Table 3): vector with vector, n-th matrix with n-th matrix."""
    return Meaning(left.vector + right.vector, _summed(left.matrices, right.matrices))


def _summed(left: Sequence[Any], right: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(b if a is None else a if b is None else a + b for a, b in zip_longest(left, right))


Summand = tuple[Matrix, float]  # A word's matrix for one slot, and its gain


@dataclass(frozen=True)
class MatrixSum:
    """The matrices that meet in one slot, with the settings that say how they act."""

    summands: tuple[Summand, ...]
    settings: PLFSettings

    def __add__(self, other: "MatrixSum") -> "MatrixSum":
        return MatrixSum(self.summands + other.summands, self.settings)

    def __matmul__(self, vector: Array) -> Array:
        return self.at(vector)(vector)

    def at(self, vector: Array) -> "Application":
        """Once the argument is known, scaling M x is a number, and the whole is linear."""
        terms = []
        for matrix, scale in self.summands:
            if self.settings.unit_products:
                scale *= float(inverse(lengths(matrix(vector)[None]))[0])
                if self.settings.weigh_by == "argument":
                    scale *= min(float(lengths(vector)), 1)
            terms.append((matrix, scale))
        return Application(self.settings.keep if terms else 1.0, tuple(terms))


@dataclass(frozen=True, eq=False)
class Application:
    """The linear map keep · I + Σ scale · M."""

    keep: float
    terms: tuple[Summand, ...]

    @property
    def name(self) -> str:
        names = " + ".join(matrix.name for matrix, _ in self.terms)
        return f"({names})" if len(self.terms) > 1 else names

    def __call__(self, rows: Array) -> Array:
        return sum((scale * matrix(rows) for matrix, scale in self.terms), self.keep * rows)


class PLF(Composition):
    def __init__(self, lexicon: Lexicon, functors: Functors, settings: PLFSettings) -> None:
        self.lexicon, self.functors, self.settings = lexicon, functors, settings
        self.space_name = lexicon.name
        self._identity = Matrix("I", np.eye(lexicon.dim, dtype=np.float32))

    def compose(self, parse: Parse) -> Array | None:
        """The obvious form: the two rules, node by node."""
        words = Words([parse], self.lexicon)
        vectors, weights = words.vectors(), words.weights()
        meanings: list[Meaning] = []
        for node in parse.derivation.nodes:
            if isinstance(node, Leaf):
                uses = [[] if slot == BARE else [(node.word, slot)] for slot in node.slots]
                matrices = tuple(self._sum(parse, use, weights) for use in uses)
                meaning = Meaning(
                    self._share(node) * weights[node.word] * vectors[node.word], matrices
                )
            else:
                rule = apply if node.applies else symmetric
                meaning = rule(meanings[node.left], meanings[node.right])
                if self.settings.rescale:
                    meaning = meaning._replace(vector=unit(meaning.vector))
            meanings.append(meaning)
        return meanings[-1].vector if meanings else None

    def parts(self, parse: Parse) -> list[Part]:
        """One for each word: its vector, times every matrix that is applied above it."""
        words = Words([parse], self.lexicon)
        sources, weights = words.vectors(), words.weights()
        rows = np.zeros_like(sources)
        applied: list[list[Application]] = [[] for _ in sources]
        below: list[list[int]] = []
        for node in parse.derivation.nodes:
            if isinstance(node, Leaf):
                sources[node.word] *= self._share(node) * weights[node.word]
                rows[node.word] = sources[node.word]
                below.append([node.word])
                continue
            if node.uses:
                inner = below[node.right]
                operator = self._sum(parse, node.uses, weights).at(rows[inner].sum(axis=0))
                rows[inner] = operator(rows[inner])
                for word in inner:
                    applied[word].append(operator)
            below.append(below[node.left])
            below[-1] += below[node.right]
            if self.settings.rescale:
                scale = float(inverse(lengths(rows[below[-1]].sum(axis=0, keepdims=True)))[0])
                rows[below[-1]] *= scale
                sources[below[-1]] *= scale
        all_words, slots = parse.words, slots_of(parse)
        return [
            Part(
                "·".join([*(step.name for step in reversed(applied[i])), all_words[i].lemma]),
                (all_words[i],),
                rows[i],
                role=slots[i],
                source=sources[i],
                operators=tuple(applied[i]),
            )
            for i in (below[-1] if below else [])
            if weights[i]
        ]

    def as_kernel(self) -> ConvolutionKernel:
        return matrix_kernel(self.parts)

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        words, program, settings = Words(parses, self.lexicon), Program(), self.settings
        ids, weights = words.ids.tolist(), words.weights().tolist()
        counted = np.zeros(len(ids))
        roots, lacking, asked = [], [], []
        for parse, start in zip(parses, words.starts, strict=False):
            lemmas, nodes, missing, count = parse.tokens.lemmas, [], [], 0
            for node in parse.derivation.nodes:
                if isinstance(node, Leaf):
                    token = start + node.word
                    counted[token] = weight = weights[token]
                    nodes.append(program.leaf(ids[token], self._share(node) * weight))
                    continue
                right = nodes[node.right]
                nodes.append(
                    program.join(nodes[node.left], right, settings.keep if node.uses else 1)
                )
                for word, slot in node.uses:
                    matrix, own = self._matrix(lemmas[word], slot)
                    program.product(
                        nodes[-1], matrix, self._gain(slot, weights[start + word]), right
                    )
                    count += 1
                    if not own:
                        missing.append(symbol(lemmas[word], slot))
            roots.append(nodes[-1] if nodes else 0)
            lacking.append(tuple(missing))
            asked.append(count)
        vectors = program.run(
            words.entries.vectors,
            unit_products=settings.unit_products,
            follow_arguments=settings.weigh_by == "argument",
            rescale=settings.rescale,
        )
        guesses = zip(words.guesses(counted), lacking, asked, strict=True)
        return Composed(
            vectors[roots], [g._replace(backed_off=b, functors=n) for g, b, n in guesses]
        )

    def _matrix(self, lemma: str, slot: str) -> tuple[Matrix, bool]:
        """The matrix for a use, and whether it is the word's own (PLF 2.3)."""
        own = self.functors.get(lemma, slot) if self.settings.own_matrices else None
        if isinstance(own, Matrix) and own.own:
            return own, True
        shared = self.functors.back_off(lemma, slot) if self.settings.back_off == "shared" else None
        return shared or self._identity, False

    def _gain(self, slot: str, weight: float) -> float:
        """A frequent verb or adjective must not mute its argument, but "the" adds little."""
        settings, of_verb = self.settings, slot in VERB_SLOTS.values()
        if settings.weigh_by == "argument" and (of_verb or slot == ADJECTIVE):
            weight = 1.0
        return settings.gain * weight * (1.0 if of_verb else settings.modifier_gain)

    def _sum(self, parse: Parse, uses: Sequence[Use], weights: Array) -> MatrixSum:
        summands = []
        for word, slot in uses:
            matrix, _ = self._matrix(parse.tokens.lemmas[word], slot)
            named = replace(matrix, name=symbol(parse.tokens.lemmas[word], slot))
            summands.append((named, self._gain(slot, float(weights[word]))))
        return MatrixSum(tuple(summands), self.settings)

    def _share(self, leaf: Leaf) -> float:
        return self.settings.functor_weight if set(leaf.slots) - {BARE} else 1.0
