"""Gather finished shards into the components of a model folder."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError

from rolevec.arrays import Array, pack, unit, unpack
from rolevec.composition.functors import PHRASE_COUNTS
from rolevec.composition.lexicon import find_word
from rolevec.formats.components import stored, write_component
from rolevec.spaces.matrices import dense
from rolevec.spaces.space import Space
from rolevec.syntax.derivation import INTRANSITIVE, TRAINED, TRIPLE
from rolevec.training.spaces import OPERATIONS
from rolevec.training.stages import Fitted
from rolevec.training.vocabulary import Vocabulary
from rolevec.training.work import Arrays, read


class Trained(NamedTuple):
    vocabulary: Vocabulary
    spaces: dict[str, Path]
    fitted: Fitted


def components(trained: Trained | None, given: Space | None, precision: str) -> dict[str, Arrays]:
    """The arrays of each file of the model. What could not be fitted has none."""
    found: dict[str, Arrays] = {}
    if trained:
        for name, path in trained.spaces.items():
            found[name] = _own_space(path, trained.vocabulary, precision)
        fitted = trained.fitted
        if slots := read(fitted.full_additive):
            found["full-additive"] = stored("slots", slots["slots"], precision)
        plf, found["lexical-function"] = _matrices(fitted.functors)
        for name, matrix in read(fitted.shared).items():
            plf |= stored(name, matrix, precision)
        found["plf"] = plf
        found["phrases"] = {k: v for path in fitted.observed for k, v in read(path).items()}
    if given is not None:
        found["space"] = _given_space(given, trained)
    return {name: arrays for name, arrays in found.items() if arrays}


def write_components(folder: Path, parts: dict[str, Arrays]) -> None:
    for name, arrays in parts.items():
        try:
            write_component(folder / f"{name}.safetensors", arrays.items())
        except SafetensorError as error:  # This is how it reports a full disk.
            raise OSError(f"The model could not be written: {error}") from error


def _own_space(path: Path, vocabulary: Vocabulary, precision: str) -> Arrays:
    arrays = {name: array for name, array in read(path).items() if name not in OPERATIONS}
    if "vectors" in arrays:  # An unreduced space is sparse, and is stored as it is.
        arrays |= stored("vectors", arrays["vectors"], precision)
    frequencies = vocabulary.frequencies.astype(np.float32)
    return {"words": pack(vocabulary.words), "frequencies": frequencies, **arrays}


def _matrices(fitted: list[Path]) -> tuple[dict[str, Array], dict[str, Array]]:
    """PLF's, and the lexical function's. That shares its adjectives and determiners with PLF."""
    arrays: dict[str, Array] = {}
    counts: dict[str, int] = {}
    for path in fitted:
        arrays |= read(path)
        counts |= unpack(arrays.pop(PHRASE_COUNTS))

    def share(kinds: tuple[str, ...]) -> dict[str, Array]:
        own = {name: n for name, n in sorted(counts.items()) if name.split(" ")[0] in kinds}
        found = {name: array for name, array in arrays.items() if name.split(" ")[0] in kinds}
        return {**found, PHRASE_COUNTS: pack(own)} if own else {}

    return share(TRAINED), share((INTRANSITIVE, TRIPLE))


def _given_space(given: Space, trained: Trained | None) -> Arrays:
    """All of a user's vectors, at length 1. Without a corpus, all words are equally rare."""
    frequencies = np.zeros(len(given) + 1, np.float32)  # The last takes the words not found.
    if trained:
        rows = [find_word(given.index, word) for word in trained.vocabulary.words]
        frequencies[rows] = trained.vocabulary.frequencies
    vectors = dense(given.vectors).astype(np.float32, copy=False)
    labels = {"name": pack(f"given vectors, {given.dim}d"), "words": pack(given.words)}
    return {**labels, "frequencies": frequencies[:-1], "vectors": unit(vectors)}
