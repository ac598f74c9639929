"""The bundled network, which reads two passages together and scores whether they say the same."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rolevec.judging.windows import windows
from rolevec.runtime import Session, unpadded_batches

if TYPE_CHECKING:
    from tokenizers import Tokenizer

BUNDLED = Path(__file__).parents[1] / "data" / "judge"
START, SEPARATOR = 1, 2  # The pieces that open a row and close each passage
BATCH_PIECES = 256  # The activations of a batch stay in the processor's cache.
UNTOUCHED = 5  # The mark of a piece that has the same neighbours in both passages
DOUBT = 2.0  # Log odds nearer to 0 than this are averaged with those of the other order.


class Answer(NamedTuple):
    """Log odds that a pair says the same, and how likely each changed piece is to be why not."""

    logit: float
    blame: dict[int, float]


class Row(NamedTuple):
    """The network's input for one pair: word pieces, and a mark for each."""

    pieces: list[int]
    marks: list[int]


def row(first: list[int], second: list[int]) -> Row:
    """Two passages' pieces in one row."""
    pieces = [START, *first, SEPARATOR, *second, SEPARATOR]
    return Row(pieces, [0, *_marks(first, second), 0, *_marks(second, first), 0])


def _marks(own: list[int], other: list[int]) -> list[int]:
    """Where two passages part, so that the network need not search for it.

    A piece has 1 if the other passage lacks it, and otherwise 2, plus 1 if it follows the same
    piece there, plus 2 if it precedes the same piece.
    """
    known, neighbours = set(other), set(pairwise([START, *other, SEPARATOR]))
    kept = [pair in neighbours for pair in pairwise([START, *own, SEPARATOR])]
    return [
        2 + before + 2 * after if piece in known else 1
        for piece, (before, after) in zip(own, pairwise(kept), strict=True)
    ]


class Network:
    """A folder with `network.onnx` and `tokenizer.json`, which are read on their first use."""

    def __init__(self, folder: Path = BUNDLED) -> None:
        self.folder = folder
        self._session = Session(folder / "network.onnx")

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self.folder / "tokenizer.json"))

    def pieces(self, text: str) -> list[int]:
        """A text's word pieces. A character that has none is spelt in bytes."""
        clean = " ".join(text.encode(errors="backslashreplace").decode().split())
        pieces: list[int] = self._tokenizer.encode(clean, add_special_tokens=False).ids
        return pieces

    def read(self, rows: Sequence[Row]) -> list[Answer]:
        """The answer for each row, which does not depend on the other rows."""
        answers = {}
        for batch in unpadded_batches([len(each.pieces) for each in rows], BATCH_PIECES):
            inputs = {
                "pieces": np.array([rows[position].pieces for position in batch], np.int64),
                "marks": np.array([rows[position].marks for position in batch], np.int64),
            }
            logits, blames = self._session.run(inputs)
            for position, logit, blame in zip(batch, logits.tolist(), blames.tolist(), strict=True):
                answers[position] = Answer(logit, _by_piece(rows[position], blame))
        return [answers[position] for position in range(len(rows))]

    def ask(self, pairs: Sequence[tuple[str, str]]) -> list[Answer]:
        """For each pair of passages, in either order, the answer for its least alike part."""
        parts = [
            (number, part)
            for number, pair in enumerate(pairs)
            for part in windows(*sorted(map(self.pieces, pair), key=lambda x: (len(x), x)))
        ]
        answers = self.read([row(first, second) for _, (first, second) in parts])
        doubtful = [at for at, answer in enumerate(answers) if abs(answer.logit) < DOUBT]
        again = self.read([row(*reversed(parts[at][1])) for at in doubtful])
        for at, second in zip(doubtful, again, strict=True):
            answers[at] = answers[at]._replace(logit=(answers[at].logit + second.logit) / 2)

        worst: dict[int, Answer] = {}
        for (number, _), answer in zip(parts, answers, strict=True):
            worst[number] = min(worst.get(number, answer), answer, key=lambda each: each.logit)
        return list(worst.values())


def _by_piece(read: Row, blames: list[float]) -> dict[int, float]:
    found: dict[int, float] = {}
    for piece, mark, blame in zip(*read, blames, strict=True):
        if 0 < mark < UNTOUCHED:
            found[piece] = max(blame, found.get(piece, 0.0))
    return found
