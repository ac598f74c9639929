import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import rolevec
from rolevec import InputError

RATED = """\
text1,text2,rating
the dog bit a man,the dog bit a man,5
the dog bit a man,a man bit the dog,3
rare bird sang,a bird sang,4
void,the dog,2
the sun set,a cat ran,0
a rare cat,no cat,NA
"""


def by_key(figures):
    return {(figure.measure, figure.system): figure for figure in figures}


def test_a_rated_file_gives_one_row_for_each_measure_and_system(write, toy):
    figures = by_key(rolevec.evaluate(write("r.csv", RATED), model=toy, resamples=20))
    systems = "ordered", "additive", "baseline"
    assert list(figures) == [(m, s) for m in ("spearman", "pearson") for s in systems]
    row = figures["pearson", "additive"]
    assert (row.n, row.coverage, row.backed_off) == (4, 4 / 5, 1 / 4)
    assert (row.space, row.against) == ("toy space", "ordered")
    assert row.difference == pytest.approx(row.value - figures["pearson", "ordered"].value)
    overlap = stats.pearsonr([5, 3, 4, 2, 0], [1, 1, 0.8, 0, 0]).statistic
    assert figures["pearson", "baseline"].value == pytest.approx(overlap)


def test_averaged_and_individual_ratings(write):
    path = write("r.csv", "text1,text2,rating\na,b,1\na,b,4\nc,d,2\nc,d,5\ne,f,7\ne,f,3\n")
    for scores in [0.1, 0.5, 0.9], [0.1, 0.1, 0.5, 0.5, 0.9, 0.9]:
        averaged, individual = rolevec.evaluate(
            path, scores={"tool": scores}, metrics="spearman", resamples=0
        )
        assert (averaged.measure, averaged.value) == ("spearman-averaged", pytest.approx(1))
        expected = stats.spearmanr([1, 4, 2, 5, 7, 3], [1, 1, 2, 2, 3, 3]).statistic
        assert (individual.value, individual.n) == (pytest.approx(expected), 3)


def sts_set(write, folder, seed):
    """Write an STS set whose cues are known: score, overlap and length difference."""
    rng = np.random.default_rng(seed)
    common, extra = rng.integers(1, 6, (2, 60))
    lines = []
    for n_common, n_extra in zip(common, extra, strict=True):
        words = [f"w{i}" for i in range(n_common + n_extra)]
        lines.append(f"the {' '.join(words[:n_common])} .\ta {' '.join(words)}\n")
    cues = np.column_stack([rng.random(60), 2 * common / (2 * common + extra), extra])
    gold = cues @ [2, 3, -0.2] + rng.normal(size=60)
    write(f"{folder}/STS.gs.x.txt", "".join(f"{value}\n" for value in gold))
    return write(f"{folder}/STS.input.x.txt", "".join(lines)), cues, gold


def test_the_regression_is_fitted_on_the_training_set_beside_the_test_set(write, toy):
    path, cues, gold = sts_set(write, "test-gold", 0)
    _, training_cues, training_gold = sts_set(write, "train", 1)
    scores = {"tool": [*cues[:, 0], *training_cues[:, 0]], "no training": cues[:, 0]}
    figures = by_key(rolevec.evaluate(path, model=toy, scores=scores, resamples=0))
    for system, first in ("tool", 0), ("baseline", 1):
        fitted = LinearRegression().fit(training_cues[:, first:], training_gold)
        expected = stats.pearsonr(gold, fitted.predict(cues[:, first:])).statistic
        assert figures["pearson-regression", system].value == pytest.approx(expected)
    assert np.isnan(figures["pearson-regression", "no training"].value)
    assert figures["pearson", "no training"].value == figures["pearson", "tool"].value


