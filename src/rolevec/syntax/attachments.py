"""Prepositional phrases that parsers hang in more than one place."""

from rolevec.syntax.phrases import Phrases
from rolevec.syntax.tree import NOMINAL, family


def mend_attachments(phrases: Phrases) -> None:
    """Hang a phrase where its roles can be read, whichever of its likely heads it was given."""
    language, heads, functions = phrases.language, phrases.heads, phrases.functions
    before = heads[:]
    for word, marker in sorted(phrases.markers.items()):
        head = heads[word]
        if functions[word] == "subject":
            _mend_inversion(phrases, word)
        if functions[word] != "modifier":
            continue
        if marker in language.genitives and _is_partitive(phrases, head):
            _lower_quantifier(phrases, head, word)
        elif phrases.pos[head] in NOMINAL and _belongs_higher(phrases, word, marker):
            heads[word] = heads[head]
        elif phrases.pos[head] in NOMINAL and phrases.names_agent(word):
            heads[word] = _agentless_passive_above(phrases, head)
    if heads != before:
        phrases.children, phrases.order = family(heads)


def _mend_inversion(phrases: Phrases, word: int) -> None:
    """In "behind the church stands the museum", a parser may take the church for the subject."""
    verb, labels, functions = phrases.heads[word], phrases.labels, phrases.functions
    objects = [noun for noun in phrases.below(verb, "patient") if noun > verb]
    opens = any(labels[c] == "case" and c < word for c in phrases.below(word, "marker"))
    if opens and word < verb and len(objects) == 1 and phrases.pos[word] != "NUM":
        labels[word], functions[word] = "obl", "modifier"
        labels[objects[0]], functions[objects[0]] = "nsubj", "subject"


def _is_partitive(phrases: Phrases, word: int) -> bool:
    lemma, language = phrases.lemmas[word], phrases.language
    counts = lemma in language.quantifier_class or lemma in language.negations
    return (counts and phrases.pos[word] != "VERB") or phrases.pos[word] == "NUM"


def _lower_quantifier(phrases: Phrases, quantifier: int, noun: int) -> None:
    """Read "some of the files" as "some files"."""
    heads, functions = phrases.heads, phrases.functions
    for child in phrases.children[noun]:
        if functions[child] == "marker":
            functions[child] = "empty"
    for child in phrases.children[quantifier]:
        if heads[child] == quantifier:
            heads[child] = noun
    del phrases.markers[noun]
    if quantifier in phrases.markers:
        phrases.markers[noun] = phrases.markers.pop(quantifier)
    heads[noun] = noun if heads[quantifier] == quantifier else heads[quantifier]
    functions[noun], phrases.labels[noun] = functions[quantifier], phrases.labels[quantifier]
    denies = phrases.lemmas[quantifier] in phrases.language.negations
    counts = "number" if phrases.pos[quantifier] == "NUM" else "determiner"
    functions[quantifier] = "negation" if denies else counts
    heads[quantifier], phrases.labels[quantifier] = noun, "det"


def _belongs_higher(phrases: Phrases, word: int, marker: str) -> bool:
    """Bo, in "from Ana to Bo", "send the file to Bo" and "the sale of the house by Bo"."""
    language, noun = phrases.language, phrases.heads[word]
    outer = phrases.markers.get(noun)
    if phrases.functions[noun] == "patient":
        return phrases.lemmas[phrases.heads[noun]] in language.datives.get(marker, ())
    if outer in language.genitives and phrases.labels[word] == "nmod" and phrases.names_agent(word):
        return language.is_event(phrases.lemmas[phrases.heads[noun]])
    return phrases.heads[noun] != noun and (
        (marker in language.goals and outer in language.sources)
        or (marker in language.sources and outer in language.goals)
    )


def _agentless_passive_above(phrases: Phrases, noun: int) -> int:
    """In "was given the book by Ana", the verb. Failing that, the noun itself."""
    word = noun
    for _ in range(3):
        word = phrases.heads[word]
        labels = {phrases.labels[child] for child in phrases.children[word]}
        if phrases.pos[word] == "VERB":
            lacks = word < noun and "auxpass" in labels and "agent" not in labels
            return word if lacks else noun
    return noun
