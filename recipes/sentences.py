"""Corpus sentences for the recipes, less every sentence that a benchmark holds."""

import lzma
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

OUR_BENCHMARKS = Path(__file__).parents[1] / "benchmarks" / "data"
MEASURING_PAIRS = "qqp", "banking77", "condaqa_sentence", "summedits", "nan_nli"
SENTENCE_END = re.compile(
    r"(?:(?<=[a-z0-9)]{2}[.!?])|(?<=[.!?][\"”’]))(?<!Mrs\.)\s+(?=[\"“‘]?[A-Z])"
)


def key(sentence: str) -> str:
    """A sentence without case, spaces or punctuation, so that a tokenised copy matches too."""
    return re.sub(r"[\W_]+", "", sentence.lower())


def treebank_text(path: Path) -> list[str]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [line[9:].strip() for line in lines if line.startswith("# text = ")]


def pair_rows(shared: Path, name: str) -> list[list[str]]:
    """The rows of all the splits of a set in `pairs/`."""
    rows = []
    for path in sorted((shared / "pairs" / name).glob("*.tsv.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            rows += [line.rstrip("\n").split("\t") for line in lines][1:]
    return rows


def pair_texts(shared: Path, name: str) -> list[str]:
    fields = (field for row in pair_rows(shared, name) for field in row[:2])
    return list(dict.fromkeys(field for field in fields if " " in field))


@cache
def held_out(shared: Path) -> frozenset[str]:
    """The keys of all benchmark fields of three words or more, and of EWT's scoring sentences."""
    sentences = [
        sentence
        for split in ("dev", "test")
        for sentence in treebank_text(shared / "treebanks" / f"en_ewt-ud-{split}.conllu.xz")
    ]
    sentences += [text for name in MEASURING_PAIRS for text in pair_texts(shared, name)]
    for path in [*(shared / "benchmarks").rglob("*"), *OUR_BENCHMARKS.glob("*.tsv")]:
        if path.is_file() and not path.name.lower().endswith(("readme.txt", "readme.md")):
            text = path.read_text(encoding="utf-8", errors="replace")
            for separators in (r"[\t\n]", r"[\t\n;]", r'["\n]'):
                sentences += [field for field in re.split(separators, text) if field.count(" ") > 1]
    return frozenset(map(key, sentences))


def paragraphs(path: Path) -> Iterator[list[str]]:
    """Each line of a corpus file, cut at its likely sentence ends."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            yield SENTENCE_END.split(line.strip())


def sample(shared: Path, words: dict[str, int], longest: int, seed: int = 0) -> list[str]:
    """Distinct sentences of at most `longest` words, up to `words[source]` words of each source."""
    rng, seen, chosen = random.Random(seed), set(held_out(shared)), []
    for source, budget in words.items():
        # Every third file is plenty for a sample, and far quicker to unpack.
        paths = sorted((shared / "corpus" / "text").glob(f"{source}-[0-9]*.txt.xz"))[::3]
        found = [sentence for path in paths for line in paragraphs(path) for sentence in line]
        for path in sorted((shared / "treebanks").glob(f"{source}.conllu.xz")):
            found += treebank_text(path)
        rng.shuffle(found)
        for sentence in found:
            length = len(sentence.split())
            if budget > 0 and 0 < length <= longest and key(sentence) not in seen:
                seen.add(key(sentence))
                chosen.append(" ".join(sentence.split()))
                budget -= length
    rng.shuffle(chosen)
    return chosen
