"""k-fold cross-validation of a phrase model."""

import warnings
from typing import Any

import numpy as np

from rolevec.errors import InputError, RolevecWarning
from rolevec.experiments.measures import Record
from rolevec.experiments.phrase_model import PhraseModel
from rolevec.experiments.phrases import Phrase, Phrases, as_phrases
from rolevec.spaces.space import Space


def cross_validate(
    composition: str,
    phrases: Phrases,
    space: Space,
    observed: Space,
    *,
    folds: int = 10,
    seed: int = 0,
    second_space: Space | None = None,
    **options: Any,
) -> list[Record]:
    """`PhraseModel.measure`'s row for each phrase, from a model that was fitted without it.

    Each row also has its `fold`, from 1. `options` are those of `PhraseModel.fit`.

        rows = cross_validate("plf", "phrases.txt", words, observed, folds=5)
        mean = statistics.fmean(row["observed_similarity"] for row in rows)
    """
    listed = as_phrases(phrases)
    fold_of = _deal(listed, folds, seed)
    records: dict[Phrase, Record] = {}
    for fold in range(1, folds + 1):
        held = [phrase for phrase in listed if fold_of[phrase.label] == fold]
        rest = [phrase for phrase in listed if fold_of[phrase.label] != fold]
        # The folds' warnings would be much the same, so only the first gives them.
        with warnings.catch_warnings(
            action="ignore" if fold > 1 else None, category=RolevecWarning
        ):
            model = PhraseModel.fit(
                composition, rest, space, observed, second_space=second_space, **options
            )
        measured = model.measure(held, space, observed, second_space=second_space)
        records |= zip(held, measured, strict=True)
    return [{"fold": fold_of[phrase.label], **records[phrase]} for phrase in listed]


def _deal(phrases: list[Phrase], folds: int, seed: int) -> dict[str, int]:
    """Spread each functor's phrases evenly over the folds. A repeated phrase stays in one."""
    functors = {phrase.label: phrase.functor for phrase in phrases}
    if not 2 <= folds <= len(functors):
        raise InputError(
            f"{len(functors)} phrases cannot make {folds} folds. Give 2 or more, up to that."
        )
    labels = sorted(functors)
    np.random.default_rng(seed).shuffle(labels)
    labels.sort(key=functors.__getitem__)
    return {label: place % folds + 1 for place, label in enumerate(labels)}
