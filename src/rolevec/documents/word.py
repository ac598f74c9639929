"""A Word document as Markdown, as it reads with its tracked changes accepted."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from rolevec.documents.labels import ROMAN
from rolevec.documents.word_text import GONE, Links, W, text_of, value, written
from rolevec.errors import InputError, StrPath, require

MAX_UNPACKED = 300_000_000  # Bytes, pictures included
DEEPEST_STYLE = 20  # Styles that are based on styles

# The styles that pandoc, Word and LibreOffice give to code
_CODE_STYLES = ("SourceCode", "HTMLPreformatted", "PreformattedText")
_OTHER_PARTS = ("footnotes", "endnotes", "header", "footer")


def read_word(file: BinaryIO, path: StrPath) -> str:
    """The body, and after it the notes, headers and footers. Comments are left out."""
    docx = require("docx", "docx")
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED:
            cause = f"It unpacks to more than {MAX_UNPACKED:,} bytes, which is the limit."
            raise InputError(f"{cause} Save it without its pictures.", path)
        document = docx.Document(file)
        parts = defaultdict(list)
        for relation in document.part.rels.values():
            if not relation.is_external:
                parts[relation.reltype.rpartition("/")[2]].append(relation.target_part)
        numberings = [docx.oxml.parse_xml(part.blob) for part in parts["numbering"]]
        reader = _Reader(document.styles.element, numberings)
        blocks = list(reader.blocks(document.element.body, _links(document.part)))
        for part in (part for name in _OTHER_PARTS for part in parts[name]):
            blocks += reader.blocks(docx.oxml.parse_xml(part.blob), _links(part))
        return "\n\n".join(blocks) + "\n"
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        message = "This archive is no Word document, or it is damaged. Save it as .docx or as text."
        raise InputError(message, path) from error


def _links(part: Any) -> Links:
    return {name: link.target_ref for name, link in part.rels.items() if link.is_external}


class _List(NamedTuple):
    counter: str | None  # Lists that go on with each other's numbers share it.
    levels: dict[int, Any]
    starts: dict[int, str | None]  # For the levels that do not start where their scheme does


class _Reader:
    """python-docx's own paragraphs leave out tracked insertions and fields, so this reads XML."""

    def __init__(self, styles: Any, numberings: list[Any]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._lists: dict[str | None, _List] = {}
        for numbering in numberings:
            levels = {
                scheme.get(f"{W}abstractNumId"): dict(enumerate(scheme.iter(f"{W}lvl")))
                for scheme in numbering.iter(f"{W}abstractNum")
            }
            for instance in numbering.iter(f"{W}num"):
                scheme = value(instance, "abstractNumId")
                name = instance.get(f"{W}numId")
                starts = {
                    int(override.get(f"{W}ilvl", 0)): value(override, "startOverride")
                    for override in instance.iter(f"{W}lvlOverride")
                }
                counter = f"own {name}" if starts else scheme
                self._lists[name] = _List(counter, levels.get(scheme, {}), starts)
        self._counts: dict[str | None, list[int]] = defaultdict(list)

    def blocks(self, element: Any, links: Links) -> Iterator[str]:
        for child in element:
            if child.tag == f"{W}tbl":
                yield from _table(child, links)
            elif child.tag == f"{W}p":
                yield from self._paragraph(child, links)
            elif child.tag not in GONE:
                yield from self.blocks(child, links)

    def _paragraph(self, paragraph: Any, links: Links) -> Iterator[str]:
        if not (text := text_of(paragraph, links)):
            return
        if value(paragraph, "pPr", "pStyle") in _CODE_STYLES:
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            yield f"{fence}\n{written(paragraph, links)}\n{fence}"
        else:
            yield self._prefix(paragraph) + text

    def _prefix(self, paragraph: Any) -> str:
        """The signs of a heading, and the number that Word shows."""
        sources = [paragraph]
        style = self._styles.get(value(paragraph, "pPr", "pStyle"))
        while style is not None and len(sources) < DEEPEST_STYLE:
            sources.append(style)
            style = self._styles.get(value(style, "basedOn"))

        def setting(*path: str) -> str | None:
            return next(filter(None, (value(source, "pPr", *path) for source in sources)), None)

        outline = int(setting("outlineLvl") or 9)  # 9 is body text.
        heading = f"{'#' * min(outline + 1, 6)} " if outline < 9 else ""
        return heading + self._number(setting("numPr", "numId"), int(setting("numPr", "ilvl") or 0))

    def _number(self, name: str | None, depth: int) -> str:
        counter, levels, starts = self._lists.get(name, _List(None, {}, {}))
        if depth not in levels:
            return ""
        if value(levels[depth], "numFmt") == "bullet":
            return "  " * min(depth, 1) + "- "
        counts = self._counts[counter]  # For each depth, the items so far
        counts[:] = [*counts, *[0] * len(levels)][: depth + 1]
        counts[depth] += 1

        def spelt(placeholder: re.Match[str]) -> str:
            at = min(int(placeholder[1]) - 1, depth)
            start = starts.get(at) or value(levels[at], "start") or 1
            number = int(start) + max(counts[at] - 1, 0)
            return _spelt(number, value(levels[at], "numFmt") or "")

        label = re.sub("%([1-9])", spelt, value(levels[depth], "lvlText") or "")
        return label and (f"{label}. " if label[-1].isalnum() else f"{label} ")


def _spelt(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26)
    elif style.endswith("Roman") and 0 < number < len(ROMAN):
        text = ROMAN[number]
    return text.upper() if style.startswith("upper") else text


def _table(table: Any, links: Links) -> Iterator[str]:
    rows = [
        [text_of(cell, links).replace("|", "\\|") for cell in _outermost(row, "tc")]
        for row in _outermost(table, "tr")
    ]
    if rows := [row for row in rows if any(row)]:
        width = max(map(len, rows))
        rows = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width, *rows[1:]]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _outermost(element: Any, name: str) -> Iterator[Any]:
    """A content control may lie around a row or a cell, and another table inside one."""
    for child in element:
        yield from [child] if child.tag == W + name else _outermost(child, name)
