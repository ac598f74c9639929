"""Gather finished shards into the components of a model folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array, pack, unit
from rolevec.composition.lexicon import find_word
from rolevec.formats.components import stored, write_component
from rolevec.spaces.matrices import dense
from rolevec.spaces.space import Space
from rolevec.syntax.derivation import INTRANSITIVE, TRIPLE
from rolevec.training.spaces import OPERATIONS
from rolevec.training.vocabulary import Vocabulary
from rolevec.training.work import read


class Trained(NamedTuple):
    vocabulary: Vocabulary
    spaces: dict[str, Path]
    fitted: list[Path]
    shared: Path


def write_model(folder: Path, trained: Trained | None, given: Space | None, precision: str) -> None:
    def write(name: str, arrays: dict[str, Array]) -> None:
        if arrays:
            write_component(folder / f"{name}.safetensors", arrays.items())

    if given is not None:
        write("space", _given_space(given, trained))
    if trained is None:
        return
    words = {"words": pack(trained.vocabulary.words)}
    words["frequencies"] = trained.vocabulary.frequencies.astype(np.float32)
    for name, path in trained.spaces.items():
        if name != "space" or given is None:
            arrays = {key: array for key, array in read(path).items() if key not in OPERATIONS}
            if "vectors" in arrays:
                arrays |= stored("vectors", arrays["vectors"], precision)
            write(name, words | arrays)

    shared = read(trained.shared)
    if "slots" in shared:
        write("full-additive", stored("slots", shared.pop("slots"), precision))
    plf = dict(_matrices(trained.fitted, lexical_function=False))
    for name, matrix in shared.items():
        plf |= stored(name, matrix, precision)
    write("plf", plf)
    write("lexical-function", dict(_matrices(trained.fitted, lexical_function=True)))


def _matrices(fitted: list[Path], *, lexical_function: bool) -> Iterator[tuple[str, Array]]:
    """The lexical function shares its adjectives and determiners with PLF."""
    for path in fitted:
        for name, array in read(path).items():
            own = name.partition(" ")[0] in (INTRANSITIVE, TRIPLE)
            if own == lexical_function and not name.startswith("sample_"):
                yield name, array


def _given_space(given: Space, trained: Trained | None) -> dict[str, Array]:
    """A user's vectors are all kept, at length 1. Without a corpus, no word counts as more frequent."""
    frequencies = np.zeros(len(given) + 1, np.float32)
    if trained:
        rows = [find_word(given.index, word) for word in trained.vocabulary.words]
        frequencies[rows] = trained.vocabulary.frequencies
    vectors = dense(given.vectors).astype(np.float32, copy=False)
    labels = {"name": pack(f"given vectors, {given.dim}d"), "words": pack(given.words)}
    return {**labels, "frequencies": frequencies[:-1], "vectors": unit(vectors)}
