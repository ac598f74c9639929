"""Fit each composition's parameters to observed phrase vectors."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.regression import Ridge, ridge, two_step
from rolevec.errors import InputError, RolevecWarning
from rolevec.experiments.phrases import Lexicon, Phrase
from rolevec.spaces.measures import similarity
from rolevec.spaces.space import Space

MAX_PARAMETERS = 1_000_000_000
SUBJECT, OBJECT = "_s", "_o"  # These end the names of a verb's two matrices, as in PLF Table 1.
PENALTIES = tuple(float(f"{digit}e{power}") for power in range(-3, 5) for digit in (1, 3))


class Examples(NamedTuple):
    """Phrases whose parts and wholes all have vectors."""

    phrases: list[Phrase]
    lexicon: Lexicon
    observed: Space

    def part(self, place: int) -> Array:
        space = self.lexicon.spaces(self.phrases[0])[place]
        return space.rows(phrase.parts[place] for phrase in self.phrases)

    def wholes(self) -> Array:
        return self.observed.rows(phrase.label for phrase in self.phrases)

    def by_functor(self) -> dict[str, "Examples"]:
        groups = defaultdict(list)
        for phrase in self.phrases:
            groups[phrase.functor].append(phrase)
        return {functor: self._replace(phrases=group) for functor, group in groups.items()}


class Regression(NamedTuple):
    penalties: tuple[float, ...]
    intercept: bool


class Fit(NamedTuple):
    parameters: dict[str, Array]
    penalties: dict[str, float]  # The one chosen for each matrix.


def weighted_additive(examples: Examples) -> Fit:
    """The α and β that minimise Σ ‖αu + βv - p‖²."""
    inputs = np.column_stack([examples.part(0).ravel(), examples.part(1).ravel()])
    [[alpha, beta]] = ridge(inputs, examples.wholes().reshape(-1, 1), 0).matrix
    return Fit({"alpha": np.array(alpha), "beta": np.array(beta)}, {})


def dilate(u: Array, v: Array, stretch: float | Array) -> Array:
    """(u·u) v + (λ - 1)(u·v) u, which stretches v by λ in the direction of u.

    >>> dilate(np.array([1, 0]), np.array([1, 1]), 3).tolist()
    [3, 1]
    """
    result: Array = (u * u).sum(-1)[..., None] * v + (stretch - 1) * (u * v).sum(-1)[..., None] * u
    return result


def dilation(examples: Examples) -> Fit:
    """The λ that minimises Σ ‖dilate(u, v, λ) - p‖², which is linear in λ."""
    u, v, wholes = examples.part(0), examples.part(1), examples.wholes()
    base = dilate(u, v, 1)
    slope = dilate(u, v, 2) - base
    stretch = 1 + ridge(slope.reshape(-1, 1), (wholes - base).reshape(-1, 1), 0).matrix[0, 0]
    fitted, default = (np.nansum(similarity(dilate(u, v, s), wholes)) for s in (stretch, 2))
    if fitted < default:
        _warn(
            f"The fitted dilation, {stretch:.3g}, gives lower cosines than the default of 2: least "
            "squares mostly corrects the length. Normalise the rows, or try several values."
        )
    return Fit({"lambda": np.array(stretch)}, {})


def full_additive(examples: Examples, regression: Regression) -> Fit:
    """[A B c], with A u + B v + c ≈ p. A third part gets a third matrix."""
    spaces = examples.lexicon.spaces(examples.phrases[0])
    _check_size(examples.observed.dim * sum(space.dim for space in spaces))
    inputs = np.hstack([examples.part(place) for place in range(len(spaces))])
    fit = ridge(inputs, examples.wholes(), regression.penalties, intercept=regression.intercept)
    return _reported({"weights": fit}, regression)


def lexical_function(groups: Mapping[str, Examples], regression: Regression) -> Fit:
    """A matrix for each functor, or by two steps a tensor for each verb of a triple."""
    sample = next(iter(groups.values()))
    size = len(groups) * sample.observed.dim * sample.lexicon.second.dim
    if len(sample.phrases[0].parts) == 3:
        _check_size(size * sample.lexicon.first.dim)
        return Fit({verb: _tensor(group, regression) for verb, group in groups.items()}, {})
    _check_size(size)
    penalties, intercept = regression
    fits = {
        functor: ridge(group.part(1), group.wholes(), penalties, intercept=intercept)
        for functor, group in groups.items()
    }
    return _reported(fits, regression)


def plf(groups: Mapping[str, Examples], regression: Regression, suffix: str = "") -> Fit:
    """PLF 3.2: a matrix from each functor's arguments to its phrases, named with `suffix`.

    From triples, one regression gives a verb's two matrices, and the first holds the intercept.
    """
    sample = next(iter(groups.values()))
    if len(sample.phrases[0].parts) == 2:
        named = {functor + suffix: group for functor, group in groups.items()}
        return lexical_function(named, regression)
    subject_dim, object_dim = (space.dim for space in sample.lexicon)
    _check_size(len(groups) * sample.observed.dim * (subject_dim + object_dim))
    penalties, intercept = regression
    fits = {}
    for verb, group in groups.items():
        arguments = np.hstack([group.part(0), group.part(2)])
        fit = ridge(arguments, group.wholes(), penalties, intercept=intercept)
        subject, obj, constant = np.hsplit(fit.matrix, [subject_dim, subject_dim + object_dim])
        fits[verb + SUBJECT] = fit._replace(matrix=np.hstack([subject, constant]))
        fits[verb + OBJECT] = fit._replace(matrix=np.hstack([obj, 0 * constant]))
    return _reported(fits, regression)


def _tensor(examples: Examples, regression: Regression) -> Array:
    objects, ids = np.unique([phrase.parts[2] for phrase in examples.phrases], return_inverse=True)
    return two_step(
        examples.part(0),
        examples.wholes(),
        ids,
        examples.lexicon.second.rows(objects),
        regression.penalties,
        intercept=regression.intercept,
    )


def _reported(fits: dict[str, Ridge], regression: Regression) -> Fit:
    """Say where cross-validation could not choose, or wanted to go beyond the grid."""
    grid = regression.penalties
    blind = [name for name, fit in fits.items() if fit.undetermined]
    if blind:
        _warn(
            f"Too few examples to choose a penalty for {_some(blind, fits)}, so it is "
            f"{fits[blind[0]].penalty:g}. Give one penalty, or ask for more examples."
        )
    for end, way in [(min(grid), "smaller"), (max(grid), "larger")] if len(grid) > 1 else []:
        edge = [name for name, fit in fits.items() if fit.penalty == end and not fit.undetermined]
        if end and 2 * len(edge) > len(fits):
            _warn(f"The grid's end, {end:g}, won for {_some(edge, fits)}. Add {way} penalties.")
    matrices = {name: fit.matrix for name, fit in fits.items()}
    return Fit(matrices, {name: fit.penalty for name, fit in fits.items()})


def _some(names: list[str], fits: Mapping[str, Ridge]) -> str:
    listed = ", ".join(names[:3]) + ", ..." * (len(names) > 3)
    return listed if len(fits) == 1 else f"{len(names)} of {len(fits)} functors ({listed})"


def _check_size(parameters: int) -> None:
    if parameters > MAX_PARAMETERS:
        message = f"The model would have {parameters:,} parameters, over {MAX_PARAMETERS:,}."
        raise InputError(f"{message} Reduce the space first, or fit fewer functors.")


def _warn(message: str) -> None:
    warnings.warn(message, RolevecWarning, stacklevel=2)
