"""Group a document's lines into paragraphs, list items, headings, table rows and code."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from rolevec.documents.excerpt import Excerpt
from rolevec.documents.labels import Label, label_of
from rolevec.documents.markdown import Region, regions, without_markup
from rolevec.explanation.marks import Span

Kind = Literal["prose", "heading", "row", "code"]

SHORT = 0.6  # A line with less of its paragraph's width was ended on purpose, and not wrapped.
WORDS_IN_PROSE = 0.7  # The least share of plain words in an indented block that is not code
SIGNS_IN_PROSE = 0.05  # The most signs of code that it has for each word

_LINE_END = re.compile(r"\r\n|\r|\n")
_QUOTED = re.compile(r"[\s\ufeff]*(?:>(?:\s+|$|(?=[>A-Z])))*")
_MORE_THAN = re.compile(r"\s*> [$€£]?\d[\d.,]*(?<=\d)[ %]")
_OPENING_EMPHASIS = re.compile(r"^[*_]++(?=\S)")
_BOXED = re.compile(r"\*\s(.*)\s\*")
_RULED = re.compile(r"(?:[-=*_~+|:#─═]\s*){3,}|=+\s*")
_HASHES = re.compile(r"#{1,6}\s++(.*?)(?:\s#++)?")
_CELL_WALL = re.compile(r"(?<!\\)\|")
_FIELD = re.compile(r"[\w -]{1,24}: ")
_ENDED = re.compile(r"""[.:!?]["'”’)\]]*$""")
_RUNS_ON = re.compile(r"(?:,|\b(?:an?|and|as|at|by|for|from|in|of|on|or|the|to|with))$")
_ONLY_MARKDOWN = re.compile(r"(?<![^\r\n\ufeff])(?:#{1,6} |```)")
_ENDS_CLAUSE = re.compile(r"""(?:\S[.,:]["'”’)]?|[a-z];| and| or)\Z""")
_ADDRESS = re.compile(r"https?://\S+")
_WORD = re.compile(r"""[("'“‘<\[`*]*(?:[^\W_]+[-/'’.,]?)++[)"'”’>\]`*.,;:!?]*""")
_CODE_SIGN = re.compile(r"[{}=]|\w\((?!s\)|[a-z0-9]\)(?!:))|(?<!\S)--?[a-z]|[a-z]_[a-z]|^\s*[$#] ")


class Block(NamedTuple):
    kind: Kind
    excerpt: Excerpt
    labels: tuple[Label, ...] = ()
    indent: int = 0
    cells: tuple[Excerpt, ...] = ()


class Line(NamedTuple):
    span: Span  # Without the signs of a quotation, a heading or a box
    indent: int
    text: str  # With single spaces and no emphasis at its ends
    label: Label | None


def line_spans(source: str) -> list[Span]:
    ends = [end.span() for end in _LINE_END.finditer(source)]
    return [(start, end) for (_, start), (end, _) in pairwise([(0, 0), *ends, (len(source), 0)])]


def blocks(source: str) -> Iterator[Block]:
    spans = line_spans(source)
    lines = [_line(source, span, above) for above, span in pairwise([(0, 0), *spans])]
    numbers = {line.label.number for line in lines if line.label}
    # Markdown would take a byte order mark for a letter.
    found = list(regions(source.removeprefix("\ufeff")))
    in_markdown = bool(_ONLY_MARKDOWN.search(source))
    found = [r for r in found if not (r.kind == "indented" and _is_prose(r.code, in_markdown))]
    region_at = {number: region for region in found for number in region.lines}

    def kind_of(number: int) -> Region | bool:
        return region_at.get(number) or bool(lines[number].text)

    for region, group in groupby(range(len(lines)), kind_of):
        places = list(group)
        run = [lines[place] for place in places]
        if region is True and _is_unfenced_code(run):
            code = "\n".join(source[slice(*spans[place])] for place in places)
            yield _code(source, Region("indented", range(places[0], places[-1] + 1), code), spans)
        elif not isinstance(region, Region):
            for paragraph in _paragraphs(run, numbers) if region else []:
                yield _labelled("prose", source, paragraph, numbers)
        elif region.kind == "heading":
            yield _labelled("heading", source, run, numbers)
        elif region.kind == "row":
            yield _row(source, run[0])
        else:
            yield _code(source, region, spans)


