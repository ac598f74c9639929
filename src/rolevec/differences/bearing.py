"""How far a rule alone can say whether a difference changes the meaning.

A difference is decisive only where nothing else in the sentence could make up for it.
"""

import re
from difflib import SequenceMatcher

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.items import LITERAL, MARK, NUMBER, QUESTION, STOP, spelling
from rolevec.differences.kinds import DECISIVE, HARMLESS, OPEN
from rolevec.differences.operators import operator
from rolevec.differences.quantities import SLIGHT, is_one_duration
from rolevec.differences.questions import is_fronting_of, is_polite_modal
from rolevec.differences.reading import Reading
from rolevec.differences.steps import bearing_of_move, is_ordered, traded_clauses

MOST_REWORDED = 0.35  # With more changed words for each shared one, a sentence is reworded.
MOST_AROUND_SWAP = 0.15  # The same share, for a swap
FEW = 2  # So many other words can change without hiding a swap or a piece of code.
NEAR = 4  # How far from its place another word can make up for one that is gone
ALIKE = 0.7  # Names with so much in common may be two spellings of one.

# A product whose name has digits or marks, which people type in either case: PS5, C++, Node.js
_PRODUCT = re.compile(r"[a-z]{1,7}-?\d{1,2}[a-z]?|\d[a-z]|[a-z]+(?:\+\+|#|\.js|\.net|\.com)|\.net")
_BOLD = re.compile(r"__([a-z]+)__")
_IDENTIFIER = re.compile(r"\w[\w/]*")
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


def bearing_of_sentence(text: Reading, *, is_doubtful: bool) -> str:
    """That of a sentence which only one text has. It is doubtful if it may add nothing new."""
    words = [item for item in text.items if item.sort != MARK]
    if all(item.lemma in text.lists.courtesies for item in words):
        return HARMLESS
    return OPEN if is_doubtful else DECISIVE


