"""The encoder's layers as an ONNX graph with 8-bit arithmetic, built from the published weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

LAYERS, HEADS, EPSILON = 12, 12, 1e-12
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
LARGEST_WEIGHT = 63  # seven bits, so that sums cannot saturate on processors without VNNI


class Graph:
    """Each method appends operators, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def quantised(self, x: str) -> tuple[str, str]:
        """Bytes, and a scale for each token.

        The runtime's own quantisation has one scale for a batch, so that a passage's vector
        would depend on its neighbours.
        """
        scale = self.add("ReduceMax", self.add("Abs", x), axes=[-1])
        unit = self.add("Div", x, scale)
        return self.add("QuantizeLinear", unit, np.float32(1 / 127), np.uint8(128)), scale

    def product(self, quantised: tuple[str, str], layer: str) -> str:
        """A dense layer, less its bias."""
        (x, scale), weight = quantised, self.weights[f"{layer}.weight"].T
        steps = np.abs(weight).max(axis=0) / LARGEST_WEIGHT
        whole = np.rint(weight / steps).astype(np.int8)
        inputs = x, whole, np.float32(1 / 127), steps, np.uint8(128)
        return self.add("Mul", self.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME), scale)

    def dense(self, quantised: tuple[str, str], layer: str) -> str:
        return self.add("Add", self.product(quantised, layer), self.weights[f"{layer}.bias"])

    def normalised(self, x: str, layer: str) -> str:
        gain, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return self.add("LayerNormalization", x, gain, bias, epsilon=EPSILON)

    def output(self, x: str, skipped: str, layer: str) -> str:
        dense = self.dense(self.quantised(x), f"{layer}.dense")
        return self.normalised(self.add("Add", dense, skipped), f"{layer}.LayerNorm")

    def block(self, x: str, layer: str) -> str:
        given = self.quantised(x)
        parts = [
            self.dense(given, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        attended = self.add("MultiHeadAttention", *parts, num_heads=HEADS, domain=RUNTIME)
        x = self.output(attended, x, f"{layer}.attention.output")
        wide = self.product(self.quantised(x), f"{layer}.intermediate.dense")
        bias = self.weights[f"{layer}.intermediate.dense.bias"]
        return self.output(self.add("BiasGelu", wide, bias, domain=RUNTIME), x, f"{layer}.output")


def encoder_graph(weights: Mapping[str, np.ndarray]) -> bytes:
    """From `embedded` (passages, pieces, width), without padding, to each piece's last state."""
    graph = Graph(weights)
    x = graph.normalised("embedded", "embeddings.LayerNorm")
    for number in range(LAYERS):
        x = graph.block(x, f"encoder.layer.{number}")
    shape: list[str | int] = ["passages", "pieces", len(weights["embeddings.LayerNorm.bias"])]
    first, last = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", x)
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", first, last, graph.constants),
        ir_version=9,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
    )
    return bytes(model.SerializeToString())
