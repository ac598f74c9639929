import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from rolevec import InputError
from rolevec.evaluation.metrics import METRICS, auc, pearson, spearman, t_statistic


def test_a_batch_with_ties_agrees_with_scipy_and_sklearn_row_by_row():
    gold, scores = np.random.default_rng(0).integers(0, 6, (2, 20, 40))
    assert pearson(gold, scores) == pytest.approx(stats.pearsonr(gold, scores, axis=1).statistic)
    assert t_statistic(scores - 2) == pytest.approx(stats.ttest_1samp(scores, 2, axis=1).statistic)
    rows = list(zip(gold, scores, strict=True))
    assert spearman(gold, scores) == pytest.approx(
        [stats.spearmanr(g, s).statistic for g, s in rows]
    )
    assert auc(gold > 2, scores) == pytest.approx([roc_auc_score(g > 2, s) for g, s in rows])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", METRICS.values())
@pytest.mark.parametrize(
    ("gold", "scores"), [([], []), ([1], [0.3]), ([1, 1, 1], [1, 2, 3]), ([0, 1], [0.2, np.nan])]
)
def test_an_undefined_figure_is_nan(metric, gold, scores):
    assert np.isnan(metric(gold, scores))


def test_rounding_does_not_turn_a_constant_into_a_signal():
    assert np.isnan(pearson([1, 2, 4], [0.1, 0.1, 0.1]))
    assert np.isnan(t_statistic([0.1, 0.1, 0.1]))


def test_auc_refuses_graded_ratings():
    with pytest.raises(InputError, match=r"one is 3\.5"):
        auc([0, 3.5], [0.1, 0.2])
