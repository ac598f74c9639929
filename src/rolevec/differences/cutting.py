"""Cut a text into items. This goes by spelling, so no slip of the parser can hide a word."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from rolevec.differences.items import (
    LITERAL,
    MARK,
    NUMBER,
    PAUSE,
    STOP,
    WORD,
    Item,
    literal_key,
    spelling,
)
from rolevec.differences.surface import JOINED, KEPT, masked, quotations
from rolevec.differences.word_lists import word_lists
from rolevec.differences.words import (
    Spelt,
    is_words,
    key_of,
    plain_word,
    read_word,
    with_whole_contractions,
)
from rolevec.syntax.parse import Parse
from rolevec.syntax.segment import Span

# Two words and the slash between them, as in "yes/no"
ALTERNATIVES = re.compile(r"(?<![^\s(\"“])[^\W\d_]{2,}+/[^\W\d_]{2,}+(?=[.,;:?!)\"”]*+(?:\s|\Z))")

_OPENING = "\"'“‘„«`([{¿¡"
_CLOSING = "\"'”’»`)]}.,;:!?…"
_MARKS = {
    **dict.fromkeys(",;:—–…", PAUSE),
    **dict.fromkeys(".!", STOP),
    **{mark: mark for mark in "?()[]{}"},
}
_LENGTHS = {**dict.fromkeys("'’′", "foot"), **dict.fromkeys('"”″', "inch")}
_CHUNK = re.compile(r"\S+")
_NUMERAL = re.compile(r"(?:US(?=\$))?([$€£¥]?)([-+−]?\.?\d+(?:[-–.,:/]\d+)*)(-?)(\D*)")
_VALUES = re.compile(r"[(\[][^,]*+,.*[)\]]")  # "[1,2]" holds no numeral.
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_ASIDE = re.compile(r"(?<=[^\W\d]{2})\((?=[^\W\d]+,?$)")  # "The exam(in May)"


def cut(parse: Parse) -> list[Item]:
    """The items of a text, in order."""
    return _Cutter(parse).items()


class _Cutter:
    """A chunk is what stands between two spaces, and its core is that less its punctuation."""

    def __init__(self, parse: Parse) -> None:
        self._text, self._words, self._language = parse.text, parse.words, parse.language
        self._lists = word_lists(parse.language.code)
        self._mask = masked(parse.text, self._lists)
        self._starts = [word.start for word in self._words]
        self._ends = [word.end for word in self._words]
        self._closing_quotes: set[int] | None = None

    def items(self) -> list[Item]:
        items: list[Item] = []
        token_at = {start: token for token, start in reversed(list(enumerate(self._starts)))}
        for chunk in _CHUNK.finditer(self._mask if self._words else ""):
            span, token = chunk.span(), token_at.get(chunk.start())
            if token is not None and (parts := self._lone_word(token, chunk[0])):
                items += [Item(WORD, *part, token, token + 1, span) for part in parts]
            else:
                items += [item for part in self._parts(*span) for item in self._chunk(*part)]
        return items

    def _lone_word(self, token: int, chunk: str) -> list[Spelt]:
        """Most chunks are one token of letters, which needs none of the steps below."""
        word = self._words[token]
        if word.text != chunk or not chunk.isalpha():
            return []
        return plain_word(chunk, word.lemma, word.pos, self._language.source)

    def _parts(self, start: int, end: int) -> Iterator[Span]:
        """Some marks part a chunk as spaces would."""
        mask = self._mask
        marks = [found.start() for found in _PIPE.finditer(mask, start, end)]
        if aside := _ASIDE.search(mask, start, end):
            marks = [aside.start()]
        elif "/" in mask[start:end] and ALTERNATIVES.search(mask, start, end):
            marks = [mask.index("/", start)]
        for mark in marks:
            yield from ((start, mark), (mark, mark + 1))
            start = mark + 1
        yield start, end

    def _tokens(self, start: int, end: int) -> range:
        """Those that overlap these characters, or else the nearest."""
        first = min(bisect_right(self._ends, start), len(self._words) - 1)
        return range(first, max(bisect_left(self._starts, end), first + 1))

    def _item(self, sort: str, key: str, text: str, lemma: str, pos: str, span: Span) -> Item:
        tokens = self._tokens(*span)
        return Item(sort, key, text, lemma, pos, tokens.start, tokens.stop, span)

    def _chunk(self, start: int, end: int) -> list[Item]:
        chunk = self._mask[start:end]
        core = chunk.lstrip(_OPENING).rstrip(_CLOSING)
        if is_words(core, self._language.script, self._lists):
            items = self._words_and_marks(start, end)
            initials = core[-2:-1] == "."  # The last dot of "u.s." ends no sentence.
            return [item for item in items if not (initials and item.key == STOP)]
        if not core.strip("-–—"):
            return self._marks(start, end)
        if _VALUES.fullmatch(chunk.rstrip(".,;:!?")):
            core = chunk.rstrip(".,;:!?")
        first = start + chunk.index(core)
        last = first + len(core)
        last += _closers_needed(core, self._mask[last:end])
        return [*self._marks(start, first), *self._core(first, last), *self._marks(last, end)]

    def _core(self, start: int, end: int) -> list[Item]:
        pairs = zip(self._mask[start:end], self._text[start:end], strict=True)
        text = "".join(written if c == KEPT else c for c, written in pairs if c != JOINED)
        # A lone slash is a word too, since it may mean "or", "and" or "per".
        word = text if text == "/" else self._lists.symbols.get(text.lower())
        if word:
            pos = "CCONJ" if text in "&/" else "ADP"
            return [self._item(WORD, key_of(word, self._language), word, word, pos, (start, end))]
        if numeral := self._numeral(text, start, end):
            return numeral
        is_quoted = self._mask[start] == KEPT and text[0] in "\"'“‘`"
        key = literal_key(f'"{text[1:-1]}"' if is_quoted else text)  # In any style of quotes
        return [self._item(LITERAL, key, text, text, "X", (start, end))]

    def _marks(self, start: int, end: int) -> list[Item]:
        text = self._mask[start:end].replace("...", "…  ")
        marks = [(at, _MARKS[c]) for at, c in enumerate(text, start) if c in _MARKS]
        return [self._item(MARK, mark, mark, mark, "PUNCT", (at, at + 1)) for at, mark in marks]

    def _words_and_marks(self, start: int, end: int) -> list[Item]:
        """The tokeniser knows where words meet, as in "l'uomo", and which dots are theirs."""
        items = []
        for token in self._tokens(start, end):
            word = self._words[token]
            first, last = max(word.start, start), min(word.end, end)
            text, lemma = word.text, word.lemma
            if first >= last:  # The tokens of a file need not cover its text.
                first, last = start, end
            if (first, last) != (word.start, word.end):
                text = self._mask[first:last].strip(_OPENING + _CLOSING)
                lemma = spelling(text)
            if self._mask[first:last] in ("'", "’") and self._is_possessive(token):
                items.append(Item(WORD, "'s", text, "'s", "PART", token, token + 1, (first, last)))
            elif any(map(str.isalpha, self._mask[first:last])):
                for part in read_word(text, lemma, word.pos, self._language):
                    items.append(Item(WORD, *part, token, token + 1, (first, last)))
            else:
                items += self._marks(first, last)
        return with_whole_contractions(items, self._language) if len(items) > 1 else items

    def _is_possessive(self, token: int) -> bool:
        """As in "the banks' loans"."""
        word = self._words[token]
        follows = self._text[word.start - 1 : word.start] in ("s", "S")
        return (follows or word.pos == "PART") and not self._closes_quote(word.start)

    def _closes_quote(self, offset: int) -> bool:
        if self._closing_quotes is None:
            self._closing_quotes = {end for _, end in quotations(self._text, whole=True)}
        return offset in self._closing_quotes

    def _numeral(self, core: str, start: int, end: int) -> list[Item]:
        """ "$5", "5kg", "5th" and "5-year-old", each as its digits and the words around them."""
        language = self._language
        match = _NUMERAL.fullmatch(core)
        if not match:
            return []
        currency, digits, hyphen, rest = match.groups()
        following = self._mask[end : end + 2]
        if not rest and following[:1] in _LENGTHS and not self._closes_quote(end):
            rest, end = "″" if following == "''" else following[0], end + 1
        words = [_LENGTHS.get(rest, word) for word in rest.split("-")] if rest else []
        suffix = rest.lower()
        known = (
            rest in _LENGTHS
            or suffix in language.unit_of
            or suffix in language.ordinal_endings
            or (currency and suffix in self._lists.magnitudes)
        )
        compound = hyphen and len(rest) > 2 and all(map(str.isalpha, words))
        if (hyphen or rest) and not (known or compound):
            return []
        if currency and currency not in language.unit_of:
            return []

        def part(text: str) -> Item:
            lemma = text.lower()
            return self._item(WORD, key_of(lemma, language), text, lemma, "NOUN", (start, end))

        digits = digits.replace("–", "-")  # The dash of a range
        number = self._item(NUMBER, digits, digits, digits, "NUM", (start, end))
        return [*map(part, currency), number, *map(part, words)]


def _closers_needed(core: str, following: str) -> int:
    """How many of the marks after a core close its own brackets, as in `x[1:]`."""
    unclosed = sum(map(core.count, "([{")) - sum(map(core.count, ")]}"))
    closers = [at for at, mark in enumerate(following, 1) if mark in ")]}"][: max(unclosed, 0)]
    return closers[-1] if closers else 0
