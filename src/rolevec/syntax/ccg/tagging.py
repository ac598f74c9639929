"""An English word's Penn tag and lemma, from its category where the file gives none."""

import json
import re
from functools import cache

from rolevec.syntax.ccg.categories import (
    Category,
    Token,
    functors,
    goal,
    is_connective,
    is_nominal,
    is_predicate,
    modifier_level,
)
from rolevec.syntax.language import ENGLISH, english
from rolevec.syntax.morphology import POS_OF_TAG, Lemmatiser
from rolevec.syntax.tree import normal_form

_TABLES = ENGLISH / "parser" / "lemmas.json"
_BY_VERB_FORM = {"b": "VBP", "pt": "VBN", "pss": "VBN", "ng": "VBG", "to": "TO"}
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "this", "that", "these", "those", "there"}


def tagged(token: Token, category: Category, *, first: bool) -> Token:
    """The token with all of its fields. `first` is for a word whose capital says nothing."""
    # A parser that was given untokenised text leaves "1945?" as one word.
    word = re.sub(r"^(\w+)[.,;:?!]+$", r"\1", normal_form(token.text).replace("’", "'"))
    name = token.text[0].isupper() and not (first and _is_common(word))
    # POS is the Penn tag of "'s", but also what parsers write when they have no tag.
    given = token.tag in POS_OF_TAG and token.tag != "POS"
    tag = token.tag if given else _tag(word, category, name)
    if token.lemma:
        lemma = normal_form(token.lemma)
        return Token(token.text, tag, english().same_words.get(lemma, lemma))
    return Token(token.text, tag, _lemmatiser()(word, tag))


def _tag(word: str, category: Category, name: bool) -> str:
    result, level = goal(category), modifier_level(category)
    arguments = [step.argument for step in functors(category)]
    if word in ("'s", "'") and result.name == "NP" and arguments:
        return "POS"
    if not any(map(str.isalnum, word)):
        return "." if is_connective(category) or word in "()[]{}\"'`" else "SYM"
    if is_connective(category):
        return "CC" if result.name == "conj" else "XX"
    if word in english().numbers or re.fullmatch(r"[-+]?[\d.,/]+", word):
        return "CD"
    if word in english().relative_pronouns and any(map(is_predicate, arguments)):
        return "WDT"
    if level == 0:
        return _modifier_tag(word, name) if is_nominal(arguments[0]) else "RB"
    if level or result.name == "PP":
        return "IN" if arguments else "RB"
    if result.name == "S":
        return _predicate_tag(word, result.feature)
    if result.name == "NP" and arguments:
        possessive = word in english().same_words and word not in english().articles
        return "PRP$" if possessive else "DT"
    return "RP" if result.name == "PR" else _noun_tag(word, name)


def _modifier_tag(word: str, name: bool) -> str:
    """N/N is "big" in "big house", but "rice" in "rice cake". Only the lexicon tells them apart."""
    if word in english().quantifier_class or word in english().articles:
        return "DT"
    if word in english().negations:
        return "RB"
    return (not name and _adjective_tag(word)) or _noun_tag(word, name)


def _adjective_tag(word: str) -> str | None:
    for tag in ("JJR", "JJS"):
        if _lemmatiser()(word, tag) != word and not _is_noun(word):
            return tag
    return "JJ" if word in _lemmas("adj") else None


def _predicate_tag(word: str, form: str) -> str:
    if form == "adj":
        return _adjective_tag(word) or "JJ"
    if form in ("em", "bem", "qem", "wq", "for"):
        return "WRB" if word in english().question_words else "IN"
    if form in _BY_VERB_FORM:
        return _BY_VERB_FORM[form]
    if word == "'d" or english().same_words.get(word, word) in english().modal_class:
        return "MD"
    if word.endswith("s"):
        return "VBZ"
    # "Saw" is more often the past of "see" than a verb of its own, but "seed" is no past.
    return "VBP" if word.endswith("ed") and word in _lemmas("verb") else "VBD"


def _noun_tag(word: str, name: bool) -> str:
    if english().same_words.get(word, word) in _PRONOUNS:
        return "PRP"
    if name:
        return "NNP"
    singular = word.endswith(("ss", "us", "is")) or (len(word) < 4 and word != "men")
    return "NN" if singular or _lemmatiser()(word, "NNS") == word else "NNS"


def _is_noun(word: str) -> bool:
    return _lemmatiser()(word, "NNS") in _lemmas("noun")


def _is_common(word: str) -> bool:
    return _is_noun(word) or _adjective_tag(word) is not None


@cache
def _lemmatiser() -> Lemmatiser:
    return Lemmatiser(_TABLES)


@cache
def _lemmas(kind: str) -> frozenset[str]:
    return frozenset(json.loads(_TABLES.read_bytes())["lemmas"][kind].split())
