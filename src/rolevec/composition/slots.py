"""The syntactic slot of each word, by which Full Additive and the dual space tell words apart."""

from rolevec.syntax.parse import Parse

SLOTS = ("subject", "verb", "object", "recipient", "modifier", "noun", "adverb", "other")
_BY_POS = {"VERB": "verb", "ADJ": "modifier", "ADV": "adverb", "PART": "adverb"}
_BY_POS |= dict.fromkeys(("ADP", "AUX", "CCONJ", "SCONJ", "INTJ", "PUNCT"), "other")
_BY_ROLE = {"agent": "subject", "patient": "object", "recipient": "recipient"}
_BY_ROLE |= dict.fromkeys(("modifier", "number", "determiner"), "modifier")


def slots_of(parse: Parse) -> list[str]:
    """Subject and object are the logical ones. A word with several links takes its first."""
    pos = parse.tokens.pos
    slots = [_BY_POS.get(tag, "noun") for tag in pos]
    for _, role, word in reversed(parse.arcs):
        if role in _BY_ROLE and pos[word] not in _BY_POS:
            slots[word] = _BY_ROLE[role]
    return slots
