"""From counts to the spaces, and to the phrase vectors that lie in the main one."""

from pathlib import Path

import numpy as np

from rolevec.arrays import Array, pack, unit
from rolevec.composition.regression import ridge
from rolevec.errors import InputError
from rolevec.spaces.operations import replay
from rolevec.spaces.space import Space
from rolevec.spaces.storage import load_operations, save_operations
from rolevec.training.contexts import as_arrays, summed
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import Arrays, read


def build_space(
    counts: Path,
    vocabulary: Path,
    contexts: str,
    weighting: str,
    smoothing: float,
    reduction: str,
    dim: int,
    power: float,
    unit_length: bool,
    seed: int,
    operations: Path | None = None,
) -> Arrays:
    """The content words are the core. Function words are projected, as phrases will be."""
    words, content, *_ = read_vocabulary(vocabulary)
    matrix = summed([counts], contexts).astype(np.float32)
    core = Space(words[:content], matrix[:content]).weight(weighting, smoothing=smoothing)
    if reduction != "ppmi":
        dim = min(dim, content, core.dim)
        core = core.reduce(reduction, dim, power=power, seed=seed, exact=False)
    if unit_length:
        core = core.normalise()
    if operations:
        operations.parent.mkdir(parents=True, exist_ok=True)
        save_operations(operations, core.operations)
    vectors = core.stack(core.project(words[content:], matrix[content:])).vectors
    arrays = as_arrays("vectors", vectors) if reduction == "ppmi" else {"vectors": vectors}
    reduced = "" if reduction == "ppmi" else f", {reduction.upper()}"
    return {**arrays, "name": pack(f"{contexts} {weighting.upper()}{reduced}, {core.dim}d")}


def adopt_vectors(space: Path, given: Path, penalties: tuple[float, ...]) -> Arrays:
    """Put a user's vectors in the place of ours, with a linear map that carries phrases over."""
    ours, theirs = read(space)["vectors"], unit(read(given)["vectors"])
    shared = theirs.any(axis=1)
    if shared.sum() < 2:
        raise InputError("The vectors hold no words of the corpus. Check their language and tags.")
    return {"vectors": theirs, "map": ridge(ours[shared], theirs[shared], penalties).matrix}


def phrase_vectors(counted: list[Path], bucket: int, operations: Path, space: Path) -> Arrays:
    counts = summed(counted, str(bucket)).astype(np.float32)
    vectors: Array = replay(load_operations(operations), counts)
    if (carried := read(space).get("map")) is not None:
        vectors = unit(vectors @ carried.T)
    return {"vectors": vectors}
