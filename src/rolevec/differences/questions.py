"""The forms of a question: with its question word first or in place, and with a polite modal."""

from rolevec.differences.items import QUESTION, WORD
from rolevec.differences.reading import PHRASE, Reading


def asks_in_place(text: Reading) -> bool:
    """Whether it ends in a question phrase and mark, as "The shop opens when?" does."""
    if text.keys[-1:] != [QUESTION]:
        return False
    for at in reversed(range(len(text.items) - 1)[-PHRASE:]):
        if text.lemma(at) in text.language.question_words:
            return True
        if text.items[at].pos in ("VERB", "AUX"):
            break
    return False


def is_fronting_of(fronted: Reading, plain: Reading) -> bool:
    """Whether one is "W aux X Y", and the other "X aux Y W", by word order alone."""
    if fronted.opens_question and plain.opens_question:  # "In which … ?" and "Which … in?"
        moved = fronted.keys[1:] + fronted.keys[:1]
        return fronted.lemma(0) in fronted.lists.plain_relations and moved == plain.keys
    if not (fronted.opens_question and asks_in_place(plain)):
        return False
    verb = next((at for at in range(1, PHRASE) if _is_auxiliary(fronted, at)), None)
    if verb is None:
        return False
    phrase, helper, rest = fronted.keys[:verb], fronted.keys[verb], fronted.keys[verb + 1 :]
    keys = plain.keys[:-1]
    if keys[-verb:] != phrase:
        return False
    keys = keys[:-verb]
    if keys and keys[-1:] != rest[-1:] and plain.items[len(keys) - 1].pos == "ADP":
        keys.pop()  # "At what time". The word itself is reported.
    if keys == rest:
        return fronted.language.auxiliaries.get(fronted.lemma(verb)) == "nothing"
    return any(
        keys == [*rest[:at], helper, *rest[at:]] for at in range(1, min(len(keys), 2 * PHRASE))
    )


def asks_in_general(text: Reading) -> str:
    """The subject of a question about what anyone can do, as in "how do I", or else ""."""
    lists = text.lists
    for at in range(min(len(text.items), PHRASE)):
        word, helper, subject = map(text.lemma, range(at, at + 3))
        asks = helper in lists.asking_modals or (word == "how" and helper == "do")
        if asks and word in text.language.question_words and subject in lists.generic_subjects:
            return subject
    return ""


def is_polite_modal(text: Reading, at: int) -> bool:
    """As in "how can I" and "could you", but not in "how much can I" or "how can you not"."""
    lists = text.lists
    before, modal, subject, after = map(text.lemma, range(at - 1, at + 3))
    if not {subject, after}.isdisjoint(text.language.negations):
        return False
    if before in lists.how_words:
        return modal in lists.asking_modals
    opens = text.opens(at) or at in text.pauses or before in lists.asides
    return opens and modal in lists.requesting_modals and subject in lists.addressees


def _is_auxiliary(text: Reading, at: int) -> bool:
    lemma, language = text.lemma(at), text.language
    return (lemma in language.auxiliaries or lemma in language.modal_class) and (
        text.items[at].sort == WORD
    )
