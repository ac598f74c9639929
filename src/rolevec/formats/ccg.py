"""CCG derivations, in CCGbank's AUTO format or in the XML of the C&C parser."""

import io
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from rolevec.errors import InputError, StrPath
from rolevec.formats.conllu import Lines, warn_of_skipped
from rolevec.formats.text import read_lines
from rolevec.syntax.ccg.analysis import analyse
from rolevec.syntax.ccg.categories import Constituent, Token, parse_category
from rolevec.syntax.language import english
from rolevec.syntax.parse import Parse

MAX_WORDS = 1_000
MAX_DEPTH = 1_000
MAX_CHARACTERS = 1_000_000  # in one <ccg> element

_AUTO = re.compile(
    r"""\s*+(?:
      \(<T\s+(?P<category>\S+)(?:\s+\S+)??\s+\d\s+\d>  # with a rule's name, or not
    | \(<L\s+(?P<leaf>\S+(?:\s+\S+){4}|\S+(?:\s+\S+){6})>\)
    | \)
    )""",
    re.VERBOSE,
)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_BRACKETS |= {"-LAB-": "<", "-RAB-": ">", "\\/": "/"}
_ESCAPE = re.compile("|".join(map(re.escape, _BRACKETS)))
_ELEMENT_EDGE = re.compile(r"(?=<ccg[\s/>])|(?<=</ccg>)")
_ANY_CCG = re.compile(r"\(<[TL]\s|<ccg[\s/>]|<candc[\s/>]")


def read_ccg(path: StrPath, *, encoding: str | None = None) -> Iterator[Parse]:
    """Read the CCG derivations of English sentences, as CCGbank's AUTO or the C&C parser's XML.

    The categories tell the rule: application, composition of any degree, type-raising, a change of
    type, coordination or punctuation. Substitution is not covered. Links come from the lexical
    heads, and not from the file's head marks.

    A word has a matrix for each argument of its category that the sentence supplies, applied where
    the tree joins the two. A passive subject takes the object matrix, and a clause is added to its
    verb. Copulas, auxiliaries, conjunctions, relative pronouns, punctuation, the "by" of an agent
    and the "to" of a recipient are empty.

    Tags and lemmas are the file's, or else come from the category. Without tags, `N/N` is an
    adjective if a dictionary has it as one, so "stone wall" is misread. Each derivation of an
    n-best list counts as a sentence. In XML, what lies between the `<ccg>` elements is ignored.

    Args:
        path: The file, which may be compressed.
        encoding: Its encoding, if that is not UTF-8.

    Yields:
        A Parse for each sound derivation. One warning counts the others.

    Example:
        `model.encode(read_ccg("sentences.auto"), composition="plf")`
    """
    yield from parse_ccg(read_lines(path, encoding), path)


def parse_ccg(lines: Lines, path: StrPath) -> Iterator[Parse]:
    """Like `read_ccg`, from numbered lines. `path` names them in messages."""
    lines = dropwhile(lambda line: not line[1].strip(), lines)
    first = list(islice(lines, 200))
    sign = next((found[0] for _, line in first if (found := _ANY_CCG.search(line))), None)
    if first and sign is None:
        message = "This is neither CCGbank AUTO nor C&C XML. Have the parser write one of those."
        raise InputError(message, path, first[0][0])
    xml = sign is not None and sign.startswith("<")
    texts = _elements(chain(first, lines), path) if xml else _auto_lines(chain(first, lines))
    skipped: list[InputError] = []
    for number, text in texts:
        try:
            analysis = analyse(_xml_tree(text) if xml else _auto_tree(text))
        except InputError as error:
            skipped.append(InputError(error.message, path, number))
        else:
            yield Parse(analysis, english())
    warn_of_skipped(skipped, "derivation")


