"""The account of a deduplicated file: a table of every drop, and a page to review."""

import math
from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path
from typing import Any, NamedTuple

from rolevec.explanation.layout import render
from rolevec.explanation.marks import Piece, abridged, mark_pair
from rolevec.formats.columns import telling_columns
from rolevec.formats.texts import TextFile
from rolevec.judging.verdict import named
from rolevec.judging.wording import FORM_ONLY, MEANING
from rolevec.search.dedupe import Deduplicated
from rolevec.search.near_misses import NearMiss

MOST_MERGES, MOST_COPIES, MOST_NEAR_MISSES = 1_000, 200, 500  # So that a browser can open the page
MOST_LINES = 20  # Of the copies of one text
LONGEST = 20_000  # Characters of a text that are marked
LONGEST_ID = 100
DOUBTFUL = 0.8  # A merge with a lower probability is pointed out.


def header(result: Deduplicated) -> tuple[str, ...]:
    """The columns of `drops`."""
    judged = ("probability", "reason") if result.same == MEANING else ()
    return "line", "text", "match_line", "match", "score", *judged


def drops(result: Deduplicated, file: TextFile, matches: TextFile) -> Iterator[tuple[Any, ...]]:
    """A row for each text that was dropped, in their order."""
    for position, match in result.duplicates.items():
        score = result.scores[position]
        row = [file.line(position), file.text(position), matches.line(match), matches.text(match)]
        row.append(None if math.isnan(score) else round(score, 6))
        if result.same == MEANING:
            row += [result.probabilities[position], result.reasons[position]]
        yield tuple(row)


class _Shown(NamedTuple):
    """One row of a file, on the page."""

    line: int
    id: str | None
    pieces: list[Piece]


class _Card(NamedTuple):
    first: _Shown
    second: _Shown
    reason: str
    score: float | None
    probability: float | None  # Only where the judge's network gave it


class _Source:
    """A file, with the column that names its rows if it has one."""

    def __init__(self, file: TextFile) -> None:
        self.file, table = file, file.table
        telling = {*file.places, *telling_columns(table)} if table.rows else set(range(table.width))
        columns = (table.texts(place) for place in range(table.width) if place not in telling)
        self._ids = next((c for c in columns if 0 < max(map(len, c)) <= LONGEST_ID), None)

    def text(self, position: int) -> str:
        text = self.file.text(position)
        return text if len(text) <= LONGEST else text[:LONGEST] + " […]"

    def shown(self, position: int, pieces: list[Piece]) -> _Shown:
        name = self._ids[position] if self._ids else None
        return _Shown(self.file.line(position), name, abridged(pieces))


def page(result: Deduplicated, file: TextFile, matches: TextFile) -> str:
    """The merges, the least certain first, and then the near misses and the exact copies."""
    source = _Source(file)
    reference = source if matches is file else _Source(matches)
    changed, copies = [], dict[int, list[int]]()
    for position, match in result.duplicates.items():
        if file.text(position) == matches.text(match):
            copies.setdefault(match, []).append(position)
        else:
            changed.append(position)
    weakest = nsmallest(MOST_MERGES, changed, key=lambda at: _certainty(result, at))
    largest = nsmallest(MOST_COPIES, copies, key=lambda match: -len(copies[match]))
    return render(
        "rolevec.search",
        "report.html",
        result=result,
        name=Path(file.table.path).name,
        reference=None if matches is file else Path(matches.table.path).name,
        merges=[_merge(result, position, source, reference) for position in weakest],
        merge_count=len(changed),
        misses=[_miss(miss, source, reference) for miss in result.near_misses],
        copies=[
            (
                reference.shown(match, mark_pair(reference.text(match), reference.text(match))[0]),
                [source.shown(position, []) for position in copies[match][:MOST_LINES]],
                len(copies[match]),
            )
            for match in largest
        ],
        copied_count=len(copies),
        doubtful=DOUBTFUL,
    )


def _certainty(result: Deduplicated, position: int) -> tuple[float, bool, float]:
    """The judge's probability, then whether only form differs, and then the score."""
    score = result.scores[position]
    is_form = result.reasons[position] == FORM_ONLY
    return result.probabilities.get(position, 1.0), is_form, 1.0 if math.isnan(score) else score


def _merge(result: Deduplicated, position: int, source: _Source, reference: _Source) -> _Card:
    match = result.duplicates[position]
    first, second = mark_pair(reference.text(match), source.text(position))
    shown = reference.shown(match, first), source.shown(position, second)
    figures = _figures(result.scores[position], result.probabilities.get(position))
    return _Card(*shown, result.reasons[position], *figures)


def _miss(miss: NearMiss, source: _Source, reference: _Source) -> _Card:
    # A difference's offsets are those of its own cell, and so are of use only if there is one.
    found = miss.differences if len(source.file.places) == 1 else ()
    spans = ([span for each in found for span in each.spans[side]] for side in (0, 1))
    first, second = mark_pair(reference.text(miss.other), source.text(miss.position), *spans)
    shown = reference.shown(miss.other, first), source.shown(miss.position, second)
    reason = named(miss.differences) or miss.reason
    return _Card(*shown, reason, *_figures(miss.score, miss.probability))


def _figures(score: float, probability: float | None) -> tuple[float | None, float | None]:
    """A rule's 0 or 1 is no probability to show."""
    return None if math.isnan(score) else score, None if probability in (0, 1) else probability
