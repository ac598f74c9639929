"""`Excerpt`: tidied text that still knows where each of its characters was written."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rolevec.explanation.marks import Span

_CHUNK = re.compile(r"[^\s\ufeff]+")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`text[i]` comes from the document's character `places[i]`.

    >>> excerpt = Excerpt.unwrapped("A non-\\n  stop   train", [(0, 6), (7, 21)])
    >>> excerpt.text, excerpt.span(11, 16)
    ('A non-stop train', (16, 21))
    """

    text: str
    places: Sequence[int]

    @classmethod
    def unwrapped(cls, source: str, lines: Iterable[Span]) -> "Excerpt":
        """Some lines of a document as one, with single spaces."""
        chunks: list[str] = []
        places = array("l")
        for start, end in lines:
            hyphenated = bool(chunks) and chunks[-1][-1] == "-" and chunks[-1][-2:-1].isalnum()
            for chunk in _CHUNK.finditer(source, start, end):
                if chunks and not hyphenated:
                    chunks.append(" ")
                    places.append(places[-1] + 1)
                chunks.append(chunk[0])
                places.extend(range(*chunk.span()))
                hyphenated = False
        return cls("".join(chunks), places)

    @classmethod
    def joined(cls, excerpts: Iterable["Excerpt"], gap: str = " ") -> "Excerpt":
        texts: list[str] = []
        places = array("l")
        for excerpt in excerpts:
            if places:
                texts.append(gap)
                places.extend([places[-1] + 1] * len(gap))
            texts.append(excerpt.text)
            places.extend(excerpt.places)
        return cls("".join(texts), places)

    def cut(self, start: int, end: int | None = None) -> "Excerpt":
        return Excerpt(self.text[start:end], self.places[start:end])

    def stripped(self) -> "Excerpt":
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def replaced(self, edits: Iterable[tuple[Span, str]]) -> "Excerpt":
        """With other text in place of some spans, which come in order."""
        kept, done = [], 0
        for (start, end), text in edits:
            places = [self.places[start]] * len(text)
            if text and end > start:  # A span that ends here takes in all that was replaced.
                places[-1] = self.places[end - 1]
            kept += [self.cut(done, start), Excerpt(text, places)]
            done = end
        return Excerpt.joined([*kept, self.cut(done)], gap="")

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Where a stretch of this text lies in the document."""
        return self.places[start], self.places[-1 if end is None else end - 1] + 1

    def within(self, span: Span) -> Span:
        """Where a stretch of the document lies in this text."""
        return bisect_left(self.places, span[0]), bisect_left(self.places, span[1])
