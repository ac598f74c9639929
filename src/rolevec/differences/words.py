"""What the spelling of a word shows: its key, its contractions, and whether it is an identifier."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rolevec.differences.items import WORD, Item, spelling, stem
from rolevec.differences.word_lists import WordLists, word_lists
from rolevec.syntax.language import Language, parse_language

_WORDS = re.compile(r"[^\W\d_]+(?:(?:[-'’,;—–…]|--|\.\.\.)[^\W\d_]+)*|(?:[^\W\d_]\.)+[^\W\d_]")
_DIFFERENCE = re.compile("[a-z]-[a-z]")
_HUMPS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Spelt(NamedTuple):
    """The fields of an `Item` that one word gives."""

    key: str
    text: str
    lemma: str
    pos: str


def key_of(lemma: str, language: Language) -> str:
    """A small word has a key of its own, or "note" could stand for "not"."""
    small = lemma in language.negations or lemma in language.modal_class
    if small or lemma in word_lists(language.code).relations_of:
        return lemma.upper()
    return stem(lemma, language.endings)


def with_whole_contractions(items: list[Item], language: Language) -> list[Item]:
    """Readers know "can't", but not its tokens "ca" and "n't"."""
    lists = word_lists(language.code)
    for first, second in pairwise(items):
        if second.lemma in lists.clitics and _owns_nothing(spelling(first.text), lists):
            second.lemma, second.pos = lists.clitics[second.lemma], "AUX"
            second.key = key_of(second.lemma, language)
        is_clitic = second.lemma in language.negations or second.pos == "AUX"
        if is_clitic and first.sort == WORD and first.span[1] == second.span[0]:
            first.span = second.span = first.span[0], second.span[1]
    return items


def _owns_nothing(word: str, lists: WordLists) -> bool:
    """Whether an "'s" after this word is a verb."""
    return word in lists.determiners or word in lists.question_of


@lru_cache(maxsize=65_536)
def plain_word(text: str, lemma: str, pos: str, source: str) -> list[Spelt]:
    """Like `read_word`, in the language whose file has this text, but nothing for a literal."""
    language = language_of(source)
    is_plain = is_words(text, language.script, word_lists(language.code))
    return read_word(text, lemma, pos, language) if is_plain else []


@lru_cache(maxsize=16)
def language_of(source: str) -> Language:
    """A Language cannot be the key of a cache, but the text of its file can."""
    return parse_language(source or 'code = ""')


def read_word(text: str, lemma: str, pos: str, language: Language) -> list[Spelt]:
    """The words in a token. Where the language has its lists, a key goes by spelling alone."""
    lists, written = word_lists(language.code), spelling(text)
    if not (lists.irregular and language.endings):
        return [Spelt(key_of(lemma, language), text, lemma, pos)]
    is_joined = written in lists.contractions or "'" in written[1:]
    if is_joined and (parts := _contraction(written, pos, language)):
        return parts
    if written in lists.person_of:
        base = lemma = language.same_words.get(written, written)
    elif written in lists.base_of:
        base = lists.base_of[written]
        lemma = base if base in language.auxiliaries else lemma
    elif written in language.same_words or written in lists.clitics:
        base = lemma = language.same_words.get(spelling(lemma), spelling(lemma))
    else:
        base = written
    return [Spelt(key_of(base, language), text, lemma, pos)]


def _contraction(written: str, pos: str, language: Language) -> list[Spelt]:
    """The two words of "DON'T", which the tokeniser has left as one."""
    lists = word_lists(language.code)
    clitic = next((each for each in lists.clitics if written.endswith(each)), "")
    host, clitic = lists.contractions.get(written, (written.removesuffix(clitic), clitic))
    if not (host and clitic) or (written in lists.contractions and pos == "NOUN"):
        return []
    first = lists.base_of.get(host) or language.same_words.get(host, host)
    second = lists.clitics.get(clitic) or language.same_words.get(clitic, clitic)
    if second in language.negations:
        tags = "AUX", "PART"
    elif clitic != "'s" or _owns_nothing(host, lists):
        tags = "PRON", "AUX"
    else:
        second, tags = clitic, (pos, "PART")
    words = zip((host, clitic), (first, second), tags, strict=True)
    return [Spelt(key_of(lemma, language), text, lemma, tag) for text, lemma, tag in words]


@lru_cache(maxsize=65_536)
def is_words(text: str, script: str, lists: WordLists) -> bool:
    """Whether a chunk holds ordinary words, and not a literal."""
    # Accents and the vowel signs of many scripts are no letters to a regular expression.
    letters = "".join(c for c in text if not unicodedata.category(c).startswith("M"))
    if (
        _DIFFERENCE.fullmatch(text)
        or not _WORDS.fullmatch(letters)
        or _is_identifier(letters, lists)
    ):
        return False
    return all(unicodedata.name(c, "").startswith(script.upper()) for c in letters if c.isalpha())


def _is_identifier(word: str, lists: WordLists) -> bool:
    """ "getUser" and "ValueError" are, and "iPhone" and "GitHub" are not."""
    word = re.split("[-'’]", word)[0]
    humps = [hump.lower() for hump in _HUMPS.findall(word)]
    if len(humps) < 2 or not word.isascii() or not word.isalpha():
        return False
    is_compound = humps[0] in lists.identifier_starts or humps[-1] in lists.identifier_ends
    return (word[0].islower() or is_compound) and not is_brand(word, lists)


def is_brand(word: str, lists: WordLists) -> bool:
    """Whether it is a name with an inner capital, which people type in any case."""
    initial = word[:1] in lists.name_initials and word[1:2].isupper()
    is_like_iphone = initial and word[1:].lower() not in lists.identifier_ends
    return is_like_iphone or word.lower() in lists.camel_case_names
