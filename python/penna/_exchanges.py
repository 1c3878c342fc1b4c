"""Transposes and halo updates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from . import _arguments as take
from . import _header as h
from ._arguments import DType
from ._arrays import has_gradient
from ._library import c, struct
from ._plan import Choice, InPlacePlan, Plan, autograd

if TYPE_CHECKING:
    from ._layout import Layout

A = TypeVar("A")

_STENCILS = {"box": h.HALO_BOX, "star": h.HALO_STAR}
_WALLS = {"dirichlet": h.SIDE_DIRICHLET, "neumann": h.SIDE_NEUMANN, "mirror": h.SIDE_MIRROR}
_PLACES = {"between": h.WALL_BETWEEN, "end": h.WALL_ON_END, "halo": h.WALL_ON_HALO}


class Transpose(Plan):
    """Moves arrays between two layouts, `source` and `target`. An array keeps its order of axes: only its
    division among the ranks changes. `backend` and `explain` are of the forward direction."""

    def __init__(
        self, source: Layout, target: Layout, dtype: DType, fields: int, backend: str | None, wire: DType
    ) -> None:
        team = source._team
        with team.agreeing("transpose"):
            if getattr(target, "_team", None) is not team or len(target.shape) != len(source.shape):
                raise ValueError("to must be an axis, or a layout of the same context and shape")
            dtype = take.dtype_of(dtype)
            members = {"backend": take.optional_text("backend", backend), "wire": take.wire_type(wire)}
            members["fields"] = take.integer("fields", fields, 1)
        self.source, self.target = source, target
        self._near, self._far = source._fields(dtype), target._fields(dtype)
        function, cell = c.penna_plan_transpose, take.cell_type(dtype)
        there, back = struct(h.plan_options, **members), struct(h.plan_options, **members)
        super().__init__(team, function, source._handle, target._handle, cell, options=there)
        self._back = Plan(team, function, target._handle, source._handle, cell, options=back)

    def forward(self, array: A, out: A | None = None) -> A:
        """From `source` to `target`."""
        if out is None and has_gradient(array):
            return autograd(self.forward, self.backward, array)
        return self._between("forward", c.penna_transpose, self._near, self._far, array, out)

    def backward(self, array: A, out: A | None = None) -> A:
        """From `target` to `source`."""
        if out is None and has_gradient(array):
            return autograd(self.backward, self.forward, array)
        return self._back._between("backward", c.penna_transpose, self._far, self._near, array, out)

    def tune(
        self, *, arrays: str = "plain", backends: str | None = None, seconds: float | None = None
    ) -> Choice:
        self._back.tune(arrays=arrays, backends=backends, seconds=seconds)
        return super().tune(arrays=arrays, backends=backends, seconds=seconds)


@dataclass(frozen=True)
class Wall:
    """How a halo update fills the cells beyond an edge that is not periodic.

    `kind` is "dirichlet", "neumann" or "mirror". A Neumann wall's `value` is the outward derivative times
    the spacing. The wall's `place` is "between" the end cell and the first halo cell, on that "end" cell, or
    on that "halo" cell.
    """

    kind: str
    value: float = 0.0
    place: str = "between"


def _wall(name: str, given: Any) -> h.wall:
    if given is None:
        return h.wall()
    wall = given if isinstance(given, Wall) else Wall(given)
    return h.wall(
        take.choice(name, wall.kind, _WALLS),
        take.choice(f"{name}.place", wall.place, _PLACES),
        take.real(f"{name}.value", wall.value),
    )


def _walls(layout: Layout, given: Any) -> Any:
    """The same six for each field that a call can have."""
    if not take.is_sequence(given):
        given = [None if periodic else given for periodic in layout.periodic]
    pairs = take.per_axis("walls", given, len(layout.shape), take.both_sides(_wall), (h.wall(), h.wall()))
    return (h.wall * (6 * h.MAX_FIELDS))(*[wall for pair in pairs for wall in pair] * h.MAX_FIELDS)


class Halo(InPlacePlan):
    """Fills the halos of a layout's arrays, in place."""

    def __init__(
        self,
        layout: Layout,
        dtype: DType,
        stencil: str,
        walls: Any,
        fields: int,
        backend: str | None,
        wire: DType,
    ) -> None:
        with layout._team.agreeing("halo"):
            dtype = take.dtype_of(dtype)
            self._arrays = layout._fields(dtype)
            if not self._arrays.has_halo:
                raise ValueError("the layout has no halo: give it one with halo=")
            options = struct(
                h.halo_options,
                backend=take.optional_text("backend", backend),
                fields=take.integer("fields", fields, 1),
                periodic=layout._periodic_flags(),
                stencil=take.choice("stencil", stencil, _STENCILS),
                wire=take.wire_type(wire),
                walls=None if walls is None else _walls(layout, walls),
            )
        self._is_linear = walls is None
        super().__init__(
            layout._team, c.penna_plan_halo, layout._handle, take.cell_type(dtype), options=options
        )

    def update(self, array: A) -> A:
        """Fills each halo cell from the cell that it stands for, and returns the array."""
        if has_gradient(array) and self._is_linear:
            return autograd(self.update, self.accumulate, array, in_place=True)
        return self._in_place("update", c.penna_halo, array)

    def accumulate(self, array: A) -> A:
        """The adjoint of `update`: adds each halo cell to the cell that it stands for, and zeroes it."""
        if has_gradient(array):
            return autograd(self.accumulate, self.update, array, in_place=True)
        return self._in_place("accumulate", c.penna_halo_accumulate, array)

    def start(self, array: Any) -> None:
        """Starts `update`. Until `finish`, touch no halo cell, and write no cell that a halo stands for."""
        self._start(c.penna_halo_start, array)

    def finish(self) -> None:
        """Waits for the update that was started; on a GPU, makes the current stream wait."""
        self._finish(c.penna_halo_finish)
