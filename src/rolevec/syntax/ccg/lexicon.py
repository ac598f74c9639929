"""What a word's category says of it: the head of its phrase, and how its arguments relate."""

from rolevec.syntax.ccg.categories import (
    Atom,
    Category,
    Token,
    functors,
    goal,
    is_connective,
    is_nominal,
    is_predicate,
    modifier_level,
)
from rolevec.syntax.ccg.signs import Head, Phrase, Relation, Sign
from rolevec.syntax.language import english
from rolevec.syntax.morphology import CONJUNCTIONS

# An auxiliary, and the form of the verb after it
_AUXILIARIES = {("have", "pt"), ("do", "b"), ("get", "pss"), ("to", "b")}
_EMBEDDED = ("wq", "qem", "em", "bem", "for")  # Questions, and clauses that are complements


class Entry:
    """One word. It adds its relations to the list. An `empty` word has no vector (PLF 2.2)."""

    def __init__(self, word: int, token: Token, category: Category, relations: list[Relation]):
        self.token, self.category, self.sign = token, category, Sign.of(category)
        self.empty = self.auxiliary = self.marks_clause = False
        self.attributive = False  # It modifies or determines a phrase, and is not the head of one.
        self._own, self._relations, self._steps = Head(word), relations, functors(category)
        self._arguments = [
            Phrase(step.argument, level.argument)
            for step, level in zip(self._steps, self.sign.levels, strict=False)
        ]
        self._headed = self.sign.levels  # Those that this word, and no other, gives a head
        head = self._read()
        for level in self._headed:
            level.head.bind(head)

    @property
    def raises(self) -> bool:
        """In "the bank seems to pay", the subject belongs to the verb below."""
        verbs = [a for a in self._arguments if is_predicate(a.category)]
        return self.token.lemma in english().raising_verbs and len(self._arguments) == 2 * len(
            verbs
        )

    def _read(self) -> Head:
        """State the word's relations, and return the head of its phrase."""
        result, arguments = goal(self.category), self._arguments
        if not arguments:
            expletive = result.feature in ("thr", "expl")
            self.empty = is_connective(result) or expletive
            return self._own
        if (level := modifier_level(self.category)) is not None:
            return self._modifier(level)
        if result.name == "PP":
            return self._marker(arguments[0])
        if result.name == "NP" or result.feature in _EMBEDDED:
            return self._introducer()
        if self.token.lemma in english().copulas or self._is_auxiliary():
            return self._auxiliary()
        return self._predicate()

    def _relate(self, head: Head, label: str, dependent: Head) -> None:
        self._relations.append((head, label, dependent))

    def _modifier(self, level: int) -> Head:
        """An adjective or adverb, or with a complement a preposition or a relative pronoun."""
        sign, target = self.sign.levels[level], self._arguments[level]
        sign.result.unify(sign.argument)
        # Until it has its target, a modifier has a head of its own, which "very" can modify.
        del self._headed[level + 1 :]
        if level == 0:
            self.attributive = True
            self._relate(target.sign.head, "modifier", self._own)
            return self._own
        complement = self._arguments[level - 1]
        finite = goal(complement.category).feature == "dcl"
        if is_predicate(complement.category) and is_nominal(target.category) and finite:
            self.empty, gap = True, target
            if is_nominal(self._arguments[0].category):  # whose
                gap = self._arguments[0]
                self._relate(gap.sign.head, "possessor", target.sign.head)
            complement.sign.argument.unify(gap.sign)
            return complement.sign.head
        if is_predicate(complement.category) and is_predicate(target.category):
            complement.sign.argument.unify(target.sign.argument)  # left without paying
        self._relate(target.sign.head, _label(complement), complement.sign.head)
        return self._marker(complement)

    def _marker(self, complement: Phrase) -> Head:
        """A preposition or conjunction, or with a bare noun the "last" of "last week"."""
        self.marks_clause = _label(complement) == "clause"
        # Unlike the "without" of "left without paying", "that", "to" and conjunctions are empty.
        is_bare = self.token.lemma in english().relative_pronouns or self.token.tag == "TO"
        is_bare |= self.token.lemma in CONJUNCTIONS
        self.empty = self.marks_clause and (is_bare or goal(self.category).feature in _EMBEDDED)
        self.attributive = complement.category == Atom("N") and self.token.tag != "IN"
        self._relate(complement.sign.head, "modifier" if self.attributive else "marker", self._own)
        return complement.sign.head

    def _introducer(self) -> Head:
        """A determiner, a question word or the "that" of a clause."""
        first, last = self._arguments[0], self._arguments[-1]
        if self.token.tag == "POS":
            self.empty = True
            self._relate(last.sign.head, "possessor", first.sign.head)
            return last.sign.head
        head = self._own
        if is_nominal(first.category):
            head, self.attributive = first.sign.head, True
            self._relate(head, "determiner", self._own)
        if is_predicate(last.category):
            last.sign.argument.head.bind(head)  # Which cars do they favour?
            if goal(self.category).name == "S":
                self._headed.pop().head.bind(last.sign.head)
        elif self.token.tag == "WRB":
            self._relate(last.sign.head, "modifier", head)
            return last.sign.head
        elif not is_nominal(first.category):
            return self._marker(last)
        return head

    def _is_auxiliary(self) -> bool:
        forms = [goal(a.category).feature for a in self._arguments if is_predicate(a.category)]
        modal = self.token.lemma in english().modal_class
        return any(modal or (self.token.lemma, form) in _AUXILIARIES for form in forms)

    def _auxiliary(self) -> Head:
        """It, or the copula, hands its subject to its complement, which is the head."""
        self.empty = self.auxiliary = True
        subject = self._subject()
        others = [argument for argument in self._arguments if argument is not subject]
        if not others:
            return self._arguments[0].sign.head
        complement = next((other for other in others if is_predicate(other.category)), others[0])
        if self.token.lemma in english().modal_class:
            self._relate(complement.sign.head, "modal", self._own)
        if subject and is_predicate(complement.category):
            complement.sign.argument.unify(subject.sign)
        elif subject:
            self._relate(subject.sign.head, "modifier", complement.sign.head)
        return complement.sign.head

    def _subject(self) -> Phrase | None:
        """The noun phrase on the left or, in a question, the first on the right."""
        nouns = [i for i, argument in enumerate(self._arguments) if is_nominal(argument.category)]
        on_left = [i for i in nouns if self._steps[i].slash == "\\"]
        if on_left:
            return self._arguments[on_left[-1]]
        return self._arguments[nouns[0]] if nouns and len(self._arguments) > 1 else None

    def _predicate(self) -> Head:
        """A verb, an adjective or a noun, with its complements."""
        result, own, subject = goal(self.category), self._own, self._subject()
        verb, passive = result.name == "S" and result.feature != "adj", result.feature == "pss"
        others = [argument for argument in self._arguments if argument is not subject]
        objects = [other for other in others if verb and is_nominal(other.category)]
        if subject and verb:
            role = ("recipient" if objects else "patient") if passive else "agent"
            self._relate(own, role, subject.sign.head)
        elif subject:
            self._relate(subject.sign.head, "modifier", own)
        promises = self.token.lemma in english().subject_control_verbs
        controller = objects[0] if objects and not promises else subject
        for other in others:
            if other in objects:
                role = "patient" if other is objects[-1] else "recipient"
                self._relate(own, role, other.sign.head)
            else:
                self._relate(own, _label(other), other.sign.head)
            if controller and is_predicate(other.category):
                other.sign.argument.unify(controller.sign)
        return own


def _label(complement: Phrase) -> str:
    return "clause" if goal(complement.category).name == "S" else "modifier"
