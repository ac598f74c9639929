"""How far a rule alone can say whether a difference changes the meaning."""

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.kinds import DECISIVE, HARMLESS, OPEN, STRUCTURAL
from rolevec.differences.reading import Reading

_SURE = frozenset({"role-swap", "direction", "number", "literal"})


def bearing(pair: Comparison, change: Change, changes: list[Change]) -> str:
    """That of one among all the `changes` between two sentences."""
    alone = change.kind in STRUCTURAL and len(changes) == 1
    return DECISIVE if alone or change.kind in _SURE else OPEN


def bearing_of_move(left: Reading, right: Reading) -> str:
    """Statements may stand in any order, and steps may not."""
    states = any(role == "agent" for _, role, _ in left.arcs)
    return HARMLESS if states else DECISIVE
