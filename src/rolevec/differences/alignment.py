"""Pair each item with its counterpart, wherever that has moved, in about linear time."""

from collections.abc import Iterable

MARGIN = 3  # Equal items this near to a change may have moved with it.
ROUNDS = 3


def align(left: list[str], right: list[str]) -> dict[int, int]:
    """As many pairs of equal keys as there can be. A repeated key goes with its neighbours.

    >>> align(["old", "key", "opens", "new", "key"], ["new", "key", "opens", "old", "key"])
    {0: 3, 1: 4, 2: 2, 3: 0, 4: 1}
    """
    if left == right:
        return {at: at for at in range(len(left))}
    before = _shared(left, right)
    after = _shared(left[before:][::-1], right[before:][::-1])
    pairs = {at: at for at in range(before - MARGIN)}
    pairs |= {len(left) - back: len(right) - back for back in range(1, after - MARGIN + 1)}
    for attempt in range(ROUNDS + 1):
        ours, theirs = _unpaired(left, pairs), _unpaired(right, pairs.values())
        shared = [(places, theirs[key]) for key, places in ours.items() if key in theirs]
        single = {a[0]: b[0] for a, b in shared if len(a) == len(b) == 1}
        pairs |= single
        if len(single) == len(shared):
            break
        if attempt == ROUNDS:
            pairs |= {a: b for both in shared for a, b in zip(*both, strict=False)}
        else:
            _extend(pairs, left, right)
    return dict(sorted(pairs.items()))


def _shared(left: list[str], right: list[str]) -> int:
    unequal = (at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(unequal, min(len(left), len(right)))


def _unpaired(keys: list[str], paired: Iterable[int]) -> dict[str, list[int]]:
    taken = set(paired)
    places: dict[str, list[int]] = {}
    for at, key in enumerate(keys):
        if at not in taken:
            places.setdefault(key, []).append(at)
    return places


def _extend(pairs: dict[int, int], left: list[str], right: list[str]) -> None:
    """Grow each pair into a run, forwards and then backwards, and last from the texts' ends."""
    taken = set(pairs.values())
    seeds = [(a, b, step) for step in (1, -1) for a, b in sorted(pairs.items())]
    for a, b, step in [*seeds, (-1, -1, 1), (len(left), len(right), -1)]:
        a, b = a + step, b + step
        while 0 <= a < len(left) and 0 <= b < len(right) and left[a] == right[b]:
            if a in pairs or b in taken:
                break
            pairs[a] = b
            taken.add(b)
            a, b = a + step, b + step
