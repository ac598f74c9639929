"""Words that have changed roles. Word order alone can show it; links need its support."""

from collections.abc import Iterator
from itertools import combinations, product

from rolevec.differences.comparison import Change, Comparison, Side
from rolevec.differences.items import MARK, NUMBER
from rolevec.differences.operators import operator
from rolevec.differences.order import coordinations
from rolevec.differences.passives import unmoved_passives
from rolevec.differences.reading import CONNECTIVES, Reading
from rolevec.syntax.clauses import ARGUMENTS
from rolevec.syntax.language import Lemmas
from rolevec.syntax.tree import NOMINAL

MAX_PHRASE = 8  # Items in each of two phrases that change places
MAX_DEPENDENTS = 12  # Of one head, so that a long list does not take quadratic time
_LEADING = CONNECTIVES | {"ADV", "AUX"}
_VAGUE = frozenset({"modifier", "other", "conjunct", "name", "determiner", "number", "clause"})


def swaps(pair: Comparison) -> list[Change]:
    found = [*_exchange(pair)] if pair.displaced else []
    seen = {x for change in found for x in change.left}
    linked = (
        *_swapped_links(pair),
        *_turned_round(pair),
        *_traded_goals(pair),
        *_changed_agent(pair),
    )
    for change in (*linked, *unmoved_passives(pair)):
        if seen.isdisjoint(change.left):
            seen.update(change.left)
            found.append(change)
    return found


def _exchange(pair: Comparison) -> Iterator[Change]:
    """X … Y has become Y … X, and the words between them have stayed. This needs no links."""
    ours, theirs = map(_skeleton, pair.sides)
    left, right = [_key(pair.a, x) for x in ours], [_key(pair.b, y) for y in theirs]
    unequal = [at for at, (x, y) in enumerate(zip(left, right, strict=False)) if x != y]
    if len(left) != len(right) or not unequal:
        return
    span = slice(unequal[0], unequal[-1] + 1)
    ours, theirs, left, right = ours[span], theirs[span], left[span], right[span]
    sizes = range(1, min(MAX_PHRASE, len(left)) + 1)
    firsts = [size for size in sizes if left[:size] == right[-size:]]
    lasts = [size for size in sizes if left[-size:] == right[:size]]
    for first, last in product(firsts, lasts):
        if first + last <= len(left) and left[first:-last] == right[last:-first]:
            x, y = ours[:first], ours[-last:]
            u, v = theirs[:last], theirs[-first:]
            if first + last == len(left):
                if _neighbours_swap(pair, x, y, u, v):
                    yield Change("role-swap", x + y, u + v)
            elif _can_swap(pair.a, x, y) and _can_swap(pair.b, u, v):
                yield Change(_kind(pair.a, x[-1], y[0]), x + y, u + v)
            return


def _key(text: Reading, at: int) -> str:
    """ "Into" does the work of "to"."""
    return "→" if text.lemma(at) in text.language.goals else text.keys[at]


def _skeleton(side: Side) -> list[int]:
    """The shared items, and the prepositions and auxiliaries that could account for a move."""
    text, auxiliaries = side.text, side.text.language.auxiliaries
    marks = (at for at in side.spare if text.items[at].pos == "ADP" or _key(text, at) == "→")
    moving = (
        at for at in side.spare_grammar if auxiliaries.get(text.lemma(at), "voice") == "voice"
    )
    return sorted((*side.pairs, *marks, *moving))


def _can_swap(text: Reading, first: list[int], last: list[int]) -> bool:
    items, language = text.items, text.language
    if not (_is_phrase(text, first) and _is_phrase(text, last)):
        return False
    between = [items[at] for at in range(first[-1] + 1, last[0]) if items[at].pos != "ADP"]
    free = language.coordinators | (
        language.symmetric_words - (language.copulas if text.clefts else set())
    )
    joints = [item.lemma in free or item.sort == MARK for item in between]
    if joints and all(joints):
        return False
    if not any(joints) and text.pauses.isdisjoint(range(first[-1] + 1, last[0] + 1)):
        return True
    lists = coordinations(text)
    return {lists.get(at, at) for at in first}.isdisjoint(lists.get(at, at) for at in last)


