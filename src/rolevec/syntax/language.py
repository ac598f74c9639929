"""The word lists of one language, read from a small TOML file."""

import tomllib
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from rolevec.errors import InputError, StrPath, check_choice

ENGLISH = Path(__file__).parents[1] / "data" / "english"
Lemmas = frozenset[str]


@dataclass(frozen=True)
class Language:
    """data/english/language.toml explains each field. A tree's own features cover what is empty."""

    code: str
    source: str = field(default="", repr=False)  # The file's text, which a model folder keeps
    agent_markers: Lemmas = frozenset()
    circumstances: Lemmas = frozenset()
    relative_pronouns: Lemmas = frozenset()
    question_words: Lemmas = frozenset()
    cleft_subjects: Lemmas = frozenset()
    articles: Lemmas = frozenset()
    copulas: Lemmas = frozenset()
    negations: Lemmas = frozenset()
    negative_prepositions: Lemmas = frozenset()
    negative_verbs: Lemmas = frozenset()
    raising_verbs: Lemmas = frozenset()
    subject_control_verbs: Lemmas = frozenset()
    event_suffixes: Lemmas = frozenset()
    event_nouns: Lemmas = frozenset()
    goals: Lemmas = frozenset()
    sources: Lemmas = frozenset()
    genitives: Lemmas = frozenset()
    datives: dict[str, Lemmas] = field(default_factory=dict)
    modals: dict[str, Lemmas] = field(default_factory=dict)
    quantifiers: dict[str, Lemmas] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    same_words: dict[str, str] = field(default_factory=dict)
    # Only `differences` reads the rest.
    script: str = ""
    decimal_mark: str = ""
    number_joiner: str = ""
    free_relatives: Lemmas = frozenset()
    unchanged_pasts: Lemmas = frozenset()
    endings: Lemmas = frozenset()
    present_endings: Lemmas = frozenset()
    ordinal_endings: Lemmas = frozenset()
    negative_prefixes: Lemmas = frozenset()
    past_auxiliaries: Lemmas = frozenset()
    coordinators: Lemmas = frozenset()
    affirmatives: Lemmas = frozenset()
    weak_words: Lemmas = frozenset()
    set_phrases: Lemmas = frozenset()
    converses: Lemmas = frozenset()
    symmetric_words: Lemmas = frozenset()
    auxiliaries: dict[str, str] = field(default_factory=dict)
    stand_ins: dict[str, Lemmas] = field(default_factory=dict)
    units: dict[str, Lemmas] = field(default_factory=dict)
    ordinals: dict[str, float] = field(default_factory=dict)
    multiples: dict[str, float] = field(default_factory=dict)

    @cached_property
    def modal_class(self) -> dict[str, str]:
        return {lemma: name for name, lemmas in self.modals.items() for lemma in lemmas}

    @cached_property
    def quantifier_class(self) -> dict[str, str]:
        return {lemma: name for name, lemmas in self.quantifiers.items() for lemma in lemmas}

    @cached_property
    def unit_of(self) -> dict[str, str]:
        return {form: name for name, forms in self.units.items() for form in (name, *forms)}

    @cached_property
    def grammar_words(self) -> Lemmas:
        """Those that a construction, such as the passive, can bring or take away."""
        markers = self.agent_markers.union(self.datives, self.auxiliaries, self.copulas)
        return markers | self.articles | self.relative_pronouns | self.cleft_subjects

    @cached_property
    def _event_endings(self) -> tuple[str, ...]:
        return tuple(self.event_suffixes)

    def is_event(self, noun: str) -> bool:
        return noun in self.event_nouns or noun.endswith(self._event_endings)


def read_language(path: StrPath) -> Language:
    """The word lists in a file such as data/english/language.toml."""
    try:
        return parse_language(Path(path).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"This language file cannot be used. {error}", path) from error


def parse_language(source: str) -> Language:
    """The word lists in the text of such a file.

    >>> parse_language('code = "it"\\nnegations = ["Non"]').negations
    frozenset({'non'})
    """
    table = tomllib.loads(source)
    if not isinstance(table.get("code"), str):
        raise InputError('It needs a line such as: code = "it"')
    kinds = {item.name: item.type for item in fields(Language) if item.name != "source"}
    for key in table:
        check_choice("key", key, kinds)
    return Language(source=source, **{key: _value(key, table[key], kinds[key]) for key in table})


def _value(key: str, value: Any, kind: Any) -> Any:
    if kind == Lemmas and isinstance(value, list):
        return frozenset(_value(key, item, str).lower() for item in value)
    if getattr(kind, "__origin__", None) is dict and isinstance(value, dict):
        return {name.lower(): _value(key, item, kind.__args__[1]) for name, item in value.items()}
    if (kind is str and isinstance(value, str)) or (kind is float and type(value) in (int, float)):
        return value
    raise InputError(f"{key} cannot hold {value!r}. Follow the layout of the English file.")


@cache
def english() -> Language:
    return read_language(ENGLISH / "language.toml")
