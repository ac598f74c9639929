"""Categories in CCGbank's notation, and the trees that they label."""

import re
from functools import lru_cache
from typing import NamedTuple

from rolevec.errors import InputError

MAX_CHARACTERS = 300  # This also bounds the depth of every walk over a category.
_PARTS = re.compile(r"([A-Za-z]+|[.,;:])(?:\[(\w+)\])?|.")


class Atom(NamedTuple):
    name: str
    feature: str = ""


class Functor(NamedTuple):
    result: "Category"
    slash: str  # "/" takes its argument from the right, and "\" from the left.
    argument: "Category"


Category = Atom | Functor


class Token(NamedTuple):
    text: str
    tag: str = ""  # Of the Penn Treebank, where the file has one
    lemma: str = ""


class Constituent(NamedTuple):
    """A tree is a list of these, with children before parents. A leaf has a token."""

    category: Category
    children: tuple[int, ...] = ()
    token: Token | None = None


@lru_cache(maxsize=4096)
def parse_category(text: str) -> Category:
    r"""Slashes group to the left. CCGbank's X[conj], a conjunct that awaits another, is X\X.

    >>> parse_category(r"S[dcl]\NP/NP") == parse_category(r"(S[dcl]\NP)/NP")
    True
    """
    fault = InputError(f"{text[:60]!r} is no category.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A category has over {MAX_CHARACTERS} characters.")
    groups: list[list[Category | str]] = [[]]
    for part in _PARTS.finditer(text.removesuffix("[conj]")):
        if part[0] == "(":
            groups.append([])
        elif part[0] == ")" and len(groups) > 1:
            inner = groups.pop()
            groups[-1].append(_alone(inner, fault))
        else:
            # The features X and nb say nothing of what a phrase is.
            feature = "" if part[2] in (None, "X", "nb") else part[2]
            groups[-1].append(Atom(part[1], feature) if part[1] else part[0])
        match groups[-1]:
            case [Atom() | Functor() as result, "/" | "\\" as slash, Atom() | Functor() as last]:
                groups[-1] = [Functor(result, slash, last)]
    if len(groups) > 1:
        raise fault
    category = _alone(groups[0], fault)
    return Functor(category, "\\", category) if text.endswith("[conj]") else category


def _alone(group: list[Category | str], fault: InputError) -> Category:
    if len(group) != 1 or isinstance(group[0], str):
        raise fault
    return group[0]


def shape(category: Category) -> str:
    r"""What must agree for two categories to combine: neither features, nor N against NP.

    >>> shape(parse_category(r"(S[dcl]\NP)/NP"))
    '((S\\N)/N)'
    """
    if isinstance(category, Atom):
        return "N" if category.name == "NP" else category.name
    return f"({shape(category.result)}{category.slash}{shape(category.argument)})"


def functors(category: Category) -> list[Functor]:
    """The category and each result that still takes an argument, in the order of application."""
    found = []
    while isinstance(category, Functor):
        found.append(category)
        category = category.result
    return found


def goal(category: Category) -> Atom:
    """What is left once it has all of its arguments."""
    return category if isinstance(category, Atom) else goal(category.result)


def is_nominal(category: Category) -> bool:
    return isinstance(category, Atom) and category.name in ("N", "NP")


def is_predicate(category: Category) -> bool:
    """A clause that lacks a noun phrase."""
    return (
        isinstance(category, Functor)
        and is_nominal(category.argument)
        and goal(category).name == "S"
    )


def is_modifier(category: Category) -> bool:
    """X/X or X\\X. With the feature of a verb form, that is a verb such as "help"."""
    return (
        isinstance(category, Functor)
        and category.result == category.argument
        and goal(category).feature in ("", "adj", "num")
    )


def modifier_level(category: Category) -> int | None:
    """How many arguments make it a modifier: 0 for an adjective, 1 for a preposition."""
    return next((i for i, level in enumerate(functors(category)) if is_modifier(level)), None)


def is_connective(category: Category) -> bool:
    """Punctuation or a conjunction."""
    names = ("conj", ".", ",", ";", ":", "LRB", "RRB", "LQU", "RQU")
    return isinstance(category, Atom) and category.name in names
