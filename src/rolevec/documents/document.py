"""`Document`: a text cut into the units that are compared, each with its place."""

import re
import unicodedata
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from rolevec.documents.blocks import Block, Kind, blocks, line_spans
from rolevec.documents.excerpt import Excerpt
from rolevec.documents.labels import Label
from rolevec.documents.outline import Listing, outline
from rolevec.errors import InputError, StrPath
from rolevec.explanation.marks import Span
from rolevec.syntax.segment import sentence_spans

MAX_CHARACTERS = 2_000_000
MAX_LINES = 200_000
LONGEST_SENTENCE = 4_000  # In characters. A longer one is compared in pieces.
WORDS_IN_PIECE = 48  # On average

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_AFTER_HYPHEN = re.compile(r"(?<=\w-) ")
_WORD_PAIR = re.compile(r" (?=(\S+ \S+))")
_LONE_LABEL = re.compile(r"(?:[A-Za-z]|[ivxIVX]+|\d{1,2}(?:\.\d+)*)\.")
_SIGN_BULLET = re.compile(r"^[-+*] ")
_AFTER_FIRM = re.compile(r"(?:(?<= Inc| Ltd)|(?<= Corp))\. (?=[A-Z][a-z]+,? [a-z])")
_DOUBTFUL_STOP = re.compile(r"(?<=[a-zA-Z]{2}\.|\.[a-zA-Z]\.) (?=[A-Z\d])")
_INLINE_CODE = re.compile(r"`[^`]*`")


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a document, as written: `text` is `document[start:end]`.

    `line` and `last_line` count from 1. `section` is the heading above it and `clause` the number
    of its clause, such as "6(b)", where it has them. `marks` are
    the starts and ends, in the document, of the words that decided the verdict.
    """

    text: str
    start: int
    end: int
    line: int
    last_line: int
    section: str | None
    clause: str | None
    marks: tuple[Span, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"marks": [list(mark) for mark in self.marks]}

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence, a heading, a table's row or a block of code."""

    kind: Kind
    excerpt: Excerpt
    key: str  # Equal for two units that differ only in layout
    block: int  # Sentences of one paragraph share it.
    labels: tuple[Label, ...]  # Of its paragraph
    opens_block: bool
    cells: tuple[Excerpt, ...]
    heading: int | None  # The position of the unit that heads its section
    lead_in: int | None  # That of the unit that it completes or answers, such as "You may not:"
    clause: str | None
    listing: Listing | None

    @property
    def numbered(self) -> bool:
        return any(label.number for label in self.labels)

    @property
    def prefix(self) -> str:
        """The number or bullet that is written just before it."""
        return "".join(label.text for label in self.labels) if self.opens_block else ""

    @property
    def shown_prefix(self) -> str:
        """In a report, a hyphen or a plus would read as a removal or an addition."""
        return _SIGN_BULLET.sub("• ", self.prefix)


class Document:
    """
    >>> lease = Document("# Rent\\n\\n1. Pay **monthly**, e.g. by\\n   card. Keep the receipt.")
    >>> [unit.excerpt.text for unit in lease.units]
    ['Rent', 'Pay monthly, e.g. by card.', 'Keep the receipt.']
    >>> passage = lease.passage([1])
    >>> passage.text, passage.line, passage.section
    ('Pay **monthly**, e.g. by\\n   card.', 3, 'Rent')
    """

    def __init__(self, text: str, other: "Document | None" = None) -> None:
        """The sentences of an `other` version settle where a full stop is in doubt."""
        self.text = text
        self._line_starts = [start for start, _ in line_spans(text)]
        known = {unit.key for unit in other.units} if other else set()
        self.units: list[Unit] = list(_units(blocks(text), known))

    def excerpt(self, positions: Sequence[int], *, labelled: bool = False) -> Excerpt:
        """Some units as one text. `labelled` keeps the numbers that stand between them."""
        parts: list[Excerpt] = []
        for unit in (self.units[position] for position in positions):
            prefix = unit.prefix if labelled and parts else ""
            parts.append(unit.excerpt.replaced([((0, 0), prefix)]) if prefix else unit.excerpt)
        return Excerpt.joined(parts)

    def passage(self, positions: Sequence[int], marks: Iterable[Span] = ()) -> Passage:
        first, last = self.units[positions[0]], self.units[positions[-1]]
        start, end = first.excerpt.span()[0], last.excerpt.span()[1]
        if first.kind != "code":  # Emphasis at either end belongs to the passage.
            while self.text[start - 1 : start] in ("*", "_", "\\"):
                start -= 1
            while self.text[end : end + 1] in ("*", "_"):
                end += 1
        section = None if first.heading is None else self.title(first.heading)
        lines = self.line(start), self.line(end - 1)
        return Passage(
            self.text[start:end], start, end, *lines, section, first.clause, tuple(sorted(marks))
        )

    def title(self, position: int) -> str:
        return self.units[position].prefix + self.units[position].excerpt.text

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)


