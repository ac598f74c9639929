"""`Difference`, and its kinds."""

from dataclasses import dataclass
from typing import Any

from rolevec.syntax.parse import Word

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
    "substitution": "other words",
    "addition": "extra words",
    "order": "another order",
}
KINDS = tuple(_TITLES)
STRUCTURAL = frozenset(KINDS) - {"substitution", "addition", "order"}


@dataclass(frozen=True, slots=True)
class Difference:
    """One change, with the words that it concerns in the first text and in the second."""

    kind: str
    left: tuple[Word, ...]
    right: tuple[Word, ...]
    _quotes: tuple[str, str]  # The same words, spaced as they were written

    @property
    def words(self) -> tuple[Word, ...]:
        return self.left + self.right

    def to_dict(self) -> dict[str, Any]:
        sides = {"left": self.left, "right": self.right, "words": self.words}
        texts = {name: [word.text for word in words] for name, words in sides.items()}
        return {"kind": self.kind, **texts, "description": str(self)}

    def __str__(self) -> str:
        left, right = self._quotes
        if not (left and right):
            change = f'"{left or right}" is only in the {"first" if left else "second"} text'
        elif left == right:
            change = f'"{left}" has another place'
        else:
            change = f'"{left}" became "{right}"'
        return f"{_TITLES[self.kind]}: {change}"
