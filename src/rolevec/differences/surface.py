"""Read a text's marks before its words: which are only layout, and which are part of a string.

The result is a mask of the text's own length, so every offset holds for both.
"""

import re
from collections.abc import Iterator

from rolevec.differences.code import command_marks
from rolevec.differences.word_lists import WordLists
from rolevec.syntax.segment import Span

# Unicode reserves these two for a program's own use.
JOINED = "\ufdd0"  # A space within an expression, which does not count
KEPT = "\ufdd1"  # A mark or space that belongs to an exact string

_PROSE = re.compile(r"[A-Za-z\d ]*+(?:(?<=[A-Za-z]{2})(?!\.[a-z])[,.?!:;'’-][A-Za-z\d ]*+)*+")
_QUOTED = re.compile(
    r"""(?<![\w"'`’”])(?:
        "([^"]{0,300})" | “([^“”]{0,300})” | «([^«»]{0,300})» | `([^`]{1,300})`
      | ['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){0,300})['’]
    )(?![\w`])""",
    re.VERBOSE,
)
_LINE_MARKER = re.compile(
    r"""^[ \t]*+(?:
        (?:[-*•>]|\d{1,2}[.)])(?=[ \t]++(?:\[[ xX]\]|[*_"“`]*+[^\W\d_](?![ \t]*+[-+*/=<>])))
      | \#{2,6}(?=[ ]) | [\#+](?=[ ][A-Z])  # "# rm x" is code that has been switched off.
    )""",
    re.VERBOSE | re.MULTILINE,
)
_EMPHASIS = re.compile(
    r"""(?<![\w*/.\\])(?!__[a-z]++__)  # Not Python's __init__
    (\*{1,3}|_{1,3})(?=[\w$€£"“(])(?!_)(.{1,300}?)(?<=[^\s*_/\\])\1(?![\w*])""",
    re.VERBOSE,
)
_LINK = re.compile(r"(?<![\w\]])(\[)[^\[\]\n]{1,200}+(\])(?=\(\S)")
_OPERATOR = re.compile(
    r"""(?<=\S)(?:
        [ ]++(?:[-+*/=!<>:]?==?|[<>+*^×÷≤≥≠]|[-=]>|<<|>>|\*\*|//|&&|\|\|)[ ]++
      | [ ]++(?=[=!<>]=|[=<>]\d) | (?<==)[ ]++
    )(?=\S)
    | (?:(?<=\d)|(?<=\b[^\W\d])|(?<=\)))[ ]++[-−–/%][ ]++(?=[\d(]|[b-z]\b|a\b(?![ ]\w))
    | (?<=\d)[ ]++x[ ]++(?=\d)""",
    re.VERBOSE,
)
_ARGUMENT = r"(?:[^\s()\[\],]{1,40}+(?:\([^()\n]{0,40}\))?)"
_VALUE = r"(?:-?[\d.]{1,20}+|[^\W\d])"
_BRACKETS = re.compile(
    rf"""(?<=\w)[(\[][ ]?(?:{_ARGUMENT}[ ]?,[ ]?){{0,12}}+{_ARGUMENT}?[ ]?[)\]]  # max(a, b)
    | [(\[][ ]?(?:{_VALUE},[ ]?){{1,50}}+{_VALUE}?[ ]?[)\]]  # [1, 2]""",
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"(?<![\w.,])(?<!\d )[1-9]\d{0,2}(?:(?: \d{3}){0,3} 000)(?![.,]?\w| \d)")
_ATTACHED_MARK = re.compile(
    r"""(?<![\w$€£.,:])(?<!at[ ])(?:\d{1,3}|\d?[b-z])(!++)(?!=)  # A factorial
    | \(\w{1,3}[ ]?[-+*][ ]?\w{1,3}\)(!)
    | [a-z][._][a-z]{2,30}+(?<!\.com|\.org|\.net)(!)(?![!=])  # A method: user.save!
    | \.\d{1,20}+(\.\.\.|…)  # A decimal that goes on
    | \$([?!]) | (?<!\S):\w{1,3}(!) | /(\.{1,3})(?!\w)  # $?, :q! and ../..
    | (?<![\w'’])[fgxy](['’]++)(?!\w)  # A derivative
    | (?<!\S)(\[[ xX]\])(?=[ ]\w)  # A box to tick""",
    re.VERBOSE,
)


def masked(text: str, lists: WordLists) -> str:
    """The text with its Markdown blanked out, and with JOINED and KEPT where they apply.

    >>> masked("- Is **x** > 9!", WordLists()).replace(JOINED, "_").replace(KEPT, "#")
    '  Is   x___>_9#'
    """
    if _PROSE.fullmatch(text) and " 000" not in text:
        return text
    mask = list(text)
    for start, end in _layout(text):
        mask[start:end] = " " * (end - start)
    for start, end in _kept(text, lists):
        mask[start:end] = KEPT * (end - start)
    plain = "".join(mask)
    for pattern in _OPERATOR, _BRACKETS, _THOUSANDS:
        plain = pattern.sub(lambda found: found[0].replace(" ", JOINED), plain)
    return plain


def quotations(text: str, *, whole: bool = False) -> list[Span]:
    """What stands between quotation marks or backticks. The whole text counts only if `whole`."""
    spans = [found.span(found.lastindex or 0) for found in _QUOTED.finditer(text)]
    longest = len(text) if whole else len(text.strip()) - 3
    # Treebanks write ``so''.
    return [(a, b) for a, b in spans if b - a <= longest and (a < b or "``" not in text)]


def _layout(text: str) -> Iterator[Span]:
    yield from (found.span() for found in _LINE_MARKER.finditer(text))
    yield from (found.span(group) for found in _LINK.finditer(text) for group in (1, 2))
    for found in _EMPHASIS.finditer(text):
        yield found.span(1)
        yield found.end(2), found.end()


def _kept(text: str, lists: WordLists) -> Iterator[Span]:
    quoted = quotations(text)
    closing = {end for _, end in quoted}
    for start, end in quoted:
        if not any(map(str.isalnum, text[start:end])):
            yield start - 1, end + 1
    for found in _ATTACHED_MARK.finditer(text):
        if (span := found.span(found.lastindex or 0))[0] not in closing:
            yield span
    yield from command_marks(text, lists)
