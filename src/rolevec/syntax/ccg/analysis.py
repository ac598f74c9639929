"""Read the words, the links and the derivation off a CCG tree."""

from rolevec.syntax import derivation as slot
from rolevec.syntax.ccg.categories import Constituent, goal
from rolevec.syntax.ccg.lexicon import Entry
from rolevec.syntax.ccg.order import Filling, derive
from rolevec.syntax.ccg.signs import Phrase, Relation, Sign, changed, combined
from rolevec.syntax.ccg.tagging import tagged
from rolevec.syntax.language import english
from rolevec.syntax.links import MAX_SHARED
from rolevec.syntax.morphology import part_of_speech
from rolevec.syntax.parse import Resolved
from rolevec.syntax.tree import Arc, Tokens

# What a modifier is, by its part of speech, if not just a modifier
_ROLES = {"NUM": "number", "DET": "determiner", "PRON": "possessor"}
_PARTICIPLES = {"VBG": "agent", "VBN": "patient"}


def analyse(tree: list[Constituent]) -> Resolved:
    entries: list[Entry] = []
    signs: list[Sign] = []
    relations: list[Relation] = []
    for category, children, token in tree:
        below = [Phrase(tree[child].category, signs[child]) for child in children]
        if token:
            word = tagged(token, category, first=not entries)
            entries.append(Entry(len(entries), word, category, relations))
            signs.append(entries[-1].sign)
        elif len(below) == 1:
            signs.append(changed(category, below[0], relations))
        else:
            signs.append(combined(category, below[0], below[1], relations))
    found = _Roles(entries, _between_words(relations))
    texts = [entry.token.text for entry in entries]
    tokens = Tokens(texts, [True] * len(texts), found.lemmas, found.pos)
    passives = tuple(
        word for word, pos in enumerate(found.pos) if pos == "VERB" and found.is_passive(word)
    )
    return Resolved(tokens, found.arcs, passives, derive(tree, signs, found.fillings, found.empty))


def _between_words(relations: list[Relation]) -> list[Arc]:
    arcs: list[Arc] = []
    for head, label, dependent in relations:
        heads, dependents = head.words, dependent.words
        if label == "conjunct":
            heads, dependents = heads[:1], dependents[:1]
        arcs += [(h, label, d) for h in heads[:MAX_SHARED] for d in dependents if h != d]
    return list(dict.fromkeys(arcs))


class _Roles:
    """Name each relation as links.py would, and find the slot that it fills."""

    def __init__(self, entries: list[Entry], relations: list[Arc]) -> None:
        self.entries, self.language = entries, english()
        self.lemmas = [entry.token.lemma for entry in entries]
        self.pos = [
            part_of_speech(entry.token.lemma, entry.token.tag, _label(entry)) for entry in entries
        ]
        self.empty = {word for word, entry in enumerate(entries) if entry.empty}
        self.arcs: list[Arc] = []
        self.fillings: list[Filling] = []
        # The prepositions of each modifier, and the conjunctions of each clause
        self.markers: dict[tuple[str, int], list[int]] = {}
        self.subjects: dict[int, int] = {}  # of verbs and adjectives
        for head, label, word in relations:
            if label == "marker":
                kind = "clause" if entries[word].marks_clause else "modifier"
                self.markers.setdefault((kind, head), []).append(word)
            elif label == "modifier" and self.pos[word] == "ADJ":
                self.subjects.setdefault(word, head)
            elif label == ("patient" if self.is_passive(head) else "agent"):
                self.subjects.setdefault(head, word)
        for head, label, word in relations:
            if label != "marker" and head not in self.empty:
                self._link(head, self._role(head, label, word), word)
        for (_, noun), markers in self.markers.items():
            self.fillings += [Filling(marker, slot.PREPOSITION, noun) for marker in markers]
        self.fillings = [f for f in self.fillings if self.empty.isdisjoint((f.word, f.argument))]

    def is_passive(self, word: int) -> bool:
        return goal(self.entries[word].category).feature == "pss"

    def _role(self, head: int, label: str, word: int) -> str:
        if (label, word) in self.markers:
            return self._marked_role(head, label, word)
        if label not in ("modifier", "determiner"):
            return label
        if self.lemmas[word] in self.language.negations:
            return "negation"
        if self.entries[word].token.tag == "RP":
            return "particle"
        if self.entries[word].attributive:
            if self.pos[word] == self.pos[head] == "PROPN":
                return "name"
            return _ROLES.get(self.pos[word], label)
        return label

    def _marked_role(self, head: int, label: str, word: int) -> str:
        """The "by" of an agent and the "to" of a recipient only mark a slot, so they are empty."""
        language, markers = self.language, self.markers[label, word]
        marker = " ".join(self.lemmas[marker] for marker in markers)
        if label == "clause":
            return label if marker in language.relative_pronouns else marker
        names_agent = self.pos[word] != "NUM" and self.lemmas[word] not in language.circumstances
        if marker in language.agent_markers and names_agent and self.is_passive(head):
            role = "agent"
        elif self.lemmas[head] in language.datives.get(marker, ()) and self.pos[head] == "VERB":
            role = "recipient"
        else:
            return marker
        self.empty.update(markers)
        return role

    def _link(self, head: int, role: str, word: int) -> None:
        entry = self.entries[word]
        if role == "modifier" and entry.token.tag in _PARTICIPLES and entry.attributive:
            head, role, word = word, _PARTICIPLES[entry.token.tag], head  # barking dogs
        if role != "agent" or not self.entries[head].raises:
            self.arcs.append((head, role, word))
        pos = self.pos[word]
        if role in slot.VERB_SLOTS:
            self.fillings.append(Filling(head, slot.VERB_SLOTS[role], word))
        elif role == "modifier" and pos == "ADJ":
            self.fillings.append(Filling(word, slot.ADJECTIVE, head))
        elif role in ("determiner", "negation", "possessor") and pos in ("DET", "PRON"):
            if entry.attributive:
                self.fillings.append(Filling(word, slot.DETERMINER, head))
        elif role in ("modifier", "negation") and pos == "ADV":
            self._adverb(word, head)

    def _adverb(self, word: int, head: int) -> None:
        """It has a matrix for its phrase, and one for that phrase's subject or noun (Table 1)."""
        degree = self.pos[head] == "ADJ" and head in self.subjects
        self.fillings.append(Filling(word, slot.DEGREE if degree else slot.ADVERB, head))
        if head in self.subjects:
            outer = slot.DEGREE_NOUN if degree else slot.ADVERB_SUBJECT
            self.fillings.append(Filling(word, outer, self.subjects[head]))


def _label(entry: Entry) -> str:
    """The dependency label by which `part_of_speech` tells some tags apart."""
    if entry.auxiliary:
        return "aux"
    if entry.empty or entry.marks_clause:
        return "mark"
    return "det" if entry.attributive else ""
