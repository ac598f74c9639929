import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from rolevec import InputError, RolevecWarning, Vectorizer

VERBS = ["paid", "warned", "called", "helped", "followed", "attacked"]
TEXTS = [f"The {a} {v} the {b}." for v in VERBS for a, b in [("king", "dog"), ("dog", "king")]]


def test_a_grid_search_finds_that_roles_matter():
    pipeline = make_pipeline(Vectorizer(), LogisticRegression())
    search = GridSearchCV(pipeline, {"vectorizer__structure": [0.0, 1.0]}, cv=2)
    search.fit(pd.Series(TEXTS), [0, 1] * len(VERBS))
    assert (search.best_params_, search.best_score_) == ({"vectorizer__structure": 1.0}, 1)
    restored = pickle.loads(pickle.dumps(search))
    assert restored.predict(["The king was bitten by the dog."]).tolist() == [1]


def test_it_gives_the_models_vectors_under_names(model):
    frame = pd.DataFrame({"text": [TEXTS[0], None], "other": ["a", "b"]})
    columns = make_column_transformer((clone(Vectorizer(model)), ["text"]))
    with pytest.warns(RolevecWarning, match="no vector"):
        table = columns.set_output(transform="pandas").fit_transform(frame)
    assert table.columns[0] == "vectorizer__rolevec0"
    assert np.allclose(table.iloc[0], model.encode(TEXTS[0])[0], atol=1e-6)
    assert not table.iloc[1].any()
    with pytest.raises(InputError, match="2 columns"):
        Vectorizer().fit_transform(frame)


def test_fitting_comes_first_and_leaves_a_generator_unread():
    with pytest.raises(NotFittedError):
        Vectorizer().transform(TEXTS)
    assert len(Vectorizer().fit_transform(iter(TEXTS))) == len(TEXTS)


def test_a_saved_step_refuses_a_changed_model(model):
    saved = pickle.dumps(Vectorizer().fit(TEXTS))
    with pytest.raises(InputError, match="model has changed"):
        pickle.loads(saved.replace(model.fingerprint.encode(), b"0" * len(model.fingerprint)))
