"""Cut a long pair of passages into pairs that the network can read, and lose no change."""

from collections.abc import Iterator
from difflib import SequenceMatcher

WHOLE = 200  # A pair of up to this many pieces is read whole.
LONGEST = 400  # No pair that the network reads has more.
CONTEXT = 16  # The unchanged pieces that are kept on each side of a change

Pieces = list[int]


def windows(first: Pieces, second: Pieces) -> Iterator[tuple[Pieces, Pieces]]:
    """At least one pair of stretches. Every piece that they leave out is the same in both passages.

    >>> long = list(range(1000))
    >>> [(len(a), len(b)) for a, b in windows(long, [*long[:900], -1, *long[900:]])]
    [(32, 33)]
    """
    if len(first) + len(second) <= WHOLE or first == second:
        yield first[:WHOLE], second[:WHOLE]
        return
    for changes in SequenceMatcher(None, first, second).get_grouped_opcodes(CONTEXT):
        (_, first_start, _, second_start, _), (_, _, first_end, _, second_end) = (
            changes[0],
            changes[-1],
        )
        one, other = first[first_start:first_end], second[second_start:second_end]
        # With nothing in common to cut at, equal shares may not correspond, and then they differ.
        count = (len(one) + len(other)) // LONGEST + 1
        for share in range(count):
            yield _share(one, share, count), _share(other, share, count)


def _share(pieces: Pieces, share: int, count: int) -> Pieces:
    return pieces[len(pieces) * share // count : len(pieces) * (share + 1) // count]
