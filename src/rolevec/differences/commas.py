"""The few commas that change what a sentence says."""

from collections.abc import Iterator

from rolevec.differences.comparison import Change, Comparison, Side
from rolevec.differences.items import STOP, WORD, spelling
from rolevec.differences.reading import Reading

_NOUNS = frozenset({"NOUN", "PROPN"})
_LONGEST_CLAUSE = 20
_SHORT_PHRASE = 3  # The most items in one such as "dear old friends"


def telling_commas(pair: Comparison) -> Iterator[Change]:
    """Those between two shared words that the other text has side by side."""
    left, right = (list(_lone_commas(side)) for side in pair.sides)
    # "If you can, call me" and "If you can call, me": the words between have changed sides.
    is_traded = pair.same_keys and len(left) == len(right) == 1
    has_moved = is_traded and abs(left[0][0] - right[0][0]) <= _SHORT_PHRASE
    for side, commas in zip(pair.sides, (left, right), strict=True):
        for before, after in commas:
            if has_moved or _tells(side, before, after):
                theirs = [side.pairs[before], side.pairs[after]]
                yield side.change("punctuation", [before, after], theirs)


def _lone_commas(side: Side) -> Iterator[tuple[int, int]]:
    """The items around each comma or full stop that the other text lacks."""
    text, pairs = side.text, side.pairs
    commas = [(at - 1, at) for at in sorted(text.pauses)]
    stops = [(at - 1, at + 1) for at in side.spare if text.items[at].key == STOP]
    for before, after in commas + stops:
        is_joined = before in pairs and pairs.get(after) == pairs[before] + 1
        if is_joined and pairs[after] not in side.other.pauses:
            yield before, after


def _tells(side: Side, before: int, after: int) -> bool:
    text, lists = side.text, side.text.lists
    if text.items[before].sort != WORD or text.lemma(after) in lists.asides:
        return False
    if text.lemma(before) in text.language.negations:  # "No, refunds are allowed"
        return not text.has_phrase(before, lists.idle_negations)
    if after != before + 1:
        return False
    return (
        _sets_off_address(side, before)
        or _ends_command(text, before)
        or _parts_object(side, before)
        or _parts_compound(side, before)
        or _sets_off_clause(text, before)
        or _reports(text, before)
    )


def _sets_off_address(side: Side, verb: int) -> bool:
    """ "Let's eat, children": without the comma, the last words are an object."""
    text, other, place = side.text, side.other, side.pairs[verb]
    rest = [item for item in text.items[verb + 1 : verb + _SHORT_PHRASE + 3] if item.sort == WORD]
    if not 0 < len(rest) <= _SHORT_PHRASE or text.follows_article(verb + 1):
        return False
    if text.lemma(verb) in text.lists.asides | text.lists.courtesies:
        return False
    tags = {text.items[verb].pos, other.items[place].pos}
    takes_object = (
        "VERB" in tags
        or text.lemma(verb - 1) in text.language.goals | {"'s", "we"}
        or (text.lemma(verb) in text.lists.persons and text.opens(verb - 1))
    )
    return takes_object and all(item.pos in _NOUNS | {"ADJ", "INTJ"} for item in rest[-1:])


def _parts_object(side: Side, verb: int) -> bool:
    """ "I like cooking, my family and my dog": without the comma, an activity has an object."""
    text, other, place = side.text, side.other, side.pairs[verb]
    is_activity = other.goes_on(place) and verb > 0 and text.items[verb - 1].pos == "VERB"
    objects = [at for at, role in other.below.get(place, ()) if role == "patient" and at > place]
    return is_activity and bool(objects) and text.items[0].pos != "SCONJ"


def _ends_command(text: Reading, verb: int) -> bool:
    """ "Stop, calling me": without the comma, the rest belongs to the first verb."""
    lists, after = text.lists, text.lemma(verb + 1)
    opens = text.opens(verb) or (text.opens(verb - 1) and text.lemma(verb - 1) in lists.asides)
    goes_on = after in lists.relations_of or after in lists.persons or after in lists.question_of
    in_list = verb + 2 in text.pauses or text.lemma(verb + 2) in text.language.coordinators
    is_verb = text.items[verb].pos == "VERB" and text.lemma(verb) not in lists.courtesies
    return opens and is_verb and not (goes_on or in_list)


def _parts_compound(side: Side, first: int) -> bool:
    """ "Chocolate, milk and eggs": without the comma, one word qualifies the next."""
    text = side.text
    # A writer who leaves out every comma of a long list makes no compound of it.
    is_serial = first + 2 in text.pauses and text.lemma(first + 2) in text.language.coordinators
    extra_commas = len(text.pauses) - len(side.other.pauses) - is_serial
    if extra_commas > 1 or text.follows_article(first + 1):
        return False
    ours, second = text.items[first : first + 2]
    if not {ours.pos, second.pos} <= _NOUNS | {"ADJ"}:
        return False
    in_list = text.lemma(first + 2) in text.language.coordinators or first + 2 in text.pauses
    if in_list and ours.pos == second.pos != "ADJ":
        return spelling(ours.text) == ours.lemma.lower()
    # "A light, blue coat". Names are left out, for "Leeds, England" is "Leeds England".
    qualifies = _qualifies_next(side.other, side.pairs[first]) and not _qualifies_next(text, first)
    return qualifies and "PROPN" not in (ours.pos, second.pos)


def _qualifies_next(text: Reading, at: int) -> bool:
    return (at + 1, "modifier") in text.above.get(at, ())


def _reports(text: Reading, before: int) -> bool:
    """ "The mayor, says the editor, lied": without the commas, the mayor is the one who speaks."""
    is_closed = not text.pauses.isdisjoint(range(before + 3, before + 3 + _SHORT_PHRASE))
    return is_closed and text.lemma(before + 1) in text.lists.reporting_verbs


def _sets_off_clause(text: Reading, before: int) -> bool:
    """ "The students, who cheated, left": with the commas, all of them cheated."""
    item, opener = text.items[before], text.lemma(before + 1)
    if opener == "because":  # "He did not go, because it rained": with the comma, he stayed.
        clause = range(before - _LONGEST_CLAUSE, before)
        return any(text.lemma(at) in text.language.negations for at in clause)
    is_plural = spelling(item.text) != item.lemma
    is_group = is_plural or (text.opens(before) and not text.follows_article(before))  # "Staff"
    return item.pos == "NOUN" and is_group and opener in ("who", "which")
