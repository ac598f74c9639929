"""Resolve a shard's trees, and find its words and its phrases of a functor and an argument."""

from pathlib import Path

import numpy as np

from rolevec.arrays import pack
from rolevec.syntax import derivation as slot
from rolevec.syntax.clauses import Clauses
from rolevec.syntax.language import parse_language
from rolevec.syntax.links import links
from rolevec.training.corpus import stored_trees
from rolevec.training.work import Arrays

KINDS = (*slot.TRAINED, slot.INTRANSITIVE, slot.TRIPLE)
_KIND = {name: number for number, name in enumerate(KINDS)}

NOUN, VERB, ADJECTIVE, PREPOSITION, FUNCTION_WORD, IGNORED = range(6)
_CLASS = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADP": PREPOSITION}
_CLASS |= dict.fromkeys(("DET", "PRON", "ADV", "NUM", "PART", "SCONJ"), FUNCTION_WORD)
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})

Phrase = tuple[str, int, int, int]  # kind, functor, argument, and a triple's object or else -1


def resolve(trees: Path, language_file: str) -> Arrays:
    language = parse_language(language_file)
    lemmas: dict[str, int] = {}
    words: list[int] = []
    classes: list[int] = []
    starts: list[int] = []
    phrases: list[int] = []
    for tree in stored_trees(trees):
        start, clauses = len(words), Clauses(tree, language)
        words += [lemmas.setdefault(lemma, len(lemmas)) for lemma in tree.tokens.lemmas]
        classes += [_CLASS.get(pos, IGNORED) for pos in tree.tokens.pos]
        starts += [start + first for first in _sentence_starts(clauses)]
        for kind, functor, argument, third in find_phrases(clauses):
            phrases += (
                _KIND[kind],
                start + functor,
                start + argument,
                third if third < 0 else start + third,
            )
    return {
        "lemmas": pack(list(lemmas)),
        "words": np.array(words, np.int32),
        "classes": np.array(classes, np.uint8),
        "starts": np.array(starts, np.int32),
        "phrases": np.array(phrases, np.int32).reshape(-1, 4),
    }


def _sentence_starts(clauses: Clauses) -> list[int]:
    roots = clauses.heads[:]
    for word in clauses.order:
        roots[word] = roots[roots[word]]
    return [word for word, root in enumerate(roots) if not word or root != roots[word - 1]]


def find_phrases(clauses: Clauses) -> list[Phrase]:
    """The examples from which each kind of matrix is learnt (PLF 3.2)."""
    pos = clauses.pos
    found: list[Phrase] = []
    agents: dict[int, int] = {}
    patients: dict[int, int] = {}
    nouns: dict[int, int] = {}  # of adjectives
    adverbs: list[tuple[int, int]] = []
    for head, role, word in links(clauses):
        if role in slot.VERB_SLOTS:
            if role != "recipient":
                (agents if role == "agent" else patients)[head] = word
            if pos[head] == "VERB" and pos[word] in _NOMINAL:
                found.append((slot.VERB_SLOTS[role], head, word, -1))
        elif pos[head] in _NOMINAL:
            if role == "modifier" and pos[word] == "ADJ":
                nouns[word] = head
                found.append((slot.ADJECTIVE, word, head, -1))
            elif clauses.labels[word] == "det" or (role == "possessor" and pos[word] == "PRON"):
                found.append((slot.DETERMINER, word, head, -1))
        elif role == "negation" or (role == "modifier" and pos[word] == "ADV"):
            adverbs.append((word, head))

    for verb, agent in agents.items():
        if pos[verb] == "VERB" and pos[agent] in _NOMINAL:
            if verb not in patients:
                found.append((slot.INTRANSITIVE, verb, agent, -1))
            elif pos[patients[verb]] in _NOMINAL:
                found.append((slot.TRIPLE, verb, agent, patients[verb]))
    for adverb, head in adverbs:
        if pos[head] in ("VERB", "ADJ"):
            verbal = pos[head] == "VERB"
            found.append((slot.ADVERB if verbal else slot.DEGREE, adverb, head, -1))
            if (noun := (agents if verbal else nouns).get(head)) is not None:
                found.append(
                    (slot.ADVERB_SUBJECT if verbal else slot.DEGREE_NOUN, adverb, noun, -1)
                )
    for word, head in enumerate(clauses.heads):
        if clauses.labels[word] == "case" and pos[word] == "ADP" and pos[head] in _NOMINAL:
            found.append((slot.PREPOSITION, word, head, -1))
    return found
