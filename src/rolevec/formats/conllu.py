"""CoNLL-U, the format of Universal Dependencies."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rolevec.errors import InputError, RolevecWarning, StrPath
from rolevec.formats.text import read_lines
from rolevec.syntax.labels import check_labels
from rolevec.syntax.language import english
from rolevec.syntax.parse import Parse
from rolevec.syntax.tree import Tree, checked_tree, form_of

MAX_WORDS = 100_000  # in one sentence
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # A multiword token or an empty node
_MULTIWORD = re.compile(r"(\d{1,6})-(\d{1,6})")

Lines = Iterable[tuple[int, str]]
Rows = list[tuple[int, list[str]]]  # Each word's line number and fields
Multiwords = list[tuple[int, int, str]]  # Where its words start and stop, and how it is written


def read_conllu(path: StrPath, *, encoding: str | None = None) -> Iterator[Parse]:
    """Read sentences that a Universal Dependencies parser has written as CoNLL-U.

    These labels and features count in any language:

    - `nsubj:pass` and `aux:pass` mark a passive, whose subject is the patient.
    - `obl:agent` is the agent, with or without a preposition.
    - `iobj`, or `obl:arg` without a preposition, is the recipient. A lone `iobj` needs `Case=Dat`,
      and an `obl:arg` in another oblique case is a modifier.
    - `nsubj:outer` is the subject of a copula, and no argument of the verb.
    - `PronType=Rel`, also as `Int,Rel`, is a relative pronoun, which stands for its noun.
    - `Polarity=Neg` and `PronType=Neg` are negations. A verb or adjective with `Polarity=Neg` gets
      a `negation` link to itself, which `roles` sees and the papers' compositions do not.

    Empty nodes are set aside, and the words of a multiword token share its offsets. The links of
    the result use the English word lists, and a model resolves the tree again with its own.

    Args:
        path: The file, which may be compressed.
        encoding: Its encoding, if that is not UTF-8.

    Yields:
        A Parse for each sentence whose words form a tree. One warning counts the others.

    Example:
        `model.encode(read_conllu("reviews.conllu"))`
    """
    yield from parse_conllu(read_lines(path, encoding), path)


def parse_conllu(lines: Lines, path: StrPath) -> Iterator[Parse]:
    """Like `read_conllu`, from numbered lines. `path` names them in messages."""
    skipped: list[InputError] = []
    trees = read_trees(lines, path, skipped)
    first = list(islice(trees, 100))
    check_labels((label for tree, _ in first for label in tree.labels), path)
    for tree, text in chain(first, trees):
        yield Parse(tree, english(), text)
    warn_of_skipped(skipped, "sentence")


def warn_of_skipped(skipped: list[InputError], kind: str) -> None:
    if skipped:
        lines = ", ".join(str(error.line) for error in skipped[:10]) + ", …" * (len(skipped) > 10)
        count = f"{len(skipped):,} {kind}" + (f"s (lines {lines})" if len(skipped) > 1 else "")
        warnings.warn(f"Skipped {count}. {skipped[0]}", RolevecWarning, stacklevel=4)


def read_trees(
    lines: Lines, path: StrPath, skipped: list[InputError]
) -> Iterator[tuple[Tree, str | None]]:
    """Each sound sentence with its `# text`. The faults of the others go to `skipped`."""
    heads: set[str] = set()  # Those of the faulty sentences
    sound = False
    for text, rows, multiwords in _blocks(lines, path):
        try:
            tree = _tree(rows, path)
            yield (_with_multiwords(tree, multiwords) if text and multiwords else tree), text
            sound = True
        except InputError as error:
            skipped.append(error)
            heads.update(fields[6] for _, fields in rows if len(fields) >= 8)
        if len(skipped) > 100 and not sound and heads <= {"_"}:
            break
    if skipped and not sound and heads <= {"_"}:
        message = (
            "The file has no parse: every HEAD is '_'. Run a dependency parser on it first."
            if heads
            else "This is not CoNLL-U, which has one word on each line, in ten columns."
        )
        raise InputError(message, path, skipped[0].line)


def looks_like_conllu(lines: Iterable[str]) -> bool:
    rows = (_fields(line) for line in lines if line[:1] == "1")
    return any(len(row) >= 10 and row[0] == "1" and row[6].isdecimal() for row in rows)


def _blocks(lines: Lines, path: StrPath) -> Iterator[tuple[str | None, Rows, Multiwords]]:
    text = None
    rows: Rows = []
    multiwords: Multiwords = []
    for number, line in chain(lines, [(0, "")]):
        line = line.lstrip()  # Tabs at the end may part empty columns.
        if line.startswith("#"):
            if found := re.match(r"#\s*text\s*=\s*(.*)", line):
                text = found[1].rstrip()
        elif line:
            fields = _fields(line)
            if not _NOT_A_WORD.fullmatch(fields[0]):
                rows.append((number, fields))
            elif (found := _MULTIWORD.fullmatch(fields[0])) and len(fields) > 1:
                multiwords.append((int(found[1]) - 1, int(found[2]), fields[1]))
            if len(rows) > MAX_WORDS:
                message = f"A sentence has over {MAX_WORDS:,} words. End each with an empty line."
                raise InputError(message, path, number)
        elif rows:
            yield text, rows, multiwords
            text, rows, multiwords = None, [], []


def _fields(line: str) -> list[str]:
    # An editor may have turned the tabs into spaces.
    return [field.strip() for field in line.split("\t")] if "\t" in line else line.split()


def _with_multiwords(tree: Tree, multiwords: Multiwords) -> Tree:
    """Note the tokens whose words cannot be found in the text: "di" and "la" in "della"."""
    texts = tree.tokens.texts
    written = texts[:]
    for start, stop, token in multiwords:
        if 0 <= start < stop <= len(texts) and "".join(texts[start:stop]) != token:
            written[start:stop] = [token] + [""] * (stop - start - 1)
    return tree if written == texts else tree._replace(written=written)


def _tree(rows: Rows, path: StrPath) -> Tree:
    for place, (number, fields) in enumerate(rows, 1):
        if len(fields) < 10:
            raise InputError(f"The line has {len(fields)} columns, not 10.", path, number)
        if fields[0] != str(place):
            raise InputError(f"The word's ID is {fields[0]!r}, not {place}.", path, number)
        if not re.fullmatch(r"[0-9]{1,6}", fields[6]):
            raise InputError(f"The word's HEAD is {fields[6]!r}, not a number.", path, number)
        if int(fields[6]) == place or int(fields[6]) > len(rows):
            raise InputError("The word's HEAD is no other word of its sentence.", path, number)
    columns = ([fields[i] for _, fields in rows] for i in range(1, 10))
    texts, lemmas, pos, tags, features, heads, labels, _, misc = columns
    numbers = [int(head) for head in heads]
    try:
        if numbers.count(0) != 1:
            raise InputError(f"The sentence has {numbers.count(0)} roots, not 1.")
        return checked_tree(
            texts,
            [
                text if lemma in ("_", "") else lemma
                for text, lemma in zip(texts, lemmas, strict=True)
            ],
            ["X" if tag in ("_", "") else tag for tag in pos],
            numbers,
            labels,
            list(map(form_of, tags, features, map(str.upper, pos))),
            ["SpaceAfter=No" not in notes for notes in misc],
        )
    except InputError as error:
        raise InputError(error.message, path, rows[0][0]) from error