def _is_phrase(text: Reading, places: list[int]) -> bool:
    """Not a clause, nor a phrase that takes its preposition along and so keeps its role."""
    tags = [text.items[at].pos for at in places]
    clause = not {"VERB", "AUX"}.isdisjoint(tags[1:]) and tags[0] in NOMINAL
    return not (clause or tags[0] in _LEADING or "PUNCT" in tags)


def _neighbours_swap(
    pair: Comparison, x: list[int], y: list[int], u: list[int], v: list[int]
) -> bool:
    """With nothing between them, two phrases swap roles only in a few frames."""
    a, b = pair.a, pair.b
    if y[0] in a.pauses or v[0] in b.pauses or not all(map(_is_phrase, (a, a, b, b), (x, y, u, v))):
        return False
    # "Send the editor the author's address": an article shows where the second phrase begins.
    if a.follows_article(y[0]) and b.follows_article(v[0]):
        return True
    # "The dog that bit the boy" and "the dog that the boy bit"
    pronouns = pair.language.relative_pronouns
    gap = all(
        not pronouns.isdisjoint(map(t.lemma, range(at - 3, at))) for t, at in ((a, x[0]), (b, u[0]))
    )
    return gap and any(
        len(verb) == 1
        and "VERB" in (a.items[verb[0]].pos, b.items[moved[0]].pos)
        and not {a.items[noun[-1]].pos, b.items[other[-1]].pos}.isdisjoint(NOMINAL)
        for verb, moved, noun, other in ((x, v, y, u), (y, u, x, v))
    )


def _kind(text: Reading, x: int, y: int) -> str:
    ways = [_way(text, x), _way(text, y)]
    people = any(text.roles(at) & {"agent", "recipient"} for at in (x, y))
    if (all(ways) and ways[0] != ways[1]) or (any(ways) and not all(ways) and not people):
        return "direction"
    if text.items[x].sort == text.items[y].sort == NUMBER:
        return NUMBER
    found = operator(text, x)
    return found[0] if found and operator(text, y) else "role-swap"


def _marker(text: Reading, noun: int) -> str:
    at = text.marker(noun)
    if at is None:
        return ""
    double = f"{text.lemma(at - 1)} {text.lemma(at)}"
    return double if double in text.language.sources else text.lemma(at)


def _way(text: Reading, noun: int) -> str:
    marker, language = _marker(text, noun), text.language
    return "goal" if marker in language.goals else "source" if marker in language.sources else ""


def _swapped_links(pair: Comparison) -> Iterator[Change]:
    """Two dependents of one head, each of which has the other's role in the second text."""
    a, b, pairs = pair.a, pair.b, pair.pairs
    for head, below in a.below.items():
        shared = [(x, role) for x, role in below if x in pairs and role not in _VAGUE]
        for (x, first), (y, second) in combinations(shared[:MAX_DEPENDENTS], 2):
            if first == second or x == y:
                continue
            heads = {h for h, role in b.above.get(pairs[x], ()) if role == second}
            heads &= {h for h, role in b.above.get(pairs[y], ()) if role == first}
            for other in sorted(heads):
                same = pairs.get(head) == other or (
                    head not in pairs and other not in pair.right.pairs
                )
                if (
                    same
                    and a.lemma(head) not in a.language.symmetric_words
                    and _shows(pair, head, other, x, y)
                ):
                    yield Change(_kind(a, x, y), [x, y], [pairs[x], pairs[y]])


def _shows(pair: Comparison, head: int, other: int, x: int, y: int) -> bool:
    """Whether order, voice and prepositions bear out a swap, or only the parser claims one."""
    a, b, u, v = pair.a, pair.b, pair.pairs[x], pair.pairs[y]
    crossed = (x < y) != (u < v)
    if (x < head) != (y < head) and (u < other) != (v < other):
        return crossed != _changes_voice(pair, head, other)
    markers = _marker(a, x), _marker(a, y)
    if markers != (_marker(b, u), _marker(b, v)):
        return True
    return not any(markers) and (crossed or (x < head, y < head) != (u < other, v < other))


