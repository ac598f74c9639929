"""What each word does for its head, as far as the word and its label alone can tell."""

from itertools import repeat, takewhile

from rolevec.syntax.labels import content_heads
from rolevec.syntax.language import Language
from rolevec.syntax.tree import NEGATIVE, NOMINAL, Tree

# `subject` becomes an argument unless its head is a copular predicate.
_FUNCTIONS = {
    **dict.fromkeys(("nsubj", "nsubjpass", "csubj"), "subject"),
    **dict.fromkeys(("aux", "auxpass", "cop", "cc", "punct", "expl"), "empty"),
    **dict.fromkeys(("amod", "advmod", "compound", "appos", "obl", "nmod", "agent"), "modifier"),
    "arg": "modifier",
    **dict.fromkeys(("case", "mark"), "marker"),
    **dict.fromkeys(("relcl", "acl"), "relative"),
    **dict.fromkeys(("flat", "fixed", "goeswith"), "name"),
    "obj": "patient",
    "iobj": "recipient",
    "det": "determiner",
    "nummod": "number",
    "poss": "possessor",
    "prt": "particle",
    "outer": "outer",
    "ccomp": "clause",
    "xcomp": "control",
    "advcl": "adverbial",
    "conj": "conjunct",
}
SUBJECTS = frozenset(label for label in _FUNCTIONS if _FUNCTIONS[label] == "subject")
_READ_CLOSELY = frozenset({"case", "mark", "aux", "advmod", "compound", "fixed"})


class Phrases:
    """A tree in the shape of Universal Dependencies, with one item for each word in each list."""

    def __init__(self, tree: Tree, language: Language) -> None:
        self.language = language
        self.lemmas, self.pos, self.forms = tree.tokens.lemmas, tree.tokens.pos, tree.forms
        shape = content_heads(tree, language.copulas)
        self.heads, self.labels = shape.heads, shape.labels
        self.children, self.order = shape.children, shape.order
        self.functions = list(map(_FUNCTIONS.get, self.labels, repeat("other")))
        self.markers: dict[int, str] = {}  # The preposition or conjunction that introduces a word
        for root in takewhile(lambda word: self.heads[word] == word, self.order):
            self.functions[root] = "empty" if self.pos[root] == "PUNCT" else "root"
        if language.negations.isdisjoint(self.lemmas) and NEGATIVE not in "".join(self.forms):
            words = [word for word, label in enumerate(self.labels) if label in _READ_CLOSELY]
        else:
            words = [word for word in range(len(self.heads)) if self._needs_reading(word)]
        for word in words:
            if self.heads[word] != word:
                self._read_word(word, self.heads[word])

    def below(self, head: int, *functions: str) -> list[int]:
        return [child for child in self.children[head] if self.functions[child] in functions]

    def subjects(self, predicate: int) -> list[int]:
        return [c for c in self.children[predicate] if self.labels[c] in SUBJECTS]

    def has_cleft_subject(self, word: int) -> bool:
        """As the bank has in "it was the bank that paid"."""
        return self.pos[word] in NOMINAL and any(
            self.lemmas[child] in self.language.cleft_subjects
            for child in self.children[word]
            if self.labels[child] in ("nsubj", "expl")
        )

    def names_agent(self, word: int) -> bool:
        """Whether a phrase can be the doer of a passive. "By Friday" and a lone "by" cannot."""
        if word in self.markers:
            marked = (
                self.labels[word] == "agent" or self.markers[word] in self.language.agent_markers
            )
        else:  # Its case alone may mark it, as the instrumental does in Russian.
            marked = self.labels[word] == "agent" and self.pos[word] in NOMINAL
        return (
            marked
            and self.pos[word] != "NUM"
            and self.lemmas[word] not in self.language.circumstances
        )

    def _needs_reading(self, word: int) -> bool:
        denies = self.lemmas[word] in self.language.negations or NEGATIVE in self.forms[word]
        return denies or self.labels[word] in _READ_CLOSELY

    def _read_word(self, word: int, head: int) -> None:
        function, lemma, language = self.functions[word], self.lemmas[word], self.language
        if function == "marker":
            if self.pos[word] == "PART" or (word > head and self.functions[head] == "possessor"):
                self.functions[word] = "empty"  # The "to" of an infinitive, and "'s"
            else:
                earlier = self.markers.get(head)
                self.markers[head] = f"{earlier} {lemma}" if earlier else lemma
        elif function in ("modifier", "determiner", "empty", "other") and (
            lemma in language.negations or NEGATIVE in self.forms[word]
        ):
            self.functions[word] = "negation"
        elif lemma in language.modal_class and self.labels[word] in ("aux", "advmod"):
            self.functions[word] = "modal"
        elif self.labels[word] == "compound" and self.pos[word] == self.pos[head] == "PROPN":
            self.functions[word] = "name"
        elif self.labels[word] == "fixed" and self.labels[head] in ("case", "mark"):
            self.functions[word] = "empty"
            self.markers[self.heads[head]] = f"{self.lemmas[head]} {lemma}"
