"""One shape for all trees: that of Universal Dependencies, where content words are the heads."""

from collections.abc import Iterable
from functools import lru_cache

from rolevec.errors import InputError, StrPath
from rolevec.syntax.tree import Tree, family

_UNIVERSAL = {
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound"),
    *("conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat"),
    *("goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan"),
    *("parataxis", "punct", "reparandum", "root", "vocative", "xcomp"),
}
_RENAMED = {
    # Subtypes that matter
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "obl:agent": "agent",
    "nmod:agent": "agent",
    "obl:arg": "arg",
    "nsubj:outer": "outer",
    "csubj:outer": "outer",
    "acl:relcl": "relcl",
    "advcl:relcl": "ccomp",
    "nmod:poss": "poss",
    "det:poss": "poss",
    "compound:prt": "prt",
    # spaCy's English labels, and those of version 1 of Universal Dependencies
    **{label: label for label in ("nsubjpass", "auxpass", "agent", "relcl", "poss", "prt")},
    **{label: label for label in ("prep", "pobj", "pcomp", "attr", "acomp", "dative")},
    "csubjpass": "nsubjpass",
    "dobj": "obj",
    "oprd": "xcomp",
    "neg": "advmod",
    "quantmod": "advmod",
    "npadvmod": "obl",
    "predet": "det",
    "preconj": "cc",
    "intj": "discourse",
    "meta": "dep",
    "mwe": "fixed",
    "name": "flat",
}
# One of these shows another scheme: those of CoNLL-2008, TIGER, Prague and Alpino.
_FOREIGN = {
    *("sbj", "pmod", "vc", "prd", "lgs", "coord", "sub", "adv"),
    *("sb", "oa", "da", "nk", "mo", "oc", "pred", "atr", "auxp", "pnom", "su", "obj1"),
}
_ALSO_CONLL_2008 = {"NMOD", "AMOD", "OBJ", "CONJ", "NAME", "OPRD", "PRT"}  # with other meanings
_LEFT_OVER = {"prep": "advmod", "pobj": "obj", "pcomp": "ccomp", "dative": "iobj"}
_LEFT_OVER |= {"attr": "xcomp", "acomp": "xcomp"}
_OBJECTS = frozenset({"pobj", "pcomp"})
_NEEDS_WORK = frozenset(_LEFT_OVER)


def known_label(label: str) -> str | None:
    label = label.lower()
    base = label.partition(":")[0]
    return _RENAMED.get(label) or (base if base in _UNIVERSAL else None)


@lru_cache(maxsize=1024)
def _plain_label(label: str) -> str:
    return known_label(label) or "dep"


def is_auxiliary(label: str) -> bool:
    return _plain_label(label) in ("aux", "auxpass")


def check_labels(labels: Iterable[str], path: StrPath | None = None) -> None:
    """Refuse the labels of another scheme. A stray one among known ones is only a vague link."""
    distinct = {label for label in labels if label.lower() not in ("root", "punct", "dep", "_", "")}
    unknown = sorted(label for label in distinct if not known_label(label))
    foreign = [label for label in unknown if label.lower() in _FOREIGN]
    if distinct <= _ALSO_CONLL_2008 and "NMOD" in distinct:
        foreign = sorted(distinct)
    if foreign or len(unknown) > max(len(distinct) / 2, 1):
        named = ", ".join(list(dict.fromkeys(foreign + unknown))[:6])
        raise InputError(
            f"The dependency labels {named} are neither Universal Dependencies' "
            "nor those of spaCy's English pipelines. Parse the text with a Universal Dependencies "
            "parser, such as Stanza or UDPipe, and pass its output as CoNLL-U.",
            path,
        )


def content_heads(tree: Tree, copulas: frozenset[str]) -> "Shape":
    """The tree with each preposition below its noun, and each copula below its predicate."""
    shape = Shape(tree.heads[:], list(map(_plain_label, tree.labels)))
    if not _NEEDS_WORK.isdisjoint(shape.labels):
        shape.lower_function_words(tree.tokens.lemmas, copulas)
    return shape


class Shape:
    """`heads` and `labels`, with the `children` and `order` that `family` gives for them."""

    def __init__(self, heads: list[int], labels: list[str]) -> None:
        self.heads, self.labels = heads, labels
        self.children, self.order = family(heads)

    def lower_function_words(self, lemmas: list[str], copulas: frozenset[str]) -> None:
        """Change a tree with spaCy's English labels in place, from its leaves upwards."""
        heads, labels, children = self.heads, self.labels, self.children
        with_object = {heads[word] for word, label in enumerate(labels) if label in _OBJECTS}
        for word in reversed(self.order):
            if not children[word]:
                continue
            if lemmas[word] in copulas:
                self._lower_copula(word)
            elif word in with_object or labels[word] in ("prep", "agent"):
                self._lower_preposition(word)
        self.labels = list(map(_LEFT_OVER.get, labels, labels))
        self.order = order = [word for word, head in enumerate(heads) if word == head]
        for word in order:
            if below := children[word]:
                below.sort()
                order += below

    def _lower_preposition(self, word: int) -> None:
        labels, below = self.labels, self._below(word)
        # In "out of the house", the inner phrase has become an `obl` of the outer preposition.
        noun = below.get("pobj", below.get("pcomp", below.get("obl")))
        if noun is None or (labels[noun] == "obl" and labels[word] not in ("prep", "agent")):
            return
        is_clause = labels[noun] == "pcomp"
        self._promote(noun, word, "mark" if is_clause else "case")
        if labels[noun] in ("prep", "dative", "pcomp", "advmod"):
            labels[noun] = "advcl" if is_clause else "obl"
        # In "from A to B", the second phrase is a sister of the first.
        sister, head = below.get("obl", noun), self.heads[noun]
        if sister != noun and head != noun:
            self.children[noun].remove(sister)
            self.children[head].append(sister)
            self.heads[sister] = head

    def _lower_copula(self, word: int) -> None:
        labels, below = self.labels, self._below(word)
        if "expl" in below:
            if "attr" in below:
                labels[below["attr"]] = "nsubj"
            return
        predicate = below.get("acomp", below.get("attr"))
        if predicate is None:
            phrases = [c for c in self.children[word] if labels[c] == "obl" and c > word]
            predicate = min(phrases, default=None)
        if predicate is not None:
            self._promote(predicate, word, "cop")

    def _below(self, word: int) -> dict[str, int]:
        """A word's first child under each label."""
        return {self.labels[child]: child for child in reversed(self.children[word])}

    def _promote(self, child: int, word: int, label: str) -> None:
        """Put `child` in the place of its head `word`, which now hangs from it under `label`."""
        heads, children, head = self.heads, self.children, self.heads[word]
        if head != word:
            children[head][children[head].index(word)] = child
        adopted = [*children[word], word]
        adopted.remove(child)
        for other in adopted:
            heads[other] = child
        children[child] += adopted
        children[word] = []
        heads[child] = child if head == word else head
        self.labels[child], self.labels[word] = self.labels[word], label
