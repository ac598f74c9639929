"""A whole text, cut into items and sentences once. A `Reading` takes some of its sentences."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from rolevec.differences.code import Line, data, lines
from rolevec.differences.cutting import ALTERNATIVES, cut
from rolevec.differences.items import LITERAL, PAUSE, QUESTION, STOP, Item, literal_key
from rolevec.differences.kinds import Quote
from rolevec.differences.quantities import with_quantities
from rolevec.differences.surface import quotations
from rolevec.differences.word_lists import word_lists
from rolevec.syntax.parse import Parse
from rolevec.syntax.segment import Span
from rolevec.syntax.tree import Arc

QUOTATION, CODE, PATH = "quotation", "code", "path"


class Stretch(NamedTuple):
    """Words that must be written exactly so."""

    span: Span
    sort: str
    text: str
    following: str  # A comma or full stop just after a quotation


class Document:
    """Every position here is that of a token."""

    def __init__(self, parse: Parse) -> None:
        self.parse, self.lists = parse, word_lists(parse.language.code)
        self.items = with_quantities(cut(parse), parse.language)
        if all(map(_is_punctuation, self.items)):
            self.items = _as_one_literal(parse)

    @cached_property
    def sentences(self) -> list[list[Item]]:
        """Those of the parse, unless it has taken an operator or a lone mark for an ending."""
        starts = self.parse.starts
        sentences: list[list[Item]] = []
        for _, group in groupby(self.items, lambda item: bisect_right(starts, item.start)):
            items = list(group)
            if sentences and self._continues(sentences[-1], items):
                sentences[-1] += items
            else:
                sentences.append(items)
        return sentences

    def _continues(self, earlier: list[Item], later: list[Item]) -> bool:
        gap = self.parse.text[earlier[-1].span[1] : later[0].span[0]]
        if earlier[-1].sort == LITERAL and "\n" not in gap:
            return True
        return all(map(_is_punctuation, later)) or all(map(_is_punctuation, earlier))

    def span(self, items: list[Item]) -> Span:
        """That of some sentences, with the quotation marks and emphasis at their edges."""
        if not items:
            return 0, 0
        words = self.parse.words
        start, end = items[0].start, items[-1].end - 1
        while start and words[start - 1].end == words[start].start:
            start -= 1
        while end + 1 < len(words) and words[end + 1].start == words[end].end:
            end += 1
        return min(words[start].start, items[0].span[0]), max(words[end].end, items[-1].span[1])

    def text(self, items: list[Item]) -> str:
        start, end = self.span(items)
        return self.parse.text[start:end]

    def as_written(self, sentence: int) -> Hashable:
        """All that the text shows of a sentence, whatever the parser has made of it."""
        items = self.sentences[sentence]
        depths = tuple(map(self.depth, items)) if self.lines else (0,) * len(items)
        return self.text(items), tuple(item.sort for item in items), depths

    def quote(self, spans: Iterable[Span], tokens: Iterable[int] | None = None) -> Quote:
        """Some passages, with these of their tokens, or else all."""
        words, spans = self.parse.words, tuple(spans)
        if tokens is None:
            edges = [[bisect_left(words, at, key=lambda w: w.start) for at in s] for s in spans]
            tokens = (token for first, stop in edges for token in range(first, stop))
        passages = (" ".join(self.parse.text[start:end].split()) for start, end in spans)
        return Quote(tuple(words[token] for token in tokens), spans, " … ".join(passages))

    @cached_property
    def lines(self) -> list[Line]:
        return lines(self.parse.text, self.lists)

    @cached_property
    def has_blocks(self) -> bool:
        """Whether it holds code or nested lists."""
        return not all(line.is_prose for line in self.lines)

    def depth(self, item: Item) -> int:
        """How many blocks of code or list items hold it."""
        at = bisect_right(self.lines, item.span[0], key=lambda line: line.start)
        return self.lines[at - 1].depth if at and item.span[0] < self.lines[at - 1].end else 0

    def stretches(self, span: Span) -> list[Stretch]:
        """The parts of them that lie within a span."""
        found, text = [], self.parse.text
        first = bisect_right(self._stretches, span[0], key=lambda each: each[0][1])
        last = bisect_left(self._stretches, span[1], key=lambda each: each[0][0])
        for (start, end), sort in self._stretches[first:last]:
            start, end = max(start, span[0]), min(end, span[1])
            following = text[end + 1 : end + 2] if sort == QUOTATION else ""
            if any(map(str.isalnum, text[start:end])):
                mark = following if following in (PAUSE, STOP) else ""
                found.append(Stretch((start, end), sort, text[start:end], mark))
        return found

    @cached_property
    def _stretches(self) -> list[tuple[Span, str]]:
        """In order, and none within another."""
        text = self.parse.text
        found = [((line.start, line.end), CODE) for line in self.lines if line.is_code]
        found += [(span, CODE) for span in data(text)]
        found += [(span, QUOTATION) for span in quotations(text)]
        found += [(match.span(), PATH) for match in ALTERNATIVES.finditer(text)]
        outermost: list[tuple[Span, str]] = []
        for span, sort in sorted(found, key=lambda each: (each[0][0], -each[0][1])):
            if not outermost or outermost[-1][0][1] <= span[0]:
                outermost.append((span, sort))
        return outermost

    @cached_property
    def arcs(self) -> dict[int, list[Arc]]:
        """For each dependent."""
        arcs = defaultdict(list)
        for arc in self.parse.arcs:
            arcs[arc[2]].append(arc)
        return arcs

    @cached_property
    def forms(self) -> list[str]:
        return self.parse.forms

    @cached_property
    def roots(self) -> frozenset[int]:
        return frozenset(self.parse.roots)

    @cached_property
    def passives(self) -> frozenset[int]:
        return frozenset(self.parse.passives)

    @cached_property
    def negated(self) -> frozenset[int]:
        return self.parse.negated

    @cached_property
    def auxiliaries(self) -> dict[int, int]:
        return self.parse.auxiliaries


def _as_one_literal(parse: Parse) -> list[Item]:
    """In a text such as "?!", the marks are all that there is to compare."""
    text, tokens = parse.text.strip(), len(parse.tokens.texts)
    whole = Item(LITERAL, literal_key(text), text, text, "X", 0, tokens, (0, len(parse.text)))
    return [whole] if text else []


def _is_punctuation(item: Item) -> bool:
    return item.key in (PAUSE, STOP, QUESTION)


@lru_cache(maxsize=64)
def read(parse: Parse) -> Document:
    """A text is often compared with several others in a row."""
    return Document(parse)
