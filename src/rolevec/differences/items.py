"""Cut a text into the items that are compared: words, numerals and literals.

This goes by spelling alone, so no slip of the parser can hide a word.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from rolevec.syntax.language import Language, Lemmas
from rolevec.syntax.parse import normal_form
from rolevec.syntax.tree import Tokens

WORD, NUMBER, LITERAL, MARK = "word", "number", "literal", "mark"
PAUSE, STOP, QUESTION = ",", ".", "?"

_OPENING = "\"'“‘„«`([{¿¡"
_CLOSING = "\"'”’»`)]}.,;:!?…"
_MARKS = {
    **dict.fromkeys(",;:—–…", PAUSE),
    **dict.fromkeys(".!", STOP),
    **{mark: mark for mark in "?()[]{}"},
}
_WORDS = re.compile(r"[^\W\d_]+(?:(?:[-'’,;—–…]|--|\.\.\.)[^\W\d_]+)*|(?:[^\W\d_]\.)+[^\W\d_]")
_CAMEL_CASE = re.compile(r"[a-z]+[A-Z]")
_NUMERAL = re.compile(r"([$€£¥]?)([-+−]?\.?\d+(?:[-–.,:/]\d+)*)(-?)(\D*)")


@dataclass(slots=True)
class Item:
    sort: str
    key: str  # Only items with one key can stand for each other.
    text: str  # As written
    lemma: str
    pos: str
    start: int  # Its tokens
    end: int


def cut(tokens: Tokens, language: Language) -> list[Item]:
    texts, spaces, lemmas, pos = tokens
    items: list[Item] = []
    start = 0
    for end, text in enumerate(texts, 1):
        if not spaces[end - 1] and end < len(texts):
            continue
        if end - start == 1 and _is_words(text, language.script):
            items.append(_word(text, lemmas[start], pos[start], start, language))
        else:
            items += _chunk(tokens, start, end, language)
        start = end
    return items


@lru_cache(maxsize=65_536)
def stem(lemma: str, endings: Lemmas) -> str:
    """Rough, but the same for a word's regular forms. Equal stems are only a first test.

    >>> {stem(word, frozenset({"s", "ed"})) for word in ("stop", "stops", "stopped")}
    {'stop'}
    """
    lemma = lemma.replace(".", "").replace("’", "'") or lemma
    longest_first = sorted(endings, key=len, reverse=True)
    for _ in endings:
        ending = next((e for e in longest_first if lemma.endswith(e, 2)), "")
        lemma = lemma.removesuffix(ending)
    return lemma[:-1] if endings and lemma[-2:-1] == lemma[-1:] else lemma


def spelling(item: Item) -> str:
    """The word as written, less its case and typography."""
    text = item.text.lower()
    return text if text.isascii() and text.isalpha() else _plain(text)


def _plain(text: str) -> str:
    return normal_form(text).replace("’", "'").replace(".", "")


def _word(text: str, lemma: str, pos: str, token: int, language: Language) -> Item:
    if "’" in lemma:
        lemma = language.same_words.get(_plain(lemma), _plain(lemma))
    return Item(WORD, stem(lemma, language.endings), text, lemma, pos, token, token + 1)


@lru_cache(maxsize=65_536)
def _is_words(text: str, script: str) -> bool:
    # Accents and the vowel signs of many scripts are no letters to a regular expression.
    letters = "".join(c for c in text if not unicodedata.category(c).startswith("M"))
    if not _WORDS.fullmatch(letters) or _CAMEL_CASE.match(letters):
        return False
    return all(unicodedata.name(c, "").startswith(script.upper()) for c in letters if c.isalpha())


def _chunk(tokens: Tokens, start: int, end: int, language: Language) -> list[Item]:
    """The items of the tokens between two spaces."""
    chunk = "".join(tokens.texts[start:end])
    opened = chunk.lstrip(_OPENING)
    core = opened.rstrip(_CLOSING)
    if chunk == ".." or (chunk in "-–" and _between_operands(tokens.texts, start)):
        return [_literal(chunk, start, end)]
    if not core.strip("-–— \t\n") or _is_words(core, language.script):
        items = [item for token in range(start, end) for item in _token(tokens, token, language)]
        initials = core[-2:-1] == "."  # The last dot of "u.s." ends no sentence.
        return [item for item in items if not (initials and item.key == STOP)]
    before, after = chunk[: len(chunk) - len(opened)], opened[len(core) :]
    ends = list(accumulate(map(len, tokens.texts[start:end])))
    first = start + sum(offset <= len(before) for offset in ends)
    last = start + sum(offset < len(before) + len(core) for offset in ends) + 1
    inner = _numeral(core, first, last, language) or [_literal(core, first, last)]
    return [*_marks(before, start), *inner, *_marks(after, end - 1)]


def _between_operands(texts: list[str], token: int) -> bool:
    sides = texts[max(token - 1, 0) : token + 2 : 2]
    return all(len(side) == 1 or side[-1:].isdigit() for side in sides)


def _token(tokens: Tokens, token: int, language: Language) -> list[Item]:
    text = tokens.texts[token]
    if any(map(str.isalpha, text)):
        return [_word(text, tokens.lemmas[token], tokens.pos[token], token, language)]
    if text in ("'", "’") and tokens.pos[token] == "PART":  # "the banks' loans"
        return [_word(text, "'s", "PART", token, language)]
    return _marks("…" if text == "..." else text, token)


def _marks(text: str, token: int) -> list[Item]:
    marks = [_MARKS[character] for character in text if character in _MARKS]
    return [Item(MARK, mark, mark, mark, "PUNCT", token, token + 1) for mark in marks]


def _literal(text: str, start: int, end: int) -> Item:
    text = unicodedata.normalize("NFC", text)
    return Item(LITERAL, f"`{text}`", text, text, "X", start, end)


def _numeral(core: str, start: int, end: int, language: Language) -> list[Item]:
    """ "$5", "5kg", "5th" and "5-year-old", each as its digits and the words around them."""
    match = _NUMERAL.fullmatch(core)
    if not match:
        return []
    currency, digits, hyphen, rest = match.groups()
    words = rest.split("-") if rest else []
    known = rest.lower() in language.unit_of or rest.lower() in language.ordinal_endings
    if (hyphen or rest) and not (
        known or (hyphen and len(rest) > 2 and all(map(str.isalpha, words)))
    ):
        return []
    if currency and currency not in language.unit_of:
        return []

    def part(text: str) -> Item:
        lemma = text.lower()
        return Item(WORD, stem(lemma, language.endings), text, lemma, "NOUN", start, end)

    number = Item(NUMBER, digits, digits, digits, "NUM", start, end)
    return [*map(part, currency), number, *map(part, words)]
