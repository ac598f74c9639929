"""Which products of two words the `roles` composition takes from a Parse, and their weights."""

from itertools import combinations
from typing import NamedTuple

from rolevec.composition.role_settings import RolesSettings
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

CODES = (
    *("agent", "patient", "to", "from", "oblique", "of", "modifier", "clause"),
    *("class", "negation", "order", "pairing"),
)
_CODE = {"agent": "agent", "patient": "patient", "recipient": "to", "possessor": "of"}
_CODE |= {"clause": "clause", "other": "clause", "negation": "negation"}
_CODE |= dict.fromkeys(("modifier", "name", "particle"), "modifier")
_CODE |= dict.fromkeys(("determiner", "number", "modal"), "class")
# Two dependents of one head are also linked to each other, in this order.
_RANK = {"agent": 0, "of": 1, "from": 2, "patient": 3, "to": 4, "oblique": 5}
_PAIRED = frozenset({"modifier", "class", "of", "oblique"})
MAX_PARTNERS = 6  # Pairs are taken among this many links, or lists would cost quadratic time.

Link = tuple[int, str, int]  # head, the Parse's role, dependent


class Plan(NamedTuple):
    links: list[tuple[Link, str, float]]  # each with its code and weight
    orders: list[tuple[Link, Link, float]]  # d₁ ⊗ d₂ − d₂ ⊗ d₁
    pairings: list[tuple[Link, Link, float]]  # (h₁ − h₂) ⊗ (d₁ − d₂)
    modifiers: list[tuple[int, int]]  # A noun phrase is its head and a share of these.
    negated: set[int]


def codes_of(language: Language) -> dict[str, str]:
    """The code of each role. Any other role is a preposition or a conjunction."""
    marked = {"to": language.goals, "from": language.sources, "of": language.genitives}
    return {word: code for code, words in marked.items() for word in words} | _CODE


def plan(parse: Parse, codes: dict[str, str], settings: RolesSettings) -> Plan:
    _, _, lemmas, pos = parse.tokens
    language, weights = parse.language, settings.link_weights
    negated = _negated(parse)
    result = Plan([], [], [], [], negated)
    arguments: dict[int, list[tuple[int, Link]]] = {}
    alike: dict[str, list[Link]] = {}
    for link in parse.arcs:
        head, role, word = link
        if role == "conjunct" or lemmas[word] in language.articles:
            continue
        code = codes.get(role) or ("clause" if pos[word] == "VERB" else "oblique")
        if role == "determiner" and lemmas[word] not in language.quantifier_class:
            continue
        sign = settings.negated_link if head in negated and code != "negation" else 1.0
        if role in language.negative_prepositions:
            sign *= settings.negated_link
        result.links.append((link, code, sign * weights[code]))
        if code == "modifier":
            result.modifiers.append((head, word))
        if code in _RANK:
            arguments.setdefault(head, []).append((_RANK[code], link))
        if code in _PAIRED:
            alike.setdefault(code, []).append(link)
    for head, found in arguments.items():
        if len(found) > 1:
            sign = settings.negated_link if head in negated else 1.0
            for (low, first), (high, second) in combinations(sorted(found)[:MAX_PARTNERS], 2):
                if low < high:
                    result.orders.append((first, second, sign * weights["order"]))
    for links in alike.values():
        for first, second in combinations(links[:MAX_PARTNERS], 2):
            if first[0] != second[0]:
                result.pairings.append((first, second, weights["pairing"]))
    return result


def _negated(parse: Parse) -> set[int]:
    """The predicates that are denied: directly, by "no" on an argument, or by "fail to"."""
    lemmas, language = parse.tokens.lemmas, parse.language
    if (
        language.negations.isdisjoint(lemmas)
        and language.negative_verbs.isdisjoint(lemmas)
        and language.negations
    ):
        return set()
    marked = {head for head, role, _ in parse.arcs if role == "negation"}
    nouns = {word for word in marked if parse.tokens.pos[word] not in ("VERB", "ADJ")}
    denied = marked - nouns
    for head, role, word in parse.arcs:
        if role in ("agent", "patient") and (word in nouns or lemmas[word] in language.negations):
            denied.add(head)
        elif role == "clause" and (head in nouns or lemmas[head] in language.negative_verbs):
            denied.add(word)
    return denied
