"""Cheap keys that texts must share to be the same, so that only those need be compared.

Each is the same in every process, so it can be stored or hashed.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from rolevec.differences.document import read
from rolevec.differences.items import LITERAL, MARK, NUMBER, PAUSE, QUESTION, STOP, WORD, Item
from rolevec.differences.operators import operator_words
from rolevec.differences.opposites import Opposites
from rolevec.differences.quantities import SLIGHT
from rolevec.differences.word_lists import word_lists
from rolevec.differences.words import key_of, language_of
from rolevec.syntax.parse import Parse
from rolevec.syntax.tree import NEGATIVE

_ANY_WORD = frozenset(
    {"substitution", "addition", "opposite", "name", "tense", "pronoun", "relation", "question"}
)
_CLOSED_CLASS = frozenset({"negation", "quantifier", "modality", "direction"})


def signature(parse: Parse, allow: Collection[str] = ()) -> str:
    """Equal for any two texts whose differences are all of the kinds in `allow`."""
    return "\n".join(sorted(item.key for item in _telling(parse, allow)))


def sequence(parse: Parse) -> str:
    """Equal for texts that have the same words in the same order, however they are written."""
    return "\n".join(item.key for item in read(parse).items if item.sort != MARK)


def numbers(parse: Parse) -> str:
    """Equal for texts that name the same values, in whatever units."""
    keys = (item.key for item in read(parse).items if item.sort == NUMBER)
    return " ".join(sorted({key.partition(" ")[0] for key in keys if not key.startswith(SLIGHT)}))


def polar_keys(parse: Parse, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, set[str]]]:
    """The key of each word that is no negation, with the keys of its opposites."""
    language = parse.language
    opposites = Opposites(language, pairs)
    polar = language.negations | language.negative_prepositions | language.affirmatives
    for item in _telling(parse, ()):
        if item.lemma not in polar:
            words = opposites.of(item, with_prefixes=False) if item.sort == WORD else ()
            yield item.key, {key_of(word, language) for word in words}


def _telling(parse: Parse, allow: Collection[str]) -> Iterator[Item]:
    """The items that the other text must have too."""
    document = read(parse)
    closed_class = not _CLOSED_CLASS.isdisjoint(allow)
    skipped = _skipped(parse.language.source, closed_class)
    words = _ANY_WORD.isdisjoint(allow)
    # A number that gives way to a literal is a difference of the kind "literal".
    literals = LITERAL not in allow
    kept = {LITERAL: literals, NUMBER: literals and NUMBER not in allow}
    for item in document.items:
        if not kept.get(item.sort, words) or item.key in skipped:
            continue
        is_negation = closed_class and NEGATIVE in document.forms[item.start]
        if not is_negation and (words or not item.key.startswith(SLIGHT)):
            yield item


@lru_cache(maxsize=16)
def _skipped(source: str, closed_class: bool) -> frozenset[str]:
    """The keys that may come and go, in the language whose file has this text."""
    language = language_of(source)
    free = language.grammar_words
    if closed_class:
        free |= operator_words(language) | language.goals | language.sources
        free = free.union(word_lists(language.code).relations_of)
    return frozenset({PAUSE, STOP, QUESTION, *(key_of(word, language) for word in free)})
