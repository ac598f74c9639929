"""Cut a text into sentences, each a list of the chunks between its spaces."""

import re

from rolevec.errors import InputError

MAX_CHARACTERS = 1_000_000

_ABBREVIATIONS = "Mr Mrs Ms Dr Prof St Mt Gen Gov Sen Rep Rev Lt Col Capt Sgt Inc Co Corp Ltd vs cf"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
_BOUNDARY = re.compile(
    rf"""[.!?\n](?:  # One class of characters first lets the engine skip ahead quickly.
      (?<=\.)(?=\s+[^\s\d])(?<!\b[^\W\d]\.)(?<!\.\.){_NOT_ABBREVIATED}  # not after an initial
    | (?<=[!?])(?=\s)
    | (?<!\n)["'”’)\]]{{1,3}}(?=\s+[^\sa-z])  # but not in: "Why?" she asked.
    | (?<=\n)(?=[ \t\r]*+[^ \t\ra-z])  # A line that goes on in lower case was only wrapped.
    )""",
    re.VERBOSE,
)


def sentences(text: str) -> list[list[str]]:
    """
    >>> sentences('Dr. Lee left. "Why?" she asked.')
    [['Dr.', 'Lee', 'left.'], ['"Why?"', 'she', 'asked.']]
    """
    found, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        found.append(text[start : boundary.end()].split())
        start = boundary.end()
    found.append(text[start:].split())
    return [chunks for chunks in found if chunks]


def check_length(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text that begins {text[:30]!r} has {len(text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Split it into paragraphs."
        )
    return text
