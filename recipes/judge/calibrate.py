"""Turn the network's log odds into probabilities, and set the threshold, on held-out pairs."""

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import rolevec
from recipes.judge.examples import Example
from rolevec.arrays import Array
from rolevec.judging import judge
from rolevec.judging.network import Network

MOST_WRONGLY_ACCEPTED = 0.03
CLEAR = 2.0  # With this much evidence, a source gives its pair a label.


def judged(examples: list[Example]) -> tuple[Array, Array]:
    """The probabilities that the bundled network now gives the clear pairs, and their labels."""
    examples = [example for example in examples if abs(example.evidence) >= CLEAR]
    judge.NETWORK = Network()  # The one in use may have read an earlier export.
    verdicts = rolevec.load(fast=True).judge_all([(e.a, e.b) for e in examples], workers=1)
    probabilities = np.array([verdict.probability for verdict in verdicts])
    return probabilities, np.array([example.evidence > 0 for example in examples])


def calibration(examples: list[Example]) -> tuple[float, float]:
    """The slope and the shift that the bundled network's log odds need. It prints how they do.

    They are fitted on the pairs that the rules leave open, since the network sees no others. The
    labels are the sources' own, since the student would agree with its teacher's mistakes.
    """
    probabilities, labels = judged(examples)
    is_open = (probabilities > 0) & (probabilities < 1)
    scores = logit(probabilities[is_open])
    fitted = LogisticRegression(C=1e6).fit(scores[:, None], labels[is_open])
    slope, shift = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
    probabilities[is_open] = expit(slope * scores + shift)
    print(f"Slope {slope:.3f} and shift {shift:.3f}, from {is_open.sum():,} open pairs.")
    print_bands(probabilities[is_open], labels[is_open])
    return slope, shift


def print_bands(probabilities: Array, labels: Array) -> None:
    bands = np.digitize(probabilities, [0.2, 0.4, 0.6, 0.8])
    for band in np.unique(bands):
        inside = bands == band
        said, found = probabilities[inside].mean(), labels[inside].mean()
        print(f"{inside.sum():6,} pairs: mean probability {said:.2f}, the same {found:.2f}")


def print_threshold(examples: list[Example]) -> None:
    """The least, from 0.5, at which the judge lets few of the differing pairs through."""
    probabilities, labels = judged(examples)
    same, different = probabilities[labels], probabilities[~labels]
    for threshold in np.arange(10, 21) / 20:
        rightly, wrongly = np.mean(same >= threshold), np.mean(different >= threshold)
        print(
            f"At {threshold}, it accepts {rightly:.1%} of the same and {wrongly:.1%} of the rest."
        )
        if wrongly <= MOST_WRONGLY_ACCEPTED:
            print(f"Set THRESHOLD in judging/verdict.py to {threshold}.")
            return
