"""An English word's part of speech and lemma, from its spelling, Penn tag and label.

spaCy's attribute ruler and lemmatiser would take as long as the parser. This is cached by word.
"""

import json
from pathlib import Path

from rolevec.syntax.language import english

_POS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "DET": "DT PDT WDT",
    "PRON": "PRP PRP$ WP WP$ EX",
    "NUM": "CD",
    "CCONJ": "CC",
    "PART": "TO POS",
    "INTJ": "UH",
    "SYM": "SYM $ #",
    "PUNCT": ". , : `` '' -LRB- -RRB- LRB RRB HYPH NFP",
}
POS_OF_TAG = {tag: pos for pos, tags in _POS.items() for tag in tags.split()}

# Taggers do not tell these from the "after" of "after paying", which is a preposition.
_CONJUNCTIONS = (
    "if unless because cause although though while whilst whereas whether as so once lest"
)
CONJUNCTIONS = frozenset([*_CONJUNCTIONS.split(), "when", "whenever", "where", "wherever"])

_PLURAL = (("s", ""), ("ies", "y"), ("es", ""), ("ves", "f"), ("men", "man"))
_PAST = (("ed", "e"), ("ied", "y"), ("ed", ""))
_ENDINGS = {
    "NNS": ("noun", _PLURAL),
    "VBZ": ("verb", _PLURAL),
    "VBD": ("verb", _PAST),
    "VBN": ("verb", _PAST),
    # "Singing" is of "sing", since "singe" keeps its e to stay apart from it.
    "VBG": ("verb", (("nging", "ng"), ("ing", "e"), ("ing", ""))),
    "VBP": ("verb", ()),
    "JJR": ("adj", (("er", "e"), ("er", ""))),
    "JJS": ("adj", (("est", "e"), ("est", ""))),
}
_INFLECTED = {"NN": ("noun", ("NNS",)), "VB": ("verb", ("VBZ", "VBG", "VBD"))}
_LABEL_CLASSES = {"aux": "aux", "auxpass": "aux", "mark": "mark", "det": "det", "predet": "det"}
SHORTEST_RETAGGED = 6  # A shorter unknown word, such as "https", is often a name.


def label_class(label: str) -> str:
    """As much of a label as bears on the part of speech."""
    return _LABEL_CLASSES.get(label, "")


def part_of_speech(lemma: str, tag: str, label: str) -> str:
    pos, label = POS_OF_TAG.get(tag, "X"), label_class(label)
    if pos == "PUNCT" and any(character.isalnum() for character in lemma):
        return "X"
    if pos == "VERB" and (label == "aux" or lemma == "be"):
        return "AUX"
    if pos == "ADP" and label == "mark":
        return "SCONJ"
    if pos == "DET" and label != "det":
        return "PRON"
    return pos


class Lemmatiser:
    """Irregular forms are listed. Any other loses the first ending that leaves a known lemma."""

    def __init__(self, tables: Path) -> None:
        content = json.loads(tables.read_bytes())
        self._irregular: dict[str, dict[str, str]] = content["irregular"]
        self._lemmas = {kind: set(words.split()) for kind, words in content["lemmas"].items()}

    def despite_tag(self, word: str, tag: str) -> str:
        """The lemma, for a tagger that sees a word's first piece, and so can miss its ending."""
        lemma = self(word, tag)
        kind, other_tags = _INFLECTED.get("VB" if tag.startswith("VB") else tag, ("", ()))
        if not kind or lemma in self._lemmas[kind] or len(word) < SHORTEST_RETAGGED:
            return lemma
        readings = (self(word, other) for other in other_tags)
        return next((each for each in readings if each in self._lemmas[kind]), lemma)

    def __call__(self, word: str, tag: str) -> str:
        if word == "'s" and tag.startswith("V"):
            return "be"
        if word == "'d":
            return "would" if tag == "MD" else "have"
        if word in english().same_words and tag not in ("NN", "NNP"):
            return english().same_words[word]
        if tag not in _ENDINGS:
            return word
        kind, endings = _ENDINGS[tag]
        if tag == "VBP" and word in self._lemmas[kind]:
            return word  # "They found" is the past of "find", but "they lay" need not be of "lie".
        if word in self._irregular[kind]:
            return self._irregular[kind][word]
        stems = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
        known = next((stem for stem in stems if stem in self._lemmas[kind]), None)
        if known or not stems or word in self._lemmas[kind] or kind == "adj":
            return known or word
        return (stems[0] if endings is _PLURAL else stems[-1]) or word