def _line(source: str, span: Span, above: Span) -> Line:
    start, end = span[0], span[0] + len(source[slice(*span)].rstrip())
    in_quotation = source[slice(*above)].lstrip().startswith(">")
    is_amount = _MORE_THAN.match(source, start, end) and not in_quotation
    if (quoted := _QUOTED.match(source, start, end)) and not is_amount:
        start = quoted.end()
    if _RULED.fullmatch(source, start, end):
        start = end
    if inner := _BOXED.fullmatch(source, start, end) or _HASHES.fullmatch(source, start, end):
        start, end = inner.span(1)
    text = _OPENING_EMPHASIS.sub("", " ".join(source[start:end].split())).rstrip("*_")
    text = "" if _RULED.fullmatch(text) else text
    return Line((start, end), start - span[0], text, label_of(text.replace("**", "")))


def _is_prose(code: str, in_markdown: bool) -> bool:
    """Markdown calls whatever is indented code, but people also indent clauses and titles."""
    chunks = [chunk for chunk in _ADDRESS.sub("", code).split() if any(map(str.isalnum, chunk))]
    words = sum(bool(_WORD.fullmatch(chunk)) for chunk in chunks)
    signs = len(_CODE_SIGN.findall(_ADDRESS.sub("", code)))
    if words < WORDS_IN_PROSE * len(chunks) or signs > SIGNS_IN_PROSE * len(chunks):
        return False
    if not chunks or label_of(code.lstrip()) or _ENDS_CLAUSE.search(code):
        return True
    return not in_markdown and not code.islower()


def _is_unfenced_code(run: Sequence[Line]) -> bool:
    """Such as Python or YAML, where indentation is meaning."""
    if run[0].label or not run[0].text[0].islower() or _ENDS_CLAUSE.search(run[-1].text):
        return False
    return any(
        above.text.endswith((":", "{")) and line.indent > above.indent
        for above, line in pairwise(run)
    )


def _paragraphs(run: Sequence[Line], numbers: set[str]) -> Iterator[Sequence[Line]]:
    """Cut lines that no blank line parts, wherever the break is more than a wrap."""
    width = max(len(line.text) for line in run)
    nearby = {line.label.number for line in run if line.label}
    start = 0
    for place, (above, line) in enumerate(pairwise(run), 1):
        needed = len(above.text) + len(line.text.partition(" ")[0])
        short = needed < SHORT * width and not _RUNS_ON.search(above.text)
        if line.label and _is_label(line.label, numbers):
            listed = not line.label.number or line.label.has_neighbour(nearby)
            # A wrap can put any number first, such as a year after "a.d.".
            stray = line.label.number.isdecimal() and not line.label.has_neighbour(numbers)
            begins = listed or short or (bool(_ENDED.search(above.text)) and not stray)
        else:
            fields = _FIELD.match(above.text) and _FIELD.match(line.text)
            begins = bool(fields) or (short and line.text[0].isupper())
        if begins:
            yield run[start:place]
            start = place
    yield run[start:]


def _is_label(label: Label, numbers: set[str]) -> bool:
    return not label.doubtful or label.has_neighbour(numbers)


def _labelled(kind: Kind, source: str, run: Sequence[Line], numbers: set[str]) -> Block:
    excerpt = without_markup(Excerpt.unwrapped(source, [line.span for line in run if line.text]))
    labels: list[Label] = []
    while label := label_of(excerpt.text):
        # The numbers of headings may have gaps.
        if not (_is_label(label, numbers) or (kind == "heading" and label.has_relative(numbers))):
            break
        alone = len(label.text) == len(excerpt.text)
        if alone or (labels and label.doubtful) or len(labels) == 3:
            break  # "42." is an answer, and "- 1.5 GB" is an amount.
        labels.append(label)
        excerpt = excerpt.cut(len(label.text))
    return Block(kind, excerpt, tuple(labels), run[0].indent)


def _row(source: str, line: Line) -> Block:
    row = without_markup(Excerpt.unwrapped(source, [line.span]))
    walls = [-1, *(wall.start() for wall in _CELL_WALL.finditer(row.text)), len(row.text)]
    cells = [row.cut(start + 1, end).stripped() for start, end in pairwise(walls)]
    cells = cells[row.text.startswith("|") : len(cells) - row.text.endswith("|")]
    return Block("row", row, cells=tuple(cells))


def _code(source: str, region: Region, spans: Sequence[Span]) -> Block:
    """Each line of the code is the end of a line of the document."""
    first = region.lines[0] + (region.kind == "fenced")
    places: list[int] = []
    for text, (start, end) in zip(region.code.split("\n"), spans[first:], strict=False):
        places += [max(place, start) for place in range(end - len(text), end + 1)]
    return Block("code", Excerpt(region.code, places[: len(region.code)]))
