"""The graph of who does what to whom, with shared and missing arguments filled in."""

from rolevec.syntax.clauses import ARGUMENTS, Clauses
from rolevec.syntax.tree import DENIED, Arc

__all__ = ["MAX_SHARED", "Arc", "controlling_objects", "links"]

# Every other role is the preposition or conjunction that makes the link.
_ROLES = {
    **{name: name for name in (*ARGUMENTS, "determiner", "number", "name", "particle")},
    **{name: name for name in ("negation", "modal", "possessor", "conjunct")},
    "control": "clause",
}
_UNMARKED = {"modifier": "modifier", "other": "other"}
_UNMARKED |= dict.fromkeys(("clause", "adverbial", "relative"), "clause")
_SHARED = frozenset((*ARGUMENTS, "modifier", "possessor"))
MAX_SHARED = 20  # Lists of subjects times lists of verbs would otherwise grow quadratically.


def links(clauses: Clauses) -> list[Arc]:
    functions, heads, markers = clauses.functions, clauses.heads, clauses.markers
    conjuncts = _conjuncts(clauses)
    subjects = _subjects(clauses, conjuncts)
    arcs: list[Arc] = []
    for word, function in enumerate(functions):
        if word in clauses.gaps or clauses.labels[word] in ("nsubj", "nsubjpass", "csubj"):
            continue
        role = _ROLES.get(function)
        if role is None and function in _UNMARKED:
            role = markers.get(word, _UNMARKED[function])
            if role in clauses.language.relative_pronouns:
                role = _UNMARKED[function]
        if role is None:
            continue
        head = heads[word]
        arcs.append((head, role, clauses.referents.get(word, word)))
        if word in conjuncts and function in _SHARED:
            for other in conjuncts[word]:
                arcs.append((head, role if role in _ROLES else markers.get(other, role), other))
    if "outer" in functions:  # "The problem is that dogs bark"
        arcs += [(word, "clause", heads[word]) for word, f in enumerate(functions) if f == "outer"]
    if DENIED in "".join(clauses.forms):
        arcs += [(w, "negation", w) for w, form in enumerate(clauses.forms) if DENIED in form]
    for predicate, nouns in subjects.items():
        arcs += _subject_arcs(clauses, predicate, nouns, conjuncts)
    for clause, (verb, role) in clauses.gaps.items():
        if role == "patient" and clauses.subject_roles.get(verb) == "agent":
            arcs.append((verb, role, heads[clause]))
    if "ADP" in clauses.pos:
        arcs = _reunited(clauses, arcs)
    return list(dict.fromkeys(arcs + _shared_objects(clauses, conjuncts)))


def _reunited(clauses: Clauses, arcs: list[Arc]) -> list[Arc]:
    """In "Bo was laughed at" and "the house we live in", the patient is the preposition's noun."""
    heads, labels = clauses.heads, clauses.labels
    stranded: dict[int, int] = {}  # For a verb, the first preposition after it that has no noun
    for word, pos in enumerate(clauses.pos):
        if pos == "ADP" and labels[word] in ("advmod", "obl") and word > heads[word]:
            stranded.setdefault(heads[word], word)
    if not stranded:
        return arcs
    moved = {
        (verb, noun): clauses.lemmas[stranded[verb]]
        for verb, role, noun in arcs
        if role == "patient" and noun < verb and verb in stranded
    }
    absorbed = {(verb, stranded[verb]) for verb, _ in moved}
    return [
        (head, moved.get((head, word), role) if role == "patient" else role, word)
        for head, role, word in arcs
        if (head, word) not in absorbed
    ]


def _conjuncts(clauses: Clauses) -> dict[int, list[int]]:
    """For the first word of each coordination, the others."""
    conjuncts: dict[int, list[int]] = {}
    if "conjunct" in clauses.functions:
        first: dict[int, int] = {}
        for word in clauses.order:
            if clauses.functions[word] == "conjunct":
                first[word] = first.get(clauses.heads[word], clauses.heads[word])
                conjuncts.setdefault(first[word], []).append(word)
    return conjuncts


def _subjects(clauses: Clauses, conjuncts: dict[int, list[int]]) -> dict[int, list[int]]:
    """The subjects of each predicate: its own, or those that it takes from above."""
    subjects: dict[int, list[int]] = {}
    for predicate, role in clauses.subject_roles.items():
        head, function = clauses.heads[predicate], clauses.functions[predicate]
        if own := [
            s
            for s in clauses.subjects(predicate)
            if clauses.functions[s] not in ("empty", "relative")
        ]:
            nouns = _with_conjuncts([clauses.referents.get(noun, noun) for noun in own], conjuncts)
        elif clauses.gaps.get(predicate) == (predicate, role):
            nouns = [head]
        elif function == "control" and (objects := controlling_objects(clauses, head)):
            nouns = _with_conjuncts(objects, conjuncts)
        elif function in ("control", "conjunct", "adverbial"):
            nouns = subjects.get(head, [])[:MAX_SHARED]
        else:
            nouns = []
        subjects[predicate] = nouns
    return subjects


def controlling_objects(clauses: Clauses, verb: int) -> list[int]:
    """In "Ana asked Bo to pay", Bo."""
    if clauses.lemmas[verb] in clauses.language.subject_control_verbs:
        return []
    if clauses.subject_roles.get(verb) != "agent":
        return []
    return [clauses.referents.get(noun, noun) for noun in clauses.below(verb, "patient")]


def _with_conjuncts(nouns: list[int], conjuncts: dict[int, list[int]]) -> list[int]:
    return nouns + [other for noun in nouns for other in conjuncts.get(noun, ())]


def _subject_arcs(
    clauses: Clauses, predicate: int, nouns: list[int], conjuncts: dict[int, list[int]]
) -> list[Arc]:
    role = clauses.subject_roles[predicate]
    if (
        clauses.lemmas[predicate] in clauses.language.raising_verbs
        and clauses.below(predicate, "control")
        and (clauses.pos[predicate] != "VERB" or not clauses.below(predicate, "patient"))
    ):
        return []
    if role != "subject":
        return [(predicate, role, noun) for noun in nouns]
    # "Cars are red" is "red cars", and "the cat is on the mat" is "the cat on the mat".
    others = [c for c in conjuncts.get(predicate, ()) if c not in clauses.subject_roles]
    return [
        (noun, _preposition(clauses, word), word)
        for word in [predicate, *others[:MAX_SHARED]]
        for noun in nouns
    ]


def _preposition(clauses: Clauses, word: int) -> str:
    found = [clauses.lemmas[c] for c in clauses.children[word] if clauses.labels[c] == "case"]
    return " ".join(found) or "modifier"


def _shared_objects(clauses: Clauses, conjuncts: dict[int, list[int]]) -> list[Arc]:
    """In "cook and eat rice", both verbs have the object, whichever one the tree gives it to."""
    arcs = []
    for first, others in conjuncts.items():
        verbs = [first, *others]
        if (
            len(verbs) <= MAX_SHARED
            and max(verbs) - first <= 2 * len(others)
            and all(clauses.subject_roles.get(verb) == "agent" for verb in verbs)
        ):
            objects = [o for verb in verbs for o in clauses.below(verb, "patient") if o > verbs[-1]]
            arcs += [(verb, "patient", noun) for verb in verbs for noun in objects]
    return arcs
