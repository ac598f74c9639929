"""How a text's vector is made, as a formula."""

from rolevec.composition.base import Composition, Part
from rolevec.composition.dual_space import DualSpace
from rolevec.composition.lexical_function import LexicalFunction
from rolevec.composition.multiplicative import Multiplicative
from rolevec.errors import InputError
from rolevec.explanation.calls import outer_calls
from rolevec.syntax.parse import Parse


def formula(composition: Composition, parse: Parse) -> str:
    """Weights are left out. A text without a vector is 0."""
    match composition:
        case Multiplicative():
            return " ⊙ ".join(word.lemma for word, _ in composition.factors(parse)) or "0"
        case LexicalFunction():
            return " + ".join(part.label for part in outer_calls(composition, parse)[0]) or "0"
        case DualSpace():
            raise InputError("dual-space gives a text no vector, and so no formula. Use `explain`.")
    parts = composition.parts(parse)
    if parts is None:
        raise InputError("This composition has no formula to show. Give it a method `parts`.")
    return " + ".join(map(bracketed, sorted(parts, key=_simplest_first))) or "0"


def bracketed(part: Part) -> str:
    """A label in words, such as a link's, needs brackets inside a formula."""
    return f"[{part.label}]" if " " in part.label and not part.operators else part.label


def _simplest_first(part: Part) -> tuple[int, int, list[int]]:
    return len(part.words), len(part.operators), [word.index for word in part.words]