class _Case:
    """One change in its sentence, whose changes are of these `kinds`."""

    def __init__(self, pair: Comparison, change: Change, kinds: set[str], is_alone: bool) -> None:
        self._pair, self._change, self._kinds, self._is_alone = pair, change, kinds, is_alone
        self._left = [pair.a.items[x] for x in change.left]
        self._right = [pair.b.items[y] for y in change.right]
        self._items = self._left + self._right
        self._sides = (pair.left, change.left), (pair.right, change.right)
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
            "punctuation": lambda: not self._is_recast(),
            "question": self._question,
            "order": self._order,
        }
        if self._change.kind == "indentation":
            return True
        if self._change.kind in ("number", "literal") and self._may_be_converted():
            return False
        return tests.get(self._change.kind, self._stands_out)()

    # What the rest of the sentence shows

    def _other_words(self) -> int:
        """The most words that one text has changed besides."""
        return max(
            len(side.spare) - sum(at not in side.pairs for at in own) for side, own in self._sides
        )

    def _is_clean(self) -> bool:
        return not self._other_words()

    def _is_reworded(self, share: float = MOST_REWORDED) -> bool:
        return self._other_words() > share * len(self._pair.pairs)

    def _is_recast(self, share: float = MOST_REWORDED) -> bool:
        """Whether it is reworded, and in more than a few words."""
        return self._other_words() > FEW and self._is_reworded(share)

    def _anchors(self) -> int:
        """On how many of its two sides the change has the same neighbour in both texts."""
        if self._is_exchange:
            return self._pair.anchors(self._change.left, self._change.right)
        return sum(self._side.neighbour(self._places, step) is not None for step in (-1, 1))

    def _stands_out(self) -> bool:
        """Whether it is all that changed, or lies between the same words in much the same sentence.

        A negation elsewhere may undo it, as in "unless it rains" and "if it does not rain".
        """
        if not (self._is_exchange or self._is_unanswered()):
            return False
        if self._is_clean():
            return True
        may_be_undone = any(not side.spare_negations.issubset(own) for side, own in self._sides)
        return self._anchors() == 2 and not (may_be_undone or self._is_reworded())

    def _is_unanswered(self) -> bool:
        """Whether the other text has no new word that could say what these words do."""
        other = self._side.other
        rivals = self._side.nearby(self._places[0], NEAR if self._anchors() == 2 else 3 * NEAR)
        words = (y for y in rivals if other.items[y].sort != MARK and not other.is_grammar(y))
        return all(other.lemma(y) in other.lists.fillers for y in words)

    def _may_be_converted(self) -> bool:
        """Whether the words around it may make one quantity of the two."""
        numbers = [item for item in self._items if item.sort == NUMBER]
        if not (numbers and self._is_exchange) or self._is_clean():
            return False
        if any(_NUMBER_WITH_MARK.search(item.text) for item in self._items):  # "$5/month"
            return "addition" in self._kinds and self._pair.a.digits == self._pair.b.digits
        # "Thirty years" and "three decades", or "Q2" and "second"
        is_spelt = any(item.text[0].isalpha() for item in numbers)
        units = {item.key.partition(" ")[2] for item in numbers}
        is_other_unit = len(units) > 1 and not units.isdisjoint(("", "ordinal", "times"))
        return is_spelt and (is_other_unit or len(numbers) < len(self._items))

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
        if has_sources:
            return True
        if self._is_time_and_place():
            return False
        if not self._pair.displaced and len(self._change.left) == 1:
            return self._stands_out()  # Not "admitted to" and "excluded from"
        if not self._pair.displaced and self._change.kind == "role-swap":
            return self._is_clean()  # Only the parser's labels show it.
        return not self._is_recast(MOST_AROUND_SWAP)

    def _is_time_and_place(self) -> bool:
        """As "in 1947 in Sweden", where each phrase keeps its preposition."""
        text, ends = self._pair.a, (self._change.left[0], self._change.left[-1])
        first, last = (text.marker(at) for at in ends)
        if first is None or last is None or text.lemma(first) != text.lemma(last):
            return False
        return sum(text.items[at].sort == NUMBER for at in ends) == 1

    def _negation(self) -> bool:
        text = self._side.text
        if any(text.has_phrase(at, text.lists.idle_negations) for at in self._places):
            return False
        if text.is_question and self._places[0] - 1 in {0, *text.pauses}:
            return self._is_alone  # "Won't you stay?" and "…, isn't it?" deny nothing.
        if len(self._places) > 1:  # It has moved.
            return not (self._pair.is_reworded or text.is_question or self._side.other.is_question)
        return self._stands_out() or (not self._is_exchange and self._is_unanswered())

    def _opposite(self) -> bool:
        text = self._pair.a
        is_free = text.lemma(self._change.left[0] - 1) in text.lists.free_particles
        return "order" not in self._kinds and not is_free and self._stands_out()

    def _number(self) -> bool:
        keys = [item.key for item in self._items]
        is_slight = any(key.startswith(SLIGHT) for key in keys)
        if not self._is_exchange:
            return self._is_unanswered() and not is_slight
        if len({":" in key for key in keys}) > 1:
            return False  # "6:30" and "half past six"
        values, units = zip(*(key.partition(" ")[::2] for key in keys), strict=True)
        if len(set(values)) > 1:
            if is_one_duration(keys, self._pair.a.lists):
                return False
            return self._stands_out() or not is_slight
        is_date = self._pair.a.written([self._places[0] - 1]) in self._pair.a.lists.months
        # "5 bucks" has no unit that we know.
        return all(units) or (self._is_alone and not is_date)

    def _literal(self) -> bool:
        texts = [item.text for item in self._items]
        is_code = any(map(_CODE.search, texts))
        if not self._is_exchange:
            return self._lone_literal(texts[0], is_code)
        if {item.sort for item in self._items} == {NUMBER, LITERAL}:  # "#5" and "number 5"
            return is_code or len({re.sub(r"\D", "", text) for text in texts}) > 1
        is_respelt = len({re.sub(r"['’]s$|-", "", text).lower() for text in texts}) == 1
        return is_code or self._is_alone or not is_respelt

    def _lone_literal(self, text: str, is_code: bool) -> bool:
        if (bold := _BOLD.fullmatch(text)) and bold[1] not in self._pair.a.lists.special_names:
            return False
        # A recast sentence may name what the other describes: "snake_case" and "snake case".
        may_be_described = self._is_recast() and bool(_IDENTIFIER.fullmatch(text))
        return (is_code and not may_be_described) or self._is_unanswered()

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
            return not self._both_forbid() and (self._anchors() == 2 or self._stands_out())
        is_polite = is_polite_modal(self._side.text, self._places[0])
        return self._stands_out() and not (is_polite or self._is_timeless())

    def _is_timeless(self) -> bool:
        """ "Will it help?" and "Would it help?" can ask "Does it help?"."""
        text, other = self._side.text, self._side.other
        is_will = text.language.modal_class.get(self._items[0].lemma) in ("future", "conditional")
        is_past = any(spelling(item.text) in text.language.past_auxiliaries for item in other.items)
        return is_will and text.is_question and not is_past

    def _both_forbid(self) -> bool:
        """As "may not" and "must not" can."""
        language, a = self._pair.language, self._pair.a
        classes = {language.modal_class.get(item.lemma) for item in self._items}
        is_negated = a.lemma(self._change.left[0] + 1) in language.negations
        return is_negated and classes == {"possibility", "obligation"}

    def _question(self) -> bool:
        """ "What" can ask anything, given other words: "what for" is "why"."""
        classes = {self._pair.a.lists.question_of.get(spelling(item.text)) for item in self._items}
        return self._is_clean() if "thing" in classes else self._stands_out()

    def _plural(self) -> bool:
        if not (self._is_alone and len(self._left) == len(self._right) == 1):
            return False
        (ours,), (theirs,) = self._left, self._right
        a, b = self._pair.a, self._pair.b
        if not (ours.pos == theirs.pos == "NOUN" and ours.lemma == theirs.lemma):
            return False
        # "Indexes" and "indices" are both plural.
        has_singular = ours.lemma in (spelling(ours.text), spelling(theirs.text))
        is_generic = len(a.articles) != len(b.articles)  # "A noun" and "nouns"
        # Whoever asks "what is the cause" or "what are the causes" does not know how many.
        asks_which = a.lists.question_of.get(a.lemma(0)) in ("thing", "person")
        is_asked = asks_which and a.written([1]) != b.written([1])
        return has_singular and not (is_generic or is_asked)

    def _question_mark(self) -> bool:
        asks = [item.key for item in self._items] == [QUESTION]
        return asks and self._is_clean() and self._side.other.text.endswith(STOP)

    def _order(self) -> bool:
        is_listed = is_ordered(self._pair.a) and is_ordered(self._pair.b)
        return (is_listed and self._is_clean()) or self._bearing_of_clauses() == DECISIVE
