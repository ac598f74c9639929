"""Which predicates a text denies, whatever front end found its links."""

from rolevec.syntax.language import Language
from rolevec.syntax.tree import Arc, Tokens

_NONE: frozenset[int] = frozenset()


def negated(tokens: Tokens, arcs: list[Arc], language: Language) -> frozenset[int]:
    """The words that are denied: directly, by "no" on an argument, or by "fail to"."""
    lemmas, negations = tokens.lemmas, language.negations
    if negations and negations.isdisjoint(lemmas) and language.negative_verbs.isdisjoint(lemmas):
        return _NONE
    marked = {head for head, role, _ in arcs if role == "negation"}
    nouns = {word for word in marked if tokens.pos[word] not in ("VERB", "ADJ")}
    denied = marked - nouns
    for head, role, word in arcs:
        if role in ("agent", "patient") and (word in nouns or lemmas[word] in negations):
            denied.add(head)
        elif role == "clause" and (head in nouns or lemmas[head] in language.negative_verbs):
            denied.add(word)
    return frozenset(denied)
