"""Which products of two words the `roles` composition takes from a Parse, and their weights."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.role_settings import RolesSettings
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

CODES = (
    *("agent", "patient", "to", "from", "oblique", "of", "modifier", "clause"),
    *("class", "negation", "order", "pairing"),
)
_ORDER, _PAIRING = CODES.index("order"), CODES.index("pairing")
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
    negated: frozenset[int]


class Products(NamedTuple):
    """The terms weight · left ⊙ right ⊙ code of a batch, in columns.

    With n words in the batch, word i is i when it stands alone, n + i as a head, and 2n + i as a
    phrase. A phrase is a word of `modified` with a share of those of `modifying`.
    """

    lefts: Array
    rights: Array
    codes: Array
    texts: Array
    weights: Array
    modified: Array
    modifying: Array


def codes_of(language: Language) -> dict[str, str]:
    """The code of each role. Any other role is a preposition or a conjunction."""
    marked = {"to": language.goals, "from": language.sources, "of": language.genitives}
    return {word: code for code, words in marked.items() for word in words} | _CODE


def plan(parse: Parse, codes: dict[str, str], settings: RolesSettings) -> Plan:
    _, _, lemmas, pos = parse.tokens
    language, weights = parse.language, settings.link_weights
    negated = parse.negated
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


def products(parses: Sequence[Parse], codes: dict[str, str], settings: RolesSettings) -> Products:
    """The plans of a batch, with each order and pairing multiplied out."""
    count = sum(len(parse.tokens.texts) for parse in parses)
    rows: list[int] = []
    weights: list[float] = []
    modifiers: list[int] = []
    start = 0
    for text, parse in enumerate(parses):
        found = plan(parse, codes, settings)
        as_head, as_phrase = start + count, start + 2 * count
        for (head, _, word), code, weight in found.links:
            rows += as_head + head, as_phrase + word, CODES.index(code), text
            weights.append(weight)
        for (_, _, first), (_, _, second), weight in found.orders:
            rows += as_phrase + first, as_phrase + second, _ORDER, text
            rows += as_phrase + second, as_phrase + first, _ORDER, text
            weights += weight, -weight
        for (head, _, word), (other_head, _, other), weight in found.pairings:
            together = (head, word), (other_head, other)
            crossed = (head, other), (other_head, word)
            for left, right in together + crossed:
                rows += start + left, start + right, _PAIRING, text
            weights += weight, weight, -weight, -weight
        for head, word in found.modifiers:
            modifiers += start + head, start + word
        start += len(parse.tokens.texts)
    lefts, rights, code_rows, texts = np.array(rows, np.intp).reshape(-1, 4).T
    modified, modifying = np.array(modifiers, np.intp).reshape(-1, 2).T
    return Products(lefts, rights, code_rows, texts, np.array(weights), modified, modifying)
