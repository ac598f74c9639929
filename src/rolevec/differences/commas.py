"""The few commas that change what a sentence says."""

from collections.abc import Iterator

from rolevec.differences.comparison import Change, Comparison, Side
from rolevec.differences.items import STOP, WORD, spelling
from rolevec.differences.reading import Reading

_NOUNS = frozenset({"NOUN", "PROPN"})
_ADDRESS = 3  # The most items in a form of address, such as "dear old friends"


def telling_commas(pair: Comparison) -> Iterator[Change]:
    """Those between two shared words that the other text has side by side."""
    for side in pair.sides:
        text, pairs = side.text, side.pairs
        stops = [(at - 1, at + 1) for at in side.spare if text.items[at].key == STOP]
        for before, after in [*((at - 1, at) for at in sorted(text.pauses)), *stops]:
            joined = before in pairs and pairs.get(after) == pairs[before] + 1
            if joined and pairs[after] not in side.other.pauses and _tells(side, before, after):
                yield side.change("punctuation", [before, after], [pairs[before], pairs[after]])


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
    )


def _sets_off_address(side: Side, verb: int) -> bool:
    """ "Let's eat, children": without the comma, the last words are an object."""
    text, other, place = side.text, side.other, side.pairs[verb]
    rest = [item for item in text.items[verb + 1 : verb + _ADDRESS + 3] if item.sort == WORD]
    if not 0 < len(rest) <= _ADDRESS or text.follows_article(verb + 1):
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


def _parts_compound(side: Side, noun: int) -> bool:
    """ "Chocolate, milk and eggs": without the comma, the list is one shorter."""
    text = side.text
    first, second = text.items[noun : noun + 2]
    singular = first.pos == "NOUN" and spelling(first.text) == first.lemma
    goes_on = text.lemma(noun + 2) in text.language.coordinators or noun + 2 in text.pauses
    # A writer who leaves out every comma of a long list makes no compound of it.
    alone = len(text.pauses) - len(side.other.pauses) <= 1
    return (
        singular
        and second.pos == "NOUN"
        and goes_on
        and alone
        and not text.follows_article(noun + 1)
    )


def _sets_off_clause(text: Reading, noun: int) -> bool:
    """ "The students, who cheated, left": with the commas, all of them cheated."""
    item = text.items[noun]
    plural = item.pos == "NOUN" and spelling(item.text) != item.lemma
    return plural and text.lemma(noun + 1) in ("who", "which")
