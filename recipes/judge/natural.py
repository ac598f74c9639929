"""Pairs that people wrote: the open training sets, and near neighbours from the corpus."""

import lzma
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

from recipes.judge.examples import DIFFERENT, SAME, Example, table
from recipes.sentences import key, paragraphs

# For each set: how many rows to take, and the evidence in each of its labels.
SETS = {
    "tatoeba": (9000, {"1": 2.5}),
    "mqr": (4300, {"1": 2.0}),
    "spider": (3500, {"same_sql": 3.0, "different_sql": -4.0}),
    "spider_syn": (1200, {"1": 0.5}),
    "cannot_wikifactcheck": (1500, {"1": DIFFERENT}),
    "cad_snli": (3000, {"entailment": 0.0, "neutral": DIFFERENT, "contradiction": DIFFERENT}),
    "breaking_nli": (1500, {"entailment": SAME, "contradiction": DIFFERENT}),
    "iterater": (2000, {"meaning-changed": -3.0, "fluency": 2.0, "clarity": 0.0, "coherence": 0.0}),
    "wikisplit": (1200, {"1": 0.0}),
}
LONGEST = 90  # Words in a pair


def neighbours(texts: list[str], least: float) -> Iterator[tuple[str, str]]:
    """Each text with the one that shares most of its rarer words, where they are close enough."""
    vectors = TfidfVectorizer(sublinear_tf=True, max_df=0.05).fit_transform(texts)
    for start in range(0, len(texts), 500):
        for position, cosines in enumerate(
            (vectors[start : start + 500] @ vectors.T).toarray(), start
        ):
            cosines[position] = 0
            if least < cosines.max():
                yield (
                    min(texts[position], other := texts[cosines.argmax()]),
                    max(texts[position], other),
                )


def same_intent(shared: Path) -> Iterator[tuple[str, str]]:
    """Students' questions with one intent, about the same courses."""
    groups = defaultdict(list)
    for line in table(shared, "advising"):
        groups[line["intent"], *re.findall(r"\d+", line["text"])].append(line["text"])
    for texts in groups.values():
        yield from combinations(texts[:8], 2)


def same_picture(shared: Path) -> Iterator[tuple[str, str]]:
    """Captions of one picture that share several words."""
    with lzma.open(
        next((shared / "corpus" / "text").glob("coco-*.xz")), "rt", encoding="utf-8"
    ) as file:
        for group in file.read().split("\n\n"):
            for a, b in combinations(group.splitlines(), 2):
                first, second = set(a.lower().split()), set(b.lower().split())
                if len(first & second) > 0.42 * len(first | second):
                    yield a, b


def sentences(shared: Path, source: str) -> list[str]:
    path = min((shared / "corpus" / "text").glob(f"{source}-*.xz"))
    return sorted({sentence for line in paragraphs(path) for sentence in line if sentence})


def natural(shared: Path, banned: set[str], rng: random.Random) -> Iterator[Example]:
    def drawn(examples: list[Example], count: int) -> list[Example]:
        usable = [
            example
            for example in dict.fromkeys(examples)
            if example.a != example.b
            and not {key(example.a), key(example.b)} & banned
            and len(f"{example.a} {example.b}".split()) <= LONGEST
        ]
        return rng.sample(usable, min(count, len(usable)))

    for name, (count, evidence) in SETS.items():
        lines = [line for line in table(shared, name) if line["label"] in evidence]
        yield from drawn(
            [Example(name, x["a"], x["b"], evidence[x["label"]]) for x in lines], count
        )

    titles = sorted({line["b"] for line in table(shared, "mqr")})
    questions = [text for text in sentences(shared, "tatoeba") if text.endswith("?")]
    questions = rng.sample([text for text in questions if text.count(" ") > 4], 16_000)
    for name, pairs, evidence, count in (
        ("advising", same_intent(shared), 2.0, 2000),
        ("captions", same_picture(shared), 0.5, 2000),
        # Each of these stories is told twice, at two reading levels.
        ("retold", neighbours(sentences(shared, "onestop-news"), 0.5), 0.5, 3000),
        ("near titles", neighbours(titles, 0.3), -2.5, 1500),
        ("near questions", neighbours(questions, 0.55), -0.5, 3000),
    ):
        yield from drawn([Example(name, a, b, evidence) for a, b in pairs], count)
