"""A checkpoint's tensors as a tree of layers.

Importing `transformers` for its layers would cost each node more than the rest of its start.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from torch import Tensor
from torch.nn import functional


class Layers:
    """`layers.attn.qkv.weight` is the tensor named "attn.qkv.weight"."""

    def __init__(self, tensors: Mapping[str, Tensor]) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        for name, tensor in tensors.items():
            first, _, rest = name.partition(".")
            groups.setdefault(first, {})[rest] = tensor
        for name, group in groups.items():
            setattr(self, name, group[""] if "" in group else Layers(group))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"it has no layer {name}")

    def __getitem__(self, index: int) -> Layers:
        return getattr(self, str(index))

    def __iter__(self) -> Iterator[Layers]:
        return (self[index] for index in range(len(vars(self))))

    def linear(self, values: Tensor) -> Tensor:
        return functional.linear(values, self.weight, self.bias)

    def norm(self, values: Tensor, eps: float = 1e-5) -> Tensor:
        return functional.layer_norm(values, self.weight.shape, self.weight, self.bias, eps)

    def perceptron(self, values: Tensor, activation: Any = functional.relu_) -> Tensor:
        for layer in (self.proj_in, *getattr(self, "layers", ())):
            values = activation(layer.linear(values))
        return self.proj_out.linear(values)
