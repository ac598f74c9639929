"""Name the change behind each item that has no counterpart. Every one ends in some Change."""

from collections.abc import Callable, Iterable
from itertools import groupby

from rolevec.differences.comparison import Change, Comparison, Side
from rolevec.differences.forms import changes_time
from rolevec.differences.items import LITERAL, NUMBER, WORD, spelling
from rolevec.differences.operators import NEGATION, is_idle, operator, stands_in
from rolevec.differences.opposites import Opposites
from rolevec.differences.quantities import SLIGHT
from rolevec.differences.questions import asks_in_place
from rolevec.differences.reading import CONNECTIVES, PHRASE, Reading
from rolevec.differences.small_words import kind_of_exchange, limit, past_habit

REACH = 8  # How far from its place to look for what has replaced a word
NEAR = 3  # How many items may lie between a negation and the opposite that it undoes
OPPOSED_LIMITS = {"above", "below"}, {"least", "most"}


class Wording:
    """Each step takes the items that it explains out of `spare`."""

    def __init__(self, pair: Comparison, opposites: Iterable[tuple[str, str]]) -> None:
        self.pair, self.language = pair, pair.language
        self.spare = {side.is_left: dict.fromkeys(side.spare) for side in pair.sides}
        self.changes: list[Change] = []
        self.negations: list[tuple[int, int]] = []  # Negations in other words, such as "never"
        self.has_converse = False  # Such as "sell" for "buy", which accounts for a swap
        if pair.is_reworded:
            self._question_mark()
            self._exact()
            self._limits()
            self._equivalent_operators()
            if all(self.spare.values()):
                self._directions()
                self._opposites(Opposites(self.language, opposites))
            self._operators()
            self._small_words()
            self._past_habits()
            self._names()
            self._rest()

    def _take(self, kind: str, left: list[int], right: list[int]) -> None:
        for is_left, places in ((True, left), (False, right)):
            for at in places:
                del self.spare[is_left][at]
        self.changes.append(Change(kind, left, right))

    def _where(self, test: Callable[[Reading, int], object]) -> list[list[int]]:
        sides = self.pair.sides
        return [[at for at in self.spare[s.is_left] if test(s.text, at)] for s in sides]

    def _question_mark(self) -> None:
        """ "It opens when?" needs the mark that "when does it open" can do without."""
        for side in self.pair.sides:
            if side.other.opens_question and asks_in_place(side.text):
                self.spare[side.is_left].pop(len(side.text.items) - 1, None)

    def _limits(self) -> None:
        """ "Over ten" is neither "ten" nor "at least ten"."""
        a, b = self.pair.a, self.pair.b
        numbers = [(x, y) for x, y in self.pair.pairs.items() if a.items[x].sort == NUMBER]
        for x, y in numbers:
            (ours, left), (theirs, right) = limit(a, x), limit(b, y)
            left = [at for at in left if at in self.spare[True]]
            right = [at for at in right if at in self.spare[False]]
            # "Within 30 days" and "in 30 days" are compared as prepositions.
            prepositions = {a.lemma(x - 1), b.lemma(y - 1)} <= a.lists.relations_of.keys()
            is_one_word = len(left + right) == 1 and not (ours and theirs)
            if not (left or right) or (prepositions and is_one_word):
                continue
            if ours == theirs:
                self._take("substitution", left, right)
            elif left and right and {ours, theirs} in OPPOSED_LIMITS:
                self._take("opposite", left, right)
            else:
                self._take("relation", left, right)

    def _small_words(self) -> None:
        for x in list(self.spare[True]):
            for step in 1, -1:
                neighbour = self.pair.left.neighbour([x], step)
                y = -1 if neighbour is None else self.pair.right.next_item([neighbour], -step)
                if y in self.spare[False] and (kind := kind_of_exchange(self.pair, x, y)):
                    self._take(kind, [x], [y])
                    break

    def _past_habits(self) -> None:
        for side in self.pair.sides:
            spare = self.spare[side.is_left]
            for at in list(spare):
                if (habit := past_habit(side.text, at)) and spare.keys() >= set(habit):
                    self._take(*side.change("tense", habit, []))

    def _exact(self) -> None:
        a, b = self.pair.a, self.pair.b
        left, right = self._where(lambda text, at: text.items[at].sort in (NUMBER, LITERAL))
        for x, y in zip(left, right, strict=False):
            both = a.items[x].sort == b.items[y].sort == NUMBER
            self._take(NUMBER if both else LITERAL, [x], [y])
        extra = left[len(right) :], right[len(left) :]
        for side, places in zip(self.pair.sides, extra, strict=True):
            for at in places:
                item = side.text.items[at]
                weak = item.lemma.partition(" ")[0] in self.language.weak_words
                if not (weak and item.key.startswith(SLIGHT)):
                    self._take(*side.change(item.sort, [at], []))

    def _equivalent_operators(self) -> None:
        """ "Every" for "all" is only another word."""
        left, right = self._where(operator)
        waiting: dict[object, list[int]] = {}
        for y in reversed(right):
            waiting.setdefault(operator(self.pair.b, y), []).append(y)
        for x in left:
            found = operator(self.pair.a, x)
            if found and waiting.get(found):
                y = waiting[found].pop()
                self._take("substitution", [x], [y])
                if found[0] == NEGATION:
                    self.negations.append((x, y))

    def _directions(self) -> None:
        goals, sources = self.language.goals, self.language.sources
        for ours, theirs in ((goals, sources), (sources, goals)):
            for x in [x for x in self.spare[True] if self.pair.a.lemma(x) in ours]:
                y = self.pair.pairs.get(x + 1, 0) - 1
                if y in self.spare[False] and self.pair.b.lemma(y) in theirs:
                    self._take("direction", [x], [y])

    def _opposites(self, opposites: Opposites) -> None:
        waiting: dict[str, list[int]] = {}
        for y in reversed(self.spare[False]):
            for word in opposites.forms(self.pair.b.items[y]):
                waiting.setdefault(word, []).append(y)
        for x in list(self.spare[True]):
            queues = [
                waiting[word] for word in opposites.of(self.pair.a.items[x]) if word in waiting
            ]
            for queue in queues:
                while queue and queue[-1] not in self.spare[False]:
                    queue.pop()
            if found := [queue[-1] for queue in queues if queue and self._opposed(x, queue[-1])]:
                self._opposite(x, min(found))

    def _opposite(self, x: int, y: int) -> None:
        left, right = self._negation(self.pair.left, x), self._negation(self.pair.right, y)
        if bool(left) != bool(right):  # "Not allowed" and "forbidden"
            self._take("substitution", [*left, x], [*right, y])
        elif self._is_converse(x, y):
            self.has_converse = True
            self._take("substitution", [x], [y])
        else:
            self._take("opposite", [x], [y])

    def _is_converse(self, x: int, y: int) -> bool:
        """Whether the words on its two sides have changed over as well."""
        a, pairs = self.pair.a, self.pair.pairs
        if self.language.converses.isdisjoint(map(a.lemma, (x, x + 1, x + 2))):
            return False
        if a.is_passive(x) != self.pair.b.is_passive(y) and a.items[x].pos == "VERB":
            return False
        before = [pairs[at] for at in range(x - PHRASE, x) if at in pairs]
        after = [pairs[at] for at in range(x, x + PHRASE) if at in pairs]
        return min(after, default=y) < y < max(before, default=y)

    def _opposed(self, x: int, y: int) -> bool:
        a, b = self.pair.a, self.pair.b
        found = [kind for kind, _ in filter(None, (operator(a, x), operator(b, y)))]
        if len(found) == 2 or NEGATION in found:
            return False  # "All" and "some" have a kind of their own.
        if CONNECTIVES.isdisjoint((a.items[x].pos, b.items[y].pos)):
            return True
        # An "on" here and an "off" there are opposites only beside the same word.
        near = (self.pair.pairs.get(x + step) for step in (-2, -1, 1, 2))
        return any(at is not None and abs(at - y) <= 2 for at in near)

    def _negation(self, side: Side, word: int) -> list[int]:
        before = [at for at in range(word - NEAR, word) if at in self.spare[side.is_left]]
        return [at for at in before if operator(side.text, at) == (NEGATION, NEGATION)][-1:]

    def _operators(self) -> None:
        for side, places in zip(self.pair.sides, self._where(operator), strict=True):
            for at in places:
                if at in self.spare[side.is_left] and (found := operator(side.text, at)):
                    self._operator(side, at, *found)

    def _operator(self, side: Side, at: int, kind: str, name: str) -> None:
        other, spare = side.other, self.spare[not side.is_left]
        nearby = list(side.nearby(at, REACH))
        if any(stands_in(other, y, name) for y in nearby):
            return
        # "Hardly" is a negation that can do the work of "rarely".
        classes = (found[1] for y in nearby if (found := operator(other, y)))
        if kind == NEGATION and any(stands_in(side.text, at, theirs) for theirs in classes):
            return
        if kind == NEGATION:
            affirmatives = self.language.affirmatives
            if side.text.lemma(at) in self.language.negative_prepositions:
                affirmatives = affirmatives.union(other.lists.relations_of)
            rivals = [y for y in nearby if other.lemma(y) in affirmatives or _replaces(side, at, y)]
        else:
            rivals = [y for y in nearby if (operator(other, y) or ("",))[0] == kind]
        rivals = [y for y in rivals if y in spare][:1]
        opposed = kind == "modality" and any(
            stands_in(other, y, rival) for y in nearby for rival in ("possibility", "obligation")
        )
        if rivals or opposed or not is_idle(side, at, name):
            self._take(*side.change(kind, [at], rivals))

    def _names(self) -> None:
        left, right = map(_runs, self._where(_is_name))
        for ours, theirs in zip(left, right, strict=False):
            names = sorted((self.pair.a.quote(ours).text, self.pair.b.quote(theirs).text), key=len)
            self._take("substitution" if _abbreviates(*names) else "name", ours, theirs)
        for side, letters in zip(self.pair.sides, self._where(_is_letter), strict=True):
            for at in letters:
                self._take(*side.change("name", [at], []))

    def _rest(self) -> None:
        """Runs of words replace each other in the same place or, in a recast sentence, in order."""
        pairs = self.pair.pairs | {-1: -1, len(self.pair.a.items): len(self.pair.b.items)}
        right = _runs(self.spare[False])
        starts, ends = {run[0] - 1: run for run in right}, {run[-1] + 1: run for run in right}
        for run in _runs(self.spare[True]):
            for other in (
                starts.get(pairs.get(run[0] - 1, -2)),
                ends.get(pairs.get(run[-1] + 1, -2)),
            ):
                if other and other[0] in self.spare[False]:
                    self._take(self._kind_in_place(run, other), run, other)
                    break
        if self.pair.displaced or any(side.spare_grammar for side in self.pair.sides):
            left, right = (_runs(self.spare[is_left]) for is_left in (True, False))
            for ours, theirs in zip(left, right, strict=False):
                self._take("substitution", ours, theirs)
        for side in self.pair.sides:
            for run in _runs(self.spare[side.is_left]):
                self._take(*side.change("addition", run, []))

    def _kind_in_place(self, left: list[int], right: list[int]) -> str:
        """ "Bought" for "purchases" is another tense as well as another word."""
        pair = self.pair
        tags = [pair.a.items[x].pos for x in left] + [pair.b.items[y].pos for y in right]
        in_place = tags == ["VERB", "VERB"] and pair.anchors(left, right) == 2
        return "tense" if in_place and changes_time(pair, left[0], right[0]) else "substitution"


