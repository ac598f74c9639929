"""From counts to the spaces, and to the phrase vectors that lie in the main one."""

from pathlib import Path

import numpy as np

from rolevec.arrays import Array, pack, unit
from rolevec.composition.regression import ridge
from rolevec.errors import InputError
from rolevec.spaces.operations import Operation, Projection, RowNormalisation, Weighting, replay
from rolevec.spaces.space import Space
from rolevec.training.contexts import as_arrays, summed
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import Arrays, read

OPERATIONS = "rarity", "projection"  # What a shard keeps for the phrases, and a model does not need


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
    vectors = core.stack(core.project(words[content:], matrix[content:])).vectors
    arrays = as_arrays("vectors", vectors) if reduction == "ppmi" else {"vectors": vectors}
    reduced = "" if reduction == "ppmi" else f", {reduction.upper()}"
    name = pack(f"{contexts} {weighting.upper()}{reduced}, {core.dim}d")
    match contexts, core.operations:
        case "window", (Weighting(_, rarity), Projection(projection), *_):
            return {**arrays, "name": name, "rarity": rarity, "projection": projection}
    return {**arrays, "name": name}


def adopt_vectors(space: Path, given: Path, penalties: tuple[float, ...]) -> Arrays:
    """Put a user's vectors in the place of ours, with a linear map that carries phrases over."""
    ours, theirs = read(space, "vectors")["vectors"], unit(read(given)["vectors"])
    shared = theirs.any(axis=1)
    if shared.sum() < 2:
        raise InputError("The vectors hold no words of the corpus. Check their language and tags.")
    return {"vectors": theirs, "map": ridge(ours[shared], theirs[shared], penalties).matrix}


def phrase_vectors(
    counted: list[Path],
    bucket: int,
    space: Path,
    weighting: str,
    unit_length: bool,
    adopted: Path | None,
) -> Arrays:
    """Do to the phrases' counts what was done to the words', then carry them to given vectors."""
    rarity, projection = read(space, *OPERATIONS).values()
    operations: list[Operation] = [Weighting(weighting, rarity), Projection(projection)]
    operations += [RowNormalisation("length")] * unit_length
    vectors: Array = replay(operations, summed(counted, str(bucket)).astype(np.float32))
    if adopted:
        vectors = unit(vectors @ read(adopted, "map")["map"].T)
    return {"vectors": vectors}
