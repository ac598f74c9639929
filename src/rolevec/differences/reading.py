"""Sentences made ready for comparison: their items, the links among them, and grammar words."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

from rolevec.differences.document import Document
from rolevec.differences.items import MARK, PAUSE, QUESTION, STOP, WORD, Item
from rolevec.differences.kinds import Quote
from rolevec.syntax.language import Language
from rolevec.syntax.tree import NOMINAL, PRESENT_PARTICIPLE, Arc

CONNECTIVES = frozenset({"ADP", "SCONJ", "CCONJ", "PART"})
PHRASE = 6  # How many items may lie between a preposition and its noun
_IN_NOUN_PHRASE = NOMINAL | {"ADJ", "DET"}


class Reading:
    """Every position here is that of an item, not of a token."""

    def __init__(self, document: Document, sentences: Sequence[int]) -> None:
        self.document, self.parse = document, document.parse
        self.language = document.parse.language
        written = [item for at in sentences for item in document.sentences[at]]
        self.text = document.text(written)
        self.items: list[Item] = []  # Articles and commas are left out.
        self.pauses: set[int] = set()  # The items that follow a comma
        self.starts: list[int] = []  # The first item of each sentence
        self._add(written)
        self.keys = [item.key for item in self.items]

    def _add(self, found: list[Item]) -> None:
        items, articles, stops = self.items, self.language.articles, []
        for at, item in enumerate(found):
            if item.key in (STOP, QUESTION):
                stops.append(item)
                continue
            if items and stops:
                self._end_sentence(stops)
                if items[-1].key != QUESTION:
                    items.append(stops[0])
            if stops or not self.starts:
                self.starts.append(len(items))
                stops = []
            if item.key == PAUSE:
                self.pauses.add(len(items))
            elif item.lemma not in articles or not _is_article(
                found, at, self.starts[-1] == len(items), self.language
            ):
                items.append(item)
        if items:
            self._end_sentence(stops)

    def _end_sentence(self, stops: list[Item]) -> None:
        """A question ends in one mark, typed or not, unless a question word shows what it is."""
        language, opening = self.language, self.items[self.starts[-1] : self.starts[-1] + 2]
        if not opening or opening[0].lemma in language.question_words:
            return
        first, typed = opening[0], [stop for stop in stops if stop.key == QUESTION]
        inverted = first.lemma in language.auxiliaries or first.lemma in language.modal_class
        if typed:
            self.items.append(typed[0])
        elif inverted and first.pos == "AUX" and opening[-1].lemma not in language.negations:
            self.items.append(Item(MARK, QUESTION, "", QUESTION, "PUNCT", first.start, first.end))

    @cached_property
    def item_of(self) -> dict[int, int]:
        """For each token."""
        places = reversed(list(enumerate(self.items)))
        return {token: at for at, item in places for token in range(item.start, item.end)}

    @cached_property
    def arcs(self) -> list[Arc]:
        at = self.item_of
        linked = (arc for token in sorted(at) for arc in self.document.arcs.get(token, ()))
        arcs = [(at[head], role, at[word]) for head, role, word in linked if head in at]
        return [arc for arc in arcs if arc[0] != arc[2]]

    @cached_property
    def above(self) -> dict[int, list[tuple[int, str]]]:
        """For each dependent, its heads and roles."""
        above: dict[int, list[tuple[int, str]]] = {}
        for head, role, dependent in self.arcs:
            above.setdefault(dependent, []).append((head, role))
        return above

    @cached_property
    def below(self) -> dict[int, list[tuple[int, str]]]:
        """For each head, its dependents and their roles."""
        below: dict[int, list[tuple[int, str]]] = {}
        for head, role, dependent in self.arcs:
            below.setdefault(head, []).append((dependent, role))
        return below

    @cached_property
    def roots(self) -> list[int]:
        return [at for token, at in sorted(self.item_of.items()) if token in self.document.roots]

    @cached_property
    def auxiliaries(self) -> dict[int, list[int]]:
        """For each verb that has any."""
        found: dict[int, list[int]] = {}
        for at, item in enumerate(self.items):
            if item.lemma in self.language.auxiliaries:
                verb = self.item_of.get(self.document.auxiliaries.get(item.start, -1), at)
                if verb > at:
                    found.setdefault(verb, []).append(at)
        return found

    @cached_property
    def clefts(self) -> dict[int, int]:
        """The words that only frame a cleft ("it was … that", "what … was"), with their focus."""
        items, language = self.items, self.language
        found: dict[int, int] = {}
        for at, item in enumerate(items):
            if item.lemma not in language.grammar_words or self.is_linked(at):
                continue
            if item.lemma in language.cleft_subjects:
                copula = self._next((at + 1, at - 1), language.copulas)
                pronoun = self._next(range(at + 2, at + 3 + PHRASE), language.relative_pronouns)
                if copula is not None and pronoun is not None:
                    found |= dict.fromkeys((at, copula, pronoun), self.noun_after(max(at, copula)))
            elif item.lemma in language.relative_pronouns and self.opens(at):
                copula = self._next(range(at + 2, at + 3 + PHRASE), language.copulas)
                if copula is not None:
                    found |= dict.fromkeys((at, copula), self.noun_after(copula))
        return found

    def opens(self, at: int) -> bool:
        return self.starts[bisect_right(self.starts, at) - 1] == at

    def _next(self, places: range | tuple[int, ...], lemmas: frozenset[str]) -> int | None:
        helping = {at for verb in places for at in self.auxiliaries.get(verb, ())}
        unlinked = (at for at in places if not self.is_linked(at) and at not in helping)
        return next((at for at in unlinked if self.lemma(at) in lemmas), None)

    @cached_property
    def grammar(self) -> dict[int, int]:
        """The words that a construction may bring or take away, each with the word it serves."""
        language, items = self.language, self.items
        found = {at: verb for verb, helpers in self.auxiliaries.items() for at in helpers}
        for at, item in enumerate(items):
            if item.lemma in language.agent_markers or item.lemma in language.datives:
                role = "agent" if item.lemma in language.agent_markers else "recipient"
                for noun in range(at + 1, at + 1 + PHRASE):
                    if self.marker(noun) == at and any(
                        h < at and r == role for h, r in self.above.get(noun, ())
                    ):
                        found.setdefault(at, noun)
            elif (
                item.lemma in language.relative_pronouns
                and at
                and not self.is_linked(at)
                and (item.pos == "SCONJ" or items[at - 1].pos in NOMINAL)
            ):
                found[at] = at - 1
        return found | self.clefts

    def is_grammar(self, at: int) -> bool:
        return self.items[at].lemma in self.language.grammar_words and at in self.grammar

    def lemma(self, at: int) -> str:
        return self.items[at].lemma if 0 <= at < len(self.items) else ""

    def is_passive(self, verb: int) -> bool:
        return self.items[verb].start in self.document.passives

    def is_negated(self, verb: int) -> bool:
        return self.items[verb].start in self.document.negated

    def goes_on(self, verb: int) -> bool:
        return self.parse.forms[self.items[verb].start] == PRESENT_PARTICIPLE

    def follows_article(self, at: int) -> bool:
        start = self.items[at].start
        return start > 0 and self.parse.tokens.lemmas[start - 1] in self.language.articles

    def is_linked(self, at: int) -> bool:
        return at in self.above or at in self.below

    def roles(self, at: int) -> set[str]:
        return {role for _, role in self.above.get(at, ())}

    def noun_after(self, at: int) -> int:
        """The head of the phrase that follows, or else the nearest item."""
        for noun in range(at + 1, min(at + 1 + PHRASE, len(self.items))):
            if self.roles(noun) & {"agent", "patient", "recipient"}:
                return noun
        return min(at + 1, len(self.items) - 1)

    def marker(self, noun: int) -> int | None:
        """The preposition in front of a noun's phrase, by word order alone."""
        for at in range(min(noun, len(self.items)) - 1, max(noun - PHRASE, 0) - 1, -1):
            item = self.items[at]
            if at + 1 in self.pauses:
                break
            if item.pos == "ADP" or item.lemma in self.language.goals:
                return at
            if item.pos not in _IN_NOUN_PHRASE and item.pos != "PART" and not self._describes(at):
                break
        return None

    def _describes(self, at: int) -> bool:
        """Whether a participle stands before its noun, as in "by striking nurses"."""
        return at > 0 and self.items[at - 1].pos == "ADP" and self.items[at].sort == WORD

    def quote(self, places: Iterable[int]) -> Quote:
        """Some items as they were written, with the articles and commas between neighbours."""
        ordered, words = sorted(set(places)), self.parse.words
        runs = groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])
        spans = tuple(self.document.span([self.items[at] for _, at in run]) for _, run in runs)
        tokens = {t for at in ordered for t in range(self.items[at].start, self.items[at].end)}
        text = " … ".join(" ".join(self.parse.text[start:end].split()) for start, end in spans)
        return Quote(tuple(words[token] for token in sorted(tokens)), spans, text)


def _is_article(items: list[Item], at: int, opens: bool, language: Language) -> bool:
    """Not in "plan A" or "copy a to b", nor in "a few"."""
    item = items[at]
    if at + 1 == len(items) or (item.text == "A" and not opens):
        return False
    following = items[at + 1]
    if f"{item.lemma} {following.lemma}" in language.quantifier_class:
        return False
    alone = following.pos in CONNECTIVES or following.pos == "AUX" or following.sort == MARK
    return len(item.text) > 1 or (item.pos == "DET" and not alone)
