"""Search the weights of `roles` on the tuning splits, one weight at a time.

python -m recipes.tune SHARED [--fast] [--rounds 2]

It starts from a bundled model's settings, and prints better ones. The network's belong in
recipes/network/settings.py. Those of the fast model are the defaults of `RolesSettings`, which
saved folders rely on, so a change to them belongs in the preset "default".
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import rolevec
from benchmarks.datasets import Datasets, roles_dev_rows

# What a point on each set is worth
WORTH = {"STS-B": 2.0, "SICK": 1.5, "STS3k": 0.5, "adversarial": 0.4, "foils": 0.25}
STEPS = {"structure": 0.05, "damping": 0.3}
LEAST_GAIN = 0.04  # A smaller one is noise.


class Trial:
    def __init__(self, model: rolevec.Model, shared: Path) -> None:
        data, self.model = Datasets(shared), model
        sick, sts3k = data.sick_tuning("train"), data.sts3k_tuning()
        self.rated = {
            "STS-B": data.stsb_tuning("dev"),
            "SICK": sick.only(range(0, len(sick.pairs), 2)),
            "STS3k": sts3k,
        }
        hard = set(data.sts3k_tuning("adversarial").pairs)
        self.adversarial = np.array([pair in hard for pair in sts3k.pairs])
        rows = roles_dev_rows()
        groups = [rated.pairs for rated in self.rated.values()]
        groups += [
            [(row["target"], row[other]) for row in rows] for other in ("paraphrase", "foil")
        ]
        texts = list(dict.fromkeys(text for pairs in groups for pair in pairs for text in pair))
        place = {text: i for i, text in enumerate(texts)}
        self.parses = list(model.parse_all(texts))
        self.places = [np.array([[place[a], place[b]] for a, b in pairs]).T for pairs in groups]

    def figures(self, roles: dict) -> dict[str, float]:
        vectors = self.model.with_settings(roles=roles).encode(self.parses, workers=1)
        *scores, paraphrases, foils = (np.sum(vectors[a] * vectors[b], 1) for a, b in self.places)
        gold = [np.asarray(rated.gold) for rated in self.rated.values()]
        scores.append(scores[-1][self.adversarial])
        gold.append(gold[-1][self.adversarial])
        values = [spearmanr(*pair).statistic for pair in zip(scores, gold, strict=True)]
        # A soft count of the paraphrases that beat their foils, so that small changes show
        values.append(np.mean(1 + np.tanh((paraphrases - foils) / 0.02)) / 2)
        return {name: round(100 * float(v), 2) for name, v in zip(WORTH, values, strict=True)}


def worth(figures: dict[str, float]) -> float:
    return sum(WORTH[name] * value for name, value in figures.items())


def weights(settings: dict) -> Iterator[tuple[dict, str]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from weights(value)
        elif isinstance(value, float):
            yield settings, name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()

    model = rolevec.load(fast=args.fast)
    trial, roles = Trial(model, args.shared), model.settings["roles"]
    best = trial.figures(roles)
    print(best)
    for _ in range(args.rounds):
        for group, name in weights(roles):
            for sign in (1, -1):
                start = group[name]
                while True:
                    old = group[name]
                    group[name] = round(old + sign * STEPS.get(name, 0.2), 2)
                    try:
                        figures = trial.figures(roles)
                    except rolevec.InputError:
                        figures = best
                    if worth(figures) < worth(best) + LEAST_GAIN:
                        group[name] = old
                        break
                    best = figures
                    print(name, group[name], best, flush=True)
                if group[name] != start:
                    break
        print(json.dumps(roles), flush=True)


if __name__ == "__main__":
    main()
