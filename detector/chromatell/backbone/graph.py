"""The image encoder as an ONNX graph, with 8-bit arithmetic in its large matrix products."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from chromatell.backbone.shape import HEADS, LAYERS, PATCH, TRAINED_GRID, WIDTH
from chromatell.features.fid import Floats

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators
_EPSILON = 1e-6
# Seven bits, since with eight the products overflow on CPUs without VNNI and scores would differ by machine.
_LARGEST_WEIGHT = 63


def encoder_graph(weights: dict[str, Floats], side: int, quantised: bool = True) -> bytes:
    """The graph maps `pixels`, (side, side, 3) from -1 to 1, to each layer's normalised tokens."""
    graph = _Graph(weights, quantised)
    tokens = graph.embed("pixels", side // PATCH)
    outputs = []
    for index in range(LAYERS):
        tokens = graph.layer(tokens, f"encoder.layers.{index}")
        outputs.append(graph.node("LayerNormalization", tokens, np.ones(WIDTH, np.float32), epsilon=_EPSILON))
    return graph.serialised(side, graph.node("Concat", *outputs, axis=0))


class _Graph:
    def __init__(self, weights: dict[str, Floats], quantised: bool) -> None:
        self._weights = weights
        self._linear = self._eight_bit_linear if quantised else self._float_linear
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are earlier outputs' names or constants, and give its output's name."""
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, list(map(self._name, inputs)), [output], **attributes))
        return output

    def embed(self, pixels: str, grid: int) -> str:
        weight, bias = self._parameters("embeddings.patch_embedding")
        patches = self.node("Reshape", pixels, [grid, PATCH, grid, PATCH, 3])
        patches = self.node("Transpose", patches, perm=[0, 2, 4, 1, 3])
        patches = self.node("Reshape", patches, [1, grid * grid, -1])
        tokens = self.node("Add", self.node("MatMul", patches, weight.reshape(WIDTH, -1).T), bias)
        return self.node("Add", tokens, self._positions(grid))

    def layer(self, tokens: str, name: str) -> str:
        normal = self._normalised(tokens, f"{name}.layer_norm1")
        query_key_value = self._linear(normal, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        attended = self.node("MultiHeadAttention", *query_key_value, num_heads=HEADS, domain=_RUNTIME)
        tokens = self.node("Add", tokens, *self._linear(attended, f"{name}.self_attn.out_proj"))
        hidden = self._linear(self._normalised(tokens, f"{name}.layer_norm2"), f"{name}.mlp.fc1")
        activated = self.node("FastGelu", *hidden, domain=_RUNTIME)
        return self.node("Add", tokens, *self._linear(activated, f"{name}.mlp.fc2"))

    def serialised(self, side: int, output: str) -> bytes:
        inputs = [helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [side, side, 3])]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        data: bytes = helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        return data

    def _positions(self, grid: int) -> str:
        """Resampled without smoothing, which would blur neighbouring positions together."""
        learnt = self._weights["embeddings.position_embedding.weight"].T
        planes = learnt.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
        resized = self.node("Resize", planes, "", "", [1, WIDTH, grid, grid], mode="cubic")
        return self.node("Transpose", self.node("Reshape", resized, [WIDTH, -1]))

    def _normalised(self, tokens: str, name: str) -> str:
        return self.node("LayerNormalization", tokens, *self._parameters(name), epsilon=_EPSILON)

    def _float_linear(self, tokens: str, *names: str) -> list[str]:
        layers = map(self._parameters, names)
        return [self.node("Add", self.node("MatMul", tokens, weight.T), bias) for weight, bias in layers]

    def _eight_bit_linear(self, tokens: str, *names: str) -> list[str]:
        # The runtime quantises all tokens on one scale, and a few are vastly larger, so each is scaled first.
        span = self.node("Sub", self.node("ReduceMax", tokens, [-1]), self.node("ReduceMin", tokens, [-1]))
        span = self.node("Add", span, np.float32(_EPSILON))
        scaled = self.node("Div", tokens, span)
        outputs = []
        for weight, bias in map(self._parameters, names):
            step = np.abs(weight).max(axis=1) / np.float32(_LARGEST_WEIGHT)
            integers = np.round(weight.T / step).astype(np.int8)
            zeros = np.zeros(len(step), np.int8)
            product = self.node("DynamicQuantizeMatMul", scaled, integers, step, zeros, domain=_RUNTIME)
            outputs.append(self.node("Add", self.node("Mul", product, span), bias))
        return outputs

    def _parameters(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name
