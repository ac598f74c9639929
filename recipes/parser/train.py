"""Train the tagger and parser on the teacher's labels, augmented afresh in every pass.

python -m recipes.parser.train WORK OUT --tokens 20000000
"""

import argparse
import gc
import json
import random
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from recipes.parser import grammar
from recipes.parser.augment import Lexicon, Token, Tree, augment, join, retype
from rolevec.syntax.tokeniser import STRAIGHT_QUOTES

BATCH = 64
PEAK_RATE = 0.003


def read_silver(work: Path) -> list[Tree]:
    with (work / "silver.jsonl").open() as lines:
        return [
            [Token(text.translate(STRAIGHT_QUOTES), *rest) for text, *rest in json.loads(line)]
            for line in lines
        ]


def stream(trees: list[Tree], rng: random.Random) -> Iterator[Tree]:
    lexicon = Lexicon(trees, rng)
    while trees:
        rng.shuffle(trees)
        for tree in trees:
            if rng.random() < 0.4:
                yield retype(grammar.sentence(lexicon), rng)
            if rng.random() < 0.04 and tree[-1].tag == ".":
                yield retype(join(tree, rng.choice(trees)), rng)
            else:
                yield retype(augment(tree, lexicon), rng)


def example(nlp: spacy.Language, tree: Tree) -> Example:
    words, _, tags, heads, labels, _, _ = map(list, zip(*tree, strict=True))
    gold = Doc(nlp.vocab, words, tags=tags, heads=heads, deps=labels)
    return Example(Doc(nlp.vocab, words), gold)


def initialised(changes: list[str], silver: list[Tree], trees: Iterator[Tree]) -> spacy.Language:
    overrides = {key: int(value) for key, value in (item.split("=") for item in changes)}
    config = spacy.util.load_config(Path(__file__).with_name("parser.cfg"), overrides)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    for tag in sorted({token.tag for tree in silver for token in tree}):
        nlp.get_pipe("tagger").add_label(tag)
    first = [example(nlp, tree) for tree in islice(trees, 20_000)]
    nlp.initialize(lambda: first)
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--tokens", type=int, default=20_000_000)
    parser.add_argument("--start", type=Path, help="carry on from this pipeline, at half the rate")
    parser.add_argument("--set", nargs="*", default=[], metavar="KEY=NUMBER", help="of parser.cfg")
    args = parser.parse_args()

    spacy.util.fix_random_seed(0)
    silver = read_silver(args.work)
    development, trees = silver[:1500], stream(silver[1500:], random.Random(bool(args.start)))
    nlp = spacy.load(args.start) if args.start else initialised(args.set, silver, trees)
    peak = PEAK_RATE / 2 if args.start else PEAK_RATE
    optimizer = Adam(peak, L2=0.01, grad_clip=1.0, use_averages=False)
    gc.freeze()  # The collector would otherwise walk the whole corpus again and again.

    seen, reports, start = 0, 0, time.monotonic()
    while seen < args.tokens:
        batch = [example(nlp, tree) for tree in islice(trees, BATCH)]
        seen += sum(map(len, batch))
        done = seen / args.tokens
        optimizer.learn_rate = peak * max(min(done * 100, 1 - done), 0.005)
        nlp.update(batch, drop=0.0, sgd=optimizer)
        if done * 20 >= reports + 1:
            reports += 1
            scores = nlp.evaluate([example(nlp, tree) for tree in development])
            shown = {name: round(scores[name], 4) for name in ("tag_acc", "dep_las", "speed")}
            print(f"{seen:,} tokens, {time.monotonic() - start:.0f} s: {shown}", flush=True)
            nlp.to_disk(args.out)


if __name__ == "__main__":
    main()
