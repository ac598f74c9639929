"""F1 of agent and patient links on EWT, from raw text, against those of the gold trees.

python -m benchmarks.links SHARED [--peer PIPELINE] [--split test]
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import rolevec
from benchmarks.pages import markdown, rewrite

PAGE = Path(__file__).parents[1] / "docs" / "parsing.md"


def core_links(parse: rolevec.Parse) -> Counter[tuple[str, str, str]]:
    """Words are told by their spelling, since tokenisers differ."""
    return Counter(
        (link.head.text.lower(), link.role, link.dependent.text.lower())
        for link in parse.links
        if link.role in ("agent", "patient")
    )


def f1(found: Iterable[rolevec.Parse], gold: list[rolevec.Parse]) -> float:
    pairs = [(core_links(a), core_links(b)) for a, b in zip(found, gold, strict=True)]
    return 200 * sum((a & b).total() for a, b in pairs) / sum((a + b).total() for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--peer", help="a spaCy pipeline's name or folder, to measure too")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    args = parser.parse_args()

    gold = list(
        rolevec.read_conllu(args.shared / "treebanks" / f"en_ewt-ud-{args.split}.conllu.xz")
    )
    texts = [parse.text for parse in gold]
    models = {"The network": rolevec.load(), "`fast=True`": rolevec.load(fast=True)}
    if args.peer:
        models[f"`{Path(args.peer).name}`"] = rolevec.load(fast=True, parser=args.peer)
    rows = [
        [name, *(f"{f1(model.parse_all(t), gold):.1f}" for t in (texts, map(str.lower, texts)))]
        for name, model in models.items()
    ]
    table = markdown(["Parser", "As written", "Lower case"], rows)
    print(table)
    if args.split == "test":
        rewrite(PAGE, {"links": table})


if __name__ == "__main__":
    main()
