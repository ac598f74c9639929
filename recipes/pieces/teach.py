"""Encode corpus sentences, and each word piece alone, with all-MiniLM-L6-v2.

python -m recipes.pieces.teach SHARED WORK
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np

import rolevec
from benchmarks.peers import MiniLM
from recipes.sentences import sample
from rolevec.syntax.parser import BUNDLED

WORDS = {
    "coco-captions": 450_000,
    "tatoeba": 650_000,
    "enwiki": 1_500_000,
    "enwiki2015": 150_000,
    "oanc": 500_000,
    "onestop-news": 110_000,
    "fiction-clic": 100_000,
    "wikibooks-cookbook": 80_000,
    "childrens-stories": 60_000,
    "sotu": 50_000,
    "en_ewt-ud-train": 120_000,
    "en_gum-open-genres": 50_000,
}
WHOLE_WORDS = 9_000


def vocabulary(teacher: MiniLM, sentences: list[str]) -> list[str]:
    """The teacher's Latin pieces, and the common and dictionary words that it would cut up."""
    known = teacher.tokenizer.get_vocab()
    pieces = [p for p in sorted(known, key=known.get) if p.isascii() and not re.match(r"\[.", p)]
    counts: Counter[str] = Counter()
    for sentence in sentences:
        for word in re.findall(r"\b[A-Za-z]{3,}\b", sentence):
            counts[word.lower()] += 3 if word.islower() else 1  # Names matter less.
    whole = [word for word, _ in counts.most_common() if word not in known]
    lemmas = json.loads((BUNDLED / "lemmas.json").read_bytes())["lemmas"]
    dictionary = {word for words in lemmas.values() for word in words.split()}
    counted = [word for word in rolevec.load().space if word in dictionary]
    return list(dict.fromkeys(pieces + whole[:WHOLE_WORDS] + counted))


def each_alone(teacher: MiniLM, pieces: list[str]) -> np.ndarray:
    ids = [teacher.tokenizer.encode(piece).ids for piece in pieces]
    for i, piece in enumerate(pieces):
        if piece.startswith("##"):
            ids[i] = [ids[i][0], teacher.tokenizer.token_to_id(piece), ids[i][-1]]
    return np.vstack([teacher.pool(ids[i : i + 256]) for i in range(0, len(ids), 256)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()

    teacher, sentences = MiniLM(), sample(args.shared, WORDS, longest=24, seed=1)
    pieces = vocabulary(teacher, sentences)

    args.work.mkdir(parents=True, exist_ok=True)
    (args.work / "text.json").write_text(json.dumps({"pieces": pieces, "sentences": sentences}))
    np.save(args.work / "pieces.npy", each_alone(teacher, pieces))
    np.save(args.work / "sentences.npy", teacher.encode(sentences))
    print(f"{len(pieces):,} pieces, {len(sentences):,} sentences")


if __name__ == "__main__":
    main()
