"""Where each token stands in the text as it was written.

Front ends normalise a text's spaces and accents before they cut it, and a file's `# text` may
differ from its words in other ways. So the tokens are looked for afterwards, and only on demand.
"""

import re
import unicodedata
from collections.abc import Sequence

from rolevec.syntax.segment import Span

_SPACES = re.compile(r"\s*")
_REACH = 40  # How many characters may be passed over to find a token


def token_spans(text: str, written: Sequence[str], spaces: Sequence[bool]) -> list[Span]:
    """The span of each token, in order. A token written as "" shares that of the one before it.

    >>> token_spans('Café\\t"ok"', ["Café", "``", "ok", "''"], [True, False, False, False])
    [(0, 4), (5, 6), (6, 8), (8, 9)]
    """
    text = _without_surrogates(text)
    spans: list[Span] = []
    place = lost = 0  # `lost` counts the tokens just before this one that were not found.
    for token, space in zip(written, spaces, strict=True):
        if not token and spans and not lost:
            spans.append(spans[-1])
        elif found := _find(text, _without_surrogates(token), place):
            if lost:
                spans += [_stripped(text, place, found[0])] * lost
            spans.append(found)
            place, lost = found[1] + (space and text.startswith(" ", found[1])), 0
        else:
            lost += 1
    return spans + [_stripped(text, place, len(text))] * lost


def _find(text: str, token: str, place: int) -> Span | None:
    if not token:
        return None
    if text.startswith(token, place):
        return place, place + len(token)
    start = _after_spaces(text, place)
    if end := _end_of_equivalent(text, token, start):
        return start, end
    start = text.find(token, place, start + _REACH + len(token))
    return (start, start + len(token)) if start >= 0 else None


def _end_of_equivalent(text: str, token: str, start: int) -> int | None:
    """Where the token ends, if the text has it at `start` in any Unicode normal form."""
    wanted = unicodedata.normalize("NFD", token)
    end, length = start, 0
    while length < len(wanted) and end < len(text):
        length += len(unicodedata.normalize("NFD", text[end]))
        end += 1
    return end if unicodedata.normalize("NFD", text[start:end]) == wanted else None


def _after_spaces(text: str, place: int) -> int:
    spaces = _SPACES.match(text, place)
    return spaces.end() if spaces else place


def _stripped(text: str, start: int, end: int) -> Span:
    start = min(_after_spaces(text, start), end)
    return start, start + len(text[start:end].rstrip())


def _without_surrogates(text: str) -> str:
    """spaCy refuses a lone surrogate, and is given "?" in its place."""
    return text if text.isascii() else text.encode(errors="replace").decode()
