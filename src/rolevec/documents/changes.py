"""`Change`, and the rows in which the views show two documents."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rolevec.differences.kinds import Difference
from rolevec.documents.document import Document, Passage
from rolevec.documents.pairing import Pair
from rolevec.explanation.marks import Piece, mark_pair, pieces
from rolevec.syntax.printing import clipped

Kind = Literal["changed", "added", "removed", "reworded", "moved"]
KINDS: tuple[Kind, ...] = ("changed", "added", "removed", "reworded", "moved")
SURE = 0.9  # A rewording with a lower probability is worth a look.
CAUTION = "This report aids a review and can miss a change. Read what you sign."


@dataclass(frozen=True, slots=True)
class Change:
    """One thing that happened between two versions of a document.

    `kind` is "changed", "added", "removed", "reworded" or "moved". `old` and `new` are the two
    passages, or None where there is none. `reason` says in a line what decided the kind, and
    `differences` lists all that differs in the wording. `probability` is the judge's, that the two
    say the same, or None where it was not asked. `moved` is also true of a passage that both moved
    and was rewritten.
    """

    kind: Kind
    old: Passage | None
    new: Passage | None
    reason: str = ""
    differences: tuple[Difference, ...] = ()
    probability: float | None = None
    moved: bool = False

    @property
    def alters_meaning(self) -> bool:
        return self.kind in ("changed", "added", "removed")

    @property
    def doubtful(self) -> bool:
        """Whether it is a rewording of which the judge is not sure."""
        return self.kind == "reworded" and self.probability is not None and self.probability < SURE

    @property
    def place(self) -> str:
        """Such as "line 12 → 14"."""
        lines = dict.fromkeys(passage.line for passage in (self.old, self.new) if passage)
        version = "" if self.old and self.new else "old " if self.old else "new "
        return f"{version}line {' → '.join(map(str, lines))}"

    @property
    def context(self) -> str:
        """The heading and the clause that it stands under, such as "Payment › 4.2".

        A passage that moved has both its places.
        """
        passages = (self.old, self.new) if self.moved else (self.new or self.old,)
        places = [
            " › ".join(clipped(part, 50) for part in (passage.section, passage.clause) if part)
            for passage in passages
            if passage
        ]
        return " → ".join(dict.fromkeys(filter(None, places)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "reason": self.reason,
            "probability": None if self.probability is None else round(self.probability, 3),
            "moved": self.moved,
            "old": self.old and self.old.to_dict(),
            "new": self.new and self.new.to_dict(),
            "differences": [
                {"kind": difference.kind, "description": str(difference)}
                for difference in self.differences
            ],
        }


def shown_reason(change: Change) -> str:
    """The marked words say all that the judge has to say of a rewording."""
    return "" if change.kind == "reworded" and change.probability is not None else change.reason


class Row(NamedTuple):
    pair: Pair
    change: Change | None


class Comparison(NamedTuple):
    """Two documents, and every unit of them in a row, in the order of the new one."""

    old: Document
    new: Document
    rows: list[Row]

    def marked(self, pair: Pair, change: Change) -> tuple[list[Piece], list[Piece]]:
        """The two passages without their wraps and emphasis, and with their words marked."""
        old, new = self.old.excerpt(pair.old), self.new.excerpt(pair.new)
        if pair.verbatim or not (change.old and change.new):
            return pieces(old.text), pieces(new.text)
        old_marks, new_marks = map(old.within, change.old.marks), map(new.within, change.new.marks)
        return mark_pair(old.text, new.text, old_marks, new_marks)

    def blocks(self) -> list[list[Row]]:
        """The rows, with neighbours together if they fared alike, as a new paragraph's do."""
        blocks: list[list[Row]] = []
        for row in self.rows:
            if blocks and self._continues(blocks[-1][-1], row):
                blocks[-1].append(row)
            else:
                blocks.append([row])
        return blocks

    def _continues(self, above: Row, row: Row) -> bool:
        if not (above.change and row.change):
            return not (above.change or row.change)
        if above.change.kind != row.change.kind or row.change.kind in ("changed", "reworded"):
            return False
        document = self.new if row.pair.new else self.old
        position = (row.pair.new or row.pair.old)[0]
        unit = document.units[position]
        follows_heading = document.units[position - 1].kind == "heading"
        opens_part = unit.opens_block and (unit.kind == "heading" or unit.prefix[:1].isdecimal())
        if opens_part and not follows_heading:
            return False
        sides = (above.pair.old, row.pair.old), (above.pair.new, row.pair.new)
        return all(first[-1] + 1 == second[0] for first, second in sides if first)
