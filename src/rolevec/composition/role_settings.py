"""The weights of `roles`."""

from dataclasses import dataclass, field

from rolevec.errors import check_range


@dataclass(frozen=True)
class RolesSettings:
    """The group `roles`.

    Attributes:
        structure: The dial, from 0 (only words count) to 1 (links dominate).
        link_dim: The size of the links' block. More than 256 gains nothing on the tuning splits.
        seed: That of the rotation. The fast model's is the best of 12 on the tuning splits. Under
            the network it changes vectors, but at the default size no score.
        damping: It keeps the links' block short when a text has only weak links.
        modifier_share: A dependent is its head word and this share of its modifiers.
        weakest: The least length of a word in a link. Pronouns would otherwise vanish.
        negated_link: It multiplies the links of a denied predicate ("not", "never", "no X", "fail
            to"), and those of "without".
        any_head: A share of every head is one common vector, so that the same role under another
            verb still counts.
        word_weights: For each class of words, their weight in the words' block.
        link_weights: For each kind of link, its weight in the links' block.
        correlations: Those of the roles' codes. Under the network, they are added to what its
            codes have learnt.
    """

    structure: float = 0.45
    link_dim: int = 256
    seed: int = 7
    damping: float = 0.1
    modifier_share: float = 0.75
    weakest: float = 0.3
    negated_link: float = -0.55
    any_head: float = 0.45
    word_weights: dict[str, float] = field(
        default_factory=lambda: {
            "noun": 1.25,
            "verb": 1.2,
            "adjective": 1.0,
            "name": 1.25,
            "number": 2.25,
            "pronoun": 0.5,
            "preposition": 0.7,
            "negation": 0.5,
            "other": 0.3,
        }
    )
    link_weights: dict[str, float] = field(
        default_factory=lambda: {
            "agent": 1.0,
            "patient": 1.25,
            "to": 0.75,
            "from": 1.0,
            "oblique": 0.7,
            "of": 0.7,
            "modifier": 0.3,
            "clause": 0.45,
            "class": 0.5,
            "negation": 2.6,
            "order": 0.5,
            "pairing": 0.3,
        }
    )
    correlations: dict[str, float] = field(
        default_factory=lambda: {
            "agent patient": -0.7,
            "to from": -0.6,
            "oblique patient": -0.1,
            "oblique to": 0.3,
            "oblique of": 0.5,
        }
    )

    def __post_init__(self) -> None:
        check_range("structure", self.structure, 0, 1)
        check_range("roles.link_dim", self.link_dim, 16, 8192)
        check_range("roles.damping", self.damping, 0, 100)
        for name, value in (*self.word_weights.items(), *self.link_weights.items()):
            check_range(f"The weight of {name}", value, 0, 100)
        for name, value in self.correlations.items():
            check_range(f"The correlation of {name}", value, -1, 1)
