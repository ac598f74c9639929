"""What Markdown says of a document: which lines are code, rows or headings, and what is markup.

Plain text goes the same way, so lists and paragraphs are left to `blocks`, which also knows
the numbering of clauses.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from rolevec.documents.excerpt import Excerpt
from rolevec.explanation.marks import Span

_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference"])
_INLINE = MarkdownIt("zero").enable(["backticks", "emphasis", "entity", "escape"])
_INLINE.disable("text_join")
_KINDS = {"fence": "fenced", "code_block": "indented", "tr_open": "row", "heading_open": "heading"}
_DUNDER = re.compile(r"__[a-z]+__")
_MARKUP = re.compile(r"[*\\&]|\b_")


class Region(NamedTuple):
    kind: str  # "fenced", "indented", "row" or "heading"
    lines: range
    code: str  # Without fences, and without the indentation of a list around it


def regions(source: str) -> Iterator[Region]:
    for token in _BLOCKS.parse(source):
        if token.type in _KINDS and token.map:
            if token.type == "heading_open" and token.map[1] - token.map[0] > 2:
                continue  # Front matter, or a paragraph over a rule
            yield Region(_KINDS[token.type], range(*token.map), token.content.rstrip("\n"))


def without_markup(excerpt: Excerpt) -> Excerpt:
    """Links and inline code stay as they were written, since a change in them matters."""
    if not _MARKUP.search(excerpt.text):
        return excerpt
    text = excerpt.text.replace("\0", "\ufffd")  # As the library does
    return excerpt.replaced(sorted(_markup(text))).stripped()


def _markup(text: str) -> Iterator[tuple[Span, str]]:
    """Each piece of markup, with what it stands for.

    The library gives inline tokens no offsets, so each is found after the one before it.
    """
    cursor, opened = 0, []
    for token in _INLINE.parseInline(text)[0].children or []:
        written = token.markup or token.content
        start = text.index(written, cursor)
        cursor = start + len(written)
        if token.type == "code_inline":
            cursor = text.index(token.content, cursor) + len(token.content)
            cursor = text.index(token.markup, cursor) + len(token.markup)
        elif token.info == "entity":
            yield (start, cursor), " " if token.content.isspace() else token.content
        elif token.info == "escape" and token.content != token.markup:
            yield (start, start + 1), ""
        elif token.nesting == 1:
            opened.append((start, cursor))
        elif token.nesting == -1:
            opening = opened.pop()
            in_word = text[opening[0] - 1 : opening[0]].isalnum()  # As in 2*3*4
            if not (in_word or _DUNDER.fullmatch(text, opening[0], cursor)):
                yield from ((opening, ""), ((start, cursor), ""))