def _changes_voice(pair: Comparison, x: int, y: int) -> bool:
    """A "by" after one of the verbs alone casts doubt on parses that give both one voice."""
    markers = pair.language.agent_markers
    marked = (pair.a.lemma(x + 1) in markers) != (pair.b.lemma(y + 1) in markers)
    ours, theirs = pair.a.is_passive(x), pair.b.is_passive(y)
    return ours != theirs or (marked and not ours)


def _turned_round(pair: Comparison) -> Iterator[Change]:
    """A word that was a source and is now a goal, or the reverse."""
    if not any(item.lemma in pair.language.sources for item in (*pair.a.items, *pair.b.items)):
        return
    nouns = [(x, y) for x, y in pair.pairs.items() if pair.a.items[x].pos in NOMINAL]
    turned = [(x, y) for x, y in nouns if {_way(pair.a, x), _way(pair.b, y)} == {"goal", "source"}]
    # Where one preposition merely replaces the other, the wording has said so.
    if any(
        pair.a.marker(x) not in pair.left.spare or pair.b.marker(y) not in pair.right.spare
        for x, y in turned
    ):
        yield Change("direction", [x for x, _ in turned], [y for _, y in turned])


def _traded_goals(pair: Comparison) -> Iterator[Change]:
    """Each text has as its goal a word that comes before the goal of the other."""
    a, b, pairs = pair.a, pair.b, pair.pairs
    ours, theirs = (_marked(text, pair.language.goals) for text in (a, b))
    if ours or theirs:
        ours, theirs = (
            ours or _marked(a, a.lists.weak_goals),
            theirs or _marked(b, b.lists.weak_goals),
        )
    if len(ours) == len(theirs) == 1 and ours[0] in pairs and theirs[0] in pair.right.pairs:
        x, y = pair.right.pairs[theirs[0]], ours[0]
        tags = {a.items[x].pos, a.items[y].pos, b.items[pairs[x]].pos, b.items[pairs[y]].pos}
        is_dative = a.is_grammar(y - 1) or b.is_grammar(pairs[x] - 1)
        if not is_dative and x < y and pairs[y] < pairs[x] and tags <= NOMINAL | {"ADJ"}:
            yield Change("direction", [x, y], [pairs[x], pairs[y]])


def _marked(text: Reading, markers: Lemmas) -> list[int]:
    """The words after these prepositions, less the verbs of infinitives."""
    following = (at for at in range(1, len(text.items)) if text.lemma(at - 1) in markers)
    return [at for at in following if text.items[at].pos not in ("VERB", "AUX")]


def _changed_agent(pair: Comparison) -> Iterator[Change]:
    """One word that is now the agent, or no longer is: "Al paid Bo" and "Bo paid Cy"."""
    a, b, pairs = pair.a, pair.b, pair.pairs
    for verb, role, x in a.arcs:
        if role not in ARGUMENTS or verb not in pairs or x not in pairs:
            continue
        other, y = pairs[verb], pairs[x]
        roles = {r for head, r in b.above.get(y, ()) if head == other and r in ARGUMENTS}
        if not roles or role in roles or "agent" not in (role, *roles):
            continue
        crossed, voiced = (x < verb) != (y < other), _changes_voice(pair, verb, other)
        marked = _marker(a, x) != _marker(b, y)
        transitive = _is_transitive(a, verb) and _is_transitive(b, other)
        if (
            transitive
            and a.lemma(verb) not in a.language.symmetric_words
            and (crossed != voiced or (marked and not crossed))
        ):
            yield Change("role-swap", [x, verb], [y, other])


def _is_transitive(text: Reading, verb: int) -> bool:
    return any(role in ("patient", "recipient") for _, role in text.below[verb])
