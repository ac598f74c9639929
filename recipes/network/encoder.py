"""MiniLM's encoder in plain PyTorch, for the teachers and the student alike."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import gelu

WIDTH, HEADS, LAYERS, EPSILON = 384, 12, 6, 1e-12
_PARTS = {
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "first_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "second_norm",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm = nn.LayerNorm(WIDTH, EPSILON)
        self.second_norm = nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        by_head = self.qkv(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # On short sentences and a CPU, this is many times as fast as PyTorch's own attention.
        with torch.autocast("cpu", enabled=False):
            queries, keys, values = by_head.float().contiguous()
            scores = queries @ keys.mT * (WIDTH // HEADS) ** -0.5 - 1e4 * ~present[:, None, None]
            attended = (scores.softmax(dim=3) @ values).to(by_head.dtype)
        states = self.first_norm(states + self.mix(attended.transpose(1, 2).flatten(2)))
        return self.second_norm(states + self.narrow(gelu(self.widen(states))))


class Encoder(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.pieces = nn.Embedding(*weights["pieces.weight"].shape).requires_grad_(False)
        self.places = nn.Embedding(*weights["places.weight"].shape)
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.load_state_dict(weights)

    def forward(self, pieces: Tensor, extra: Tensor | float = 0.0) -> list[Tensor]:
        """The states after the embeddings and after each layer. Piece 0 is padding."""
        embedded = self.pieces(pieces) + self.places.weight[: pieces.shape[1]] + extra
        states = [self.norm(embedded)]
        for layer in self.layers:
            states.append(layer(states[-1], pieces != 0))
        return states


def pretrained(name: str) -> dict[str, Tensor]:
    """A sentence transformer's weights, under the names that `Encoder` has for them."""
    bert = load_file(hf_hub_download(name, "model.safetensors"))
    first_segment = bert["embeddings.token_type_embeddings.weight"][0]
    weights = {
        "pieces.weight": bert["embeddings.word_embeddings.weight"],
        "places.weight": bert["embeddings.position_embeddings.weight"] + first_segment,
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for n in range(LAYERS):
            prefix = f"encoder.layer.{n}"
            qkv = [bert[f"{prefix}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
            weights[f"layers.{n}.qkv.{kind}"] = torch.cat(qkv)
            for theirs, ours in _PARTS.items():
                weights[f"layers.{n}.{ours}.{kind}"] = bert[f"{prefix}.{theirs}.{kind}"]
    return weights


def by_length(lengths: Sequence[int], pieces: int) -> Iterator[np.ndarray]:
    """Batches of positions, with like lengths together and about `pieces` pieces in each."""
    order, start = np.argsort(lengths, kind="stable"), 0
    while start < len(order):
        size = max(pieces // lengths[order[start]], 1)
        while size > 1 and size * lengths[order[start : start + size][-1]] > 1.2 * pieces:
            size //= 2
        yield order[start : start + size]
        start += size


def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return torch.from_numpy(table)


@torch.inference_mode()
def pooled(weights: dict[str, Tensor], rows: list[list[int]]) -> Tensor:
    """A sentence transformer's unit vector for each row of pieces."""
    encoder, vectors = Encoder(weights).bfloat16(), torch.empty(len(rows), WIDTH)
    for batch in by_length([len(row) for row in rows], 768):
        pieces = padded([rows[i] for i in batch])
        vectors[batch] = (encoder(pieces)[-1].float() * (pieces != 0)[..., None]).sum(1)
    return nn.functional.normalize(vectors)
