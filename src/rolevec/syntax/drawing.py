"""A parse as HTML: its words in lines, with an arc from each head to each dependent.

Each word is a picture of its own, with the parts of the arcs that lie over it. So the drawing
wraps like text at any width, and an arc that leaves one line goes on in the next.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment
from rich.cells import cell_len

from rolevec.syntax.printing import clipped
from rolevec.syntax.tree import Arc

MAX_WORDS = 150
MAX_LETTERS = 30
# In pixels. The font is monospaced, so widths are known without measuring.
WORD_LETTER, ROLE_LETTER, GAP, LEVEL, CORNER = 9.1, 6.7, 10, 19, 6
# Okabe and Ito's colours, which colour-blind readers can tell apart, unless the page has its own.
COLOURS = {
    "agent": "var(--rv-blue,#0072b2)",
    "patient": "var(--rv-amber,#c25400)",
    "recipient": "var(--rv-green,#007a5a)",
}

_TEMPLATE = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string("""\
<div class="rolevec-parse tex2jax_ignore mathjax_ignore" dir="{{ direction }}" style="display:flex;\
flex-wrap:wrap;align-items:flex-end;row-gap:8px;background:var(--rv-paper,#fff);\
color:var(--rv-ink,#1b1f24);font:15px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">
{% for word in words %}
<svg viewBox="{{ -word.width / 2 }} {{ -word.height }} {{ word.width }} {{ word.height + 24 }}" \
text-anchor="middle" style="flex:none;width:{{ word.width }}px;height:{{ word.height + 24 }}px">
  {% for stroke in word.strokes %}
  <path d="{{ stroke.path }}" transform="scale({{ -1 if direction == "rtl" else 1 }} 1)" \
style="fill:none;stroke:{{ colours.get(stroke.role, grey) }}" \
stroke-width="{{ 1.6 if stroke.role in colours else 0.8 }}"/>
  {% endfor %}
  {% for stroke in word.strokes if stroke.named %}
  <text y="{{ -stroke.rise - 5 }}" font-size="11" stroke-width="3" paint-order="stroke" \
style="fill:{{ colours.get(stroke.role, grey) }};stroke:var(--rv-paper,#fff)">\
{{ stroke.role }}</text>
  {% endfor %}
  <text y="16" fill="currentColor" style="unicode-bidi:plaintext">{{ word.text }}</text>
</svg>
{% endfor %}
{% if hidden %}<bdi>… and {{ "{:,}".format(hidden) }} more words</bdi>{% endif %}
</div>""")


class Stroke(NamedTuple):
    """What lies over one word of one arc. The word's middle is at (0, 0)."""

    role: str
    rise: int
    path: str
    named: bool  # The role is written where the arc ends.


class Drawn(NamedTuple):
    text: str
    width: int
    height: int
    strokes: list[Stroke]


def draw(texts: Sequence[str], arcs: Sequence[Arc]) -> str:
    """It needs no script and no style sheet, so that notebooks and pages can both hold it."""
    shown = [clipped(text, MAX_LETTERS) for text in texts[:MAX_WORDS]]
    directions = [_direction(text) for text in shown]
    direction = next(filter(None, directions), "ltr")
    order = list(_reading_order(directions, direction))
    place = {word: at for at, word in enumerate(order)}
    placed = [
        (place[head], _short(role), place[dependent])
        for head, role, dependent in arcs
        if max(head, dependent) < len(shown) and head != dependent
    ]
    rises = _rises(placed)
    return _TEMPLATE.render(
        words=[_drawn(shown[word], at, rises) for at, word in enumerate(order)],
        direction=direction,
        hidden=len(texts) - len(shown),
        colours=COLOURS,
        grey="var(--rv-quiet,#667080)",
    )


def _short(role: str) -> str:
    return "det" if role == "determiner" else clipped(role, MAX_LETTERS)  # Articles are short.


def _direction(word: str) -> str | None:
    directions = {"L": "ltr", "R": "rtl", "AL": "rtl"}
    return next(filter(None, map(directions.get, map(unicodedata.bidirectional, word))), None)


def _reading_order(directions: Sequence[str | None], base: str) -> Iterator[int]:
    """Words that run against the line, such as a Hebrew name in English, are laid out backwards.

    >>> list(_reading_order(["ltr", "rtl", None, "rtl", None], "ltr"))
    [0, 3, 2, 1, 4]
    """
    for with_line, group in groupby(range(len(directions)), lambda at: directions[at] == base):
        run = list(group)
        against = [] if with_line else [at for at in run if directions[at]]
        if against:
            first, last = against[0], against[-1]
            run = [first + last - at if first <= at <= last else at for at in run]
        yield from run


def _rises(arcs: Sequence[Arc]) -> dict[Arc, int]:
    """Each arc's height: above the shorter ones that it spans, and above their names."""
    gaps: dict[int, int] = {}  # The highest level over the gap after each word
    names: dict[int, int] = {}  # The highest level that is named over each word
    rises = {}
    for head, role, dependent in sorted(arcs, key=lambda arc: abs(arc[0] - arc[2])):
        spanned = range(min(head, dependent), max(head, dependent))
        level = 1 + max(names.get(dependent, 0), *(gaps.get(gap, 0) for gap in spanned))
        gaps |= dict.fromkeys(spanned, level)
        names[dependent] = level
        rises[head, role, dependent] = level * LEVEL - 5
    return rises


def _drawn(text: str, at: int, rises: dict[Arc, int]) -> Drawn:
    over = {arc: rise for arc, rise in rises.items() if min(arc[::2]) <= at <= max(arc[::2])}
    name_widths = [cell_len(role) * ROLE_LETTER for _, role, dependent in over if dependent == at]
    width = round(max([cell_len(text) * WORD_LETTER, 2 * GAP * bool(over), *name_widths]) + GAP)
    strokes = [
        Stroke(role, rise, _path(head - at, dependent - at, rise, width), dependent == at)
        for (head, role, dependent), rise in over.items()
    ]
    return Drawn(text, width, max(over.values(), default=-16) + 16, strokes)


def _path(head: int, dependent: int, rise: int, width: int) -> str:
    """`head` and `dependent` count from this word. An arc leaves beside the arrows that arrive."""
    side = 1 if head + dependent > 0 else -1  # Where the arc's other end lies
    upwards = f"V{CORNER - rise}q0 {-CORNER} {side * CORNER} {-CORNER}H{side * width / 2}"
    if dependent == 0:
        return f"M-3 -5L0 0L3 -5M0 0{upwards}"
    if head == 0:
        return f"M{side * CORNER} 0{upwards}"
    return f"M{-width / 2} {-rise}h{width}"
