"""A cheap key that texts must share if they are to have no differences."""

from collections.abc import Collection, Hashable
from functools import lru_cache

from rolevec.differences.document import Document
from rolevec.differences.items import LITERAL, NUMBER, QUESTION, STOP, stem
from rolevec.differences.operators import operator_words
from rolevec.differences.quantities import SLIGHT
from rolevec.differences.reading import Reading
from rolevec.syntax.language import Lemmas
from rolevec.syntax.parse import Parse

_ANY_WORD = frozenset({"substitution", "addition", "opposite", "name"})
_CLOSED_CLASS = frozenset({"negation", "quantifier", "modality", "direction"})


def signature(parse: Parse, allow: Collection[str] = ()) -> Hashable:
    """Equal for any two texts whose differences are all of the kinds in `allow`.

    It is a string, and the same in every process, so it can be stored or hashed.
    """
    language = parse.language
    free = language.grammar_words
    if not _CLOSED_CLASS.isdisjoint(allow):
        free |= operator_words(language) | language.goals | language.sources
    skipped = _stems(free, language.endings) | {STOP, QUESTION}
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
        and (words or not item.key.startswith(SLIGHT))
    ]
    return "\n".join(sorted(keys))


@lru_cache(maxsize=16)
def _stems(words: Lemmas, endings: Lemmas) -> Lemmas:
    return frozenset(stem(word, endings) for word in words)
