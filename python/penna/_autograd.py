"""PyTorch's derivatives of Penna's linear maps. This is imported only when a tensor requires a gradient."""

from collections.abc import Callable
from typing import Any

import torch

from ._arrays import Array

Map = Callable[[Array], Array]


class _Linear(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(node: Any, array: Array, function: Map, adjoint: Map, in_place: bool) -> Array:
        node.adjoint, node.in_place = adjoint, in_place
        if in_place:
            node.mark_dirty(array)
        return function(array)

    @staticmethod
    def backward(node: Any, gradient: Array) -> tuple[Array, None, None, None]:
        if gradient._is_zerotensor():  # which has no memory
            gradient = torch.zeros(gradient.shape, dtype=gradient.dtype, device=gradient.device)
        gradient = gradient.resolve_conj().resolve_neg().contiguous()
        return node.adjoint(gradient.clone() if node.in_place else gradient), None, None, None


def apply(function: Map, adjoint: Map, arrays: Any, in_place: bool = False) -> Any:
    """The function is called without gradients. The adjoint has its own, which gives higher derivatives."""
    if isinstance(arrays, list | tuple):
        return [_Linear.apply(array, function, adjoint, in_place) for array in arrays]
    return _Linear.apply(arrays, function, adjoint, in_place)


def scale(array: Array, factors: list[Any]) -> Array:
    """Multiplies by each of some NumPy arrays."""
    for factor in factors:
        array = array * torch.as_tensor(factor, dtype=array.real.dtype, device=array.device)
    return array
