"""Clefts as Universal Dependencies has them, reshaped as nouns with relative clauses."""

from bisect import insort

from rolevec.syntax.phrases import Phrases
from rolevec.syntax.tree import NOMINAL, family


def mend_clefts(phrases: Phrases) -> None:
    clauses = [word for word, label in enumerate(phrases.labels) if label in ("relcl", "ccomp")]
    mended = [_strand_preposition(phrases, c) or _mend_pseudo_cleft(phrases, c) for c in clauses]
    if any(mended):
        phrases.children, phrases.order = family(phrases.heads)


def _strand_preposition(phrases: Phrases, clause: int) -> bool:
    """Read "it is to Bo that she reports" as "it is Bo that she reports to"."""
    focus = phrases.heads[clause]
    markers = [word for word in phrases.below(focus, "marker") if phrases.labels[word] == "case"]
    is_plain = len(markers) == 1 and markers[0] != clause and phrases.subjects(clause)
    if not (is_plain and phrases.pos[clause] == "VERB" and phrases.has_cleft_subject(focus)):
        return False
    [preposition] = markers
    _hang(phrases, preposition, clause)
    phrases.labels[preposition], phrases.functions[preposition] = "obl", "modifier"
    phrases.markers.pop(focus, None)
    return True


def _mend_pseudo_cleft(phrases: Phrases, clause: int) -> bool:
    """Read "what she bought was the house" as "the house that she bought", and so "the one"."""
    heads, labels, functions = phrases.heads, phrases.labels, phrases.functions
    pronoun, language = heads[clause], phrases.language
    lemma = phrases.lemmas[pronoun]
    is_pronoun = lemma in language.relative_pronouns or language.numbers.get(lemma) == 1
    if labels[clause] != "relcl" or not is_pronoun or pronoun >= clause:
        return False
    if labels[pronoun] == "outer" and _only_does(phrases, clause):
        for subject in phrases.subjects(clause):
            _hang(phrases, subject, heads[pronoun])
        functions[pronoun] = functions[clause] = "empty"
        return True
    focus = _focus(phrases, pronoun)
    if focus is None:
        return False
    if heads[focus] == pronoun:
        _take_place_of(phrases, focus, pronoun)
    _hang(phrases, clause, focus)
    _hang(phrases, pronoun, focus)
    labels[pronoun], functions[pronoun] = "expl", "empty"
    return True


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
    above = phrases.heads[head]
    _hang(phrases, word, word if above == head else above)
    for child in phrases.children[head][:]:
        if phrases.labels[child] != "det":
            _hang(phrases, child, word)
    phrases.labels[word], phrases.functions[word] = phrases.labels[head], phrases.functions[head]


def _hang(phrases: Phrases, word: int, head: int) -> None:
    if phrases.heads[word] != word:
        phrases.children[phrases.heads[word]].remove(word)
    if head != word:
        insort(phrases.children[head], word)
    phrases.heads[word] = head
