"""Mark the words in which two texts differ, for the pages and the terminal."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import regex

Span = tuple[int, int]

STRAY = 3  # Characters

# A number or a word, or else one character as a reader sees it, such as a compound emoji
_TOKEN = regex.compile(r"\d+(?:[.,:]\d+)+|(?:(?=\w)\X)+(?:['’]\w+)?|(?=\S)\X")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Control codes, overrides of the writing direction and lone surrogates would not stay text.
_UNPRINTABLE = regex.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


class Mark(IntEnum):
    NONE = 0
    DIFFERS = 1  # The other text has other words here.
    DECIDES = 2  # These words made the verdict.


class Piece(NamedTuple):
    text: str
    mark: Mark


def mark_pair(
    old: str, new: str, old_deciding: Iterable[Span] = (), new_deciding: Iterable[Span] = ()
) -> tuple[list[Piece], list[Piece]]:
    """Cut two texts into pieces, and mark those that differ and the spans that decided.

    >>> old, new = mark_pair("You may pay now.", "You must pay today.", [(4, 7)], [(4, 8)])
    >>> [(piece.text, piece.mark.name) for piece in new if piece.mark]
    [('must', 'DECIDES'), ('today', 'DIFFERS')]
    """
    old_differing, new_differing = differing(old, new)
    return pieces(old, old_differing, old_deciding), pieces(new, new_differing, new_deciding)


def differing(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """The spans of each text that the other lacks. Spaces and the style of quotes do not count."""
    old_words, old_spans = _words(old)
    new_words, new_spans = _words(new)
    removed, added = [], []
    edits = SequenceMatcher(None, old_words, new_words).get_opcodes()
    for place in range(1, len(edits) - 1):
        before, (edit, start, stop, *others), after = edits[place - 1 : place + 2]
        # A stray "the" or comma would chop a rewritten stretch into crumbs.
        is_stray = edit == "equal" and len("".join(old_words[start:stop])) <= STRAY
        if is_stray and min(_size(before), _size(after)) > 1:
            edits[place] = "replace", start, stop, others[0], others[1]
    for edit, old_start, old_stop, new_start, new_stop in edits:
        if edit in ("delete", "replace"):
            removed.append((old_spans[old_start][0], old_spans[old_stop - 1][1]))
        if edit in ("insert", "replace"):
            added.append((new_spans[new_start][0], new_spans[new_stop - 1][1]))
    return _bridged(old, removed), _bridged(new, added)


def _size(edit: tuple[str, int, int, int, int]) -> int:
    _, old_start, old_stop, new_start, new_stop = edit
    return max(old_stop - old_start, new_stop - new_start)


def pieces(text: str, differing: Iterable[Span] = (), deciding: Iterable[Span] = ()) -> list[Piece]:
    """Cut a text where its marks change, but never inside a character as a reader sees it."""
    marks = [Mark.NONE] * len(text)
    for mark, spans in (Mark.DIFFERS, differing), (Mark.DECIDES, _bridged(text, deciding)):
        for start, end in spans:
            marks[start:end] = [mark] * len(marks[start:end])
    if not text.isascii():
        for character in regex.finditer(r"\X", text):
            start, end = character.span()
            marks[start:end] = [max(marks[start:end])] * (end - start)
    found, start = [], 0
    for mark, run in groupby(marks):
        end = start + len(list(run))
        found.append(Piece(text[start:end], mark))
        start = end
    return found


def abridged(found: Sequence[Piece], context: int = 120, most: int = 200) -> list[Piece]:
    """The first `most` pieces, with the middle of each long one left out."""
    kept = []
    for text, mark in found[:most]:
        if len(text) > 3 * context:
            opening, ending = text[:context].rsplit(" ", 1)[0], text[-context:].split(" ", 1)[-1]
            text = f"{opening} […] {ending}"
        kept.append(Piece(text, mark))
    return kept + [Piece(" […]", Mark.NONE)] * (len(found) > most)


def visible(text: object) -> str:
    r"""A text with its control codes spelt out. Tabs and line breaks stay.

    >>> print(visible("in \x1b[31mred"))
    in \x1b[31mred
    """
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def _words(text: str) -> tuple[list[str], list[Span]]:
    tokens = list(_TOKEN.finditer(text.translate(_PLAIN_QUOTES)))
    return [token[0] for token in tokens], [token.span() for token in tokens]


def _bridged(text: str, spans: Iterable[Span]) -> list[Span]:
    """Neighbouring words read better as one mark."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
