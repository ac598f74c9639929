"""Figures as a table for reading, and as a plot."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from rolevec.atomic import replacing
from rolevec.errors import StrPath, check_choice, require
from rolevec.evaluation.figures import Figure

PLOT_TYPES = (".png", ".svg", ".pdf")
PLOT_COLUMNS = 3
MAX_PLOT_INCHES = 200  # Matplotlib refuses images much larger than this.


def as_text(figures: Sequence[Figure]) -> str:
    blocks: list[str] = []
    for name, group in groupby(figures, lambda row: row.set):
        rows = list(group)
        blocks += map(_block, _panels(rows))
        if spaces := {row.system: row.space for row in rows if row.space}:
            blocks.append(f"{name}: spaces\n" + _aligned(list(spaces.items())))
    return "\n".join(blocks)


def _panels(figures: Sequence[Figure]) -> list[list[Figure]]:
    return [list(rows) for _, rows in groupby(figures, lambda row: (row.set, row.measure))]


def _block(rows: list[Figure]) -> str:
    columns = {
        "": [row.system for row in rows],
        "value": [_number(row.value, " .3f") or " NA" for row in rows],
        "95% interval": [_interval(row.low, row.high) for row in rows],
        "n": [f"{row.n:,}" for row in rows],
        "coverage": [_number(row.coverage, ".1%") for row in rows],
        "backed off": [_number(row.backed_off, ".1%") for row in rows],
        "unknown words": [_number(row.unknown_words, ".1%") for row in rows],
        "against the first": [_lead(row) for row in rows],
        "p": [_number(row.p, ".3f") for row in rows],
    }
    shown = [[name, *cells] for name, cells in columns.items() if "".join(cells).strip()]
    return f"{rows[0].set}: {rows[0].measure}\n" + _aligned(list(zip(*shown, strict=True)))


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join(("  " + "  ".join(map(str.ljust, row, widths))).rstrip() + "\n" for row in rows)


def _lead(row: Figure) -> str:
    return f"{_number(row.difference, '+.3f')} {_interval(row.difference_low, row.difference_high)}"


def _number(value: float, style: str) -> str:
    return "" if math.isnan(value) else format(value, style)


def _interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"[{low:.3f}, {high:.3f}]"


def check_plot(path: StrPath) -> None:
    """Refuse before the work, not after it."""
    check_choice("type of plot", Path(path).suffix.lower(), PLOT_TYPES)
    require("matplotlib", "plot")


def plot(figures: Sequence[Figure], path: StrPath) -> None:
    """One panel for each set and measure, with a dot and an interval for each system."""
    panels = _panels(figures)
    across = min(len(panels), PLOT_COLUMNS)
    down = math.ceil(len(panels) / across)
    height = down * (1.0 + 0.3 * max(map(len, panels))) + 0.3
    canvas = require("matplotlib.figure", "plot").Figure(
        figsize=(4.8 * across, min(height, MAX_PLOT_INCHES)), layout="constrained"
    )
    canvas.get_layout_engine().set(h_pad=0.12)
    for place, rows in enumerate(panels, 1):
        _draw(canvas.add_subplot(down, across, place), rows)
    canvas.supxlabel("Lines are 95% bootstrap intervals.", fontsize="small", color="0.4")
    with replacing(path) as draft:
        canvas.savefig(draft, dpi=150)


def _draw(axes: Any, rows: list[Figure]) -> None:
    places = range(len(rows))
    colours = ["0.5" if row.system == "baseline" else "C0" for row in rows]
    axes.hlines(places, [row.low for row in rows], [row.high for row in rows], colors=colours)
    axes.scatter([row.value for row in rows], places, c=colours, zorder=3)
    # Users' names stay text: a pair of dollar signs would be read as mathematics.
    labels = [
        _short(row.system) + (f" ({row.coverage:.1%} scored)" if row.coverage < 1 else "")
        for row in rows
    ]
    axes.set_yticks(places, labels, parse_math=False)
    axes.set_title(_short(rows[0].set), loc="left", fontsize="medium", parse_math=False)
    axes.set_xlabel(rows[0].measure)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def _short(name: str) -> str:
    return name if len(name) <= 32 else "…" + name[-31:]
