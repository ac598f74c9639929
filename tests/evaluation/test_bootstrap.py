import numpy as np
import pytest
from scipy import stats

from rolevec.evaluation import bootstrap
from rolevec.evaluation.bootstrap import Bootstrap
from rolevec.evaluation.measures import for_gold, for_ratings
from rolevec.evaluation.sets import Rated

GOLD, NOISE, OTHER_NOISE = np.random.default_rng(0).normal(size=(3, 300))


def pearson(resamples=1000):
    return Bootstrap(for_gold(GOLD, ["pearson"])["pearson"], resamples=resamples, seed=0)


def test_the_interval_is_near_fishers():
    estimate = pearson().estimate(GOLD + NOISE)
    expected = stats.pearsonr(GOLD, GOLD + NOISE)
    assert estimate.value == pytest.approx(expected.statistic)
    assert (estimate.low, estimate.high) == pytest.approx(expected.confidence_interval(), abs=0.02)


def test_drawing_in_batches_changes_nothing(monkeypatch):
    whole = pearson(50).estimate(NOISE)
    monkeypatch.setattr(bootstrap, "CELLS", 7 * len(GOLD))
    assert pearson(50).estimate(NOISE) == pytest.approx(whole)


def test_pairing_finds_a_lead_that_the_intervals_hide():
    better, worse = GOLD + NOISE, GOLD + 1.05 * NOISE
    assert pearson().estimate(better).low < pearson().estimate(worse).value
    lead, p = pearson().compare(better, worse)
    assert lead.low > 0
    assert p == 2 / 1001


def test_equally_good_systems_do_not_differ():
    lead, p = pearson().compare(GOLD + NOISE, GOLD + OTHER_NOISE)
    assert lead.low < 0 < lead.high
    assert p > 0.05


def test_systems_are_compared_on_the_pairs_that_both_scored():
    choosy = np.where(abs(NOISE) < 0.5, GOLD + NOISE, np.nan)
    assert pearson().estimate(choosy).value > pearson().estimate(GOLD + NOISE).high
    lead, p = pearson().compare(choosy, GOLD + NOISE)
    assert (lead.value, lead.n, p) == (0, (abs(NOISE) < 0.5).sum(), 1)


def test_copies_of_a_rating_do_not_narrow_the_interval():
    data = Rated("copies", [("a", "b")] * 300, GOLD.repeat(5), np.arange(300).repeat(5))
    measure = for_ratings(data, ["pearson"])["pearson-individual"]
    individual = Bootstrap(measure, resamples=100, seed=0).estimate(NOISE)
    assert individual == pytest.approx(pearson(100).estimate(NOISE))


@pytest.mark.filterwarnings("error")
def test_no_scores_give_nan():
    nothing = np.full(300, np.nan)
    lead, p = pearson().compare(nothing, NOISE)
    assert np.isnan([*pearson().estimate(nothing)[:3], lead.value, p]).all()
