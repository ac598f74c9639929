"""What studies of compounds and affixes ask of a composed vector."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rolevec.arrays import Array, inverse, lengths, unit
from rolevec.errors import InputError
from rolevec.experiments.phrases import Lexicon, Phrase
from rolevec.spaces.matrices import as_float, sizes
from rolevec.spaces.measures import blocks, similarity
from rolevec.spaces.space import Space

Record = dict[str, Any]


def phrase_measures(
    phrases: Sequence[Phrase],
    composed: Sequence[Array | str],
    lexicon: Lexicon,
    observed: Space | None,
    neighbours: int,
) -> list[Record]:
    """`composed` holds each phrase's vector, or the reason why it has none."""
    if neighbours < 1:
        raise InputError(f"The number of neighbours is {neighbours}. Give 1 or more.")
    records, placed, vectors = [], [], []
    for phrase, vector in zip(phrases, composed, strict=True):
        records.append(record := _blank(phrase, observed))
        if isinstance(vector, str):
            record["reason"] = vector
            continue
        record["length"] = float(lengths(vector))
        if not record["length"]:
            record["reason"] = "its vector is zero"
            continue
        record |= _similarities(phrase, vector, lexicon, observed)
        placed.append(record)
        vectors.append(vector)
    if placed:
        _add_density(placed, np.stack(vectors), lexicon.first, neighbours)
    if placed and observed is not None:
        _add_rank(placed, np.stack(vectors), observed)
    return records


def _blank(phrase: Phrase, observed: Space | None) -> Record:
    parts = {f"part{i}": part for i, part in enumerate(phrase.parts, 1)}
    measures = ["length", "density", *(f"{part}_similarity" for part in parts)]
    measures += [] if observed is None else ["observed_similarity", "observed_rank"]
    return {**parts, "phrase": phrase.label, **dict.fromkeys(measures, math.nan), "reason": None}


def _similarities(
    phrase: Phrase, vector: Array, lexicon: Lexicon, observed: Space | None
) -> Record:
    parts = enumerate(zip(phrase.parts, lexicon.spaces(phrase), strict=True), 1)
    others = {f"part{i}": place for i, place in parts}
    if observed is not None:
        others["observed"] = phrase.label, observed
    record: Record = {}
    reasons = []
    for name, (word, space) in others.items():
        if word not in space:
            reasons.append(f"{'not observed' if name == 'observed' else 'unknown'}: {word}")
        elif space.dim != len(vector):
            reasons.append(f"it has {len(vector)} dimensions, and the space {space.dim}")
        elif not space[word].any():
            reasons.append(f"zero vector: {word}")
        else:
            record[f"{name}_similarity"] = float(similarity(vector, as_float(space[word])))
    return record | {"reason": "; ".join(dict.fromkeys(reasons)) or None}


def _add_density(records: list[Record], vectors: Array, space: Space, neighbours: int) -> None:
    for record, cosines in _cosines(records, vectors, space):
        # The phrase's own entry, if the space has one, is not its neighbour.
        others = np.delete(cosines, space.index.get(record["phrase"], []))
        if count := min(neighbours, len(others)):
            record["density"] = float(np.partition(others, -count)[-count:].mean())


def _add_rank(records: list[Record], vectors: Array, observed: Space) -> None:
    for record, cosines in _cosines(records, vectors, observed):
        if not math.isnan(record["observed_similarity"]):
            own = cosines[observed.index[record["phrase"]]]
            record["observed_rank"] = 1 + int((cosines > own).sum())


def _cosines(records: list[Record], vectors: Array, space: Space) -> Iterator[tuple[Record, Array]]:
    """Each record, with its vector's cosine with every row of the space."""
    if vectors.shape[1] != space.dim:
        return
    rows = as_float(space.vectors)
    scale = inverse(sizes(rows, "length", axis=1))
    for block in blocks(len(vectors), len(space)):
        cosines = unit(vectors[block]).astype(rows.dtype) @ rows.T * scale
        yield from zip(records[block], cosines, strict=True)
