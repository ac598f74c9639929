"""Near misses and true paraphrases, made by editing sentences and paraphrases.

Pairs that say the same and pairs that differ get the same harmless edits and the same ways of
typing, so that only the one harmful edit tells them apart.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import spacy
from spacy.tokens import Doc

from recipes.judge.edits import Edit, Editor, said
from recipes.judge.examples import SAME, Example, table
from recipes.judge.families import families
from recipes.judge.lexicon import Lexicon, fields
from recipes.judge.moves import MOVES, Layout
from recipes.judge.natural import sentences
from recipes.sentences import key
from rolevec.syntax.language import ENGLISH

# For each source: how many sentences to edit, and the most words in one.
SOURCES = {
    "enwiki": (12000, 26),
    "enwiki2015": (4000, 24),
    "oanc": (3000, 26),
    "onestop-news": (1500, 26),
    "tatoeba": (5000, 14),
    "wikibooks-cookbook": (1200, 16),
    "coco-captions": (1000, 14),
}
SENTENCES_FOR_A_WORD = 4
PARAPHRASES = 7000
NEGATIVE_SENTENCES = 2500
NEGATIVE_WORD = re.compile(r" (un|in|im|il|non)\w+(able|ible|ed|al|ent|ly|wn) ")
NAME = re.compile(r" [a-z,]+ [A-Z]")
TIDY_SENTENCE = re.compile(r'[^"“”;\[]*[.?]')
NEEDLESS_SPACE = re.compile(r" (?=[,.;:?!%)](?!\w)|n't|'(?:s|m|re|ll|ve|d)?(?: |$))|(?<=\() ")
ARTICLE = re.compile(r"\b([Aa])n? (?=([aeio])|[b-df-gj-np-tv-z])")
FIRST_LETTER = re.compile(r"(?:^|(?<=[a-z]{3}[.?] ))[a-z]")

T = TypeVar("T")


def space_before(doc: Doc, i: int) -> str:
    """None inside "well-known" or "$5". Other punctuation is closed up later."""
    if i == 0 or doc[i - 1].whitespace_ or doc[i].text in "$#":
        return " "
    return " " if {doc[i - 1].text, doc[i].text}.isdisjoint("-/–$#") else ""


def written(doc: Doc, layout: Layout, words: dict[int, str]) -> str:
    """A layout's text, with some tokens replaced."""
    text = ""
    for item in layout:
        if isinstance(item, str):
            text += f" {item}"
        else:
            text += space_before(doc, item) + words.get(item, said(doc, [item]))
    text = NEEDLESS_SPACE.sub("", " ".join(text.split()))
    text = re.sub(r",+(?=[,.?!])|^, ", "", text)
    text = ARTICLE.sub(lambda match: match[1] + ("n " if match[2] else " "), text)
    return FIRST_LETTER.sub(lambda match: match[0].upper(), text)


def typed(example: Example, rng: random.Random) -> Example:
    """The pair as people type: in lower case, without a final stop, or with spaced punctuation."""
    texts, draw = [example.a, example.b], rng.random()
    short = max(map(len, texts)) < 110
    for side in (0, 1):
        if short and (draw < 0.2 or rng.random() < 0.04):
            texts[side] = texts[side].lower()
        if short and (draw < 0.15 or rng.random() < 0.05):
            texts[side] = texts[side].rstrip(".?")
        if not short and draw > 0.85:
            texts[side] = re.sub(r"(?<=\S)([,.;:)](?= |$)|'s\b)", r" \1", texts[side]).replace(
                "(", "( "
            )
    return example._replace(a=texts[0], b=texts[1])