def _replaces(side: Side, negation: int, y: int) -> bool:
    """Whether a quantifier stands just where a negation stood, as "always" for "never"."""
    in_place = [side.neighbour([negation], step) for step in (-1, 1)] == [y - 1, y + 1]
    return in_place and side.other.lemma(y) in side.other.language.quantifier_class


def _abbreviates(short: str, full: str) -> bool:
    """
    >>> _abbreviates("Dr.", "Doctor"), _abbreviates("UN", "United Nations")
    (True, True)
    """
    if short.replace(".", "") == "".join(word[0] for word in full.split()):
        return " " in full
    letters = iter(full)
    return short.endswith(".") and short[0] == full[0] and all(c in letters for c in short[:-1])


def _is_name(text: Reading, at: int) -> bool:
    item = text.items[at]
    capital = item.pos == "ADJ" and item.text.istitle() and item.start > 0
    return item.sort == WORD and (item.pos == "PROPN" or capital or _is_letter(text, at))


def _is_letter(text: Reading, at: int) -> bool:
    """As in "plan B" and "vitamin a". Articles are no items."""
    item, lists = text.items[at], text.lists
    if item.sort != WORD or len(spelling(item.text)) != 1 or item.lemma in lists.persons:
        return False
    label = text.lemma(at - 1) in lists.labels or text.lemma(at - 1) in lists.verbal_labels
    return label or (item.lemma in text.language.articles and at > 0)


def _runs(places: Iterable[int]) -> list[list[int]]:
    groups = groupby(enumerate(places), lambda pair: pair[1] - pair[0])
    return [[at for _, at in group] for _, group in groups]
