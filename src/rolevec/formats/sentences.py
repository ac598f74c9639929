"""Moved to `rolevec.formats.texts`."""

from collections.abc import Iterator

from rolevec.errors import StrPath
from rolevec.formats.texts import Text, TextFile


def read_texts(path: StrPath, columns: str | None, encoding: str | None) -> Iterator[Text]:
    source = TextFile(path, columns, encoding, streamed=True)
    source.keep_blank_lines()
    return source.texts()