class Generator:
    def __init__(self, docs: list[Doc], wordnet: Path, rng: random.Random) -> None:
        self.rng = rng
        self.lexicon = Lexicon(wordnet, (token for doc in docs for token in doc))
        self.editor = Editor(self.lexicon, docs, rng)
        self.used: Counter[str] = Counter()

    def _one(
        self, kinds: dict[Callable, float], make: Callable[[Callable], list[T]]
    ) -> tuple[str, list[T]]:
        """The name and the results of one kind that has any, drawn by weight."""
        for kind in sorted(kinds, key=lambda kind: self.rng.expovariate(kinds[kind])):
            if found := make(kind):
                return kind.__name__, found
        return "", []

    def _edit(self, doc: Doc, kinds: dict[Callable, float], free: set) -> tuple[str, Edit | None]:
        """An edit of tokens that are still free. Words that have seldom been edited go first."""
        name, edits = self._one(
            kinds, lambda kind: [e for e in kind(doc) if e.words.keys() <= free]
        )
        if not edits:
            return "", None
        edited = [name + doc[min(edit.words)].lower_ for edit in edits]
        [chosen] = self.rng.choices(
            range(len(edits)), [1 / (1 + self.used[word]) ** 2 for word in edited]
        )
        self.used[edited[chosen]] += 1
        return name, edits[chosen]

    def varied(self, doc: Doc, *, harmful: bool, paraphrase: str = "") -> Example | None:
        """A sentence, or its given paraphrase, beside an edited copy of the sentence."""
        plain: Layout = list(range(len(doc)))
        layout, source, words, evidence, culprits = plain, "", {}, SAME, ""
        if not paraphrase and self.rng.random() < (0.3 if harmful else 0.7):
            source, layouts = self._one(MOVES, lambda move: list(move(doc, self.lexicon)))
            layout = self.rng.choice(layouts) if layouts else plain
        free = set(layout)
        if harmful:
            source, edit = self._edit(doc, self.editor.changing, free)
            if edit is None:
                return None
            words, evidence = dict(edit.words), edit.evidence
            culprits = " ".join(f"{said(doc, [i])} {word}" for i, word in words.items())
        needed = not harmful and not paraphrase and layout is plain
        wanted = max(needed, self.rng.choice((0, 0, 0, 0, 1, 1, 2, 3)))
        for _ in range(0 if paraphrase else wanted):
            name, edit = self._edit(doc, self.editor.keeping, free - words.keys())
            if edit:
                words |= edit.words
                source, evidence = source or name, min(evidence, edit.evidence)
        if self.rng.random() < 0.5:
            a, b = written(doc, plain, {}), written(doc, layout, words)
        else:
            a, b = written(doc, layout, {}), written(doc, plain, words)
        if paraphrase:
            a, b, source = paraphrase, written(doc, plain, words), f"paraphrase, {source}"
        return Example(source, a, b, evidence, culprits=culprits) if key(a) != key(b) else None


def corpus(shared: Path, banned: set[str], rng: random.Random) -> list[str]:
    """Sentences to edit: a sample of each source, and some for each of our listed words."""

    def usable(texts: list[str], longest: int) -> list[str]:
        tidy = (text.replace("’", "'") for text in texts if 4 <= text.count(" ") < longest)
        sound = (text for text in tidy if text[0].isupper() and TIDY_SENTENCE.fullmatch(text))
        kept = [text for text in sound if key(text) not in banned]
        return rng.sample(kept, len(kept))

    chosen, spare = [], []
    for source, (count, longest) in SOURCES.items():
        found = usable(sentences(shared, source), longest)
        if source.startswith("enwiki"):  # Sentences with several names have more to swap.
            found.sort(key=lambda text: len(NAME.findall(text)) < 2 and rng.random() < 0.8)
        chosen += found[:count]
        spare += found[count : count + 60_000]
    chosen += usable([line["b"] for line in table(shared, "mqr")], 20)
    chosen += usable([line["a"] for line in table(shared, "spider")], 20)[:800]
    chosen += list(filter(NEGATIVE_WORD.search, usable(spare, 24)))[:NEGATIVE_SENTENCES]

    listed = {word for _, groups in fields("words.txt", ", ") for group in groups for word in group}
    found_for: Counter[str] = Counter()
    for text in usable(spare, 18):
        for word in re.findall(r"[a-z]+", text):
            stem = next((s for s in (word, word[:-1], word[:-2]) if s in listed), None)
            if stem and found_for[stem] < SENTENCES_FOR_A_WORD:
                found_for[stem] += 1
                chosen.append(text)
                break
    return list(dict.fromkeys(chosen))


def generated(
    shared: Path, wordnet: Path, natural: list[Example], banned: set[str], rng: random.Random
) -> Iterator[Example]:
    """`natural` has been before the teacher, and gives the paraphrases that are then spoilt."""
    nlp = spacy.load(ENGLISH / "parser")
    docs = list(nlp.pipe(corpus(shared, banned, rng)))
    generator = Generator(docs, wordnet, rng)
    examples: list[Example | None] = [*families(docs, generator.lexicon, rng)]

    sure = [e for e in [*natural, *examples] if e.target > 0.95 and len(e.a + e.b) < 300]
    sure = rng.sample(sure, PARAPHRASES)
    for example, doc in zip(sure, nlp.pipe(example.b for example in sure), strict=True):
        examples.append(generator.varied(doc, harmful=True, paraphrase=example.a))
    for doc in docs:
        # Both from one sentence, for half of them: a close pair teaches most.
        both, harmful = rng.random() < 0.5, rng.random() < 0.5
        examples += [generator.varied(doc, harmful=h) for h in {harmful, harmful ^ both}]
    for example in filter(None, examples):
        if not {key(example.a), key(example.b)} & banned:
            yield example
