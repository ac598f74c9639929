"""Texts to sentences of tokens, by spaCy's rules. It is asked once about each chunk of text."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, Any, cast

import regex

from rolevec.syntax.segment import sentences

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

STRAIGHT_QUOTES = str.maketrans("’‘“”ʼ", "''\"\"'")
CACHED_TOKENS = 200_000
CHUNKS_AT_ONCE = 3_000
LONGEST_CHUNK = 100  # A longer run without a space is one token. The tokenizer is slow on those.
LONGEST_SENTENCE = 1_000  # tokens; a longer one is cut into pieces
_CHARACTER = regex.compile(r"(?=[\p{So}\p{Extended_Pictographic}]|[0-9#*]\ufe0f)\X|.")

Rows = list[int]  # The tokens of one sentence, as places in a Tokeniser's table


class Tokeniser:
    """A table of the tokens met so far, with the columns `texts` and `spaces`.

    A chunk is a run of characters between spaces. Its tokens do not depend on its neighbours, so
    each has a row. `on_new` is given the Doc of new tokens and the row of the first, in case the
    owner keeps columns of its own. Row 0 then means that the table was full, and has started anew.

    The owner holds a lock for as long as it reads the rows of one call.

    >>> import spacy
    >>> tokeniser = Tokeniser(spacy.blank("en"))
    >>> [[first, second]] = tokeniser.cut(["It isn't! Why?"])
    >>> [tokeniser.texts[row] for row in first], [tokeniser.spaces[row] for row in first]
    (['It', 'is', "n't", '!'], [True, False, False, True])
    """

    def __init__(self, nlp: "Language", on_new: Callable[["Doc", int], None] | None = None) -> None:
        self._nlp, self._on_new = nlp, on_new
        # English has no affix or infix within plain letters, so spaCy need not look for one.
        cast(Any, nlp.tokenizer).token_match = re.compile("[A-Za-z]+").fullmatch
        self.texts: list[str] = []
        self.spaces: list[bool] = []  # Whether a space follows
        self._rows_of_chunk: dict[str, tuple[int, ...]] = {}

    def cut(self, texts: Sequence[str]) -> list[list[Rows]]:
        """For each text, its sentences. The rows hold until the next call."""
        if len(self.texts) > CACHED_TOKENS:
            self.texts, self.spaces, self._rows_of_chunk = [], [], {}
        chunked = [sentences(unicodedata.normalize("NFC", text)) for text in texts]
        chunks = chain.from_iterable(chain.from_iterable(chunked))
        new = list(dict.fromkeys(filterfalse(self._rows_of_chunk.__contains__, chunks)))
        for start in range(0, len(new), CHUNKS_AT_ONCE):
            self._learn(new[start : start + CHUNKS_AT_ONCE])
        return [list(self._pieces(text)) for text in chunked]

    def _pieces(self, text: list[list[str]]) -> Iterator[Rows]:
        for chunks in text:
            rows = list(chain.from_iterable(map(self._rows_of_chunk.__getitem__, chunks)))
            for start in range(0, len(rows), LONGEST_SENTENCE):
                yield rows[start : start + LONGEST_SENTENCE]

    def _learn(self, chunks: list[str]) -> None:
        with self._nlp.memory_zone():  # Otherwise spaCy keeps every string that it has seen.
            doc = self._nlp.tokenizer(" ".join(map(stand_in, chunks)) + " ")
            if self._on_new:
                self._on_new(doc, len(self.texts))
            tokens = iter(doc.to_array(["LENGTH", "SPACY"]).tolist())
        for chunk in chunks:
            first_row, start, characters = len(self.texts), 0, _characters(chunk)
            for length, is_last in tokens:
                self.texts.append("".join(characters[start : None if is_last else start + length]))
                self.spaces.append(bool(is_last))
                start += length
                if is_last:
                    break
            self._rows_of_chunk[chunk] = tuple(range(first_row, len(self.texts)))


def stand_in(chunk: str) -> str:
    """What spaCy sees of a chunk: one for each of its characters, or else one plain word."""
    if len(chunk) > LONGEST_CHUNK:
        return "XXX"
    if chunk.isascii():
        return chunk
    firsts = "".join(character[0] for character in _characters(chunk))
    return firsts.translate(STRAIGHT_QUOTES).encode(errors="replace").decode()


def _characters(chunk: str) -> Sequence[str]:
    """An emoji that is made of several, such as a flag, counts as one, so that it is never cut."""
    return chunk if chunk.isascii() or len(chunk) > LONGEST_CHUNK else _CHARACTER.findall(chunk)
