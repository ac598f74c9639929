"""A report for the terminal: changes of meaning, doubtful rewordings, moves, and a summary."""

import io
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from rolevec.documents.changes import CAUTION, Change, Comparison, Row, shown_reason
from rolevec.explanation.layout import count
from rolevec.explanation.marks import Mark, Piece, visible
from rolevec.syntax.printing import clipped

_KIND_COLOURS = {"changed": "yellow", "added": "green", "removed": "red"}
_SIGN_COLOURS = {"-": "red", "+": "green", " ": "none"}
_BRACKETS = {"-": ("[-", "-]"), "+": ("{+", "+}")}


def screen(
    comparison: Comparison, counts: Mapping[str, int], everything: bool, colour: bool, width: int
) -> str:
    console = Console(
        file=io.StringIO(),
        width=max(width, 20),
        color_system="standard" if colour else None,
        force_terminal=colour,
        force_jupyter=False,
        no_color=False,
    )
    blocks = [(block[0].change, block) for block in comparison.blocks() if block[0].change]
    shown = [block for change, block in blocks if change.alters_meaning]
    shown += [block for change, block in blocks if change.doubtful]
    harmless = [(c, block) for c, block in blocks if not (c.alters_meaning or c.doubtful)]
    # A move is always shown, since another section may give the same words another force.
    shown += [block for change, block in harmless if change.moved]
    hidden = [block for change, block in harmless if not change.moved]
    view = _View(comparison, console, colour)
    with console.capture() as captured:
        for block in shown + hidden * everything:
            console.print(*view.lines(block), sep="\n", end="\n\n", soft_wrap=True)
        doubtful = sum(change.doubtful for change, _ in blocks)
        console.print(Text(_summary(counts, doubtful, bool(hidden) and not everything), "bold"))
        console.print(Text(CAUTION, "dim"))
    return "\n".join(line.rstrip(" ") for line in captured.get().rstrip("\n").split("\n"))


def _summary(counts: Mapping[str, int], doubtful: int, more: bool) -> str:
    altering = [f"{counts[kind]:,} {kind}" for kind in _KIND_COLOURS if counts[kind]]
    summary = f"The meaning differs: {', '.join(altering)}."
    summary = summary if altering else "No change of meaning was found."
    harmless = [
        count(number, noun)
        for number, noun in [
            (doubtful, "doubtful rewording"),
            (counts["reworded"] - doubtful, "sure rewording"),
            (counts["moved"], "move"),
        ]
        if number
    ]
    if harmless:
        summary += f"\nAlso {', '.join(harmless)}."
    return summary + " --all shows the sure ones." * more


class _View:
    def __init__(self, comparison: Comparison, console: Console, colour: bool) -> None:
        self._comparison, self._console, self._colour = comparison, console, colour

    def lines(self, block: Sequence[Row]) -> Iterator[Text]:
        pair, change = block[0]
        assert change
        yield self._title(change)
        if reason := shown_reason(change):
            yield from self._wrapped(" ", Text(visible(reason), "italic"))
        old, new = self._comparison.old, self._comparison.new
        if change.old and change.new and not pair.verbatim:
            is_code = old.units[pair.old[0]].kind == "code"
            marked, passages = self._comparison.marked(pair, change), (change.old, change.new)
            for sign, pieces, passage in zip("-+", marked, passages, strict=True):
                if is_code:
                    yield from self._code(sign, pieces, passage.line)
                else:
                    yield from self._wrapped(sign, self._marked(sign, pieces))
            return
        sign = {"added": "+", "removed": "-"}.get(change.kind, " ")
        document = new if change.new else old
        units = [document.units[at] for row in block for at in row.pair.new or row.pair.old]
        if change.kind == "moved":
            text = " ".join(unit.excerpt.text for unit in units)
            yield Text(f"    {clipped(text, self._console.width - 4)}")
            return
        for _, paragraph in groupby(units, lambda unit: unit.block):
            text = " ".join(unit.shown_prefix + unit.excerpt.text for unit in paragraph)
            for line in visible(text).split("\n"):
                yield from self._wrapped(sign, Text(line, _SIGN_COLOURS[sign]))

    def _title(self, change: Change) -> Text:
        kind = change.kind
        title = Text.assemble((kind, f"bold {_KIND_COLOURS.get(kind, 'blue')}"))
        if change.moved and kind != "moved":
            title.append(" and moved")
        if change.doubtful:
            title.append(f", but only {change.probability:.0%} sure")
        title.append(f"  {change.place}", "bold")
        title.append(f"  {change.context}", "dim")
        return title

    def _code(self, sign: str, pieces: list[Piece], first_line: int) -> Iterator[Text]:
        """Only the lines that differ, with their numbers."""
        for number, line in enumerate(self._marked(sign, pieces).split("\n"), first_line):
            if line.spans:
                yield Text.assemble(
                    (f"  {sign} ", _SIGN_COLOURS[sign]), (f"{number}: ", "dim"), line
                )

    def _marked(self, sign: str, pieces: list[Piece]) -> Text:
        text, colour = Text(), _SIGN_COLOURS[sign]
        styles = {Mark.DIFFERS: colour, Mark.DECIDES: f"bold reverse {colour}"}
        opening, closing = ("", "") if self._colour else _BRACKETS[sign]
        for is_marked, run in groupby(pieces, lambda piece: bool(piece.mark)):
            text.append(opening * is_marked)
            for piece in run:
                text.append(visible(piece.text), styles.get(piece.mark))
            text.append(closing * is_marked)
        return text

    def _wrapped(self, sign: str, text: Text) -> Iterator[Text]:
        lines = text.wrap(self._console, self._console.width - 4, overflow="fold")
        for number, line in enumerate(lines):
            yield Text.assemble(("    " if number else f"  {sign} ", _SIGN_COLOURS[sign]), line)
