"""`diff`: pair the sentences of two documents, and judge the pairs that differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np

from rolevec.arrays import Array
from rolevec.documents.changes import Change, Comparison, Row
from rolevec.documents.document import Document, check_size, key_of
from rolevec.documents.excerpt import Excerpt
from rolevec.documents.outline import ITEM_ENDING
from rolevec.documents.pairing import Pair, pair_units
from rolevec.documents.places import misplaced
from rolevec.documents.references import Renumbering
from rolevec.documents.report import Report
from rolevec.errors import InputError, StrPath
from rolevec.explanation.marks import Span, differing
from rolevec.judging.verdict import Verdict, checked_threshold
from rolevec.model import BATCH, Model, as_model
from rolevec.parallel import batched
from rolevec.syntax.parse import Parse

LEAST_SHARED = 0.4  # Of the shorter sentence's stems, for a pair to read as one changed sentence
FEWEST_STEMS = 4  # Fewer say nothing of how two sentences are related.

_STEM = re.compile(r"\b\w{4,5}")

Question = tuple[Excerpt, Excerpt]  # Do these say the same?


def diff(
    old: str,
    new: str,
    *,
    model: Model | StrPath | None = None,
    threshold: float | None = None,
    names: tuple[str, str] = ("old", "new"),
) -> Report:
    """What changed in meaning between two versions of a document.

    `old` and `new` are the texts themselves, plain or in Markdown. `model` is a model or its
    folder, and `threshold` is the least probability at which the judge accepts a rewording.
    `names` stand for the two versions in messages and on the page.

    >>> old = "The bank pays the broker. Fees are due monthly."
    >>> report = diff(old, "Fees are due\\nmonthly. The broker pays the bank.")
    >>> report.same, [(change.kind, change.new.line) for change in report.changes]
    (False, [('changed', 2)])
    """
    for text, name in zip((old, new), names, strict=True):
        if not isinstance(text, str):
            cause = f"A document must be a string, but this is of the type {type(text).__name__}."
            raise InputError(f"{cause} Read the file first, or use the command rolevec diff.", name)
        check_size(text, name)
    threshold = checked_threshold(threshold)
    # Each version's sentences settle the doubtful full stops of the other.
    later = Document(new, Document(old))
    comparer = _Comparer(Document(old, later), later, as_model(model), threshold)
    return Report(comparer.comparison(), names)


class _Comparer:
    def __init__(self, old: Document, new: Document, model: Model, threshold: float) -> None:
        self._old, self._new, self._model, self._threshold = old, new, model, threshold
        self._parses: dict[str, Parse] = {}  # The pairing and the judge need some of the same.

    def comparison(self) -> Comparison:
        pairs = pair_units(self._old, self._new, self._encode)
        renumbering = Renumbering(self._old, self._new, pairs)
        questions = {pair: list(self._questions(pair, renumbering)) for pair in pairs}
        verdicts = self._judge([question for asked in questions.values() for question in asked])
        reasons = misplaced(self._old, self._new, pairs, self._model.parse_all)
        rows = []
        for pair, asked in questions.items():
            change = self._change(pair, [(question, next(verdicts)) for question in asked])
            if pair in reasons and not (change and change.alters_meaning):
                change = change or self._moved(pair)
                change = replace(change, kind="changed", reason=reasons[pair], probability=None)
            if asked and change and change.kind == "changed" and self._share_little(pair):
                halves = Pair(pair.old, (), False, False), Pair((), pair.new, False, False)
                rows += [Row(half, self._change(half, [])) for half in halves]
            else:
                rows.append(Row(pair, change))
        return Comparison(self._old, self._new, rows)

    def _encode(self, texts: list[str]) -> Array:
        vectors = []
        for batch in batched(texts, BATCH, len):
            analysis = self._model.analyse(batch)
            vectors.append(analysis.vectors)
            if len(texts) <= BATCH:  # A whole book's parses would take much memory.
                self._parses.update(zip(batch, analysis.parses, strict=True))
        return np.vstack(vectors)

    def _judge(self, questions: list[Question]) -> Iterator[Verdict]:
        known = self._parses.get
        pairs = [(known(old.text, old.text), known(new.text, new.text)) for old, new in questions]
        return self._model.judge_all(pairs, threshold=self._threshold)

    def _questions(self, pair: Pair, renumbering: Renumbering) -> Iterator[Question]:
        if pair.verbatim or not (pair.old and pair.new) or self._is_code(pair):
            return
        old_cells = [cell for at in pair.old for cell in self._old.units[at].cells]
        new_cells = [cell for at in pair.new for cell in self._new.units[at].cells]
        if len(pair.old) == len(pair.new) and len(old_cells) == len(new_cells) > 0:
            candidates = list(zip(old_cells, new_cells, strict=True))
        else:
            candidates = [self._without_item_endings(pair)]
        for old, new in candidates:
            updated = renumbering.applied(old, new)
            if key_of(updated.text) != key_of(new.text):
                yield updated, new

    def _without_item_endings(self, pair: Pair) -> Question:
        """When a list gains or loses an item, its "and" and its full stop go to another one."""
        old, new = self._old.excerpt(pair.old), self._new.excerpt(pair.new)
        if not (self._old.units[pair.old[-1]].listing and self._new.units[pair.new[-1]].listing):
            return old, new
        endings = ITEM_ENDING.search(old.text, 1), ITEM_ENDING.search(new.text, 1)
        if endings[0] and endings[1] and endings[0][0] == endings[1][0] == ".":
            return old, new
        old_end, new_end = (ending.start() if ending else None for ending in endings)
        return old.cut(0, old_end), new.cut(0, new_end)

    def _change(self, pair: Pair, answers: Sequence[tuple[Question, Verdict]]) -> Change | None:
        if not pair.old:
            return Change("added", None, self._new.passage(pair.new))
        if not pair.new:
            return Change("removed", self._old.passage(pair.old), None)
        if pair.verbatim:
            return self._moved(pair) if pair.moved else None
        if self._is_code(pair):
            marks = _code_marks(self._old.excerpt(pair.old), self._new.excerpt(pair.new))
            old, new = self._old.passage(pair.old, marks[0]), self._new.passage(pair.new, marks[1])
            return Change("changed", old, new, "the code differs", moved=pair.moved)
        if not answers:
            old_item, new_item = self._without_item_endings(pair)
            reason = "its references follow the new numbering"
            if key_of(old_item.text) == key_of(new_item.text):
                reason = "only the list's punctuation differs"
            return replace(self._moved(pair), kind="reworded", reason=reason, moved=pair.moved)
        return self._judged(pair, answers)

    def _judged(self, pair: Pair, answers: Sequence[tuple[Question, Verdict]]) -> Change:
        refusals = [(question, verdict) for question, verdict in answers if not verdict.same]
        old_marks, new_marks = [], []
        for (old, new), verdict in refusals:
            for difference in verdict.decisive:
                old_spans, new_spans = difference.spans
                old_marks += [old.span(*span) for span in old_spans]
                new_marks += [new.span(*span) for span in new_spans]
        return Change(
            "changed" if refusals else "reworded",
            self._old.passage(pair.old, old_marks),
            self._new.passage(pair.new, new_marks),
            "; ".join(dict.fromkeys(verdict.reason for _, verdict in refusals or answers)),
            tuple(difference for _, verdict in answers for difference in verdict.differences),
            min(verdict.probability for _, verdict in answers),
            pair.moved,
        )

    def _moved(self, pair: Pair) -> Change:
        return Change("moved", self._old.passage(pair.old), self._new.passage(pair.new), moved=True)

    def _share_little(self, pair: Pair) -> bool:
        """Two such sentences were paired in case one rewords the other. If not, one replaced it."""
        old = set(_STEM.findall(self._old.excerpt(pair.old).text.lower()))
        new = set(_STEM.findall(self._new.excerpt(pair.new).text.lower()))
        fewest = min(len(old), len(new))
        return fewest >= FEWEST_STEMS and len(old & new) < LEAST_SHARED * fewest

    def _is_code(self, pair: Pair) -> bool:
        return self._old.units[pair.old[0]].kind == "code"


def _code_marks(old: Excerpt, new: Excerpt) -> tuple[list[Span], list[Span]]:
    """The words that differ, or whole lines where only their spaces do."""
    lines = [code.text.splitlines(keepends=True) for code in (old, new)]
    starts = [[0, *accumulate(map(len, side))] for side in lines]
    marks: tuple[list[Span], list[Span]] = [], []
    edits = SequenceMatcher(None, lines[0], lines[1]).get_opcodes()
    for edit, old_first, old_stop, new_first, new_stop in edits:
        if edit == "equal":
            continue
        before = old.cut(starts[0][old_first], starts[0][old_stop])
        after = new.cut(starts[1][new_first], starts[1][new_stop])
        words = differing(before.text, after.text)
        for found, excerpt, spans in zip(marks, (before, after), words, strict=True):
            found += [excerpt.span(*span) for span in spans]
            if excerpt.text and not any(words):
                found.append(excerpt.span())
    return marks
