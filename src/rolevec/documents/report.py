"""`Report`: what changed between two documents."""

from collections import Counter
from typing import Any

from rolevec.documents.changes import KINDS, Change, Comparison


class Report:
    """What changed between two documents. Make one with `rolevec.diff`.

    `changes` has the changes of meaning first. Within one kind, they follow the documents.
    `same` is true when nothing was changed, added or removed, and so is the report itself.
    """

    changes: tuple[Change, ...]
    same: bool

    def __init__(self, comparison: Comparison, names: tuple[str, str]) -> None:
        found = [row.change for row in comparison.rows if row.change]
        self.changes = tuple(sorted(found, key=lambda change: KINDS.index(change.kind)))
        self.same = not any(change.alters_meaning for change in found)
        self._comparison, self._names = comparison, names

    @property
    def counts(self) -> dict[str, int]:
        """The number of changes of each kind."""
        found = Counter(change.kind for change in self.changes)
        return {kind: found[kind] for kind in KINDS}

    def to_dict(self) -> dict[str, Any]:
        """The changes as plain data. Passages that did not change are left out."""
        changes = [change.to_dict() for change in self.changes]
        return {"same": self.same, "counts": self.counts, "changes": changes}

    def to_text(self, *, everything: bool = False, colour: bool = False, width: int = 100) -> str:
        """The report for a terminal, wrapped to `width`.

        Sure rewordings are only counted, unless `everything` is true. Without `colour`, words are
        marked as in `[-old-]` and `{+new+}`.
        """
        from rolevec.documents.terminal import screen

        return screen(self._comparison, self.counts, everything, colour, width)

    def to_html(self) -> str:
        """One self-contained page, with the two versions side by side."""
        from rolevec.documents.page import page

        return page(self._comparison, self.counts, self._names)

    def __bool__(self) -> bool:
        return self.same

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {kind}" for kind, count in self.counts.items() if count)
        return f"<Report of {counts or 'no changes'}>"
