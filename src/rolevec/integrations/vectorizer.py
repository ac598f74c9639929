"""A scikit-learn transformer from texts to vectors."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from rolevec.arrays import Array
from rolevec.composition.catalogue import NEEDS
from rolevec.composition.choice import Choice
from rolevec.errors import InputError, StrPath
from rolevec.model import Model, as_model

PAPERS = tuple(name for name in NEEDS if name != "roles")


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`Model.encode` as a step of a scikit-learn Pipeline.

    Fitting learns nothing from the texts, but notes the model. A saved pipeline then refuses to
    load if the model's files have changed, and warns if a corrected rule has moved some vectors.

    Args:
        model: A Model or its folder. Leave it out for the bundled model.
        composition, structure, workers: As for `Model.encode`.

    >>> Vectorizer().fit_transform(["Dogs chase cats.", "Cats chase dogs."]).shape
    (2, 512)
    """

    def __init__(
        self,
        model: Model | StrPath | None = None,
        *,
        composition: Choice = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> None:
        self.model = model
        self.composition = composition
        self.structure = structure
        self.workers = workers

    def fit(self, X: Any, y: Any = None) -> Self:
        self.model_ = as_model(self.model)  # Once unpickled, it checks its own fingerprint.
        self.fingerprint_ = self.model_.fingerprint
        self.n_features_out_ = self._encode([]).shape[1]
        return self

    def transform(self, X: Any) -> Array:
        """(n, dim) float32. A missing value, or a text without a vector, gives a row of zeros."""
        check_is_fitted(self)
        return self._encode(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array([f"rolevec{i}" for i in range(self.n_features_out_)], object)

    def _encode(self, texts: Any) -> Array:
        return self.model_.encode(
            texts, composition=self.composition, structure=self.structure, workers=self.workers
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # The first release noted no fingerprint. Of its bundled model, only `roles` lives on.
        is_first = "model_" in state and "fingerprint_" not in state
        if is_first and self.model_.origin.folder is None and self.composition in PAPERS:
            raise InputError(
                f"The bundled model's {self.composition} has changed since this pipeline was "
                "saved. Fit it again. A folder from `model.save` stays the same across upgrades."
            )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags
