"""Where order is meaning: in the steps of a procedure, and in lists that say so."""

from collections.abc import Iterable

from rolevec.differences.comparison import Comparison
from rolevec.differences.items import NUMBER, spelling
from rolevec.differences.kinds import DECISIVE, HARMLESS, OPEN
from rolevec.differences.reading import Reading

_SHORTEST_CLAUSE = 2


def is_ordered(text: Reading) -> bool:
    """Whether its lists have an order: "respectively" says so, and so do values for each part."""
    said = (at for at in range(len(text.items)) if text.has_phrase(at, text.lists.ordering))
    # "A former mayor" points into no list.
    if any(text.items[at].pos != "ADJ" or "modifier" not in text.roles(at) for at in said):
        return True
    sorts = [item.sort for item in text.items]
    joints = [at for at in range(1, len(sorts) - 1) if text.lemma(at) in text.language.coordinators]
    if len(joints) < 2:
        return False
    has_values = any(sorts[at - 1] == sorts[at + 1] == NUMBER for at in joints)
    # "The winner and the loser were Ana and Bo."
    is_equated = any(text.lemma(at) in text.language.copulas for at in range(joints[0], joints[1]))
    return has_values or (is_equated and text.items[joints[1] + 1].pos == "PROPN")


def traded_clauses(pair: Comparison) -> list[int]:
    """If "P and Q" has become "Q and P", the first items of these two clauses."""
    a, b = pair.a, pair.b
    if pair.is_reworded or not pair.displaced or not a.items:
        return []
    joints = a.lists.relations.get("both", ())
    for joint in range(_SHORTEST_CLAUSE, len(a.keys) - _SHORTEST_CLAUSE):
        if a.lemma(joint) not in joints or a.items[joint].pos != "CCONJ":
            continue
        if b.keys[0] != a.keys[joint + 1] or b.keys[-1] != a.keys[joint - 1]:
            continue
        first, second = a.keys[:joint], a.keys[joint + 1 :]
        if b.keys == [*second, a.keys[joint], *first]:
            # A parser may take a short clause for a noun phrase, but seldom all four.
            has_verbs = _has_verb(a, joint + 1) or _has_verb(b, len(second) + 1)
            is_converse = len(first) > _SHORTEST_CLAUSE and sorted(first) == sorted(second)
            return [0, joint + 1] if has_verbs or is_converse else []
    half = len(a.keys) // 2  # "P; Q" has no word between its clauses.
    first, second = a.keys[:half], a.keys[half:]
    is_converse = half > _SHORTEST_CLAUSE and half in a.pauses and sorted(first) == sorted(second)
    return [0, half] if is_converse and b.keys == second + first else []


def _has_verb(text: Reading, start: int) -> bool:
    return any(item.pos in ("VERB", "AUX") for item in text.items[start:])


def bearing_of_move(clauses: Iterable[tuple[Reading, int]]) -> str:
    """That of clauses that have passed each other, each given by its first item."""
    found = [_dependence(text, at) for text, at in clauses]
    if "sequence" in found or found.count("command") > 1:
        return DECISIVE
    return OPEN if "reference" in found else HARMLESS


def _dependence(text: Reading, start: int) -> str:
    """How a clause depends on its place, if it does."""
    if start >= len(text.items):
        return ""
    first = spelling(text.items[start].text)
    if first in text.lists.sequence_words:
        return "sequence"
    if first in text.lists.back_references:
        return "reference"
    return "" if text.is_question or _is_statement(text, start) else "command"


def _is_statement(text: Reading, start: int) -> bool:
    """In doubt it is not, since a parser often takes the verb of a command for a noun."""
    first = text.items[start]
    word = spelling(first.text)
    obliged = any(text.language.modal_class.get(text.lemma(start + at)) for at in (1, 2))
    if word in text.lists.addressees and obliged:
        return False
    plural = word.endswith(tuple(text.language.present_endings)) and not word.endswith("ss")
    if text.follows_article(start) or word in text.lists.determiners or plural:
        return True
    return any(
        start <= subject < verb and text.is_finite(verb)
        for verb, role, subject in text.arcs
        if role in ("agent", "patient")
    ) or any(text.lemma(at) in text.language.copulas for at in range(start + 1, start + 4))
