"""Write measured tables into the docs, between `<!-- NAME -->` and `<!-- /NAME -->`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rolevec.atomic import replacing


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def rewrite(page: Path, sections: Mapping[str, str]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, body in sections.items():
        opening, closing = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        start, end = text.index(opening) + len(opening), text.index(closing)
        text = text[:start] + body + text[end:]
    with replacing(page) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
