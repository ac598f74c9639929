"""Changes to a sentence's words: some keep its meaning, and most do not."""

import random
import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from spacy.tokens import Doc, Token

from recipes.judge.examples import DIFFERENT, SAME
from recipes.judge.lexicon import Lexicon
from recipes.judge.moves import child, core, whole

FILLERS = ("really", "actually", "just", "also", "please", "simply", "indeed", "the")
QUALIFIERS = ("almost", "allegedly", "rarely", "never", "partly", "secretly", "no longer")
QUALIFIERS += ("only", "sometimes", "barely", "wrongly")
CONTRACTED = {"n't": "not", "'m": "am", "'re": "are", "'ll": "will", "'ve": "have"}
CLIPPED = ("ca", "wo", "ai", "sha")  # What stands before "n't" in "can't" and its like
NEGATABLE = ("is", "are", "was", "were", "can", "will", "should", "would", "could")
# Our list of phrases gives only one sense of these.
AMBIGUOUS = ("called", "one", "second", "is in", "under", "from", "if", "each", "few", "many")
SYMMETRIC = re.compile(r"is|was|are|were|met|(marr|known|called|resembl|border).*")


class Edit(NamedTuple):
    """New text for some tokens, by position, and the log odds that the meaning survives."""

    words: dict[int, str]
    evidence: float


def put(span: list[int], text: str) -> dict[int, str]:
    return dict.fromkeys(span, "") | {span[0]: text}


def said(doc: Doc, span: list[int]) -> str:
    """A span's words, as they would be written inside a sentence."""
    text = doc[span[0] : span[-1] + 1].text
    keeps_capital = (
        span[0] > 0 or doc[0].tag_.startswith("NNP") or doc[0].text == "I" or not doc[0].is_title
    )
    return text if keeps_capital else text[0].lower() + text[1:]


def names(doc: Doc) -> list[list[int]]:
    """Runs of proper nouns."""
    runs: list[list[int]] = []
    for token in doc:
        if token.tag_.startswith("NNP"):
            if runs and runs[-1][-1] == token.i - 1:
                runs[-1].append(token.i)
            else:
                runs.append([token.i])
    return runs


def interchangeable(one: Token, other: Token) -> bool:
    """Whether two words may well trade places and leave the meaning as it was."""
    if one.lower_ == other.lower_ or one in other.conjuncts:
        return True
    if one.head == other.head and one.dep_ == other.dep_ != "prep":
        return True
    for modifier, noun in ((one, other), (other, one)):
        if modifier.dep_ in ("appos", "compound") and modifier.head == noun:
            return True
    is_subject = one.dep_ in ("nsubj", "nsubjpass")
    return is_subject and one.head == other.head and bool(SYMMETRIC.fullmatch(one.head.lower_))


