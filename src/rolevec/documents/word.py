"""A Word document as Markdown, as it reads with its tracked changes accepted."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, BinaryIO

from rolevec.documents.labels import ROMAN
from rolevec.errors import InputError, StrPath, require

MAX_UNPACKED = 300_000_000  # Bytes, pictures included
DEEPEST_STYLE = 20  # Styles that are based on styles

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {f"{_W}del", f"{_W}moveFrom", _FALLBACK}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_OTHER_PARTS = ("footnotes", "endnotes", "header", "footer")


def read_word(file: BinaryIO, path: StrPath) -> str:
    """The body, and after it the notes, headers and footers. Comments are left out."""
    docx = require("docx", "docx")
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED:
            cause = f"It unpacks to more than {MAX_UNPACKED:,} bytes, which is the limit."
            raise InputError(f"{cause} Save it without its pictures.", path)
        document = docx.Document(file)
        related = [rel for rel in document.part.rels.values() if not rel.is_external]
        parts = defaultdict(list)
        for relation in related:
            if (name := relation.reltype.rpartition("/")[2]) in (*_OTHER_PARTS, "numbering"):
                parts[name].append(docx.oxml.parse_xml(relation.target_part.blob))
        reader = _Reader(document.styles.element, parts["numbering"])
        roots = [document.element.body, *(root for name in _OTHER_PARTS for root in parts[name])]
        return "\n\n".join(block for root in roots for block in reader.blocks(root)) + "\n"
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        message = "This archive is no Word document, or it is damaged. Save it as .docx or as text."
        raise InputError(message, path) from error


class _Reader:
    """python-docx's own paragraphs leave out tracked insertions and fields, so this reads XML."""

    def __init__(self, styles: Any, numberings: list[Any]) -> None:
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}
        self._lists: dict[str | None, tuple[str | None, dict[int, Any]]] = {}
        for numbering in numberings:
            levels = {
                scheme.get(f"{_W}abstractNumId"): dict(enumerate(scheme.iter(f"{_W}lvl")))
                for scheme in numbering.iter(f"{_W}abstractNum")
            }
            for instance in numbering.iter(f"{_W}num"):
                scheme = _value(instance, "abstractNumId")
                name = instance.get(f"{_W}numId")
                restarts = instance.find(f"{_W}lvlOverride") is not None
                self._lists[name] = f"own {name}" if restarts else scheme, levels.get(scheme, {})
        self._counts: dict[str | None, list[int]] = defaultdict(list)

    def blocks(self, element: Any) -> Iterator[str]:
        for child in element:
            if child.tag == f"{_W}tbl":
                yield from _table(child)
            elif child.tag == f"{_W}p":
                if text := _text(child):
                    yield self._prefix(child) + text
            elif child.tag not in _GONE:
                yield from self.blocks(child)

    def _prefix(self, paragraph: Any) -> str:
        """The signs of a heading, and the number that Word shows."""
        sources = [paragraph]
        style = self._styles.get(_value(paragraph, "pPr", "pStyle"))
        while style is not None and len(sources) < DEEPEST_STYLE:
            sources.append(style)
            style = self._styles.get(_value(style, "basedOn"))

        def setting(*path: str) -> str | None:
            return next(filter(None, (_value(source, "pPr", *path) for source in sources)), None)

        outline = int(setting("outlineLvl") or 9)  # 9 is body text.
        heading = f"{'#' * min(outline + 1, 6)} " if outline < 9 else ""
        return heading + self._number(setting("numPr", "numId"), int(setting("numPr", "ilvl") or 0))

    def _number(self, name: str | None, depth: int) -> str:
        scheme, levels = self._lists.get(name, (None, {}))
        if depth not in levels:
            return ""
        if _value(levels[depth], "numFmt") == "bullet":
            return "  " * min(depth, 1) + "- "
        counts = self._counts[scheme]  # For each depth, the items so far
        counts[:] = [*counts, *[0] * len(levels)][: depth + 1]
        counts[depth] += 1

        def spelt(placeholder: re.Match[str]) -> str:
            at = min(int(placeholder[1]) - 1, depth)
            number = int(_value(levels[at], "start") or 1) + max(counts[at] - 1, 0)
            return _spelt(number, _value(levels[at], "numFmt") or "")

        label = re.sub("%([1-9])", spelt, _value(levels[depth], "lvlText") or "")
        return label and (f"{label}. " if label[-1].isalnum() else f"{label} ")


def _spelt(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26)
    elif style.endswith("Roman") and 0 < number < len(ROMAN):
        text = ROMAN[number]
    return text.upper() if style.startswith("upper") else text


def _table(table: Any) -> Iterator[str]:
    rows = [
        [_text(cell).replace("|", "\\|") for cell in _outermost(row, "tc")]
        for row in _outermost(table, "tr")
    ]
    if rows := [row for row in rows if any(row)]:
        width = max(map(len, rows))
        rows = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width, *rows[1:]]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _outermost(element: Any, name: str) -> Iterator[Any]:
    """A content control may lie around a row or a cell, and another table inside one."""
    for child in element:
        yield from [child] if child.tag == _W + name else _outermost(child, name)


def _text(element: Any) -> str:
    return " ".join("".join(_characters(element)).split())


def _characters(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _GONE:
            gap = " " * (child.tag == f"{_W}p")
            yield from (gap, *_characters(child), gap)


def _value(element: Any, *path: str) -> str | None:
    found = element.find("/".join(_W + name for name in path))
    return None if found is None else str(found.get(f"{_W}val"))
