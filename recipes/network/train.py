"""Train the student to give the treebanks' trees and the teachers' vectors in one pass."""

import gc
import json
import random
import time
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn.functional import cosine_similarity, cross_entropy

from recipes.network.encoder import by_length, padded, pretrained
from recipes.network.student import Batch, Student
from recipes.network.teach import TEACHERS, Lessons, read_lessons, teachers_tokenizer
from recipes.network.trees import generated, lexicon_of, treebank
from recipes.parser.augment import Tree, retype
from rolevec.syntax.wordpieces import Speller

EPOCHS = 6
GENERATED = 7_000  # Sentences from the grammar, in each epoch
PLAIN_EVERY, FRAGMENTS_EVERY = 3, 3  # Each epoch takes one in so many of these.
BATCH_PIECES = 900
ENCODER_RATE, HEAD_RATE, TOPIC_RATE = 2.5e-4, 2e-3, 2e-4
TOPIC_WORTH = 8.0
SECOND_TEACHERS_SHARE = 0.4
IGNORED = -100  # PyTorch's mark for a place without a target


class Example(NamedTuple):
    tree: Tree
    taught: int | None  # Its row among the teachers' vectors


class Trainer:
    def __init__(self, work: Path, tags: list[str], labels: list[str]) -> None:
        self.tags, self.labels = tags, labels
        self.spell = cache(Speller(work / "tokenizer.json"))
        self.student = Student(_starting_weights(work), len(tags), len(labels))

    def batches(self, trees: list[Tree]) -> list[list[int]]:
        lengths = [2 + sum(len(self.spell(t.text).pieces) for t in tree) for tree in trees]
        return [batch.tolist() for batch in by_length(lengths, BATCH_PIECES)]

    def batch(self, trees: list[Tree]) -> Batch:
        return Batch.of([[token.text for token in tree] for tree in trees], self.spell)

    def targets(self, trees: list[Tree]) -> tuple[torch.Tensor, ...]:
        """Tags, heads and labels. A plain sentence has none."""
        tags, heads, labels = ([[IGNORED] for _ in trees] for _ in range(3))
        for row, tree in enumerate(trees):
            for place, token in enumerate(tree):
                head, label = (0, "root") if token.head == place else (token.head + 1, token.label)
                tags[row].append(self.tags.index(token.tag) if token.tag else IGNORED)
                heads[row].append(head if token.tag else IGNORED)
                labels[row].append(self.labels.index(label) if token.tag else IGNORED)
        return tuple(padded(rows, IGNORED) for rows in (tags, heads, labels))

    def losses(self, examples: list[Example], vectors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        student, trees = self.student, [example.tree for example in examples]
        batch, (tags, heads, labels) = self.batch(trees), self.targets(trees)
        states = student.states(batch)

        features = student.features(states, batch)
        scored = [
            (features.tags.float(), tags),
            (student.arc_scores(features, batch), heads),
            (student.label_scores(features, heads.clamp(min=0)), labels),
        ]
        syntax = sum(cross_entropy(scores.mT, gold, reduction="sum") for scores, gold in scored)

        rows = [row for row, example in enumerate(examples) if example.taught is not None]
        found = student.sentence_vectors(states, batch)[rows]
        misses = 1 - cosine_similarity(found, vectors[[examples[row].taught for row in rows]])
        # Length 1 makes each sentence of a longer text count by its number of words.
        misses = misses + 0.1 * (found.norm(dim=1) - 1) ** 2
        return syntax / (0.5 * BATCH_PIECES), misses.sum() / len(examples)

    @torch.no_grad()
    def start_topic(self, lessons: Lessons) -> None:
        """Least squares puts the topic's head where gradients would take long to."""
        trees = (lessons.gold + lessons.fragments + lessons.plain)[::20]
        means, rows = [], []
        for places in self.batches(trees):
            batch = self.batch([trees[i] for i in places])
            shares = batch.counted / batch.counted.sum(1, keepdim=True).clamp(min=1)
            with torch.autocast("cpu"):
                means.append((self.student.states(batch)[-1] * shares[..., None]).sum(1))
            rows += places
        inputs = torch.nn.functional.pad(torch.cat(means), (0, 1), value=1)
        gram = inputs.T @ inputs + torch.eye(inputs.shape[1])
        solution = torch.linalg.solve(gram, inputs.T @ lessons.vectors[::20][rows])
        self.student.topic.weight.copy_(solution[:-1].T)
        self.student.topic.bias.copy_(solution[-1])

    @torch.no_grad()
    def attachment_score(self, trees: list[Tree]) -> float:
        """LAS, in %, with greedy heads."""
        right, student = 0, self.student.eval()
        for places in self.batches(trees):
            chosen = [trees[i] for i in places]
            batch, (_, heads, labels) = self.batch(chosen), self.targets(chosen)
            with torch.autocast("cpu"):
                features = student.features(student.states(batch), batch)
                found = student.arc_scores(features, batch).argmax(2)
                named = student.label_scores(features, found).argmax(2)
            right += int(((found == heads) & (named == labels)).sum())
        student.train()
        return 100 * right / sum(map(len, trees))


def _starting_weights(work: Path) -> dict[str, torch.Tensor]:
    """Both teachers grew from one checkpoint, so a mean of their weights works, and beats each."""
    first, second = map(pretrained, TEACHERS)
    weights = {name: first[name].lerp(second[name], SECOND_TEACHERS_SHARE) for name in first}
    ours, theirs = Tokenizer.from_file(str(work / "tokenizer.json")), teachers_tokenizer()
    rows = [theirs.token_to_id(ours.id_to_token(row)) for row in range(ours.get_vocab_size())]
    return weights | {"pieces.weight": weights["pieces.weight"][rows]}


def _epochs(lessons: Lessons, rng: random.Random) -> list[list[Example]]:
    lexicon = lexicon_of(lessons.gold, rng)
    every = lessons.gold + lessons.fragments + lessons.plain
    examples = [Example(tree, row) for row, tree in enumerate(every)]
    fragments, plain = len(lessons.gold), len(every) - len(lessons.plain)
    epochs = []
    for n in range(EPOCHS):
        chosen = examples[:fragments]
        chosen += examples[fragments:plain][n % FRAGMENTS_EVERY :: FRAGMENTS_EVERY]
        chosen += examples[plain:][n % PLAIN_EVERY :: PLAIN_EVERY]
        chosen += [Example(generated(lexicon), None) for _ in range(GENERATED)]
        rng.shuffle(chosen)
        epochs.append([Example(retype(tree, rng), row) for tree, row in chosen])
    return epochs


def _optimiser(student: Student) -> torch.optim.Optimizer:
    rates = {"encoder": ENCODER_RATE, "cases": ENCODER_RATE, "topic": TOPIC_RATE}
    groups = [
        {"params": [weight], "lr": rates.get(name.split(".")[0], HEAD_RATE)}
        for name, weight in student.named_parameters()
        if weight.requires_grad
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def train(shared: Path, work: Path) -> None:
    torch.manual_seed(0)
    rng, lessons = random.Random(0), read_lessons(work)
    development = treebank(shared / "treebanks" / "en_ewt-ud-dev.conllu.xz")
    tokens = [token for tree in lessons.gold + development for token in tree]
    names = {
        "tags": sorted({token.tag for token in tokens}),
        "labels": sorted({token.label for token in tokens}),
    }
    (work / "names.json").write_text(json.dumps(names))
    trainer = Trainer(work, **names)
    trainer.start_topic(lessons)

    steps = []
    for examples in _epochs(lessons, rng):
        batches = trainer.batches([example.tree for example in examples])
        rng.shuffle(batches)
        steps += [[examples[i] for i in batch] for batch in batches]
    gc.freeze()  # The collector would otherwise walk all the trees again and again.
    optimiser = _optimiser(trainer.student)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 150, 1 - step / len(steps))
    )
    recent = Counter()
    for step, examples in enumerate(steps, 1):
        with torch.autocast("cpu"):
            syntax, topic = trainer.losses(examples, lessons.vectors)
        (syntax + TOPIC_WORTH * topic).backward()
        torch.nn.utils.clip_grad_norm_(trainer.student.parameters(), 3.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.update(syntax=syntax.item(), topic=topic.item(), steps=1)
        if step in (50, len(steps)) or step % 500 == 0:
            print(
                f"Step {step:,} of {len(steps):,}, {time.process_time():.0f} s:",
                *(f"{name} {recent[name] / recent['steps']:.3f}," for name in ("syntax", "topic")),
                f"LAS {trainer.attachment_score(development[::4]):.1f}",
                flush=True,
            )
            recent.clear()
    save_file(trainer.student.state_dict(), work / "student.safetensors")


def trained(work: Path) -> Trainer:
    trainer = Trainer(work, **json.loads((work / "names.json").read_text()))
    trainer.student.load_state_dict(load_file(work / "student.safetensors"))
    trainer.student.eval()
    return trainer
