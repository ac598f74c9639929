"""A second opinion on a pair that differs in one word, from the static word vectors.

The network is too ready to take two rare words in one frame for synonyms, as in "Summarise the
text" and "Translate the text". In the training sets, over half of the synonyms whose vectors are
unrelated get a probability over 0.9. Such a pair needs that to pass the default threshold.
"""

from collections.abc import Sequence
from functools import cache

from rolevec.composition.pieces import PieceLexicon
from rolevec.differences.kinds import Difference
from rolevec.folder import bundled_folder

UNRELATED = 0.2  # The cosine of two words' vectors
PENALTY = 1.8  # In log odds. It takes 0.9 to 0.6.


def penalty(unsettled: Sequence[Difference]) -> float:
    """What to take from the network's log odds, given the differences that it had to weigh."""
    if len(unsettled) != 1 or not len(unsettled[0].left) == len(unsettled[0].right) == 1:
        return 0.0
    keys = [(word.lemma, word.lemma, word.pos) for word in unsettled[0].words]
    (first, second), _, known = _lexicon().look_up(keys)
    return PENALTY if known.all() and first @ second < UNRELATED else 0.0


@cache
def _lexicon() -> PieceLexicon:
    """Always the bundled one, as the network is, so that every English model judges alike."""
    return PieceLexicon(bundled_folder(fast=True)["pieces"])
