"""Learn the links' block by gradient: symbols' shifts, role codes, the common head and the votes.

The encoder stays as it is. A paraphrase should beat its foil, and a reversal should score low. On
all other pairs the links should leave the words' score alone, and so cost ordinary text little.
"""

import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, relu, softplus

import rolevec
from recipes.network.cases import Case, Text
from recipes.network.encoder import WIDTH
from rolevec.composition.lexicon import hashed
from rolevec.composition.role_links import Products, codes_of, products
from rolevec.composition.role_settings import RolesSettings
from rolevec.syntax.language import english
from rolevec.syntax.wordpieces import is_punctuation

INPUTS = 2 * WIDTH + 1  # `Student.word_inputs`, and a 1 for the bias
TOPIC_DIM = 256
LEAST_STRENGTH = 0.2
BATCH = 96
# The inputs differ in size. With these factors, one rate of learning suits all their weights.
_SCALES = torch.cat([torch.full((WIDTH,), 0.1), torch.full((WIDTH,), 1.5), torch.ones(1)])


@dataclass(frozen=True)
class Lesson:
    epochs: int = 1
    # Rates of learning. The static block is a good start, and fast learning would lose its detail.
    shift_rate: float = 6e-5
    code_rate: float = 1.5e-2
    head_rate: float = 2e-3
    vote_rate: float = 3e-2

    share: float = 0.45  # Of the links in a score, at full strength
    margin: float = 0.05  # By which a paraphrase should beat its foil
    reversal_score: float = 0.25  # The most that a reversal should score

    # What each loss is worth
    ranking: float = 20.0
    reversals: float = 8.0
    paraphrases: float = 25.0
    agreement: float = 5.0
    needless_strength: float = 0.15


class Prepared(NamedTuple):
    """A batch of texts, with all that does not change from step to step."""

    inputs: Tensor  # (words, INPUTS)
    mean_inputs: Tensor  # (texts, INPUTS)
    static_symbols: Tensor
    rows: Tensor  # For each word, its static symbol
    products: Products
    topics: Tensor  # (texts, TOPIC_DIM), of length 1


class Links(nn.Module):
    """`Roles` and `NetworkWords`, written so that gradients pass. It starts as the static block."""

    def __init__(self, topic: nn.Linear, settings: RolesSettings) -> None:
        super().__init__()
        self.settings, self.static = settings, rolevec.load(fast=True).composer("roles").source
        self.topic = torch.zeros(TOPIC_DIM, INPUTS)
        self.topic[:, :WIDTH] = topic.weight.detach()[:TOPIC_DIM]
        self.topic[:, -1] = topic.bias.detach()[:TOPIC_DIM]
        self.shifts = nn.Parameter(torch.zeros(settings.link_dim, INPUTS))
        self.votes = nn.Parameter(torch.zeros(INPUTS))
        self.codes = nn.Parameter(torch.tensor(self.static.codes))
        self.any_head = nn.Parameter(torch.tensor(hashed("any head", settings.link_dim)))

    def prepare(self, texts: list[Text]) -> Prepared:
        parses = [text.parse for text in texts]
        words = self.static.read(parses)
        found = products(words.words, codes_of(english()), self.settings)
        counted = [not is_punctuation(word) for parse in parses for word in parse.tokens.texts]

        inputs = torch.cat([text.inputs for text in texts])
        sums = torch.zeros(len(texts), INPUTS).index_add(
            0, torch.from_numpy(words.words.owners), inputs.float() * torch.tensor(counted)[:, None]
        )
        return Prepared(
            inputs,
            torch.stack([text.inputs.float().mean(dim=0) for text in texts]),
            torch.from_numpy(words.symbols(np.arange(len(words.words.keys)))).bfloat16(),
            torch.from_numpy(words.rows),
            Products(*map(torch.tensor, found)),
            normalize(sums @ self.topic.T),
        )

    def forward(self, batch: Prepared) -> Tensor:
        """(texts, link_dim): the links' blocks, as long as `damping` and the votes leave them."""
        settings, found = self.settings, batch.products
        shifts = batch.inputs @ (self.shifts * _SCALES).bfloat16().T
        symbols = batch.static_symbols[batch.rows].float() + shifts.float()
        modifiers = symbols.index_select(0, found.modifying)
        phrases = symbols.index_add(0, found.modified, modifiers, alpha=settings.modifier_share)
        table = torch.cat([symbols, symbols + settings.any_head * self.any_head, phrases])

        bound = table.index_select(0, found.lefts) * table.index_select(0, found.rights).roll(1, 1)
        weights = torch.zeros(len(bound), len(self.codes))
        weights[torch.arange(len(bound)), found.codes] = found.weights.float()
        bound = bound * (weights @ self.codes)
        links = torch.zeros(len(batch.topics), bound.shape[1]).index_add(0, found.texts, bound)

        damped = (links.square().sum(dim=1) + settings.damping).sqrt()
        logistic = (batch.mean_inputs @ (self.votes * _SCALES)).sigmoid()
        strengths = LEAST_STRENGTH + (1 - LEAST_STRENGTH) * logistic
        return links * (strengths / damped)[:, None]

    def word_vectors(self) -> nn.Linear:
        whole = torch.vstack([self.topic, self.shifts * _SCALES, self.votes * _SCALES]).detach()
        layer = nn.Linear(INPUTS - 1, len(whole))
        layer.load_state_dict({"weight": whole[:, :-1], "bias": whole[:, -1]})
        return layer


