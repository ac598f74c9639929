"""Rewrite the tables of docs/results-plf.md: `python -m benchmarks.table5 SHARED`.

With `--paper FOLDER`, a model of `rolevec train --preset paper`, it rewrites that model's table.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rolevec.model import Model

import rolevec
from benchmarks.datasets import Datasets, determiners_and_order
from benchmarks.pages import markdown, rewrite
from rolevec.evaluation.figures import Figure
from rolevec.evaluation.sets import AnySet

PAGE = Path(__file__).parents[1] / "docs" / "results-plf.md"

# Paperno, Pham and Baroni (2014), Table 5.
PUBLISHED_SETS = ("anvan1", "anvan2", "tfds", "msrvid", "onwn")
PUBLISHED = {
    "additive": ("8", "22", "-0.2", "78", "66"),
    "multiplicative": ("8", "-4", "-2.3", "77", "55"),
    "lexical-function": ("15", "30", "5.90", "n/a", "n/a"),
    "plf": ("20", "36", "2.7", "79", "67"),
    "baseline": ("8", "22", "7.9", "77", "55"),
    "best earlier result": ("22", "27", "11.4", "87", "75"),
}
COMPOSITIONS = ("plf", "additive", "multiplicative", "lexical-function")  # Tested against the first

Column = tuple[str, str]  # A set and a measure
AS_PUBLISHED = {
    "anvan1": ("anvan1", "spearman-averaged"),
    "anvan2": ("anvan2", "spearman-averaged"),
    "msrvid": ("msrvid", "pearson-regression"),
    "onwn": ("onwn", "pearson-10-fold"),
}
OTHER_READINGS = {
    "anvan1, individual": ("anvan1", "spearman-individual"),
    "anvan2, individual": ("anvan2", "spearman-individual"),
    "msrvid, score alone": ("msrvid", "pearson"),
    "onwn, score alone": ("onwn", "pearson"),
}
OF_THE_PAPER, REWORDED = "determiners-and-order articles", "determiners-and-order words"
FOILS = {
    "t": (OF_THE_PAPER, "t"),
    "Gap × 100": (OF_THE_PAPER, "gap"),
    "Accuracy": (OF_THE_PAPER, "accuracy"),
    "t, with other words": (REWORDED, "t"),
}


def measure(model: "Model", sets: Sequence[AnySet], resamples: int) -> list[Figure]:
    names = [name for name in COMPOSITIONS if name in model.compositions]
    return rolevec.evaluate(sets, model=model, compositions=names, resamples=resamples)


def published_sets(data: Datasets) -> list[AnySet]:
    return [data.anvan1(), data.anvan2(), data.msrvid(), data.onwn()]


def sections(figures: Sequence[Figure]) -> dict[str, str]:
    tfds = PUBLISHED_SETS.index("tfds")
    foils = [[*row, PUBLISHED[row[0]][tfds]] for row in _rows(figures, FOILS)]
    return {
        "table5": _beside_published(figures),
        "paired": _paired(figures),
        "readings": markdown(["Model", *OTHER_READINGS], _rows(figures, OTHER_READINGS)),
        "foils": markdown(["Model", *FOILS, "Published t, on tfds itself"], foils),
        "coverage": _coverage(figures),
    }


def _beside_published(figures: Sequence[Figure]) -> str:
    ours = {system: cells for system, *cells in _rows(figures, AS_PUBLISHED)}
    rows = []
    for system, values in PUBLISHED.items():
        rows.append([system, "published", *(values[PUBLISHED_SETS.index(s)] for s in AS_PUBLISHED)])
        if system in ours:
            rows.append([system, "rolevec", *ours[system]])
    return markdown(["Model", "Source", *AS_PUBLISHED], rows)


def _paired(figures: Sequence[Figure]) -> str:
    rows = [
        [system, *map(_lead, _find(figures, system, AS_PUBLISHED))]
        for system in ("additive", "baseline")
    ]
    return markdown(["`plf` less", *AS_PUBLISHED], rows)


def _coverage(figures: Sequence[Figure]) -> str:
    rows = [
        [system, *(f"{figure.coverage:.0%} ({figure.backed_off:.0%})" for figure in found)]
        for system in ("plf", "lexical-function")
        if (found := _find(figures, system, AS_PUBLISHED))
    ]
    return markdown(["Model", *AS_PUBLISHED], rows)


def _rows(figures: Sequence[Figure], columns: dict[str, Column]) -> list[list[str]]:
    return [
        [system, *map(_cell, found)]
        for system in PUBLISHED
        if (found := _find(figures, system, columns))
    ]


def _find(figures: Sequence[Figure], system: str, columns: dict[str, Column]) -> list[Figure]:
    own = {(row.set, row.measure): row for row in figures if row.system == system}
    return [own[column] for column in columns.values()] if own else []


def _cell(row: Figure) -> str:
    scale = 1 if row.measure == "t" else 100
    return f"{scale * row.value:.1f} [{scale * row.low:.1f}, {scale * row.high:.1f}]"


def _lead(row: Figure) -> str:
    """The row holds another system less `plf`, so the signs turn."""
    lead, low, high = (-100 * x for x in (row.difference, row.difference_high, row.difference_low))
    return f"{lead:+.1f} [{low:.1f}, {high:.1f}], p = {row.p:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--paper", type=Path, help="a model with --preset paper")
    parser.add_argument("--fast", action="store_true", help="measure with the fast parser")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to rewrite")
    parser.add_argument("--resamples", type=int, default=1000)
    arguments = parser.parse_args()
    data = Datasets(arguments.shared)
    sets = published_sets(data)
    if arguments.paper:
        figures = measure(rolevec.load(arguments.paper), sets, arguments.resamples)
        table = markdown(["Model", *AS_PUBLISHED], _rows(figures, AS_PUBLISHED))
        rewrite(arguments.page, {"paper": table})
        return
    sets += [determiners_and_order("articles"), determiners_and_order("words")]
    figures = measure(rolevec.load(fast=arguments.fast), sets, arguments.resamples)
    rewrite(arguments.page, sections(figures))


if __name__ == "__main__":
    main()
