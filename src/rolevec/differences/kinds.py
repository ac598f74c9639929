"""`Difference`, and its kinds."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rolevec.syntax.parse import Word
from rolevec.syntax.segment import Span

_TITLES = {
    "role-swap": "swapped roles",
    "direction": "another direction",
    "negation": "negation",
    "opposite": "opposites",
    "number": "another number",
    "name": "another name",
    "literal": "another exact string",
    "quantifier": "another quantifier",
    "modality": "another modality",
    "tense": "another tense",
    "pronoun": "another person",
    "relation": "another relation",
    "question": "another question",
    "punctuation": "punctuation that counts",
    "indentation": "another indentation",
    "substitution": "other words",
    "addition": "extra words",
    "order": "another order",
}
KINDS = tuple(_TITLES)
STRUCTURAL = frozenset(KINDS) - {"substitution", "addition", "order"}

# What a rule alone can say of a difference. The judge asks its network only about the open ones.
DECISIVE, OPEN, HARMLESS = "decisive", "open", "harmless"


class Quote(NamedTuple):
    """The part of one text that a difference concerns."""

    words: tuple[Word, ...]
    spans: tuple[Span, ...]
    text: str


@dataclass(frozen=True, slots=True)
class Difference:
    """One change, with its words in the first text (`left`) and in the second (`right`).

    `spans` has, for each of the two texts, the (start, end) offsets of the passages that hold
    those words. `bearing` says whether the judge takes it as "decisive", "harmless" or "open".

    All but the last three of these kinds are structural.

    | Kind | Example |
    | --- | --- |
    | `role-swap` | the bank paid the broker; the broker paid the bank |
    | `direction` | YAML into JSON; JSON to YAML |
    | `negation` | they delivered; they failed to deliver |
    | `opposite` | enable; disable |
    | `number` | 30 days; 30 weeks |
    | `name` | email Priya; email Marta |
    | `literal` | Python 3.1; Python 3.10 |
    | `quantifier` | all backups; some backups |
    | `modality` | must sign; may sign |
    | `tense` | I live here; I lived here |
    | `pronoun` | my calendar; your calendar |
    | `relation` | within; after, or if; unless |
    | `question` | why did it fail; when did it fail |
    | `punctuation` | No, refunds are allowed; No refunds are allowed |
    | `indentation` | A line inside a loop; the same line outside it |
    | `substitution` | wrote; signed, or must; have to |
    | `addition` | the file; the temporary file |
    | `order` | dog house; house dog |

    >>> import rolevec
    >>> [found] = rolevec.load().explain("Pay in 30 days.", "Pay in 60 days.").differences
    >>> print(found)
    another number: "30 days" became "60 days"
    >>> found.kind, found.structural, found.spans
    ('number', True, (((7, 14),), ((7, 14),)))
    """

    kind: str
    left: tuple[Word, ...]
    right: tuple[Word, ...]
    _quotes: tuple[str, str]  # The same words, spaced as they were written
    spans: tuple[tuple[Span, ...], tuple[Span, ...]] = field(default=((), ()), compare=False)
    bearing: str = OPEN

    @property
    def words(self) -> tuple[Word, ...]:
        """Those of `left`, and then those of `right`."""
        return self.left + self.right

    @property
    def structural(self) -> bool:
        """Whether its kind nearly always changes the meaning."""
        return self.kind in STRUCTURAL

    @property
    def quotes(self) -> tuple[str, str]:
        """Its words in each text, as they were written, with "…" for a gap."""
        return self._quotes

    def mirrored(self) -> "Difference":
        """The same difference, from the second text to the first."""
        quotes, spans = self._quotes[::-1], self.spans[::-1]
        return Difference(self.kind, self.right, self.left, quotes, spans, self.bearing)

    def to_dict(self) -> dict[str, Any]:
        """Its kind, words, spans and description, as plain values for JSON."""
        sides = {"left": self.left, "right": self.right, "words": self.words}
        texts = {name: [word.text for word in words] for name, words in sides.items()}
        left, right = ([list(span) for span in side] for side in self.spans)
        return {
            "kind": self.kind,
            "structural": self.structural,
            **texts,
            "spans": {"left": left, "right": right},
            "description": str(self),
        }

    def __str__(self) -> str:
        left, right = self._quotes
        if not (left and right):
            change = f'"{left or right}" is only in the {"first" if left else "second"} text'
        elif left == right:
            change = f'"{left}" has another place'
        else:
            change = f'"{left}" became "{right}"'
        return f"{_TITLES[self.kind]}: {change}"


def difference(kind: str, left: Quote, right: Quote, bearing: str) -> Difference:
    texts, spans = (left.text, right.text), (left.spans, right.spans)
    return Difference(kind, left.words, right.words, texts, spans, bearing)