class Editor:
    """Each method yields the edits of one kind that a sentence allows."""

    def __init__(self, lexicon: Lexicon, docs: list[Doc], rng: random.Random) -> None:
        self.lexicon, self.rng = lexicon, rng
        self.names = [said(doc, run) for doc in docs for run in names(doc)]
        phrases = (token for doc in docs for token in doc if token.dep_ == "prep")
        self.asides = [
            said(token.doc, whole(token))
            for token in phrases
            if token.head.tag_.startswith("VB") and 1 < len(whole(token)) < 6
        ]
        # The kinds that keep the meaning and those that change it, by how often each goes first
        self.keeping = {
            self.synonym: 5,
            self.loose_synonym: 1.5,
            self.same_phrase: 2,
            self.filler: 0.6,
            self.spelt_out: 6,
        }
        self.changing = {
            self.swap_names: 18,
            self.swap_adjectives: 4,
            self.swap_words: 3,
            self.swap_arguments: 3,
            self.contrast: 6,
            self.loose_contrast: 2.5,
            self.other_phrase: 2.5,
            self.other_name: 1.2,
            self.other_number: 1,
            self.negation: 1.2,
            self.negative_prefix: 12,
            self.qualifier: 0.6,
            self.omission: 2,
            self.aside: 0.5,
        }

    def _replaced(self, doc: Doc, choices: dict, evidence: float) -> Iterator[Edit]:
        for token in doc:
            entry = self.lexicon.entry(token)
            if not choices.get(entry) or token.dep_ in ("aux", "auxpass") or child(token, "prt"):
                continue
            lemma = self.rng.choice(choices[entry])
            word = self.lexicon.inflected(lemma, token.tag_)
            if not word or entry[1] in ("be", "have", "do", "not"):
                continue
            if evidence < 0 or self.lexicon.has_sense_of(entry, lemma):
                yield Edit({token.i: word}, evidence)
            elif self.rng.random() < 0.3:  # Then the teacher alone says whether it fits.
                yield Edit({token.i: word}, 0.0)

    def _rephrased(self, doc: Doc, choices: dict, evidence: float) -> Iterator[Edit]:
        start = 0
        while start < len(doc):
            for stop in range(min(start + 4, len(doc)), start, -1):
                span = list(range(start, stop))
                if ("", text := said(doc, span)) in self.lexicon.phrases.same:
                    if choices["", text] and self._safe(doc[start], text, evidence):
                        yield Edit(put(span, self.rng.choice(choices["", text])), evidence)
                    break
            start = stop

    @staticmethod
    def _safe(token: Token, text: str, evidence: float) -> bool:
        """Whether a word with several senses has the one that our list means."""
        if text == "to":
            return token.head.dep_ == "advcl" and token.dep_ == "aux"
        if text == "about":
            return token.dep_ in ("quantmod", "advmod")
        if text in ("can", "must", "should") and token.doc[-1].text == "?":
            return False
        return text != "like" and (evidence < 0 or text not in AMBIGUOUS)

    def synonym(self, doc: Doc) -> Iterator[Edit]:
        return self._replaced(doc, self.lexicon.words.same, 3.5)

    def loose_synonym(self, doc: Doc) -> Iterator[Edit]:
        return self._replaced(doc, self.lexicon.wordnet.same, 1.0)

    def same_phrase(self, doc: Doc) -> Iterator[Edit]:
        return self._rephrased(doc, self.lexicon.phrases.same, SAME)

    def filler(self, doc: Doc) -> Iterator[Edit]:
        # Any sentence allows one, so they would crowd out the other kinds.
        for token in doc if self.rng.random() < 0.2 else ():
            if token.lower_ in FILLERS or token.text == ",":
                yield Edit({token.i: ""}, SAME)
            elif token.dep_ == "ROOT" and token.i and token.tag_.startswith("VB"):
                yield Edit({token.i: f"{self.rng.choice(FILLERS[:2])} {token.text}"}, SAME)

    def spelt_out(self, doc: Doc) -> Iterator[Edit]:
        """A contraction or a negative prefix as a word."""
        for token in doc[1:]:
            if token.lower_ in CONTRACTED and doc[token.i - 1].lower_ not in CLIPPED:
                yield Edit({token.i: CONTRACTED[token.lower_]}, SAME)
            elif token.lower_ in self.lexicon.affirmed and token.tag_.startswith("JJ"):
                negator = "non-" if token.dep_ == "amod" else "not "
                yield Edit({token.i: negator + self.lexicon.affirmed[token.lower_]}, SAME)

    def _swaps(self, doc: Doc, spans: list[tuple[Token, list[int]]]) -> Iterator[Edit]:
        for (one, first), (other, second) in combinations(spans, 2):
            if first[-1] + 1 < second[0] and not interchangeable(one, other):
                yield Edit(put(first, said(doc, second)) | put(second, said(doc, first)), DIFFERENT)

    def swap_names(self, doc: Doc) -> Iterator[Edit]:
        return self._swaps(doc, [(doc[run[-1]], run) for run in names(doc)])

    def swap_words(self, doc: Doc) -> Iterator[Edit]:
        for tags in (("NN",), ("NNS",), ("CD",), ("RB",), ("VBD", "VBN"), ("VBZ",)):
            words = [t for t in doc if t.tag_ in tags and not (t.is_stop and t.tag_[0] in "VR")]
            edits = list(self._swaps(doc, [(word, [word.i]) for word in words]))
            yield from self.rng.sample(edits, min(2, len(edits)))

    def swap_adjectives(self, doc: Doc) -> Iterator[Edit]:
        adjectives = [(token, [token.i]) for token in doc if token.tag_.startswith("JJ")]
        return self._swaps(doc, adjectives)

    def swap_arguments(self, doc: Doc) -> Iterator[Edit]:
        roles = ("nsubj", "nsubjpass", "dobj", "dative", "pobj")
        heads = [token for token in doc if token.dep_ in roles and token.tag_.startswith("NN")]
        return self._swaps(doc, [(token, core(token)) for token in heads[:4]])

    def contrast(self, doc: Doc) -> Iterator[Edit]:
        return self._replaced(doc, self.lexicon.words.other, DIFFERENT)

    def loose_contrast(self, doc: Doc) -> Iterator[Edit]:
        return self._replaced(doc, self.lexicon.wordnet.other, -4.0)

    def other_phrase(self, doc: Doc) -> Iterator[Edit]:
        return self._rephrased(doc, self.lexicon.phrases.other, DIFFERENT)

    def other_name(self, doc: Doc) -> Iterator[Edit]:
        for run in names(doc):
            name = self.rng.choice(self.names)
            if self.rng.random() < 0.4:
                run, name = [self.rng.choice(run)], name.split()[-1]
            if name not in doc.text:
                yield Edit(put(run, name), DIFFERENT)

    def other_number(self, doc: Doc) -> Iterator[Edit]:
        for token in doc:
            if digits := [n for n, character in enumerate(token.text) if character.isdigit()]:
                n = self.rng.choice(digits)
                digit = (int(token.text[n]) + self.rng.randrange(1, 10)) % 10
                yield Edit({token.i: f"{token.text[:n]}{digit}{token.text[n + 1 :]}"}, DIFFERENT)

    def negation(self, doc: Doc) -> Iterator[Edit]:
        """A negation added, removed, or moved to another verb."""
        added, removed = [], []
        for token in doc[1:]:
            if token.lower_ in NEGATABLE and not (child(token, "neg") or child(token.head, "neg")):
                added.append({token.i: f"{token.text} not"})
            if token.dep_ == "neg" and doc[token.i - 1].lower_ not in ("ca", "wo"):
                removed.append({token.i: ""})
        moved = [one | other for one in added for other in removed]
        return (Edit(words, DIFFERENT) for words in added + removed + 3 * moved)

    def negative_prefix(self, doc: Doc) -> Iterator[Edit]:
        """A prefix dropped, negated, or moved to another word."""
        for token in doc:
            if stem := self.lexicon.affirmed.get(token.lower_):
                affirmation = self.rng.choice((stem, stem, f"not {token.lower_}"))
                yield Edit({token.i: affirmation}, DIFFERENT)
                for other in doc:
                    if other.tag_ in ("JJ", "VBN") and other != token:
                        yield Edit({token.i: stem, other.i: f"not {other.text}"}, DIFFERENT)

    def qualifier(self, doc: Doc) -> Iterator[Edit]:
        for token in doc[1:]:
            if token.tag_ in ("VBD", "VBN", "VBZ") and not token.is_stop:
                yield Edit({token.i: f"{self.rng.choice(QUALIFIERS)} {token.text}"}, DIFFERENT)

    def omission(self, doc: Doc) -> Iterator[Edit]:
        """A modifier left out. The teacher helps to say whether it mattered."""
        for token in doc:
            span, label = whole(token), token.dep_
            if label in ("amod", "compound", "nummod") and not token.is_stop:
                yield Edit(put(span, ""), -1.0 if token.tag_ == "NNP" else -3.0)
            elif label in ("prep", "advcl", "relcl", "acl") and 1 < len(span) < len(doc) / 2:
                yield Edit(put(span, ""), DIFFERENT if len(span) > 3 else -3.0)
            elif label == "conj" and span[0] > 0 and doc[span[0] - 1].dep_ == "cc":
                yield Edit(put([span[0] - 1, *span], ""), DIFFERENT)

    def aside(self, doc: Doc) -> Iterator[Edit]:
        if len(doc) > 2:
            last = doc[-1 - doc[-1].is_punct]
            yield Edit({last.i: f"{last.text} {self.rng.choice(self.asides)}"}, DIFFERENT)
