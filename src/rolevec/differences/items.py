"""The items that are compared: words, numerals, literals and marks."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from rolevec.syntax.language import Lemmas
from rolevec.syntax.segment import Span
from rolevec.syntax.tree import normal_form

WORD, NUMBER, LITERAL, MARK = "word", "number", "literal", "mark"
PAUSE, STOP, QUESTION = ",", ".", "?"


@dataclass(slots=True)
class Item:
    sort: str
    key: str  # Only items with one key can stand for each other.
    text: str  # As written
    lemma: str
    pos: str
    start: int  # Its tokens
    end: int
    span: Span  # Its characters. Each part of "don't" has those of the whole word.


def literal_key(text: str) -> str:
    return f"`{unicodedata.normalize('NFC', text)}`"


@lru_cache(maxsize=65_536)
def stem(lemma: str, endings: Lemmas) -> str:
    """Rough, but the same for a word's regular forms. Equal stems are only a first test.

    >>> {stem(word, frozenset({"s", "ed"})) for word in ("stop", "stops", "stopped")}
    {'stop'}
    """
    lemma = lemma.replace(".", "").replace("’", "'") or lemma
    if not endings:
        return lemma
    longest_first = sorted(endings, key=len, reverse=True)
    for _ in endings:
        ending = next((e for e in longest_first if lemma.endswith(e, 2)), "")
        lemma = lemma.removesuffix(ending)
    if lemma.endswith("y", 2):
        return lemma[:-1] + "i"  # "Try" and "tried"
    return lemma[:-1] if lemma[-2:-1] == lemma[-1:] else lemma


def spelling(word: str) -> str:
    """A word less its case and typography."""
    if word.isascii() and word.isalpha():
        return word.lower()
    return normal_form(word).replace("’", "'").replace(".", "")
