"""The compositions that a model folder can run, each built when it is first asked for."""

from functools import cached_property
from typing import Protocol

import numpy as np

from rolevec.composition.additive import Additive
from rolevec.composition.base import Composition
from rolevec.composition.dual_space import DualSpace
from rolevec.composition.full_additive import FullAdditive
from rolevec.composition.functor import Functor
from rolevec.composition.functors import Functors
from rolevec.composition.lexical_function import LexicalFunction
from rolevec.composition.lexicon import Lexicon, SpaceLexicon
from rolevec.composition.multiplicative import Multiplicative
from rolevec.composition.pieces import PieceLexicon
from rolevec.composition.plf import PLF
from rolevec.composition.role_context import NetworkWords
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.role_words import StaticWords, WordSource
from rolevec.composition.roles import Roles
from rolevec.composition.settings import Settings
from rolevec.errors import InputError, check_choice
from rolevec.formats.components import Component
from rolevec.syntax.language import Language
from rolevec.syntax.transformer import Transformer

# What each composition needs besides the main space
NEEDS = {
    "roles": (),
    "plf": ("plf",),
    "additive": (),
    "multiplicative": (),
    "full-additive": ("full-additive",),
    "lexical-function": ("plf",),
    "dual-space": ("domain", "function"),
}


class Components(Protocol):
    language: Language

    @property
    def network(self) -> Transformer | None: ...

    def __contains__(self, name: str) -> bool: ...

    def __getitem__(self, name: str) -> Component: ...


class Catalogue:
    def __init__(self, components: Components, settings: Settings) -> None:
        self.components, self.settings = components, settings
        self._built: dict[str, Composition] = {}

    @property
    def names(self) -> tuple[str, ...]:
        blocks = {"full-additive": ()} if self.settings.full_additive.blocks else {}
        needs = NEEDS | blocks
        return tuple(name for name in needs if all(part in self.components for part in needs[name]))

    def get(self, name: str, structure: float | None = None) -> Composition:
        if name not in self._built:
            if name in NEEDS and name not in self.names:
                valid = ", ".join(self.names)
                raise InputError(f"This model was not trained for {name!r}. Choose from: {valid}.")
            check_choice("composition", name, self.names)
            self._built[name] = self._build(name)
        if structure is None:
            return self._built[name]
        if name != "roles":
            raise InputError(f"Only roles has a structure dial, not {name}. Leave one of them out.")
        settings = self.settings.changed({"roles": {"structure": structure}})
        return self._roles(settings.roles)

    def functor(self, lemma: str) -> Functor:
        phrases = next(iter(self._present("phrases")), None)
        return Functor(lemma, self.lexicon, self._functors, phrases)

    @cached_property
    def lexicon(self) -> SpaceLexicon:
        return self._lexicon("space")

    @cached_property
    def static_lexicon(self) -> Lexicon:
        """The best vectors that the model has for words out of context."""
        if "pieces" in self.components:
            return PieceLexicon(self.components["pieces"])
        return self.lexicon

    def _roles(self, settings: RolesSettings) -> Roles:
        language, network = self.components.language, self.components.network
        source: WordSource
        if network is None:
            source = StaticWords(self.static_lexicon, language, settings)
        else:
            learnt = self.components["network/links"]
            source = NetworkWords(network, learnt, self.static_lexicon, language, settings)
        return Roles(source, language, settings)

    def _lexicon(self, name: str) -> SpaceLexicon:
        return SpaceLexicon(self.components[name], self.settings.words, self.components.language)

    @cached_property
    def _functors(self) -> Functors:
        components = self._present("plf", "lexical-function")
        return Functors(components, self.lexicon, self.settings.plf.shared_weight)

    def _present(self, *names: str) -> list[Component]:
        return [self.components[name] for name in names if name in self.components]

    def _build(self, name: str) -> Composition:
        settings, content_only = self.settings, self.settings.words.content_only
        match name:
            case "roles":
                return self._roles(settings.roles)
            case "plf":
                return PLF(self.lexicon, self._functors, settings.plf)
            case "additive":
                return Additive(self.lexicon, content_only=content_only)
            case "multiplicative":
                return Multiplicative(
                    self._lexicon(name) if name in self.components else self.lexicon
                )
            case "full-additive":
                matrices = None
                if not settings.full_additive.blocks:
                    kept = settings.full_additive.keep * np.eye(self.lexicon.dim, dtype=np.float32)
                    matrices = self.components[name].floats("slots") + kept
                return FullAdditive(self.lexicon, matrices, content_only=content_only)
            case "lexical-function":
                return LexicalFunction(self.lexicon, self._functors)
            case _:
                return DualSpace(self._lexicon("domain"), self._lexicon("function"))
