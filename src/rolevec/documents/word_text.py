"""The text of a paragraph or cell in Word's XML, with the formatting that can change its sense."""

from collections.abc import Iterator, Mapping
from typing import Any

_SCHEMAS = "http://schemas.openxmlformats.org"
W = f"{{{_SCHEMAS}/wordprocessingml/2006/main}}"
_MATH = f"{{{_SCHEMAS}/officeDocument/2006/math}}"
_LINK_ID = f"{{{_SCHEMAS}/officeDocument/2006/relationships}}id"
GONE = {f"{W}del", f"{W}moveFrom", f"{{{_SCHEMAS}/markup-compatibility/2006}}Fallback"}

_CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# What is written before and after the text of these elements
_AROUND = {
    f"{W}p": ("\n", "\n"),
    f"{_MATH}oMath": ("`", "`"),
    f"{_MATH}num": ("(", ")"),
    f"{_MATH}den": ("/(", ")"),
    f"{_MATH}sup": ("^(", ")"),
    f"{_MATH}sub": ("_(", ")"),
    f"{_MATH}rad": ("√(", ")"),
    f"{_MATH}d": ("(", ")"),
}

Links = Mapping[str, str]  # The address that each id stands for


def text_of(element: Any, links: Links) -> str:
    """As one line of Markdown."""
    # Word cuts runs anywhere, even within a struck word.
    return " ".join(written(element, links).replace("~~~~", "").split())


def written(element: Any, links: Links) -> str:
    """With its own spaces and line breaks."""
    return "".join(_pieces(element, links))


def value(element: Any, *path: str) -> str | None:
    """That of a setting below an element, if it is there."""
    found = element.find("/".join(W + name for name in path))
    return None if found is None else str(found.get(f"{W}val"))


def _pieces(element: Any, links: Links) -> Iterator[str]:
    for child in element:
        if child.tag in (f"{W}t", f"{_MATH}t"):
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in GONE and child.tag != f"{W}pPr":  # Its tab stops are no tabs.
            text = written(child, links)
            before, after = _marks(child, text, links) if text else ("", "")
            yield before + text + after


def _marks(element: Any, text: str, links: Links) -> tuple[str, str]:
    if element.tag == f"{W}hyperlink":
        address = links.get(element.get(_LINK_ID), text)
        return ("", "") if address.removeprefix("mailto:") == text else ("[", f"]({address})")
    if element.tag == f"{W}r":
        strikes = {value(element, "rPr", name) for name in ("strike", "dstrike")}
        if strikes - {None, "0", "false", "off"}:
            return "~~", "~~"
        if value(element, "rPr", "vertAlign") == "superscript" and not text.isalpha():
            return "^", ""  # 10² is not 102, but the "st" of 1st may stand anywhere.
    return _AROUND.get(element.tag, ("", ""))
