"""A cheap key that texts must share if they are to have no differences."""

from collections.abc import Collection, Hashable
from functools import lru_cache

from rolevec.differences.cutting import key_of
from rolevec.differences.document import Document
from rolevec.differences.items import LITERAL, NUMBER, QUESTION, STOP
from rolevec.differences.operators import operator_words
from rolevec.differences.quantities import SLIGHT
from rolevec.differences.reading import Reading
from rolevec.differences.word_lists import word_lists
from rolevec.syntax.language import parse_language
from rolevec.syntax.parse import Parse
from rolevec.syntax.tree import NEGATIVE

_ANY_WORD = frozenset(
    {"substitution", "addition", "opposite", "name", "tense", "pronoun", "relation", "question"}
)
_CLOSED_CLASS = frozenset({"negation", "quantifier", "modality", "direction"})


def signature(parse: Parse, allow: Collection[str] = ()) -> Hashable:
    """Equal for any two texts whose differences are all of the kinds in `allow`.

    It is a string, and the same in every process, so it can be stored or hashed.
    """
    language = parse.language
    closed_class = not _CLOSED_CLASS.isdisjoint(allow)
    skipped = _skipped(language.source, closed_class)
    document = Document(parse)
    words = _ANY_WORD.isdisjoint(allow)
    # A number that gives way to a literal is a difference of the kind "literal".
    literals = LITERAL not in allow
    numbers = literals and NUMBER not in allow
    kept = {LITERAL: literals, NUMBER: numbers}
    keys = [
        item.key
        for item in Reading(document, range(len(document.sentences))).items
        if kept.get(item.sort, words)
        and item.key not in skipped
        and not (closed_class and NEGATIVE in document.forms[item.start])
        and (words or not item.key.startswith(SLIGHT))
    ]
    return "\n".join(sorted(keys))


@lru_cache(maxsize=16)
def _skipped(source: str, closed_class: bool) -> frozenset[str]:
    """The keys that may come and go, in the language whose file has this text."""
    language = parse_language(source or 'code = ""')
    free = language.grammar_words
    if closed_class:
        free |= operator_words(language) | language.goals | language.sources
        free = free.union(word_lists(language.code).relations_of)
    return frozenset({STOP, QUESTION, *(key_of(word, language) for word in free)})
