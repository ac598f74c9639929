"""Write the student as an int8 ONNX graph, node by node.

A traced export would scale activations by the batch, so that a pair's verdict would depend on its
neighbours, and would project all 512 positions on each call. Here each piece has its own scale,
and ONNX Runtime folds the positions' projections into constants when it opens the file.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from recipes.judge.student import (
    EPSILON,
    FARTHEST,
    FROZEN,
    HEAD_WIDTH,
    HEADS,
    SCALE,
    WIDTH,
    Layer,
    Student,
    position_rows,
    pruned_tokenizer,
)

# Seven bits: with eight, the sums overflow on processors without VNNI.
LARGEST_WEIGHT = 63
ZERO = np.uint8(128)

Value = str | Tensor | np.ndarray | np.generic | list[int]


class Graph:
    """Nodes and constants. A value is the name of a node's output, or else a constant."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def __call__(self, operator: str, *inputs: Value, **attributes: object) -> str:
        output = f"v{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(operator, map(self.name, inputs), [output], **attributes)
        )
        return output

    def floats(self, value: Value) -> str:
        return self("Cast", value, to=TensorProto.FLOAT)

    def shape(self, *sizes: Value) -> str:
        return self("Concat", *sizes, axis=0)

    def norm(self, states: str, weight: Tensor, bias: Tensor) -> str:
        return self("LayerNormalization", states, weight, bias, epsilon=EPSILON)

    def gelu(self, states: str) -> str:
        return self("Gelu", states)

    def rounded(self, states: str) -> tuple[str, str]:
        """Rows of states as bytes, and the (rows, 1) size of a step in each."""
        largest = self("ReduceMax", self("Abs", states), [1])
        step = self("Max", self("Div", largest, np.float32(127)), np.float32(1e-12))
        return self("QuantizeLinear", self("Div", states, step), np.float32(1), ZERO), step


class Linear:
    """A linear map whose weights are stored once, in int8, with a step for each output."""

    def __init__(self, graph: Graph, linear: nn.Linear, scale: float = 1.0) -> None:
        weight = linear.weight.detach().T * scale
        step = weight.abs().amax(0) / LARGEST_WEIGHT
        self.graph = graph
        self.weight = graph.name((weight / step).round().to(torch.int8).contiguous())
        self.step, self.bias = graph.name(step), graph.name(linear.bias * scale)

    def __call__(self, rounded: tuple[str, str]) -> str:
        graph, (states, step) = self.graph, rounded
        sums = graph.floats(graph("MatMulInteger", states, self.weight, ZERO))
        return graph("Add", graph("Mul", graph("Mul", sums, self.step), step), self.bias)

    def in_float(self, states: str) -> str:
        graph = self.graph
        weight = graph("Mul", graph.floats(self.weight), self.step)
        return graph("Add", graph("MatMul", states, weight), self.bias)


