"""Where each block stands: under which heading, in which clause, and in which list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rolevec.documents.blocks import Block, Kind
from rolevec.documents.labels import label_of

WORDS_IN_HEADING = 10  # At most, where no Markdown marks it. One in capitals may have twice that.

ITEM_ENDING = re.compile(r"(?:[.,;]|[,;]? (?P<joiner>and/or|and|or),?)$")
_PUNCTUATED = re.compile(r"""(?:[.,;:!?]["'”’)\]]*|\band|\bor)$""")
_COMPLETE = re.compile(r"""[.:!?]["'”’)\]]*$""")
_FIELD = re.compile(r"[^A-Z]: ")  # As in "Name: Ana", but not in "ANNEX: Prices"


@dataclass(eq=False)
class Listing:
    """What the items of one list share."""

    lead_in: int | None = None
    size: int = 0
    joiner: str = ""  # "and" or "or", which is written after the last item but one

    def add(self, item: str) -> None:
        self.size += 1
        if (ending := ITEM_ENDING.search(item)) and ending["joiner"]:
            self.joiner = ending["joiner"]


class Placed(NamedTuple):
    block: Block
    kind: Kind
    heading: int | None  # The number of the block that heads its section
    lead_in: int | None  # That of the block that it completes, as in "You may not:"
    clause: str | None  # Such as "6" or "6(b)"
    listing: Listing | None


def outline(blocks: Iterable[Block]) -> list[Placed]:
    found = list(_with_lone_labels_attached(blocks))
    kinds = _kinds(found)
    clauses = _clauses(found, kinds)
    heading = None
    open_lists: dict[object, Listing] = {}
    placed = []
    for number, (block, kind) in enumerate(zip(found, kinds, strict=True)):
        if kind == "heading" or (kind == "prose" and not block.labels and not block.indent):
            open_lists.clear()
        lead_in = number - 1 if number and _leads_in(found[number - 1], block) else None
        listing = None
        if kind == "row" or (kind == "prose" and block.labels):
            if lead_in is not None or _list_of(block) not in open_lists:
                open_lists[_list_of(block)] = Listing(lead_in)
            listing = open_lists[_list_of(block)]
            listing.add(block.excerpt.text)
            lead_in = listing.lead_in
        if kind == "heading":
            heading, lead_in = number, None
        elif lead_in is None and kind != "code" and not _COMPLETE.search(block.excerpt.text):
            lead_in = heading  # A fragment takes its sense from its heading.
        placed.append(Placed(block, kind, heading, lead_in, clauses[number], listing))
    return placed


def _leads_in(above: Block, block: Block) -> bool:
    if block.labels and _list_of(above) == _list_of(block):
        return False
    nested = bool(above.labels and block.labels) and block.indent > above.indent
    return above.excerpt.text.endswith(":") or (nested and not _COMPLETE.search(above.excerpt.text))


def _kinds(found: Sequence[Block]) -> list[Kind]:
    """Where some headings are marked, a few bare words need a number to count as one."""
    marked = any(block.kind == "heading" for block in found)
    return [
        "heading" if (block.labels or not marked) and _is_heading(found, number) else block.kind
        for number, block in enumerate(found)
    ]


def _clauses(found: Sequence[Block], kinds: Sequence[Kind]) -> list[str | None]:
    """A paragraph without a number belongs to the clause above it, if another clause follows."""
    clauses: list[str | None] = [None] * len(found)
    current = ""
    unnumbered: list[int] = []
    for place, block in enumerate(found):
        number = block.labels[-1].number if block.labels else ""
        if kinds[place] == "heading":
            current, unnumbered = "", []
        elif number[:1].isdecimal():
            for earlier in unnumbered if current and number != "1" else []:
                clauses[earlier] = current
            clauses[place], current, unnumbered = number, number, []
        elif number:
            clauses[place] = f"{current}({number})"
        else:
            unnumbered.append(place)
    return clauses


def _with_lone_labels_attached(found: Iterable[Block]) -> Iterator[Block]:
    """A line that says only "Article IV" numbers the block under it, if there is one."""
    waiting: Block | None = None
    for block in found:
        if not block.excerpt.text:
            continue
        label = label_of(block.excerpt.text) if block.kind != "code" else None
        if waiting and (above := label_of(waiting.excerpt.text)):
            labels = above._replace(text=f"{above.text} "), *block.labels
            yield block._replace(labels=labels)
            waiting = None
        elif label and label.form == "named" and label.text == block.excerpt.text:
            waiting = block
        else:
            yield block
    if waiting:
        yield waiting


def _list_of(block: Block) -> object:
    """What the items of one list have in common."""
    if not block.labels:
        return block.kind
    label = block.labels[-1]
    return label.form, label.number.count("."), 0 if label.number.isdecimal() else block.indent


def _is_heading(found: Sequence[Block], number: int) -> bool:
    """Plain text shows a heading by a few words without a stop, which are no item of a list."""
    block, text = found[number], found[number].excerpt.text
    words = text.split()
    titled = [word for word in words[:-1] if len(word) > 4] + words[-1:]
    if block.labels and all(word[0].isupper() for word in titled):
        text = text.removesuffix(".") or text  # As in "3. Grant of License."
    if block.kind != "prose" or number + 1 == len(found) or _PUNCTUATED.search(text):
        return False
    most = WORDS_IN_HEADING * (2 if text.isupper() else 1)
    if len(words) > most or not text[0].isupper() or _FIELD.search(text):
        return False
    if number and not block.labels and found[number - 1].excerpt.text.endswith(":"):
        return False
    beside = [*found[max(number - 1, 0) : number], found[number + 1]]
    listed = any(_list_of(other) == _list_of(block) for other in beside)
    return not block.labels or (bool(block.labels[-1].number) and not listed)
