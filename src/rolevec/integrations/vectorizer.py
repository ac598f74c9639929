"""A scikit-learn transformer from texts to vectors."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from rolevec.arrays import Array
from rolevec.errors import StrPath
from rolevec.model import Model, as_model


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`Model.encode` as a step of a Pipeline. `model` is a Model or its folder.

    Fitting learns nothing from the texts. It notes the model's fingerprint, so that a saved
    pipeline refuses vectors other than those that its later steps were fitted on.
    """

    def __init__(
        self,
        model: Model | StrPath | None = None,
        *,
        composition: Any = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> None:
        self.model = model
        self.composition = composition
        self.structure = structure
        self.workers = workers

    def fit(self, X: Any, y: Any = None) -> Self:
        self.model_ = as_model(self.model)  # Once unpickled, it checks its own fingerprint.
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags
