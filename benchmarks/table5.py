"""Rewrite docs/results-plf.md: `python -m benchmarks.table5 SHARED --paper FOLDER`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rolevec.model import Model

import rolevec
from benchmarks import compositions
from benchmarks.datasets import Datasets, determiners_and_order
from benchmarks.pages import markdown, rewrite
from rolevec.evaluation.figures import Figure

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
FOILS = {
    "t": ("determiners-and-order", "t"),
    "Gap × 100": ("determiners-and-order", "gap"),
    "Accuracy": ("determiners-and-order", "accuracy"),
}
Results = dict[str, list[Figure]]  # By preset


def measure(model: "Model", data: Datasets, resamples: int) -> list[Figure]:
    sets = [data.anvan1(), data.anvan2(), data.msrvid(), data.onwn(), determiners_and_order()]
    names = [name for name in COMPOSITIONS if name in model.compositions]
    return rolevec.evaluate(sets, model=model, compositions=names, resamples=resamples)


def sections(results: Results) -> dict[str, str]:
    return {
        "table5": _beside_published(results),
        "paired": _paired(results),
        "readings": markdown(["Model", "Source", *OTHER_READINGS], _all(results, OTHER_READINGS)),
        "foils": _foils(results),
        "coverage": _coverage(results),
    }


def _beside_published(results: Results) -> str:
    rows = []
    for system, values in PUBLISHED.items():
        kept = [values[PUBLISHED_SETS.index(name)] for name in AS_PUBLISHED]
        rows += [[system, "published", *kept], *_ours(results, system, AS_PUBLISHED)]
    return markdown(["Model", "Source", *AS_PUBLISHED], rows)


def _foils(results: Results) -> str:
    tfds = PUBLISHED_SETS.index("tfds")
    rows = [[*row, PUBLISHED[row[0]][tfds]] for row in _all(results, FOILS)]
    return markdown(["Model", "Source", *FOILS, "Published t, on tfds itself"], rows)


def _paired(results: Results) -> str:
    rows = [
        [preset, system, *map(_lead, found)]
        for preset, figures in results.items()
        for system in ("additive", "baseline")
        if (found := _find(figures, system, AS_PUBLISHED))
    ]
    return markdown(["Source", "`plf` less", *AS_PUBLISHED], rows)


def _coverage(results: Results) -> str:
    columns = AS_PUBLISHED | {"determiners-and-order": FOILS["t"]}
    rows = [
        [system, preset, found[0].space, *(f"{f.coverage:.0%} ({f.backed_off:.0%})" for f in found)]
        for system in COMPOSITIONS
        for preset, figures in results.items()
        if (found := _find(figures, system, columns))
    ]
    return markdown(["Model", "Source", "Space", *columns], rows)


def _all(results: Results, columns: dict[str, Column]) -> list[list[str]]:
    return [row for system in PUBLISHED for row in _ours(results, system, columns)]


def _ours(results: Results, system: str, columns: dict[str, Column]) -> list[list[str]]:
    return [
        [system, preset, *map(_cell, found)]
        for preset, figures in results.items()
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
    parser.add_argument("--paper", type=Path, required=True, help="a model with --preset paper")
    parser.add_argument("--model", type=Path, help="the default model (default: the bundled one)")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to rewrite")
    parser.add_argument("--resamples", type=int, default=1000)
    arguments = parser.parse_args()
    data, default = Datasets(arguments.shared), rolevec.load(arguments.model)
    results = {
        "`paper` preset": measure(rolevec.load(arguments.paper), data, arguments.resamples),
        "default": measure(default, data, arguments.resamples),
    }
    others = {
        "compositions": compositions.every_composition(default, data),
        "own-matrices": compositions.own_matrices(default, data),
    }
    rewrite(arguments.page, sections(results) | others)


if __name__ == "__main__":
    main()
