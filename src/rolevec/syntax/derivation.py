"""The binary tree along which PLF and the lexical function compose (PLF 2.1, 2.2)."""

from itertools import zip_longest
from typing import Any, NamedTuple, Self

# A slot names one matrix of a word (PLF Table 1).
SUBJECT, OBJECT, INDIRECT_OBJECT = "s", "o", "io"
ADJECTIVE, DETERMINER, PREPOSITION = "n", "d", "p"
ADVERB, ADVERB_SUBJECT = "v", "vs"  # quickly: on a verb phrase, and then on its subject
DEGREE, DEGREE_NOUN = "a", "an"  # very: on an adjective, and then on its noun
BARE = "-"  # A CCG category has this slot, but no phrase trains it. Its argument is only added.
TRAINED = (
    *(SUBJECT, OBJECT, INDIRECT_OBJECT, ADJECTIVE, DETERMINER, PREPOSITION),
    *(ADVERB, ADVERB_SUBJECT, DEGREE, DEGREE_NOUN),
)
# The lexical function has a matrix for a verb without an object, and a tensor for one with.
INTRANSITIVE, TRIPLE = "i", "svo"
VERB_SLOTS = {"agent": SUBJECT, "patient": OBJECT, "recipient": INDIRECT_OBJECT}

Use = tuple[int, str]  # A word and one of its slots


class Leaf(NamedTuple):
    word: int
    slots: tuple[str, ...]  # The last is filled first.


class Join(NamedTuple):
    """Function application of `left` to `right`, or else their symmetric composition."""

    left: int
    right: int
    applies: bool
    uses: tuple[Use, ...]  # The matrices whose sum is applied


class Derivation:
    """Nodes with children before parents, so that no walk needs recursion. The last is the root.

    Each word is in at most one leaf. Empty words, such as the copula, are in none.
    """

    def __init__(self) -> None:
        self.nodes: list[Leaf | Join] = []
        self._open: list[list[tuple[Use, ...]]] = []  # Each node's unsaturated matrices

    @classmethod
    def from_lists(cls, nodes: list[list[Any]]) -> Self:
        """A finished derivation, from its nodes as JSON gives them back."""
        derivation = cls()
        for node in nodes:
            if len(node) == len(Leaf._fields):
                derivation.nodes.append(Leaf(node[0], tuple(node[1])))
            else:
                left, right, applies, uses = node
                derivation.nodes.append(Join(left, right, applies, tuple(map(tuple, uses))))
        return derivation

    def leaf(self, word: int, *slots: str) -> int:
        self.nodes.append(Leaf(word, slots))
        self._open.append([() if slot == BARE else ((word, slot),) for slot in slots])
        return len(self.nodes) - 1

    def apply(self, functor: int, argument: int | None) -> int:
        """Fill the functor's last slot. The argument's own open slots join those that are left."""
        if argument is None or not self._open[functor]:
            return self.add(functor, argument)
        *left_open, uses = self._open[functor]
        if self._open[argument]:
            left_open = _summed(left_open, self._open[argument][: len(left_open)])
        return self._join(Join(functor, argument, True, uses), left_open)

    def add(self, left: int, right: int | None) -> int:
        """Symmetric composition. A slot that only one sister has is carried up as it is."""
        if right is None:
            return left
        return self._join(
            Join(left, right, False, ()), _summed(self._open[left], self._open[right])
        )

    def _join(self, node: Join, unsaturated: list[tuple[Use, ...]]) -> int:
        self.nodes.append(node)
        self._open.append(unsaturated)
        return len(self.nodes) - 1


def _summed(left: list[tuple[Use, ...]], right: list[tuple[Use, ...]]) -> list[tuple[Use, ...]]:
    return [a + b for a, b in zip_longest(left, right, fillvalue=())] if right else left