class _Builder:
    """A tree from its brackets."""

    def __init__(self) -> None:
        self._tree: list[Constituent] = []
        self._words = 0
        # The category and children of each open bracket, below a frame for the root
        self._open: list[tuple[str, list[int]]] = [("", [])]

    def open(self, category: str) -> None:
        if len(self._open) > MAX_DEPTH:
            raise InputError(f"The derivation is nested over {MAX_DEPTH:,} deep.")
        self._open.append((category, []))

    def leaf(self, category: str, text: str, tag: str, lemma: str) -> None:
        self._words += 1
        if self._words > MAX_WORDS:
            raise InputError(f"The derivation has over {MAX_WORDS:,} words.")
        if not text:
            raise InputError("A leaf has no word.")
        lemma = "" if lemma in ("XX", "_", "*") else lemma
        text, lemma = (_ESCAPE.sub(lambda found: _BRACKETS[found[0]], s) for s in (text, lemma))
        self._add(Constituent(parse_category(category), token=Token(text, tag, lemma)))

    def close(self) -> None:
        if len(self._open) == 1:
            raise InputError("The derivation closes a bracket that it never opened.")
        category, children = self._open.pop()
        if len(children) not in (1, 2):
            raise InputError(f"A node has {len(children)} children, not 1 or 2.")
        self._add(Constituent(parse_category(category), tuple(children)))

    def finished(self) -> list[Constituent]:
        if len(self._open) > 1:
            raise InputError("The derivation is cut short.")
        # depccg writes the one word FAILED where it found no parse.
        if not self._tree or (self._tree[-1].token and self._tree[-1].token.text == "FAILED"):
            raise InputError("The parser found no derivation for this sentence.")
        if len(self._open[0][1]) > 1:
            raise InputError("There are several trees in the place of one.")
        return self._tree

    def _add(self, node: Constituent) -> None:
        self._open[-1][1].append(len(self._tree))
        self._tree.append(node)


def _auto_lines(lines: Lines) -> Iterator[tuple[int, str]]:
    """The derivations. A header that has none stands for a sentence too, as an empty one."""
    header = None
    for number, line in lines:
        line = line.strip()
        if line.startswith("ID="):
            if header:
                yield header, ""
            header = number
        elif line and not line.startswith("#"):
            header = None
            yield number, line
    if header:
        yield header, ""


def _auto_tree(line: str) -> list[Constituent]:
    builder, place = _Builder(), 0
    while place < len(line):
        if not (found := _AUTO.match(line, place)):
            raise InputError(f"This is not AUTO, from {line[place : place + 30].strip()!r} on.")
        place = found.end()
        if found["category"]:
            builder.open(found["category"])
        elif not found["leaf"]:
            builder.close()
        elif len(fields := found["leaf"].split()) == 5:
            builder.leaf(fields[0], fields[3], fields[1], "")
        else:  # The extended form: category, word, lemma, tag and three more
            builder.leaf(fields[0], fields[1], fields[3], fields[2])
    return builder.finished()


def _elements(lines: Lines, path: StrPath) -> Iterator[tuple[int, str]]:
    """Each <ccg> element as a document of its own, so that a broken one spoils no other."""
    start, parts, size = 0, list[str](), 0
    for number, line in lines:
        if "<!ENTITY" in line:
            raise InputError("XML entities are not expanded. Remove this one.", path, number)
        for part in _ELEMENT_EDGE.split(f"{line}\n"):
            opens, closes = re.match(r"<ccg[\s/>]", part), part.endswith("</ccg>")
            if opens and parts:
                yield start, "".join(parts)
            if opens or (closes and not parts):
                start, parts, size = number, [], 0
            elif not parts:
                continue
            parts.append(part)
            if (size := size + len(part)) > MAX_CHARACTERS:
                message = f"This <ccg> has over {MAX_CHARACTERS:,} characters. Close or remove it."
                raise InputError(message, path, start)
            if closes:
                yield start, "".join(parts)
                parts = []
    if parts:
        yield start, "".join(parts)


def _xml_tree(text: str) -> list[Constituent]:
    from defusedxml.ElementTree import ParseError, iterparse

    builder = _Builder()
    try:
        for event, element in iterparse(io.StringIO(text), ("start", "end"), forbid_dtd=True):
            if element.tag == "rule":
                builder.open(element.get("cat", "")) if event == "start" else builder.close()
            elif element.tag == "lf" and event == "start":
                builder.leaf(*(element.get(name, "") for name in ("cat", "word", "pos", "lemma")))
    except ParseError as error:
        cause = str(error).partition(":")[0]  # Its line counts from the element.
        raise InputError(f"The XML of this derivation is broken: {cause}.") from error
    return builder.finished()