def test_with_no_training_set_it_is_cross_validated(write, toy):
    path, cues, gold = sts_set(write, "test", 0)
    figure, *_ = rolevec.evaluate(path, model=toy, scores={"tool": cues[:, 0]}, resamples=0)
    folds = PredefinedSplit(np.arange(60) % 10)
    predicted = cross_val_predict(LinearRegression(), cues, gold, cv=folds)
    assert figure.measure == "pearson-10-fold"
    assert figure.value == pytest.approx(stats.pearsonr(gold, predicted).statistic)


def test_the_tfds_measure_weights_targets_equally(write):
    rows = "".join(
        f"{n} dogs ran,{n} dogs fled,{n} dogs sat,{'no' * (n == 2)}\n" for n in range(2, 6)
    )
    path = write("f.csv", "target,paraphrase,foil,foil2\n" + rows)
    scores = [0.9, 0.2, 0.9, 0.5, 0.6, 0.8, 0.1, 0.7, np.nan]
    t, gap, accuracy = rolevec.evaluate(path, scores={"tool": scores}, resamples=0)
    gaps = [0.35, -0.1, 0.7]
    assert t.value == pytest.approx(stats.ttest_1samp(gaps, 0).statistic)
    assert (gap.value, gap.n, gap.coverage) == pytest.approx((np.mean(gaps), 3, 8 / 9))
    assert accuracy.value == pytest.approx((0.5 + 0 + 1) / 3)


def test_rounding_is_no_sensitivity_to_order(write, toy):
    rows = "".join(f"x{i} y z,x{i} y z,z y x{i}\n" for i in range(20))
    path = write("f.csv", "target,paraphrase,foil\n" + rows)
    figures = by_key(rolevec.evaluate(path, model=toy, resamples=0))
    assert [figures["accuracy", name].value for name in toy.compositions] == [1, 0]
    assert figures["gap", "additive"].value == 0


def test_anvans_baseline_sees_only_the_verbs(write, toy):
    verbs = ["go", "run", "fly", "sit"]
    rows = "".join(f"{i} 1 old s{i} go {verb} big o{i} {i}\n" for i, verb in enumerate(verbs))
    *_, baseline = rolevec.evaluate(
        write("a.txt", rows), model=toy, layout="anvan", metrics="pearson", resamples=0
    )
    cosines = [toy.vector(["go"], None) @ toy.vector([verb], None) for verb in verbs]
    assert baseline.value == pytest.approx(stats.pearsonr(range(4), cosines).statistic)


def test_finished_scores_need_no_model(write):
    path = write("sims.txt", "a b 1 0.9 0.1\nc d 0 0.2 0.3\ne f 1 0.6 0.5\ng h 0 0.7 NA\n")
    figures = rolevec.evaluate(path, columns="3,4,5", model=object(), resamples=0)
    assert [(row.measure, row.value, row.n) for row in figures] == [
        ("auc", 0.75, 4),
        ("auc", 0.5, 3),
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (RATED, {"scores": {"tool": [1, 2]}}, "2 scores for 'tool', but .* has 6 pairs"),
        (RATED, {"metrics": "kendall"}, "spearman, pearson, auc"),
        (RATED, {"metrics": "auc"}, "labels of 0 and 1"),
        (RATED, {"layout": "tfds"}, "rated, foils"),
        (RATED, {"resamples": -1}, "resamples"),
        ("text1,text2,gold\na,b,NA\n", {"columns": "1,2,3"}, "No pair has a rating"),
        ("text1,text2,label\na,b,neutral\n", {"columns": "1,2,3"}, "'neutral' .* not a number"),
        ("text1,text2,gold,score\na,b,1,2\n", {"compositions": "additive"}, "--columns"),
        ("target,paraphrase,foil\na,b,c\n", {"train": True}, "needs pairs with ratings"),
    ],
)
def test_what_cannot_be_measured_is_refused(write, toy, text, options, message):
    if "train" in options:
        options = {"train": write("train.csv", RATED)}
    with pytest.raises(InputError, match=message):
        rolevec.evaluate(write("set.csv", text), model=toy, **options)
