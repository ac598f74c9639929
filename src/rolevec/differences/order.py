"""Moves and grammar words that no known construction accounts for.

Equal links are not enough, for a failed parse can give any order the same ones.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from rolevec.differences.comparison import Change, Comparison, Side
from rolevec.differences.reading import Reading
from rolevec.differences.steps import is_ordered
from rolevec.syntax.clauses import ARGUMENTS
from rolevec.syntax.tree import NOMINAL, Arc

_FIXED = frozenset({"name", "other", "number", "determiner"})  # These never cross their head.


def unexplained_order(pair: Comparison) -> Iterator[Change]:
    if not pair.displaced:
        return
    blocks, lists = _blocks(pair), coordinations(pair.a)
    suspects = {
        *_relinked(pair, blocks),
        *_unlicensed(pair, lists),
        *_adrift(pair, blocks, lists),
        *_crossed_negations(pair),
    }
    if moved := sorted(suspects & pair.displaced):
        yield Change("order", moved, [pair.pairs[x] for x in moved])


def unexplained_grammar(pair: Comparison) -> Iterator[Change]:
    """A "was", "by", "to" or "that" may come or go only if the links that it serves stay."""
    for side in pair.sides:
        if extra := [at for at in side.spare_grammar if not _is_excused(pair, side, at)]:
            yield side.change("addition", extra, [])


def coordinations(text: Reading) -> dict[int, int]:
    """For each noun or adjective in a list, the list's first item.

    Verbs tell a sequence, and a list with both "and" and "or" has parts, so neither counts.
    Nor does any list in a sentence that gives its lists an order.
    """
    first: dict[int, int] = {}
    for head, word in sorted((head, word) for head, role, word in text.arcs if role == "conjunct"):
        if "VERB" not in (text.items[head].pos, text.items[word].pos):
            first[word] = first.setdefault(head, head)
    if first and is_ordered(text):
        return {}
    ends = {start: word for word, start in sorted(first.items())}
    joints = {
        start: text.language.coordinators.intersection(map(text.lemma, range(start, end)))
        for start, end in ends.items()
    }
    return {word: start for word, start in first.items() if len(joints[start]) == 1}


def _blocks(pair: Comparison) -> dict[int, int]:
    """Number the runs of items that are unbroken in both texts."""
    rank = {y: place for place, y in enumerate(sorted(pair.ordered.values()))}
    breaks = (rank[y] != rank[x] + 1 for x, y in pairwise(pair.ordered.values()))
    return dict(zip(pair.ordered, accumulate(breaks, initial=0), strict=True))


def _links(side: Side) -> set[Arc]:
    """The links between shared items, as positions in the first text."""
    text, lists = side.text, coordinations(side.text)
    place = {at: at for at in side.pairs} if side.is_left else side.pairs
    leader: dict[int, int] = {}
    for word, start in lists.items():
        if word in place:
            leader[start] = min(leader.get(start, place[word]), place[word])
    links = {
        (leader[start], "conjunct", place[word]) for word, start in lists.items() if word in place
    }
    foci = set(text.clefts.values())
    for head, role, word in text.arcs:
        framing = (role == "conjunct" and word in lists) or (role == "modifier" and word in foci)
        if head in place and word in place and not framing:
            links.add((place[head], role, place[word]))
    return links


def _relinked(pair: Comparison, blocks: dict[int, int]) -> Iterator[int]:
    """Links within an unbroken run rest on the same words, so a change there is the parser's."""
    ours, theirs = _links(pair.left), _links(pair.right)
    both = {word for _, _, word in ours} & {word for _, _, word in theirs}
    for head, _, word in ours ^ theirs:
        if blocks.get(head) != blocks.get(word) and (word in both or not pair.is_reworded):
            yield from (head, word)


def _unlicensed(pair: Comparison, lists: dict[int, int]) -> Iterator[int]:
    """Moves that equal links cannot vouch for."""
    a, pairs = pair.a, pair.ordered
    roots = [x for x in a.roots if x in pairs]
    # Links cannot tell apart two words that have the same tie to a third.
    alike: dict[tuple[int, str, str], list[int]] = {}
    for head, role, word in a.arcs:
        if word not in pairs or head not in pairs:
            continue
        crossed = (word < head) != (pairs[word] < pairs[head])
        if crossed and not _may_cross(pair, head, role, word, lists):
            yield from (head, word)
        elif not crossed or role in ARGUMENTS:
            alike.setdefault((head, role, "below"), []).append(word)
            alike.setdefault((word, role, "above"), []).append(head)
    for group in (roots, *alike.values()):
        for x, y in pairwise(sorted(group)):
            if pairs[x] > pairs[y] and lists.get(x, x) != lists.get(y, y):
                yield from (x, y)
    if not _same_roots(pair):
        yield from roots


