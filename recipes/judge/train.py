"""Fine-tune the student to say in one pass whether two passages say the same."""

import math
import random
import time
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from recipes.judge.examples import Example
from recipes.judge.student import FROZEN, Student
from rolevec.judging.network import UNTOUCHED, Network, Row, row
from rolevec.runtime import unpadded_batches

PIECES_IN_A_STEP = 768
RATE, NEW_RATE = 7e-5, 1.5e-3  # For the teacher's weights, and for those that start from nothing
BLAME_WEIGHT = 0.1
LAYER_DECAY = 0.93  # Each layer learns this much more slowly than the one above it.
SMOOTHING = 0.01  # Generated labels are sometimes wrong.
LONGER_FIRST = 0.3
STEPS_IN_A_CHECKPOINT = 250

Schedule = dict[int, float]  # The share of the rate at some steps. Training ends before the last.


def rows(examples: list[Example], reader: Network, rng: random.Random) -> list[Row]:
    """Mostly with the shorter passage first, as the judge asks first.

    That way round, the teacher's entailment already fails where a fact was added.
    """
    pairs = (
        sorted(map(reader.pieces, (e.a, e.b)), key=len, reverse=rng.random() < LONGER_FIRST)
        for e in examples
    )
    return [row(*pair) for pair in pairs]


def culprits(example: Example, read: Row, reader: Network) -> torch.Tensor:
    """For each piece, 1 if it changed the meaning and 0 if not. NaN where nobody knows."""
    guilty = set(reader.pieces(example.culprits)) if example.target < 0.3 else set()
    known = guilty or example.target > 0.9
    return torch.tensor([
        float(piece in guilty) if known and 0 < mark < UNTOUCHED else math.nan
        for piece, mark in zip(*read, strict=True)
    ])  # fmt: skip


def optimiser(student: Student) -> torch.optim.Optimizer:
    groups = [
        {"params": [student.marks, *student.blame.parameters()], "lr": NEW_RATE},
        {"params": [*student.pool.parameters(), *student.classes.parameters()], "lr": RATE},
    ]
    for depth, layer in enumerate(reversed(student.layers[FROZEN:])):
        groups.append({"params": [*layer.parameters()], "lr": RATE * LAYER_DECAY**depth})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.0, fused=True)


def train(
    student: Student,
    examples: list[Example],
    schedule: Schedule,
    reader: Network,
    checkpoint: Path,
    seed: int,
) -> None:
    """Part of one pass over the examples, from the checkpoint if there is one."""
    rng = random.Random(seed)
    examples = rng.sample(examples, len(examples))
    inputs = rows(examples, reader, rng)
    targets = torch.tensor([example.target for example in examples]).clamp(SMOOTHING, 1 - SMOOTHING)
    # A step has two batches, since pairs of one length tend to be of one kind.
    halves = list(unpadded_batches([len(pieces) for pieces, _ in inputs], PIECES_IN_A_STEP // 2))
    rng.shuffle(halves)
    steps = list(zip(halves[::2], halves[1::2], strict=False))
    usual_size = len(examples) / len(steps)
    steps = steps[: max(schedule) - 1]

    adam, done, losses = optimiser(student), 0, []
    rates = [group["lr"] for group in adam.param_groups]
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        student.load_state_dict(saved["student"])
        adam.load_state_dict(saved["adam"])
        done = saved["done"]

    has_bfloat16 = torch.backends.cpu.get_cpu_capability() == "AVX512"  # Else it is far slower.
    for step in range(done + 1, len(steps) + 1):
        share = float(np.interp(step, [*schedule], [*schedule.values()]))
        for group, rate in zip(adam.param_groups, rates, strict=True):
            group["lr"] = rate * share
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            outputs = [
                student(
                    torch.tensor([inputs[n].pieces for n in half]),
                    torch.tensor([inputs[n].marks for n in half]),
                )
                for half in steps[step - 1]
            ]
        wanted = torch.cat([targets[half] for half in steps[step - 1]])
        logits, blame = (
            torch.cat([x.flatten() for x in part]) for part in zip(*outputs, strict=True)
        )
        guilt = torch.cat(
            [culprits(examples[n], inputs[n], reader) for half in steps[step - 1] for n in half]
        )
        known = ~guilt.isnan()
        loss = binary_cross_entropy_with_logits(logits, wanted, reduction="sum") / usual_size
        blame_loss = (
            binary_cross_entropy_with_logits(blame[known], guilt[known], reduction="sum")
            / usual_size
        )
        (loss + BLAME_WEIGHT * blame_loss).backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 2.0)
        adam.step()
        adam.zero_grad()
        losses.append(loss.item())

        if step % STEPS_IN_A_CHECKPOINT == 0 or step == len(steps):
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"student": student.state_dict(), "adam": adam.state_dict(), "done": step}, partial
            )
            partial.replace(checkpoint)
            mean, losses = sum(losses) / len(losses), []
            print(
                f"Step {step} of {len(steps)}: loss {mean:.3f}, {time.process_time():.0f} s",
                flush=True,
            )
