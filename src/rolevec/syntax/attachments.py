"""Phrases that trees hang in more than one place, or away from the word that they tell of."""

from rolevec.syntax.phrases import Phrases
from rolevec.syntax.tree import NOMINAL, family


def mend_attachments(phrases: Phrases) -> None:
    """Hang a phrase where its roles can be read, whichever of its likely heads it was given."""
    language, heads, functions = phrases.language, phrases.heads, phrases.functions
    before = heads[:]
    for word, marker in sorted(phrases.markers.items()):
        head = heads[word]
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
    """The second half of "from A to B", and the recipient in "send the file to Bo"."""
    language, noun = phrases.language, phrases.heads[word]
    outer = phrases.markers.get(noun)
    if phrases.functions[noun] == "patient":
        return phrases.lemmas[phrases.heads[noun]] in language.datives.get(marker, ())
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


def mend_pseudo_clefts(phrases: Phrases) -> None:
    """Read "what the bank bought was the broker" as "the broker that the bank bought".

    Universal Dependencies hangs the clause from "what", and makes that one side of the copula.
    """
    heads, labels, functions = phrases.heads, phrases.labels, phrases.functions
    for clause in [word for word, label in enumerate(labels) if label == "relcl"]:
        pronoun = heads[clause]
        if phrases.lemmas[pronoun] not in phrases.language.relative_pronouns or pronoun > clause:
            continue
        if labels[pronoun] == "outer" and _only_does(phrases, clause):
            for subject in phrases.subjects(clause):
                heads[subject] = heads[pronoun]
            functions[pronoun] = functions[clause] = "empty"
        elif (focus := _focus(phrases, pronoun)) is not None:
            if heads[focus] == pronoun:
                _take_place_of(phrases, focus, pronoun)
            heads[clause] = heads[pronoun] = focus
            labels[pronoun], functions[pronoun] = "expl", "empty"
        else:
            continue
        phrases.children, phrases.order = family(heads)


def _only_does(phrases: Phrases, clause: int) -> bool:
    """As in "what the bank did was pay"."""
    is_empty = phrases.language.auxiliaries.get(phrases.lemmas[clause]) == "nothing"
    return is_empty and not phrases.subjects(phrases.heads[phrases.heads[clause]])


def _focus(phrases: Phrases, pronoun: int) -> int | None:
    """The noun on the other side of the copula, if there is one."""
    labels = phrases.labels
    is_subject = labels[pronoun] == "nsubj"
    predicate = phrases.heads[pronoun] if is_subject else pronoun
    below = {labels[child]: child for child in phrases.children[predicate]}
    if "cop" not in below or "case" in below:
        return None
    focus = predicate if is_subject else below.get("nsubj")
    return (
        focus if focus is not None and focus != pronoun and phrases.pos[focus] in NOMINAL else None
    )


def _take_place_of(phrases: Phrases, word: int, head: int) -> None:
    heads = phrases.heads
    for child in phrases.children[head]:
        heads[child] = word
    heads[word] = word if heads[head] == head else heads[head]
    phrases.labels[word], phrases.functions[word] = phrases.labels[head], phrases.functions[head]
