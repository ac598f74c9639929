"""Track lexical heads through CCG's rules, by unification (Clark and Curran 2007).

A sign has the shape of a category, with a head at each level. A word states its relations between
the heads of its sign, and the rules then settle which words those are.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from rolevec.errors import InputError
from rolevec.syntax.ccg.categories import (
    Category,
    Functor,
    functors,
    goal,
    is_connective,
    is_modifier,
    is_nominal,
    is_predicate,
    shape,
)


@dataclass(eq=False)
class Head:
    """A word, the heads of a coordination, or with neither a variable."""

    word: int | None = None
    conjuncts: tuple["Head", ...] = ()
    same_as: "Head | None" = None

    def bind(self, other: "Head") -> None:
        first, second = self._resolved(), other._resolved()
        if first.word is not None or first.conjuncts:
            first, second = second, first
        if first is not second and first.word is None and not first.conjuncts:
            first.same_as = second

    @property
    def words(self) -> list[int]:
        heads = [self._resolved()]
        seen = set(heads)
        for head in heads:
            new = {conjunct._resolved() for conjunct in head.conjuncts} - seen
            seen |= new
            heads += new
        return sorted({head.word for head in heads if head.word is not None})

    def _resolved(self) -> "Head":
        head = self
        while head.same_as:
            head = head.same_as
        return head


@dataclass(eq=False)
class Sign:
    head: Head = field(default_factory=Head)
    parts: tuple["Sign", ...] = ()  # A functor's result and argument

    @classmethod
    def of(cls, category: Category) -> "Sign":
        if isinstance(category, Functor):
            return cls(Head(), (cls.of(category.result), cls.of(category.argument)))
        return cls()

    @property
    def result(self) -> "Sign":
        return self.parts[0]

    @property
    def argument(self) -> "Sign":
        return self.parts[1]

    @property
    def levels(self) -> list["Sign"]:
        """Itself, and what it is after each argument."""
        return [self, *self.result.levels] if self.parts else [self]

    def unify(self, other: "Sign") -> None:
        self.head.bind(other.head)
        for mine, theirs in zip(self.parts, other.parts, strict=False):
            mine.unify(theirs)


class Phrase(NamedTuple):
    category: Category
    sign: Sign


Relation = tuple[Head, str, Head]  # head, label, dependent


def combined(category: Category, left: Phrase, right: Phrase, relations: list[Relation]) -> Sign:
    """The sign of a binary node. Not every format names the rule, so the categories tell it."""
    for slash, functor, argument in (("/", left, right), ("\\", right, left)):
        if sign := _composed(category, slash, functor, argument):
            return sign
    if is_connective(left.category):
        if shape(category) == shape(Functor(right.category, "\\", right.category)):
            first = Sign.of(right.category)
            return Sign(right.sign.head, (_coordinated(first, right.sign, relations), first))
        return changed(category, right, relations)
    if is_connective(right.category):
        return changed(category, left, relations)
    if shape(left.category) == shape(right.category) == shape(category):
        return _coordinated(left.sign, right.sign, relations)
    found = f"{shape(left.category)} and {shape(right.category)}"
    raise InputError(f"No rule makes a category of the shape {shape(category)} from {found}.")


def _composed(category: Category, slash: str, functor: Phrase, other: Phrase) -> Sign | None:
    """Application, and composition of any degree, crossed or not: X|Y and Y|Z… give X|Z…"""
    outer = functor.category
    if not isinstance(outer, Functor) or outer.slash != slash:
        return None
    steps = functors(other.category)
    for degree, inner in enumerate([other.category, *(step.result for step in steps)]):
        if shape(inner) != shape(outer.argument):
            continue
        made, sign, levels = outer.result, functor.sign.result, other.sign.levels
        for i in reversed(range(degree)):
            made = steps[i]._replace(result=made)
            sign = Sign(sign.head, (sign, levels[i].argument))
        if shape(made) == shape(category):
            functor.sign.argument.unify(levels[degree])
            return sign
    return None


def _coordinated(left: Sign, right: Sign, relations: list[Relation]) -> Sign:
    """Both heads, with one set of arguments."""
    relations.append((left.head, "conjunct", right.head))
    parts: tuple[Sign, ...] = ()
    for first, second in zip(left.levels[::-1], right.levels[::-1], strict=True):
        if first.parts:
            first.argument.unify(second.argument)
            parts += (first.argument,)
        parts = (Sign(Head(conjuncts=(first.head, second.head)), parts),)
    return parts[0]


def changed(category: Category, child: Phrase, relations: list[Relation]) -> Sign:
    """The sign of a unary node: type-raising, or a change of type."""
    if shape(category) == shape(child.category):
        return child.sign
    sign = Sign.of(category)
    match category:
        case Functor(result, _, Functor(inner, _, raised)) if (shape(result), shape(raised)) == (
            shape(inner),
            shape(child.category),
        ):
            sign.argument.result.unify(sign.result)
            sign.argument.argument.unify(child.sign)
        case Functor(_, _, target) if is_modifier(category):
            sign.result.unify(sign.argument)
            _modify(Phrase(target, sign.argument), child, relations)
        case _:
            for level in sign.levels:
                level.head.bind(child.sign.head)
    sign.head.bind(child.sign.head)
    return sign


def _modify(target: Phrase, child: Phrase, relations: list[Relation]) -> None:
    gapped, kind = is_predicate(child.category), goal(child.category)
    if gapped and is_nominal(target.category) and kind.feature != "to":
        child.sign.argument.unify(target.sign)  # cats chased by dogs
        return
    if gapped and is_predicate(target.category):
        child.sign.argument.unify(target.sign.argument)  # left, smiling
    label = "clause" if kind.name == "S" else "modifier"
    relations.append((target.sign.head, label, child.sign.head))
