"""Fit and measure phrase models for every combination of settings."""

import math
from collections.abc import Sequence
from itertools import product
from statistics import fmean, median, stdev
from typing import Any, NamedTuple

from rolevec.errors import InputError, check_choice
from rolevec.experiments.fitting import PENALTIES
from rolevec.experiments.measures import Record
from rolevec.experiments.phrase_model import (
    BY_FUNCTOR,
    COMPOSITIONS,
    DEFAULTS,
    REGRESSED,
    PhraseModel,
)

_NUMBERS = ("alpha", "beta", "lambda")


class Setting(NamedTuple):
    """How to fit. None marks an option that has no part in this composition."""

    composition: str
    penalties: tuple[float, ...] | None
    intercept: bool | None
    min_examples: int | None

    @property
    def options(self) -> dict[str, Any]:
        """As `PhraseModel.fit` takes them."""
        return {k: v for k, v in self._asdict().items() if v is not None and k != "composition"}

    @property
    def record(self) -> Record:
        grid = self.penalties and " ".join(f"{penalty:g}" for penalty in self.penalties)
        return self._asdict() | {"penalties": "default" if self.penalties == PENALTIES else grid}


def settings(
    compositions: Sequence[str],
    grids: Sequence[tuple[float, ...]],
    intercepts: Sequence[bool],
    min_examples: Sequence[int],
) -> list[Setting]:
    """Every distinct combination."""
    found = []
    for composition, grid, intercept, least in product(
        compositions, grids or [PENALTIES], intercepts, min_examples
    ):
        check_choice("composition", composition, COMPOSITIONS)
        setting = Setting(composition, grid, intercept, least)
        if composition not in BY_FUNCTOR:
            setting = setting._replace(min_examples=None)
        if composition not in REGRESSED:
            setting = setting._replace(penalties=None, intercept=None)
        found.append(setting)
    return list(dict.fromkeys(found))


def unfitted(compositions: Sequence[str], values: dict[str, list[float]]) -> list[PhraseModel]:
    """A model for each composition, and each combination of the values given for its parameters."""
    models = []
    for composition in compositions:
        names = [name for name in DEFAULTS.get(composition, {}) if values[name]]
        for numbers in product(*(values[name] for name in names)):
            models.append(PhraseModel(composition, dict(zip(names, numbers, strict=True))))
    for name, given in values.items():
        if given and not any(name in model.parameters for model in models):
            raise InputError(f"No --composition given takes --{name}. Leave it out.")
    return models


def numbers_of(model: PhraseModel) -> Record:
    """The parameters that are single numbers, with None for those that this model lacks."""
    own = DEFAULTS.get(model.composition, {})
    return {name: float(model.parameters[name]) if name in own else None for name in _NUMBERS}


def summary(records: Sequence[Record]) -> Record:
    """How near the composed vectors came to the observed ones."""
    scored = [record for record in records if not math.isnan(record["observed_similarity"])]
    folds: dict[int | None, list[float]] = {}
    for record in scored:
        folds.setdefault(record.get("fold"), []).append(record["observed_similarity"])
    return {
        "phrases": len(records),
        "scored": len(scored),
        "mean_similarity": fmean(r["observed_similarity"] for r in scored) if scored else None,
        "sd_over_folds": stdev(map(fmean, folds.values())) if len(folds) > 1 else None,
        "median_rank": median(r["observed_rank"] for r in scored) if scored else None,
    }
