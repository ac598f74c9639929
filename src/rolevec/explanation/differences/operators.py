"""Negations, modals and quantifiers: what they are, and whether one has moved to another word."""

from collections.abc import Iterable, Iterator

from rolevec.explanation.differences.comparison import Change, Comparison
from rolevec.explanation.differences.items import WORD
from rolevec.explanation.differences.reading import CONNECTIVES, PHRASE, Reading
from rolevec.syntax.language import Language

NEGATION = "negation"


def operator(text: Reading, at: int) -> tuple[str, str] | None:
    """The kind of difference that this item makes, and its class within that kind."""
    item, language = text.items[at], text.language
    lemma = item.lemma
    if item.sort != WORD:
        return None
    if lemma in language.negations or lemma in language.negative_prepositions:
        # "Neither … nor" denies once.
        return None if lemma in language.coordinators else (NEGATION, NEGATION)
    if lemma in language.negative_verbs and text.lemma(at + 1) in language.goals:
        return NEGATION, NEGATION
    if lemma in language.modal_class and item.pos not in ("NOUN", "PROPN"):
        return "modality", language.modal_class[lemma]
    if lemma in language.quantifier_class:
        return "quantifier", language.quantifier_class[lemma]
    return None


def operator_words(language: Language) -> frozenset[str]:
    return frozenset().union(
        language.negations,
        language.negative_prepositions,
        language.negative_verbs,
        language.affirmatives,
        language.modal_class,
        language.quantifier_class,
    )


def moved_operators(pair: Comparison, reworded: Iterable[tuple[int, int]]) -> Iterator[Change]:
    """ "Not all passed" and "all did not pass". Word order and links must both show the move."""
    a, b = pair.a, pair.b
    for x, y in [*((x, pair.pairs[x]) for x in sorted(pair.displaced)), *reworded]:
        found = operator(a, x)
        if not found or not operator(b, y):
            continue
        ours, theirs = _scope(a, x), _scope(b, y)
        if ours not in pair.pairs or theirs not in pair.right.pairs or pair.pairs[ours] == theirs:
            continue
        inside = [operator(a, ours), operator(b, theirs)]
        quantified = found[0] == NEGATION and any(o and o[0] == "quantifier" for o in inside)
        if quantified or not _same_head(pair, x, y):
            yield Change(found[0], [x, ours], [y, theirs])


def _scope(text: Reading, at: int) -> int:
    """The next word of substance."""
    for word in range(at + 1, min(at + PHRASE, len(text.items))):
        item = text.items[word]
        if item.pos not in CONNECTIVES and item.pos != "AUX":
            return word
    return -1


def _same_head(pair: Comparison, x: int, y: int) -> bool:
    """A verb stands for its arguments: "found no survivors", "did not find survivors"."""
    ours = {head for head, _ in pair.a.above.get(x, ())} or {x}
    theirs = {pair.right.pairs.get(head, -1) for head, _ in pair.b.above.get(y, ())} or {x}
    if ours & theirs or -1 in theirs or not ours <= pair.pairs.keys():
        return True
    if pair.a.lemma(x) == pair.b.lemma(y):
        return False
    return any(
        head in others
        or head in {above for other in others for above, _ in pair.a.above.get(other, ())}
        for words, others in ((ours, theirs), (theirs, ours))
        for word in words
        for head, _ in pair.a.above.get(word, ())
    )
