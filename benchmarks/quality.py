"""The default model beside its peers, and what its dial trades. Rewrites docs/roles.md.

python -m benchmarks.quality SHARED
"""

import argparse
import csv
import lzma
import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import spearmanr

import rolevec
from benchmarks.datasets import DATA, Datasets
from benchmarks.pages import markdown, rewrite
from benchmarks.peers import MiniLM

DOCS = Path(__file__).parents[1] / "docs"
STORED = {"DefSent": "defsent_cls_norml", "mpnet": "sentbert_mpnet_norml"}


def spearman(scores: np.ndarray, gold: np.ndarray) -> float:
    """A pair without a score counts as 0, so that every system is judged on all pairs."""
    return 100 * spearmanr(np.nan_to_num(scores), gold).statistic


def margins(
    system: object, triples: list[tuple[str, str, str]], **how: str
) -> tuple[np.ndarray, ...]:
    return tuple(system.score([(t[0], t[i]) for t in triples], **how) for i in (1, 2))


def nearer(system: object, triples: list[tuple[str, str, str]]) -> float:
    paraphrases, foils = margins(system, triples)
    return 100 * np.mean(paraphrases > foils + 1e-6)


def right_intents(system: object, data: Datasets) -> float:
    """Of Banking77's test texts, the share whose nearest training text has their intent, in %."""
    vectors, intents = [], []
    for split in ("train", "test"):
        path = data.folder.parent / "pairs" / "banking77" / f"{split}.tsv.xz"
        lines = lzma.decompress(path.read_bytes()).decode().splitlines()[1:]
        texts, names = zip(*(line.split("\t") for line in lines), strict=True)
        vectors.append(system.encode(texts))
        intents.append(np.array(names))
    nearest = (vectors[1] @ vectors[0].T).argmax(axis=1)
    return 100 * np.mean(intents[0][nearest] == intents[1])


def main_table(model: rolevec.Model, data: Datasets) -> str:
    systems = {
        "rolevec": model,
        "`structure=0`": model.with_settings(roles={"structure": 0}),
        "`fast=True`": rolevec.load(fast=True),
        "MiniLM": MiniLM(int8=False),
    }
    rows = []
    for name, rated, part in [
        ("STS3k", data.sts3k_test(), "all"),
        ("STS3k, adversarial part", data.sts3k_test("adversarial"), "adversarial"),
        ("STS Benchmark test", data.stsb("test"), None),
        ("SICK test", data.sick("test"), None),
    ]:
        scores = [system.score(rated.pairs) for system in systems.values()]
        scores += [data.sts3k_stored(file, part) for file in STORED.values() if part]
        cells = [f"{spearman(found, rated.gold):.1f}" for found in scores]
        rows.append([name, *cells, *[""] * (len(systems) + len(STORED) - len(cells))])
    with (DATA / "roles-test.tsv").open(encoding="utf-8") as file:
        held = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ours = [(row["target"], row["paraphrase"], row["foil"]) for row in held]
    for name, triples in (("EventsAdapt", data.eventsadapt_items()), ("Our held-out cases", ours)):
        cells = [f"{nearer(system, triples):.1f}%" for system in systems.values()]
        rows.append([f"{name} ({len(triples)}): paraphrase nearer", *cells, "", ""])
    cells = [f"{right_intents(system, data):.1f}%" for system in systems.values()]
    rows.append(["Banking77: nearest text has the right intent", *cells, "", ""])
    return markdown(["", *systems, *STORED], rows)


def plf_table(model: rolevec.Model, data: Datasets) -> str:
    rated, rows = data.stsb("dev"), []
    for name in ("plf", "additive"):
        passives, reversals = margins(model, data.eventsadapt_items(), composition=name)
        shares = np.mean(passives >= 0.99), np.mean(reversals <= passives - 0.01)
        figure = spearman(model.score(rated.pairs, composition=name), rated.gold)
        rows.append([f"`{name}`", f"{figure:.1f}", *(f"{share:.1%}" for share in shares)])
    header = ["", "STS Benchmark dev", "Passive scores 0.99 or more", "Reversal is 0.01 lower"]
    return markdown(header, rows)


def plot_dial(model: rolevec.Model, data: Datasets) -> None:
    sets = {
        "STS Benchmark dev": data.stsb_tuning("dev"),
        "SICK trial": data.sick_tuning("trial"),
        "STS3k": data.sts3k_tuning(),
        "STS3k, adversarial": data.sts3k_tuning("adversarial"),
    }
    figure = Figure((6.4, 3.8), layout="constrained")
    axes, dial = figure.subplots(), np.linspace(0, 1, 11)
    colours = "#0072B2", "#009E73", "#E69F00", "#D55E00"
    for (name, rated), colour, marker in zip(sets.items(), colours, "osD^", strict=True):
        pairs = list(
            zip(*(model.parse_all(side) for side in zip(*rated.pairs, strict=True)), strict=True)
        )
        values = [spearman(model.score(pairs, structure=value), rated.gold) for value in dial]
        axes.plot(dial, values, color=colour, marker=marker, markersize=4, label=name)
    axes.axvline(model.settings["roles"]["structure"], color="grey", linestyle=":", label="default")
    axes.set(xlabel="structure", ylabel="Spearman × 100, on the tuning splits")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(DOCS / "images" / "structure.png", dpi=110, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    model, data = rolevec.load(), Datasets(parser.parse_args().shared)
    warnings.simplefilter("ignore", rolevec.RolevecWarning)
    for page, name, table in (("roles", "quality", main_table), ("compositions", "plf", plf_table)):
        print(text := table(model, data))
        rewrite(DOCS / f"{page}.md", {name: text})
    plot_dial(model, data)


if __name__ == "__main__":
    main()
