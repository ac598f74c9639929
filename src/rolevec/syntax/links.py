"""The graph of who does what to whom, with shared and missing arguments filled in."""

from rolevec.syntax.clauses import ARGUMENTS, Clauses
from rolevec.syntax.phrases import SUBJECTS
from rolevec.syntax.tree import DENIED, Arc

# Every other role is the preposition or conjunction that makes the link.
_ROLES = {
    **{name: name for name in (*ARGUMENTS, "determiner", "number", "name", "particle")},
    **{name: name for name in ("negation", "modal", "possessor", "conjunct")},
    "control": "clause",
}
_UNMARKED = {"modifier": "modifier", "other": "other"}
_UNMARKED |= dict.fromkeys(("clause", "adverbial", "relative"), "clause")
_LINKED = _ROLES | _UNMARKED
_SHARED = frozenset((*ARGUMENTS, "modifier", "possessor"))
MAX_SHARED = 20  # Lists of subjects times lists of verbs would otherwise grow quadratically.


def links(clauses: Clauses) -> list[Arc]:
    conjuncts = _conjuncts(clauses)
    arcs = _dependent_arcs(clauses, conjuncts)
    if "outer" in clauses.functions:  # "The problem is that dogs bark"
        outer = [word for word, function in enumerate(clauses.functions) if function == "outer"]
        arcs += [(word, "clause", clauses.heads[word]) for word in outer]
    if DENIED in "".join(clauses.forms):
        arcs += [(w, "negation", w) for w, form in enumerate(clauses.forms) if DENIED in form]
    for predicate, nouns in _subjects(clauses, conjuncts).items():
        if nouns:
            arcs += _subject_arcs(clauses, predicate, nouns, conjuncts)
    for clause, (verb, role) in clauses.gaps.items():
        lacks_object = role == "patient" and clauses.subject_roles.get(verb) == "agent"
        if lacks_object or clause in clauses.stranding:
            arcs.append((verb, role, clauses.heads[clause]))
    if "advmod" in clauses.labels or "obl" in clauses.labels:
        arcs = _reunited(clauses, arcs)
    if conjuncts:
        arcs += _shared_objects(clauses, conjuncts)
    return list(dict.fromkeys(arcs))


def _dependent_arcs(clauses: Clauses, conjuncts: dict[int, list[int]]) -> list[Arc]:
    """A link from each word's head, but for subjects and for clauses that have a gap."""
    heads, labels, markers, gaps = clauses.heads, clauses.labels, clauses.markers, clauses.gaps
    arcs: list[Arc] = []
    for word, function in enumerate(clauses.functions):
        if function not in _LINKED or word in gaps or labels[word] in SUBJECTS:
            continue
        role = _LINKED[function]
        if word in markers and function in _UNMARKED:
            is_bare = markers[word] in clauses.language.relative_pronouns
            role = role if is_bare else markers[word]
        arcs.append((heads[word], role, clauses.referents.get(word, word)))
        if word in conjuncts and function in _SHARED:
            for other in conjuncts[word]:
                arcs.append(
                    (heads[word], role if role in _ROLES else markers.get(other, role), other)
                )
    return arcs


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
    labels, functions = clauses.labels, clauses.functions
    subjects: dict[int, list[int]] = {}
    for predicate, role in clauses.subject_roles.items():
        head, function = clauses.heads[predicate], functions[predicate]
        own = [
            clauses.referents.get(child, child)
            for child in clauses.children[predicate]
            if labels[child] in SUBJECTS and functions[child] not in ("empty", "relative")
        ]
        if own:
            nouns = _with_conjuncts(own, conjuncts)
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
    if not conjuncts:
        return nouns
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
    """In "cook and eat rice", both verbs have the object, whichever one the tree gives it to.

    So they have the agent in "is cooked and eaten by Bo".
    """
    arcs = []
    for first, others in conjuncts.items():
        verbs = [first, *others]
        if len(verbs) > MAX_SHARED or max(verbs) - first > 2 * len(others):
            continue
        subject_roles = {clauses.subject_roles.get(verb) for verb in verbs}
        if subject_roles in ({"agent"}, {"patient"}):
            role = "patient" if "agent" in subject_roles else "agent"
            nouns = [n for verb in verbs for n in clauses.below(verb, role) if n > verbs[-1]]
            arcs += [(verb, role, noun) for verb in verbs for noun in nouns]
    return arcs
