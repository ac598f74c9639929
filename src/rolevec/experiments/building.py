"""Build core spaces from counts, for every combination of settings."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from rolevec.errors import check_choice
from rolevec.spaces.matrices import SIZES
from rolevec.spaces.operations import WEIGHTINGS
from rolevec.spaces.space import Space

_NORMALISATIONS = {  # By what, and whether the whole matrix.
    "row": ("length", False),
    "row-sum": ("sum", False),
    "all": ("sum", True),
    "all-length": ("length", True),
}
_CHOICES = {
    "weight": WEIGHTINGS,
    "select_by": SIZES,
    "reduce": ("svd", "nmf"),
    "normalise": tuple(_NORMALISATIONS),
}


class Recipe(NamedTuple):
    """The steps in DISSECT's order. None leaves one out, or marks a setting as having no part."""

    weight: str | None
    smoothing: float | None
    select: int | None
    select_by: str | None
    reduce: str | None
    dim: int | None
    power: float | None
    normalise: str | None

    @property
    def name(self) -> str:
        """
        >>> Recipe("ppmi", 0.75, None, None, "svd", 300, 1.0, "row").name
        'ppmi-0.75.svd300.row'
        """
        steps = [
            self.weight and self.weight + _unless_one(self.smoothing),
            self.select and f"top{self.select}-{self.select_by}",
            self.reduce and f"{self.reduce}{self.dim}{_unless_one(self.power)}",
            self.normalise,
        ]
        return ".".join(str(step) for step in steps if step) or "counts"


def recipes(**values: Sequence[Any]) -> list[Recipe]:
    """Every distinct combination of the values given for each of `Recipe`'s fields."""
    for field, choices in _CHOICES.items():
        for value in filter(None, values[field]):
            check_choice(f"--{field.replace('_', '-')}", value, (*choices, "none"))
    combined = (Recipe(*row) for row in product(*(values[field] for field in Recipe._fields)))
    return list(dict.fromkeys(map(_without_idle_settings, combined)))


def build(counts: Space, sweep: Sequence[Recipe], *, seed: int, exact: bool) -> Iterator[Space]:
    """A space for each recipe. Those that differ only in normalisation share the costly steps."""
    done, space = None, counts
    for recipe in sweep:
        if done != (done := recipe._replace(normalise=None)):
            space = _reduced(counts, recipe, seed, exact)
        if recipe.normalise:
            by, whole = _NORMALISATIONS[recipe.normalise]
            yield space.normalise(by, whole=whole)
        else:
            yield space


def _reduced(space: Space, recipe: Any, seed: int, exact: bool) -> Space:
    if recipe.weight:
        smoothing = 1.0 if recipe.smoothing is None else recipe.smoothing
        space = space.weight(recipe.weight, smoothing=smoothing)
    if recipe.select is not None:
        space = space.select(recipe.select, by=recipe.select_by)
    if recipe.reduce:
        power = 1.0 if recipe.power is None else recipe.power
        space = space.reduce(recipe.reduce, recipe.dim, power=power, seed=seed, exact=exact)
    return space


def _without_idle_settings(recipe: Recipe) -> Recipe:
    return recipe._replace(
        smoothing=None if recipe.weight in (None, "plog") else recipe.smoothing,
        select_by=None if recipe.select is None else recipe.select_by,
        dim=recipe.dim if recipe.reduce else None,
        power=recipe.power if recipe.reduce == "svd" else None,
    )


def _unless_one(value: float | None) -> str:
    return "" if value in (None, 1) else f"-{value:g}"
