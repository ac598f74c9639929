"""The wording that the terminal and the page share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rolevec.explanation.terms import Factor, Term

if TYPE_CHECKING:
    from rolevec.explanation.explanation import Explanation


class Shortlist(NamedTuple):
    terms: list[Term]
    remainder: float  # The score less these terms


def shortlist(why: "Explanation", count: int) -> Shortlist:
    terms = [term for term in why.terms[:count] if term.value]
    return Shortlist(terms, why.remainder + sum(term.value for term in why.terms[count:]))


def guesses(why: "Explanation") -> list[str]:
    kinds = {"Unknown words": why.unknown_words, "Backed off": why.backed_off}
    return [f"{name}: {_some(items)}" for name, items in kinds.items() if items]


def reading(factor: Factor) -> str:
    """What a factor's cosine says."""
    if factor.cosine is None:
        return "no partner"
    where = {"structural": " with the matrices", "lexical": " as plain words"}
    return f"cosine {factor.cosine:z.2f}{where.get(factor.kind, '')}"


def _some(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
