"""Learn the links' block by gradient: the words' symbols, the role codes and the common head.

The encoder stays as it is. A paraphrase should beat its foil, and on all other pairs the links
should agree with the words, so that they cost ordinary text nothing.
"""

import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, relu, softplus

from recipes.network.cases import Case, Text
from recipes.network.encoder import WIDTH
from rolevec.composition.lexicon import hashed
from rolevec.composition.role_codes import role_codes, rotation
from rolevec.composition.role_links import Products, codes_of, products
from rolevec.composition.role_settings import RolesSettings
from rolevec.composition.role_words import classify
from rolevec.syntax.language import english
from rolevec.syntax.wordpieces import is_punctuation

INPUTS = 2 * WIDTH + 1  # `Student.word_inputs`, and a 1 for the bias
BATCH = 96


@dataclass(frozen=True)
class Lesson:
    topic_dim: int = 256
    symbol_dim: int = 256
    epochs: int = 3
    rate: float = 2e-3
    share: float = 0.35  # Of the links in a score
    margin: float = 0.1  # By which a paraphrase should beat its foil
    foil_cosine: float = -0.2  # The most that the links of a text and its foil should have
    ranking: float = 1.0  # What each loss is worth
    agreement: float = 10.0
    paraphrases: float = 1.0
    foils: float = 1.0


class Prepared(NamedTuple):
    """A batch of texts, with all that does not change from step to step."""

    inputs: Tensor  # (words, INPUTS)
    closed: Tensor  # Whether a word's symbol is that of its class
    class_symbols: Tensor
    products: Products
    topics: Tensor  # (texts, topic_dim), of length 1


class Links(nn.Module):
    """`Roles` and `NetworkWords`, written so that gradients pass."""

    def __init__(self, topic: nn.Linear, settings: RolesSettings, lesson: Lesson) -> None:
        super().__init__()
        self.settings, dim = settings, lesson.symbol_dim
        self.topic = torch.zeros(lesson.topic_dim, INPUTS)
        self.topic[:, :WIDTH] = topic.weight.detach()[: lesson.topic_dim]
        self.topic[:, -1] = topic.bias.detach()[: lesson.topic_dim]

        # It starts as the static model's block would be on the network's vectors.
        start = torch.from_numpy(rotation(lesson.topic_dim, dim, 0)).T @ self.topic
        self.scales = torch.cat(
            [torch.full((WIDTH,), 0.1), torch.full((WIDTH,), 1.5), torch.ones(1)]
        )
        self.symbols = nn.Parameter(0.5 * start / self.scales)
        codes = role_codes(RolesSettings().correlations, dim) / dim**0.5
        self.codes = nn.Parameter(torch.from_numpy(codes) / 5)
        self.any_head = nn.Parameter(torch.from_numpy(hashed("any head", dim)))

    def prepare(self, texts: list[Text]) -> Prepared:
        parses, language = [text.parse for text in texts], english()
        keys = [(word.text, word.lemma, word.pos) for parse in parses for word in parse.words]
        classes = classify(keys, language, self.settings, len(self.any_head))
        found = products(parses, codes_of(language), self.settings)
        found = Products(*map(torch.tensor, found))

        inputs = torch.cat([text.inputs for text in texts])
        counted = torch.tensor([not is_punctuation(text) for text, _, _ in keys])
        owners = torch.from_numpy(np.repeat(range(len(texts)), [len(t.inputs) for t in texts]))
        sums = torch.zeros(len(texts), INPUTS).index_add(
            0, owners, inputs.float() * counted[:, None]
        )
        closed, class_symbols = torch.from_numpy(classes.closed), torch.from_numpy(classes.symbols)
        return Prepared(inputs, closed, class_symbols, found, normalize(sums @ self.topic.T))

    def forward(self, batch: Prepared) -> Tensor:
        """(texts, symbol_dim): the links' blocks, at the length that `damping` leaves them."""
        settings, found = self.settings, batch.products
        symbols = (batch.inputs @ self.symbol_map().bfloat16().T).float()
        sizes = symbols.norm(dim=1, keepdim=True)
        symbols = symbols * (sizes.clamp(settings.weakest, 1) / sizes)
        symbols = symbols.index_put([batch.closed], batch.class_symbols)
        modifiers = symbols.index_select(0, found.modifying)
        phrases = symbols.index_add(0, found.modified, modifiers, alpha=settings.modifier_share)
        table = torch.cat([symbols, symbols + settings.any_head * self.any_head, phrases])

        bound = table.index_select(0, found.lefts) * table.index_select(0, found.rights).roll(1, 1)
        weights = torch.zeros(len(bound), len(self.codes))
        weights[torch.arange(len(bound)), found.codes] = found.weights.float()
        bound = bound * (weights @ self.role_codes())
        links = torch.zeros(len(batch.topics), bound.shape[1]).index_add(0, found.texts, bound)
        return links / (links.square().sum(dim=1, keepdim=True) + settings.damping).sqrt()

    # Each parameter is kept at the scale at which one rate of learning suits them all.

    def symbol_map(self) -> Tensor:
        return self.symbols * self.scales

    def role_codes(self) -> Tensor:
        return self.codes * 5 * len(self.any_head) ** 0.5

    def word_vectors(self) -> nn.Linear:
        both = torch.cat([self.topic, self.symbol_map()]).detach()
        layer = nn.Linear(INPUTS - 1, len(both))
        layer.load_state_dict({"weight": both[:, :-1], "bias": both[:, -1]})
        return layer


