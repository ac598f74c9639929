"""Two versions of a document, with known edits at known places."""

import csv
import lzma
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.datasets import DATA
from rolevec.syntax.segment import sentence_spans

HOSTS = "enwiki-001", "oanc-000", "sotu-000", "onestop-news-000"
LAYOUTS = "plain", "wrapped", "markdown", "clauses"
# Two clauses that can each stand alone
_JOINT = re.compile(r"(?:;|, (?=but |and )) ?(?=(?:but |and )?(?:it|he|she|they|we|there) )")

Span = tuple[int, int]


@dataclass(eq=False)
class Edit:
    """One sentence in its two versions. `kind` is what a reader would call the edit."""

    kind: str
    old: str
    new: str
    source: str = ""
    old_span: Span | None = None
    new_span: Span | None = None


class Planted(NamedTuple):
    old: str
    new: str
    edits: list[Edit]  # Every sentence, touched or not


def rows(path: Path) -> list[dict[str, str]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


class Planter:
    """Running text comes from the corpus, and labelled pairs of sentences from four sets."""

    def __init__(self, shared: Path, seed: int) -> None:
        self._random = random.Random(seed)
        self._hosts = [_paragraphs(shared, name, seed) for name in HOSTS]
        pools: dict[tuple[str, str], list[list[Edit]]] = {}
        for paragraph in _labelled(shared):
            [edit] = [edit for edit in paragraph if edit.source]
            pools.setdefault((edit.kind, edit.source), []).append(paragraph)
        for pool in pools.values():
            self._random.shuffle(pool)
        self._labelled = {
            kind: cycle([cycle(pool) for (of, _), pool in pools.items() if of == kind])
            for kind in ("changed", "reworded")
        }

    def running_text(self, source: int, sentences: int = 0, words: int = 0) -> list[list[Edit]]:
        """Consecutive paragraphs of one source, with at least so many sentences and words."""
        host, paragraphs = self._hosts[source % len(HOSTS)], []
        while sentences > 0 or words > 0:
            paragraph = next(host)
            paragraphs.append([Edit("untouched", text, text) for text in paragraph])
            sentences -= len(paragraph)
            words -= sum(len(text.split()) for text in paragraph)
        return paragraphs

    def planted(self, paragraphs: list[list[Edit]], kinds: list[str], layout: str) -> Planted:
        taken = {edit.old for paragraph in paragraphs for edit in paragraph}
        for kind in kinds:
            if kind in self._labelled:
                self._insert(paragraphs, kind, taken)
            else:
                self._edit(paragraphs, kind)
        edits = [edit for paragraph in paragraphs for edit in paragraph]
        moved = [list(paragraph) for paragraph in paragraphs]
        for place, paragraph in enumerate(paragraphs):
            for edit in (edit for edit in paragraph if edit.kind == "moved"):
                moved[place].remove(edit)
                moved[(place + len(moved) // 2) % len(moved)].append(edit)
        old, new = _written(paragraphs, "old", layout), _written(moved, "new", layout)
        return Planted(old, new, edits)

    def _insert(self, paragraphs: list[list[Edit]], kind: str, taken: set[str]) -> None:
        # A long document can use up a small set, and then the next set stands in.
        offered = (found for pool in islice(self._labelled[kind], 4) for found in islice(pool, 500))
        fresh = next(found for found in offered if not taken & {edit.old for edit in found})
        taken |= {edit.old for edit in fresh}
        copies = [Edit(edit.kind, edit.old, edit.new, edit.source) for edit in fresh]
        if len(copies) > 1:
            paragraphs.insert(self._random.randrange(len(paragraphs)), copies)
        else:
            paragraph = self._random.choice(paragraphs)
            paragraph.insert(self._random.randint(0, len(paragraph)), *copies)

    def _edit(self, paragraphs: list[list[Edit]], kind: str) -> None:
        """The text's own sentences are used, so that their neighbours are on the same topic."""
        free = [edit for paragraph in paragraphs for edit in paragraph if edit.kind == "untouched"]
        if kind in ("split", "joined"):
            free = [edit for edit in free if _JOINT.search(edit.old)]
        if not free:
            return
        edit = self._random.choice(free)
        edit.kind = kind
        if kind in ("split", "joined"):
            first, second = _JOINT.split(edit.old, maxsplit=1)
            halves = f"{first}. {second[0].upper()}{second[1:]}"
            edit.old, edit.new = (edit.old, halves) if kind == "split" else (halves, edit.old)
        elif kind in ("added", "removed"):
            edit.old, edit.new = ("", edit.old) if kind == "added" else (edit.old, "")


def _paragraphs(shared: Path, name: str, seed: int) -> Iterator[list[str]]:
    with lzma.open(shared / f"corpus/text/{name}.txt.xz", "rt", encoding="utf-8") as file:
        lines = [" ".join(line.split()) for line in islice(file, 8_000)]
    start = random.Random(seed).randrange(len(lines))
    for line in cycle(lines[start:] + lines[:start]):
        sentences = _cut(line)
        if len(sentences) > 1 and all(text[0].isupper() and text[-1] == "." for text in sentences):
            yield sentences


def _cut(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _labelled(shared: Path) -> Iterator[list[Edit]]:
    """Edited sentences, alone or in their own paragraphs. The judge was trained on none."""
    for row in rows(DATA / "roles-test.tsv"):
        yield from _in_paragraph("reworded", row["target"], row["paraphrase"], "roles-test")
        yield from _in_paragraph("changed", row["target"], row["foil"], "roles-test")
    for row in rows(DATA / "one-word-changes.tsv"):
        stop = {"question": "?", "command": "."}.get(row["style"], "")
        old, new = (text[0].upper() + text[1:] + stop for text in (row["a"], row["b"]))
        yield from _in_paragraph("changed", old, new, "One word changed")
    for row in rows(shared / "pairs/summedits/dev.tsv.xz"):
        kind = "reworded" if row["label"] == "1" else "changed"
        yield from _in_paragraph(kind, row["a"], row["b"], "SummEdits")
    for row in rows(shared / "pairs/condaqa_passage/dev.tsv.xz"):
        kind = "reworded" if row["label"] == "1" else "changed"
        yield from _in_paragraph(kind, row["a"], row["b"], "CondaQA")


def _in_paragraph(kind: str, old: str, new: str, source: str) -> Iterator[list[Edit]]:
    """Only where one sentence was edited, so that the label has a place."""
    before, after = _cut(old), _cut(new)
    if len(before) == len(after) and old[0].isupper() and {old[-1], new[-1]} <= {".", "?"}:
        edits = [
            Edit("untouched", a, b) if a == b else Edit(kind, a, b, source)
            for a, b in zip(before, after, strict=True)
        ]
        if sum(edit.kind == kind for edit in edits) == 1:
            yield edits


def _written(paragraphs: list[list[Edit]], side: str, layout: str) -> str:
    """The new version has another width and other numbers. This notes each sentence's span."""
    text, number = "", 0 if side == "old" else 1
    for place, paragraph in enumerate(paragraphs):
        if layout == "markdown" and place % 4 == 0:
            text += f"## {place // 4 + 1}. Topic {chr(ord('A') + place // 4 % 26)}\n\n"
        edits = [edit for edit in paragraph if getattr(edit, side)]
        if edits and layout == "clauses":
            text += f"{(number := number + 1)}. "
        for edit in edits:
            sentence = getattr(edit, side)
            setattr(edit, f"{side}_span", (len(text), len(text) + len(sentence)))
            gap = "\n\n" if edit is edits[-1] else " "
            text += sentence + gap
    if layout == "plain":
        return text
    width = 72 if side == "old" else 60
    # A line break takes the place of a space, so that the spans hold.
    return re.sub(rf"(?m)(?=.{{{width + 1}}})(.{{1,{width}}}) ", "\\1\n", text)
