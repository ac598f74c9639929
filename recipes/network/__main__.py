"""Train the network from start to end, and write the folder that `recipes.bundle` takes.

python -m recipes.network SHARED WORK

The result is WORK/network. A stage whose last file is in WORK is not run again.
"""

import argparse
from pathlib import Path

import torch
from torch import nn

from recipes.network.cases import cases
from recipes.network.export import export
from recipes.network.links import INPUTS, LEAST_STRENGTH, Lesson, Links, learn, steps_of
from recipes.network.settings import WHILE_LEARNING
from recipes.network.teach import teach, write_tokenizer
from recipes.network.train import Trainer, train, trained
from rolevec.arrays import pack
from rolevec.formats.components import write_component
from rolevec.syntax.transformer import Transformer


def bare_network(trainer: Trainer, work: Path) -> Transformer:
    """In place of a word's vector, it gives the inputs from which that will be made."""
    unchanged = nn.Linear(INPUTS - 1, INPUTS)
    identity = torch.eye(INPUTS)
    unchanged.load_state_dict({"weight": identity[:, :-1], "bias": identity[:, -1]})
    export(trainer, unchanged, work, work / "bare")
    return Transformer(work / "bare")


def write_network(trainer: Trainer, links: Links, work: Path) -> None:
    export(trainer, links.word_vectors(), work, work / "network")
    learnt = {"codes": links.codes, "any_head": links.any_head}
    arrays = [(name, array.detach().numpy()) for name, array in learnt.items()]
    arrays.append(("about", pack({"seed": links.settings.seed, "least_strength": LEAST_STRENGTH})))
    write_component(work / "network" / "links.safetensors", arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    shared, work = args.shared, args.work

    work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # Sums then come in one order, and the seed fixes the result.
    if not (work / "lessons.json").exists():
        write_tokenizer(work / "tokenizer.json")
        teach(shared, work)
    if not (work / "student.safetensors").exists():
        train(shared, work)

    trainer = trained(work)
    found = cases(shared, bare_network(trainer, work))
    torch.manual_seed(0)
    links = Links(trainer.student.topic, WHILE_LEARNING)
    learn(steps_of(found, links), links, Lesson())
    write_network(trainer, links, work)


if __name__ == "__main__":
    main()
