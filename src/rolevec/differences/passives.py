"""The plainest passives, known by word order alone: a parser may call "amazed" an adjective."""

from collections.abc import Iterator

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.forms import is_past
from rolevec.differences.items import spelling
from rolevec.differences.reading import PHRASE, Reading

_PLAIN = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})


def is_passive_of(passive: Reading, active: Reading) -> bool:
    """Whether the whole of one text is "Y was V by X", and the whole of the other "X V Y"."""
    language, items = passive.language, passive.items
    if len(items) != len(active.items) + 2 or len(items) > 2 * PHRASE:
        return False
    copulas = [at for at, item in enumerate(items) if item.lemma in language.copulas]
    markers = [at for at, item in enumerate(items) if item.lemma in language.agent_markers]
    if len(copulas) != 1 or len(markers) != 1 or not 0 < copulas[0] < markers[0] - 1:
        return False
    be, by = copulas[0], markers[0]
    agent, (verb, *particles), patient = items[by + 1 :], items[be + 1 : by], items[:be]
    words = [*agent, verb, *particles, *patient]
    return (
        bool(agent)
        and [word.key for word in words] == active.keys
        and all(word.pos in _PLAIN for word in (*agent, *patient))
        and all(word.pos == "ADP" for word in particles)
        and all(
            word.text in (other.text, other.text.lower(), other.text.capitalize())
            or (
                word is verb
                and (verb.lemma == other.lemma or spelling(verb.text) == spelling(other.text))
            )
            for word, other in zip(words, active.items, strict=True)
        )
        and not (passive.goes_on(be + 1) or active.goes_on(len(agent)))
        and is_past(passive, be) == is_past(active, len(agent))
    )


def unmoved_passives(pair: Comparison) -> Iterator[Change]:
    """ "X V Y" has become "X was V by Y"."""
    language = pair.language
    for side in pair.sides:
        text, pairs = side.text, side.pairs
        for by in (*side.spare, *side.spare_grammar):
            verb, noun, subject = by - 1, by + 1, by - 3
            if (
                text.lemma(by) in language.agent_markers
                and language.auxiliaries.get(text.lemma(by - 2)) == "voice"
                and by - 2 not in pairs
                and verb in pairs
                and (pairs.get(subject), pairs.get(noun)) == (pairs[verb] - 1, pairs[verb] + 1)
            ):
                words = [subject, verb, noun]
                yield side.change("role-swap", words, [pairs[at] for at in words])
