"""The student: one encoder, with heads for tags, for trees and for word vectors."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from recipes.network.encoder import WIDTH, Encoder, padded
from recipes.network.teach import TAUGHT
from rolevec.syntax.wordpieces import CASES, END, INNER, START, Spelling, is_punctuation

SYNTAX_LAYERS = 3, 4, 5  # The last layer has traded the syntax for the topic.
HIDDEN, ARC, LABEL = 384, 128, 96
ARC_SCALE, DISTANCE_SCALE = 0.25, 4.0  # These set how fast each of the two learns.
FARTHEST = 24  # Heads that are more words away share one bias.


class Batch(NamedTuple):
    pieces: Tensor  # (sentences, pieces)
    cases: Tensor
    counted: Tensor  # Whether a piece belongs to a word that is no punctuation
    firsts: Tensor  # (sentences, 1 + words): START, which stands for the root, and first pieces

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], spell: Callable[[str], Spelling]) -> "Batch":
        rows = []
        for words in sentences:
            pieces, cases, counted, firsts = [START], [INNER], [0], [0]
            for word in words:
                spelling = spell(word)
                firsts.append(len(pieces))
                pieces += spelling.pieces
                cases += spelling.cases
                counted += [not is_punctuation(word)] * len(spelling.pieces)
            rows.append(([*pieces, END], [*cases, INNER], [*counted, 0], firsts))
        return cls(*map(padded, zip(*rows, strict=True)))


class Features(NamedTuple):
    """Each is (sentences, 1 + words, size). A word has one as a dependent, and one as a head."""

    tags: Tensor
    arc_dependents: Tensor
    arc_heads: Tensor
    label_dependents: Tensor
    label_heads: Tensor


class Student(nn.Module):
    def __init__(self, weights: dict[str, Tensor], tags: int, labels: int) -> None:
        super().__init__()
        self.encoder = Encoder(weights)
        self.cases = nn.Parameter(torch.zeros(len(CASES), WIDTH))
        self.topic = nn.Linear(WIDTH, TAUGHT)
        self.hidden = nn.Linear(len(SYNTAX_LAYERS) * WIDTH, HIDDEN)
        self.sizes = [tags, ARC, ARC, LABEL, LABEL]
        self.split = nn.Linear(HIDDEN, sum(self.sizes))
        self.distances = nn.Parameter(torch.zeros(2 * FARTHEST + 1))
        self.labels = nn.Linear(LABEL, labels)
        self.dropout = nn.Dropout(0.15)

    def states(self, batch: Batch) -> list[Tensor]:
        return self.encoder(batch.pieces, self.cases[batch.cases])

    def sentence_vectors(self, states: list[Tensor], batch: Batch) -> Tensor:
        """The mean of the pieces' vectors."""
        shares = batch.counted / batch.counted.sum(1, keepdim=True).clamp(min=1)
        return self.topic((states[-1] * shares[..., None]).sum(1)).float()

    def word_inputs(self, states: list[Tensor], batch: Batch) -> Tensor:
        """What a word's vector is made from: each piece in context, and as it stands alone."""
        return torch.cat([states[-1], self.encoder.pieces(batch.pieces)], dim=2)

    def features(self, states: list[Tensor], batch: Batch) -> Features:
        sentences = torch.arange(len(batch.firsts))[:, None]
        words = torch.cat([states[n][sentences, batch.firsts] for n in SYNTAX_LAYERS], dim=2)
        hidden = self.dropout(self.hidden(self.dropout(words)).relu())
        return Features(*self.split(hidden).split(self.sizes, dim=2))

    def arc_scores(self, features: Features, batch: Batch) -> Tensor:
        """(sentences, dependent, head)"""
        places = torch.arange(batch.firsts.shape[1])
        offsets = (places - places[:, None]).clamp(-FARTHEST, FARTHEST)
        bias = self.distances[offsets + FARTHEST] * (places > 0)
        scores = (features.arc_dependents @ features.arc_heads.mT).float()
        scores = ARC_SCALE * scores + DISTANCE_SCALE * bias
        absent = (batch.firsts == 0) & (places > 0)
        return scores.masked_fill(absent[:, None] | (offsets == 0), -1e4)

    def label_scores(self, features: Features, heads: Tensor) -> Tensor:
        of_heads = features.label_heads[torch.arange(len(heads))[:, None], heads]
        return self.labels((features.label_dependents + of_heads).relu()).float()
