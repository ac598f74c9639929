"""Phrases as lists give them, and the vectors of their parts."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rolevec.errors import InputError, StrPath
from rolevec.formats.phrases import read_phrases
from rolevec.spaces.space import Space


class Phrase(NamedTuple):
    """`functor argument label`, or `subject verb object label` with the verb as functor."""

    parts: tuple[str, ...]
    label: str

    @property
    def functor(self) -> str:
        return self.parts[-2]

    @property
    def arguments(self) -> tuple[str, ...]:
        return (*self.parts[:-2], self.parts[-1])


Phrases = StrPath | Iterable[Sequence[str] | Phrase]


class Lexicon(NamedTuple):
    """Where parts are looked up: the last in `second`, and the others in `first`."""

    first: Space
    second: Space

    def spaces(self, phrase: Phrase) -> list[Space]:
        return [self.first] * (len(phrase.parts) - 1) + [self.second]

    def unknown(self, phrase: Phrase, *, functor: bool) -> list[str]:
        """The parts that have no vector. Without `functor`, that one needs none."""
        places = list(zip(phrase.parts, self.spaces(phrase), strict=True))
        if not functor:
            del places[-2]
        return [part for part, space in places if part not in space]


def as_phrases(rows: Phrases) -> list[Phrase]:
    """From a file, or from rows of words. Two words alone get the label `first_second`."""
    phrases: list[Phrase] = []
    for row in read_phrases(rows) if isinstance(rows, str | os.PathLike) else rows:
        if isinstance(row, Phrase):
            phrases.append(row)
        elif isinstance(row, str) or not 2 <= len(row) <= 4:
            raise InputError(
                f"{row!r} is not (functor, argument, phrase) or (subject, verb, object, phrase)."
            )
        else:
            *parts, label = (*row, "_".join(row)) if len(row) == 2 else row
            phrases.append(Phrase(tuple(parts), label))
    if len({len(phrase.parts) for phrase in phrases}) != 1:
        raise InputError("Give at least one phrase, and the same number of parts for each.")
    return phrases


def join_steps(first: list[Phrase], second: list[Phrase]) -> list[Phrase]:
    """Whole triples, from `verb_object subject sentence` and `verb object verb_object`."""
    pairs = {phrase.label: phrase.parts for phrase in second}
    joined = [
        Phrase((phrase.parts[-1], *pairs[phrase.functor]), phrase.label)
        for phrase in first
        if phrase.functor in pairs
    ]
    if not joined or len(joined[0].parts) != 3:
        raise InputError(
            "The two steps do not join. The first lists 'verb_object subject sentence', "
            "and the second 'verb object verb_object'."
        )
    return joined
