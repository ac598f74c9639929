"""Recognise commands and code within a text, since every mark and indent of theirs counts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rolevec.differences.word_lists import WordLists
from rolevec.syntax.segment import Span

MOST_ARGUMENTS = 5  # How far a mark may stand from its command

_LONE_MARK = re.compile(r"(?<![^\s`\"'])(?:\.\.?|--?|!)(?=[`\"']?[.,?]?(?:\s|\Z))")
_MENTION = re.compile(r"\b([A-Za-z]{1,10}+) ([.!?:;]{1,3}+(?= [a-z])|-(?= \d))")
# A flag, a path, a test or a variable
_ARGUMENT = re.compile(r"--?[^\W\d]|[.~]{0,2}/[\w.]|\[$|[\"']?\$[A-Za-z{(]")
# JSON, or a setting's line, in which quotation marks make a string of a number or a truth value
_DATA = re.compile(
    r"""\{[ ]*+"[^"\n]{1,100}+"[ ]*+:[^{}\n]{1,1000}+\}
    | ^[ ]*+"?[a-z][\w-]{0,50}+"?:[ ](["'])(?:true|false|yes|no|null|[\d.]++)\1,?$""",
    re.VERBOSE | re.MULTILINE,
)
_LINE = re.compile(r"^([ \t]*+)(\S(?:.*\S)?)", re.MULTILINE)
_LIST_ITEM = re.compile(r"(?:[-*+•]|\d{1,2}[.)])\s")
_KEY = re.compile(r"(?:- )?[\w.\"'/-]+:(?:\s|$)")
_BLOCK_OPENER = re.compile(r"[a-z].*(?::|=|->|\bdo|\bwhere|\bof)$|[a-z][\w.-]*:")
_FENCE = re.compile(r"^ *+```.*\n((?:(?! *+```).*\n)*+) *+```", re.MULTILINE)


class Line(NamedTuple):
    start: int  # After its indentation
    end: int
    depth: int  # How many blocks or list items hold it
    is_code: bool
    is_prose: bool = False  # Indented under a line that ends in a colon, perhaps only for looks


def command_marks(text: str, lists: WordLists) -> Iterator[Span]:
    """The lone marks that are arguments or operators, as in `git add .` and `cd -`."""
    mentions = _MENTION.finditer(text)
    yield from (found.span(2) for found in mentions if found[1].lower() in lists.mentioners)
    for found in _LONE_MARK.finditer(text):
        start, end = found.span()
        before = text[max(start - 100, 0) : start].rpartition("\n")[2].split()
        after = text[end : end + 50].partition("\n")[0].split()
        if not before:
            is_prefix = found[0] in ".!" and bool(after) and not after[0][0].isupper()
            counts = is_prefix or (found[0] == "--" and bool(after))  # A comment in SQL
        else:
            dangling = found[0] in ("-", "--") and not after and text[start - 1] == " "
            negates = found[0] == "!" and bool(after) and before[-1] in lists.runners
            counts = dangling or negates or _follows_command(before, lists)
        if counts or (before and after and _opens_command(after[0], found[0], lists)):
            yield start, end


def _opens_command(word: str, mark: str, lists: WordLists) -> bool:
    return bool(_ARGUMENT.match(word)) or (mark == "!" and word in lists.commands)


def _follows_command(before: list[str], lists: WordLists) -> bool:
    words = [word.strip("`\"':") for word in before]
    words[0] = words[0].lower() if words[0].lower() not in lists.plain_programs else words[0]
    for at in reversed(range(len(words))[-MOST_ARGUMENTS:]):
        word = words[at]
        if word in lists.commands or word in lists.programs or _ARGUMENT.match(word):
            return True
        if word in lists.plain_programs and (at == 0 or words[at - 1].lower() in lists.runners):
            return True
        if word in lists.determiners and len(word) > 1:
            break
    return False


def data(text: str) -> Iterator[Span]:
    """The values that are written for a program, and not for a reader."""
    return (found.span() for found in _DATA.finditer(text))


def lines(text: str, lists: WordLists) -> list[Line]:
    """The lines that are code or are nested. Prose may be indented in any way."""
    fences = [found.span(1) for found in _FENCE.finditer(text)][::-1]
    found: list[Line] = []
    # The lines that hold the present one: each one's column, text and line
    holders: list[tuple[int, str, Line]] = []
    for match in _LINE.finditer(text):
        indent, content = match.groups()
        # YAML lets a list stand in the column of its key.
        column = len(indent.expandtabs(4)) + bool(_LIST_ITEM.match(content))
        while holders and holders[-1][0] >= column:
            holders.pop()
        while fences and fences[-1][1] <= match.start():
            fences.pop()
        is_code = _is_command(content, lists) or bool(fences and fences[-1][0] <= match.start())
        line = Line(*match.span(2), 0, is_code)
        if holders:
            _, opener, holder = holders[-1]
            if _opens_block(opener.partition(" #")[0].rstrip(), content):
                line = line._replace(depth=holder.depth + 1, is_code=True)
                if not found or found[-1].start < holder.start:
                    found.append(holder._replace(is_code=True))
            elif opener.endswith(":") and not _LIST_ITEM.match(content):
                line = line._replace(depth=holder.depth + 1, is_prose=True)
            else:
                nested = bool(_LIST_ITEM.match(opener) and _LIST_ITEM.match(content))
                line = line._replace(depth=holder.depth + nested, is_code=is_code or holder.is_code)
        if line.depth or line.is_code:
            found.append(line)
        holders.append((column, content, line))
    return found


def _opens_block(opener: str, content: str) -> bool:
    if _KEY.match(opener) and _KEY.match(content):
        return True
    is_prose = _LIST_ITEM.match(content) and " " in opener
    return bool(_BLOCK_OPENER.match(opener)) and not is_prose


def _is_command(line: str, lists: WordLists) -> bool:
    first, *arguments = line.removeprefix("$ ").split(maxsplit=MOST_ARGUMENTS)
    has_flag = any(map(_ARGUMENT.match, arguments))
    if first in lists.programs or first in lists.plain_programs:
        return has_flag
    return first in lists.commands and (has_flag or 0 < len(arguments) < 4)
