"""How far a rule alone can say whether a difference changes the meaning.

A difference is decisive only where nothing else in the sentence could make up for it.
"""

import re
from difflib import SequenceMatcher

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.items import LITERAL, MARK, NUMBER, QUESTION, STOP, spelling
from rolevec.differences.kinds import DECISIVE, HARMLESS, OPEN
from rolevec.differences.operators import NEGATION, operator
from rolevec.differences.quantities import SLIGHT
from rolevec.differences.questions import is_fronting_of, is_polite_modal
from rolevec.differences.reading import Reading
from rolevec.differences.steps import bearing_of_move, is_ordered, traded_clauses

# For a change with the same neighbour on no side, one side and both: how many other words may
# have changed, for each that is shared, before the sentence counts as reworded.
MOST_REWORDED = (0.0, 0.15, 0.35)
FEW = 2  # So many other words can change without hiding a swap.
NEAR = 4  # How far from its place another word can make up for one that is gone
ALIKE = 0.7  # Names with so much in common may be two spellings of one.

# A product whose name has digits or marks, which people type in either case: PS5, C++, Node.js
_PRODUCT = re.compile(r"[a-z]{1,7}-?\d{1,2}[a-z]?|\d[a-z]|[a-z]+(?:\+\+|#|\.js|\.net|\.com)|\.net")
_NUMBER_WITH_MARK = re.compile(r"\d[-–/+*×]\w|^[~<>≤≥]")
_CODE = re.compile(r"^[-./~\\$!:\"]|[_\\=()\[\]{}|*!]|[a-z][A-Z]|/.*/|^\W+$|['’/]$|\w\+\+$|\?|&&")


def bearings(pair: Comparison, changes: list[Change]) -> list[str]:
    """That of each change between two sentences."""
    kinds = {change.kind for change in changes}
    is_fronted = is_fronting_of(pair.a, pair.b) or is_fronting_of(pair.b, pair.a)
    found = []
    for change in changes:
        case = _Case(pair, change, kinds, is_alone=len(changes) == 1)
        if case.is_harmless() or (is_fronted and change.kind == "addition"):
            found.append(HARMLESS)
        else:
            found.append(DECISIVE if case.is_decisive() else OPEN)
    return found


def bearing_of_sentence(text: Reading, *, is_answered: bool) -> str:
    """That of a sentence which only one text has. New words in the other may answer for it."""
    words = [item for item in text.items if item.sort != MARK]
    if all(item.lemma in text.lists.courtesies for item in words):
        return HARMLESS
    return OPEN if is_answered else DECISIVE


