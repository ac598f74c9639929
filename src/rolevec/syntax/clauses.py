"""What each word does for its head. Voice, gaps and case are settled here, once.

Both views of a Parse, the links and the derivation, are read off this.
"""

from rolevec.syntax.attachments import mend_attachments
from rolevec.syntax.clefts import mend_clefts
from rolevec.syntax.language import Language
from rolevec.syntax.phrases import Phrases
from rolevec.syntax.tree import (
    DATIVE,
    OBLIQUE,
    PAST_PARTICIPLE,
    PRESENT_PARTICIPLE,
    RELATIVE,
    Tree,
)

ARGUMENTS = ("agent", "patient", "recipient")

_PASSIVE = frozenset({"nsubjpass", "auxpass", "agent"})
_PASSIVE_ROLES = ("patient", "recipient")  # of a subject
_CLAUSAL = _PASSIVE | {"nsubj", "csubj", "obj", "cop", "iobj"}


class Clauses(Phrases):
    def __init__(self, tree: Tree, language: Language) -> None:
        super().__init__(tree, language)
        self._source_labels = tree.labels
        self.subject_roles: dict[int, str] = {}  # For each predicate, what its subject is to it
        self.gaps: dict[int, tuple[int, str]] = {}  # A relative clause: its noun's verb and role
        self.referents: dict[int, int] = {}  # What a relative pronoun stands for
        self.stranding: set[int] = set()  # Relative clauses whose noun is a preposition's
        if self.markers:
            mend_attachments(self)
        if "cop" in tree.labels:
            mend_clefts(self)
        heads, pos = self.heads, self.pos
        has_clause = {
            heads[word]
            for word, label in enumerate(self.labels)
            if label in _CLAUSAL and heads[word] != word
        }
        has_phrase = {heads[word] for word in self.markers}
        for word in self.order:
            if pos[word] == "VERB" or word in has_clause:
                self._read_predicate(word)
            elif word in has_phrase and pos[word] == "NOUN" and len(self.children[word]) > 1:
                self._read_event(word)
        for word in self.subject_roles:
            if self.heads[word] != word:
                self._read_gap(word)

    @property
    def passives(self) -> tuple[int, ...]:
        roles = self.subject_roles
        return tuple(verb for verb in roles if roles[verb] in _PASSIVE_ROLES)

    def _read_predicate(self, word: int) -> None:
        children, functions = self.children[word], self.functions
        labels = {self.labels[child] for child in children}
        if self.pos[word] != "VERB" and "cop" in labels and not self._has_agent(word):
            self.subject_roles[word] = "subject"
            return
        passive = self._is_passive(word, labels)
        for child in children:
            if functions[child] == "modifier":
                if passive and self.names_agent(child):
                    functions[child] = "agent"
                elif self._names_recipient(child, word):
                    functions[child] = "recipient"
        objects = self.below(word, "patient")
        if len(objects) == 2 and not self.below(word, "recipient"):
            functions[objects[0]] = "recipient"  # "give Bo books", with two plain objects
        if not objects and not passive and len(subjects := self.subjects(word)) == 2:
            # "These parasites, the beetles eat", when a parser finds two subjects
            functions[subjects[0]], self.labels[subjects[0]] = "patient", "obj"
        role = ("recipient" if objects else "patient") if passive else "agent"
        self.subject_roles[word] = role
        for child in children:
            if functions[child] == "subject":
                functions[child] = role
            elif self.labels[child] == "iobj" and not (
                objects or passive or self._is_dative(child)
            ):
                functions[child] = "patient"  # "told Bo to go" has one object, whatever its label
                self._read_infinitive(word, child)

    def _read_infinitive(self, verb: int, addressee: int) -> None:
        """In "ask Bo to pay", Bo is to pay, even where a parser sees a clause of purpose."""
        for clause in self.below(verb, "adverbial"):
            opens = any(self.pos[c] == "PART" and c == addressee + 1 for c in self.children[clause])
            if opens:
                self.functions[clause] = "control"

    def _has_agent(self, word: int) -> bool:
        """ "Is overridden by the setting" is a passive, even with the tag of an adjective."""
        return self.pos[word] == "ADJ" and any(
            self._source_labels[child] == "obl:agent" for child in self.children[word]
        )

    def _names_recipient(self, word: int, verb: int) -> bool:
        if word in self.markers:
            return self.lemmas[verb] in self.language.datives.get(self.markers[word], ())
        return self.labels[word] == "arg" and OBLIQUE not in self.forms[word]

    def _is_dative(self, word: int) -> bool:
        return DATIVE in self.forms[word]

    def _is_passive(self, word: int, labels: set[str]) -> bool:
        if PRESENT_PARTICIPLE in self.forms[word]:
            return False
        if not _PASSIVE.isdisjoint(labels):
            return True
        if PAST_PARTICIPLE not in self.forms[word]:
            return False
        helpers = [c for c in self.children[word] if self.labels[c] in ("aux", "cop")]
        if helpers:
            # A parser may miss the label of "was eaten", but the Italian "è arrivato" is active.
            lemma = self.lemmas[helpers[-1]]
            can_mark = "cop" in labels or self.language.auxiliaries.get(lemma) == "voice"
            return can_mark and lemma in self.language.copulas and "obj" not in labels
        if self.labels[word] == "conj" and "nsubj" not in labels:
            return self.subject_roles.get(self.heads[word]) != "agent"
        return labels.isdisjoint(("nsubj", "obj"))

    def _read_event(self, noun: int) -> None:
        """ "The bank's purchase of the broker" and "the purchase of the broker by the bank"."""
        if not self.language.is_event(self.lemmas[noun]):
            return
        marked = {self.markers[c]: c for c in self.children[noun] if c in self.markers}
        patients = [marked[marker] for marker in marked if marker in self.language.genitives]
        agents = [word for word in marked.values() if self.names_agent(word)]
        owners = self.below(noun, "possessor")
        agents, patients = (agents, patients or owners) if agents else (owners, patients)
        if agents and patients:
            self.functions[agents[0]], self.functions[patients[0]] = "agent", "patient"

    def _read_gap(self, clause: int) -> None:
        """Find the part that a noun plays in the clause that describes it."""
        noun, function = self.heads[clause], self.functions[clause]
        if self.labels[clause] == "amod":
            self._set_gap(clause, clause, self.subject_roles[clause])
        elif function == "relative" or (function in ("clause", "adverbial") and self._cleft(noun)):
            self._read_relative(clause, noun)
        elif function == "subject" and self.labels[clause] == "csubj":
            # "What the bank bought was the broker"
            for pronoun in self.below(clause, *ARGUMENTS):
                if self._is_relative(pronoun):
                    self._bind(pronoun, noun, clause)

    def _read_relative(self, clause: int, noun: int) -> None:
        verbs = [clause]
        for verb in verbs:
            verbs += self.below(verb, "control")[:1]
        candidates = [c for verb in verbs for c in self.children[verb] if c < clause]
        possessors = [c for phrase in candidates for c in self.below(phrase, "possessor")]
        pronouns = (c for c in candidates + possessors if self.labels[c] != "mark")
        pronoun = next(filter(self._is_relative, pronouns), None)
        if self._read_stranded(clause, verbs[-1], pronoun):
            return
        if pronoun is not None:
            self._bind(pronoun, noun, clause)
        elif self.labels[clause] == "acl":
            form = self.forms[clause]
            is_participle = PAST_PARTICIPLE in form or PRESENT_PARTICIPLE in form
            if is_participle and clause not in self.markers and not self.subjects(clause):
                self._set_gap(clause, clause, self.subject_roles[clause])
        elif not self.subjects(clause):
            self._set_gap(clause, clause, self.subject_roles[clause])
        elif (
            self.subject_roles.get(verbs[-1]) == "agent"
            and not self.below(verbs[-1], "patient", "clause")
            and self.lemmas[noun] not in self.language.circumstances
            and not any(self.lemmas[c] in self.language.question_words for c in candidates)
        ):
            self._set_gap(clause, verbs[-1], "patient")

    def _read_stranded(self, clause: int, verb: int, pronoun: int | None) -> bool:
        """In "the dog (that) I was chased by", the noun belongs to the preposition at the end."""
        lone = [
            child
            for child in self.children[verb]
            if self.pos[child] == "ADP" and self.labels[child] == "obl" and not self.children[child]
        ]
        if not lone or self.labels[clause] == "acl" or not self.subjects(clause):
            return False
        if pronoun is not None:
            if self.labels[pronoun] not in ("obj", "obl") or pronoun in self.markers:
                return False
            self.functions[pronoun] = "empty"
        preposition = lone[-1]
        role = self.lemmas[preposition]
        if role in self.language.agent_markers and self.subject_roles.get(verb) in _PASSIVE_ROLES:
            role = "agent"
        elif self.lemmas[verb] in self.language.datives.get(role, ()):
            role = "recipient"
        self.labels[preposition] = "case"
        self.functions[preposition] = "empty" if role in ARGUMENTS else "stranded"
        self.stranding.add(clause)
        self._set_gap(clause, verb, role)
        return True

    def _is_relative(self, word: int) -> bool:
        return RELATIVE in self.forms[word] or self.lemmas[word] in self.language.relative_pronouns

    def _cleft(self, focus: int) -> bool:
        return self.subject_roles.get(focus) == "subject" and self.has_cleft_subject(focus)

    def _bind(self, pronoun: int, noun: int, clause: int) -> None:
        self.referents[pronoun] = noun
        self._set_gap(clause, self.heads[pronoun], self.functions[pronoun])

    def _set_gap(self, clause: int, verb: int, role: str) -> None:
        self.gaps[clause] = verb, role
        self.functions[clause] = "relative"
        if self._cleft(self.heads[clause]):
            for subject in self.subjects(self.heads[clause]):
                self.functions[subject] = "empty"
