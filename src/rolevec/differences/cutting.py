"""Cut a text into items. This goes by spelling, so no slip of the parser can hide a word."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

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
    stem,
)
from rolevec.differences.surface import JOINED, KEPT, masked, quotations
from rolevec.differences.word_lists import WordLists, word_lists
from rolevec.syntax.language import Language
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
_WORDS = re.compile(r"[^\W\d_]+(?:(?:[-'’,;—–…]|--|\.\.\.)[^\W\d_]+)*|(?:[^\W\d_]\.)+[^\W\d_]")
_DIFFERENCE = re.compile("[a-z]-[a-z]")
_HUMPS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMERAL = re.compile(r"([$€£¥]?)([-+−]?\.?\d+(?:[-–.,:/]\d+)*)(-?)(\D*)")
_VALUES = re.compile(r"[(\[][^,]*+,.*[)\]]")  # "[1,2]" holds no numeral.
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_ASIDE = re.compile(r"(?<=[^\W\d]{2})\((?=[^\W\d]+,?$)")  # "The exam(in May)"


def cut(parse: Parse) -> list[Item]:
    """The items of a text, in order."""
    return _Cutter(parse).items()


def key_of(lemma: str, language: Language) -> str:
    """A small word has a key of its own, or "note" could stand for "not"."""
    small = lemma in language.negations or lemma in language.modal_class
    if small or lemma in word_lists(language.code).relations_of:
        return lemma.upper()
    return stem(lemma, language.endings)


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
        items = []
        for chunk in _CHUNK.finditer(self._mask if self._words else ""):
            if chunk[0].isalpha():
                items += self._chunk(*chunk.span())
            else:
                items += [
                    item for span in self._parts(*chunk.span()) for item in self._chunk(*span)
                ]
        return items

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
        if _is_words(core, self._language.script, self._lists):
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
        if word := "/" if text == "/" else self._lists.symbols.get(text.lower()):
            pos = "CCONJ" if text in "&/" else "ADP"
            return [self._item(WORD, key_of(word, self._language), word, word, pos, (start, end))]
        if numeral := self._numeral(text, start, end):
            return numeral
        if self._mask[start] == KEPT and text[0] in "\"'“‘`":
            return [
                self._item(LITERAL, literal_key(f'"{text[1:-1]}"'), text, text, "X", (start, end))
            ]
        return [self._item(LITERAL, literal_key(text), text, text, "X", (start, end))]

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
                for part in _read_word(text, lemma, word.pos, self._language):
                    items.append(Item(WORD, *part, token, token + 1, (first, last)))
            else:
                items += self._marks(first, last)
        return _with_whole_contractions(items, self._language) if len(items) > 1 else items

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

        number = self._item(NUMBER, digits, digits, digits, "NUM", (start, end))
        return [*map(part, currency), number, *map(part, words)]


def _closers_needed(core: str, following: str) -> int:
    """How many of the marks after a core close its own brackets, as in `x[1:]`."""
    unclosed = sum(map(core.count, "([{")) - sum(map(core.count, ")]}"))
    closers = [at for at, mark in enumerate(following, 1) if mark in ")]}"][: max(unclosed, 0)]
    return closers[-1] if closers else 0


def _with_whole_contractions(items: list[Item], language: Language) -> list[Item]:
    """Readers know "can't", but not its tokens "ca" and "n't"."""
    lists = word_lists(language.code)
    for first, second in pairwise(items):
        if second.lemma in lists.clitics and _owns_nothing(spelling(first.text), lists):
            second.lemma, second.pos = lists.clitics[second.lemma], "AUX"
            second.key = key_of(second.lemma, language)
        is_clitic = second.lemma in language.negations or second.pos == "AUX"
        if is_clitic and first.sort == WORD and first.span[1] == second.span[0]:
            first.span = second.span = first.span[0], second.span[1]
    return items


def _owns_nothing(word: str, lists: WordLists) -> bool:
    """Whether an "'s" after this word is a verb."""
    return word in lists.determiners or word in lists.question_of


def _read_word(
    text: str, lemma: str, pos: str, language: Language
) -> list[tuple[str, str, str, str]]:
    """The key, text, lemma and part of speech of each word in a token."""
    lists, written = word_lists(language.code), spelling(text)
    if not (lists.irregular and language.endings):
        return [(key_of(lemma, language), text, lemma, pos)]
    is_joined = written in lists.contractions or "'" in written[1:]
    if is_joined and (parts := _contraction(written, pos, language)):
        return parts
    if written in lists.person_of:
        base = lemma = language.same_words.get(written, written)
    elif written in lists.base_of:
        base = lists.base_of[written]
        lemma = base if base in language.auxiliaries else lemma
    elif written in language.same_words or written in lists.clitics:
        base = lemma = language.same_words.get(spelling(lemma), spelling(lemma))
    else:
        base = written
    return [(key_of(base, language), text, lemma, pos)]


def _contraction(written: str, pos: str, language: Language) -> list[tuple[str, str, str, str]]:
    """The two words of "DON'T", which the tokeniser has left as one."""
    lists = word_lists(language.code)
    clitic = next((each for each in lists.clitics if written.endswith(each)), "")
    host, clitic = lists.contractions.get(written, (written.removesuffix(clitic), clitic))
    if not (host and clitic) or (written in lists.contractions and pos == "NOUN"):
        return []
    first = lists.base_of.get(host) or language.same_words.get(host, host)
    second = lists.clitics.get(clitic) or language.same_words.get(clitic, clitic)
    if second in language.negations:
        tags = "AUX", "PART"
    elif clitic != "'s" or _owns_nothing(host, lists):
        tags = "PRON", "AUX"
    else:
        second, tags = clitic, (pos, "PART")
    words = zip((host, clitic), (first, second), tags, strict=True)
    return [(key_of(lemma, language), text, lemma, tag) for text, lemma, tag in words]


@lru_cache(maxsize=65_536)
def _is_words(text: str, script: str, lists: WordLists) -> bool:
    # Accents and the vowel signs of many scripts are no letters to a regular expression.
    letters = "".join(c for c in text if not unicodedata.category(c).startswith("M"))
    if (
        _DIFFERENCE.fullmatch(text)
        or not _WORDS.fullmatch(letters)
        or _is_identifier(letters, lists)
    ):
        return False
    return all(unicodedata.name(c, "").startswith(script.upper()) for c in letters if c.isalpha())


def _is_identifier(word: str, lists: WordLists) -> bool:
    """ "getUser" and "ValueError" are, and "iPhone" and "GitHub" are not."""
    word = re.split("[-'’]", word)[0]
    humps = [hump.lower() for hump in _HUMPS.findall(word)]
    if len(humps) < 2 or not word.isascii() or not word.isalpha():
        return False
    is_compound = humps[0] in lists.identifier_starts or humps[-1] in lists.identifier_ends
    return (word[0].islower() or is_compound) and not is_brand(word, lists)


def is_brand(word: str, lists: WordLists) -> bool:
    """Whether it is a name with an inner capital, which people type in any case."""
    initial = word[:1] in lists.name_initials and word[1:2].isupper()
    is_like_iphone = initial and word[1:].lower() not in lists.identifier_ends
    return is_like_iphone or word.lower() in lists.camel_case_names
