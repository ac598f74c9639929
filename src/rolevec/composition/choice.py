"""What a `composition=` argument can be, and the Composition that a user's own stands for."""

import importlib
import sys
from collections.abc import Sequence
from typing import Any, Protocol

from rolevec.composition.base import Adapted, Composition
from rolevec.composition.parts import Part
from rolevec.errors import InputError
from rolevec.syntax.parse import Parse


class HasCompose(Protocol):
    def compose(self, parse: Parse, /) -> Any: ...


class HasParts(Protocol):
    def parts(self, parse: Parse, /) -> Sequence[Part] | None: ...


# A name, "module:object", an object, or a class that takes the model. None is the model's default.
Choice = str | HasCompose | HasParts | type[HasCompose] | type[HasParts] | None


def users_composition(choice: Choice, model: object) -> Composition:
    chosen: object = _imported(choice) if isinstance(choice, str) else choice
    if isinstance(chosen, type):
        chosen = chosen(model)
    if isinstance(chosen, Composition):
        return chosen
    if hasattr(chosen, "compose") or hasattr(chosen, "parts"):
        return Adapted(chosen)
    raise InputError(f"{chosen!r:.60} is no composition: it needs a method `compose` or `parts`.")


def _imported(name: str) -> object:
    module, _, attribute = name.partition(":")
    sys.path.append("")  # As `python -m` would, look in the current folder too.
    try:
        return getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(f"Cannot import the composition {name!r}: {error}.") from error
    finally:
        sys.path.pop()
