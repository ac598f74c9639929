"""Every composition on the sets outside Table 5, and what PLF's own matrices add.

`python -m benchmarks.compositions SHARED` rewrites these tables in docs/results-plf.md.
"""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from rolevec.model import Model

import rolevec
from benchmarks.datasets import SVO, TWO_WORDS, Datasets, Ranking, roles_dev_tuning
from benchmarks.pages import markdown, rewrite
from benchmarks.table5 import PAGE
from rolevec.evaluation.sets import Foiled, Rated, fixed

TUNED = " †"  # Marks the sets on which settings were chosen


def every_composition(model: "Model", data: Datasets) -> str:
    tests = [
        data.stsb("test"),
        data.sick("test"),
        data.sts3k_test(),
        data.sts3k_test("adversarial"),
        data.paws_dev(),
        data.eventsadapt(),
        data.gs(2011),
        data.gs(2013),
        data.relpron("test"),
        data.turney(),
        data.bird(),
    ]
    tuned = [data.ks2014_tuning(), data.ml2008_tuning(), *map(data.ml2010_tuning, TWO_WORDS)]
    rows = [[each.name, *_row(model, each)] for each in tests]
    rows += [[each.name + TUNED, *_row(model, each)] for each in [*tuned, roles_dev_tuning()]]
    return markdown(["Set", "Measure", *(f"`{name}`" for name in model.compositions)], rows)


def _row(model: "Model", data: Rated | Foiled | Ranking) -> list[str]:
    if isinstance(data, Ranking):
        return [data.measure, *(_ranked(model, data, name) for name in model.compositions)]
    if isinstance(data, Foiled):
        figures, measure = rolevec.evaluate(data, model=model, resamples=0), "accuracy"
    else:
        figures = rolevec.evaluate(data, model=model, metrics=data.metrics[0], resamples=0)
        measure = figures[0].measure
    kept = [row for row in figures if row.measure == measure and row.system != "baseline"]
    return [measure, *(_cell(row.value, row.backed_off, row.coverage) for row in kept)]


def _ranked(model: "Model", data: Ranking, composition: str) -> str:
    results = list(model.assess(data.pairs, composition=composition))
    scores = np.array([result.score for result in results])
    backed_off = [bool(result.backed_off) for result in results if not math.isnan(result.score)]
    return _cell(data.figure(scores), np.mean(backed_off), len(backed_off) / len(scores))


def _cell(value: float, backed_off: float, coverage: float) -> str:
    if math.isnan(value):
        return "n/a"
    notes = [f"{backed_off:.0%}"] if backed_off >= 0.005 else []
    notes += [f"{coverage:.0%} scored"] if coverage < 0.995 else []
    return f"{100 * value:.1f} ({'; '.join(notes)})" if notes else f"{100 * value:.1f}"


def own_matrices(model: "Model", data: Datasets) -> str:
    """How often `plf` has a word's own matrix, and what that gains over a predicted one."""
    results = list(model.assess(data.stsb("dev").pairs, composition="plf"))
    own, functors = (
        sum(getattr(r, name) for r in results) for name in ("own_functors", "functors")
    )
    shared_only = model.with_settings(plf={"own_matrices": False})
    sets = [data.stsb_tuning("dev"), data.ks2014_tuning(), data.ml2008_tuning()]
    sets += map(data.ml2010_tuning, TWO_WORDS)
    header = ["Spearman × 100", "Predicted matrices", "With own matrices", "Gain", "p"]
    return (
        f"In STS Benchmark's development set, {own / functors:.1%} of the {functors:,} functor "
        "tokens use a matrix of their own.\n\n"
    ) + markdown(header, [_gain(model, shared_only, each) for each in sets])


def _gain(model: "Model", shared_only: "Model", data: Rated) -> list[str]:
    scores = {
        name: [result.score for result in each.assess(data.pairs, composition="plf")]
        for name, each in (("shared", shared_only), ("own", model))
    }
    shared, own, *_ = rolevec.evaluate(data, scores=scores, metrics="spearman")
    interval = f"[{100 * own.difference_low:.1f}, {100 * own.difference_high:.1f}]"
    values = [f"{100 * row.value:.1f}" for row in (shared, own)]
    return [data.name, *values, f"{100 * own.difference:+.1f} {interval}", f"{own.p:.3f}"]


def reversals(model: "Model", data: Datasets) -> str:
    """How far the score falls from 1 when KS2014's subjects and objects change places."""
    clauses = [clause for pair in data.ks2014_tuning().pairs for clause in pair]
    pairs = [(clause, fixed(clause.tokens.lemmas[::-1], SVO)) for clause in clauses]
    variants = {
        "`plf`": ("plf", {}),
        "`plf`, with predicted matrices only": ("plf", {"own_matrices": False}),
        "`plf`, with `shared_weight` 0": ("plf", {"shared_weight": 0}),
        "`plf`, with `keep` 0": ("plf", {"keep": 0}),
        "`lexical-function`": ("lexical-function", {}),
    }
    rows = []
    for label, (name, changes) in variants.items():
        results = model.with_settings(plf=changes).assess(pairs, composition=name)
        rows.append([label, f"{1 - np.mean([result.score for result in results]):.3f}"])
    return markdown(["Model", "Mean fall in the score"], rows)


TABLES = {"reversals": reversals, "compositions": every_composition, "own-matrices": own_matrices}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to rewrite")
    parser.add_argument("--only", choices=TABLES, help="rewrite only this table")
    arguments = parser.parse_args()
    model, data = rolevec.load(), Datasets(arguments.shared)
    for name in [arguments.only] if arguments.only else TABLES:
        rewrite(arguments.page, {name: TABLES[name](model, data)})


if __name__ == "__main__":
    main()
