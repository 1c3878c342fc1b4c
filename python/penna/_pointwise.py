"""Products and convolutions: transforms with an operation at each point in their middle."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _arguments as take
from . import _header as h
from ._arguments import DType
from ._arrays import HOST, Array, Fields, Library, describe, library_of, listed, stream_of
from ._fft import Spectral, Transforms
from ._library import c, struct

if TYPE_CHECKING:
    from ._layout import Layout


@dataclass(frozen=True)
class Operation:
    """What a product or a convolution does at each point.

    `source` is the body of a C function, which sees `in`, `out` and `point`. Its indices and wave vector are
    in C's order, so `point->k[0]` is along the last axis. It has so many `inputs` and `outputs`, and feeds so
    many `maxima` and `sums`.
    """

    source: str
    inputs: int = 1
    outputs: int = 1
    maxima: int = 0
    sums: int = 0


_READY_MADE = {
    "multiply": h.MULTIPLY,
    "multiply_real": h.MULTIPLY_REAL,
    "derivative": h.DERIVATIVE,
    "inverse_laplacian": h.INVERSE_LAPLACIAN,
}


def _translate(operation: Any, axes: int, orders: Any, lengths: Any) -> h.pointwise:
    made = struct(h.pointwise, inputs=1, outputs=1, lengths=take.lengths(lengths, axes))
    if isinstance(operation, Operation):
        made.source = take.text("source", operation.source)
        for name, least in (("inputs", 1), ("outputs", 1), ("maxima", 0), ("sums", 0)):
            setattr(made, name, take.integer(name, getattr(operation, name), least))
    else:
        made.ready_made = take.choice("operation, if it is no Operation,", operation, _READY_MADE)
    if (made.ready_made == h.DERIVATIVE) != take.is_sequence(orders):
        raise ValueError('orders, one for each axis, goes with the operation "derivative"')
    if orders is not None:
        made.orders = take.per_axis("orders", orders, axes, take.integer, 0)
    return made


class Pointwise(Spectral):
    """A product or a convolution, which is called as a function.

    After a call, `maxima` and `sums` are arrays of float64 with what the operation has fed, over all ranks.
    They are None if it feeds none.
    """

    def __init__(
        self,
        name: str,
        layout: Layout,
        dtype: DType,
        operation: Operation | str,
        transforms: Transforms,
        orders: Any = None,
        lengths: Any = None,
    ) -> None:
        with layout._team.agreeing(name):
            dtype = take.dtype_of(dtype)
            take.number_type(dtype, "fc")
            options = transforms.options(layout)
            self._operation = _translate(operation, len(layout.shape), orders, lengths)
        planner = getattr(c, f"penna_plan_{name}")
        super().__init__(layout, dtype, planner, ctypes.byref(self._operation), options=options)
        self._name = name
        self._run = c.penna_product if name == "product" else c.penna_convolve
        self._ends = self._modes if name == "product" else self._cells
        self.maxima: Array | None = None
        self.sums: Array | None = None

    def __call__(
        self, array: Any, out: Any = None, *, parameters: Sequence[float] = (), arrays: Sequence[Array] = ()
    ) -> Any:
        """Takes the operation's inputs, as a stack or a list, and returns its outputs likewise. A single
        output is a single array. `out` may be the input.

        The operation sees `parameters` as `point->parameters`, and `arrays` as `point->arrays`. Nothing
        checks what C source does with those. "multiply" and "multiply_real" take their factor as the one
        array, in the spectrum's layout.
        """
        operation = self._operation
        try:
            inputs = self._ends.addresses("the input", array, False)
            library = library_of(array)
            if out is None:
                out = self._new_outputs(library, array)
            outputs = self._ends.addresses("out", out, True)
            if (len(inputs), len(outputs)) != (operation.inputs, operation.outputs):
                raise ValueError(
                    f"the operation has {operation.inputs} inputs and {operation.outputs} outputs, "
                    f"and the call {len(inputs)} and {len(outputs)}"
                )
            given = self._call_arguments(library, parameters, listed(arrays))
            device = self._team.device
            stream = 0 if device == HOST else stream_of(device, array, [*listed(out), *listed(arrays)])
        except Exception as error:
            self._refuse(self._name, error, lambda plan: self._run(plan, None, None, None, None))
        if status := self._run(self._pointer(), take.pointers(inputs), take.pointers(outputs), given, stream):
            raise self._team.call_failed(status, (array, out))
        return out

    def _new_outputs(self, library: Library, array: Any) -> Any:
        count = self._operation.outputs
        if count > 1 and isinstance(array, list | tuple):
            return [self._ends.new(library) for _ in range(count)]
        return self._ends.new(library, (count,) if count > 1 else ())

    def _call_arguments(self, library: Library, parameters: Sequence[float], arrays: list[Array]) -> Any:
        device, made = self._team.device, struct(h.pointwise_arguments)
        if max(len(parameters), len(arrays)) > h.MAX_PARAMETERS:
            raise ValueError(f"an operation takes at most {h.MAX_PARAMETERS} parameters, and as many arrays")
        for i, value in enumerate(parameters):
            made.parameters[i] = take.real("a parameter", value)
        for i, array in enumerate(arrays):
            made.arrays[i] = describe(f"arrays[{i}]", array, device, False)[0]
        if self._operation.ready_made in (h.MULTIPLY, h.MULTIPLY_REAL):
            self._check_factor(arrays)
        for name in ("maxima", "sums"):
            if count := getattr(self._operation, name):
                results = library.empty((count,), np.dtype("f8"), device)
                setattr(made, name, describe(name, results, device, False)[0])
                setattr(self, name, results)
        return ctypes.byref(made)

    def _check_factor(self, arrays: list[Array]) -> None:
        dtype = self.spectrum_dtype
        if self._operation.ready_made == h.MULTIPLY_REAL:
            dtype = np.finfo(dtype).dtype
        if len(arrays) != 1:
            raise ValueError("arrays must have the factor, and nothing else")
        Fields(self.spectrum.shape, dtype, self._team.device).address("the factor", arrays[0], False)
