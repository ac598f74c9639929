import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolevec import InputError, RolevecWarning, calibrate
from rolevec.search.calibration import lowest_threshold

SAME = ("The bank paid the broker.", "The broker was paid by the bank.")
SWAPPED = ("The bank paid the broker.", "The broker paid the bank.")
UNRELATED = ("The bank paid the broker.", "The dog ate the bone.")


@given(st.lists(st.tuples(st.integers(0, 20), st.booleans())), st.sampled_from([0.5, 0.8, 1]))
def test_the_threshold_is_the_lowest_that_is_precise_enough(cases, precision):
    scores, same = np.array([(21, True), *cases]).T
    scores, same = scores / 25, same == 1
    good = [score for score in scores[same] if same[scores >= score].mean() >= precision]
    assert lowest_threshold(scores, same, precision) == min(good)


def test_figures_are_of_the_held_out_third(model):
    pairs, labels = [SAME, SWAPPED, UNRELATED, UNRELATED] * 9, [True, False, False, None] * 9
    with pytest.warns(RolevecWarning, match="Only 3 held-out"):
        found = calibrate(pairs, labels, allow="substitution,addition")
    assert 0 <= model.similarity(*SAME) - found.threshold < 0.001
    assert (found.precision, found.recall, found.held_out, found.fitted) == (1, 1, 9, 18)


@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_by_meaning_the_threshold_is_a_probability_of_the_judge(model):
    reworded = "Shut the door.", "Close the door."
    found = calibrate([reworded, SWAPPED, UNRELATED] * 6, [1, 0, 0] * 6, same="meaning")
    assert 0 <= model.judge(*reworded).probability - found.threshold < 0.001
    assert (found.precision, found.recall) == (1, 1)


@pytest.mark.parametrize(
    ("pairs", "labels", "cause"),
    [
        ([SAME] * 6, [1, 0] * 3, "best is 0.500"),
        ([SWAPPED] * 6, [1, 0] * 3, "has differences"),
        ([SAME] * 6, [1] * 6, "labelled different"),
        ([SAME] * 6, [4.5] * 6, "--same-from"),
        ([SAME] * 6, [1], "1 labels"),
    ],
)
def test_what_cannot_be_calibrated_says_why(pairs, labels, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(pairs, labels)
