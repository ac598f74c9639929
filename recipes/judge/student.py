"""The teacher's network with a smaller vocabulary, in a form that trains quickly on a CPU.

It is DeBERTa (He et al. 2021) without dropout or padding. It projects only the relative positions
that a row has, and its last layer computes only the first piece, which the verdict is read from.
"""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm

TEACHER = "cross-encoder/nli-deberta-v3-xsmall"
ENTAILMENT = 1  # The teacher's classes are contradiction, entailment and neutral.
WIDTH, HEADS, HEAD_WIDTH, INNER, LAYERS, EPSILON = 384, 6, 64, 1536, 12, 1e-7
SCALE = (3 * HEAD_WIDTH) ** -0.5  # Three kinds of score are added up.
FARTHEST = 511  # Greater distances share a position.
FROZEN = 3  # The lowest layers keep the teacher's weights, and the marks enter above them.
MARKS = 6
COMMON_PIECES = 52_000
EMBEDDING_STEP = 0.275  # In standard deviations of a row, which then zips to four bits a number

RENAMED = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def pruned_tokenizer() -> tuple[dict, list[int]]:
    """A tokenizer of the commonest pieces, and their rows in the teacher's table.

    It keeps all of ASCII, and spells any other character that it lacks in bytes, so no two strings
    become one unknown piece. It has no special strings: a user's "[SEP]" is plain text.
    """
    tokenizer = json.loads(Path(hf_hub_download(TEACHER, "tokenizer.json")).read_text("utf-8"))
    vocabulary = tokenizer["model"]["vocab"]  # Special pieces, bytes, then the commonest first
    kept = [
        number
        for number, (piece, _) in enumerate(vocabulary)
        if number < COMMON_PIECES or (len(piece) == 1 and piece.isascii())
    ]
    # The special pieces and the bytes score 0, which would make their names the likeliest reading.
    scored = [
        [piece, round(score, 2) or -1000.0] for piece, score in map(vocabulary.__getitem__, kept)
    ]
    tokenizer["model"] |= {"vocab": scored, "byte_fallback": True}
    # The teacher's NFKC would read x² as x2.
    tokenizer |= {"normalizer": {"type": "NFC"}, "added_tokens": [], "post_processor": None}
    return tokenizer, kept


def position_rows(distances: Tensor) -> Tensor:
    """The row of the position table for each distance: exact below 128, and then logarithmic."""
    size = distances.abs().clamp(1, FARTHEST).double()
    far = torch.ceil(torch.log(size / 128) / torch.log(torch.tensor(FARTHEST / 128)) * 127) + 128
    return (torch.where(size <= 128, distances, far * distances.sign()).long() + 256).clamp(0, 511)


def skew(scores: Tensor) -> Tensor:
    """From (..., n, 2n) to (..., n, n), where [i, j] is the old [i, n - 1 - i + j]."""
    n = scores.shape[-2]
    return scores.flatten(-2)[..., n - 1 : -1].unflatten(-1, (n, 2 * n - 1))[..., :n]


def by_head(states: Tensor) -> Tensor:
    """From (batch, n, WIDTH) to (HEADS, batch, n, HEAD_WIDTH)."""
    return states.unflatten(-1, (HEADS, HEAD_WIDTH)).permute(2, 0, 1, 3).contiguous()


def against(states: Tensor, positions: Tensor) -> Tensor:
    """(HEADS, batch, n, n): each piece's score for its distance from each other piece."""
    scores = states.flatten(1, 2) @ positions.unflatten(-1, (HEADS, HEAD_WIDTH)).permute(1, 2, 0)
    return skew(scores.unflatten(1, states.shape[1:3]))


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)
        self.mix_norm, self.down_norm = nn.LayerNorm(WIDTH, EPSILON), nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, states: Tensor, falling: Tensor, rising: Tensor, last: bool) -> Tensor:
        query, key, value = (by_head(part(states)) for part in (self.query, self.key, self.value))
        scores = (
            (query @ key.mT).float()
            + against(query, self.key(falling))
            + against(key, self.query(rising)).mT
        )
        mixed = ((scores * SCALE).softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        if last:
            states, mixed = states[:, :1], mixed[:, :1]
        states = self.mix_norm(states + self.mix(mixed))
        return self.down_norm(states + self.down(gelu(self.up(states))))


class Student(nn.Module):
    """Starts as the teacher: its log odds that the first passage entails the second."""

    def __init__(self) -> None:
        super().__init__()
        teacher = load_file(hf_hub_download(TEACHER, "model.safetensors"))

        def part(name: str) -> dict[str, Tensor]:
            return {kind: teacher[f"{name}.{kind}"] for kind in ("weight", "bias")}

        # The embeddings are rounded before training, so that the layers learn to read them so.
        # Each is normalised when it is read, so its scale need not be stored.
        table = teacher["deberta.embeddings.word_embeddings.weight"][pruned_tokenizer()[1]]
        table = (table - table.mean(1, keepdim=True)) / table.std(1, keepdim=True)
        self.table = (table / EMBEDDING_STEP).round().clamp(-127, 127).to(torch.int8)
        self.table_norm = part("deberta.embeddings.LayerNorm")
        positions = teacher["deberta.encoder.rel_embeddings.weight"]
        self.positions = layer_norm(
            positions, [WIDTH], **part("deberta.encoder.LayerNorm"), eps=EPSILON
        )

        self.marks = nn.Parameter(torch.zeros(MARKS, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        for number, layer in enumerate(self.layers):
            for ours, theirs in RENAMED.items():
                weights = part(f"deberta.encoder.layer.{number}.{theirs}")
                layer.get_submodule(ours).load_state_dict(weights)
        self.layers[:FROZEN].requires_grad_(False)
        self.blame = nn.Linear(WIDTH, 1)
        nn.init.zeros_(self.blame.weight)
        nn.init.constant_(self.blame.bias, -2.0)
        self.pool, self.classes = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 3)
        self.pool.load_state_dict(part("pooler.dense"))
        self.classes.load_state_dict(part("classifier"))

    def forward(self, pieces: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        """Log odds that a row says the same, (batch,), and that a piece is why not, (batch, n)."""
        n = pieces.shape[1]
        distances = torch.arange(2 * n) - (n - 1)
        falling, rising = (self.positions[position_rows(d)] for d in (-distances, distances))
        states = layer_norm(self.table[pieces].float(), [WIDTH], **self.table_norm, eps=EPSILON)
        for number, layer in enumerate(self.layers):
            if number == FROZEN:
                states = states + self.marks[marks]
            below, states = states, layer(states, falling, rising, last=number == LAYERS - 1)
        with torch.autocast("cpu", enabled=False):
            contradiction, entailment, neutral = self.classes(gelu(self.pool(states[:, 0]))).T
            return entailment - torch.logaddexp(contradiction, neutral), self.blame(below)[..., 0]
