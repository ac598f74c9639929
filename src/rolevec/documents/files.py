"""A document's text, from a file of plain text, Markdown or Word."""

from rolevec.documents.document import MAX_CHARACTERS
from rolevec.errors import InputError, StrPath
from rolevec.formats.source import Source

_REFUSED = {
    b"%PDF-": "This is a PDF, which does not keep its paragraphs. Compare the files that it was "
    "made from, or save its text first, for example with pdftotext.",
    b"\xd0\xcf\x11\xe0": "This is an old or a locked Office file. Save it as .docx, without a "
    "password.",
    b"{\\rtf": "This is an RTF file. Save it as .docx or as plain text.",
}


def read_document(path: StrPath, encoding: str | None = None) -> str:
    """The text of a file, or of standard input for `-`. A Word file comes as Markdown.

    A file is known by its content and not by its name, which git may have changed.
    """
    source = Source(path, encoding)
    for signature, message in _REFUSED.items():
        if source.start.startswith(signature):
            raise InputError(message, path)
    if source.start.startswith(b"PK\x03\x04"):
        from rolevec.documents.word import read_word

        with source.open_seekable() as file:
            return read_word(file, path)
    lines, size = [], 0
    for line in source.lines():
        lines.append(line)
        if (size := size + len(line)) > MAX_CHARACTERS:
            cause = f"It has more than {MAX_CHARACTERS:,} characters, which is the limit."
            raise InputError(f"{cause} Compare it chapter by chapter.", path)
    return "".join(lines)