class Step(NamedTuple):
    """The texts of some cases, then their paraphrases, then the foils of those that have one."""

    batch: Prepared
    exact: Tensor
    foiled: Tensor
    reversed: Tensor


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
        kinds = torch.tensor([(case.exact, bool(case.foil), case.is_reversal) for case in chosen])
        steps.append(Step(links.prepare(texts), *kinds.T))
    return steps


def _neighbourhoods(topics: Tensor, rows: Tensor) -> list[Tensor]:
    if len(rows) <= BATCH // 6:
        return [rows]
    axis = torch.pca_lowrank(topics[rows], q=2)[2][:, 0]
    halves = rows[(topics[rows] @ axis).argsort()].chunk(2)
    return [group for half in halves for group in _neighbourhoods(topics, half)]


def loss_of(step: Step, links: Links, lesson: Lesson) -> Tensor:
    blocks, topics = links(step.batch), step.batch.topics
    vectors = normalize(
        torch.hstack([topics * (1 - lesson.share) ** 0.5, blocks * lesson.share**0.5])
    )
    scores, by_words = vectors[:BATCH] @ vectors[BATCH:].T, topics[:BATCH] @ topics[BATCH:].T
    paraphrases, foils = scores.diagonal(), scores[step.foiled, BATCH:].diagonal()

    unranked = softplus(lesson.margin - (paraphrases[step.foiled] - foils), beta=30)
    too_near = relu(foils - lesson.reversal_score)[step.reversed[step.foiled]]
    lowered = by_words.diagonal() - paraphrases
    lowered = torch.where(step.exact, relu(lowered), lowered)  # An exact one may well gain.
    needless = blocks[:BATCH][~step.reversed]

    # Of the unrelated pairs, those that are most alike matter most, as they would in a search.
    unrelated = ~torch.eye(BATCH, dtype=torch.bool)
    moved, alike = (scores - by_words)[:, :BATCH][unrelated], by_words[:, :BATCH][unrelated]
    worths = 0.1 + relu(alike)

    by_case = (
        lesson.ranking * unranked.sum()
        + lesson.reversals * too_near.square().sum()
        + lesson.paraphrases * lowered.square().sum()
        + lesson.needless_strength * needless.square().sum()
    )
    return by_case / BATCH + lesson.agreement * (moved.square() * worths).sum() / worths.sum()


def learn(steps: list[Step], links: Links, lesson: Lesson) -> None:
    rng = random.Random(0)
    order = [step for _ in range(lesson.epochs) for step in rng.sample(steps, len(steps))]
    rates = [
        (links.shifts, lesson.shift_rate),
        (links.codes, lesson.code_rate),
        (links.any_head, lesson.head_rate),
        (links.votes, lesson.vote_rate),
    ]
    optimiser = torch.optim.Adam([{"params": [weight], "lr": rate} for weight, rate in rates])
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1 - step / len(order))
    )
    for step in order:
        loss_of(step, links, lesson).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
