"""Layouts, from which plans are made."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as take
from . import _header as h
from ._arguments import DType
from ._arrays import Array, Fields, Shape, describe, library_of
from ._errors import ArgumentError
from ._exchanges import Halo, Transpose, Wall
from ._fft import FFT, Transforms
from ._library import c, check, struct
from ._particles import Domain
from ._plan import Plan
from ._pointwise import Operation, Pointwise
from ._solvers import Poisson, Tridiagonal
from ._team import Handle, Team

P = TypeVar("P", bound=Plan)
T = TypeVar("T")

PerAxis: TypeAlias = T | Sequence[T]
PerSide: TypeAlias = T | Sequence[T | Sequence[T]]
Dealias = bool | Sequence[int | None]
Axes = int | Sequence[int] | None


def layout_options(halo: Any, axes: int) -> h.layout_options:
    low, high = zip(*take.per_axis("halo", halo, axes, take.both_sides(take.integer), (0, 0)), strict=True)
    return struct(h.layout_options, halo_low=low, halo_high=high)


@dataclass(frozen=True)
class Grid:
    """The process grid of some pencils."""

    handle: Handle
    ranks: tuple[int, ...]


class Layout:
    """How an array of two or three axes is divided among the ranks, and how this rank's part lies in memory.

    | Attribute | Is |
    |---|---|
    | `global_shape` | the shape of the whole array |
    | `slices` | this rank's part of it, as in `whole[layout.slices]` |
    | `shape` | the shape of this rank's array, with its halo |
    | `interior` | that array less its halo, as in `u[layout.interior]` |
    | `halo_widths` | a pair for each axis: the halo's cells at the low side and the high |
    | `periodic` | for each axis, whether halos and particles wrap around |
    | `ranks` | of pencils, the parts along each axis that is divided; otherwise None |
    """

    def __init__(
        self, team: Team, handle: Handle, periodic: tuple[bool, ...], grid: Grid | None, tunes: bool
    ) -> None:
        self._team, self._handle, self._grid, self._tunes = team, handle, grid, tunes
        self._plans: dict[str, Plan] = {}
        self.periodic = periodic
        self.ranks = grid.ranks if grid else None
        info = self._info(h.THIS_RANK)
        self.global_shape: Shape = self._in_order(info.dims)
        self.slices = self.slices_of(team.rank)
        self.halo_widths = tuple(
            zip(self._in_order(info.halo_low), self._in_order(info.halo_high), strict=True)
        )
        parts = list(zip(self.slices, self.halo_widths, strict=True))
        self.interior = tuple(slice(low, low + own.stop - own.start) for own, (low, _) in parts)
        self.shape: Shape = tuple(own.stop - own.start + low + high for own, (low, high) in parts)

    def __repr__(self) -> str:
        parts = ", ".join(f"{own.start}:{own.stop}" for own in self.slices)
        return f"<Layout of {self.global_shape}: rank {self._team.rank} has [{parts}]>"

    @property
    def indices(self) -> tuple[NDArray[np.int64], ...]:
        """For each axis, the global indices of this rank's interior. These NumPy arrays broadcast."""
        return np.ix_(*(np.arange(own.start, own.stop) for own in self.slices))

    def slices_of(self, rank: int) -> tuple[slice, ...]:
        """Local. Any rank's `slices`."""
        if rank not in range(self._team.size):
            raise ArgumentError(f"rank is {rank!r}, and must be from 0 to {self._team.size - 1}")
        info = self._info(int(rank))
        if len(self.periodic) == 2 and info.extent[2] == 0:
            info.extent[1] = 0
        parts = zip(self._in_order(info.start), self._in_order(info.extent), strict=True)
        return tuple(slice(start, start + extent) for start, extent in parts)

    def along(self, axis: int, *, halo: PerSide[int] = 0) -> Layout:
        """The pencils of the same process grid that are whole along another axis."""
        with self._team.agreeing("along"):
            if self._grid is None:
                raise ValueError("this layout is not one of pencils")
            number = take.axis_number("axis", axis, len(self.shape))
            options = layout_options(halo, len(self.shape))
        return pencils(self._team, self._grid, number, options, self.periodic, self._tunes)

    # ---- Arrays

    def empty(self, dtype: DType = "f8", *, fields: int | None = None, library: str | None = None) -> Array:
        """An array on the heap, where other ranks can store straight into it. All ranks make this call.

        With `fields`, it is a stack of so many. `library` is "numpy", "cupy" or "torch": by default NumPy on
        the host, and CuPy on a GPU. The array stays valid after its context is closed.
        """
        with self._team.agreeing("empty"):
            dtype, maker = take.dtype_of(dtype), self._team.library(library)
            stack = () if fields is None else (take.integer("fields", fields, 1),)
        return self._team.allocate(maker, stack + self.shape, dtype)

    def zeros(self, dtype: DType = "f8", *, fields: int | None = None, library: str | None = None) -> Array:
        """The same, set to zero."""
        array = self.empty(dtype, fields=fields, library=library)
        array[...] = 0
        return array

    def gather(self, array: Array, root: int = 0) -> Array | None:
        """The whole of an array, or of a stack, on the rank `root`. The others get None."""
        with self._team.agreeing("gather"):
            dtype = self._dtype_of(array)
            root = take.integer("root", root, 0, self._team.size - 1)
        is_root = root == self._team.rank
        whole = Fields(tuple(n * is_root for n in self.global_shape), dtype, self._team.device)
        if not self._has_plan(key := f"a gather of {dtype} to rank {root}"):
            brick = self._team.brick(self.global_shape, tuple(slice(0, n) for n in whole.shape), None)
            arguments = self._handle, brick, take.cell_type(dtype)
            self._plans[key] = Plan(
                self._team, c.penna_plan_transpose, *arguments, options=struct(h.plan_options)
            )
        result = self._plans[key]._between(
            "gather", c.penna_transpose, self._fields(dtype), whole, array, None
        )
        return result if is_root else None

    def sum(self, array: Array, axis: Axes = None) -> Array:
        """As `numpy.sum` of the whole of a real array, in float64. Every rank gets all of the result."""
        return self._reduce("sum", h.SUM, array, axis)

    def min(self, array: Array, axis: Axes = None) -> Array:
        """Likewise, the minimum."""
        return self._reduce("min", h.MIN, array, axis)

    def max(self, array: Array, axis: Axes = None) -> Array:
        """Likewise, the maximum."""
        return self._reduce("max", h.MAX, array, axis)

    # ---- Plans

    def transpose(
        self,
        to: Layout | int,
        dtype: DType = "f8",
        *,
        fields: int = 1,
        backend: str | None = None,
        wire: DType = None,
    ) -> Transpose:
        """Plans to move arrays to another layout, or to the pencils that are whole along the axis `to`.

        In every plan, `backend` names how cells travel, and `wire="f4"` sends doubles as floats. `fields` is
        the most that a call will take; with the context's `check_calls`, a call with more plans again.
        """
        target = self.along(to) if isinstance(to, int | np.integer) else to
        return self._tuned(Transpose(self, target, dtype, fields, backend, wire), backend)

    def halo(
        self,
        dtype: DType = "f8",
        *,
        stencil: str = "box",
        walls: PerSide[Wall | str | None] = None,
        fields: int = 1,
        backend: str | None = None,
        wire: DType = None,
    ) -> Halo:
        """Plans to fill halos: faces, edges and corners or, with the stencil "star", faces alone.

        Beyond an edge that is not periodic they are left alone, unless `walls` has a `Wall`, or its kind, for
        that side. It is one for all such sides, or has one or a pair for each axis.
        """
        return self._tuned(Halo(self, dtype, stencil, walls, fields, backend, wire), backend)

    def fft(
        self,
        dtype: DType = "f8",
        *,
        dealias: Dealias = False,
        kinds: PerAxis[str | None] = "fft",
        norm: str | None = "backward",
        open: PerAxis[bool] = False,
        fields: int = 1,
        backend: str | None = None,
        wire: DType = None,
    ) -> FFT:
        """Plans an FFT. For a real `dtype`, the last Fourier axis is halved.

        | Option | Is |
        |---|---|
        | `dealias` | True for the 2/3 rule; or for each axis that, False, or the number of modes that it keeps |
        | `kinds` | "fft", "dct1" to "dct4", "dst1" to "dst4", None for no transform, or "whole" for none along an axis that the spectrum must have whole |
        | `norm` | "backward", "ortho" or "forward", as in `numpy.fft` |
        | `open` | whether a Fourier axis is followed by as many zeros as it has cells |
        """  # noqa: E501
        transforms = Transforms(dealias, kinds, norm, open, backend, wire)
        return self._tuned(FFT(self, dtype, transforms, fields), backend)

    def product(
        self,
        operation: Operation,
        dtype: DType = "f8",
        *,
        dealias: Dealias = False,
        kinds: PerAxis[str | None] = "fft",
        norm: str | None = "backward",
        backend: str | None = None,
        wire: DType = None,
    ) -> Pointwise:
        """Plans to take spectra backward, apply the operation at each cell, and take its outputs forward. The
        spectra are those of `fft` with the same options."""
        transforms = Transforms(dealias, kinds, norm, False, backend, wire)
        return self._tuned(Pointwise("product", self, dtype, operation, transforms), backend)

    def convolution(
        self,
        operation: Operation | str,
        dtype: DType = "f8",
        *,
        orders: Sequence[int] | None = None,
        lengths: PerAxis[float | None] = None,
        dealias: Dealias = False,
        kinds: PerAxis[str | None] = "fft",
        norm: str | None = "backward",
        open: PerAxis[bool] = False,
        backend: str | None = None,
        wire: DType = None,
    ) -> Pointwise:
        """Plans to take arrays forward, apply the operation at each mode, and take its outputs backward.

        Some operations need no source: "multiply", "multiply_real", "inverse_laplacian", and "derivative"
        with its `orders`. The box has those `lengths`: by default 2 pi, and pi between walls.
        """
        transforms = Transforms(dealias, kinds, norm, open, backend, wire)
        return self._tuned(
            Pointwise("convolution", self, dtype, operation, transforms, orders, lengths), backend
        )

    def poisson(
        self,
        dtype: DType = "f8",
        *,
        sides: PerSide[str] = "periodic",
        lengths: PerAxis[float | None] = None,
        on_nodes: PerAxis[bool] = False,
        spectral: bool = False,
        coordinates: Mapping[int, ArrayLike] | None = None,
        lambda_: float = 0.0,
        backend: str | None = None,
    ) -> Poisson:
        """Plans to solve Laplacian(u) - lambda u = f, by second-order differences unless it is `spectral`.

        A side is "periodic", "dirichlet", "neumann" or "open", whatever the layout's `periodic` is. Without
        `lengths` the spacing is 1. `coordinates={axis: positions}` stretches one axis: they are its cells'
        faces or, `on_nodes`, all its nodes.
        """
        plan = Poisson(self, dtype, sides, lengths, on_nodes, spectral, coordinates, lambda_, backend)
        return self._tuned(plan, backend)

    def tridiagonal(
        self,
        axis: int,
        dtype: DType = "f8",
        *,
        cyclic: bool = False,
        fields: int = 1,
        backend: str | None = None,
    ) -> Tridiagonal:
        """Plans to solve tridiagonal systems along an axis, for up to so many `fields` in a call."""
        return Tridiagonal(self, dtype, axis, cyclic, fields, backend)

    def domain(
        self, dtype: DType = "f8", *, lengths: PerAxis[float | None] = None, origin: PerAxis[float] = 0.0
    ) -> Domain:
        """A box for particles whose positions have that type. Without `lengths`, a cell has the size 1. The
        layout has three axes, and particles wrap around those that are `periodic` in it."""
        return Domain(self, dtype, lengths, origin)

    # ---- For this package

    def _info(self, rank: int) -> h.layout_info:
        info = struct(h.layout_info)
        self._team.context()
        check(c.penna_layout_query(self._handle.pointer, rank, ctypes.byref(info)))
        return info

    def _in_order(self, xyz: Sequence[int]) -> Shape:
        return tuple(xyz[: len(self.periodic)])[::-1]

    def _periodic_flags(self) -> tuple[int, ...]:
        return take.per_axis("periodic", self.periodic, len(self.periodic), take.flag, 0)

    def _fields(self, dtype: np.dtype[Any]) -> Fields:
        return Fields(self.shape, dtype, self._team.device, any(map(any, self.halo_widths)))

    def _sibling(self, handle: Handle) -> Layout:
        return Layout(self._team, handle, (False,) * len(self.shape), None, self._tunes)

    def _tuned(self, plan: P, backend: str | None) -> P:
        if self._tunes and backend is None:
            plan.tune()
        return plan

    def _dtype_of(self, array: Array) -> np.dtype[Any]:
        return describe("the array", array, self._team.device, False)[2]

    def _has_plan(self, key: str) -> bool:
        self._team.agree(key)
        return key in self._plans

    def _reduce(self, name: str, op: int, array: Array, axis: Axes) -> Array:
        team, axes = self._team, len(self.shape)
        with team.agreeing(name):
            dtype = self._dtype_of(array)
            number, address = (
                take.number_type(dtype, "f"),
                self._fields(dtype).address("the array", array, False),
            )
            given = range(axes) if axis is None else np.ravel(axis)
            over = {take.axis_number("axis", each, axes) for each in given}
            if not over or len(over) != len(given):
                raise ValueError(f"axis is {axis!r}, and must name one axis or more, each once")
            shape = tuple(n for i, n in enumerate(self.global_shape) if axes - 1 - i not in over)
            results = library_of(array).empty(shape, np.dtype("f8"), team.device)
        mask = sum(1 << each for each in over)
        if not self._has_plan(key := f"a {name} of {dtype}, which leaves the shape {shape}, over {mask}"):
            options = struct(h.reduction_options, over=mask, op=op)
            self._plans[key] = Plan(team, c.penna_plan_reduction, self._handle, number, options=options)
        target, stream = describe("results", results, team.device, False)[0], team.stream(library_of(array))
        if status := c.penna_reduce(self._plans[key]._pointer(), 1, take.pointers([address]), target, stream):
            raise team.call_failed(status, results)
        return results[()]


def pencils(
    team: Team, grid: Grid, axis: int, options: h.layout_options, periodic: tuple[bool, ...], tunes: bool
) -> Layout:
    arguments = grid.handle.pointer, axis, ctypes.byref(options)
    handle = team.create(c.penna_layout_pencil, *arguments, destroy=c.penna_layout_destroy)
    return Layout(team, handle, periodic, grid, tunes)
