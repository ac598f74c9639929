"""An explanation on one screen, as plain text."""

import math
import textwrap
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from rolevec.composition.terms import JointTerm, Term
from rolevec.explanation.account import Account
from rolevec.explanation.marks import visible
from rolevec.explanation.summary import guesses, reading, shortlist
from rolevec.syntax.derivation import VERB_SLOTS
from rolevec.syntax.parse import Parse, Word
from rolevec.syntax.printing import clipped

WIDTH, HEIGHT = 80, 23
LABEL = 27  # The widest that a column of parts can be
MOST_TERMS = 8
MOST_DIFFERENCES = 3


def screen(why: Account, *, all_differences: bool = False) -> str:
    """It fits `WIDTH` and `HEIGHT`, unless all the differences are wanted, each in full."""
    lines = [f"Score {why.score:z.3f}" if math.isfinite(why.score) else "No score", ""]
    for name, parse in zip("AB", why.parses, strict=True):
        lines += [f"{name}  {parse.text}", *_first(2, [f"   {line}" for line in _events(parse)])]
    differences = [f"   {found}" for found in why.differences]
    if differences:
        lines += ["", "Differences"]
    listed = slice(len(lines), len(lines) + min(len(differences), MOST_DIFFERENCES))
    lines += _first(MOST_DIFFERENCES, differences, "; --all shows them")
    end = textwrap.wrap(why.reason or "", WIDTH, max_lines=2) + guesses(
        why.unknown_words, why.backed_off
    )
    if math.isfinite(why.score):
        lines += ["", *_table(why, HEIGHT - len(lines) - len(end) - 3)]
    gap = [""] * bool(end and len(lines) + len(end) < HEIGHT)
    lines = [clipped(line, WIDTH) for line in lines + gap + end]
    if all_differences:
        lines[listed] = [visible(" ".join(line.splitlines())) for line in differences]
    return "\n".join(lines)


def _events(parse: Parse) -> Iterator[str]:
    """Who did what to whom: each verb with its arguments."""
    verbs: dict[Word, list[str]] = {}
    for head, role, dependent in parse.links:
        if role in VERB_SLOTS:
            verbs.setdefault(head, []).append(f"{role} {dependent}")
    negated = parse.negated
    for verb, arguments in verbs.items():
        yield f"{'not ' * (verb.index in negated)}{verb.lemma}: {', '.join(arguments)}"


def _table(why: Account, room: int) -> list[str]:
    """`room` is the number of lines between the heading and the remainder."""
    terms, remainder = shortlist(why.terms, why.remainder, max(min(room, MOST_TERMS), 1))
    last = f"{remainder:+z7.3f}  remainder"
    if not terms:
        return [last]
    if isinstance(joint := terms[0], JointTerm):
        factors = [f"{'':9}{f.kind:11}{_column(f.label, 28)}  {reading(f)}" for f in joint.factors]
        return [f"{joint.value:+z7.3f}  one joint term, of", *_first(max(room, 1), factors), last]
    left = min(max(cell_len(term.left.label) for term in terms), LABEL)
    right = min(max(cell_len(term.right.label) for term in terms), LABEL)
    plain = "  words" * any(term.factors for term in terms)
    heading = f"{'term':>7}  {'A':{left}}  {'B':{right}}  cosine{plain}"
    return [heading, *(_row(term, left, right) for term in terms), last]


def _row(term: Term, left: int, right: int) -> str:
    labels = f"{_column(term.left.label, left)}  {_column(term.right.label, right)}"
    plain = term.factors[1].cosine if term.factors else None
    words = "" if plain is None else f"{plain:z7.2f}"
    return f"{term.value:+z7.3f}  {labels}  {term.cosine:z6.2f}{words}"


def _first(count: int, lines: list[str], hint: str = "") -> list[str]:
    if len(lines) <= count:
        return lines
    more = f" (and {len(lines) - count:,} more{hint})"
    return [*lines[: count - 1], clipped(lines[count - 1], WIDTH - len(more)) + more]


def _column(text: str, width: int) -> str:
    return set_cell_size(clipped(text, width), width)
