"""Prepositional phrases that parsers hang in more than one place."""

from typing import TYPE_CHECKING

from rolevec.syntax.tree import NOMINAL, family

if TYPE_CHECKING:
    from rolevec.syntax.clauses import Clauses


def mend_attachments(clauses: "Clauses") -> None:
    """Hang a phrase where its roles can be read, whichever of its likely heads it was given."""
    language, heads, functions = clauses.language, clauses.heads, clauses.functions
    before = heads[:]
    for word, marker in sorted(clauses.markers.items()):
        head = heads[word]
        if functions[word] != "modifier":
            continue
        if marker in language.genitives and _is_partitive(clauses, head):
            _lower_quantifier(clauses, head, word)
        elif clauses.pos[head] in NOMINAL and _belongs_higher(clauses, word, marker):
            heads[word] = heads[head]
        elif clauses.pos[head] in NOMINAL and clauses.names_agent(word):
            heads[word] = _agentless_passive_above(clauses, head)
    if heads != before:
        clauses.children, clauses.order = family(heads)


def _is_partitive(clauses: "Clauses", word: int) -> bool:
    lemma, language = clauses.lemmas[word], clauses.language
    counts = lemma in language.quantifier_class or lemma in language.negations
    return (counts and clauses.pos[word] != "VERB") or clauses.pos[word] == "NUM"


def _lower_quantifier(clauses: "Clauses", quantifier: int, noun: int) -> None:
    """Read "some of the files" as "some files"."""
    heads, functions = clauses.heads, clauses.functions
    for child in clauses.children[noun]:
        if functions[child] == "marker":
            functions[child] = "empty"
    for child in clauses.children[quantifier]:
        if heads[child] == quantifier:
            heads[child] = noun
    del clauses.markers[noun]
    if quantifier in clauses.markers:
        clauses.markers[noun] = clauses.markers.pop(quantifier)
    heads[noun] = noun if heads[quantifier] == quantifier else heads[quantifier]
    functions[noun], clauses.labels[noun] = functions[quantifier], clauses.labels[quantifier]
    denies = clauses.lemmas[quantifier] in clauses.language.negations
    counts = "number" if clauses.pos[quantifier] == "NUM" else "determiner"
    functions[quantifier] = "negation" if denies else counts
    heads[quantifier], clauses.labels[quantifier] = noun, "det"


def _belongs_higher(clauses: "Clauses", word: int, marker: str) -> bool:
    """The second half of "from A to B", and the recipient in "send the file to Bo"."""
    language, noun = clauses.language, clauses.heads[word]
    outer = clauses.markers.get(noun)
    if clauses.functions[noun] == "patient":
        return clauses.lemmas[clauses.heads[noun]] in language.datives.get(marker, ())
    return clauses.heads[noun] != noun and (
        (marker in language.goals and outer in language.sources)
        or (marker in language.sources and outer in language.goals)
    )


def _agentless_passive_above(clauses: "Clauses", noun: int) -> int:
    """In "was given the book by Ana", the verb. Failing that, the noun itself."""
    word = noun
    for _ in range(3):
        word = clauses.heads[word]
        labels = {clauses.labels[child] for child in clauses.children[word]}
        if clauses.pos[word] == "VERB":
            lacks = word < noun and "auxpass" in labels and "agent" not in labels
            return word if lacks else noun
    return noun
