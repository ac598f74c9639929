"""Sentences made ready for comparison: their items, the links among them, and grammar words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from rolevec.differences.document import Document, Stretch
from rolevec.differences.items import MARK, PAUSE, QUESTION, STOP, WORD, Item, spelling
from rolevec.differences.kinds import Quote
from rolevec.syntax.language import Lemmas
from rolevec.syntax.segment import Span
from rolevec.syntax.tree import NOMINAL, PAST_PARTICIPLE, PRESENT_PARTICIPLE, Arc

CONNECTIVES = frozenset({"ADP", "SCONJ", "CCONJ", "PART"})
PHRASE = 6  # How many items may lie between a preposition and its noun
_IN_NOUN_PHRASE = NOMINAL | {"ADJ", "DET"}


class Reading:
    """Every position here is that of an item, not of a token."""

    def __init__(self, document: Document, sentences: Sequence[int]) -> None:
        self.document, self.parse = document, document.parse
        self.language, self.lists = document.parse.language, document.lists
        written = [item for at in sentences for item in document.sentences[at]]
        self._span = start, end = document.span(written)
        self.text = self.parse.text[start:end]
        self.items: list[Item] = []  # Articles and commas are left out.
        self.pauses: set[int] = set()  # The items that follow a comma
        self.starts: list[int] = []  # The first item of each sentence
        self.articles: dict[int, Item] = {}  # For each item that follows one
        self.is_question = False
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
            elif item.lemma in articles and self._is_article(found, at):
                self.articles[len(items)] = item
            else:
                items.append(item)
        if items:
            self._end_sentence(stops)

    def _is_article(self, found: list[Item], at: int) -> bool:
        """Not in "plan A", "vitamin a" or "copy a to b", nor in "a few"."""
        item, lists = found[at], self.lists
        if at + 1 == len(found):
            return False
        following = found[at + 1]
        if f"{item.lemma} {following.lemma}" in self.language.quantifier_class:
            return False
        if len(item.text) > 1:
            return True
        opens = self.starts[-1] == len(self.items)
        if item.text == "A" and not opens and following.text.islower():
            return False
        word = spelling(following.text)
        if following.sort == MARK or word in lists.no_nouns or word in lists.relations_of:
            return False
        if following.lemma in self.language.auxiliaries or following.pos == "AUX":
            return False
        label = "" if opens or found[at - 1].sort != WORD else spelling(found[at - 1].text)
        return not self._is_label(label, found[at - 2] if at > 1 else None)

    def _is_label(self, word: str, before: Item | None) -> bool:
        """Whether an "a" after this word is its name. "Give the team a bonus" has an article."""
        if before and before.text.lower() in self.lists.determiners:
            return False
        if word in self.lists.verbal_labels:
            verbal = self.lists.before_verbs.union(self.language.modal_class)
            return not (before is None or before.sort == MARK or before.lemma in verbal)
        return word in self.lists.labels

    def _end_sentence(self, stops: list[Item]) -> None:
        """A question ends in one mark, typed or not, unless a question word shows what it is."""
        language, start = self.language, self.starts[-1]
        if start == len(self.items):
            return
        first, typed = self.items[start], [stop for stop in stops if stop.key == QUESTION]
        inverted = first.lemma in language.auxiliaries or first.lemma in language.modal_class
        if self._opens_question(start):
            self.is_question = True
        elif typed:
            self.items.append(typed[0])
        elif inverted and first.pos == "AUX" and self.lemma(start + 1) not in language.negations:
            self.items.append(replace(first, sort=MARK, key=QUESTION, lemma=QUESTION, pos="PUNCT"))
        self.is_question |= self.items[-1].key == QUESTION

    def _opens_question(self, start: int) -> bool:
        """With "which", or with "in which"."""
        prepositional = self.lemma(start) in self.lists.plain_relations
        return self.lemma(start + prepositional) in self.language.question_words

    @property
    def opens_question(self) -> bool:
        return self._opens_question(0)

    @cached_property
    def digits(self) -> list[str]:
        return re.findall(r"\d+", self.text)

    @cached_property
    def stretches(self) -> list[Stretch]:
        return self.document.stretches(self._span)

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
                if self.lemma(at + 2) and self.items[at + 1].start == item.start:
                    verb = at + 2  # The parser saw "DON'T" as one word.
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

    def has_form(self, at: int, fact: str) -> bool:
        return fact in self.document.forms[self.items[at].start]

    def goes_on(self, verb: int) -> bool:
        return self.has_form(verb, PRESENT_PARTICIPLE)

    def follows_article(self, at: int) -> bool:
        return at in self.articles

    def is_finite(self, verb: int) -> bool:
        """Whether a verb has a tense, as participles and infinitives have not."""
        first = self.auxiliaries.get(verb, [verb])[0]
        is_participle = self.goes_on(first) or self.has_form(first, PAST_PARTICIPLE)
        if is_participle or self.lemma(first - 1) in self.language.goals:
            return False
        before = map(self.lemma, range(first - 2, first))
        return self.language.modal_class.keys().isdisjoint(before)

    def written(self, places: Iterable[int]) -> str:
        """Some items in lower case, with spaces between. A place outside the text gives ""."""
        inside = range(len(self.items))
        return " ".join(self.items[at].text.lower() if at in inside else "" for at in places)

    def has_phrase(self, at: int, phrases: Lemmas) -> bool:
        """Whether an item is one of these phrases, alone or with a neighbour."""
        before, lemma, after = map(self.lemma, (at - 1, at, at + 1))
        return not phrases.isdisjoint((lemma, f"{before} {lemma}", f"{lemma} {after}"))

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
        ordered = sorted(set(places))
        spans: list[Span] = []
        for before, at in pairwise([-2, *ordered]):
            start, end = self.items[at].span
            if spans and (before == at - 1 or start < spans[-1][1]):
                earlier = spans.pop()
                start, end = min(start, earlier[0]), max(end, earlier[1])
            spans.append((start, end))
        tokens = {t for at in ordered for t in range(self.items[at].start, self.items[at].end)}
        return self.document.quote(spans, sorted(tokens))
