"""Fit many functors' matrices beside scikit-learn's RidgeCV in a loop, on one core.

    python -m benchmarks.ridge [--functors 1000] [--dim 300]

RidgeCV chooses its penalty by leave-one-out error. rolevec, like the papers and DISSECT, uses
generalised cross-validation, which approximates that. So the two may choose neighbouring
penalties, and rolevec's matrix is then compared with scikit-learn's at rolevec's penalty.
"""

import argparse
import sys
import time

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from threadpoolctl import threadpool_limits

from rolevec.arrays import Array, unit
from rolevec.composition.regression import ridge

PENALTIES = np.logspace(-2, 3, 11)


def examples(rng: np.random.Generator, dim: int) -> tuple[Array, Array]:
    """From 10 to 3,000 arguments, most functors having few, and their noisy phrases."""
    count = int(10 * 300 ** rng.random())
    arguments = unit(rng.normal(size=(count, dim)) / np.sqrt(np.arange(1, dim + 1)))
    return arguments, unit(arguments @ rng.normal(size=(dim, dim)) + rng.normal(size=(count, dim)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functors", type=int, default=1000)
    parser.add_argument("--dim", type=int, default=300)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    ours = theirs = difference = same = 0.0
    for _ in range(options.functors):
        X, Y = examples(rng, options.dim)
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
    print(f"{options.functors:,} functors in {options.dim} dimensions, {len(PENALTIES)} penalties")
    print(f"rolevec {ours:.1f} s, RidgeCV {theirs:.1f} s: {theirs / ours:.1f} times as fast")
    print(f"The same penalty for {same / options.functors:.1%}")
    print(f"At the same penalty, the matrices differ by at most {difference:.0e}")
    if difference > 1e-8:
        sys.exit("The answers differ.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
