"""Fit many functors' matrices beside scikit-learn's RidgeCV in a loop, on one core.

RidgeCV chooses its penalty by leave-one-out error. rolevec, like the papers and DISSECT, uses
generalised cross-validation, which approximates that. So the two may choose neighbouring
penalties, and rolevec's matrix is then compared with scikit-learn's at rolevec's penalty.
"""

import sys
import time

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV

from benchmarks.pages import markdown
from rolevec.arrays import Array, unit
from rolevec.composition.regression import ridge

PENALTIES = np.logspace(-2, 3, 11)


def examples(rng: np.random.Generator, dim: int) -> tuple[Array, Array]:
    """From 10 to 3,000 arguments, most functors having few, and their noisy phrases."""
    count = int(10 * 300 ** rng.random())
    arguments = unit(rng.normal(size=(count, dim)) / np.sqrt(np.arange(1, dim + 1)))
    return arguments, unit(arguments @ rng.normal(size=(dim, dim)) + rng.normal(size=(count, dim)))


def table(functors: int = 1_000, dim: int = 300) -> str:
    rng = np.random.default_rng(0)
    ours = theirs = difference = same = 0.0
    for _ in range(functors):
        X, Y = examples(rng, dim)
        start = time.process_time()
        fit = ridge(X, Y, PENALTIES)
        middle = time.process_time()
        peer = RidgeCV(PENALTIES, fit_intercept=False).fit(X, Y)
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
        if peer.alpha_ == fit.penalty:
            same += 1
        else:
            peer = Ridge(fit.penalty, fit_intercept=False).fit(X, Y)
        difference = max(difference, np.abs(fit.matrix - peer.coef_).max())
    if difference > 1e-8:
        sys.exit("The answers differ.")
    header = ["Functors", "rolevec", "`RidgeCV`", "Ratio", "Same penalty", "Largest difference"]
    row = [f"{functors:,}", f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}"]
    return markdown(header, [[*row, f"{same / functors:.1%}", f"{difference:.0e}"]])
