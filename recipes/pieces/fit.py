"""Fit the word pieces, so that a sentence's pieces add up to its teacher's vector.

python -m recipes.pieces.fit WORK OUT.safetensors
"""

import argparse
import json
import re
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array

from rolevec.arrays import Array, lengths, pack, unit
from rolevec.composition.pieces import cut
from rolevec.differences.opposites import bundled
from rolevec.formats.components import stored, write_component
from rolevec.syntax.morphology import Lemmatiser
from rolevec.syntax.parser import BUNDLED

DIM = 256
SIF = 0.01
PENALTY = 1.0
ROUNDS, STEPS = 3, 6
PUSH, LONGEST_PUSH = 1.5, 0.6
WORD = re.compile(r"\w+(?=n['’]t)|n['’]t|['’]\w{1,2}\b|\w+|[$%&+]")  # Roughly the parser's tokens


def piece_counts(sentences: list[str], pieces: list[str]) -> csr_array:
    index = {piece: row for row, piece in enumerate(pieces)}
    pieces_of = cache(lambda word: cut(word, index))
    rows = [[piece for word in WORD.findall(s) for piece in pieces_of(word)] for s in sentences]
    columns, starts = np.concatenate(rows).astype(np.int32), np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(pieces)))


def refit(pooling: csr_array, targets: Array, prior: Array, start: Array, penalty: float) -> Array:
    """Minimise ‖pooling·V − targets‖² + penalty·‖V − prior‖² by conjugate gradients."""
    transposed = pooling.T.tocsr()
    diagonal = (pooling.multiply(pooling).sum(axis=0) + penalty)[:, None]
    vectors = start.copy()
    residual = transposed @ (targets - pooling @ vectors) + penalty * (prior - vectors)
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(STEPS):
        image = transposed @ (pooling @ direction) + penalty * direction
        step = size / (direction * image).sum(axis=0)
        vectors += step * direction
        residual -= step * image
        size, last = (residual**2 / diagonal).sum(axis=0), size
        direction = residual / diagonal + size / last * direction
    return vectors


def parted(table: Array, pieces: list[str]) -> Array:
    """Push opposites apart. They share their contexts, so the teacher puts them close together."""
    index, directions = {piece: row for row, piece in enumerate(pieces)}, unit(table)
    pushes = np.zeros_like(table)
    for word, opposites in bundled("en").items():
        for other in sorted(opposites & index.keys()) if word in index else []:
            a, b = directions[index[word]], directions[index[other]]
            pushes[index[word]] += unit(a - b) * max(a @ b, 0)
    lemmatise = Lemmatiser(BUNDLED / "lemmas.json")
    for word, row in index.items():
        for lemma in (lemmatise(word, tag) for tag in ("VBD", "VBZ", "VBG", "NNS")):
            related = lemma in index and directions[row] @ directions[index[lemma]] > 0.4
            if related and not pushes[row].any():
                pushes[row] = pushes[index[lemma]]
    pushes /= np.maximum(lengths(pushes) / LONGEST_PUSH, 1)[:, None]
    return unit(directions + PUSH * pushes) * lengths(table)[:, None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()

    text = json.loads((args.work / "text.json").read_text())
    taught, alone = np.load(args.work / "sentences.npy"), unit(np.load(args.work / "pieces.npy"))
    taught -= taught.mean(axis=0)
    basis = np.linalg.eigh(taught.T @ taught)[1][:, ::-1][:, :DIM]
    targets, prior = unit(taught @ basis), unit((alone - alone.mean(axis=0)) @ basis)

    counts = piece_counts(text["sentences"], text["pieces"])
    weights = SIF / (SIF + counts.sum(axis=0) / counts.sum())
    weighted, vectors = (counts @ diags_array(weights)).tocsr(), prior
    for _ in range(ROUNDS):
        # Only the direction of a sum matters, so each is divided by its present length.
        pooling = (diags_array(1 / lengths(weighted @ vectors).clip(0.1)) @ weighted).tocsr()
        vectors = refit(pooling, targets, prior, vectors, PENALTY)
        print(f"Mean cosine: {(unit(weighted @ vectors) * targets).sum(axis=1).mean():.4f}")

    table = parted(vectors * weights[:, None], text["pieces"])
    table /= np.median(lengths(table[counts.sum(axis=0) > 50]))  # A typical word has length 1.
    arrays = {"pieces": pack(text["pieces"]), **stored("vectors", table, "int8")}
    write_component(args.out, arrays.items())


if __name__ == "__main__":
    main()
