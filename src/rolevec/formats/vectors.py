"""Read and write a Space in any of the formats that word vectors come in."""

import re
from pathlib import Path

import numpy as np

from rolevec.errors import InputError, StrPath
from rolevec.formats import dissect, word2vec
from rolevec.formats.text import (
    decode_lines,
    numbered,
    open_bytes,
    stream_encoding,
    suffix_of,
    writing_bytes,
)
from rolevec.spaces.space import Space
from rolevec.spaces.storage import load_space, save_space

STORED = ".safetensors"
_OTHER_FORMATS = {
    rb"\x80[\x02-\x05]": "a Python pickle, which can run code and so is never loaded. Export it "
    "with gensim's save_word2vec_format, or with DISSECT's export",
    rb"\xba\x16\x4f\x2f": "a native fastText model. Give the .vec file that comes with it",
    rb"PK\x03\x04": "a zip archive. Unpack it, and give the file of vectors in it",
    rb"\x93NUMPY": "a NumPy array, which has no words. In Python, use Space(words, array)",
    rb"(?s).{4}\0{4}\{": f"a safetensors file. If rolevec wrote it, end its name in {STORED}",
}


def read_vectors(path: StrPath, *, encoding: str | None = None) -> Space:
    """Read word2vec (text or binary), GloVe, fastText `.vec` or DISSECT files, compressed or not.

    DISSECT's are known by the suffix `.sm` or `.dm`, and are read in double precision, with any
    `.rows` and `.cols` beside them. The others give float32. A `.safetensors` file from
    `write_vectors` gives back the space with its operations.

    Without those lists, labels come in order of first appearance. With them, rows and cells that
    they lack are left out, with a warning. A cell that is given twice is added up.

    A word may hold spaces, or be `nan` or `#`. Of a repeated word, the first vector is kept. A word
    that is cut in mid-character loses the cut piece, and other bad bytes become escapes. Each of
    these repairs gives a warning. A value that is NaN or infinite, a row of another length, and a
    header with the wrong count are refused. So are pickles, native fastText models, zip archives
    and `.npy` arrays.

    Args:
        path: The file, or `-` for standard input.
        encoding: That of its words, if it is not UTF-8.

    Returns:
        The words and their vectors.

    Example:
        `read_vectors("cc.en.300.vec.gz")["dog"]`
    """
    suffix = suffix_of(path)
    if is_stored(path):
        return load_space(path)
    if suffix == ".sm":
        return dissect.read_sparse(path, encoding)
    if suffix == ".dm":
        return dissect.read_dense(path, encoding)
    with open_bytes(path) as file:
        for signature, what in _OTHER_FORMATS.items():
            if re.match(signature, file.peek()):
                raise InputError(f"This is {what}.", path, 1)
        encoding = stream_encoding(file, encoding)
        if word2vec.is_binary(file.peek(), suffix):
            return word2vec.read_binary(file, path, encoding)
        lines = numbered(decode_lines(file, path, encoding, "surrogateescape"))
        return word2vec.read_text(lines, path, np.float32)


def write_vectors(space: Space, path: StrPath) -> None:
    """Write a space in the format that the suffix names. `.gz`, `.bz2` or `.xz` may follow it.

    `.bin` is word2vec's binary format, and `.sm` and `.dm` are DISSECT's. `.safetensors` alone
    keeps the operations, which a core space needs. Any other suffix gives word2vec's text format.

    Args:
        space: The words and their vectors.
        path: The file, which appears whole or not at all.

    Example:
        `write_vectors(Space(["dog"], [[1.0, 0.5]]), "pets.bin")`
    """
    suffix = suffix_of(path)
    if str(path) == "-":
        raise InputError("Vectors are written to a file, whose suffix sets the format. Name one.")
    if is_stored(path):
        save_space(path, space)
        return
    if suffix == STORED:
        raise InputError(f"A {STORED} file cannot be compressed. Drop the last suffix.", path)
    labels = space.words + (space.columns or []) * (suffix in (".sm", ".dm"))
    for label in labels:
        if not re.fullmatch("[^ \t\r\n]+", label):
            message = f"This format cannot hold {label!r}, since spaces separate its fields."
            raise InputError(f"{message} Use underscores, or write a {STORED} file.", path)
    if suffix in (".sm", ".dm"):
        dissect.write_matrix(space, path)
        return
    with writing_bytes(path) as file:
        if suffix == ".bin":
            word2vec.write_binary(space, file)
        else:
            word2vec.write_text(space, file, header=True, separator=" ")


def is_stored(path: StrPath) -> bool:
    """Whether the name is that of rolevec's own format."""
    return Path(path).suffix.lower() == STORED
