"""What is evaluated: compositions, the paper's baselines, and scores from other tools."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rolevec.arrays import Array
from rolevec.errors import InputError, StrPath
from rolevec.evaluation import cues
from rolevec.evaluation.layouts import read_numbers
from rolevec.evaluation.sets import AnySet, Foiled, Pair, Rated, Scored, means

if TYPE_CHECKING:
    from rolevec.model import Model


@dataclass(frozen=True)
class System:
    """One value for each pair of a set, and then for each of its training pairs."""

    name: str
    scores: Array
    space: str | None = None
    backed_off: Array | None = None
    unknown_words: Array | None = None


@dataclass
class Lineup:
    """The systems that a user asked for. The bundled model is loaded only if a set needs it."""

    model: "Model | None"
    compositions: Mapping[str, Any]
    scores: Mapping[str, StrPath | ArrayLike]
    encoding: str | None

    def run(self, data: AnySet) -> tuple[list[System], cues.Parsed]:
        """Each system's scores on a set, and its parses if they were needed."""
        if isinstance(data, Scored):
            return self._stored(data), []
        given = [_imported(*item, data, self.encoding) for item in self.scores.items()]
        if given and not self.compositions and not (isinstance(data, Rated) and data.regression):
            return given, []
        if self.model is None:
            from rolevec.model import load

            self.model = load()
        named = self.compositions or {name: name for name in self.model.compositions if not given}
        parsed = _parse_pairs(self.model, _all_pairs(data))
        ours = [_composed(self.model, named[name], parsed, name) for name in named]
        return [*ours, *given, _baseline(self.model, data, parsed)], parsed

    def _stored(self, data: Scored) -> list[System]:
        if self.compositions or self.scores:
            raise InputError(
                "This table was read as gold values and finished scores. To score its texts, "
                "name them and the ratings, as in --columns 1,2,3.",
                data.name,
            )
        return [System(name, scores) for name, scores in data.scores.items()]


def _all_pairs(data: Rated | Foiled) -> list[Pair]:
    training = data.training if isinstance(data, Rated) else None
    return [*data.pairs, *(training.pairs if training else [])]


def _parse_pairs(model: "Model", pairs: Sequence[Pair]) -> cues.Parsed:
    """Parse each text once, for all compositions and cues."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair if isinstance(text, str)))
    parses = dict(zip(texts, model.parse_all(texts), strict=True))
    flat = [parses[text] if isinstance(text, str) else text for pair in pairs for text in pair]
    return list(zip(flat[::2], flat[1::2], strict=True))


def _composed(model: "Model", composition: Any, pairs: Sequence[Pair], name: str) -> System:
    results = list(model.assess(pairs, composition=composition))
    return System(
        name,
        np.array([result.score for result in results], dtype=float),
        model.space_of(composition),
        np.array([bool(result.backed_off) for result in results]),
        np.array([bool(result.unknown_words) for result in results]),
    )


def _baseline(model: "Model", data: Rated | Foiled, parsed: cues.Parsed) -> System:
    """Table 5's baselines. Under the regression, overlap becomes overlap and length."""
    if isinstance(data, Foiled):
        return System("baseline", cues.word_overlap(parsed), "word overlap")
    if data.verbs and not data.regression:
        verbs = _composed(model, "additive", data.verbs, "baseline")
        return System("baseline", verbs.scores, f"the verbs alone, in {verbs.space}")
    return System("baseline", cues.content_overlap(parsed), "content-word overlap")


def _imported(
    name: str, source: StrPath | ArrayLike, data: Rated | Foiled, encoding: str | None
) -> System:
    """Scores for each pair, for each row of ratings, or for the pairs and the training pairs."""
    path = source if isinstance(source, str | os.PathLike) else None
    scores = read_numbers(source, "score", encoding)
    size, total = len(data.pairs), len(_all_pairs(data))
    if isinstance(data, Rated) and len(scores) == len(data.ratings):
        scores = means(scores, data.pair_of, size)
    if len(scores) not in (size, total):
        raise InputError(
            f"Found {len(scores):,} scores{'' if path else f' for {name!r}'}, but {data.name} has "
            f"{size:,} pairs. Give one for each, in order, with NA where there is none.",
            path,
        )
    scores = np.where(np.isfinite(scores), scores, np.nan)
    return System(name, np.pad(scores, (0, total - len(scores)), constant_values=np.nan))