class Encoder:
    """The layers of `Student`, on states of shape (batch × n, WIDTH)."""

    def __init__(self, graph: Graph, positions: Tensor) -> None:
        self.graph = graph
        self.positions = graph.floats(positions.half())
        self.n = graph("Shape", "pieces", start=1)
        self.n_less_one = graph("Sub", self.n, [1])
        twice_less_one = graph("Add", self.n, self.n_less_one)
        self.split_shape = graph.shape([-1], self.n, [HEADS, HEAD_WIDTH])
        self.row_shape = graph.shape([-1], self.n, [WIDTH])
        self.skewed_shape = graph.shape([0, 0], self.n, twice_less_one)
        self.head_shape = graph.shape([HEADS, -1], self.n, [HEAD_WIDTH])
        self.flat_shape = graph.shape([HEADS, -1], graph("Mul", self.n, graph("Mul", self.n, [2])))

        n = graph("Squeeze", self.n)
        one = np.int64(1)
        distances = graph("Range", graph("Sub", one, n), graph("Add", n, one), one)
        distances = graph("Clip", distances, np.int64(-FARTHEST), np.int64(FARTHEST))
        rows = graph.name(position_rows(torch.arange(-FARTHEST, FARTHEST + 1)))
        self.rising = graph("Gather", rows, graph("Add", np.int64(FARTHEST), distances))
        self.falling = graph("Gather", rows, graph("Sub", np.int64(FARTHEST), distances))

    def by_head(self, states: str) -> str:
        return self.graph(
            "Transpose", self.graph("Reshape", states, self.split_shape), perm=[2, 0, 1, 3]
        )

    def against(self, states: str, projection: Linear, rows: str) -> str:
        graph = self.graph
        table = graph("Reshape", projection.in_float(self.positions), [-1, HEADS, 1, HEAD_WIDTH])
        positions = graph("Gather", graph("Transpose", table, perm=[1, 2, 0, 3]), rows, axis=2)
        scores = graph("MatMul", states, graph("Transpose", positions, perm=[0, 1, 3, 2]))
        flat = graph("Slice", graph("Reshape", scores, self.flat_shape), self.n_less_one, [-1], [2])
        return graph("Slice", graph("Reshape", flat, self.skewed_shape), [0], self.n, [3])

    def first_pieces(self, states: str) -> str:
        return self.graph(
            "Gather", self.graph("Reshape", states, self.row_shape), np.int64(0), axis=1
        )

    def layer(self, layer: Layer, states: str, last: bool) -> str:
        graph = self.graph
        to_query, to_key = Linear(graph, layer.query, SCALE), Linear(graph, layer.key)
        rounded = graph.rounded(states)
        query, key = self.by_head(to_query(rounded)), self.by_head(to_key(rounded))
        value = self.by_head(Linear(graph, layer.value)(rounded))

        scores = graph("MatMul", query, graph("Transpose", key, perm=[0, 1, 3, 2]))
        scores = graph("Add", scores, self.against(query, to_key, self.falling))
        from_keys = self.against(key, to_query, self.rising)
        scores = graph("Add", scores, graph("Transpose", from_keys, perm=[0, 1, 3, 2]))
        mixed = graph("MatMul", graph("Softmax", scores), value)
        mixed = graph("Reshape", graph("Transpose", mixed, perm=[1, 2, 0, 3]), [-1, WIDTH])
        if last:
            states, mixed = self.first_pieces(states), self.first_pieces(mixed)

        states = graph("Add", states, Linear(graph, layer.mix)(graph.rounded(mixed)))
        states = graph.norm(states, layer.mix_norm.weight, layer.mix_norm.bias)
        inner = graph.gelu(Linear(graph, layer.up)(graph.rounded(states)))
        states = graph("Add", states, Linear(graph, layer.down)(graph.rounded(inner)))
        return graph.norm(states, layer.down_norm.weight, layer.down_norm.bias)


def network(student: Student, slope: float, shift: float) -> onnx.ModelProto:
    graph = Graph()
    encoder = Encoder(graph, student.positions)
    states = graph.floats(graph("Gather", student.table, graph("Reshape", "pieces", [-1])))
    states = graph.norm(states, **student.table_norm)
    for number, layer in enumerate(student.layers):
        if number == FROZEN:
            marks = graph("Gather", student.marks, graph("Reshape", "marks", [-1]))
            states = graph("Add", states, marks)
        below, states = states, encoder.layer(layer, states, last=layer is student.layers[-1])
    blame = graph("ReduceSum", graph("Mul", below, student.blame.weight), [1])
    blame = graph("Sigmoid", graph("Add", blame, student.blame.bias))
    blame = graph("Reshape", blame, graph("Shape", "pieces"))

    pooled = graph.gelu(Linear(graph, student.pool)(graph.rounded(states)))
    # As a batch of one-row products, since one product's rounding depends on its number of rows.
    products = graph("Mul", graph("Unsqueeze", pooled, [1]), student.classes.weight)
    classes = graph("Add", graph("ReduceSum", products, [2], keepdims=0), student.classes.bias)
    others = graph("ReduceLogSumExp", graph("Gather", classes, [0, 2], axis=1), [1], keepdims=0)
    logits = graph("Sub", graph("Gather", classes, np.int64(1), axis=1), others)
    logits = graph("Add", graph("Mul", logits, np.float32(slope)), np.float32(shift))

    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "n"])
        for name in ("pieces", "marks")
    ]
    outputs = [
        helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["batch"]),
        helper.make_tensor_value_info(blame, TensorProto.FLOAT, ["batch", "n"]),
    ]
    whole = helper.make_graph(graph.nodes, "judge", inputs, outputs, graph.constants)
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


def export(student: Student, folder: Path, slope: float = 1.0, shift: float = 0.0) -> None:
    """Write the folder that `rolevec.judging.network` reads. It gives slope × log odds + shift."""
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(network(student, slope, shift), folder / "network.onnx")
    tokenizer = json.dumps(pruned_tokenizer()[0], ensure_ascii=False, separators=(",", ":"))
    (folder / "tokenizer.json").write_text(tokenizer, encoding="utf-8")
