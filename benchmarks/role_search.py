"""How well a search by role finds paraphrases. It rewrites a table in docs/search.md.

    python -m benchmarks.role_search [--tune]

The index holds the paraphrases and foils of a `roles` set. Each query is the verb of a target with
its agent or its patient. `--tune` measures on the development set instead, and derives each
model's thresholds from the synonyms in scenes.tsv.
"""

import argparse
import csv
import math
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

import rolevec
from benchmarks.pages import markdown, rewrite
from rolevec.arrays import unit

HERE = Path(__file__).parent
MOST_UNRELATED = 0.03
HEADER = ["Finds the paraphrase", "Finds the swapped text", "Other texts found"]
Query = tuple[int, dict[str, str]]  # The target's row, and a word for each slot


class Quality(NamedTuple):
    paraphrase: float  # The share of queries that find their target's paraphrase
    swapped: float  # The share that find its foil, among foils that swap the agent and the patient
    others: float  # Texts of other rows, for each query


def read(name: str) -> list[dict[str, str]]:
    with (HERE / "data" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def queries_of(rows: list[dict[str, str]], models: list[rolevec.Model]) -> list[Query]:
    """The links to a noun on which all the models agree, so that each gets the same queries."""
    queries = []
    parses = zip(*(model.parse_all(row["target"] for row in rows) for model in models), strict=True)
    for number, readings in enumerate(parses):
        for verb, role, noun in sorted(set.intersection(*map(noun_links, readings))):
            queries.append((number, {"verb": verb, role: noun}))
    return queries


def noun_links(parse: rolevec.Parse) -> set[tuple[str, str, str]]:
    words = parse.words
    return {
        (words[head].lemma, role, words[dependent].lemma)
        for head, role, dependent in parse.arcs
        if role in ("agent", "patient")
        and (words[head].pos, words[dependent].pos) == ("VERB", "NOUN")
    }


@contextmanager
def indexed(rows: list[dict[str, str]], model: rolevec.Model) -> Iterator[rolevec.Index]:
    with tempfile.TemporaryDirectory() as folder:
        index = rolevec.Index(folder, model=model)
        for column in "paraphrase", "foil":
            notes = [[column, number] for number in range(len(rows))]
            index.add([row[column] for row in rows], metadata=notes)
        yield index


def quality(index: rolevec.Index, rows: list[dict[str, str]], queries: list[Query]) -> Quality:
    paraphrases, swapped, others = [], [], []
    for number, words in queries:
        found = [hit.metadata for hit in index.search(k=10, **words)]
        paraphrases.append(["paraphrase", number] in found)
        others.append(len({row for _, row in found} - {number}))
        if rows[number]["construction"] in ("passive", "cleft"):
            swapped.append(["foil", number] in found)
    return Quality(mean(paraphrases), mean(swapped), mean(others))


def tuned(model: rolevec.Model, pos: str, columns: list[str]) -> str:
    """The lowest cosine, in steps of 0.05, that lets few unrelated words through."""
    scenes = read("scenes.tsv")
    words = [scene[column] for scene in scenes for column in columns]
    synonyms = [scene[f"other_{column}"] for scene in scenes for column in columns]
    left, right = (unit(model.word_vectors(each, pos).vectors) for each in (words, synonyms))
    cosines = left @ right.T
    unrelated = cosines[~np.eye(len(words), dtype=bool)]
    least = math.ceil(20 * np.quantile(unrelated, 1 - MOST_UNRELATED)) / 20
    return f"{pos} {least} admits {np.mean(np.diag(cosines) >= least):.0%} of synonyms."


def cells(found: Quality) -> list[str]:
    return [f"{found.paraphrase:.0%}", f"{found.swapped:.0%}", f"{found.others:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rolevec.RolevecWarning)
    models = {"Default": rolevec.load(), "Fast": rolevec.load(fast=True)}
    rows = read("roles-dev.tsv" if options.tune else "roles-test.tsv")
    queries, lines = queries_of(rows, list(models.values())), []
    for name, model in models.items():
        with indexed(rows, model) as index:
            lines.append([name, *cells(quality(index, rows, queries))])
    print(table := markdown([f"Model, on {len(queries)} queries", *HEADER], lines))
    if options.tune:
        for name, model in models.items():
            print(name, tuned(model, "NOUN", ["agent", "patient"]), tuned(model, "VERB", ["verb"]))
    else:
        rewrite(HERE.parent / "docs" / "search.md", {"roles": table})


if __name__ == "__main__":
    main()
