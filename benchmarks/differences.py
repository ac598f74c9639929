"""How often `differences` names the right kind, and how often it cries wolf.

    python -m benchmarks.differences benchmarks/data/differences-dev.tsv

The file has the columns kind, a and b. A kind is one of `KINDS`, or "paraphrase" for two texts with
one meaning, or "same" for a paraphrase that should have no differences at all.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import rolevec
from rolevec.differences.find import KINDS, STRUCTURAL, Difference, differences
from rolevec.errors import check_choice
from rolevec.formats.tables import read_table

PARAPHRASES = ("paraphrase", "same")


class Result(NamedTuple):
    kind: str
    a: str
    b: str
    found: tuple[Difference, ...]

    @property
    def structural(self) -> bool:
        return any(difference.kind in STRUCTURAL for difference in self.found)

    @property
    def right(self) -> bool:
        if self.kind in PARAPHRASES:
            return not (self.found if self.kind == "same" else self.structural)
        return any(difference.kind == self.kind for difference in self.found)


def results(path: Path) -> Iterator[Result]:
    model, table = rolevec.load(), read_table(path)
    rows = [dict(zip(table.names, row.cells, strict=True)) for row in table.rows]
    left, right = (model.parse_all([row[column] for row in rows]) for column in "ab")
    for row, a, b in zip(rows, left, right, strict=True):
        check_choice("kind", row["kind"], (*KINDS, *PARAPHRASES))
        yield Result(row["kind"], row["a"], row["b"], differences(a, b))


def table(found: list[Result]) -> Iterator[str]:
    groups = defaultdict(list)
    for result in found:
        groups[result.kind].append(result)
    yield "| Kind | Pairs | Right | Any structural kind | No differences |"
    yield "| --- | --- | --- | --- | --- |"
    for kind in (*KINDS, *PARAPHRASES):
        if group := groups[kind]:
            columns = zip(*((r.right, r.structural, not r.found) for r in group), strict=True)
            shares = " | ".join(f"{sum(column) / len(group):.1%}" for column in columns)
            yield f"| {kind} | {len(group)} | {shares} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the pairs that went wrong")
    arguments = parser.parse_args()
    found = list(results(arguments.pairs))
    print(*table(found), sep="\n")
    for miss in found if arguments.misses else ():
        if not miss.right:
            print(f"\n{miss.kind}: {miss.a} | {miss.b}", *miss.found, sep="\n  ")
