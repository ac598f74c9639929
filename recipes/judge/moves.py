"""Other ways to lay out a sentence, which keep its meaning.

Each function yields the layouts that it can make: lists of the sentence's tokens, by position,
and of new words. Changes to single words can then be applied to any layout.
"""

from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Doc, Token

from recipes.judge.lexicon import Lexicon

Layout = list[int | str]
OBJECT_FORM = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
SUBJECT_FORM = {form: subject for subject, form in OBJECT_FORM.items()} | {"me": "I"}
NO_PASSIVE = {"have", "be", "get", "become", "mean", "lack", "cost", "want", "like", "do", "say"}
SCOPED = {"not", "n't", "no", "never", "only", "nobody", "nothing", "few", "any", "respectively"}
PREMODIFIERS = ("det", "amod", "compound", "nummod", "poss", "nmod", "advmod")
MONTH_ENDINGS = ("ber", "ary", "ril", "une", "uly", "arch", "May", "gust")


def child(token: Token, *labels: str) -> Token | None:
    return next((found for found in token.children if found.dep_ in labels), None)


def whole(token: Token) -> list[int]:
    return list(range(token.left_edge.i, token.right_edge.i + 1))


def core(token: Token) -> list[int]:
    """A word with the modifiers that stand before it."""
    starts = [left.left_edge.i for left in token.lefts if left.dep_ in PREMODIFIERS]
    return list(range(min(starts, default=token.i), token.i + 1))


def spliced(doc: Doc, first: int, last: int, middle: Layout) -> Layout:
    return [*range(first), *middle, *range(last + 1, len(doc))]


def exchanged(doc: Doc, one: list[int], other: list[int]) -> Layout:
    one, other = sorted((one, other))
    return spliced(doc, one[0], other[-1], [*other, *range(one[-1] + 1, other[0]), *one])


def statement(doc: Doc) -> tuple[Token, int] | None:
    """The main verb of a statement in which nothing has scope, and where its words end."""
    roots = [token for token in doc if token.dep_ == "ROOT"]
    plain = not any(token.lower_ in SCOPED or token.text == "?" for token in doc)
    if len(roots) == 1 and plain and roots[0].tag_.startswith("VB"):
        return roots[0], len(doc) - doc[-1].is_punct
    return None


