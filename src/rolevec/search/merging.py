"""Go through the rows in order, and drop each that is the same as one that is kept."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.judging.judge import judge_pairs
from rolevec.judging.verdict import Verdict
from rolevec.judging.wording import Rule
from rolevec.parallel import Pool, batched
from rolevec.search.rows import NUMBERS, SEQUENCE, WORDING, Packed, Rows, Work
from rolevec.search.sweep import Candidates, sweep
from rolevec.syntax.language import Language
from rolevec.syntax.parse import Parse

ROUND = 2_000  # So many rows wait for the judge together, which keeps its workers busy.
CALL = 64  # The pairs that a worker judges at a time
MARGIN = 0.05  # A candidate that scores so much less than the nearest is not worth judging.

Pair = tuple[int, int]  # An earlier row, and a later one


class Outcome(NamedTuple):
    """A verdict on two rows, less its words, which would take much memory."""

    same: bool
    probability: float
    reason: str
    differences: int


class Merger:
    """With a reference, its rows are the ones not open, and the others are compared with those."""

    def __init__(self, rows: Rows, is_open: Array, has_reference: bool, work: Work) -> None:
        self._rows, self._work = rows, work
        self.is_open = is_open  # Neither dropped nor a reference
        self.is_target = ~is_open if has_reference else is_open.copy()
        self.merges: dict[int, tuple[int, Outcome]] = {}  # For each dropped row, its match
        self.refused: dict[Pair, float] = {}  # What the judge kept apart, and its probability

    def by_wording(self, rule: Rule) -> None:
        """First the rows with the same words in the same order, which may need no score."""
        rows = self._rows
        stages = (SEQUENCE, np.full(len(self.is_open), -np.inf)), (WORDING, rows.floors(rule.floor))
        for key, floors in stages:
            for row, others in chain.from_iterable(self._sweeps(key, floors)):
                for other in islice(filter(self.is_target.__getitem__, others), rule.candidates):
                    if outcome := self._same_wording(rule, other, row):
                        self._drop(row, other, outcome)
                        break

    def _same_wording(self, rule: Rule, other: int, row: int) -> Outcome | None:
        pairs, scores = self._rows.pairs(other, row), self._rows.scores(other, row)
        if not all(rule.is_close(s, *pair) for s, pair in zip(scores, pairs, strict=True)):
            return None
        outcome = combined(rule.decide(pairs))
        return outcome if outcome.same else None

    def by_meaning(self, rule: Rule, floor: float, pool: Pool) -> None:
        """Rows that name other numbers would be refused, and so take no candidate's turn."""
        rows = self._rows
        job = partial(_judged, rule.model.word_lists, rule.model.opposites, rule.threshold)

        def judge(pairs: list[Pair]) -> Iterable[Outcome]:
            calls = batched([(rows.packed[a], rows.packed[b]) for a, b in pairs], CALL, _characters)
            return chain.from_iterable(pool.results(partial(job, call) for call in calls))

        def settled() -> Iterator[int]:
            """One item for each row, for the bar. Those without a candidate come last."""
            done = 0
            for candidates in self._sweeps(NUMBERS, rows.floors(floor)):
                self._settle(candidates, rule.candidates, judge)
                yield from range(len(candidates))
                done += len(candidates)
            yield from range(done, len(self.is_open))

        deque(self._work.counted("Judging", settled(), len(self.is_open)), maxlen=0)

    def _settle(
        self, candidates: Candidates, most: int, judge: Callable[[list[Pair]], Iterable[Outcome]]
    ) -> None:
        """Reach what taking the rows one by one would, but ask about many at once.

        Each pass counts a row whose verdict is wanting as kept, and the next pass knows better.
        """
        known: dict[Pair, Outcome] = {}
        while True:
            matches, wanting = dict[int, int](), []
            for row, others in candidates:
                for other in self._nearest_kept(row, others, matches, most):
                    if (other, row) not in known:
                        wanting.append((other, row))
                        break
                    if known[other, row].same:
                        matches[row] = other
                        break
            if not wanting:
                break
            known.update(zip(wanting, judge(wanting), strict=True))
        for row, other in matches.items():
            self._drop(row, other, known[other, row])
        self.refused |= {pair: each.probability for pair, each in known.items() if not each.same}

    def _nearest_kept(
        self, row: int, others: list[int], dropped: dict[int, int], most: int
    ) -> Iterator[int]:
        kept = list(islice((o for o in others if self.is_target[o] and o not in dropped), most))
        yield from kept[:1]
        for other in kept[1:]:
            if self._rows.score(other, row) >= self._rows.score(kept[0], row) - MARGIN:
                yield other

    def _drop(self, row: int, other: int, outcome: Outcome) -> None:
        self.merges[row] = other, outcome
        self.is_open[row] = self.is_target[row] = False

    def _sweeps(self, key: int, floors: Array) -> Iterator[Candidates]:
        """The next rows of several blocks together. Each block waits until those are settled."""
        floors = np.where(self.is_open, floors, np.inf)
        is_live = self.is_open | self.is_target
        live = (block[is_live[block]] for block in self._rows.blocks(key))
        waiting = (sweep(self._rows.vectors, b, floors, self.is_target) for b in live if len(b) > 1)
        unfinished: deque[Iterator[Candidates]] = deque()
        while True:
            candidates: Candidates = []
            advanced: list[Iterator[Candidates]] = []
            while len(candidates) + len(advanced) < ROUND:
                block = unfinished.popleft() if unfinished else next(waiting, None)
                if block is None:
                    break
                if (step := next(block, None)) is not None:
                    candidates += step
                    advanced.append(block)
            if not advanced:
                return
            yield candidates
            unfinished += advanced


def combined(verdicts: list[Verdict]) -> Outcome:
    """That of a row, from those of its columns. The least certain one speaks for it."""
    weakest = min(verdicts, key=lambda each: (each.probability, -len(each.differences)))
    count = sum(len(each.differences) for each in verdicts)
    return Outcome(all(verdicts), weakest.probability, weakest.reason, count)


def _characters(pair: tuple[Packed, Packed]) -> int:
    """Roughly: a packed parse has ten bytes for each."""
    return sum(map(len, chain(*pair))) // 10


def _judged(
    language: Language,
    opposites: Iterable[tuple[str, str]],
    threshold: float,
    rows: list[tuple[Packed, Packed]],
) -> list[Outcome]:
    """A worker needs no model for this, but only the judge."""
    unpacked = partial(Parse.from_bytes, language=language)
    cells = (cell for left, right in rows for cell in zip(left, right, strict=True))
    verdicts = iter(
        judge_pairs([(unpacked(a), unpacked(b)) for a, b in cells], opposites, threshold)
    )
    return [combined([next(verdicts) for _ in left]) for left, _ in rows]
