"""A report as one page: a summary, then the two versions side by side."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rolevec.documents.changes import CAUTION, Change, Comparison, Row, shown_reason
from rolevec.documents.document import Document
from rolevec.explanation.layout import render
from rolevec.explanation.marks import Mark, Piece

CONTEXT = 1  # Unchanged sentences that stay in sight on each side of a change
LEAST_FOLDED = 3


class Paragraph(NamedTuple):
    kind: str
    line: int
    prefix: str
    pieces: list[Piece]


class Stretch(NamedTuple):
    """What stands side by side. `form` is "change", "unchanged", "folded" or "vacated"."""

    form: str
    old: list[Paragraph]
    new: list[Paragraph]
    size: int  # In sentences
    change: Change | None = None


def page(comparison: Comparison, counts: Mapping[str, int], names: tuple[str, str]) -> str:
    stretches = list(_stretches(comparison))
    changes = [stretch for stretch in stretches if stretch.form == "change"]
    return render(
        "rolevec.documents",
        "diff.html",
        names=names,
        counts=counts,
        caution=CAUTION,
        stretches=stretches,
        altering=[found for found in changes if found.change and found.change.alters_meaning],
        doubtful=[found for found in changes if found.change and found.change.doubtful],
        anchor=_anchor,
        reason=shown_reason,
    )


def _anchor(change: Change) -> str:
    return f"new-{change.new.start}" if change.new else f"old-{change.old and change.old.start}"


def _stretches(comparison: Comparison) -> Iterator[Stretch]:
    blocks = comparison.blocks()
    vacated = _vacated(blocks)
    yield from (_vacancy(comparison, moved) for moved in vacated[None])
    for number, block in enumerate(blocks):
        start = 0
        for stop, row in enumerate(block, 1):
            if stop == len(block) or (row.pair in vacated and not row.change):
                rows = block[start:stop]
                if row.change:
                    yield _changed(comparison, rows)
                else:
                    opens, closes = number == start == 0, row is comparison.rows[-1]
                    yield from _unchanged(comparison, rows, opens, closes)
                left = [moved for each in rows for moved in vacated.get(each.pair, [])]
                yield from (_vacancy(comparison, moved) for moved in left)
                start = stop


def _vacated(blocks: Sequence[Sequence[Row]]) -> dict[object, list[Sequence[Row]]]:
    """For each pair that stayed, the blocks that moved away from just after it."""
    staying = [[row] for block in blocks for row in block if row.pair.old and not row.pair.moved]
    moved = [block for block in blocks if block[0].pair.moved]
    vacated: dict[object, list[Sequence[Row]]] = defaultdict(list)
    above = None
    for block in sorted([*staying, *moved], key=lambda block: block[0].pair.old):
        if block[0].pair.moved:
            vacated[above].append(block)
        else:
            above = block[0].pair
    return vacated


def _vacancy(comparison: Comparison, block: Sequence[Row]) -> Stretch:
    return _plain(comparison, block, "vacated")


def _changed(comparison: Comparison, block: Sequence[Row]) -> Stretch:
    stretch = _plain(comparison, block, "change")
    pair, change = block[0]
    if change and change.old and change.new and not pair.verbatim:
        old, new = comparison.marked(pair, change)
        old_side, new_side = (
            stretch.old[0]._replace(pieces=old),
            stretch.new[0]._replace(pieces=new),
        )
        return stretch._replace(old=[old_side], new=[new_side])
    return stretch


def _unchanged(
    comparison: Comparison, rows: Sequence[Row], opens: bool, closes: bool
) -> Iterator[Stretch]:
    start, stop = 0 if opens else CONTEXT, len(rows) - (0 if closes else CONTEXT)
    parts = [("unchanged", rows[:start]), ("folded", rows[start:stop]), ("unchanged", rows[stop:])]
    for form, part in parts if stop - start >= LEAST_FOLDED else [("unchanged", rows)]:
        if part:
            yield _plain(comparison, part, form)


def _plain(comparison: Comparison, rows: Sequence[Row], form: str) -> Stretch:
    old = _paragraphs(comparison.old, [at for row in rows for at in row.pair.old])
    new = _paragraphs(comparison.new, [at for row in rows for at in row.pair.new])
    return Stretch(form, old, new, len(rows), rows[0].change)


def _paragraphs(document: Document, positions: list[int]) -> list[Paragraph]:
    paragraphs = []
    for _, group in groupby((document.units[at] for at in positions), lambda unit: unit.block):
        units = list(group)
        first, text = units[0], " ".join(unit.excerpt.text for unit in units)
        line = document.line(first.excerpt.span()[0])
        paragraphs.append(Paragraph(first.kind, line, first.shown_prefix, [Piece(text, Mark.NONE)]))
    return paragraphs