def conjuncts(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """Anna and Ben: Ben and Anna."""
    if any(token.lower_ in ("respectively", "then", "order", "other", "later") for token in doc):
        return
    for last in doc:
        part = last.tag_[:2]
        if last.dep_ != "conj" or part != last.head.tag_[:2] or part not in ("NN", "JJ"):
            continue
        for first in (other for other in last.conjuncts if other.i < last.i):
            if any(r.dep_ not in ("cc", "conj", "punct") for t in (first, last) for r in t.rights):
                continue
            one, other = core(first), core(last)
            if not child(last, "det", "poss"):  # Then the first one's determiner is shared.
                one = [i for i in one if doc[i].dep_ not in ("det", "poss", "case")]
            shares_modifier = len(one) > 1 and len(other) == 1 and first.tag_ != "NNP"
            if one and one[-1] < other[0] and not shares_modifier:
                yield exchanged(doc, one, other)


def clauses(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """Two joined clauses as two sentences; and in the other order, if they are not a story."""
    if not (found := statement(doc)):
        return
    root, end = found
    second, joiner = child(root, "conj"), child(root, "cc")
    if second and joiner and joiner.lower_ == "and" and root.i < joiner.i < second.i:
        head = [*range(joiner.i - (doc[joiner.i - 1].text == ","))]
        tail = [*range(joiner.i + 1, end)]
        subject = child(root, "nsubj", "nsubjpass")
        if child(second, "nsubj", "nsubjpass"):
            yield [*head, ".", *tail, "."]
            if root.tag_ in ("VBZ", "VBP") and not any(doc[i].tag_.startswith("PRP") for i in tail):
                yield [*tail, "and", *head, "."]
        elif subject and root.tag_ == second.tag_ == "VBZ" and subject.i + 1 == root.i:
            yield [*range(root.i), *tail, "and", *head[root.i :], "."]


def adjuncts(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """In May, we left: we left in May."""
    if not (found := statement(doc)) or child(found[0], "conj", "ccomp"):
        return
    root, end = found
    phrases = [t for t in root.children if t.dep_ in ("prep", "advcl", "npadvmod", "agent")]
    for phrase in phrases:
        span = whole(phrase)
        if span[0] == 0 and span[-1] + 2 < end:
            rest = span[-1] + 1 + (doc[span[-1] + 1].text == ",")
            yield [*range(rest, end), *span, *range(end, len(doc))]
        elif span[-1] == end - 1 and span[0] > root.i + 1 and phrase.dep_ != "agent":
            rest = span[0] - (doc[span[0] - 1].text == ",")
            yield [*span, ",", *range(rest), *range(end, len(doc))]
    for one, other in pairwise(phrases):
        if root.i < one.i and one.right_edge.i + 1 == other.left_edge.i and other.dep_ != "advcl":
            yield exchanged(doc, whole(one), whole(other))


def in_case(token: Token, forms: dict[str, str]) -> Layout:
    """A noun phrase, or a pronoun in the case of its new place."""
    return [forms[token.lower_]] if token.lower_ in forms else [*whole(token)]


def voice(doc: Doc, lexicon: Lexicon) -> Iterator[Layout]:
    """Dogs chase cats: cats are chased by dogs, and back."""
    if (found := statement(doc)) and not child(found[0], "conj", "prt", "dative", "xcomp", "oprd"):
        helpers = [token for token in found[0].lefts if token.dep_ in ("aux", "auxpass")]
        yield from passive(found[0], helpers, lexicon)
        yield from active(found[0], helpers, lexicon)


def passive(verb: Token, helpers: list[Token], lexicon: Lexicon) -> Iterator[Layout]:
    subject, patient, lemma = child(verb, "nsubj"), child(verb, "dobj"), lexicon.entry(verb)[1]
    modal = [token.i for token in helpers if token.tag_ == "MD"]
    if not (subject and patient) or lemma in NO_PASSIVE or len(helpers) != len(modal):
        return
    participle = lexicon.inflected(lemma, "VBN")
    plural = patient.tag_ in ("NNS", "NNPS") or bool(child(patient, "conj"))
    be = "be" if modal else (("is", "are"), ("was", "were"))[verb.tag_ == "VBD"][plural]
    adjacent = subject.right_edge.i + len(modal) + 2 == verb.i + 1 == patient.left_edge.i
    if participle and adjacent and not any(t.tag_.startswith("PRP") for t in patient.subtree):
        middle = [*whole(patient), *modal, be, participle, "by", *in_case(subject, OBJECT_FORM)]
        yield spliced(verb.doc, subject.left_edge.i, patient.right_edge.i, middle)


def active(verb: Token, helpers: list[Token], lexicon: Lexicon) -> Iterator[Layout]:
    doc, subject, by = verb.doc, child(verb, "nsubjpass"), child(verb, "agent")
    if not (subject and by and (agent := child(by, "pobj")) and subject.i < verb.i < by.i):
        return
    modal = [token.i for token in helpers if token.tag_ == "MD"]
    present = "VB" if modal or agent.tag_ in ("NNS", "NNPS") else "VBZ"
    is_past = any(token.lower_ in ("was", "were") for token in helpers)
    form = lexicon.inflected(lexicon.entry(verb)[1], "VBD" if is_past else present)
    if form and len(helpers) == len(modal) + 1:
        adverbs = [i for i in range(subject.right_edge.i + 1, verb.i) if doc[i].dep_ == "advmod"]
        middle = [*in_case(agent, SUBJECT_FORM), *modal, *adverbs, form]
        middle += [*in_case(subject, OBJECT_FORM), *range(verb.i + 1, by.i)]
        yield spliced(doc, subject.left_edge.i, agent.right_edge.i, middle)


def arguments(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """Datives, particles and clefts."""
    for verb in doc:
        given, receiver, particle = child(verb, "dobj"), child(verb, "dative"), child(verb, "prt")
        if given and receiver and receiver.tag_ != "IN" and receiver.i < given.i:
            middle = [*whole(given), "to", *whole(receiver)]
            yield spliced(doc, receiver.left_edge.i, given.right_edge.i, middle)
        if given and particle and particle.i + 1 == given.left_edge.i and len(whole(given)) < 4:
            yield exchanged(doc, [particle.i], whole(given))
    if (found := statement(doc)) and found[0].tag_ in ("VBD", "VBZ") and len(doc) < 14:
        root = found[0]
        subject = child(root, "nsubj") if child(root, "dobj") else None
        if subject and subject.left_edge.i == 0 and subject.tag_.startswith("NN"):
            cleft = ["it", "was" if root.tag_ == "VBD" else "is", *whole(subject), "that"]
            yield spliced(doc, 0, subject.right_edge.i, cleft)


def appositions(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """Oslo, the capital: the capital, Oslo. And commas for brackets."""
    for token in doc:
        if token.dep_ == "appos" and token.i > token.head.i and token.tag_.startswith("NN"):
            first, second = core(token.head), whole(token)
            named = (token.tag_ == "NNP") != (token.head.tag_ == "NNP")
            if named and second[0] == first[-1] + 2 and doc[first[-1] + 1].text in ",(":
                yield exchanged(doc, first, second)
    brackets = [token.i for token in doc if token.text in "()"]
    if len(brackets) == 2:
        yield ["," if i in brackets else i for i in range(len(doc))]


def modifiers(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """Possessives, relative clauses and adjectives, each in another form."""
    for token in doc:
        noun, i, mark = token.head, token.i, child(token, "case")
        if token.dep_ == "poss" and mark and mark.i < noun.i and not noun.n_rights:
            owned, owner = range(mark.i + 1, noun.i + 1), range(token.left_edge.i, mark.i)
            yield spliced(doc, token.left_edge.i, noun.i, ["the", *owned, "of", *owner])
        elif token.lower_ == "of" and noun.i == i - 1 and noun.left_edge.lower_ == "the":
            owner = child(token, "pobj") if noun.tag_ in ("NN", "NNS") else None
            if owner and owner.tag_ in ("NN", "NNP") and not owner.n_rights:
                yield spliced(
                    doc, noun.left_edge.i, owner.i, [*whole(owner), "'s", *core(noun)[1:]]
                )
        elif token.dep_ == "relcl" and token.tag_ in ("VBN", "VBG") and i > 2:
            pronoun, helper = doc[i - 2].lower_, doc[i - 1].lower_
            if pronoun in ("which", "that", "who") and helper in ("is", "are", "was", "were"):
                yield spliced(doc, i - 2, i - 1, [])
        elif token.dep_ == "amod" and token.tag_ == "JJ" and not token.n_lefts and i + 1 < noun.i:
            second = doc[i + 1]
            if (second.dep_, second.tag_, second.is_lower) == ("amod", "JJ", token.is_lower):
                yield exchanged(doc, [i], [i + 1])
        elif token.dep_ == "mark" and token.lower_ == "that" and noun.dep_ == "ccomp":
            yield spliced(doc, i, i, [])


def adverbs(doc: Doc, _: Lexicon) -> Iterator[Layout]:
    """An adverb at the start of its sentence; and a date in the other order."""
    found = statement(doc)
    for adverb in found[0].lefts if found else ():
        is_movable = adverb.lower_.endswith(("ly", "later", "then", "now"))
        if adverb.dep_ == "advmod" and adverb.i > 0 and is_movable:
            yield [*whole(adverb), ",", *(i for i in range(len(doc)) if i not in whole(adverb))]
    for day, month in pairwise(doc):
        if day.is_digit and len(day) < 3 and month.is_title and month.text.endswith(MONTH_ENDINGS):
            yield exchanged(doc, [day.i], [month.i])


# By how often each is tried first
MOVES = {
    conjuncts: 8,
    clauses: 2,
    adjuncts: 2,
    voice: 5,
    arguments: 1,
    appositions: 3,
    modifiers: 1.5,
    adverbs: 1.5,
}
