"""Measure `rolevec.diff`, and write its tables into docs/diff.md.

python -m benchmarks.diff ../shared [planted] [condaqa] [licences] [speed] [--write]
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import rolevec
from benchmarks.pages import markdown, rewrite
from benchmarks.peers import MiniLM
from benchmarks.planted import LAYOUTS, Edit, Planted, Planter, Span, rows
from rolevec.documents.report import Report

PAGE = Path(__file__).parents[1] / "docs/diff.md"
DOCUMENTS = 60
EDITS = ["changed"] * 4 + ["reworded"] * 4 + ["added", "removed"] * 2 + ["moved", "split", "joined"]
FEWEST_SENTENCES, MOST_SENTENCES = 40, 200
WORDS, TIMED_EDITS, TIMES = 10_000, 20, 10
LENIENT = 0.3  # Half the default, to show what the threshold trades
LICENCES = Path("/usr/share/common-licenses")  # As Debian ships them
REVISIONS = [("GFDL-1.2", "GFDL-1.3"), ("LGPL-2", "LGPL-2.1"), ("GPL-1", "GPL-2")]
ALTERING = {"changed", "added", "removed"}

# For each planted kind: its row, what counts, and the target
MEASURES = {
    "changed": ("Changes of meaning", "reported at their place", "at least 96"),
    "shown": ("The same changes", "reported, or shown as doubtful rewordings", ""),
    "added": ("Additions", "reported as added", "at least 95"),
    "removed": ("Removals", "reported as removed", "at least 95"),
    "reworded": ("Rewordings", "reported as changes", "at most 10"),
    "split": ("Splits", "reported as changes", ""),
    "joined": ("Joins", "reported as changes", ""),
    "moved": ("Moves", "reported as moved", ""),
    "untouched": ("Untouched sentences", "reported as changes", "0"),
}


def reported(edit: Edit, report: Report) -> set[str]:
    """The kinds of the changes that overlap a sentence, in either version."""

    def overlaps(passage: rolevec.Passage | None, span: Span | None) -> bool:
        return bool(passage and span and passage.start < span[1] and span[0] < passage.end)

    return {
        "doubtful" if change.doubtful else change.kind
        for change in report.changes
        if overlaps(change.old, edit.old_span) or overlaps(change.new, edit.new_span)
    }


def counts_for_its_row(edit: Edit, report: Report) -> bool:
    kinds = reported(edit, report)
    return (
        kinds == {edit.kind}
        if edit.kind in ("added", "removed", "moved")
        else bool(kinds & ALTERING)
    )


def documents(planter: Planter, count: int, seed: int) -> list[Planted]:
    sizes, found = random.Random(seed), []
    while len(found) < count:
        text = planter.running_text(len(found), sentences=sizes.randint(25, MOST_SENTENCES - 25))
        document = planter.planted(text, EDITS, LAYOUTS[len(found) // 4 % len(LAYOUTS)])
        if FEWEST_SENTENCES <= len(document.edits) <= MOST_SENTENCES:
            found.append(document)
    return found


def planted(model: rolevec.Model, options: argparse.Namespace) -> str:
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    planter = Planter(options.shared, options.seed)
    for document in documents(planter, round(DOCUMENTS * options.share), options.seed):
        report = rolevec.diff(document.old, document.new, model=model)
        for edit in document.edits:
            outcomes[edit.kind][edit.source].append(counts_for_its_row(edit, report))
            if edit.kind == "changed":
                outcomes["shown"][""].append(bool(reported(edit, report) & {*ALTERING, "doubtful"}))
    table = []
    for kind, (name, measure, target) in MEASURES.items():
        together = [outcome for source in outcomes[kind].values() for outcome in source]
        table.append([name, measure, *_share(together), target])
        for source, found in sorted(outcomes[kind].items()):
            table += [[f"… from {source}", "", *_share(found), ""]] if source else []
    return markdown(["Planted", "Measure", "Count", "%", "Target, %"], table)


def _share(outcomes: list[bool]) -> list[str]:
    return [f"{sum(outcomes):,} of {len(outcomes):,}", f"{100 * np.mean(outcomes):.1f}"]


def condaqa(model: rolevec.Model, options: argparse.Namespace) -> str:
    table = rows(options.shared / "pairs/condaqa_passage/dev.tsv.xz")
    table = random.Random(options.seed).sample(table, round(len(table) * options.share))
    pairs = [(row["a"], row["b"]) for row in table]
    is_paraphrase = np.array([row["label"] == "1" for row in table])

    def shares(accepted: np.ndarray) -> tuple[float, float]:
        return 100 * accepted[is_paraphrase].mean(), 100 * accepted[~is_paraphrase].mean()

    def ours(threshold: float | None) -> tuple[float, float]:
        reports = (rolevec.diff(a, b, model=model, threshold=threshold) for a, b in pairs)
        return shares(np.array([report.same for report in reports]))

    cosines = MiniLM().score(pairs)
    best = max(np.unique(cosines), key=lambda cut: np.subtract(*shares(cosines >= cut)))
    systems = {
        "`report.same`": ours(None),
        f"The same with `threshold={LENIENT}`": ours(LENIENT),
        f"MiniLM's cosine over {best:.4f}, its best threshold on these pairs": shares(
            cosines >= best
        ),
    }
    header = ["Accepted, %", f"{is_paraphrase.sum():,} paraphrases"]
    header += [f"{(~is_paraphrase).sum():,} other edits"]
    lines = [[name, f"{same:.1f}", f"{other:.1f}"] for name, (same, other) in systems.items()]
    return markdown(header, [*lines, ["Target", "at least 75", "at most 7"]])


def licences(model: rolevec.Model, options: argparse.Namespace) -> str:
    table = []
    for old, new in REVISIONS:
        texts = [(LICENCES / name).read_text(encoding="utf-8") for name in (old, new)]
        counts = rolevec.diff(*texts, model=model).counts
        table.append([f"{old} to {new}", *map(str, counts.values())])
    return markdown(["Revision", *(kind.capitalize() for kind in counts)], table)


def speed(model: rolevec.Model, options: argparse.Namespace) -> str:
    """The long documents are the ten short ones end to end, so that the ratios are of like work."""
    planter, words = Planter(options.shared, options.seed), round(WORDS * options.share)
    kinds = (EDITS * 2)[:TIMED_EDITS]
    texts = [planter.running_text(0, words=words) for _ in range(TIMES)]
    edited = [planter.planted(text, kinds, "wrapped") for text in texts]
    unrelated = [planter.planted(planter.running_text(2, words=words), [], "plain") for _ in texts]
    olds = [document.old for document in edited]

    def diffing(news: list[str]) -> tuple[float, float]:
        """The mean time of a short pair, and that of the long one."""
        short = _diff_seconds(olds, news, options.fast) / TIMES
        return short, _diff_seconds(["".join(olds)], ["".join(news)], options.fast)

    few, many = diffing([document.new for document in edited])
    apart, far_apart = diffing([document.new for document in unrelated])
    sentences = [edit.old for document in edited for edit in document.edits if edit.old]
    peer = _seconds(partial(MiniLM(batch_size=1).encode, sentences)) / TIMES
    table = [
        [f"MiniLM int8 embeds {words:,} words, sentence by sentence", peer, "", ""],
        [f"{words:,} words, {TIMED_EDITS} edits", few, f"{few / peer:.2f} of MiniLM's", "1"],
        ["Ten times the words and edits", many, f"{many / few:.1f} of the row above", "12"],
        [f"{words:,} words, nothing in common", apart, f"{apart / peer:.2f} of MiniLM's", ""],
        ["Ten times the words", far_apart, f"{far_apart / apart:.1f} of the row above", "12"],
    ]
    lines = [[name, f"{seconds:.2f}", *rest] for name, seconds, *rest in table]
    return markdown(["", "CPU seconds", "Ratio", "Target, at most"], lines)


def _diff_seconds(olds: list[str], news: list[str], fast: bool) -> float:
    """With a model that has loaded its networks, but remembers none of these words."""
    model = rolevec.load(fast=fast)
    rolevec.diff("Hi. The sofa is huge. Stop.", "Hi. What a big couch! Stop.", model=model)
    pairs = zip(olds, news, strict=True)
    return sum(_seconds(partial(rolevec.diff, old, new, model=model)) for old, new in pairs)


def _seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def main() -> None:
    parts = {"planted": planted, "condaqa": condaqa, "licences": licences, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", help=f"Some of {', '.join(parts)}. Default: all.")
    parser.add_argument("--share", type=float, default=1, help="Run on this share of the data.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fast", action="store_true", help="Use the static model.")
    parser.add_argument("--write", action="store_true", help="Put the tables into the page.")
    options = parser.parse_args()
    model = rolevec.load(fast=options.fast)
    for name in options.parts or parts:
        table = parts[name](model, options)
        print(table, flush=True)
        if options.write:
            rewrite(PAGE, {name: table})


if __name__ == "__main__":
    main()
