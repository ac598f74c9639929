"""The obvious form of `role_links.products`: the products of one text, with the links they show."""

from itertools import combinations
from typing import NamedTuple

from rolevec.composition.role_links import MAX_PARTNERS, PAIRED, RANK
from rolevec.composition.role_settings import RolesSettings
from rolevec.syntax.parse import Parse

Link = tuple[int, str, int]  # head, the Parse's role, dependent


class Plan(NamedTuple):
    links: list[tuple[Link, str, float]]  # each with its code and weight
    orders: list[tuple[Link, Link, float]]  # d₁ ⊗ d₂ − d₂ ⊗ d₁
    pairings: list[tuple[Link, Link, float]]  # (h₁ − h₂) ⊗ (d₁ − d₂)
    modifiers: list[tuple[int, int]]  # A noun phrase is its head and a share of these.
    negated: frozenset[int]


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
        if code in RANK:
            arguments.setdefault(head, []).append((RANK[code], link))
        if code in PAIRED:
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
