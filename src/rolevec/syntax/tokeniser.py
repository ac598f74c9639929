"""Texts to sentences of tokens, by spaCy's rules. It is asked once about each chunk of text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, Any, cast

import regex

from rolevec.syntax.segment import sentences

if TYPE_CHECKING:
    from spacy.language import Language

STRAIGHT_QUOTES = str.maketrans("’‘“”ʼ", "''\"\"'")
CACHED_TOKENS = 200_000
CHUNKS_AT_ONCE = 3_000
LONGEST_CHUNK = 100  # A longer run without a space is one token. The tokenizer is slow on those.
LONGEST_SENTENCE = 1_000  # tokens; a longer one is cut into pieces
_CHARACTER = regex.compile(r"(?=[\p{So}\p{Extended_Pictographic}]|[0-9#*]\ufe0f)\X|.")

# Most chunks are letters, perhaps with a comma or a full stop. English has no other affix there.
_PLAIN = re.compile(r"([A-Za-z]+)((?<=[a-z])[.,])?")

Rows = list[int]  # The tokens of one sentence: twice a row of the table, plus 1 if a space follows
Token = tuple[str, int]  # Its text, and the norm that a special case may give it: "ca" is "can".


class Tokeniser:
    """`tokens` is a table of the distinct tokens met so far.

    A chunk is a run of characters between spaces. Its tokens do not depend on its neighbours, so
    they are kept. `on_new` is given new tokens and the row of the first, in case the owner keeps
    columns of its own. Row 0 then means that the table was full, and has started anew.

    The owner holds a lock for as long as it reads the rows of one call.

    >>> import spacy
    >>> tokeniser = Tokeniser(spacy.blank("en"))
    >>> [[first, second]] = tokeniser.cut(["It isn't! Why?"])
    >>> [tokeniser.tokens[token // 2][0] for token in first], [token % 2 for token in first]
    (['It', 'is', "n't", '!'], [1, 0, 0, 1])
    """

    def __init__(
        self, nlp: "Language", on_new: Callable[[list[Token], int], None] | None = None
    ) -> None:
        self._nlp, self._on_new = nlp, on_new
        vocab, tokenizer = cast(Any, nlp.vocab), cast(Any, nlp.tokenizer)
        vocab.lex_attr_getters = {}  # spaCy would work out twenty attributes of each new word.
        tokenizer.token_match = re.compile("[A-Za-z]+").fullmatch  # It need not look for affixes.
        self._special_cases = frozenset(tokenizer.rules)
        self.tokens: list[Token] = []
        self._rows: dict[Token, int] = {}
        self._of_chunk: dict[str, tuple[int, ...]] = {}

    def cut(self, texts: Sequence[str]) -> list[list[Rows]]:
        """For each text, its sentences. The rows hold until the next call."""
        if len(self.tokens) + len(self._of_chunk) > CACHED_TOKENS:
            self.tokens, self._rows, self._of_chunk = [], {}, {}
        chunked = [sentences(unicodedata.normalize("NFC", text)) for text in texts]
        chunks = chain.from_iterable(chain.from_iterable(chunked))
        new = list(dict.fromkeys(filterfalse(self._of_chunk.__contains__, chunks)))
        for start in range(0, len(new), CHUNKS_AT_ONCE):
            first_row = len(self.tokens)
            self._learn(new[start : start + CHUNKS_AT_ONCE])
            if self._on_new and len(self.tokens) > first_row:
                self._on_new(self.tokens[first_row:], first_row)
        return list(map(self._pieces, chunked))

    def _pieces(self, text: list[list[str]]) -> list[Rows]:
        pieces, known = [], self._of_chunk
        for chunks in text:
            rows = [token for chunk in chunks for token in known[chunk]]
            if len(rows) <= LONGEST_SENTENCE:
                pieces.append(rows)
            else:
                starts = range(0, len(rows), LONGEST_SENTENCE)
                pieces += [rows[start : start + LONGEST_SENTENCE] for start in starts]
        return pieces

    def _learn(self, chunks: list[str]) -> None:
        others, special = [], self._special_cases
        for chunk in chunks:
            plain = _PLAIN.fullmatch(chunk)
            if not plain or chunk in special or plain[1] in special:
                others.append(chunk)
            elif plain[2]:
                self._of_chunk[chunk] = self._number(plain[1], 0, 0), self._number(plain[2], 0, 1)
            else:
                self._of_chunk[chunk] = (self._number(chunk, 0, 1),)
        if others:
            self._ask_spacy(others)

    def _ask_spacy(self, chunks: list[str]) -> None:
        with self._nlp.memory_zone():  # Otherwise spaCy keeps every string that it has seen.
            doc = self._nlp.tokenizer(" ".join(map(stand_in, chunks)) + " ")
            found = iter(doc.to_array(["LENGTH", "NORM", "SPACY"]).tolist())
        for chunk in chunks:
            numbers, start, characters = [], 0, _characters(chunk)
            for length, norm, is_last in found:
                text = "".join(characters[start : None if is_last else start + length])
                numbers.append(self._number(text, norm, is_last))
                start += length
                if is_last:
                    break
            self._of_chunk[chunk] = tuple(numbers)

    def _number(self, text: str, norm: int, space: int) -> int:
        token, next_row = (text, norm), len(self.tokens)
        row = self._rows.setdefault(token, next_row)
        if row == next_row:
            self.tokens.append(token)
        return 2 * row + space


def straight(text: str) -> str:
    """With straight quotes in place of curly ones."""
    return text if text.isascii() else text.translate(STRAIGHT_QUOTES)


def stand_in(chunk: str) -> str:
    """What spaCy sees of a chunk: one for each of its characters, or else one plain word."""
    if len(chunk) > LONGEST_CHUNK:
        return "XXX"
    if chunk.isascii():
        return chunk
    firsts = "".join(character[0] for character in _characters(chunk))
    return straight(firsts).encode(errors="replace").decode()


def _characters(chunk: str) -> Sequence[str]:
    """An emoji that is made of several, such as a flag, counts as one, so that it is never cut."""
    return chunk if chunk.isascii() or len(chunk) > LONGEST_CHUNK else _CHARACTER.findall(chunk)
