"""Find the units of two documents that correspond."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rolevec.arrays import Array
from rolevec.differences.sentences import align_sentences
from rolevec.documents.document import Document, Unit

MOST_RECUT = 50  # Units that one and the same wording may be cut into
RIVALS = 3  # How many units that begin alike are tried


class Pair(NamedTuple):
    """Positions of units. An empty side is an addition or a removal."""

    old: tuple[int, ...]
    new: tuple[int, ...]
    moved: bool
    verbatim: bool  # Whether the two differ only in layout


class _Run(NamedTuple):
    positions: range
    key: str


def pair_units(old: Document, new: Document, encode: Callable[[list[str]], Array]) -> list[Pair]:
    """In the order of the new document. `encode` sees only what its words leave unpaired."""
    old_runs, new_runs = _runs(old.units, new.units)

    def vectors(old_places: list[int], new_places: list[int]) -> tuple[Array, Array]:
        texts = [old.excerpt(old_runs[place].positions).text for place in old_places]
        texts += [new.excerpt(new_runs[place].positions).text for place in new_places]
        rows = encode(texts)
        return rows[: len(old_places)], rows[len(old_places) :]

    old_keys, new_keys = [run.key for run in old_runs], [run.key for run in new_runs]
    pairs = []
    for group in align_sentences(old_keys, new_keys, vectors):
        before = [old_runs[place] for place in group.left]
        after = [new_runs[place] for place in group.right]
        verbatim = [run.key for run in before] == [run.key for run in after]
        pairs.append(Pair(_positions(before), _positions(after), group.moved, verbatim))
    return [part for pair in pairs for part in _code_apart(pair, old, new)]


def _positions(runs: list[_Run]) -> tuple[int, ...]:
    return tuple(position for run in runs for position in run.positions)


def _code_apart(pair: Pair, old: Document, new: Document) -> Iterator[Pair]:
    """Code corresponds only to code, whatever words it shares with the text around it."""
    for is_code in (False, True):
        before = tuple(at for at in pair.old if (old.units[at].kind == "code") == is_code)
        after = tuple(at for at in pair.new if (new.units[at].kind == "code") == is_code)
        if before or after:
            yield Pair(before, after, pair.moved and bool(before and after), pair.verbatim)


def _runs(old: Sequence[Unit], new: Sequence[Unit]) -> tuple[list[_Run], list[_Run]]:
    """Each unit alone, except that words which were only cut differently go together.

    A new wrap can hide a line break that ended a unit, or turn a clause's number into text.
    """
    sides = old, new
    merged: list[dict[int, _Run]] = [{}, {}]  # For each position that is in a run
    openings = [_openings(old, new), _openings(new, old)]
    for side, other in (0, 1), (1, 0):
        for text, start in openings[side]:
            first = bisect_left(openings[other], (text,))
            for other_text, other_start in openings[other][first : first + RIVALS]:
                ours = _Reader(sides[side], start, text, merged[side])
                theirs = _Reader(sides[other], other_start, other_text, merged[other])
                if _read_alike(ours, theirs):
                    key = " ".join(sides[side][at].key for at in ours.read)
                    merged[side] |= dict.fromkeys(ours.read, _Run(ours.read, key))
                    merged[other] |= dict.fromkeys(theirs.read, _Run(theirs.read, key))
    old_runs, new_runs = (
        [taken.get(at) or _Run(range(at, at + 1), unit.key) for at, unit in enumerate(units)]
        for units, taken in zip(sides, merged, strict=True)
    )
    return list(dict.fromkeys(old_runs)), list(dict.fromkeys(new_runs))


def _openings(units: Sequence[Unit], others: Sequence[Unit]) -> list[tuple[str, int]]:
    """The units that the other document lacks, with and without their numbers, in sorted order."""
    shared = {unit.key for unit in others}
    found = set()
    for position, unit in enumerate(units):
        if unit.key not in shared and unit.kind in ("prose", "heading"):
            found |= {(unit.key, position), (unit.prefix + unit.key, position)}
    return sorted(found)


class _Reader:
    """Reads on through the units of one document. `ahead` is what it has not yet matched."""

    def __init__(self, units: Sequence[Unit], start: int, text: str, taken: dict[int, _Run]):
        self._units, self._taken = units, taken
        self.read, self.ahead = range(start, start + 1), text

    @property
    def blocked(self) -> bool:
        return self.read[-1] in self._taken or len(self.read) > MOST_RECUT

    def advance(self, expected: str) -> bool:
        if self.read.stop == len(self._units):
            return False
        unit = self._units[self.read.stop]
        numbered = expected.startswith(unit.prefix.strip())
        self.ahead = (unit.prefix if numbered else "") + unit.key
        self.read = range(self.read.start, self.read.stop + 1)
        return True


def _read_alike(ours: _Reader, theirs: _Reader) -> bool:
    """Advance both until they end a unit at the same word."""
    while not (ours.blocked or theirs.blocked):
        if ours.ahead == theirs.ahead:
            return True
        short, long = sorted((ours, theirs), key=lambda reader: len(reader.ahead))
        if not long.ahead.startswith(f"{short.ahead} "):
            break
        long.ahead = long.ahead[len(short.ahead) + 1 :]
        if not short.advance(long.ahead):
            break
    return False