def check_size(text: str, name: StrPath) -> None:
    lines = max(text.count("\n"), text.count("\r"))
    for size, most, unit in (len(text), MAX_CHARACTERS, "characters"), (lines, MAX_LINES, "lines"):
        if size > most:
            cause = f"It has {size:,} {unit}, and the limit is {most:,}."
            raise InputError(f"{cause} Compare it chapter by chapter.", name)


def key_of(text: str) -> str:
    """A wrap after a hyphen may or may not stand for a space, so neither counts."""
    return _AFTER_HYPHEN.sub("", unicodedata.normalize("NFC", text).translate(_PLAIN_QUOTES))


def _units(found: Iterable[Block], known: set[str]) -> Iterator[Unit]:
    firsts = [0]  # The position of each block's first unit
    after_question = False
    for number, (block, kind, heading, lead_in, clause, listing) in enumerate(outline(found)):
        is_prose = block.kind in ("prose", "heading")
        excerpts = _sentences(block.excerpt, known) if is_prose else [block.excerpt]
        for place, excerpt in enumerate(excerpts):
            completed = None if lead_in is None else firsts[lead_in + 1] - 1
            if after_question and kind != "heading" and not excerpt.text.endswith("?"):
                completed = firsts[number] + place - 1
            after_question = excerpt.text.endswith("?")
            yield Unit(
                kind,
                excerpt,
                _key(block, excerpt),
                block=number,
                labels=block.labels,
                opens_block=place == 0,
                cells=block.cells,
                heading=None if heading is None else firsts[heading],
                lead_in=completed,
                clause=clause,
                listing=listing,
            )
        firsts.append(firsts[-1] + len(excerpts))


def _key(block: Block, excerpt: Excerpt) -> str:
    if block.kind == "code":
        return f"```{excerpt.text}"
    if block.kind == "row":
        return key_of(" | ".join(cell.text for cell in block.cells))
    return key_of(excerpt.text)


def _sentences(paragraph: Excerpt, known: set[str]) -> list[Excerpt]:
    # A full stop in inline code ends nothing.
    masked = _INLINE_CODE.sub(lambda code: code[0].replace(" ", "_"), paragraph.text)
    masked = _AFTER_FIRM.sub(".\n", masked)  # The cutter takes a line break as a sure end.
    spans: list[Span] = []
    for start, end in sentence_spans(masked):
        follows_label = spans and _LONE_LABEL.fullmatch(masked, *spans[-1])
        spans.append((spans.pop()[0] if follows_label else start, end))
    pieces = [paragraph.cut(*piece) for span in spans for piece in _bounded(masked, span)]
    return [part for piece in pieces for part in _unglued(piece.stripped(), known)]


def _unglued(sentence: Excerpt, known: set[str]) -> list[Excerpt]:
    """Two sentences that were taken for one, as when the first ends in "the U.S."."""
    if known and key_of(sentence.text) not in known:
        for stop in _DOUBTFUL_STOP.finditer(sentence.text):
            halves = [sentence.cut(0, stop.start()), sentence.cut(stop.end())]
            if any(half.text.count(" ") > 1 and key_of(half.text) in known for half in halves):
                return halves
    return [sentence]


def _bounded(text: str, span: Span) -> list[Span]:
    """The words themselves choose the cuts, so that an edit moves no cut but its own."""
    start, end = span
    cuts = [start]
    if end - start > LONGEST_SENTENCE:
        for word in _WORD_PAIR.finditer(text, start, end):
            checksum = zlib.crc32(word[1].encode(errors="replace"))
            if checksum % WORDS_IN_PIECE == 0 or word.start() - cuts[-1] > LONGEST_SENTENCE:
                cuts.append(word.start())
    return list(pairwise([*cuts, end]))
