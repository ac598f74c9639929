"""Find what changed between two texts. docs/differences.md gives the rules."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from rolevec.differences.bearing import bearing_of_sentence, bearings
from rolevec.differences.commas import telling_commas
from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.document import Document, read
from rolevec.differences.exact import changed_indentation, changed_stretches, differ_in_spaces
from rolevec.differences.forms import changed_forms
from rolevec.differences.items import MARK
from rolevec.differences.kinds import (
    HARMLESS,
    KINDS,
    OPEN,
    STRUCTURAL,
    Difference,
    Quote,
    difference,
)
from rolevec.differences.operators import moved_operators
from rolevec.differences.order import unexplained_grammar, unexplained_order
from rolevec.differences.passives import is_passive_of
from rolevec.differences.questions import is_fronting_of
from rolevec.differences.reading import Reading
from rolevec.differences.sentences import Group, align_sentences
from rolevec.differences.signature import signature
from rolevec.differences.small_words import displaced_letters
from rolevec.differences.steps import bearing_of_move, traded_clauses
from rolevec.differences.swaps import swaps
from rolevec.differences.wording import Wording
from rolevec.syntax.parse import Parse

__all__ = [
    "KINDS",
    "STRUCTURAL",
    "Compared",
    "Difference",
    "compare_sentences",
    "differences",
    "signature",
]

Pairs = Iterable[tuple[str, str]]


class Compared(NamedTuple):
    """Sentences that correspond, and differ. An added or removed one has "" for a counterpart."""

    left: str
    right: str
    differences: tuple[Difference, ...]


def differences(a: Parse, b: Parse, opposites: Pairs = ()) -> tuple[Difference, ...]:
    """What changed from `a` to `b`, in the order of `KINDS` and then of the sentences.

    `opposites` are pairs of words to know besides the bundled ones.
    """
    found = (each for group in compare_sentences(a, b, opposites) for each in group.differences)
    return tuple(sorted(found, key=lambda each: KINDS.index(each.kind)))


def compare_sentences(a: Parse, b: Parse, opposites: Pairs = ()) -> list[Compared]:
    """The same differences, with the sentences that they are in, in the order of `b`."""
    first, second = read(a), read(b)
    groups = _groups(first, second)
    readings = {
        group: (Reading(first, group.left), Reading(second, group.right))
        for group in groups
        if group.moved or not _is_untouched(first, second, group)
    }
    found = {group: _within(*pair, opposites) for group, pair in readings.items()}
    new_left, new_right = _have_new_words(chain.from_iterable(found.values()))
    steady = [group for group in groups if group.left and group.right and not group.moved]
    compared = []
    for group, (left, right) in readings.items():
        changes = found[group]
        if group.moved and left.items:
            passed = [Reading(first, other.left) for other in _passed(group, steady)]
            weight = bearing_of_move((text, 0) for text in (left, *passed))
            changes.append(difference("order", _whole(left), _whole(right), weight))
        elif not (group.left and group.right) and (left.items or right.items):
            text = left if group.left else right
            exact = [replace(each, bearing=OPEN) for each in changes if each.structural]
            is_answered = new_right if group.left else new_left
            # People often ask one thing twice, or say first why they ask.
            may_restate = "?" in a.text and "?" in b.text and not exact
            weight = bearing_of_sentence(text, is_doubtful=is_answered or may_restate)
            changes = [*exact, difference("addition", _whole(left), _whole(right), weight)]
        if changes:
            compared.append(Compared(left.text, right.text, tuple(changes)))
    return compared


def _groups(a: Document, b: Document) -> list[Group]:
    if [item.key for item in a.items] == [item.key for item in b.items]:
        if list(map(len, a.sentences)) != list(map(len, b.sentences)):  # As in wrapped lines
            return [Group(tuple(range(len(a.sentences))), tuple(range(len(b.sentences))))]
        return [Group((at,), (at,)) for at in range(len(a.sentences))]
    return align_sentences(_gists(a), _gists(b))


def _gists(document: Document) -> list[str]:
    """Each sentence less its grammar, so that a negation cannot draw it to the wrong partner."""
    skipped = document.parse.language.grammar_words | document.parse.language.negations
    return [
        " ".join(item.key for item in items if item.sort != MARK and item.lemma not in skipped)
        or document.text(items)
        for items in document.sentences
    ]


def _is_untouched(a: Document, b: Document, group: Group) -> bool:
    if len(group.left) != 1 or len(group.right) != 1:
        return False
    return a.as_written(group.left[0]) == b.as_written(group.right[0])


def _have_new_words(found: Iterable[Difference]) -> tuple[bool, bool]:
    """Whether each text has words that the other lacks."""
    worded = [each for each in found if each.kind in ("substitution", "addition")]
    return any(each.left for each in worded), any(each.right for each in worded)


def _passed(moved: Group, steady: list[Group]) -> list[Group]:
    """Some of the sentences that one has moved past: those next to its old and its new place."""
    old = bisect(steady, moved.left, key=lambda group: group.left)
    new = bisect(steady, moved.right, key=lambda group: group.right)
    first, stop = sorted((old, new))
    return [steady[at] for at in sorted({first, stop - 1}) if first <= at < stop]


def _whole(text: Reading) -> Quote:
    return text.quote(range(len(text.items)))


def _within(left: Reading, right: Reading, opposites: Pairs) -> list[Difference]:
    found = []
    if not (is_passive_of(left, right) or is_passive_of(right, left)):
        pair = Comparison(left, right)
        changes = _changes(pair, opposites)
        for change, bearing in zip(changes, bearings(pair, changes), strict=True):
            quotes = left.quote(change.left), right.quote(change.right)
            found.append(difference(change.kind, *quotes, bearing))
    if differ_in_spaces(left, right) and not (left.stretches or right.stretches):
        return [replace(each, bearing=HARMLESS) for each in found]
    # An exact string that has changed is reported once.
    told = {word for each in found if each.kind in ("literal", "number") for word in each.words}
    return found + [each for each in changed_stretches(left, right) if told.isdisjoint(each.words)]


def _changes(pair: Comparison, opposites: Pairs) -> list[Change]:
    changes = [
        *changed_forms(pair),
        *telling_commas(pair),
        *displaced_letters(pair),
        *changed_indentation(pair),
    ]
    if not pair.same_keys:
        wording = Wording(pair, opposites)
        changes += [*wording.changes, *_moves(pair, wording)]
    return sorted(changes, key=lambda change: (KINDS.index(change.kind), change.left, change.right))


def _moves(pair: Comparison, wording: Wording) -> list[Change]:
    """The best account of the shared words that stand elsewhere."""
    a, b = pair.a, pair.b
    if is_fronting_of(a, b) or is_fronting_of(b, a):
        return []
    if traded_clauses(pair):
        return [Change("order", list(pair.pairs), list(pair.pairs.values()))]
    return (
        ([] if wording.has_converse else swaps(pair))
        or list(moved_operators(pair, wording.negations))
        or [*unexplained_order(pair), *unexplained_grammar(pair)]
    )
