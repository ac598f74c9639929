"""The cases that the links' block learns from: a text, a paraphrase, and perhaps a foil."""

import lzma
import random
from collections.abc import Iterator
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import torch

from recipes.network.rewrites import Paraphraser, foil
from recipes.sentences import held_out, key, pair_rows, sample
from rolevec.syntax.language import english
from rolevec.syntax.parse import Parse
from rolevec.syntax.transformer import Transformer

# For each set: the label of its paraphrases, and how many to take
PARAPHRASES = {
    "tatoeba": ("1", 9_000),
    "mqr": ("1", 3_500),
    "spider": ("same_sql", 1_500),
    "spider_syn": ("1", 800),
    "cad_snli": ("entailment", 3_000),
    "breaking_nli": ("entailment", 300),
}
CAPTION_PAIRS = 3_000
CORPUS_WORDS = {
    "enwiki": 60_000,
    "oanc": 40_000,
    "tatoeba": 50_000,
    "coco-captions": 25_000,
    "onestop-news": 25_000,
    "wikibooks-cookbook": 6_000,
}
LONGEST = 22  # words


class Text(NamedTuple):
    parse: Parse
    inputs: torch.Tensor  # For each word, the sum of its pieces' inputs, and their number


class Case(NamedTuple):
    text: Text
    paraphrase: Text
    foil: Text | None
    exact: bool  # False where the paraphrase only describes the same scene

    @property
    def is_reversal(self) -> bool:
        """Whether the foil has the same words, and another agent."""
        if self.foil is None:
            return False
        parses = self.text.parse, self.foil.parse
        words = [sorted(parse.tokens.lemmas) for parse in parses]
        agents = [
            {link.dependent.lemma for link in p.links if link.role == "agent"} for p in parses
        ]
        return words[0] == words[1] and agents[0] != agents[1]


def read(network: Transformer, texts: list[str]) -> list[Text]:
    found = []
    for start in range(0, len(texts), 2_000):
        batch = texts[start : start + 2_000]
        parses = list(map(Parse, network.trees(batch), repeat(english()), batch))
        inputs = torch.from_numpy(network.vectors(parses)).bfloat16()
        sizes = [len(parse.tokens.texts) for parse in parses]
        for parse, rows in zip(parses, inputs.split(sizes), strict=True):
            lighter = Parse(parse.source._replace(vectors=None), english(), parse.text)
            found.append(Text(lighter, rows))
    return found


def cases(shared: Path, network: Transformer) -> list[Case]:
    rng, held = random.Random(0), held_out(shared)
    firsts, seconds, exact = map(list, zip(*_written_pairs(shared, rng), strict=True))
    texts = read(network, firsts)

    plain = read(network, sample(shared, CORPUS_WORDS, longest=LONGEST - 4, seed=1))
    paraphrase = Paraphraser([text.parse for text in texts + plain], rng)
    for text in plain:
        rewritten = paraphrase(text.parse)
        if key(rewritten) != key(text.parse.text) and key(rewritten) not in held:
            texts.append(text)
            seconds.append(rewritten)
            exact.append(True)

    foils = {row: foil(text.parse, rng) for row, text in enumerate(texts) if exact[row]}
    foils = {row: text for row, text in foils.items() if text and key(text) not in held}
    read_foils = dict(zip(foils, read(network, list(foils.values())), strict=True))
    return [
        Case(texts[row], second, read_foils.get(row), exact[row])
        for row, second in enumerate(read(network, seconds))
    ]


def _written_pairs(shared: Path, rng: random.Random) -> Iterator[tuple[str, str, bool]]:
    def usable(*pair: str) -> bool:
        short = all(0 < len(text.split()) <= LONGEST for text in pair)
        return short and held_out(shared).isdisjoint(map(key, pair))

    for name, (label, count) in PARAPHRASES.items():
        rows = [row[:2] for row in pair_rows(shared, name) if row[2] == label and usable(*row[:2])]
        for pair in rng.sample(rows, min(count, len(rows))):
            yield *rng.sample(pair, 2), name != "cad_snli"

    captions = lzma.decompress((shared / "corpus/text/coco-captions-000.txt.xz").read_bytes())
    scenes = [scene.split("\n") for scene in captions.decode().split("\n\n")]
    pairs = [pair for scene in scenes for pair in pairwise(scene) if usable(*pair)]
    for pair in rng.sample(pairs, CAPTION_PAIRS):
        yield *pair, False
