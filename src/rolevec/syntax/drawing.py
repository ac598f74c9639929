"""A parse as HTML: its words in a line, with an arc from each head to each dependent."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jinja2 import Environment
from rich.cells import cell_len

from rolevec.syntax.links import Arc
from rolevec.syntax.printing import clipped

MAX_WORDS = 150
MAX_LETTERS = 30
# In pixels. The font is monospaced, so widths are known without measuring.
WORD_LETTER, ROLE_LETTER, GAP, LEVEL = 9.1, 6.7, 10, 19
# Okabe and Ito's colours, which colour-blind readers can tell apart. Other roles are grey.
COLOURS = {"agent": "#0072b2", "patient": "#c25400", "recipient": "#007a5a"}

_TEMPLATE = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string("""\
<div class="rolevec-parse tex2jax_ignore mathjax_ignore" tabindex="0" style="display:flex;\
flex-wrap:wrap;align-items:flex-end;overflow-x:auto;background:#fff;color:#1b1f24;\
font:15px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">
{% for width, floor, words, curves in groups %}
<svg viewBox="0 0 {{ width }} {{ floor + 24 }}" text-anchor="middle" style="flex:none;height:auto;\
width:{{ width }}px;max-width:100%;min-width:{{ width * 3 // 4 }}px">
  {% for role, start, end, rise in curves %}
  {% set colour, turn = colours.get(role, grey), 6 if end > start else -6 %}
  <path d="M{{ start }} {{ floor }}v{{ 6 - rise }}q0 -6 {{ turn }} -6H{{ end - turn }}\
q{{ turn }} 0 {{ turn }} 6V{{ floor }}m-3 -5l3 5l3 -5" fill="none" stroke="{{ colour }}" \
stroke-width="{{ 1.6 if role in colours else 0.8 }}"/>
  <text x="{{ (start + end) / 2 }}" y="{{ floor - rise - 4 }}" font-size="11" \
fill="{{ colour }}">{{ role }}</text>
  {% endfor %}
  {% for text, x in words %}
  <text x="{{ x }}" y="{{ floor + 16 }}" fill="currentColor">{{ text }}</text>
  {% endfor %}
</svg>
{% endfor %}
{% if hidden %}<span>… and {{ "{:,}".format(hidden) }} more words</span>{% endif %}
</div>""")


class Curve(NamedTuple):
    role: str
    start: int
    end: int
    rise: int


class Group(NamedTuple):
    width: int
    floor: int
    words: list[tuple[str, int]]
    curves: list[Curve]


def draw(texts: Sequence[str], arcs: Sequence[Arc]) -> str:
    """It needs no script and no style sheet, so that notebooks and pages can both hold it."""
    shown = [clipped(text, MAX_LETTERS) for text in texts[:MAX_WORDS]]
    drawn = [(h, _short(role), d) for h, role, d in arcs if max(h, d) < len(shown)]
    groups = [
        _laid_out({i: shown[i] for i in span}, [arc for arc in drawn if arc[0] in span])
        for span in _spans(shown, drawn)
    ]
    hidden = len(texts) - len(shown)
    return _TEMPLATE.render(groups=groups, hidden=hidden, colours=COLOURS, grey="#667080")


def _short(role: str) -> str:
    return "det" if role == "determiner" else clipped(role, MAX_LETTERS)  # Articles are short.


def _spans(texts: Sequence[str], arcs: Sequence[Arc]) -> Iterator[range]:
    """A line may break after a sentence, unless an arc passes there.

    >>> list(_spans(["Dogs", "bark", ".", "Why"], [(1, "agent", 0)]))
    [range(0, 3), range(3, 4)]
    """
    passed = {gap for h, _, d in arcs for gap in range(min(h, d), max(h, d))}
    start = 0
    for word, text in enumerate(texts):
        if word == len(texts) - 1 or (text in (".", "!", "?") and word not in passed):
            yield range(start, start := word + 1)


def _laid_out(texts: dict[int, str], arcs: Sequence[Arc]) -> Group:
    centres: dict[int, int] = {}
    edge = 0.0
    for word, text in texts.items():
        half = (cell_len(text) * WORD_LETTER + GAP) / 2
        room = [
            centres[min(h, d)] + cell_len(role) * ROLE_LETTER + 2 * GAP
            for h, role, d in arcs
            if min(h, d) < max(h, d) == word
        ]
        centres[word] = round(max([edge + half, *room]))
        edge = centres[word] + half
    levels = dict.fromkeys(texts, 0)  # The highest arc over the gap after each word
    curves = []
    for head, role, dependent in sorted(arcs, key=lambda arc: abs(arc[0] - arc[2])):
        gaps = range(min(head, dependent), max(head, dependent))
        level = 1 + max((levels[gap] for gap in gaps), default=0)
        levels |= dict.fromkeys(gaps, level)
        start = centres[head] + (6 if dependent > head else -6)  # Clear of arrows that end here
        curves.append(Curve(role, start, centres[dependent], level * LEVEL - 5))
    floor = LEVEL * max(levels.values()) + 12 * bool(arcs)
    return Group(round(edge), floor, [(texts[i], x) for i, x in centres.items()], curves)
