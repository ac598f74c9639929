"""An explanation as HTML that needs no script and no other file."""

import math
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rolevec.explanation.heat_map import heat_map
from rolevec.explanation.pairs import Pairs
from rolevec.explanation.summary import guesses, reading, shortlist
from rolevec.syntax.printing import clipped

if TYPE_CHECKING:
    from rolevec.explanation.explanation import Explanation

MOST_TERMS = 6
MOST_DIFFERENCES = 12
# Okabe and Ito's blue and orange, which colour-blind readers can tell apart
RAISES, LOWERS = "0 114 178", "230 159 0"


def render(why: "Explanation", pairs: Pairs | None, *, whole_page: bool) -> str:
    """A document, or else a fragment for a notebook."""
    return _ENVIRONMENT.get_template("page.html" if whole_page else "explanation.html").render(
        why=why,
        scored=math.isfinite(why.score),
        drawings=[Markup(parse._repr_html_()) for parse in why.parses],
        notes=filter(None, [why.reason, *guesses(why)]),
        shortlist=shortlist(why, MOST_TERMS),
        heat=heat_map(pairs) if pairs else None,
        most_differences=MOST_DIFFERENCES,
    )


def _signed(value: float, digits: int = 3) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def _shade(value: float, peak: float) -> str:
    """Never so dark that the number on it is hard to read."""
    return f"rgb({RAISES if value > 0 else LOWERS} / {0.62 * abs(value) / (peak or 1):.2f})"


_ENVIRONMENT = Environment(
    loader=PackageLoader("rolevec.explanation"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(signed=_signed, shade=_shade, short=clipped, reading=reading)
