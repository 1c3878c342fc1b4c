"""FFTs, and what products and convolutions share with them."""

from __future__ import annotations

import ctypes
import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arguments as take
from . import _header as h
from ._arguments import DType
from ._arrays import has_gradient
from ._library import c, check, struct
from ._plan import Plan, autograd
from ._team import Handle

if TYPE_CHECKING:
    from ._layout import Layout

A = TypeVar("A")

_KINDS: dict[str | None, int] = {
    "fft": h.FFT_FOURIER,
    None: h.FFT_NONE,
    "whole": h.FFT_WHOLE,
}
_KINDS |= {f"dct{i + 1}": h.FFT_COSINE_1 + i for i in range(4)}
_KINDS |= {f"dst{i + 1}": h.FFT_SINE_1 + i for i in range(4)}
_BATCHES = (h.FFT_NONE, h.FFT_WHOLE)
_NORMS = {"backward": h.SCALE_BACKWARD, "ortho": h.SCALE_UNITARY, "forward": h.SCALE_FORWARD}

# The indices that have half the weight of the rest in the sum that defines a cosine or sine transform.
_HALF_WEIGHTS = {
    h.FFT_COSINE_1: [0, -1],
    h.FFT_COSINE_3: [0],
    h.FFT_SINE_3: [-1],
}
_INVERSE_KINDS = {
    h.FFT_COSINE_2: h.FFT_COSINE_3,
    h.FFT_COSINE_3: h.FFT_COSINE_2,
    h.FFT_SINE_2: h.FFT_SINE_3,
    h.FFT_SINE_3: h.FFT_SINE_2,
}


@dataclass(frozen=True)
class Transforms:
    """The options of `Layout.fft`, as they were given."""

    dealias: Any
    kinds: Any
    norm: str | None
    open: Any
    backend: str | None
    wire: DType

    def options(self, layout: Layout) -> h.fft_options:
        axes = len(layout.shape)
        kinds = take.per_axis("kinds", self.kinds, axes, lambda n, v: take.choice(n, v, _KINDS), h.FFT_NONE)
        options = struct(
            h.fft_options,
            backend=take.optional_text("backend", self.backend),
            kind=kinds,
            scaling=take.choice("norm", "backward" if self.norm is None else self.norm, _NORMS),
            open=take.per_axis("open", self.open, axes, take.flag, 0),
            wire=take.wire_type(self.wire),
        )
        kept = take.per_axis("dealias", self.dealias, axes, _modes, None)
        for axis, modes in enumerate(kept[:axes]):
            length = layout.global_shape[-1 - axis] * (1 + options.open[axis])
            by_rule = 0 if kinds[axis] in _BATCHES else (length - 1) // 3 * 2 + 1
            options.modes[axis] = by_rule if modes is None else modes
        return options


def _modes(name: str, value: Any) -> int | None:
    """None for the 2/3 rule, and 0 for all."""
    if value is None or isinstance(value, bool | np.bool_):
        return None if value else 0
    if value in ("2/3", 2 / 3):
        return None
    if name == "dealias":  # where 1 might be meant as True
        raise ValueError(f"dealias is {value!r}, and must be True, False, or have an item for each axis")
    return take.integer(name, value, 1, 2**62)


