"""The word lists that only `differences` needs, kept with the package and not with a model."""

import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from rolevec.syntax.language import Lemmas

FOLDER = Path(__file__).parents[1] / "data" / "wording"

Classes = dict[str, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class WordLists:
    """data/wording/en.toml explains each field. For a language with no file, all are empty."""

    commands: Lemmas = frozenset()
    programs: Lemmas = frozenset()
    plain_programs: Lemmas = frozenset()
    runners: Lemmas = frozenset()
    mentioners: Lemmas = frozenset()
    camel_case_names: Lemmas = frozenset()
    name_initials: Lemmas = frozenset()
    identifier_starts: Lemmas = frozenset()
    identifier_ends: Lemmas = frozenset()
    special_names: Lemmas = frozenset()
    acronyms: Lemmas = frozenset()
    labels: Lemmas = frozenset()
    verbal_labels: Lemmas = frozenset()
    before_verbs: Lemmas = frozenset()
    no_nouns: Lemmas = frozenset()
    asides: Lemmas = frozenset()
    reporting_verbs: Lemmas = frozenset()
    courtesies: Lemmas = frozenset()
    idle_negations: Lemmas = frozenset()
    free_particles: Lemmas = frozenset()
    ordering: Lemmas = frozenset()
    sequence_words: Lemmas = frozenset()
    back_references: Lemmas = frozenset()
    determiners: Lemmas = frozenset()
    how_words: Lemmas = frozenset()
    asking_modals: Lemmas = frozenset()
    requesting_modals: Lemmas = frozenset()
    generic_subjects: Lemmas = frozenset()
    addressees: Lemmas = frozenset()
    past_habits: Lemmas = frozenset()
    plain_relations: Lemmas = frozenset()
    contrasts: Lemmas = frozenset()
    months: Lemmas = frozenset()
    fillers: Lemmas = frozenset()
    weak_goals: Lemmas = frozenset()
    unit_phrases: dict[str, str] = field(default_factory=dict)
    subunits: dict[str, str] = field(default_factory=dict)
    symbols: dict[str, str] = field(default_factory=dict)
    clitics: dict[str, str] = field(default_factory=dict)
    magnitudes: dict[str, int] = field(default_factory=dict)
    durations: dict[str, int] = field(default_factory=dict)
    contractions: Classes = field(default_factory=dict)
    persons: Classes = field(default_factory=dict)
    questions: Classes = field(default_factory=dict)
    relations: Classes = field(default_factory=dict)
    limits: Classes = field(default_factory=dict)
    irregular: Classes = field(default_factory=dict)

    @cached_property
    def person_of(self) -> dict[str, str]:
        return _class_of(self.persons)

    @cached_property
    def question_of(self) -> dict[str, str]:
        return _class_of(self.questions)

    @cached_property
    def limit_of(self) -> dict[str, str]:
        return _class_of(self.limits)

    @cached_property
    def base_of(self) -> dict[str, str]:
        return _class_of(self.irregular)

    @cached_property
    def relations_of(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, words in self.relations.items():
            for word in words:
                found.setdefault(word, set()).add(name)
        return found


def _class_of(classes: Classes) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words}


@cache
def word_lists(code: str) -> WordLists:
    """Those of the language with this code."""
    table: dict[str, Any] = {}
    for file in FOLDER.glob("*.toml"):
        if file.stem == code:
            table = tomllib.loads(file.read_text(encoding="utf-8"))
    sets: dict[str, Any] = {k: frozenset(v) for k, v in table.items() if isinstance(v, list)}
    return WordLists(**table | sets)
