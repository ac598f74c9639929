"""Gather finished shards into the components of a model folder."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError

from rolevec.arrays import Array, pack, unit
from rolevec.composition.lexicon import find_word
from rolevec.formats.components import stored, write_component
from rolevec.spaces.matrices import dense
from rolevec.spaces.space import Space
from rolevec.syntax.derivation import INTRANSITIVE, TRIPLE
from rolevec.training.spaces import OPERATIONS
from rolevec.training.vocabulary import Vocabulary
from rolevec.training.work import Arrays, read


class Trained(NamedTuple):
    vocabulary: Vocabulary
    spaces: dict[str, Path]
    fitted: list[Path]
    shared: Path


def components(trained: Trained | None, given: Space | None, precision: str) -> dict[str, Arrays]:
    """The arrays of each file of the model. What could not be fitted has none."""
    found: dict[str, Arrays] = {}
    if trained:
        for name, path in trained.spaces.items():
            found[name] = _own_space(path, trained.vocabulary, precision)
        shared = read(trained.shared)
        if "slots" in shared:
            found["full-additive"] = stored("slots", shared.pop("slots"), precision)
        plf, found["lexical-function"] = _matrices(trained.fitted)
        for name, matrix in shared.items():
            plf |= stored(name, matrix, precision)
        found["plf"] = plf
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
    plf, lexical_function = dict[str, Array](), dict[str, Array]()
    for path in fitted:
        for name, array in read(path).items():
            if name.partition(" ")[0] in (INTRANSITIVE, TRIPLE):
                lexical_function[name] = array
            elif not name.startswith("sample_"):
                plf[name] = array
    return plf, lexical_function


def _given_space(given: Space, trained: Trained | None) -> Arrays:
    """All of a user's vectors, at length 1. Without a corpus, all words are equally rare."""
    frequencies = np.zeros(len(given) + 1, np.float32)  # The last takes the words not found.
    if trained:
        rows = [find_word(given.index, word) for word in trained.vocabulary.words]
        frequencies[rows] = trained.vocabulary.frequencies
    vectors = dense(given.vectors).astype(np.float32, copy=False)
    labels = {"name": pack(f"given vectors, {given.dim}d"), "words": pack(given.words)}
    return {**labels, "frequencies": frequencies[:-1], "vectors": unit(vectors)}