class Spectral(Plan):
    """A plan that has a spectrum."""

    def __init__(self, layout: Layout, dtype: np.dtype[Any], function: Any, *more: Any, options: Any) -> None:
        super().__init__(layout._team, function, layout._handle, take.NUMBERS[dtype], *more, options=options)
        info, pointer = struct(h.fft_info), ctypes.c_void_p()
        check(c.penna_fft_query(self._pointer(), ctypes.byref(info)))
        check(c.penna_fft_layout(self._pointer(), ctypes.byref(pointer)))
        self._spectrum = layout._sibling(Handle(pointer.value or 0, keeps=self._handle))
        self._spectrum_dtype = take.DTYPES[info.spectrum_type]
        self._layout, self._normalisation = layout, float(info.normalisation)
        self._cells, self._modes = layout._fields(dtype), self.spectrum._fields(self.spectrum_dtype)

    @property
    def spectrum(self) -> Layout:
        """The layout of the spectrum, which has no halo."""
        return self._spectrum

    @property
    def spectrum_dtype(self) -> np.dtype[Any]:
        """The type of the spectrum: complex, unless the array is real and no axis is Fourier."""
        return self._spectrum_dtype

    @property
    def wavenumbers(self) -> tuple[NDArray[np.float64], ...]:
        """For each axis, the wavenumbers of this rank's modes, as NumPy arrays that broadcast together.

        They are those of `n * fftfreq(n)`, or of `rfftfreq` along the halved axis. Along an axis that is not
        Fourier, they are the global indices. In a box of length L, multiply them by 2 pi / L.
        """
        found = self._along_axes(c.penna_fft_wavenumbers, "i8")
        fourier = [axis for axis in range(len(found)) if self._kind(axis) == h.FFT_FOURIER]
        for axis in fourier[:-1] if self._cells.dtype.kind == "f" else fourier:
            length = self._layout.global_shape[axis] * (1 + self._options.open[len(found) - 1 - axis])
            found[axis][2 * found[axis] == length] *= -1
        return tuple(each.astype("f8") for each in found)

    @property
    def weights(self) -> NDArray[np.float64]:
        """2 for a mode that also stands for its conjugate, and otherwise 1, to weigh a sum over the spectrum.
        It broadcasts to this rank's modes."""
        weights = np.ones((1,) * len(self.spectrum.shape))
        for along in self._along_axes(c.penna_fft_weights, "f8"):
            weights = weights * along if (along != 1).any() else weights
        return weights

    def _kind(self, axis: int) -> int:
        return int(self._options.kind[len(self.spectrum.shape) - 1 - axis])

    def _along_axes(self, query: Any, dtype: str) -> list[NDArray[Any]]:
        found = [np.zeros(index.shape, dtype) for index in self.spectrum.indices]
        for axis, values in enumerate(found):
            if values.size:
                check(query(self._pointer(), len(found) - 1 - axis, values.ctypes.data))
        return found


class FFT(Spectral):
    """Both directions of a transform. Inputs are left as they were."""

    def __init__(self, layout: Layout, dtype: DType, transforms: Transforms, fields: int) -> None:
        with layout._team.agreeing("fft"):
            dtype = take.dtype_of(dtype)
            take.number_type(dtype, "fc")
            options = transforms.options(layout)
            options.fields = take.integer("fields", fields, 1)
        super().__init__(layout, dtype, c.penna_plan_fft, options=options)

    def forward(self, array: A, out: A | None = None) -> A:
        """This rank's part of `numpy.fft.rfftn` of the whole array, or of `fftn` if that is complex."""
        if out is None and has_gradient(array):
            return autograd(self.forward, self._forward_adjoint, array)
        return self._between("forward", c.penna_fft_forward, self._cells, self._modes, array, out)

    def backward(self, array: A, out: A | None = None) -> A:
        """The inverse, from a spectrum. Modes that were dropped count as zero."""
        if out is None and has_gradient(array):
            return autograd(self.backward, self._backward_adjoint, array)
        return self._between("backward", c.penna_fft_backward, self._modes, self._cells, array, out)

    # Unscaled, forward is M G and backward is M* W, where G and W are diagonal: the weights of the cells and
    # of the modes in the defining sums. So each direction's adjoint is the other, between those weights.

    def _forward_adjoint(self, gradient: Any) -> Any:
        from ._autograd import scale

        cells, modes = self._sum_weights
        return scale(self.backward(scale(gradient, [1 / each for each in modes])), cells)

    def _backward_adjoint(self, gradient: Any) -> Any:
        from ._autograd import scale

        cells, modes = self._sum_weights
        return scale(self.forward(scale(gradient, [1 / each for each in cells])), modes)

    @functools.cached_property
    def _sum_weights(self) -> tuple[list[NDArray[Any]], list[NDArray[Any]]]:
        """The factors of G and of W. The ratio of the directions' scales is in W."""
        power = {h.SCALE_BACKWARD: -1, h.SCALE_UNITARY: 0, h.SCALE_FORWARD: 1}[self._options.scaling]
        cells, modes = [], [self.weights * self._normalisation**power]
        for axis, length in enumerate(self._layout.global_shape):
            kind = self._kind(axis)
            if kind in _HALF_WEIGHTS:
                halo = [widths if i == axis else (0, 0) for i, widths in enumerate(self._layout.halo_widths)]
                cells.append(
                    np.pad(_halve(self._layout.indices[axis], length, kind), halo, constant_values=1)
                )
            if (inverse := _INVERSE_KINDS.get(kind, kind)) in _HALF_WEIGHTS:
                modes.append(_halve(self.spectrum.indices[axis], length, inverse))
        return cells, modes


def _halve(indices: NDArray[Any], length: int, kind: int) -> NDArray[Any]:
    return np.where(np.isin(indices, np.mod(_HALF_WEIGHTS[kind], length)), 0.5, 1.0)
