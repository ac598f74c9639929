from rolevec.composition.base import Composition
from rolevec.syntax.parse import Parse


def formula(composition: Composition, parse: Parse) -> str:
    return composition.as_formula(parse)
