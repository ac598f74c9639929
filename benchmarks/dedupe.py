"""What the rule for "the same" merges, and what reranking gains, beside the peers.

python -m benchmarks.dedupe SHARED --calibrate   # rewrites both bundled models' thresholds
python -m benchmarks.dedupe SHARED               # rewrites the table in docs/dedupe.md
python -m benchmarks.dedupe SHARED --rerank      # rewrites the table in docs/search.md
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import rolevec
from benchmarks.datasets import DATA, Datasets, roles_dev_rows
from benchmarks.pages import markdown, rewrite
from benchmarks.peers import MiniLM, Static
from rolevec.arrays import Array
from rolevec.inputs import Text
from rolevec.judging.wording import THRESHOLDS, Rule
from rolevec.search.calibration import mergeable_scores

DOCS = Path(__file__).parents[1] / "docs"
LOOSE = "substitution,addition"
PEER_THRESHOLD = 0.9  # SemHash's default
Pairs = list[tuple[str, str]]
Labelled = list[tuple[tuple[Text, Text], bool]]


def calibrate(data: Datasets) -> None:
    sets = [data.stsb_tuning(split) for split in ("train", "dev")]
    rated = [each for part in sets for each in zip(part.pairs, part.gold, strict=True)]
    ordinary: Labelled = [(pair, gold >= 4) for pair, gold in rated if not 3 <= gold < 4]
    # Few of those have no differences, so the strict rule needs more to go by.
    foiled: Labelled = [
        ((row["target"], row[other]), other == "paraphrase")
        for row in roles_dev_rows()
        for other in ("paraphrase", "foil")
    ]
    thresholds, rows = {}, []
    for kind, model in ("network", rolevec.load()), ("static", rolevec.load(fast=True)):
        label = "Default" if model.has_network else "Fast"
        rated_pairs, foiled_pairs = parsed(model, ordinary), parsed(model, foiled)
        chosen = thresholds[kind] = {}
        for name, allow, precision, labelled in [
            ("strict", "", 0.95, rated_pairs + foiled_pairs),
            ("loose", LOOSE, 0.9, rated_pairs),
        ]:
            pairs, labels = zip(*labelled, strict=True)
            found = rolevec.calibrate(pairs, labels, precision=precision, allow=allow, model=model)
            chosen[name] = found.threshold
            figures = found.threshold, precision, found.precision, found.recall
            allowed = f"`{allow}`" if allow else "nothing"
            rows.append([label, allowed, *(f"{x:.3f}" for x in figures)])
    THRESHOLDS.write_text(json.dumps(thresholds, indent=2) + "\n", encoding="utf-8")
    figures = ["Threshold", "Wanted precision", "Held-out precision", "Held-out recall"]
    publish("dedupe.md", "thresholds", markdown(["Model", "Allowed", *figures], rows))


def parsed(model: rolevec.Model, labelled: Labelled) -> Labelled:
    parses = model.parse_all(text for pair, _ in labelled for text in pair)
    return [((next(parses), next(parses)), same) for _, same in labelled]


def pair_sets(data: Datasets, paws_size: int) -> dict[str, Pairs]:
    events, stsb, paws = data.eventsadapt_items(), data.stsb("test"), data.paws_dev()
    labelled = list(zip(paws.pairs, paws.gold, strict=True))[:paws_size]
    rated = list(zip(stsb.pairs, stsb.gold, strict=True))
    sets = {
        "EventsAdapt, active and passive": [(active, passive) for active, passive, _ in events],
        "PAWS, paraphrases": [pair for pair, same in labelled if same],
        "STS Benchmark, rated 4.5 or more": [pair for pair, gold in rated if gold >= 4.5],
        "✗ EventsAdapt, roles reversed": [(active, reversal) for active, _, reversal in events],
        "✗ PAWS, not paraphrases": [pair for pair, same in labelled if not same],
        "✗ STS Benchmark, rated under 3": [pair for pair, gold in rated if gold < 3],
    }
    if (changes := DATA / "one-word-changes.tsv").exists():
        sets["✗ One word changed"] = rolevec.read_pairs(changes, columns="a,b").pairs
    return sets


def merges(data: Datasets, paws_size: int) -> None:
    rules = [Rule.of(rolevec.load(), allow) for allow in ("", LOOSE)]
    peers, rows = [Static(), MiniLM()], []
    for name, pairs in pair_sets(data, paws_size).items():
        merged = [mergeable_scores(rule, pairs) >= rule.floor for rule in rules]
        merged += [peer.score(pairs) >= PEER_THRESHOLD for peer in peers]
        rows.append([name, f"{len(pairs):,}", *(f"{each.mean():.1%}" for each in merged)])
    header = ["Pairs", "Count", "rolevec", f"with `--allow {LOOSE}`", "Static", "MiniLM"]
    publish("dedupe.md", "merges", markdown(header, rows))


def rerank(data: Datasets) -> None:
    model, peer, rows = rolevec.load(), MiniLM(), []
    for name, rated in {"STS3k": data.sts3k_test(), "STS Benchmark": data.stsb("test")}.items():
        before = peer.score(rated.pairs)
        parses = list(model.parse_all(text for pair in rated.pairs for text in pair))
        cases = zip(parses[::2], parses[1::2], before, strict=True)
        after = np.array([model.rerank(a, [b], [score])[0].score for a, b, score in cases])
        old, new = (spearman(rated.gold, scores) for scores in (before, after))
        rows.append([name, f"{len(after):,}", f"{old:.1f}", f"{new:.1f}", f"{new - old:+.1f}"])
    header = ["Test set", "Pairs", "MiniLM", "Reranked", "Change"]
    publish("search.md", "rerank", markdown(header, rows))


def spearman(gold: Array, scores: Array) -> float:
    return 100 * spearmanr(gold, scores).statistic


def publish(page: str, section: str, table: str) -> None:
    print(table)
    rewrite(DOCS / page, {section: table})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--paws", type=int, default=2_000, help="how many of its 8,000 pairs")
    task = parser.add_mutually_exclusive_group()
    task.add_argument("--calibrate", action="store_true")
    task.add_argument("--rerank", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rolevec.RolevecWarning)
    data = Datasets(options.shared)
    if options.calibrate:
        calibrate(data)
    elif options.rerank:
        rerank(data)
    else:
        merges(data, options.paws)


if __name__ == "__main__":
    main()
