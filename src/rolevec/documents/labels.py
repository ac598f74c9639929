"""The numbers and bullets that stand before clauses, and are no part of their meaning."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

PARTS = "section|article|clause|chapter|part|paragraph|step|rule|schedule|exhibit|appendix|annex"
MOST_SIBLINGS = 30
_DOTTED = r"\d{1,3}(?:\.\d{1,3})*"
_ORDINAL = r"[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6}"
_OPENERS = "The|This|Each|Either|Neither|Any|All|If|You|We"  # No amount comes before these.
_LABEL = re.compile(
    rf"""(?: (?P<bullet>[-*+•◦▪‣●–])
           | (?:(?i:{PARTS})\ |§\ ?) (?P<named>{_DOTTED}|[A-Z]|[IVXL]{{2,7}})
             (?: [.:] | \ [-–—] | (?=\ [A-Z]|$) )
           | \(? (?P<bracketed>{_DOTTED}|{_ORDINAL}) \)
           | (?P<stopped>{_DOTTED}) (?: \. | (?=\ (?:{_OPENERS})\ ) )
           | (?P<lettered>{_ORDINAL}) \.
           | (?P<bare>{_DOTTED}) (?=\ ["“'‘(]?[A-Z])
         ) (?: \ | $ | (?<=\d\.)(?=[A-Z][a-z]) )""",
    re.VERBOSE,
)
ROMAN = [
    tens + ones
    for tens in ("", "x", "xx", "xxx")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]


class Label(NamedTuple):
    text: str  # As written, with the space after it
    number: str  # "4.2", "b" or "IV". A bullet has none.
    form: str  # The name of its group in `_LABEL`

    @property
    def doubtful(self) -> bool:
        """Whether it might be text, as in "1.5 GB is enough" or "A. Smith signed"."""
        return self.form in ("bare", "lettered")

    def has_neighbour(self, numbers: Container[str]) -> bool:
        """Whether one of `numbers` comes just before or after it in a numbering."""
        return any(number in numbers for number in _neighbours(self.number))

    def has_relative(self, numbers: Container[str]) -> bool:
        """Whether one of `numbers` has its parent or is that, as "4" and "4.7" do for "4.2"."""
        parent = self.number.rpartition(".")[0]
        relatives = {parent, *(f"{parent}.{last}" for last in range(MOST_SIBLINGS))} - {self.number}
        return bool(parent) and any(number in numbers for number in relatives)


def label_of(line: str) -> Label | None:
    """
    >>> label_of("(b) pay the fee"), label_of("2.5 mg is the dose")
    (Label(text='(b) ', number='b', form='bracketed'), None)
    """
    found = _LABEL.match(line)
    if not (found and (form := found.lastgroup)):
        return None
    return Label(found[0], "" if form == "bullet" else found[form], form)


def _neighbours(number: str) -> Iterator[str]:
    parent, dot, last = number.rpartition(".")
    for step in (-1, 1):
        if last.isdecimal():
            yield f"{parent}{dot}{int(last) + step}"
        elif len(last) == 1:
            yield chr(ord(last) + step)
        if last and last.lower() in ROMAN[1:-1]:
            roman = ROMAN[ROMAN.index(last.lower()) + step] or "?"
            yield roman.upper() if last.isupper() else roman
    yield f"{number}.1"
    if last == "1" and parent:
        yield parent
