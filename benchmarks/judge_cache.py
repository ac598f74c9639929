"""Banking77 as a cache: its training set is stored, and its test set are the queries."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

import rolevec
from benchmarks.judge_sets import rows
from benchmarks.pages import markdown
from benchmarks.peers import MiniLM
from rolevec.arrays import Array
from rolevec.judging.verdict import THRESHOLD
from rolevec.judging.wording import JUDGED

HIT_RATES = (10, 20, 30, 40, 60)
FEWEST_HITS = 100  # A share of fewer is too noisy to draw.


class Cache(NamedTuple):
    """For each query, how sure the cache is of its best entry, and whether the intent is wrong."""

    name: str
    sureness: Array
    wrong: Array
    default: float

    def at(self, threshold: float) -> tuple[float, float]:
        """Hits, in % of the queries, and wrong intents, in % of the hits."""
        hits = self.sureness >= threshold
        return 100 * hits.mean(), 100 * self.wrong[hits].mean()

    def curve(self) -> Array:
        """(n, 2): the same for each threshold, from the strictest."""
        thresholds = np.unique(np.sort(self.sureness)[:-FEWEST_HITS])[::-1]
        return np.array([self.at(threshold) for threshold in thresholds if threshold > 0])


def caches(shared: Path) -> list[Cache]:
    stored, asked = (
        rows(shared / "pairs" / "banking77" / f"{s}.tsv.xz") for s in ("train", "test")
    )
    texts, queries = ([row["text"] for row in part] for part in (stored, asked))
    intents, wanted = (np.array([row["intent"] for row in part]) for part in (stored, asked))
    each = np.arange(len(queries))

    model, minilm = rolevec.load(), MiniLM()
    entries, questions = list(model.parse_all(texts)), list(model.parse_all(queries))
    cosines = model.encode(questions, workers=1) @ model.encode(entries, workers=1).T
    nearest = np.argsort(-cosines, axis=1)[:, :JUDGED]
    pairs = ((questions[query], entries[entry]) for query in each for entry in nearest[query])
    probabilities = np.array([v.probability for v in model.judge_all(pairs, workers=1)])
    probabilities = probabilities.reshape(nearest.shape)
    judged = nearest[each, probabilities.argmax(axis=1)]

    cosines = minilm.encode(queries) @ minilm.encode(texts).T
    return [
        Cache("The judge", probabilities.max(axis=1), intents[judged] != wanted, THRESHOLD),
        Cache(
            "MiniLM's cosine", cosines.max(axis=1), intents[cosines.argmax(axis=1)] != wanted, 0.9
        ),
    ]


def plot(found: list[Cache], path: Path) -> None:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for cache in found:
        [line] = axes.plot(*cache.curve().T, label=cache.name)
        point = cache.at(cache.default)
        axes.plot(*point, "o", color=line.get_color())
        offset = {"xytext": (6, -13), "textcoords": "offset points"}
        axes.annotate(f"at {cache.default:g}", point, color=line.get_color(), **offset)
    axes.set(xlabel="Hits, in % of the queries", ylabel="Wrong intents, in % of the hits")
    axes.set(title="Banking77 as a cache, as the threshold falls", xlim=(0, 100), ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def cache_table(shared: Path, picture: Path) -> str:
    """Draw the plot, and return its figures as a table."""
    found = caches(shared)
    plot(found, picture)
    table = []
    for cache in found:
        hits, wrong = cache.at(cache.default)
        errors = np.interp(HIT_RATES, *cache.curve().T, left=np.nan, right=np.nan)
        cells = [f"{error:.1f}%".replace("nan%", "–") for error in errors]
        table.append([cache.name, f"{cache.default:g}", f"{hits:.1f}%", f"{wrong:.1f}%", *cells])
    header = ["", "Threshold", "Hits", "Wrong", *(f"Wrong at {rate}% hits" for rate in HIT_RATES)]
    return markdown(header, table)
