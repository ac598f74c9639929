"""Moved to `rolevec.formats.texts`."""

from rolevec.errors import StrPath
from rolevec.formats import texts


class TextFile(texts.TextFile):
    def __init__(self, path: StrPath, columns: str | None, encoding: str | None) -> None:
        super().__init__(path, columns, encoding, certain=True)
