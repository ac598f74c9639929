"""Label corpus sentences with a teacher, and keep those on which a second teacher agrees.

python -m recipes.parser.label SHARED WORK --teacher en_core_web_lg --check en_core_web_md
"""

import argparse
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import spacy
from spacy.tokens import Doc

from recipes.sentences import sample

WORDS = {
    "enwiki": 1_100_000,
    "enwiki2015": 150_000,
    "tatoeba": 900_000,
    "fiction-clic": 200_000,
    "oanc": 450_000,
    "coco-captions": 200_000,
    "wikibooks-cookbook": 120_000,
    "onestop-news": 130_000,
    "sotu": 80_000,
    "childrens-stories": 80_000,
    "en_ewt-ud-train": 200_000,
    "en_gum-open-genres": 100_000,
}
CORE = {"nsubj", "nsubjpass", "dobj", "dative", "agent", "ROOT"}


def core_arcs(doc: Doc) -> set[tuple[int, str, int]]:
    return {(token.head.i, token.dep_, token.i) for token in doc if token.dep_ in CORE}


def label(sentences: list[str], teacher: str, check: str) -> list[list[list[object]]]:
    """Rows of (text, space, tag, head, label, part of speech, lemma) for each agreed sentence."""
    first = spacy.load(teacher, exclude=["ner"])
    second = spacy.load(check, exclude=["ner", "tagger", "attribute_ruler", "lemmatizer"])
    return [
        [[t.text, bool(t.whitespace_), t.tag_, t.head.i, t.dep_, t.pos_, t.lemma_] for t in doc]
        for doc, other in zip(first.pipe(sentences), second.pipe(sentences), strict=True)
        if core_arcs(doc) == core_arcs(other)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", default="en_core_web_lg")
    parser.add_argument("--check", default="en_core_web_md")
    args = parser.parse_args()

    sentences = sample(args.shared, WORDS, longest=32)
    args.work.mkdir(parents=True, exist_ok=True)
    counts = Counter(sampled=len(sentences))
    job = partial(label, teacher=args.teacher, check=args.check)
    with ProcessPoolExecutor(2) as pool, (args.work / "silver.jsonl").open("w") as out:
        for part in pool.map(job, [sentences[0::2], sentences[1::2]]):
            counts.update(kept=len(part), tokens=sum(map(len, part)))
            out.writelines(json.dumps(rows) + "\n" for rows in part)
    print(dict(counts))


if __name__ == "__main__":
    main()
