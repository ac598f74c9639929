"""The lexical function model: a functor is a matrix or a tensor alone (CC eq. 15, 17)."""

from collections.abc import Sequence

import numpy as np

from rolevec.arrays import Array, lengths, unit
from rolevec.composition.base import Composed, Composition
from rolevec.composition.calls import Call, Plan, as_one, outer_calls
from rolevec.composition.functors import Functors
from rolevec.composition.kernel import ConvolutionKernel, matrix_kernel
from rolevec.composition.lexicon import Lexicon, Words
from rolevec.composition.matrices import symbol
from rolevec.composition.parts import Part, whole_text
from rolevec.composition.program import Program
from rolevec.composition.terms import JointTerm, cosine, matrix_factors
from rolevec.syntax import derivation as slot
from rolevec.syntax.derivation import Join, Leaf
from rolevec.syntax.parse import Parse

_KINDS = {
    (slot.ADJECTIVE,): slot.ADJECTIVE,
    (slot.DETERMINER,): slot.DETERMINER,
    (slot.SUBJECT,): slot.INTRANSITIVE,
    (slot.SUBJECT, slot.OBJECT): slot.TRIPLE,
    (slot.OBJECT, slot.SUBJECT): slot.TRIPLE,
}


class LexicalFunction(Composition):
    """Each product is scaled to length 1. A word beyond the model is added, and reported."""

    def __init__(self, lexicon: Lexicon, functors: Functors) -> None:
        self.lexicon, self.functors, self.space_name = lexicon, functors, lexicon.name

    def plan(self, parse: Parse) -> Plan:
        nodes, lemmas = parse.derivation.nodes, parse.tokens.lemmas
        filled = {use: i for i, n in enumerate(nodes) if isinstance(n, Join) for use in n.uses}
        rights = {i: node.right for i, node in enumerate(nodes) if isinstance(node, Join)}
        calls: dict[int, list[Call]] = {}
        backed_off, asked = [], 0
        for leaf in nodes:
            if not isinstance(leaf, Leaf) or set(leaf.slots) <= {slot.BARE}:
                continue
            asked += 1
            kind = _KINDS.get(leaf.slots)
            joins = [filled.get((leaf.word, name), -1) for name in sorted(leaf.slots, reverse=True)]
            saturated = min(joins) >= 0
            function = self.functors.get(lemmas[leaf.word], kind) if kind and saturated else None
            if function:
                call = Call(leaf.word, function, tuple(rights[join] for join in joins))
                calls.setdefault(max(joins), []).append(call)
            if not (function and function.own):
                backed_off.append(symbol(lemmas[leaf.word], slot.INTRANSITIVE))
        consumed = {node for group in calls.values() for call in group for node in call.arguments}
        return Plan(calls, consumed, tuple(backed_off), asked)

    def phrases(self, parse: Parse) -> list[Array]:
        """The obvious form: the vector of each node of the derivation."""
        words, plan = Words([parse], self.lexicon), self.plan(parse)
        leaves = words.vectors() * words.weights()[:, None]
        leaves[list(plan.functors)] = 0
        vectors: list[Array] = []
        for i, node in enumerate(parse.derivation.nodes):
            if isinstance(node, Leaf):
                vectors.append(leaves[node.word])
                continue
            vector = vectors[node.left] + (
                0 if node.right in plan.consumed else vectors[node.right]
            )
            for call in plan.calls.get(i, []):
                vector = vector + unit(call.function(*(vectors[n] for n in call.arguments)))
            vectors.append(vector)
        return vectors

    def compose(self, parse: Parse) -> Array | None:
        return self.phrases(parse)[-1] if parse.derivation.nodes else None

    def compose_all(self, parses: Sequence[Parse]) -> Composed:
        words, program = Words(parses, self.lexicon), Program()
        weights, plans = words.weights(), [self.plan(parse) for parse in parses]
        counted, roots = np.zeros(len(weights)), []
        for parse, plan, start in zip(parses, plans, words.starts, strict=False):
            nodes, functors = list[int](), plan.functors
            for i, node in enumerate(parse.derivation.nodes):
                if isinstance(node, Leaf):
                    token = start + node.word
                    counted[token] = weight = weights[token]
                    nodes.append(
                        program.leaf(words.ids[token], weight * (node.word not in functors))
                    )
                    continue
                keep = node.right not in plan.consumed
                nodes.append(program.join(nodes[node.left], nodes[node.right], keep))
                for call in plan.calls.get(i, []):
                    program.product(
                        nodes[-1], call.function, 1, *(nodes[n] for n in call.arguments)
                    )
            roots.append(nodes[-1] if nodes else 0)
        vectors = program.run(words.entries.vectors, unit_products=True, rescale=False)
        return Composed(
            vectors[roots],
            [
                guess._replace(backed_off=plan.backed_off, functors=plan.asked)
                for guess, plan in zip(words.guesses(counted), plans, strict=True)
            ],
        )

    def joint_term(self, a: Parse, b: Parse, score: float) -> JointTerm:
        (calls_a, plain_a), (calls_b, plain_b) = self._calls(a), self._calls(b)
        left, right = as_one(calls_a), as_one(calls_b)
        scale = 1 / float(lengths(left.vector) * lengths(right.vector))
        factors = matrix_factors(left, right, scale, score, cosine(plain_a, plain_b))
        whole_a = whole_text(self.as_formula(a), left.words, left.vector)
        whole_b = whole_text(self.as_formula(b), right.words, right.vector)
        return JointTerm(score, whole_a, whole_b, factors)

    def as_formula(self, parse: Parse) -> str:
        calls, _ = self._calls(parse)
        return " + ".join(call.label for call in calls) or "0"

    def as_kernel(self) -> ConvolutionKernel:
        return matrix_kernel(lambda parse: self._calls(parse)[0])

    def _calls(self, parse: Parse) -> tuple[list[Part], Array]:
        return outer_calls(parse, self.plan(parse), self.phrases(parse))
