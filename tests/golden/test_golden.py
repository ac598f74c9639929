"""What the product gives for the texts of pairs.jsonl, so that no change to it goes unseen.

After a change that is meant to move them, refresh the files that it moves, read their diff, and
commit it with the reason. With no name, every file is refreshed.

    python tests/golden/test_golden.py links vectors-plf
"""

import json
import sys
import warnings
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import rolevec

HERE = Path(__file__).parent
PAIRS = [json.loads(line) for line in (HERE / "pairs.jsonl").read_text("utf-8").splitlines()]
TEXTS = list(dict.fromkeys(text for pair in PAIRS for text in pair))
COMPOSITIONS = [
    "roles",
    "plf",
    "additive",
    "multiplicative",
    "full-additive",
    "lexical-function",
    "dual-space",
]
PROJECTIONS = 4
TOLERANCE = 5e-4


@cache
def golden_model():
    return rolevec.load(fast=True)


@cache
def parses():
    return dict(zip(TEXTS, golden_model().parse_all(TEXTS), strict=True))


def links():
    for text, parse in parses().items():
        found = (f"{head}-{role}->{dependent}" for head, role, dependent in parse.links)
        yield " ".join([f"{text!r}\t|", *found])


def differences():
    for a, b in PAIRS:
        found = golden_model().explain(parses()[a], parses()[b]).differences
        yield f"{a!r}\t{b!r}\t| {'; '.join(map(str, found)) or 'none'}"


def scores(composition):
    """For a composition that has no sentence vector: each text against the next."""
    pairs = pairwise(parses().values())
    return np.nan_to_num(golden_model().score(pairs, composition=composition), nan=-9)[:, None]


def projections(vectors):
    """A few fixed projections of each vector show any change to it, in little space."""
    # Unlike Generator, RandomState promises the same numbers in every version of NumPy.
    directions = np.random.RandomState(0).standard_normal((vectors.shape[1], PROJECTIONS))
    return vectors @ directions


def numbers(composition):
    with warnings.catch_warnings(action="ignore", category=rolevec.RolevecWarning):
        if composition == "network":
            return projections(rolevec.load().encode(TEXTS))
        if composition == "dual-space":
            return scores(composition)
        return projections(golden_model().encode(parses().values(), composition=composition))


LINES = {"links": links, "differences": differences}


@pytest.mark.parametrize("name", LINES)
def test_lines_are_the_golden_ones(name):
    assert list(LINES[name]()) == (HERE / f"{name}.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("composition", COMPOSITIONS)
def test_vectors_are_the_golden_ones(composition):
    golden = np.loadtxt(HERE / f"vectors-{composition}.txt", ndmin=2)
    errors = np.abs(numbers(composition) - golden).max(axis=1)
    assert [text for text, error in zip(TEXTS, errors, strict=False) if not error < TOLERANCE] == []


def test_the_networks_vectors_are_near_the_golden_ones():
    """On another processor, int8 may round otherwise, and now and then give another tree."""
    errors = np.abs(numbers("network") - np.loadtxt(HERE / "vectors-network.txt")).max(axis=1)
    assert np.mean(errors > 0.15) < 0.02


def test_every_composition_has_golden_vectors():
    assert set(golden_model().compositions) == set(COMPOSITIONS)


def refresh(name):
    path = HERE / f"{name}.txt"
    if name in LINES:
        path.write_text("".join(f"{line}\n" for line in LINES[name]()), "utf-8")
    else:
        np.savetxt(path, numbers(name.removeprefix("vectors-")), "%.4f")


if __name__ == "__main__":
    for name in sys.argv[1:] or [
        *LINES,
        *(f"vectors-{name}" for name in [*COMPOSITIONS, "network"]),
    ]:
        refresh(name)