class _Case:
    """One change in its sentence, whose changes are of these `kinds`."""

    def __init__(self, pair: Comparison, change: Change, kinds: set[str], is_alone: bool) -> None:
        self._pair, self._change, self._kinds, self._is_alone = pair, change, kinds, is_alone
        self._left = [pair.a.items[x] for x in change.left]
        self._right = [pair.b.items[y] for y in change.right]
        self._items = self._left + self._right
        self._is_exchange = bool(change.left and change.right)
        # The first text that has words of the change, and their places
        self._side = pair.left if change.left else pair.right
        self._places = change.left or change.right

    def is_harmless(self) -> bool:
        kind, words = self._change.kind, sorted(item.text.lower() for item in self._items)
        if kind == "order":
            return self._bearing_of_clauses() == HARMLESS
        if max(len(self._left), len(self._right)) > 1:
            return False
        if kind == "literal":
            return self._is_exchange and words[0] == words[1] and bool(_PRODUCT.fullmatch(words[0]))
        if words[0] == "/" and words[-1] in self._pair.language.coordinators:
            return kind == "substitution"
        return kind in ("modality", "substitution", "addition") and self._is_polite()

    def is_decisive(self) -> bool:
        tests = {
            "role-swap": self._swap,
            "direction": self._swap,
            "negation": self._negation,
            "opposite": self._opposite,
            "number": self._number,
            "name": self._name,
            "literal": self._literal,
            "quantifier": self._quantifier,
            "modality": self._modality,
            "substitution": self._plural,
            "addition": self._question_mark,
            "order": self._order,
        }
        if self._change.kind in ("punctuation", "indentation"):
            return True
        if self._change.kind in ("number", "literal") and self._spells_out_marks():
            return False
        return tests.get(self._change.kind, self._stands_out)()

    # What the rest of the sentence shows

    def _other_words(self) -> int:
        """The most words that one text has changed besides."""
        sides = zip(self._pair.sides, (self._change.left, self._change.right), strict=True)
        return max(len(side.spare) - sum(at not in side.pairs for at in own) for side, own in sides)

    def _is_reworded(self, anchors: int) -> bool:
        return self._other_words() > MOST_REWORDED[anchors] * len(self._pair.pairs)

    def _anchors(self) -> int:
        """On how many of its two sides the change has the same neighbour in both texts."""
        if self._is_exchange:
            return self._pair.anchors(self._change.left, self._change.right)
        return sum(self._side.neighbour(self._places, step) is not None for step in (-1, 1))

    def _stands_out(self) -> bool:
        in_place = self._is_exchange or self._is_unanswered()
        return in_place and not self._is_reworded(self._anchors())

    def _is_unanswered(self) -> bool:
        """Whether the other text has no new word that could say what these words do."""
        other = self._side.other
        rivals = self._side.nearby(self._places[0], NEAR if self._anchors() == 2 else 3 * NEAR)
        words = (y for y in rivals if other.items[y].sort != MARK and not other.is_grammar(y))
        return all(other.lemma(y) in other.lists.fillers for y in words)

    def _spells_out_marks(self) -> bool:
        """Whether one text may say in words what the other does by a mark, as in "$5/month"."""
        marked = any(_NUMBER_WITH_MARK.search(item.text) for item in self._items)
        if not (marked and self._is_exchange and "addition" in self._kinds):
            return False
        return self._pair.a.digits == self._pair.b.digits and any(
            i.sort == NUMBER for i in self._items
        )

    def _is_polite(self) -> bool:
        """A polite modal has given way to another, or to the "do" of "how do I"."""
        text, at = self._side.text, self._places[0]
        if self._is_exchange:
            theirs = is_polite_modal(self._pair.b, self._change.right[0])
            return is_polite_modal(text, at) and theirs
        place = self._side.pairs.get(at - 1)
        if place is None or text.lemma(at - 1) not in text.lists.how_words:
            return False
        helper = text.language.auxiliaries.get(self._side.other.lemma(place + 1))
        return is_polite_modal(text, at) and helper == "nothing"

    def _bearing_of_clauses(self) -> str:
        clauses = traded_clauses(self._pair)
        return bearing_of_move([(self._pair.a, at) for at in clauses]) if clauses else OPEN

    # One test for each kind

    def _swap(self) -> bool:
        a, b = self._pair.a, self._pair.b
        has_sources = all(
            any(text.lemma(at - 1) in text.language.sources for at in places)
            for text, places in ((a, self._change.left), (b, self._change.right))
        )
        return has_sources or self._other_words() <= FEW or not self._is_reworded(1)

    def _negation(self) -> bool:
        text = self._side.text
        if any(text.has_phrase(at, text.lists.idle_negations) for at in self._places):
            return False
        if text.is_question and self._places[0] == 1:
            return self._is_alone  # "Won't you stay?" denies nothing.
        if len(self._places) > 1:  # It has moved.
            return not (self._pair.is_reworded or text.is_question or self._side.other.is_question)
        return self._stands_out() or (not self._is_exchange and self._is_unanswered())

    def _opposite(self) -> bool:
        text = self._pair.a
        is_free = text.lemma(self._change.left[0] - 1) in text.lists.free_particles
        return self._kinds.isdisjoint((NEGATION, "order")) and not is_free and self._stands_out()

    def _number(self) -> bool:
        keys = [item.key for item in self._items]
        is_slight = any(key.startswith(SLIGHT) for key in keys)
        if not self._is_exchange:
            return self._is_unanswered() and not is_slight
        if len({":" in key for key in keys}) > 1:
            return False  # "6:30" and "half past six"
        values, units = zip(*(key.partition(" ")[::2] for key in keys), strict=True)
        if len(set(values)) > 1:
            return self._stands_out() or not is_slight
        is_date = self._pair.a.written([self._places[0] - 1]) in self._pair.a.lists.months
        # "5 bucks" has no unit that we know.
        return all(units) or (self._is_alone and not is_date)

    def _literal(self) -> bool:
        texts = [item.text for item in self._items]
        is_code = any(map(_CODE.search, texts))
        if not self._is_exchange:
            return is_code or self._is_unanswered()
        if {item.sort for item in self._items} == {NUMBER, LITERAL}:  # "#5" and "number 5"
            return is_code or len({re.sub(r"\D", "", text) for text in texts}) > 1
        is_respelt = len({re.sub(r"['’]s$|-", "", text).lower() for text in texts}) == 1
        return is_code or self._is_alone or not is_respelt

    def _name(self) -> bool:
        is_letter = all(len(spelling(item.text)) == 1 for item in self._items)
        if is_letter or all(x in self._pair.pairs for x in self._change.left):
            return self._stands_out()
        ours, theirs = (" ".join(item.text for item in side) for side in (self._left, self._right))
        alike = SequenceMatcher(None, ours[:50].lower(), theirs[:50].lower()).ratio() > ALIKE
        initials = ours.isupper() or theirs.isupper()
        capitals = ours[:1].isupper() and theirs[:1].isupper()
        return capitals and not (alike or initials) and self._anchors() == 2 and self._stands_out()

    def _quantifier(self) -> bool:
        pair, (_, left, right) = self._pair, self._change
        found = [operator(text, at[0]) for text, at in ((pair.a, left), (pair.b, right)) if at]
        classes = {each[1] for each in found if each}
        # "All" often only stresses a plural, and "any" can mean either it or "some".
        vague = "any" in classes or classes in ({"all"}, {"some"})
        return self._stands_out() and not vague

    def _modality(self) -> bool:
        if self._is_exchange:
            return self._anchors() == 2 or self._stands_out()
        return self._stands_out() and not is_polite_modal(self._side.text, self._places[0])

    def _plural(self) -> bool:
        if not (self._is_alone and len(self._left) == len(self._right) == 1):
            return False
        (x,), (y,) = self._change.left, self._change.right
        (ours,), (theirs,) = self._left, self._right
        is_generic = self._pair.a.follows_article(x) != self._pair.b.follows_article(y)
        return ours.pos == theirs.pos == "NOUN" and ours.lemma == theirs.lemma and not is_generic

    def _question_mark(self) -> bool:
        asks = [item.key for item in self._items] == [QUESTION]
        return asks and not self._other_words() and self._side.other.text.endswith(STOP)

    def _order(self) -> bool:
        is_listed = is_ordered(self._pair.a) and is_ordered(self._pair.b)
        return (is_listed and not self._other_words()) or self._bearing_of_clauses() == DECISIVE
