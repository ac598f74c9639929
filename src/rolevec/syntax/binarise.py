"""From a resolved dependency tree to the derivation that a categorial parse would give."""

from functools import reduce

from rolevec.syntax import derivation as slot
from rolevec.syntax.clauses import Clauses
from rolevec.syntax.derivation import VERB_SLOTS, Derivation
from rolevec.syntax.links import controlling_objects
from rolevec.syntax.morphology import CONJUNCTIONS

_SILENT = frozenset({"empty", "marker", "modal"})
_ADVERB_SLOTS = {
    "verb": (slot.ADVERB_SUBJECT, slot.ADVERB),
    "adjective": (slot.DEGREE_NOUN, slot.DEGREE),
}


def binarise(clauses: Clauses) -> Derivation:
    return _Builder(clauses).build()


class _Builder:
    def __init__(self, clauses: Clauses) -> None:
        self.clauses, self.tree = clauses, Derivation()
        self.phrases: dict[int, int] = {}  # The node of each finished word's phrase
        self.waiting: dict[int, str] = {}  # Phrases that leave a slot open for a noun above them

    def build(self) -> Derivation:
        clauses = self.clauses
        for word in clauses.order:
            if open_slot := self._open_slot(word):
                self.waiting[word] = open_slot
        for word in reversed(clauses.order):
            if clauses.functions[word] in _SILENT or word in clauses.referents:
                self._gather(word, clauses.children[word])
            elif not self._waits_for_head(word):
                self.phrases[word] = self._phrase(word)
        self._gather(-1, [word for word in clauses.order if clauses.heads[word] == word])
        return self.tree

    def _gather(self, word: int, children: list[int]) -> None:
        """An empty word passes on whatever hangs from it."""
        nodes = [node for child in children if (node := self._take(child)) is not None]
        if nodes:
            self.phrases[word] = reduce(self.tree.add, nodes)

    def _take(self, word: int) -> int | None:
        return self._adverb(word) if self._waits_for_head(word) else self.phrases.get(word)

    def _adverb(self, word: int, *slots: str) -> int:
        node = self.tree.leaf(word, *slots)
        for child in self.clauses.children[word]:
            if slots and self._waits_for_head(child):
                very = self.tree.leaf(child, *[slot.BARE] * len(slots), slot.DEGREE)
                node = self.tree.apply(very, node)
            else:
                node = self.tree.add(node, self._take(child))
        return node

    def _waits_for_head(self, word: int) -> bool:
        """An adverb gets its leaf when its head is built, for its type depends on the head."""
        clauses = self.clauses
        function, children = clauses.functions[word], clauses.children[word]
        return (
            (function == "negation" or (function == "modifier" and clauses.pos[word] == "ADV"))
            and word not in clauses.referents
            and all(clauses.labels[c] == "advmod" and not clauses.children[c] for c in children)
        )

    def _open_slot(self, word: int) -> str | None:
        clauses = self.clauses
        function, head = clauses.functions[word], clauses.heads[word]
        if self._waits_for_head(word):
            return None
        if word in clauses.gaps:
            verb, role = clauses.gaps[word]
            return self._slot_for(word, role) if verb == word else None
        if function == "determiner" or (function == "possessor" and clauses.pos[word] == "PRON"):
            return None if word in clauses.referents else slot.DETERMINER
        if function == "modifier":
            return slot.ADJECTIVE if clauses.labels[word] == "amod" else None
        if function in ("conjunct", "control") and not clauses.subjects(word):
            if head not in self.waiting and not clauses.subjects(head):
                return None
            if function == "control" and controlling_objects(clauses, head):
                return None
            return self._slot_for(word, clauses.subject_roles.get(word, "subject"))
        return None

    def _slot_for(self, word: int, role: str) -> str | None:
        if role == "subject":
            return slot.ADJECTIVE if self.clauses.pos[word] == "ADJ" else None
        return VERB_SLOTS.get(role)

    def _phrase(self, word: int) -> int:
        clauses, tree = self.clauses, self.tree
        children = clauses.children[word]
        if not children:
            return tree.leaf(word, self.waiting[word]) if word in self.waiting else tree.leaf(word)
        outer, inner = self._arguments(word)
        outer_slot = self.waiting.get(word) or (outer and outer[0])
        node = tree.leaf(word, *filter(None, [outer_slot]), *(name for name, _ in inner))
        for _, argument in reversed(inner):
            node = tree.apply(node, self.phrases[argument])

        used = {argument for _, argument in inner} | ({outer[1]} if outer else set())
        rest = sorted(set(children) - used, key=lambda child: (abs(child - word), child))
        start = outer[1] if outer and outer[1] < word else -1
        later = []
        for child in rest:
            if outer_slot and child > start and self._waits_for_head(child):
                kind = "adjective" if outer_slot == slot.ADJECTIVE else "verb"
                node = tree.apply(self._adverb(child, *_ADVERB_SLOTS[kind]), node)
            elif child in self.waiting and clauses.functions[child] in ("conjunct", "control"):
                node = tree.add(node, self.phrases[child])
            elif clauses.labels[child] == "compound" or clauses.functions[child] == "name":
                node = tree.add(node, self._take(child))
            else:
                later.append(child)
        if outer:
            node = tree.apply(node, self.phrases[outer[1]])
        return self._modified(word, node, later)

    def _arguments(self, word: int) -> tuple[tuple[str, int] | None, list[tuple[str, int]]]:
        """The argument that is applied last, if any, and the others in the order s, o, io."""
        clauses = self.clauses
        if word not in clauses.subject_roles:
            return None, []
        found = [
            (name, child)
            for child in clauses.children[word]
            if child in self.phrases
            and (name := self._slot_for(word, function := clauses.functions[child]))
            and (function != "subject" or child not in self.waiting)
        ]
        found.sort(key=lambda pair: (pair[0] != slot.SUBJECT, pair[0] == slot.INDIRECT_OBJECT))
        if word in self.waiting or not found:
            return None, found
        # Logical order makes a passive equal to its active. Only a shared subject overrides it.
        subjects = clauses.subjects(word)
        shared = any(c in self.waiting for c in clauses.below(word, "conjunct", "control"))
        if not shared and found[0][0] == slot.SUBJECT:
            return found[0], found[1:]
        outer = next((pair for pair in found if pair[1] in subjects), None)
        return outer, [pair for pair in found if pair != outer]

    def _modified(self, word: int, node: int, children: list[int]) -> int:
        """Apply modifiers from the nearest outwards, then determiners, then prepositions."""
        clauses, tree = self.clauses, self.tree
        rank = {"determiner": 1, "possessor": 1, "negation": 1, "conjunct": 3, "marker": 4}
        rank["subject"] = 5  # of a copula, which is no part of its predicate's phrase
        for child in sorted(children, key=lambda c: rank.get(clauses.functions[c], 2 * (c > word))):
            function = clauses.functions[child]
            if word in self.waiting:
                # Its slot must stay open, so what is left can only be added.
                functor = None
                if function == "marker" and self._opens_clause(child, word):
                    node = tree.add(node, tree.leaf(child))
            elif child in self.waiting:
                functor = self.phrases.get(child)
            elif self._waits_for_head(child):
                is_no = clauses.labels[child] == "det"
                functor = self._adverb(child, slot.DETERMINER if is_no else slot.ADVERB)
            elif function == "marker" and self._is_preposition(child, word):
                functor = tree.leaf(child, slot.PREPOSITION)
                node = tree.add(node, self.phrases.get(child))
            else:
                functor = None
            node = (
                tree.add(node, self._take(child)) if functor is None else tree.apply(functor, node)
            )
        return node

    def _is_preposition(self, marker: int, noun: int) -> bool:
        """The "by" of an agent and the "to" of a recipient only mark a slot, so they are empty."""
        clauses = self.clauses
        fills_slot = clauses.functions[noun] in VERB_SLOTS
        if clauses.labels[marker] == "case":
            return not (fills_slot and clauses.heads[noun] in clauses.subject_roles)
        return self._opens_clause(marker, noun)

    def _opens_clause(self, marker: int, verb: int) -> bool:
        """The "without" of "left without paying" has a meaning. PLF leaves conjunctions empty."""
        clauses = self.clauses
        return (
            clauses.labels[marker] == "mark"
            and clauses.functions[verb] not in ("clause", "subject", *VERB_SLOTS)
            and clauses.lemmas[marker] not in clauses.language.relative_pronouns
            and clauses.lemmas[marker] not in CONJUNCTIONS
            and marker not in clauses.referents
        )
