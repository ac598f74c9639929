"""The first two stages: cut corpus files into shards, and parse each shard into raw trees."""

import hashlib
import textwrap
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rolevec.arrays import pack, unpack
from rolevec.errors import InputError
from rolevec.formats.conllu import looks_like_conllu, read_trees
from rolevec.formats.text import open_bytes, plain_name, read_lines
from rolevec.syntax.labels import check_labels
from rolevec.syntax.parser import Parser, load_parser
from rolevec.syntax.tree import Tokens, Tree
from rolevec.training.work import Arrays, ensure, read, shard_path

LONGEST_PARAGRAPH = 100_000  # characters; a longer line is parsed in pieces


class Cut(NamedTuple):
    """A stretch of one corpus file."""

    shard: Path
    source: Path
    first_line: int
    conllu: bool


def cut(source: Path, work: Path, encoding: str | None, size: int) -> list[Cut]:
    """Shards of about `size` words. Each is named by its text, so only changed ones are new."""
    with open_bytes(source):  # On a cluster, this is where a worker finds that it lacks the file.
        digest = _digest(source)
    path = shard_path(work, "cuts", digest, plain_name(source).suffix, encoding, size)
    if path.exists() and not all(c.shard.exists() for c in _listed(path, source, work)):
        path.unlink(missing_ok=True)
    return _listed(ensure(path, _cut, source, digest, work, encoding, size), source, work)


def _digest(source: Path) -> str:
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _listed(path: Path, source: Path, work: Path) -> list[Cut]:
    cuts = unpack(read(path)["cuts"])
    return [Cut(work / "text" / name, source, line, conllu) for name, line, conllu in cuts]


def _cut(source: Path, digest: str, work: Path, encoding: str | None, size: int) -> Arrays:
    lines = (line for _, line in read_lines(source, encoding))
    first = list(islice(lines, 200))
    conllu = plain_name(source).suffix.lower() == ".conllu" or looks_like_conllu(first)
    cuts, number = [], 1
    for stretch in _stretches(chain(first, lines), size, conllu):
        text = "\n".join(stretch).encode()
        if text.strip():
            path = shard_path(work, "text", hashlib.sha256(text).hexdigest())
            cuts.append((ensure(path, _compressed, text).name, number, conllu))
        number += len(stretch)
    if _digest(source) != digest:
        raise InputError(
            "It changed while it was being read. Train again when it is whole.", source
        )
    return {"cuts": pack(cuts)}


def _compressed(text: bytes) -> Arrays:
    return {"text": np.frombuffer(zlib.compress(text, 1), np.uint8)}


def _stretches(lines: Iterable[str], size: int, conllu: bool) -> Iterator[list[str]]:
    stretch, words = [], 0
    for line in lines:
        stretch.append(line)
        words += 1 if conllu else max(line.count(" ") + 1, len(line) // 20)
        # CoNLL-U is cut between sentences, unless it has none.
        if words >= size and (not conllu or not line.strip() or words > size + 200_000):
            yield stretch
            stretch, words = [], 0
    yield stretch


def parse(cut: Cut, parser: str | Path | None, fingerprint: str) -> Arrays:
    lines = zlib.decompress(read(cut.shard)["text"].tobytes()).decode().split("\n")
    skipped: list[InputError] = []
    trees: Iterator[Tree]
    if cut.conllu:
        trees = (t for t, _ in read_trees(enumerate(lines, cut.first_line), cut.source, skipped))
    else:
        assert parser is not None
        trees = _parsed(lines, _parser(parser, fingerprint))
    arrays = _as_arrays(trees)
    check_labels(unpack(arrays["label_names"]), cut.source)
    return {
        **arrays,
        "skipped": pack([(e.message, (e.line or 0) - cut.first_line) for e in skipped]),
    }


@lru_cache(maxsize=1)
def _parser(pipeline: str | Path, fingerprint: str) -> Parser:
    """Loaded once in each worker. The fingerprint tells a retrained parser at the same path."""
    return load_parser(pipeline)


def _parsed(lines: list[str], parser: Parser) -> Iterator[Tree]:
    paragraphs = chain.from_iterable(
        [line] if len(line) <= LONGEST_PARAGRAPH else textwrap.wrap(line, LONGEST_PARAGRAPH)
        for line in lines
        if line.strip()
    )
    while batch := list(islice(paragraphs, 100)):
        yield from parser.trees(batch)


def _as_arrays(trees: Iterable[Tree]) -> Arrays:
    types: dict[tuple[str, bool, str, str, str], int] = {}
    names: dict[str, int] = {}
    words: list[int] = []
    heads: list[int] = []
    labels: list[int] = []
    ends = [0]
    for tree in trees:
        rows = zip(*tree.tokens, tree.forms, strict=True)
        words += [types.setdefault(row, len(types)) for row in rows]
        labels += [names.setdefault(label, len(names)) for label in tree.labels]
        heads += tree.heads
        ends.append(len(words))
    numbers = {"words": words, "heads": heads, "labels": labels, "ends": ends}
    return {
        "types": pack(list(types)),
        "label_names": pack(list(names)),
        **{k: np.array(v, np.min_scalar_type(max(v, default=0))) for k, v in numbers.items()},
    }


def stored_trees(path: Path) -> Iterator[Tree]:
    shard = read(path)
    types, names = unpack(shard["types"]), unpack(shard["label_names"])
    words, heads, labels = (shard[name].tolist() for name in ("words", "heads", "labels"))
    for start, end in pairwise(shard["ends"].tolist()):
        *tokens, forms = map(list, zip(*[types[word] for word in words[start:end]], strict=True))
        yield Tree(Tokens(*tokens), forms, heads[start:end], [names[i] for i in labels[start:end]])
