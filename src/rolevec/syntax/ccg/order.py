"""The derivation of a CCG tree: each matrix is applied where its word meets its argument."""

from collections.abc import Iterable
from typing import NamedTuple

from rolevec.syntax.ccg.categories import Constituent
from rolevec.syntax.ccg.signs import Sign
from rolevec.syntax.derivation import BARE, Derivation


class Filling(NamedTuple):
    word: int
    slot: str
    argument: int  # Its head word


def derive(
    tree: list[Constituent], signs: list[Sign], fillings: Iterable[Filling], empty: set[int]
) -> Derivation:
    spans = _spans(tree)
    functors, slots = _applications(tree, signs, spans, fillings)
    awaited = _awaited(tree, spans, functors, slots)
    derivation, nodes = Derivation(), list[int | None]()
    for place, (_, children, token) in enumerate(tree):
        word = spans[place].start
        ordered = sorted(children, key=lambda child: child != functors.get(place))
        first, second, *_ = [*(n for c in ordered if (n := nodes[c]) is not None), None, None]
        if token and word not in empty:
            names = (slots.get(word, {}).get(node, BARE) for node in awaited[place])
            nodes.append(derivation.leaf(word, *names))
        elif first is None:
            nodes.append(None)
        else:
            rule = derivation.apply if place in functors else derivation.add
            nodes.append(rule(first, second))
    return derivation


def _spans(tree: list[Constituent]) -> list[range]:
    spans: list[range] = []
    words = 0
    for node in tree:
        words += node.token is not None
        spans.append(range(spans[node.children[0]].start if node.children else words - 1, words))
    return spans


def _applications(
    tree: list[Constituent], signs: list[Sign], spans: list[range], fillings: Iterable[Filling]
) -> tuple[dict[int, int], dict[int, dict[int, str]]]:
    """For each node that applies matrices, the child that has them; for each word, its nodes."""
    parents = {child: place for place, node in enumerate(tree) for child in node.children}
    leaves = [place for place, node in enumerate(tree) if node.token]
    heads = [sign.head.words for sign in signs]
    functors: dict[int, int] = {}
    slots: dict[int, dict[int, str]] = {}
    for word, slot, argument in fillings:
        functor = leaves[word]
        while argument not in spans[node := parents[functor]]:
            functor = node
        [sister] = set(tree[node].children) - {functor}
        # In "asked Bo | to pay", the subject of "pay" lies inside another word's phrase.
        inside = [head for head in heads[sister] if head in spans[sister]]
        if (argument in inside or not inside) and functors.setdefault(node, functor) == functor:
            slots.setdefault(word, {}).setdefault(node, slot)
    return functors, slots


def _awaited(
    tree: list[Constituent],
    spans: list[range],
    functors: dict[int, int],
    slots: dict[int, dict[int, str]],
) -> list[list[int]]:
    """For each node, those above it that fill its open slots, the nearest last.

    Sisters' open slots are summed by position, so a word also gets a bare slot for each one that
    its phrase fills later than a slot of its own.
    """
    wanted: list[set[int]] = []
    for place, node in enumerate(tree):
        below = (wanted[child] for child in node.children)
        own = slots.get(spans[place].start, {}) if node.token else {}
        wanted.append(set(own).union(*below) - {place})
    awaited: list[list[int]] = [[] for _ in tree]
    for place in reversed(range(len(tree))):
        for child in tree[place].children:
            above = awaited[place] + [place] * (functors.get(place) == child)
            while above and above[-1] not in wanted[child]:
                above.pop()
            awaited[child] = above
    return awaited
