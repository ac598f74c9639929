"""The settings of `roles` under the network."""

from rolevec.composition.settings import Settings

_STATIC = Settings().roles
# The network weighs its words itself, and the learnt codes have their own correlations.
_NEUTRAL = {
    "word_weights": dict.fromkeys(_STATIC.word_weights, 1.0),
    "correlations": dict.fromkeys(_STATIC.correlations, 0.0),
}
WHILE_LEARNING = Settings().changed({"roles": _NEUTRAL}).roles
TUNED = _NEUTRAL | {"structure": 0.5}