def _crossed_negations(pair: Comparison) -> Iterator[int]:
    """ "Really do not like" and "do not really like" have the same links."""
    a, pairs = pair.a, pair.pairs
    for negation in (x for x in pair.displaced if a.lemma(x) in a.language.negations):
        for x in pair.displaced.intersection(range(negation - 2, negation + 2)):
            is_beside = abs(pairs[x] - pairs[negation]) <= 2
            has_crossed = (x < negation) != (pairs[x] < pairs[negation])
            if a.items[x].pos == "ADV" and is_beside and has_crossed:
                yield from (x, negation)


def _same_roots(pair: Comparison) -> bool:
    """ "The dog that chased the cat" has the links of "the cat that the dog chased"."""
    if pair.a.clefts or pair.b.clefts or pair.is_reworded:
        return True
    lists = coordinations(pair.a)
    theirs = [pair.right.pairs.get(y, -1) for y in pair.b.roots]
    return [lists.get(x, x) for x in pair.a.roots] == [lists.get(x, x) for x in theirs]


def _may_cross(pair: Comparison, head: int, role: str, word: int, lists: dict[int, int]) -> bool:
    a, b, other, moved = pair.a, pair.b, pair.pairs[head], pair.pairs[word]
    if role == "conjunct":
        return word in lists
    if role in ARGUMENTS:
        fronted = role != "agent" and (_is_fronted(a, word, head) or _is_fronted(b, moved, other))
        framed = bool(a.clefts or b.clefts)
        return fronted or framed or pair.is_reworded or a.is_passive(head) != b.is_passive(other)
    if role != "modifier":
        return role not in _FIXED
    # Adverbs move, and "red cars" may be "cars that are red". "Dog house" is not "house dog".
    tags = {a.items[head].pos, a.items[word].pos}
    adverb = "ADV" in tags or ("VERB" in tags and a.lemma(word) in pair.language.circumstances)
    return adverb or (pair.is_reworded and not tags <= NOMINAL)


def _is_fronted(text: Reading, word: int, verb: int) -> bool:
    """Whether it stands before the verb's subject, or behind a preposition of its own."""
    subjects = [at for at, role in text.below.get(verb, ()) if role == "agent"]
    return any(word < at < verb for at in subjects) or (
        word < verb and text.marker(word) is not None
    )


def _adrift(pair: Comparison, blocks: dict[int, int], lists: dict[int, int]) -> Iterator[int]:
    """A word with no link, such as a preposition, must stay with the word after it."""
    if pair.left.spare and pair.right.spare:
        return
    for x in pair.displaced:
        sides = (x + 1, x - 1) if pair.a.items[x].pos == "PART" else (x + 1,)  # Such as "'s"
        stays = blocks[x] in map(blocks.get, sides)
        joins = pair.a.lemma(x) in pair.language.coordinators and x - 1 in lists
        if not (stays or joins or pair.a.is_linked(x)):
            yield x


def _is_excused(pair: Comparison, side: Side, at: int) -> bool:
    text, other, word = side.text, side.other, side.text.grammar[at]
    if word not in side.pairs:
        return bool(side.spare)  # It goes with a word that is reported.
    helps = at in text.auxiliaries.get(word, ())
    if helps and text.is_passive(word) == other.is_passive(side.pairs[word]):
        return True  # The tense has been compared.
    if text.lemma(at) in pair.language.relative_pronouns and at not in text.clefts:
        return _same_roots(pair) and _keeps_links(side, word) and not _is_another_question(side, at)
    if helps and not any(role == "agent" for _, role in text.below.get(word, ())):
        return False  # "The file is deleted" is no command.
    return text.is_linked(word) and _keeps_links(side, word)


def _is_another_question(side: Side, at: int) -> bool:
    """In "ask the clerk who paid" and "ask the clerk what paid", the parser may see relatives."""
    words = side.text.lemma(at), side.other.lemma(side.pairs[at - 1] + 1)
    return not side.text.language.free_relatives.isdisjoint(words)


def _keeps_links(side: Side, word: int) -> bool:
    def arguments(text: Reading, at: int) -> set[tuple[int, str]]:
        links = (*text.above.get(at, ()), *text.below.get(at, ()))
        return {(other, role) for other, role in links if role in ARGUMENTS}

    ours = {(side.pairs.get(at), role) for at, role in arguments(side.text, word)}
    return ours == arguments(side.other, side.pairs[word])
