"""`rolevec score --space`: pairs of words or phrase labels, in files of vectors."""

from pathlib import Path
from typing import TYPE_CHECKING

from rolevec.cli.sweeps import Several, matched, note_coverage, read_spaces, stem, values

if TYPE_CHECKING:
    from rolevec.formats.tables import Table


def score_words(
    table: "Table",
    space: list[Path] | None,
    among: list[Path] | None,
    measure: Several,
    *,
    encoding: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """The table's rows and columns, then a score for each space and measure, and any reasons."""
    from rolevec.experiments.scoring import score_pairs
    from rolevec.formats.pairs import pairs_in
    from rolevec.formats.results import write_results
    from rolevec.formats.tidy import with_new_names

    pairs, groups = pairs_in(table), matched(space, among)
    measures = values(measure, str, ["cosine"])
    names, results = [], []
    for group in groups:
        first, second = read_spaces(group, encoding)
        for name in measures:
            swept = [stem(group[0])] * (len(groups) > 1) + [name] * (len(measures) > 1)
            names.append("_".join(["score", *swept]))
            results.append(score_pairs(pairs, first, among=second, measure=name))
    rows, covered = [], 0
    for scores in zip(*results, strict=True):
        reason = "; ".join({score.reason: 0 for score in scores if score.reason}) or None
        rows.append([*(score.score for score in scores), reason])
        covered += not reason
    added = dict.fromkeys(with_new_names([], names), float) | {"reason": str}
    write_results(table, added, rows, out, as_json=as_json, exact=True)
    note_coverage(covered, len(rows), "pairs")
