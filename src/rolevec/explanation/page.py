"""An explanation as HTML that needs no script and no other file."""

import math

from markupsafe import Markup

from rolevec.explanation import layout
from rolevec.explanation.account import Account
from rolevec.explanation.heat_map import heat_map
from rolevec.explanation.marks import Piece, Span, abridged, differing, pieces
from rolevec.explanation.pairs import Pairs
from rolevec.explanation.summary import guesses, reading, shortlist

MOST_TERMS = 6
MOST_DIFFERENCES = 200
FEW_WORDS = 16  # The arcs of two such texts leave the score's terms in sight.
MOST_COMPARED = 20_000  # Characters. In a longer text, only the words of differences are marked.
# Okabe and Ito's blue and orange, which colour-blind readers can tell apart
RAISES, LOWERS = "0 114 178", "230 159 0"


def render(why: Account, pairs: Pairs | None, *, whole_page: bool) -> str:
    """A document, or else a fragment for a notebook."""
    return layout.render(
        "rolevec.explanation",
        "page.html" if whole_page else "fragment.html",
        why=why,
        scored=math.isfinite(why.score),
        texts=_marked_texts(why),
        differences=why.differences[:MOST_DIFFERENCES],
        drawings=[Markup(parse._repr_html_()) for parse in why.parses],
        few_words=all(len(parse.words) <= FEW_WORDS for parse in why.parses),
        notes=filter(None, [why.reason, *guesses(why.unknown_words, why.backed_off)]),
        shortlist=shortlist(why.terms, why.remainder, MOST_TERMS),
        heat=heat_map(pairs) if pairs else None,
        signed=_signed,
        shade=_shade,
        reading=reading,
    )


def _marked_texts(why: Account) -> list[list[Piece]]:
    first, second = (parse.text for parse in why.parses)
    unshared: tuple[list[Span], list[Span]] = [], []
    if max(len(first), len(second)) <= MOST_COMPARED:
        unshared = differing(first, second)
    left = [span for found in why.differences for span in found.spans[0]]
    right = [span for found in why.differences for span in found.spans[1]]
    marked = [pieces(first, unshared[0], left), pieces(second, unshared[1], right)]
    return [abridged(found) for found in marked]


def _signed(value: float, digits: int = 3) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def _shade(value: float, peak: float) -> str:
    """Never so strong that the number on it is hard to read, on white or on black."""
    return f"rgb({RAISES if value > 0 else LOWERS} / {0.5 * abs(value) / (peak or 1):.2f})"
