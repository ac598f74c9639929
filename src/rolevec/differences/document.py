"""A whole text, cut into items and sentences once. A `Reading` takes some of its sentences."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import groupby

from rolevec.differences.items import MARK, PAUSE, QUESTION, STOP, Item, cut
from rolevec.differences.quantities import with_quantities
from rolevec.syntax.parse import Parse
from rolevec.syntax.segment import Span
from rolevec.syntax.tree import Arc


class Document:
    """Every position here is that of a token."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.items = with_quantities(cut(parse.tokens, parse.language), parse.language)
        if all(map(_is_punctuation, self.items)):
            text, count = parse.text.strip(), len(parse.tokens.texts)
            self.items = [Item(MARK, text, text, text, "PUNCT", 0, count)] if text else []

    @cached_property
    def sentences(self) -> list[list[Item]]:
        """Those of the parse, except that punctuation alone stays with the one before it."""
        starts = self.parse.starts
        sentences: list[list[Item]] = []
        for _, group in groupby(self.items, lambda item: bisect_right(starts, item.start)):
            items = list(group)
            if sentences and any(all(map(_is_punctuation, s)) for s in (items, sentences[-1])):
                sentences[-1] += items
            else:
                sentences.append(items)
        return sentences

    def span(self, items: list[Item]) -> Span:
        words = self.parse.words
        return (words[items[0].start].start, words[items[-1].end - 1].end) if items else (0, 0)

    def text(self, items: list[Item]) -> str:
        start, end = self.span(items)
        return self.parse.text[start:end]

    @cached_property
    def arcs(self) -> dict[int, list[Arc]]:
        """For each dependent."""
        arcs = defaultdict(list)
        for arc in self.parse.arcs:
            arcs[arc[2]].append(arc)
        return arcs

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


def _is_punctuation(item: Item) -> bool:
    return item.key in (PAUSE, STOP, QUESTION)


@lru_cache(maxsize=64)
def read(parse: Parse) -> Document:
    """A text is often compared with several others in a row."""
    return Document(parse)
