"""What the transformer reads of a word: its pieces, and its letter case, which they lose."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

PADDING, UNREADABLE, START, END = range(4)  # The first pieces of the vocabulary
LOWER, TITLE, CAPITALS, MIXED, INNER = CASES = range(5)  # INNER: any piece but a word's first
WINDOW = 160  # The most pieces that the transformer reads at once, besides START and END
_SPOKEN = frozenset("%&#@")  # Unicode calls these punctuation, but they stand for words.


class Spelling(NamedTuple):
    pieces: tuple[int, ...]
    cases: tuple[int, ...]  # One for each piece

    @property
    def readable(self) -> bool:
        return UNREADABLE not in self.pieces


class Speller:
    def __init__(self, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))

    def __call__(self, word: str) -> Spelling:
        plain = word.encode(errors="replace").decode()  # The tokenizer refuses lone surrogates.
        pieces = self._tokenizer.encode(plain, add_special_tokens=False).ids
        if not 0 < len(pieces) <= WINDOW:
            pieces = [UNREADABLE]
        return Spelling(tuple(pieces), (_case_of(word), *[INNER] * (len(pieces) - 1)))


def is_punctuation(word: str) -> bool:
    """
    >>> is_punctuation("?!"), is_punctuation("%"), is_punctuation("$")
    (True, False, False)
    """
    return all(unicodedata.category(c)[0] in "PZ" or c.isspace() for c in word) and (
        word not in _SPOKEN
    )


def _case_of(word: str) -> int:
    if word == word.lower():
        return LOWER
    if word.istitle():
        return TITLE
    return CAPITALS if word.isupper() else MIXED
