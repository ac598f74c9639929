"""Find what changed between two texts. docs/differences.md gives the rules."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rolevec.differences.bearing import bearing, bearing_of_move
from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.document import Document, read
from rolevec.differences.forms import changed_forms
from rolevec.differences.kinds import KINDS, STRUCTURAL, Difference, difference
from rolevec.differences.operators import moved_operators
from rolevec.differences.order import unexplained_grammar, unexplained_order
from rolevec.differences.passives import is_passive_of
from rolevec.differences.reading import Reading
from rolevec.differences.sentences import Group, align_sentences
from rolevec.differences.signature import signature
from rolevec.differences.swaps import swaps
from rolevec.differences.wording import Wording
from rolevec.syntax.parse import Parse

__all__ = [
    "KINDS",
    "STRUCTURAL",
    "Compared",
    "Difference",
    "compare_sentences",
    "differences",
    "signature",
]

Pairs = Iterable[tuple[str, str]]


class Compared(NamedTuple):
    """Sentences that correspond, and differ. An added or removed one has "" for a counterpart."""

    left: str
    right: str
    differences: tuple[Difference, ...]


def differences(a: Parse, b: Parse, opposites: Pairs = ()) -> tuple[Difference, ...]:
    """What changed from `a` to `b`, in the order of `KINDS` and then of the sentences.

    `opposites` are pairs of words to know besides the bundled ones.
    """
    found = (each for group in compare_sentences(a, b, opposites) for each in group.differences)
    return tuple(sorted(found, key=lambda each: KINDS.index(each.kind)))


def compare_sentences(a: Parse, b: Parse, opposites: Pairs = ()) -> list[Compared]:
    """The same differences, with the sentences that they are in, in the order of `b`."""
    first, second = read(a), read(b)
    compared = []
    for group in _groups(first, second):
        left, right = Reading(first, group.left), Reading(second, group.right)
        found = list(_within(left, right, opposites))
        if group.moved:
            whole = left.quote(range(len(left.items))), right.quote(range(len(right.items)))
            found.append(difference("order", *whole, bearing_of_move(left, right)))
        if found:
            compared.append(Compared(left.text, right.text, tuple(found)))
    return compared


def _groups(a: Document, b: Document) -> list[Group]:
    """Those that may differ."""
    left, right = ([document.text(items) for items in document.sentences] for document in (a, b))
    return [
        group
        for group in align_sentences(left, right)
        if group.moved or [left[i] for i in group.left] != [right[j] for j in group.right]
    ]


def _within(left: Reading, right: Reading, opposites: Pairs) -> Iterator[Difference]:
    if is_passive_of(left, right) or is_passive_of(right, left):
        return
    pair = Comparison(left, right)
    changes = _changes(pair, opposites)
    for change in changes:
        quotes = left.quote(change.left), right.quote(change.right)
        yield difference(change.kind, *quotes, bearing(pair, change, changes))


def _changes(pair: Comparison, opposites: Pairs) -> list[Change]:
    changes = list(changed_forms(pair))
    if not pair.same_keys:
        wording = Wording(pair, opposites)
        moves = [] if wording.has_converse else swaps(pair)
        moves = moves or list(moved_operators(pair, wording.negations))
        changes += wording.changes
        changes += moves or [*unexplained_order(pair), *unexplained_grammar(pair)]
    return sorted(changes, key=lambda change: (KINDS.index(change.kind), change.left, change.right))
