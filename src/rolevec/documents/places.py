"""Changes of meaning that come from where a passage stands, and not from its words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from rolevec.documents.document import Document
from rolevec.documents.outline import ITEM_ENDING
from rolevec.documents.pairing import Pair
from rolevec.syntax.parse import Parse
from rolevec.syntax.printing import clipped

_SEQUENCE_WORD = re.compile(
    r"(?:First|Second|Third|Then|Next|Finally|Lastly|Afterwards|After that|Now)(?:ly)?(?:,| [a-z])"
)
_ANNOUNCES_STEPS = re.compile(
    r"\b(?:steps?|procedures?|process|workflow|algorithm|instructions|how to|sequence"
    r"|(?:this|following|in) order(?! to))\b",
    re.IGNORECASE,
)
_OPENING_PHRASE = re.compile(r"(?:If|When|Once|After|Before|To|In|On|For|From)\b[^,]*, ")

Parser = Callable[[list[str]], Iterator[Parse]]


def misplaced(
    old: Document, new: Document, pairs: Sequence[Pair], parse: Parser
) -> dict[Pair, str]:
    """The pairs whose new place changes what they say, each with the reason."""
    paired = [pair for pair in pairs if pair.old and pair.new]
    reasons = dict(_under_another_lead_in(old, new, paired))
    reasons.update(_joined_otherwise(old, new, paired))
    crossings = list(_crossings(old, new, paired))
    texts = [_clause(new, pair) for crossing in crossings for pair in crossing]
    commands = [_is_command(parsed) for parsed in parse(texts)]
    for place, (pair, crossed) in enumerate(crossings):
        if _are_steps(new, pair, crossed, commands[2 * place : 2 * place + 2]):
            side = "before" if pair.new < crossed.new else "after"
            reason = f"steps in another order: it now comes {side} {_quoted(new, crossed.new[0])}"
            reasons.setdefault(pair, reason)
    return reasons


def _under_another_lead_in(
    old: Document, new: Document, pairs: list[Pair]
) -> Iterator[tuple[Pair, str]]:
    """An item that went from "You may:" to "You may not:". A new lead-in is reported by itself."""
    by_old = {at: pair for pair in pairs for at in pair.old}
    by_new = {at: pair for pair in pairs for at in pair.new}
    for pair in pairs:
        before, after = old.units[pair.old[0]].lead_in, new.units[pair.new[0]].lead_in
        if before is None or after is None or before not in by_old or after not in by_new:
            continue
        if by_old[before] == by_new[after] or _context(old, before) == _context(new, after):
            continue
        if pair.moved or not new.units[after].key.endswith("?"):
            places = f"from under {_quoted(old, before)} to under {_quoted(new, after)}"
            yield pair, f"another context: it went {places}"
        elif by_new[after].moved:  # The answer stayed, and is untouched.
            yield by_new[after], f"another context: its answer is now {_quoted(new, pair.new[0])}"


def _joined_otherwise(
    old: Document, new: Document, pairs: list[Pair]
) -> Iterator[tuple[Pair, str]]:
    """An item that carries the "and" or the "or" of a list that had, or now has, another."""
    for pair in pairs:
        units = old.units[pair.old[-1]], new.units[pair.new[-1]]
        before, after = units[0].listing, units[1].listing
        if pair.verbatim or not (before and after) or min(before.size, after.size) == 1:
            continue
        carried = any((end := ITEM_ENDING.search(unit.key)) and end["joiner"] for unit in units)
        if carried and before.joiner != after.joiner:
            was, now = (
                f'"{each.joiner}"' if each.joiner else "no word" for each in (before, after)
            )
            yield pair, f"the list was joined by {was}, and is now joined by {now}"


def _context(document: Document, position: int) -> tuple[str, str]:
    unit = document.units[position]
    return unit.key, "" if unit.heading is None else document.units[unit.heading].key


def _crossings(old: Document, new: Document, pairs: list[Pair]) -> Iterator[tuple[Pair, Pair]]:
    """Each pair that moved within its section, with the nearest one that it passed."""
    sections: dict[object, list[Pair]] = defaultdict(list)
    for pair in pairs:
        before, after = old.units[pair.old[0]], new.units[pair.new[0]]
        if after.kind in ("prose", "code"):
            sections[before.heading, after.heading].append(pair)
        elif after.kind == "heading" and after.numbered:
            sections["numbered headings"].append(pair)
    for members in sections.values():
        yield from _nearest_crossed(members, lambda pair, other: other.old > pair.old)
        yield from _nearest_crossed(members[::-1], lambda pair, other: other.old < pair.old)


def _nearest_crossed(
    members: list[Pair], crosses: Callable[[Pair, Pair], bool]
) -> Iterator[tuple[Pair, Pair]]:
    steady = None
    for previous, pair in zip([None, *members], members, strict=False):
        if not pair.moved:
            steady = pair
        elif crossed := next((p for p in (steady, previous) if p and crosses(pair, p)), None):
            yield pair, crossed


def _are_steps(new: Document, pair: Pair, crossed: Pair, commands: list[bool]) -> bool:
    unit, other = new.units[pair.new[0]], new.units[crossed.new[0]]
    is_step, other_is_step = commands[0] or unit.kind == "code", commands[1] or other.kind == "code"
    if (is_step and other_is_step) or unit.prefix.lower().startswith("step"):
        return True
    if unit.kind == "heading":
        return False
    if _SEQUENCE_WORD.match(unit.key) or _SEQUENCE_WORD.match(other.key):
        return True
    if not (unit.numbered and other.numbered):
        return False
    # Of two neighbours that trade places, either may count as the one that moved.
    neighbours = abs(pair.old[0] - crossed.old[0]) == 1
    titles = " ".join(new.title(at) for at in (unit.lead_in, unit.heading) if at is not None)
    return is_step or (other_is_step and neighbours) or bool(_ANNOUNCES_STEPS.search(titles))


def _clause(document: Document, pair: Pair) -> str:
    """The main clause, since "When it boils, add the rice" is a command too."""
    unit = document.units[pair.new[0]]
    opening = _OPENING_PHRASE.match(unit.key)
    return "" if unit.kind == "code" else unit.key[opening.end() if opening else 0 :]


def _is_command(parse: Parse) -> bool:
    """Whether it opens with a verb in its plain form."""
    words = [word for word in parse.words if word.pos not in ("ADV", "INTJ", "PUNCT")]
    if not words or parse.text.endswith("?"):
        return False
    return words[0].pos in ("VERB", "AUX") and words[0].text.lower() == words[0].lemma


def _quoted(document: Document, position: int) -> str:
    return f'"{clipped(document.units[position].excerpt.text, 60)}"'
