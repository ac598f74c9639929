"""Quotations and code, in which capitals, articles, punctuation and indentation all count."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.document import CODE, QUOTATION, Stretch
from rolevec.differences.kinds import DECISIVE, OPEN, Difference, difference
from rolevec.differences.reading import Reading

SHORT = 6  # A longer quotation in other words may be the same speech, reported loosely.

_WORD = re.compile(r"[^\W_]+")
_BESIDE_OPERATOR = re.compile(r"(?<=[=<>+(){}\[\]:]) | (?=[=<>+(){}\[\]])|(?<=,) (?!\d{3})")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def changed_stretches(a: Reading, b: Reading) -> Iterator[Difference]:
    """Quotations and code that the other text does not have letter for letter."""
    waiting: dict[str, deque[Stretch]] = defaultdict(deque)
    for theirs in b.stretches:
        waiting[_loose(b, theirs.text)].append(theirs)
    left = []
    for ours in a.stretches:
        if not (rivals := waiting[_loose(a, ours.text)]):
            left.append(ours)
        elif not _agree(ours, theirs := rivals.popleft()):
            # A comma inside the closing mark is that of reported speech, which is quoted loosely.
            endings = {each.text.rstrip()[-1] for each in (ours, theirs)}
            is_speech = ours.sort != CODE and "," in endings
            yield _literal(a, b, ours, theirs, OPEN if is_speech else DECISIVE)
    right = sorted(stretch for rivals in waiting.values() for stretch in rivals)

    # A stretch may be in the other text as plain words.
    lacking = {*_lacking(b, left), *_lacking(a, right)}
    for ours, theirs in zip(left, right, strict=False):
        short = len(ours.text.split()) <= SHORT and ours.sort == theirs.sort == QUOTATION
        if ours in lacking or theirs in lacking:
            yield _literal(a, b, ours, theirs, DECISIVE if short or ours.sort == CODE else OPEN)
    for ours in _respelt(b, [each for each in left[len(right) :] if each in lacking]):
        yield _literal(a, b, ours, None, DECISIVE if ours.sort == CODE else OPEN)
    for theirs in _respelt(a, [each for each in right[len(left) :] if each in lacking]):
        yield _literal(a, b, None, theirs, DECISIVE if theirs.sort == CODE else OPEN)


def differ_in_spaces(a: Reading, b: Reading) -> bool:
    """Whether only the spaces around operators and brackets differ, as in `if (x)` and `if(x)`."""
    ours, theirs = (_BESIDE_OPERATOR.sub("", text.text) for text in (a, b))
    return ours == theirs and "=" in ours


def changed_indentation(pair: Comparison) -> Iterator[Change]:
    """Shared items that lie within another number of blocks."""
    a, b = pair.a, pair.b
    is_laid_out = a.document.has_blocks or b.document.has_blocks
    if not (is_laid_out or (a.document.lines and b.document.lines)):
        return

    def is_shifted(x: int) -> bool:
        return a.document.depth(a.items[x]) != b.document.depth(b.items[pair.pairs[x]])

    for shifted, run in groupby(pair.pairs, is_shifted):
        if shifted:
            places = list(run)
            yield Change("indentation", places, [pair.pairs[x] for x in places])


def _agree(ours: Stretch, theirs: Stretch) -> bool:
    if CODE in (ours.sort, theirs.sort):
        return _squeezed(ours.text) == _squeezed(theirs.text)
    # A sentence's own comma or full stop may stand on either side of the closing mark.
    left, right = _tidy(ours.text), _tidy(theirs.text)
    return left == right or left + ours.following == right + theirs.following


def _lacking(other: Reading, stretches: list[Stretch]) -> Iterator[Stretch]:
    written = _squeezed(other.text) if stretches else ""
    for stretch in stretches:
        wanted = _squeezed(stretch.text).rstrip(".,")
        # A sentence's first word, in either text, has a capital that says nothing.
        recased = wanted[:1].swapcase() + wanted[1:]
        is_speech = stretch.sort == QUOTATION and stretch.text.count(" ") > 1
        if not (
            wanted in written or (recased in written if is_speech else written.startswith(recased))
        ):
            yield stretch


def _respelt(other: Reading, stretches: list[Stretch]) -> list[Stretch]:
    """Those whose words the other text has. Other words are differences in their own right."""
    written = _loose(other, other.text) if stretches else ""
    return [stretch for stretch in stretches if _loose(other, stretch.text) in written]


def _literal(
    a: Reading, b: Reading, ours: Stretch | None, theirs: Stretch | None, bearing: str
) -> Difference:
    left = a.document.quote([ours.span] if ours else [])
    right = b.document.quote([theirs.span] if theirs else [])
    return difference("literal", left, right, bearing)


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text).translate(_STRAIGHT)
    padded = text.startswith(" ") and text.endswith(" ")  # As in a tokenised corpus
    return " ".join(text.split()) if padded or "\n" in text else text


def _squeezed(text: str) -> str:
    return "".join(_tidy(text).split())


def _loose(text: Reading, written: str) -> str:
    words = _WORD.findall(unicodedata.normalize("NFC", written).casefold())
    return " ".join(word for word in words if word not in text.language.articles)
