"""Pairs from families.txt, with its slots filled from parsed questions and sentences."""

import random
import re
from collections.abc import Iterator

from spacy.tokens import Doc

from recipes.judge.edits import said
from recipes.judge.examples import DIFFERENT, SAME, Example
from recipes.judge.lexicon import Lexicon, fields
from recipes.judge.moves import core

PAIRS_FOR_A_FAMILY, PAIRS_FOR_A_FRAME = 26, 170  # A frame is a family with slots.
SHARE_THAT_DIFFERS = 0.38
HOW_TO = re.compile(r"How (?:(?:can|do|should) I|to) ([a-z][^?.]{8,55})\?")


def fillers_in(doc: Doc) -> Iterator[tuple[str, str]]:
    """What a sentence offers: a slot's name, and words for it."""
    first, last = doc[0], doc[-1]
    is_command = first.tag_ == "VB" and first.dep_ == "ROOT" and first.lower_ != "let"
    if asked := HOW_TO.fullmatch(doc.text):
        yield "do", asked[1]
    elif is_command and 3 < len(doc) < 10 and not first.is_stop:
        yield "do", said(doc, list(range(len(doc) - last.is_punct)))
    elif last.text == "." and 4 < len(doc) < 11 and first.tag_[:2] in ("DT", "NN"):
        yield "claim", said(doc, list(range(len(doc) - 1)))

    for noun in (token for token in doc if token.dep_ in ("dobj", "pobj")):
        phrase = core(noun)
        opening = doc[phrase[0]]
        words = phrase[1:] if opening.lower_ in ("a", "the") else phrase
        if len(phrase) > 3 or any(doc[i].is_stop for i in words):
            continue
        if noun.tag_ == "NNS" and opening.dep_ in ("amod", "compound"):
            yield "things", said(doc, phrase)
        elif noun.tag_ in ("NN", "NNP") and len(phrase) > 1:
            yield "thing", said(doc, phrase)


def drawn_slots(
    fillers: dict[str, list[str]], lexicon: Lexicon, rng: random.Random
) -> dict[str, str]:
    slots = {name: rng.choice(found) for name, found in fillers.items()}
    verb, _, rest = slots["do"].partition(" ")
    participle = lexicon.inflected(verb, "VBG") or verb
    return slots | {"doing": f"{participle} {rest}", "other": rng.choice(fillers["thing"])}


def families(docs: list[Doc], lexicon: Lexicon, rng: random.Random) -> Iterator[Example]:
    fillers: dict[str, list[str]] = {"do": [], "thing": [], "things": [], "claim": []}
    for doc in docs:
        for slot, words in fillers_in(doc):
            fillers[slot].append(words)

    for _, groups in fields("families.txt", "; "):
        is_frame = "{" in groups[0][0]
        pairs_in_groups = [len(group) * (len(group) - 1) for group in groups]
        for _ in range(PAIRS_FOR_A_FRAME if is_frame else PAIRS_FOR_A_FAMILY):
            slots = drawn_slots(fillers, lexicon, rng)
            [group] = rng.choices(groups, pairs_in_groups)
            pair, evidence = rng.sample(group, 2), SAME
            if rng.random() < SHARE_THAT_DIFFERS:
                foils = [text for other in groups if other is not group for text in other]
                pair[1], evidence = rng.choice(foils), DIFFERENT
            filled = [text.format(**slots) for text in pair]
            a, b = (text[0].upper() + text[1:] for text in filled)
            yield Example("frame" if is_frame else "family", a, b, evidence)
