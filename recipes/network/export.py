"""Write the student as an int8 ONNX graph, with the other files that `Transformer` reads.

The graph is built node by node. Its scales of quantisation are fixed, since those that ONNX
Runtime's own quantiser works out at run time would make a text's vector depend on its batch.
"""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from recipes.network.encoder import EPSILON, HEADS, Layer
from recipes.network.student import ARC_SCALE, DISTANCE_SCALE, SYNTAX_LAYERS
from recipes.network.teach import read_lessons
from recipes.network.train import Trainer
from rolevec.formats.components import write_component
from rolevec.syntax.parser import BUNDLED
from rolevec.syntax.transformer import GRAPH
from rolevec.syntax.wordpieces import WINDOW

# Seven bits: with eight, sums overflow on processors that lack VNNI. They also zip better.
WEIGHT_LEVELS = 63
PIECE_LEVELS = 63
SMOOTHING = 0.8  # How far channels are evened out. At 0.5, vectors stray five times as far.
CALIBRATING_EVERY = 60  # One in so many training sentences sets the scales.

Ranges = dict[nn.Module, tuple[Tensor, Tensor]]


class Graph:
    def __init__(self, ranges: Ranges) -> None:
        self.ranges = ranges
        self.nodes, self.constants = [], []

    def node(self, kind: str, *inputs: object, outputs: int = 1, **attributes: object) -> str:
        """An input is an earlier node's name, or else a constant."""
        names = [f"node{len(self.nodes)}.{n}" for n in range(outputs)]
        inputs = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain, _, kind = kind.rpartition(".")
        self.nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names[0] if outputs == 1 else names

    def linear(self, inputs: str, layer: nn.Linear) -> str:
        """Channels whose values are large are shrunk first, and their weights grown to match."""
        lowest, highest = self.ranges[layer]
        weight = layer.weight.detach()
        reach = torch.maximum(-lowest, highest).clamp(min=1e-3)
        shrink = weight.abs().amax(dim=0).clamp(min=1e-3) ** (1 - SMOOTHING) / reach**SMOOTHING
        low, high = (lowest * shrink).min().clamp(max=0), (highest * shrink).max()
        step = np.float32((high - low) / 255)
        zero = np.uint8(round(float(-low / step)))
        quantised = self.node("QuantizeLinear", self.node("Mul", inputs, shrink), step, zero)
        rows, scales = _quantised(weight / shrink, WEIGHT_LEVELS)
        operands = quantised, rows.T, step, scales, zero, "", layer.bias
        return self.node("com.microsoft.MatMulIntegerToFloat", *operands)

    def normalised(self, norm: nn.LayerNorm, *terms: str) -> str:
        # With Add, ONNX Runtime would fuse the two into a kernel that is ten times as slow.
        total = self.node("Sum", *terms)
        return self.node("LayerNormalization", total, norm.weight, norm.bias, epsilon=EPSILON)

    def layer(self, states: str, layer: Layer) -> str:
        qkv = self.node("Split", self.linear(states, layer.qkv), outputs=3, axis=2)
        attended = self.node("com.microsoft.MultiHeadAttention", *qkv, num_heads=HEADS)
        states = self.normalised(layer.first_norm, states, self.linear(attended, layer.mix))
        widened = self.node("com.microsoft.Gelu", self.linear(states, layer.widen))
        return self.normalised(layer.second_norm, states, self.linear(widened, layer.narrow))

    def _constant(self, value: object) -> str:
        array = np.array(value.detach().numpy() if isinstance(value, Tensor) else value, order="C")
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def _quantised(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(dim=1).clamp(min=1e-9) / levels
    return (rows / scales[:, None]).round().to(torch.int8), scales


@torch.no_grad()
def _ranges(trainer: Trainer, work: Path, word_vectors: nn.Linear) -> Ranges:
    """The least and greatest value that each input of each linear map takes."""
    ranges: Ranges = {}

    def observe(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        values = inputs[0].flatten(0, 1).float()
        lowest, highest = ranges.get(layer, (values[0], values[0]))
        ranges[layer] = lowest.minimum(values.amin(0)), highest.maximum(values.amax(0))

    student, lessons = trainer.student, read_lessons(work)
    layers = [*student.modules(), word_vectors]
    hooks = [m.register_forward_pre_hook(observe) for m in layers if isinstance(m, nn.Linear)]
    trees = (lessons.gold + lessons.fragments + lessons.plain)[::CALIBRATING_EVERY]
    for places in trainer.batches(trees):
        batch = trainer.batch([trees[i] for i in places])
        with torch.autocast("cpu"):
            states = student.states(batch)
            student.features(states, batch)
            word_vectors(student.word_inputs(states, batch))
    for hook in hooks:
        hook.remove()
    return ranges


def _graph(trainer: Trainer, word_vectors: nn.Linear, ranges: Ranges) -> bytes:
    student, graph = trainer.student, Graph(ranges)
    encoder, node = student.encoder, graph.node
    table, scales = _quantised(encoder.pieces.weight, PIECE_LEVELS)
    rows = node("Cast", node("Gather", table, "pieces"), to=TensorProto.FLOAT)
    embedded = node("Mul", rows, node("Gather", scales[:, None], "pieces"))
    places = node(
        "Slice", encoder.places.weight[: WINDOW + 2], [0], node("Shape", "pieces", start=1)
    )
    cases = node("Gather", student.cases, "cases")
    states = [graph.normalised(encoder.norm, embedded, places, cases)]
    for layer in encoder.layers:
        states.append(graph.layer(states[-1], layer))

    vectors = graph.linear(node("Concat", states[-1], embedded, axis=2), word_vectors)
    syntax = node("Concat", *(states[n] for n in SYNTAX_LAYERS), axis=2)
    features = graph.linear(node("Relu", graph.linear(syntax, student.hidden)), student.split)
    tags, dependents, heads, *labels = node("Split", features, student.sizes, outputs=5, axis=2)
    arcs = node("com.microsoft.FusedMatMul", dependents, heads, transB=1, alpha=ARC_SCALE)

    def declared(name: str, kind: int) -> object:
        return helper.make_tensor_value_info(name, kind, None)

    inputs = [declared(name, TensorProto.INT64) for name in ("pieces", "cases")]
    outputs = [declared(name, TensorProto.FLOAT) for name in (vectors, tags, arcs, *labels)]
    whole = helper.make_graph(graph.nodes, "rolevec", inputs, outputs, graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString()


def export(trainer: Trainer, word_vectors: nn.Linear, work: Path, out: Path) -> None:
    """`word_vectors` maps a piece's `Student.word_inputs` to its share of its word's vector."""
    out.mkdir(parents=True, exist_ok=True)
    graph = _graph(trainer, word_vectors, _ranges(trainer, work, word_vectors))
    (out / GRAPH).write_bytes(graph)

    student = trainer.student
    # Only the root has the label "root", and `best_heads` says which word that is.
    kept = [row for row, label in enumerate(trainer.labels) if label != "root"]
    decoder = {
        "distances": DISTANCE_SCALE * student.distances,
        "labels": student.labels.weight[kept].T,
        "label_bias": student.labels.bias[kept],
    }
    arrays = [(name, array.detach().numpy()) for name, array in decoder.items()]
    write_component(out / "decoder.safetensors", arrays)
    about = {
        "name": hashlib.sha256(graph).hexdigest()[:16],
        "dim": word_vectors.out_features,
        "tags": trainer.tags,
        "labels": [trainer.labels[row] for row in kept],
    }
    (out / "network.json").write_text(json.dumps(about) + "\n")
    shutil.copyfile(work / "tokenizer.json", out / "tokenizer.json")
    shutil.copyfile(BUNDLED / "lemmas.json", out / "lemmas.json")
