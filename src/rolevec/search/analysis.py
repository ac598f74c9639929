"""From texts to what deduplicating and indexing need of them, on all cores."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from rolevec.assessment import Tally
from rolevec.composition.base import Composed, Guesses
from rolevec.differences.signature import signature
from rolevec.inputs import Text
from rolevec.model import BATCH, Model
from rolevec.parallel import batched
from rolevec.syntax.parse import Parse
from rolevec.syntax.tree import Tokens, Tree

T = TypeVar("T")
R = TypeVar("R")


def in_batches(
    job: Callable[[Model, list[T]], R],
    model: Model,
    items: Iterable[T],
    workers: int | None,
    size: Callable[[T], int] = lambda text: len(str(text)),
) -> Iterator[R]:
    batches = batched(items, BATCH, size)
    return model._spread(partial(job, model), batches, None, workers)


def encoded(model: Model, texts: Sequence[Text]) -> Composed:
    """Vectors with their guesses, which the caller warns of, once."""
    return model._encode(None, None, list(texts))


def warn_of(guesses: list[Guesses]) -> None:
    tally = Tally()
    tally.add(guesses)
    tally.warn()


def block_of(parse: Parse, allow: frozenset[str] = frozenset()) -> int:
    """A number that texts share if they have no differences but those allowed."""
    return digest(str(signature(parse, allow)))


def digest(text: str) -> int:
    """64 bits that are the same in every process."""
    hashed = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)


def packed(parse: Parse) -> str | None:
    """A parse's tree as JSON, in a tenth of its memory. A CCG derivation has no tree."""
    return (
        json.dumps(parse.source, separators=(",", ":")) if isinstance(parse.source, Tree) else None
    )


def unpacked(model: Model, text: Text, tree: str | None) -> Text:
    """The Parse that was packed, or else the text as it is."""
    if tree is None:
        return text
    tokens, *columns = json.loads(tree)
    return Parse(Tree(Tokens(*tokens), *columns), model._folder.language, str(text))