class Step(NamedTuple):
    """The texts of some cases, then their paraphrases, then the foils of those that have one."""

    batch: Prepared
    exact: Tensor
    foiled: Tensor


def steps_of(cases: list[Case], links: Links) -> list[Step]:
    """Cases of like topics go together, so that a batch also has pairs that are somewhat alike."""
    sums = torch.stack([case.text.inputs.float().sum(dim=0) for case in cases])
    groups = _neighbourhoods(normalize(sums @ links.topic.T), torch.arange(len(cases)))
    random.Random(0).shuffle(groups)
    order, steps = torch.cat(groups).tolist(), []
    for start in range(0, len(order) - BATCH, BATCH):
        chosen = [cases[row] for row in order[start : start + BATCH]]
        texts = [case.text for case in chosen] + [case.paraphrase for case in chosen]
        texts += [case.foil for case in chosen if case.foil]
        exact, foiled = torch.tensor([(case.exact, bool(case.foil)) for case in chosen]).T
        steps.append(Step(links.prepare(texts), exact, foiled))
    return steps


def _neighbourhoods(topics: Tensor, rows: Tensor) -> list[Tensor]:
    if len(rows) <= BATCH // 6:
        return [rows]
    axis = torch.pca_lowrank(topics[rows], q=2)[2][:, 0]
    halves = rows[(topics[rows] @ axis).argsort()].chunk(2)
    return [group for half in halves for group in _neighbourhoods(topics, half)]


def loss_of(step: Step, links: Links, lesson: Lesson) -> Tensor:
    blocks, topics = links(step.batch), step.batch.topics
    by_links, by_words = blocks[:BATCH] @ blocks[BATCH:].T, topics[:BATCH] @ topics[BATCH:].T
    scores = by_words.lerp(by_links, lesson.share)
    foils = by_links[step.foiled, BATCH:].diagonal()
    gaps = scores.diagonal()[step.foiled] - scores[step.foiled, BATCH:].diagonal()

    others = ~torch.eye(BATCH, dtype=torch.bool)
    disagreement = (by_links - by_words)[:, :BATCH][others].square().mean()
    wanted = torch.where(step.exact, 1.0, by_words.diagonal())
    return (
        lesson.ranking * softplus(lesson.margin - gaps, beta=20).sum() / BATCH * 10
        + lesson.agreement * disagreement
        + lesson.paraphrases * (by_links.diagonal() - wanted).square().mean()
        + lesson.foils * relu(foils - lesson.foil_cosine).square().sum() / BATCH
    )


def learn(steps: list[Step], links: Links, lesson: Lesson) -> None:
    rng = random.Random(0)
    order = [step for _ in range(lesson.epochs) for step in rng.sample(steps, len(steps))]
    optimiser = torch.optim.Adam(links.parameters(), lesson.rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1 - step / len(order))
    )
    for step in order:
        loss_of(step, links, lesson).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
