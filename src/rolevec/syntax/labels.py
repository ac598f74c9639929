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
_NEEDS_WORK = frozenset(_LEFT_OVER)


@lru_cache(maxsize=1024)
def known_label(label: str) -> str | None:
    label = label.lower()
    base = label.partition(":")[0]
    return _RENAMED.get(label) or (base if base in _UNIVERSAL else None)


def is_auxiliary(label: str) -> bool:
    return known_label(label) in ("aux", "auxpass")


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


def content_heads(tree: Tree, copulas: frozenset[str]) -> tuple[list[int], list[str]]:
    """Heads and labels in which a preposition hangs from its noun, a copula from its predicate."""
    heads, labels = tree.heads[:], [known_label(label) or "dep" for label in tree.labels]
    if _NEEDS_WORK.isdisjoint(labels):
        return heads, labels
    children, order = family(heads)
    shape = heads, labels, children
    for word in reversed(order):
        if not children[word]:
            continue
        below = {labels[child]: child for child in reversed(children[word])}
        if tree.tokens.lemmas[word] in copulas:
            _lower_copula(word, below, *shape)
        elif "pobj" in below or "pcomp" in below or labels[word] in ("prep", "agent"):
            _lower_preposition(word, below, *shape)
    return heads, [_LEFT_OVER.get(label, label) for label in labels]


def _lower_preposition(
    word: int, below: dict[str, int], heads: list[int], labels: list[str], children: list[list[int]]
) -> None:
    # In "out of the house", the inner phrase has become an `obl` of the outer preposition.
    noun = below.get("pobj", below.get("pcomp", below.get("obl")))
    if noun is None:
        return
    clause = labels[noun] == "pcomp"
    _promote(noun, word, "mark" if clause else "case", heads, labels, children)
    if labels[noun] in ("prep", "dative", "pcomp", "advmod"):
        labels[noun] = "advcl" if clause else "obl"
    # In "from A to B", the second phrase is a sister of the first.
    sister, head = below.get("obl", noun), heads[noun]
    if sister != noun and head != noun:
        children[noun].remove(sister)
        children[head].append(sister)
        heads[sister] = head


def _lower_copula(
    word: int, below: dict[str, int], heads: list[int], labels: list[str], children: list[list[int]]
) -> None:
    if "expl" in below:
        if "attr" in below:
            labels[below["attr"]] = "nsubj"
        return
    predicate = below.get("acomp", below.get("attr"))
    if predicate is None:
        phrases = [child for child in children[word] if labels[child] == "obl" and child > word]
        predicate = min(phrases, default=None)
    if predicate is not None:
        _promote(predicate, word, "cop", heads, labels, children)


def _promote(
    child: int,
    word: int,
    label: str,
    heads: list[int],
    labels: list[str],
    children: list[list[int]],
) -> None:
    """Put `child` in the place of its head `word`, which now hangs from it under `label`."""
    head = heads[word]
    if head != word:
        children[head][children[head].index(word)] = child
    adopted = [other for other in children[word] if other != child] + [word]
    for other in adopted:
        heads[other] = child
    children[child] += adopted
    children[word] = []
    heads[child] = child if head == word else head
    labels[child], labels[word] = labels[word], label
