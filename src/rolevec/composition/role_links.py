"""Which products of two words the `roles` composition takes from a Parse, and their weights."""

from collections.abc import Container
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.lexicon import Words
from rolevec.composition.role_settings import RolesSettings
from rolevec.syntax.language import Language, english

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
RANK = {"agent": 0, "of": 1, "from": 2, "patient": 3, "to": 4, "oblique": 5}
PAIRED = frozenset({"modifier", "class", "of", "oblique"})
MAX_PARTNERS = 6  # Pairs are taken among this many links, or lists would cost quadratic time.
_RANKS = np.array([RANK.get(code, -1) for code in CODES])
_ARE_PAIRED = np.array([code in PAIRED for code in CODES])


class Products(NamedTuple):
    """The terms weight · left ⊙ right ⊙ code of a batch, in columns.

    They are in the order of the texts. With n words in the batch, word i is i when it stands
    alone, n + i as a head, and 2n + i as a phrase. A phrase is a word of `modified` with a share of
    those of `modifying`.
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


class _Links(NamedTuple):
    """The links of a batch that count, in columns. Words are numbered through the batch."""

    texts: Array
    heads: Array
    words: Array
    roles: Array  # Their places in alphabetical order, which settle ties
    codes: Array
    head_signs: Array  # `negated_link` if the head is denied, or else 1
    role_signs: Array  # The same for a role such as "without"


def products(batch: Words, codes: dict[str, str], settings: RolesSettings) -> Products:
    """The terms of a whole batch. `role_plan.plan` gives the same ones for one text."""
    links = _links(batch, codes, settings.negated_link)
    texts, heads, words = links.texts, links.heads, links.words
    as_head, as_phrase = len(batch.ids), 2 * len(batch.ids)
    weights = np.array([settings.link_weights[code] for code in CODES])

    # Each group of terms has their lefts, rights, codes, texts and weights.
    signs = np.where(links.codes == CODES.index("negation"), 1, links.head_signs) * links.role_signs
    groups = [
        (as_head + heads, as_phrase + words, links.codes, texts, signs * weights[links.codes])
    ]

    first, second = _orders(links)
    code, weight = np.full(len(first), _ORDER), links.head_signs[first] * weights[_ORDER]
    for left, right, sign in (first, second, 1), (second, first, -1):
        phrases = as_phrase + words[left], as_phrase + words[right]
        groups.append((*phrases, code, texts[first], sign * weight))

    one, other = _pairings(links)
    code, weight = np.full(len(one), _PAIRING), np.full(len(one), weights[_PAIRING])
    for left, right, sign in (one, one, 1), (other, other, 1), (one, other, -1), (other, one, -1):
        groups.append((heads[left], words[right], code, texts[one], sign * weight))

    by_text = np.argsort(np.concatenate([group[3] for group in groups]), kind="stable")
    columns = [np.concatenate(column)[by_text] for column in zip(*groups, strict=True)]
    modifies = links.codes == CODES.index("modifier")
    return Products._make([*columns, heads[modifies], words[modifies]])


def _links(batch: Words, codes: dict[str, str], denial: float) -> _Links:
    parses, starts = batch.parses, np.array(batch.starts[:-1], np.intp)
    language = parses[0].language if parses else english()  # A model gives all parses its own.
    arcs = [parse.arcs for parse in parses]
    fields: list[Any] = list(chain.from_iterable(chain.from_iterable(arcs)))
    texts = np.repeat(np.arange(len(parses)), np.fromiter(map(len, arcs), np.intp))
    heads = np.array(fields[0::3], np.intp) + starts[texts]
    words = np.array(fields[2::3], np.intp) + starts[texts]

    names = sorted(set(fields[1::3]))
    roles = np.fromiter(map({name: i for i, name in enumerate(names)}.get, fields[1::3]), np.intp)
    lemmas, pos = [key[1] for key in batch.keys], [key[2] for key in batch.keys]
    ids = batch.ids[words]
    is_counted = ~_among(names, {"conjunct"})[roles] & ~_among(lemmas, language.articles)[ids]
    is_quantifier = _among(lemmas, language.quantifier_class)[ids]
    is_counted &= is_quantifier | ~_among(names, {"determiner"})[roles]

    known = np.array([CODES.index(codes[n]) if n in codes else -1 for n in names], np.intp)[roles]
    guessed = np.where(_among(pos, {"VERB"})[ids], CODES.index("clause"), CODES.index("oblique"))
    signs = np.ones(len(batch.ids))
    for start, parse in zip(starts.tolist(), parses, strict=True):
        for word in parse.negated:
            signs[start + word] = denial
    role_signs = np.where(_among(names, language.negative_prepositions), denial, 1)[roles]
    link_codes = np.where(known < 0, guessed, known)
    columns = texts, heads, words, roles, link_codes, signs[heads], role_signs
    return _Links._make(column[is_counted] for column in columns)


def _among(items: list[str], wanted: Container[str]) -> Array:
    return np.fromiter(map(wanted.__contains__, items), bool, len(items))


def _orders(links: _Links) -> tuple[Array, Array]:
    """The pairs of links that have one head, with the lower rank first."""
    ranks = _RANKS[links.codes]
    order = np.lexsort((links.words, links.roles, ranks, links.heads))
    first, second = _partners(order[ranks[order] >= 0], links.heads)
    differ = ranks[first] < ranks[second]
    return first[differ], second[differ]


def _pairings(links: _Links) -> tuple[Array, Array]:
    """The pairs of links that have one text and one code, but two heads."""
    groups = links.texts * len(CODES) + links.codes
    order = np.argsort(groups, kind="stable")
    first, second = _partners(order[_ARE_PAIRED[links.codes[order]]], groups)
    differ = links.heads[first] != links.heads[second]
    return first[differ], second[differ]


def _partners(links: Array, groups: Array) -> tuple[Array, Array]:
    """Every pair among the first links of each group. `links` are sorted by their `groups`."""
    places = np.arange(len(links)) - np.searchsorted(groups[links], groups[links])
    gaps = np.arange(1, MAX_PARTNERS)
    seconds, gap = np.nonzero((places[:, None] >= gaps) & (places[:, None] < MAX_PARTNERS))
    return links[seconds - gaps[gap]], links[seconds]
