"""`Explanation`: the account of a score, as data, text or a page."""

from typing import Any

from rolevec.explanation.account import Account
from rolevec.explanation.summary import shortlist

TOP = 50_000  # More terms than two sentences have
COMPACT_TERMS = 10


class Explanation(Account):
    """Why two texts scored as they did. Make one with `Model.explain`.

    `terms`, the largest first, and `remainder` add up to `score`. `reason` says why the score is
    NaN, or why no terms account for it.

    `differences` says in words what changed, `unknown_words` and `backed_off` say what was
    guessed, and `parses` holds the two texts.

    `by_word` has, for each text, a dict from Word to its share of the score. A part that covers
    several words is shared equally among them. `by_role` is a dict from a role in each text to the
    total of those terms. A word's role is its slot, such as "subject", and a link's is its own,
    such as "agent". Both totals count every term, listed or not.
    """

    def to_dict(self, *, compact: bool = False) -> dict[str, Any]:
        """Every attribute as plain data, which takes megabytes for two paragraphs.

        The `compact` form, for a service's reply, has the ten largest terms with their parts'
        labels, and a remainder for all the others. It leaves out the parses and the totals.

        >>> import rolevec
        >>> why = rolevec.load(fast=True).explain("Dogs chase cats.", "Cats chase dogs.")
        >>> list(why.to_dict(compact=True)["terms"][0])
        ['value', 'left', 'right']
        """
        if compact:
            terms, remainder = shortlist(self.terms, self.remainder, COMPACT_TERMS)
            listed = [
                {"value": term.value, "left": term.left.label, "right": term.right.label}
                for term in terms
            ]
        else:
            listed, remainder = [term.to_dict() for term in self.terms], self.remainder
        summary = {
            "score": self.score,
            "reason": self.reason,
            "terms": listed,
            "remainder": remainder,
            "differences": [difference.to_dict() for difference in self.differences],
            "unknown_words": list(self.unknown_words),
            "backed_off": list(self.backed_off),
        }
        return summary if compact else summary | self._details()

    def _details(self) -> dict[str, Any]:
        return {
            "parses": [parse.to_dict() for parse in self.parses],
            "by_word": [
                [{"index": w.index, "text": w.text, "value": value} for w, value in side.items()]
                for side in self.by_word
            ],
            "by_role": [
                {"left": left, "right": right, "value": value}
                for (left, right), value in self.by_role.items()
            ],
        }

    def to_html(self) -> str:
        """One self-contained page."""
        from rolevec.explanation.page import render

        return render(self, self._pairs, whole_page=True)

    def _repr_html_(self) -> str:
        from rolevec.explanation.page import render

        return render(self, self._pairs, whole_page=False)

    def __str__(self) -> str:
        from rolevec.explanation.terminal import screen

        return screen(self)

    def __repr__(self) -> str:
        return f"<Explanation of {self.score:.3f} in {len(self.terms):,} terms>"
