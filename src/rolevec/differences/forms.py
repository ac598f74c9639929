"""Changes in the form of a word that both texts have: its tense, number or case."""

from collections.abc import Iterator

from rolevec.differences.comparison import Change, Comparison
from rolevec.differences.items import WORD, Item, spelling
from rolevec.differences.reading import Reading
from rolevec.differences.words import is_brand
from rolevec.syntax.clauses import ARGUMENTS
from rolevec.syntax.tree import DENIED


def changed_forms(pair: Comparison) -> Iterator[Change]:
    a, b = pair.a, pair.b
    for x, y in pair.pairs.items():
        ours, theirs = a.items[x], b.items[y]
        is_verb = "VERB" in (ours.pos, theirs.pos)  # Its auxiliaries may have changed.
        if ours.sort != WORD or (ours.text == theirs.text and not is_verb):
            continue
        left, right = [*a.auxiliaries.get(x, ()), x], [*b.auxiliaries.get(y, ()), y]
        if _case_counts(ours, theirs) and not is_brand(ours.text, a.lists):
            yield Change("literal", [x], [y])
        elif _is_acronym(a, x) != _is_acronym(b, y) and not _may_be_acronym(pair, x, y):
            yield Change("substitution", [x], [y])
        elif not pair.same_keys and _helps(a, x) and _helps(b, y):
            continue  # Its verb answers for it.
        elif not _same_form(pair, left, right):
            yield Change(_kind(pair, left, right), left, right)


def _kind(pair: Comparison, left: list[int], right: list[int]) -> str:
    a, b, x, y = pair.a, pair.b, left[-1], right[-1]
    ours, theirs = a.items[x], b.items[y]
    if a.has_form(x, DENIED) != b.has_form(y, DENIED):
        return "negation"
    if ours.lemma == theirs.lemma and ours.lemma in a.lists.persons:
        owns = "possessor" in a.roles(x) ^ b.roles(y)
        return "pronoun" if owns and not pair.is_reworded else "substitution"
    same_verb = ours.lemma == theirs.lemma and {ours.pos, theirs.pos} <= {"VERB", "AUX"}
    return "tense" if same_verb and changes_time(pair, x, y) else "substitution"


def changes_time(pair: Comparison, x: int, y: int) -> bool:
    """Whether two verbs are about different times. "Has paid" may be about that of "paid"."""
    times = []
    for text, verb in (pair.a, x), (pair.b, y):
        if not text.is_finite(verb) or _hides_tense(text, verb):
            return False
        past, perfect, _ = tense(text, [*text.auxiliaries.get(verb, ()), verb])
        times.append((past, perfect))
    (past, perfect), (other_past, other_perfect) = times
    return past != other_past and perfect == other_perfect


def _hides_tense(text: Reading, verb: int) -> bool:
    """ "They cut" may be past, and so is the "charge" of "did you cancel and charge"."""
    word = spelling(text.items[verb].text)
    shares = word == text.lemma(verb) and "conjunct" in text.roles(verb)
    return verb not in text.auxiliaries and (shares or word in text.language.unchanged_pasts)


def _is_acronym(text: Reading, at: int) -> bool:
    word = text.items[at].text.replace(".", "")
    return word.isupper() and word.lower() in text.lists.acronyms


def _may_be_acronym(pair: Comparison, x: int, y: int) -> bool:
    """Capitals show nothing after an article, as in "the us", or in a text that has only them."""
    return any(
        text.text.isupper() or text.follows_article(at) for text, at in ((pair.a, x), (pair.b, y))
    )


def _helps(text: Reading, at: int) -> bool:
    return at in text.auxiliaries.get(text.grammar.get(at, -1), ())


def _case_counts(ours: Item, theirs: Item) -> bool:
    """UserId is not UserID, but GitHub is github."""
    texts = ours.text, theirs.text
    inner = all(text[1:] != text[1:].lower() and not text.isupper() for text in texts)
    return inner and texts[0] != texts[1] and texts[0].lower() == texts[1].lower()


def _same_form(pair: Comparison, left: list[int], right: list[int]) -> bool:
    """`left` and `right` are one word in the two texts, after its auxiliaries."""
    a, b, x, y = pair.a, pair.b, left[-1], right[-1]
    ours, theirs = a.items[x], b.items[y]
    alike = spelling(ours.text) == spelling(theirs.text)
    if not alike and ours.lemma != theirs.lemma:
        return False
    helpers = (
        [pair.pairs.get(at) for at in left[:-1]],
        [pair.right.pairs.get(at) for at in right[:-1]],
    )
    # If one parse alone calls a shared word an auxiliary, that word answers for itself.
    if not pair.same_keys and (all(helpers) or any(None in group for group in helpers)):
        return tense(a, left) == tense(b, right)
    if alike:
        return True
    if ours.lemma in pair.language.auxiliaries:  # "Is", "are" and "'s"
        return tense(a, [x]) == tense(b, [y])
    if not (_is_variant(a, x) and _is_variant(b, y)):
        return False
    # "Him" is "he" in the same role, but "my" is not "me".
    pronoun = "PRON" in (ours.pos, theirs.pos) and not a.is_grammar(x)
    if ours.lemma in pair.language.question_words:  # "Who" and "whom"
        return True
    return not pronoun or not (a.roles(x) & b.roles(y)).isdisjoint(ARGUMENTS)


def _is_variant(text: Reading, at: int) -> bool:
    """Whether a word is its lemma, or a contraction or case of it."""
    word = spelling(text.items[at].text)
    return text.lemma(at) in (word, text.language.same_words.get(word)) or word.startswith("'")


def tense(text: Reading, group: list[int]) -> tuple[bool, bool, bool]:
    """Whether a verb with its auxiliaries is past, perfect and progressive. Voice is no tense."""
    perfect = any(text.language.auxiliaries[text.lemma(at)] == "perfect" for at in group[:-1])
    return is_past(text, group[0]), perfect, any(text.goes_on(at) for at in group)


def is_past(text: Reading, at: int) -> bool:
    item, language = text.items[at], text.language
    word = spelling(item.text)
    if item.lemma in language.auxiliaries:
        return word in language.past_auxiliaries
    if word == item.lemma:
        # "She cut" must be past, or it would be "she cuts".
        return word in language.unchanged_pasts and _has_plain_subject(text, at)
    return not (word.endswith(tuple(language.present_endings)) or text.goes_on(at))


def _has_plain_subject(text: Reading, verb: int) -> bool:
    below = text.below.get(verb, ())
    subjects = [text.items[at] for at, role in below if role == "agent" and at < verb]
    singular = len(subjects) == 1 and spelling(subjects[0].text) == subjects[0].lemma
    return singular and subjects[0].pos != "PRON" and all(role != "modal" for _, role in below)
