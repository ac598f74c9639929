"""Keys as 64-bit numbers, which an index stores and deduplication sorts."""

import hashlib

from rolevec.differences.signature import signature
from rolevec.syntax.parse import Parse


def block_of(parse: Parse, allow: frozenset[str] = frozenset()) -> int:
    """A number that texts share if they have no differences but those allowed."""
    return digest(signature(parse, allow))


def digest(text: str) -> int:
    """64 bits that are the same in every process."""
    hashed = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)
