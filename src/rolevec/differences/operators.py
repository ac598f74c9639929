"""Negations, modals and quantifiers: what they are, and whether one has moved to another word."""

from collections.abc import Iterable, Iterator

from rolevec.differences.comparison import Change, Comparison, Side
from rolevec.differences.items import WORD
from rolevec.differences.reading import CONNECTIVES, PHRASE, Reading
from rolevec.syntax.language import Language
from rolevec.syntax.tree import NEGATIVE

NEGATION = "negation"


def operator(text: Reading, at: int) -> tuple[str, str] | None:
    """The kind of difference that this item makes, and its class within that kind."""
    item, language = text.items[at], text.language
    lemma = item.lemma
    if item.sort != WORD:
        return None
    listed = lemma in language.negations or lemma in language.negative_prepositions
    if listed or text.has_form(at, NEGATIVE):
        # "Neither … nor" denies once.
        return None if lemma in language.coordinators else (NEGATION, NEGATION)
    if lemma in language.negative_verbs and text.lemma(at + 1) in language.goals:
        return NEGATION, NEGATION
    if lemma in language.modal_class and item.pos not in ("NOUN", "PROPN"):
        return "modality", language.modal_class[lemma]
    if lemma in language.articles:
        lemma += " " + text.lemma(at + 1)  # "A few" is not "few".
    elif text.lemma(at - 1) in language.articles:
        return None
    if lemma in language.quantifier_class:
        return "quantifier", language.quantifier_class[lemma]
    return None


def stands_in(text: Reading, at: int, name: str) -> bool:
    """Whether a word can do the work of an operator, as "lack" does that of "not"."""
    item, language = text.items[at], text.language
    if (
        name == NEGATION
        and item.pos == "ADJ"
        and item.lemma.startswith(tuple(language.negative_prefixes))
    ):
        return True
    return item.lemma in language.stand_ins.get(name, ())


def is_idle(side: Side, at: int, name: str) -> bool:
    """Whether an operator with no counterpart is a mere turn of phrase."""
    text, language = side.text, side.text.language
    if text.lemma(at) in language.weak_words or text.has_phrase(at, language.set_phrases):
        return True
    if name in language.quantifiers:  # "The most popular"
        return (
            text.items[at].pos == "ADV"
            and bool(text.lemma(at + 1))
            and text.items[at + 1].pos == "ADJ"
            and name != "only"
        )
    if name not in language.modals:
        return False
    # An infinitive or a command has no place for a modal: "told him to go", "told him he must go".
    other = side.other
    verbs = [side.pairs[verb] for verb, _ in text.above.get(at, ()) if verb in side.pairs]
    if any(other.opens(verb) for verb in verbs):
        return name != "possibility"
    near = verbs or [
        side.pairs[x] + step for x in range(at - 3, at + 4) if x in side.pairs for step in (0, 1, 2)
    ]
    return any(_is_infinitive(other, verb) and verb - 1 not in side.back for verb in near)


def _is_infinitive(text: Reading, verb: int) -> bool:
    return text.lemma(verb - 1) in text.language.goals and text.items[verb - 1].pos == "PART"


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
    if moved := _negation_of_another_clause(pair):
        yield moved
        return
    for x, y in [*((x, pair.pairs[x]) for x in sorted(pair.displaced)), *reworded]:
        found = operator(a, x)
        if not found or not operator(b, y):
            continue
        ours, theirs = _scope(a, x), _scope(b, y)
        if ours not in pair.pairs or theirs not in pair.right.pairs or pair.pairs[ours] == theirs:
            continue
        inside = [operator(a, ours), operator(b, theirs)]
        quantified = found[0] == NEGATION and any(o and o[0] == "quantifier" for o in inside)
        undone = found[0] == NEGATION and _denies_another(pair, ours, theirs)
        # "Only I came" and "I only came", whatever their links
        refocused = found[1] == "only" and a.opens(x) != b.opens(y)
        if quantified or undone or refocused or not _same_head(pair, x, y):
            yield Change(found[0], [x, ours], [y, theirs])


def _negation_of_another_clause(pair: Comparison) -> Change | None:
    """Two texts are word for word the same, but for a "not" in another clause."""
    negations, keys, clauses = [], [], []
    for text in pair.a, pair.b:
        places = range(len(text.items))
        found = [at for at in places if text.lemma(at) in text.language.negations]
        if len(found) != 1:
            return None
        negations.append([found[0], found[0] + 1][: len(places) - found[0]])
        rest = (at for at in places if at != found[0] and not text.is_grammar(at))
        keys.append([text.keys[at] for at in rest])
        before = (text.items[at] for at in range(found[0]) if not text.is_grammar(at))
        openers = text.language.question_words
        clauses.append(sum(i.pos in ("CCONJ", "SCONJ") or i.lemma in openers for i in before))
    moved = keys[0] == keys[1] and clauses[0] != clauses[1]
    return Change(NEGATION, *negations) if moved else None


def _denies_another(pair: Comparison, ours: int, theirs: int) -> bool:
    """Whether each text denies a predicate that the other affirms."""
    a, b = pair.a, pair.b
    affirmed = not (b.is_negated(pair.pairs[ours]) or a.is_negated(pair.right.pairs[theirs]))
    return affirmed and a.is_negated(ours) and b.is_negated(theirs)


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
