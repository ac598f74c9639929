"""From a batch of texts to their parses and vectors."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.base import Composition, Guesses
from rolevec.errors import InputError
from rolevec.folder import Folder
from rolevec.inputs import Text
from rolevec.syntax.parse import Parse
from rolevec.syntax.parser import Parser, ParserSource, load_parser
from rolevec.syntax.tree import joined


class Analysis(NamedTuple):
    """What a model makes of a batch. Each field has one item for each text."""

    parses: list[Parse]
    vectors: Array  # (n, dim) float32, with rows of length 1 or of zeros
    guesses: list[Guesses]  # Nobody has been warned of these. A Tally does that.


class FrontEnd:
    """Makes the parses of one model. Its parser loads on first use, and serves several threads."""

    def __init__(self, folder: Folder, source: ParserSource | None) -> None:
        self._folder, self._source = folder, source
        self._parser: Parser | None = None
        self._lock = threading.Lock()

    def parse(self, texts: Sequence[Text]) -> list[Parse]:
        language = self._folder.language
        distinct = list(dict.fromkeys(t for t in texts if isinstance(t, str) and t.strip()))
        trees = dict(zip(distinct, self.parser.trees(distinct), strict=True)) if distinct else {}
        return [
            Parse(trees.get(text) or joined([]), language, text)
            if isinstance(text, str)
            else text.in_language(language)
            for text in texts
        ]

    @property
    def parser(self) -> Parser:
        with self._lock:
            if self._parser is None:
                self._parser = self._load()
            return self._parser

    def _load(self) -> Parser:
        source, language = self._source or self._folder.parser, self._folder.language.code
        if source is None and self._folder.network:
            return self._folder.network
        if source is None:
            raise InputError(
                f"This model is for the language {language!r} and has no parser. "
                "Give it parsed text as CoNLL-U, or name a spaCy pipeline with --parser."
            )
        parser = load_parser(source)
        if (spoken := parser.nlp.lang) not in (language, "xx"):
            raise InputError(f"The parser is for {spoken!r}, but the model is for {language!r}.")
        return parser


def analysed(parses: list[Parse], composition: Composition) -> Analysis:
    size = composition.batch_size
    starts = range(0, len(parses) or 1, size)  # Even no texts have vectors of some width.
    batches = [composition.encode(parses[start : start + size]) for start in starts]
    guesses = [guess for batch in batches for guess in batch.guesses]
    return Analysis(parses, stacked([batch.vectors for batch in batches]), guesses)


def stacked(batches: list[Array]) -> Array:
    """A user's composition shows no size in a batch where no text has a vector."""
    if len(batches) == 1:
        return batches[0]
    dim = max(batch.shape[1] for batch in batches)
    return np.vstack([b if b.shape[1] else np.zeros((len(b), dim), np.float32) for b in batches])
