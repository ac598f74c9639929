"""Pronouns, question words, prepositions and conjunctions: a change of one is seldom a synonym."""

from collections.abc import Iterator

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.items import WORD, spelling
from rolevec.differences.questions import asks_in_general
from rolevec.differences.reading import Reading

_LONGEST_LIMIT = 3  # "No more than"


def kind_of_exchange(pair: Comparison, x: int, y: int) -> str | None:
    """The kind of difference if `y` in the place of `x` is more than another word for it."""
    a, b, lists = pair.a, pair.b, pair.a.lists
    if not a.items[x].sort == b.items[y].sort == WORD:
        return None
    ours, theirs = spelling(a.items[x].text), spelling(b.items[y].text)
    if ours in lists.person_of and theirs in lists.person_of:
        persons = {lists.person_of[ours], lists.person_of[theirs]}
        generic = persons <= lists.generic_subjects and _changes_generic_subject(pair)
        return None if generic or len(persons) == 1 else "pronoun"
    if ours in lists.question_of and theirs in lists.question_of:
        # "What is its price" asks "how much is it".
        goes_on_alike = pair.left.neighbour([x], 1) == pair.right.next_item([y], 1)
        asked = (a.is_question or b.is_question) and goes_on_alike
        return (
            "question" if asked and lists.question_of[ours] != lists.question_of[theirs] else None
        )
    if ours in lists.relations_of and theirs in lists.relations_of:
        # A plain preposition may be part of another, as in "close to".
        if not lists.plain_relations.isdisjoint((ours, theirs)) and _follows_new_word(pair, x, y):
            return None
        if lists.plain_relations.issuperset((ours, theirs)):
            contrast = " ".join(sorted((ours, theirs))) in lists.contrasts
            infinitive = "PART" in (a.items[x].pos, b.items[y].pos)
            return "relation" if contrast and not infinitive else None
        if lists.relations_of[ours].isdisjoint(lists.relations_of[theirs]):
            return "relation"
    return None


def _follows_new_word(pair: Comparison, x: int, y: int) -> bool:
    return pair.left.neighbour([x], -1) is None or pair.right.neighbour([y], -1) is None


def _changes_generic_subject(pair: Comparison) -> bool:
    """ "How do I reset my password?" and "How do you reset your password?"."""
    subjects = [asks_in_general(text) for text in (pair.a, pair.b)]
    return any(subjects) and subjects[0] != subjects[1]


def displaced_letters(pair: Comparison) -> Iterator[Change]:
    """In "does seat a recline" and "does a seat recline", the first "a" can be no article."""
    for side in pair.sides:
        text, other = side.text, side.other
        for at, article in text.articles.items():
            noun = side.pairs.get(at - 1)
            if len(article.text) > 1 or noun is None or side.pairs.get(at) != noun + 1:
                continue
            has_moved = other.follows_article(noun) and not other.follows_article(noun + 1)
            if has_moved and not text.follows_article(at - 1) and at not in text.pauses:
                yield side.change("name", [at - 1, at], [noun, noun + 1])


def limit(text: Reading, number: int) -> tuple[str, list[int]]:
    """The class and the places of the words that make a number a limit, such as "at least"."""
    before = [range(number - size, number) for size in range(_LONGEST_LIMIT, 0, -1)]
    goes_on = text.lemma(number + 1) in text.language.coordinators
    after = [range(number + 1, number + 3)] if goes_on else []
    for places in before + after:
        for phrase in text.written(places), " ".join(map(text.lemma, places)):
            if phrase in text.lists.limit_of:
                return text.lists.limit_of[phrase], list(places)
    return "", []


def past_habit(text: Reading, at: int) -> list[int]:
    """The places of a "used to" that begins here, unless it is that of "is used to"."""
    places = [at, at + 1]
    if text.written(places) not in text.lists.past_habits or text.lemma(at + 2) == "":
        return []
    helped = any(text.lemma(at - back) in text.language.auxiliaries for back in (1, 2))
    return [] if helped or text.is_passive(at) else places
