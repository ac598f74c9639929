"""Cross-references, such as "see Section 4", which follow when the clauses are renumbered."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rolevec.documents.document import Document
from rolevec.documents.excerpt import Excerpt
from rolevec.documents.labels import PARTS
from rolevec.documents.pairing import Pair
from rolevec.explanation.marks import Span

_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*(?!\d)|\b[IVXL]+\b|\b[A-Z]\b|(?<=\()[a-z]{1,4}(?=\))")
_ONE = rf"(?:\(?(?:{_NUMBER.pattern})\)?)(?:\([a-z]{{1,4}}\))*"
_REFERENCE = re.compile(
    rf"""(?P<word>(?i:\b(?:sub-?)?(?:{PARTS}|item)s?\ |\b(?:secs?|art|para|cl)\.\ ?)|§§?\ ?)
         (?P<numbers>{_ONE}(?:(?:,?\ (?:and|or|to|through)\ |,\ |[-–]){_ONE})*)""",
    re.VERBOSE,
)


class Renumbering:
    """What became of each number of the old document."""

    def __init__(self, old: Document, new: Document, pairs: Iterable[Pair]) -> None:
        # For headings and for other clauses apart, the new numbers of each old one, or ""
        self._fates: dict[tuple[bool, str], set[str]] = defaultdict(set)
        for pair in pairs:
            unit = old.units[pair.old[0]] if pair.old else None
            if unit and unit.prefix:
                labels = new.units[pair.new[0]].labels if pair.new else ()
                numbers = [label.number for label in labels] or [""]
                for label, number in zip(unit.labels, numbers, strict=False):
                    self._fates[unit.kind == "heading", label.number].add(number)

    def applied(self, old: Excerpt, new: Excerpt) -> Excerpt:
        """`old`, with each reference that followed its clause written as in `new`."""
        cited = {number for number, _, _ in _cited(new.text)}
        edits = []
        for number, span, word in _cited(old.text):
            in_headings, in_clauses = self._fates[True, number], self._fates[False, number]
            prefers_clauses = word.startswith(("step", "item"))
            fates = (in_clauses or in_headings) if prefers_clauses else (in_headings or in_clauses)
            followed = sorted(cited & fates)
            # Where two clauses had the number and one kept it, nobody can tell which was meant.
            if len(followed) == 1 and number not in fates:
                edits.append((span, followed[0]))
        return old.replaced(edits) if edits else old


def _cited(text: str) -> Iterator[tuple[str, Span, str]]:
    for reference in _REFERENCE.finditer(text):
        for number in _NUMBER.finditer(text, *reference.span("numbers")):
            yield number[0], number.span(), reference["word"].lower()
