"""Which words are opposites: by the bundled lists, by a user's pairs, or by a prefix."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from rolevec.differences.items import Item, spelling
from rolevec.syntax.language import Language
from rolevec.syntax.tree import normal_form

FOLDER = Path(__file__).parents[1] / "data" / "opposites"
MIN_ROOT = 3  # "Unit" is not the opposite of "it".

Table = dict[str, set[str]]


class Opposites:
    def __init__(self, language: Language, pairs: Iterable[tuple[str, str]]) -> None:
        self._prefixes, self._endings = language.negative_prefixes, language.endings
        self._tables = bundled(language.code), _table(_distinctive(*pair) for pair in pairs)

    def forms(self, item: Item) -> set[str]:
        """A participle that is tagged as an adjective has no lemma but itself."""
        forms = {item.lemma, spelling(item.text)}
        if item.pos == "ADJ" and len(item.key) + 2 <= len(item.lemma):
            forms |= {item.key, *(item.key + ending for ending in self._endings)}
        return forms

    def of(self, item: Item, *, with_prefixes: bool = True) -> Iterator[str]:
        """Its opposites. Without `with_prefixes`, "unlock" gives "lock", but not the reverse."""
        for word in self.forms(item):
            for table in self._tables:
                yield from table.get(word, ())
            for prefix in self._prefixes:
                if with_prefixes and len(word) >= MIN_ROOT:
                    yield prefix + word
                if word.startswith(prefix) and len(word) >= len(prefix) + MIN_ROOT:
                    yield word.removeprefix(prefix)


@cache
def bundled(code: str) -> Table:
    """Each line has two groups of words, and a bar between them."""
    files = [file for file in FOLDER.glob("*.txt") if file.name.partition(".")[0] == code]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    sides = (line.partition("|") for line in lines if not line.startswith("#"))
    return _table((left.split(), right.split()) for left, _, right in sides)


def _distinctive(a: str, b: str) -> tuple[set[str], set[str]]:
    """Of "opt in" and "opt out", the words that tell them apart."""
    left, right = (set(normal_form(side).replace("-", " ").split()) for side in (a, b))
    return left - right, right - left


def _table(groups: Iterable[tuple[Iterable[str], Iterable[str]]]) -> Table:
    table: Table = {}
    for left, right in groups:
        for ours, theirs in ((left, right), (right, left)):
            for word in ours:
                table.setdefault(word, set()).update(theirs)
    return table
