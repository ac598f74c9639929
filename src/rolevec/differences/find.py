"""Find what changed between two texts. docs/differences.md gives the rules."""

from collections.abc import Iterable

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.forms import changed_forms
from rolevec.differences.kinds import KINDS, STRUCTURAL, Difference
from rolevec.differences.operators import moved_operators
from rolevec.differences.order import unexplained_grammar, unexplained_order
from rolevec.differences.passives import is_passive_of
from rolevec.differences.reading import read
from rolevec.differences.signature import signature
from rolevec.differences.swaps import swaps
from rolevec.differences.wording import Wording
from rolevec.syntax.parse import Parse

__all__ = ["KINDS", "STRUCTURAL", "Difference", "differences", "signature"]


def differences(
    a: Parse, b: Parse, opposites: Iterable[tuple[str, str]] = ()
) -> tuple[Difference, ...]:
    """In the order of `KINDS`. `opposites` are pairs of words to know besides the bundled ones."""
    left, right = read(a), read(b)
    if is_passive_of(left, right) or is_passive_of(right, left):
        return ()
    pair = Comparison(left, right)
    changes = list(changed_forms(pair))
    if not pair.same_keys:
        wording = Wording(pair, opposites)
        moves = [] if wording.has_converse else swaps(pair)
        moves = moves or list(moved_operators(pair, wording.negations))
        changes += wording.changes
        changes += moves or [*unexplained_order(pair), *unexplained_grammar(pair)]
    changes.sort(key=lambda change: (KINDS.index(change.kind), change.left, change.right))
    return tuple(_difference(pair, change) for change in changes)


def _difference(pair: Comparison, change: Change) -> Difference:
    (left, before), (right, after) = pair.a.quote(change.left), pair.b.quote(change.right)
    return Difference(change.kind, left, right, (before, after))
