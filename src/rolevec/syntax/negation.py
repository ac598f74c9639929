"""Which predicates a text denies, whatever front end found its links."""

from rolevec.syntax.language import Language
from rolevec.syntax.tree import DENIED, NEGATIVE, Arc, Tokens


def negated(
    tokens: Tokens, forms: list[str], arcs: list[Arc], language: Language
) -> frozenset[int]:
    """The words that are denied: directly, by "no" on an argument, or by "fail to"."""
    lemmas = tokens.lemmas
    none_listed = language.negations.isdisjoint(lemmas) and language.negative_verbs.isdisjoint(
        lemmas
    )
    if none_listed and NEGATIVE not in (features := "".join(forms)) and DENIED not in features:
        return frozenset()
    marked = {head for head, role, _ in arcs if role == "negation"}
    nouns = {word for word in marked if tokens.pos[word] not in ("VERB", "ADJ")}
    denied = marked - nouns
    for head, role, word in arcs:
        if role in ("agent", "patient"):
            if word in nouns or lemmas[word] in language.negations or NEGATIVE in forms[word]:
                denied.add(head)
        elif role == "clause" and (head in nouns or lemmas[head] in language.negative_verbs):
            denied.add(word)
    return frozenset(denied)
