"""Where the sentences of a text begin and end, by rules that need no parser."""

import re
from collections.abc import Iterator

from rolevec.errors import InputError

MAX_CHARACTERS = 1_000_000

Span = tuple[int, int]  # The start and end of a piece of text, as in a slice

# fmt: off
# These lead on to another word, so they end no sentence.
_LEADING = frozenset({
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Gen", "Gov", "Sen", "Rep", "Rev", "Lt", "Col",
    "Capt", "Sgt", "vs", "v", "cf", "Cf", "viz", "e.g", "E.g", "i.e", "I.e", "approx", "Approx",
    "incl", "excl", "esp", "resp",
})
# These, like initials, end a sentence only before a word that is sure to open one.
_SHORTENED = frozenset({
    "Inc", "Co", "Corp", "Ltd", "Bros", "Jr", "Sr", "Ph.D", "Dept", "dept", "Ave", "Blvd", "Rd",
    "Art", "Arts", "Sec", "Secs", "Sect", "Para", "para", "paras", "Ch", "ch", "Chap", "Cl", "cl",
    "Fig", "Figs", "fig", "Eq", "eq", "Vol", "vol", "App", "Sch", "Ref", "Ex", "pp", "al", "etc",
    "Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec",
})
_OPENERS = frozenset({
    "The", "A", "An", "This", "That", "These", "Those", "It", "I", "We", "You", "He", "She", "They",
    "There", "Its", "Our", "Your", "My", "His", "Her", "Their", "Each", "Every", "Any", "All", "No",
    "Either", "Neither", "Both", "Such", "If", "When", "Where", "What", "Why", "How", "Who", "In",
    "On", "At", "For", "After", "Before", "Unless", "But", "And", "Then", "However", "Please", "Do",
})
# fmt: on
_SHORTEST_FULL_WORD = 6  # Before a number, a shorter word may be an abbreviation: "Tab. 3".
_REACH = 20  # How many characters before a full stop can belong to an abbreviation

_CANDIDATE = re.compile(
    r"""[.!?\n](?:  # One class of characters first lets the engine skip ahead quickly.
      (?<=\.)(?<!\.\.)(?=\s++(?P<next>[^\W\d]{1,10}\.?|\S))
    | (?<=[!?])(?=\s)
    | (?<!\n)["'”’)\]]{1,3}(?=\s++[^a-z])  # but not in: "Why?" she asked.
    | (?<=\n)(?=[ \t\r]*+[^ \t\ra-z])  # A line that goes on in lower case was only wrapped.
    )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"\w[\w.'’]*\Z")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")  # J, U.S and a.m
_ITEM_NUMBER = re.compile(r"\s*+\d{1,2}(?:\.\d{1,2})*\.")  # "2." and "4.1." open an item.


def sentence_spans(text: str) -> list[Span]:
    """The start and end of each sentence of `text`, without the spaces around it.

    A sentence ends at a full stop, question mark or exclamation mark, and at a line break unless
    the next line starts in lower case. The abbreviations that it knows are English.

    >>> text = "See Sec. 4.2, e.g. Exhibit A. The fee is due."
    >>> [text[start:end] for start, end in sentence_spans(text)]
    ['See Sec. 4.2, e.g. Exhibit A.', 'The fee is due.']
    """
    spans, start = [], 0
    for piece in _pieces(text):
        if sentence := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(sentence)))
        start += len(piece)
    return spans


def sentences(text: str) -> list[list[str]]:
    """The same sentences, each as the chunks between its spaces.

    >>> sentences('Dr. Lee left. "Why?" she asked.')
    [['Dr.', 'Lee', 'left.'], ['"Why?"', 'she', 'asked.']]
    """
    return [chunks for piece in _pieces(text) if (chunks := piece.split())]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    for found in _CANDIDATE.finditer(text):
        if found["next"] is None or _is_full_stop(text, start, found.start(), found["next"]):
            yield text[start : found.end()]
            start = found.end()
    yield text[start:]


def _is_full_stop(text: str, start: int, dot: int, following: str) -> bool:
    """Whether the dot ends the sentence that began at `start`."""
    if dot - start < _REACH and _ITEM_NUMBER.fullmatch(text, start, dot + 1):
        return False
    last = _LAST_WORD.search(text, max(start, dot - _REACH), dot)
    word = last[0] if last else ""
    if word in _LEADING:
        return False
    if word in _SHORTENED or _INITIALS.fullmatch(word):
        return following in _OPENERS
    if following.isdecimal():
        return len(word) >= _SHORTEST_FULL_WORD or not word.isalpha()
    return True


def check_length(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text that begins {text[:30]!r} has {len(text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Split it into paragraphs."
        )
    return text
