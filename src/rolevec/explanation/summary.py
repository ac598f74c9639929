"""The wording that the terminal and the page share."""

from collections.abc import Sequence
from typing import NamedTuple

from rolevec.composition.terms import Factor, Term


class Shortlist(NamedTuple):
    terms: list[Term]
    remainder: float  # The score less these terms


def shortlist(terms: Sequence[Term], remainder: float, count: int) -> Shortlist:
    listed = [term for term in terms[:count] if term.value]
    return Shortlist(listed, remainder + sum(term.value for term in terms[count:]))


def guesses(unknown_words: Sequence[str], backed_off: Sequence[str]) -> list[str]:
    kinds = {"Unknown words": unknown_words, "Backed off": backed_off}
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
